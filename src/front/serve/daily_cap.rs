//! The limit on the drafts that one stranger opens in a day.

use anyhow::Result;

use super::shared::Shared;
use super::spool::Spool;
use crate::base::date::{self, Date};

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

    /// Whether a sender has had the day's drafts. The first release's reports have no sender to cap.
    pub(super) fn is_reached(&self, spool: &Spool, sender: &str) -> Result<bool> {
        let (Some(max_drafts), Some(day)) = (self.max_drafts, self.day) else {
            return Ok(false);
        };
        Ok(!sender.is_empty() && spool.drafts_of(sender, day)? as usize >= max_drafts)
    }
}
