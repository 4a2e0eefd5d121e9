//! How many more drafts may be opened, so that a flood of reports cannot bury the maintainers.

use std::fmt;

use crate::registry::policy::config::Intake;

/// A setting that limits drafts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    /// The drafts that one run opens.
    NewDrafts,
    /// The drafts that are open at one time.
    OpenDrafts,
    /// The drafts that one sender opens in a day.
    Sender,
}

/// The cap as having been reached, in a clause for a report's sender.
impl fmt::Display for Cap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NewDrafts => "as many drafts have been opened as this registry takes at one go",
            Self::OpenDrafts => "many drafts are waiting for review",
            Self::Sender => "this sender has opened as many drafts as one may in a day",
        })
    }
}

/// What is left of the caps in one run.
pub struct Quota {
    remaining: usize,
    /// The cap that `remaining` comes from, which is the tighter one.
    cap: Cap,
    /// Whether the sender whose reports are being published may open no more today.
    is_sender_capped: bool,
}

impl Quota {
    /// The quota of a run that starts now. `open_drafts` is their number, where that is capped.
    pub(super) fn new(intake: &Intake, open_drafts: Option<usize>) -> Self {
        let mut quota = Self {
            remaining: intake.max_new_drafts,
            cap: Cap::NewDrafts,
            is_sender_capped: false,
        };
        if let Some(open_drafts) = open_drafts {
            let unused = intake.max_open_drafts.saturating_sub(open_drafts);
            if unused < quota.remaining {
                quota.remaining = unused;
                quota.cap = Cap::OpenDrafts;
            }
        }
        quota
    }

    /// The cap that allows no further draft, if one has been reached.
    pub fn reached(&self) -> Option<Cap> {
        if self.is_sender_capped {
            return Some(Cap::Sender);
        }
        (self.remaining == 0).then_some(self.cap)
    }

    /// Says whether the sender of the next reports has had their share. Only a front knows who may
    /// open how many.
    pub fn cap_sender(&mut self, is_capped: bool) {
        self.is_sender_capped = is_capped;
    }

    pub(super) fn give_back_one(&mut self) {
        self.remaining += 1;
    }

    pub(super) fn take_one(&mut self) {
        self.remaining = self.remaining.saturating_sub(1);
    }
}
