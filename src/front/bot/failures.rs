//! Going on after a failure, and stopping when GitHub keeps failing.

use anyhow::{Result, anyhow};

use super::run::Run;
use crate::github;
use crate::receipt::journal::{Class, Recorded};
use crate::text;

const MAX_IN_A_ROW: usize = 3;

/// The failures of a run that has many things to do.
pub(super) struct Failures<'a> {
    run: &'a Run,
    count: usize,
    in_a_row: usize,
    is_rate_limited: bool,
    /// The failure that stopped the run, or else the first.
    cause: Option<String>,
}

impl<'a> Failures<'a> {
    pub(super) fn new(run: &'a Run) -> Self {
        Self {
            run,
            count: 0,
            in_a_row: 0,
            is_rate_limited: false,
            cause: None,
        }
    }

    /// Whether nothing more should be started.
    pub(super) fn is_stopped(&self) -> bool {
        self.is_rate_limited || self.in_a_row >= MAX_IN_A_ROW
    }

    /// Whether GitHub has asked for a pause, in which not even a sender is answered.
    pub(super) fn is_rate_limited(&self) -> bool {
        self.is_rate_limited
    }

    /// The value of a result. A failure is recorded.
    pub(super) fn tolerate<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.record(&error)).ok()
    }

    /// Logs a failure, and counts it.
    ///
    /// One that is down to the item itself does not count towards stopping. It would come again in
    /// every run, and a few such items would keep all others waiting for good.
    pub(super) fn record(&mut self, error: &anyhow::Error) {
        self.run.warn(error);
        github::record_failure(&self.run.journal, error);
        self.count += 1;
        if self.is_stopped() {
            return;
        }
        if let Some(error) = error.downcast_ref::<github::Error>()
            && error.class() != Class::Deterministic
        {
            self.in_a_row += 1;
            self.is_rate_limited = error.wait().is_some();
        }
        if self.cause.is_none() || self.is_stopped() {
            self.cause = Some(format!("{error:#}"));
        }
    }

    /// Notes that a piece of work went through, which ends a row of failures.
    pub(super) fn note_success(&mut self) {
        if !self.is_stopped() {
            self.in_a_row = 0;
        }
    }

    /// The run's result.
    pub(super) fn finish(self) -> Result<()> {
        let Some(cause) = &self.cause else {
            return Ok(());
        };
        let failures = text::count(self.count, "failure");
        let error = if self.is_stopped() {
            anyhow!("stopped after {failures}, and left the rest for the next sweep: {cause}")
        } else if self.count > 1 {
            anyhow!("there were {failures}, and this was the first: {cause}")
        } else {
            anyhow!("{cause}")
        };
        Err(Recorded(error).into())
    }
}
