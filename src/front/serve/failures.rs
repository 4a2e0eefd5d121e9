//! Telling a report that GitHub refuses from an outage, and limiting what an outage leaves behind.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::attempt::Failed;
use super::spool::ProblemKey;
use crate::base::backoff::Backoff;
use crate::github;
use crate::receipt::journal::Class;

/// How often a report is refused before it is set aside, in case it was GitHub that was wrong.
const MAX_REFUSALS: u32 = 3;
/// How many new drafts may fail in a row before others wait. Each may have left a branch.
const MAX_UNFINISHED_DRAFTS: usize = 3;
/// The wait before one more is started all the same, in case the fault was in those reports.
const FURTHER_DRAFT: Backoff = Backoff {
    first: Duration::from_secs(15 * 60),
    max: Duration::from_secs(6 * 60 * 60),
};

/// What publishing a group has to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    /// Open a draft.
    NewDraft,
    /// Add to a draft, or name an entry.
    Existing,
}

/// What a failure means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Diagnosis {
    /// Other reports would fail too.
    Outage,
    /// GitHub refused this report.
    Refused,
    /// GitHub has refused this report too often.
    Hopeless,
}

/// The failures that bear on what to try next.
#[derive(Default)]
pub(super) struct Failures {
    /// The problems that have met an outage since anything was published.
    failing: HashSet<ProblemKey>,
    /// How often they have, counted from when there were two.
    in_a_row: u32,
    /// The problems whose drafts have failed since one was opened.
    unfinished: HashSet<ProblemKey>,
    /// When the newest of those first failed.
    unfinished_at: Option<Instant>,
    /// The problems whose drafts failed although a later one was opened.
    overtaken: HashSet<ProblemKey>,
    refusals: HashMap<ProblemKey, u32>,
}

impl Failures {
    /// The length of the present outage, in failures. One problem that keeps failing is no outage.
    pub(super) fn in_a_row(&self) -> u32 {
        self.in_a_row
    }

    /// Whether this problem has met an outage since anything was published.
    pub(super) fn is_failing(&self, problem: &ProblemKey) -> bool {
        self.failing.contains(problem)
    }

    /// Whether a draft that has not been tried yet may be started.
    pub(super) fn allow_further_draft(&self) -> bool {
        let Some(excess) = self.unfinished.len().checked_sub(MAX_UNFINISHED_DRAFTS) else {
            return true;
        };
        let wait = FURTHER_DRAFT.delay(excess as u32);
        self.unfinished_at.is_none_or(|at| at.elapsed() >= wait)
    }

    /// Whether this problem's draft may be tried.
    pub(super) fn allow_draft_of(&self, problem: &ProblemKey) -> bool {
        self.unfinished.contains(problem) || self.allow_further_draft()
    }

    /// Records that a problem was published, with or without opening a draft.
    pub(super) fn record_success(&mut self, problem: &ProblemKey, has_opened_draft: bool) {
        self.in_a_row = 0;
        self.failing.clear();
        self.unfinished.remove(problem);
        self.overtaken.remove(problem);
        self.refusals.remove(problem);
        if has_opened_draft {
            self.overtaken.extend(self.unfinished.drain());
        }
    }

    /// Records that publishing a problem failed, and says what that means.
    pub(super) fn record(
        &mut self,
        problem: &ProblemKey,
        work: Work,
        failed: &Failed,
    ) -> Diagnosis {
        let is_refusal = self.is_refusal(problem, work, &failed.error);
        let is_unfinished = work == Work::NewDraft && (failed.has_written || !is_refusal);
        if is_unfinished && self.unfinished.insert(problem.clone()) {
            self.unfinished_at = Some(Instant::now());
        }
        if !is_refusal {
            self.failing.insert(problem.clone());
            if self.failing.len() > 1 {
                self.in_a_row += 1;
            }
            return Diagnosis::Outage;
        }
        let refusals = self.refusals.entry(problem.clone()).or_default();
        *refusals += 1;
        if *refusals < MAX_REFUSALS {
            return Diagnosis::Refused;
        }
        self.refusals.remove(problem);
        self.overtaken.remove(problem);
        Diagnosis::Hopeless
    }

    /// A missing permission looks like a locked draft, so it matters whether new drafts fail too.
    fn is_refusal(&self, problem: &ProblemKey, work: Work, error: &anyhow::Error) -> bool {
        match error.downcast_ref().map(github::Error::class) {
            Some(Class::Deterministic) => true,
            Some(Class::PolicyViolation) => match work {
                Work::NewDraft => self.overtaken.contains(problem),
                Work::Existing => self.unfinished.is_empty(),
            },
            _ => false,
        }
    }
}
