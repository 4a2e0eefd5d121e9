//! What becomes of a request that has a pull request already.

use anyhow::Result;

use super::delivery::{Delivery, Outcome};
use super::evidence;
use super::remote::Remote;
use crate::base::date::Date;
use crate::github::{Pull, PullState};
use crate::intake::Observation;
use crate::plan::marker::Closure;
use crate::text::quote;

/// The delivery for a pull request as it stands. Nothing is written.
pub(super) fn describe(remote: &Remote, pull: Pull, today: Date) -> Delivery {
    if pull.is_open() {
        return Delivery::new(Outcome::Duplicate, "its draft is open").at(pull);
    }
    let closure = remote.marker_of(&pull).and_then(|marker| marker.closure);
    if let Some(Closure::DuplicateOf(id)) = &closure
        && let Some(entry) = remote.registry.by_id(id)
    {
        return Delivery::known(entry, today).at(pull);
    }
    if pull.state == PullState::Merged {
        return Delivery::new(Outcome::Known, "its draft was merged").at(pull);
    }
    let mut reason = "a maintainer closed its draft".to_owned();
    if let Some(Closure::Rejected { reason: given }) = &closure {
        reason += &format!(": {}", quote(given));
    }
    Delivery::new(Outcome::Rejected, reason).at(pull)
}

/// Adds further reports to an open draft, and gives it the label that an interrupted run left off.
pub(super) fn join(remote: &Remote, pull: Pull, reports: &[&Observation]) -> Result<Delivery> {
    let mut delivery = Delivery::new(Outcome::Duplicate, "its draft is open");
    if evidence::add(remote, &pull, reports)? {
        delivery.reason += ", and has this report as new evidence";
    }
    delivery.note_failure(remote.label_draft(&pull));
    Ok(delivery.at(pull))
}
