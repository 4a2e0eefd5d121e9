//! What becomes of a request that has a draft already.

use super::delivery::{Delivery, Outcome};
use super::drafts::Draft;
use crate::base::date::Date;
use crate::github::PullState;
use crate::plan::marker::Closure;
use crate::registry::Registry;
use crate::text::quote;

/// The delivery for a draft as it stands. Nothing is written.
pub(super) fn describe(draft: &Draft, registry: &Registry, today: Date) -> Delivery {
    let mut delivery = match (draft.state, &draft.closure) {
        (PullState::Open, _) if draft.pull.is_none() => {
            Delivery::new(Outcome::Duplicate, "its draft is on this branch already")
        }
        (PullState::Open, _) => Delivery::new(Outcome::Duplicate, "its draft is open"),
        (_, Some(Closure::DuplicateOf(id))) if let Some(entry) = registry.by_id(id) => {
            Delivery::known(entry, today)
        }
        (PullState::Merged, _) => Delivery::new(Outcome::Known, "its draft was merged"),
        (PullState::Closed, Some(Closure::Rejected { reason } | Closure::Dismissed { reason })) => {
            Delivery::new(
                Outcome::Rejected,
                format!("a maintainer closed its draft: {}", quote(reason)),
            )
        }
        (PullState::Closed, _) => Delivery::new(Outcome::Rejected, "a maintainer closed its draft"),
    };
    delivery.is_personal = draft.state == PullState::Closed
        && matches!(draft.closure, Some(Closure::Dismissed { .. }));
    delivery.at(draft)
}
