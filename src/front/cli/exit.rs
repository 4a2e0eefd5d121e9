//! The exit codes, which are a contract.

use std::process::ExitCode;

use crate::base::refusal::Refusal;

/// How a command ended, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done = 0,
    /// It found problems, or refused its input.
    Findings = 1,
    /// It could not do its job.
    Failed = 2,
}

impl Exit {
    pub(super) fn findings_if(has_findings: bool) -> Self {
        if has_findings {
            Self::Findings
        } else {
            Self::Done
        }
    }

    /// The exit of a command that this error stopped.
    pub(super) fn of_error(error: &anyhow::Error) -> Self {
        if error.is::<Refusal>() {
            Self::Findings
        } else {
            Self::Failed
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
