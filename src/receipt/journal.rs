//! What a run planned and what it then did, kept for its receipt.
//!
//! A journal is only appended to. Each step is recorded once, when its result is known.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::base::object_id::CommitSha;
pub use crate::intake::execution_receipt::Class;

/// A handle on a run's [`Record`]. Its clones all write to the same one.
#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Record>>);

/// The contents of a journal, in the order in which they happened.
#[derive(Default)]
pub struct Record {
    /// What the run set out to do. Each kind of plan has a shape of its own.
    pub plans: Vec<Value>,
    pub steps: Vec<Step>,
}

/// One change that the run made or tried to make, however many attempts it took.
pub struct Step {
    /// Words that complete "could not …", as in `open the pull request`.
    pub action: String,
    pub started: Timestamp,
    pub ended: Timestamp,
    pub attempts: u32,
    pub result: StepResult,
}

/// How a step ended.
pub enum StepResult {
    Done(Evidence),
    /// There was nothing to do, because someone else had got there first.
    Skipped,
    Failed(Failure),
}

/// What a step left behind, for a reader of the receipt to look up.
pub enum Evidence {
    None,
    Commit {
        sha: CommitSha,
        /// The commit's page. A commit in a local repository has none.
        url: Option<String>,
    },
    Pull {
        number: u64,
        url: String,
        is_open: bool,
    },
    Merge {
        /// The commit that the merge made, if GitHub named it.
        sha: Option<CommitSha>,
        number: u64,
        url: String,
    },
}

/// Why a step failed.
pub struct Failure {
    pub class: Class,
    /// A short name for programs, such as `http_403`.
    pub code: String,
    pub message: String,
}

impl Journal {
    /// Records what the run is about to do.
    pub fn plan(&self, plan: &impl Serialize) {
        if let Ok(plan) = serde_json::to_value(plan) {
            self.lock().plans.push(plan);
        }
    }

    /// Records a step that has just ended.
    pub fn step(&self, action: &str, started: Timestamp, attempts: u32, result: StepResult) {
        self.lock().steps.push(Step {
            action: action.to_owned(),
            started,
            ended: Timestamp::now(),
            attempts,
            result,
        });
    }

    /// Records a failure that ended a piece of work outside any step.
    pub fn fail(&self, failure: Failure) {
        let result = StepResult::Failed(failure);
        self.step("prepare the change", Timestamp::now(), 1, result);
    }

    /// Gives everything recorded so far, and leaves the journal empty.
    pub fn take(&self) -> Record {
        std::mem::take(&mut self.lock())
    }

    fn lock(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An error that the journal holds already, marked so that no caller records it a second time.
///
/// It reads exactly as the error inside it does.
#[derive(Debug)]
pub struct Recorded(pub anyhow::Error);

impl fmt::Display for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl std::error::Error for Recorded {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source()
    }
}
