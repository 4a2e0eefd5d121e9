//! How many more drafts may be opened, so that a flood of reports cannot bury the maintainers.

use anyhow::Result;

use super::destination::Destination;
use crate::plan::branch;

/// A setting that limits drafts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    /// The drafts that one run opens.
    NewDrafts,
    /// The drafts that are open at one time.
    OpenDrafts,
}

impl Cap {
    /// The setting's key in the configuration.
    pub fn setting(self) -> &'static str {
        match self {
            Self::NewDrafts => "intake.max_new_drafts",
            Self::OpenDrafts => "intake.max_open_drafts",
        }
    }
}

/// What is left of the caps in one run.
pub struct Quota {
    remaining: usize,
    /// The cap that `remaining` comes from, which is the tighter one.
    cap: Cap,
    /// The branches of the drafts that were open when the run started, if they were counted.
    open_drafts: Vec<String>,
}

impl Quota {
    /// The quota of a run that starts now. Counting the open drafts costs a request on GitHub.
    pub(super) fn new(destination: &Destination, counts_open_drafts: bool) -> Result<Self> {
        let intake = &destination.registry().policy.config.intake;
        let mut quota = Self {
            remaining: intake.max_new_drafts,
            cap: Cap::NewDrafts,
            open_drafts: Vec::new(),
        };
        if counts_open_drafts && let Destination::GitHub(remote) = destination {
            let client = remote.client();
            for pull in client.open_pulls()? {
                if pull.is_from(&client.repo) && branch::is_report(&pull.head.name) {
                    quota.open_drafts.push(pull.head.name);
                }
            }
            let unused = intake
                .max_open_drafts
                .saturating_sub(quota.open_drafts.len());
            if unused < quota.remaining {
                quota.remaining = unused;
                quota.cap = Cap::OpenDrafts;
            }
        }
        Ok(quota)
    }

    /// The cap that allows no further draft, if one has been reached.
    pub fn reached(&self) -> Option<Cap> {
        (self.remaining == 0).then_some(self.cap)
    }

    /// Whether this branch was counted as an open draft, which takes more reports at no cost.
    pub fn is_open_draft(&self, branch: &str) -> bool {
        self.open_drafts.iter().any(|open| open == branch)
    }

    /// The branches of the drafts that were counted as open.
    pub fn open_drafts(&self) -> &[String] {
        &self.open_drafts
    }

    pub(super) fn take_one(&mut self) {
        self.remaining = self.remaining.saturating_sub(1);
    }
}
