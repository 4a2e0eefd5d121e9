//! What a run planned and what it then did, kept for its receipt.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Record>>);

#[derive(Default)]
pub struct Record {
    pub plans: Vec<Value>,
    pub steps: Vec<Step>,
    /// A failed step that the next one tries again.
    retried: Option<Step>,
}

pub struct Step {
    /// Completes "could not …", as in `open the pull request`.
    pub action: String,
    pub started: Timestamp,
    pub ended: Timestamp,
    pub attempts: u32,
    pub result: Ending,
}

pub enum Ending {
    Done(Evidence),
    /// Someone else had done it already.
    Unneeded,
    Failed {
        class: Class,
        code: String,
        message: String,
    },
}

pub enum Evidence {
    None,
    Commit {
        sha: String,
        url: Option<String>,
    },
    Pull {
        number: u64,
        url: String,
        is_open: bool,
    },
    Merge {
        sha: String,
        number: u64,
        url: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Transient,
    Deterministic,
    External,
    BudgetExceeded,
    PolicyViolation,
}

impl Journal {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn plan(&self, plan: &impl serde::Serialize) {
        self.record().plans.extend(serde_json::to_value(plan));
    }

    pub fn step(&self, action: &str, started: Timestamp, attempts: u32, result: Ending) {
        let mut record = self.record();
        let (started, earlier) = record
            .retried
            .take()
            .map_or((started, 0), |step| (step.started, step.attempts));
        record.steps.push(Step {
            action: action.to_owned(),
            started,
            ended: Timestamp::now(),
            attempts: earlier + attempts,
            result,
        });
    }

    /// Records a failure that ended a piece of work, unless the step that caused it has done so.
    pub fn fail(&self, class: Class, code: String, message: String) {
        let is_known = matches!(self.record().steps.last(), Some(Step { result: Ending::Failed { message: last, .. }, .. }) if message.contains(last));
        if !is_known {
            self.step(
                "prepare the change",
                Timestamp::now(),
                1,
                Ending::Failed {
                    class,
                    code,
                    message,
                },
            );
        }
    }

    /// Makes the next step a further attempt at the last one.
    pub fn retry(&self) {
        let mut record = self.record();
        record.retried = record.steps.pop();
    }

    /// Revises the last step, once its caller knows what the answer meant.
    pub fn amend(&self, result: Ending) {
        if let Some(step) = self.record().steps.last_mut() {
            step.result = result;
        }
    }

    pub fn take(&self) -> Record {
        std::mem::take(&mut self.record())
    }
}
