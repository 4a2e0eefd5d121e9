//! How many more drafts may be opened, so that a flood of reports cannot bury the maintainers.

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

impl Cap {
    /// The setting's key in the configuration.
    pub fn setting(self) -> &'static str {
        match self {
            Self::NewDrafts => "intake.max_new_drafts",
            Self::OpenDrafts => "intake.max_open_drafts",
            Self::Sender => "intake.max_drafts_per_sender",
        }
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
