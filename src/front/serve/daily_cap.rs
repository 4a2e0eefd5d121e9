//! The limits on what one stranger may have done in a day.

use anyhow::Result;

use super::shared::Shared;
use super::spool::{Spool, Usage};
use crate::base::date::{self, Date};
use crate::publish::{Delivery, Outcome};

/// How many repeats a sender may have for each draft. One error can be sent with any number of
/// fingerprints, and each costs requests although it opens nothing.
const REPEATS_PER_DRAFT: usize = 20;

/// Which of a sender's limits have been reached.
#[derive(Default)]
pub(super) struct Reached {
    pub drafts: bool,
    pub repeats: bool,
}

/// Applies `intake.max_drafts_per_sender` to each day in UTC. The counts are in the spool.
pub(super) struct DailyCap {
    /// `None` where senders need a token, since the operator has then chosen them.
    max_drafts: Option<usize>,
    /// The day for which reports have been capped. At the start none is, as the limit may be new.
    day: Option<Date>,
}

impl DailyCap {
    pub(super) fn new(shared: &Shared) -> Self {
        let takes_strangers = !shared.settings.tokens.are_required();
        Self {
            max_drafts: takes_strangers
                .then_some(shared.policy.config.intake.max_drafts_per_sender),
            day: None,
        }
    }

    /// On a new day, puts so many capped reports back in the queue, and says whether there were any.
    pub(super) fn start_day(&mut self, spool: &Spool, max_reports: u32) -> Result<bool> {
        let today = Some(date::today()?);
        if self.day != today && spool.uncap(max_reports)? {
            return Ok(true);
        }
        self.day = today;
        Ok(false)
    }

    /// The limits that a sender has reached. The first release's reports have no sender to limit.
    pub(super) fn reached(&self, spool: &Spool, sender: &str) -> Result<Reached> {
        let (Some(max_drafts), Some(day), false) = (self.max_drafts, self.day, sender.is_empty())
        else {
            return Ok(Reached::default());
        };
        let usage = spool.usage(sender, day)?;
        let max_repeats = max_drafts.max(1).saturating_mul(REPEATS_PER_DRAFT);
        Ok(Reached {
            drafts: usage.drafts as usize >= max_drafts,
            repeats: usage.repeats as usize >= max_repeats,
        })
    }

    /// Counts a delivery against its sender, if it led to a draft.
    pub(super) fn count(&self, spool: &mut Spool, sender: &str, delivery: &Delivery) -> Result<()> {
        let (Some(day), Some(_)) = (self.day, &delivery.branch) else {
            return Ok(());
        };
        let is_new = delivery.outcome == Outcome::Drafted;
        let usage = Usage {
            drafts: is_new.into(),
            repeats: (!is_new).into(),
        };
        spool.add_usage(sender, day, usage)
    }
}
