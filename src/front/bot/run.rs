//! One run of the bot: its settings, and its log of what it did.

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::Result;

use crate::base::date::Date;
use crate::base::object_id::CommitSha;
use crate::github;
use crate::plan::marker::Marker;
use crate::publish::{Delivery, Thread};
use crate::receipt::journal::Journal;

/// The settings and the log of one run.
///
/// A write to GitHub goes through [`Run::write`], which skips it in a dry run. Only the merge and
/// the `Publisher` look at `is_dry_run` themselves.
pub struct Run {
    /// A checkout of the default branch or, for a check, of what would be merged.
    pub root: PathBuf,
    pub today: Date,
    pub is_dry_run: bool,
    /// Its part in running reproductions, if it has one.
    pub stage: Option<Stage>,
    /// The steps for the run's receipt.
    pub journal: Journal,
    log: RefCell<Vec<String>>,
}

/// The bot's two parts in the workflow that runs reproductions.
pub enum Stage {
    /// Writing the files that are to be run into a new folder.
    Prepare { folder: PathBuf },
    /// Telling of the result of running that commit.
    Report { result: PathBuf, commit: CommitSha },
}

impl Run {
    pub fn new(root: PathBuf, today: Date, is_dry_run: bool, stage: Option<Stage>) -> Self {
        Self {
            root,
            today,
            is_dry_run,
            stage,
            journal: Journal::default(),
            log: RefCell::default(),
        }
    }

    /// Takes the lines that say what was done, or what would have been.
    pub fn take_log(&self) -> Vec<String> {
        self.log.take()
    }

    /// Adds a line to the log.
    pub(super) fn note(&self, line: impl Into<String>) {
        self.log.borrow_mut().push(line.into());
    }

    /// Logs what became of a report.
    pub(super) fn note_delivery(&self, delivery: &Delivery) {
        let address = delivery.pull_request.as_deref().unwrap_or_default();
        self.note(format!(
            "Report {}: {} {address}",
            delivery.outcome, delivery.reason
        ));
    }

    /// Logs a failure that the run goes on from.
    pub(super) fn warn(&self, error: &anyhow::Error) {
        self.note(format!("Warning: {error:#}"));
    }

    /// Makes a write, and logs it. `None` in a dry run.
    ///
    /// `action` completes "The bot has …", as "closed the issue" does.
    pub(super) fn write<T, E: Into<anyhow::Error>>(
        &self,
        action: &str,
        write: impl FnOnce() -> Result<T, E>,
    ) -> Result<Option<T>> {
        if self.is_dry_run {
            self.note(format!("Would have {action}"));
            return Ok(None);
        }
        let result = write().map_err(Into::into)?;
        let mut line = action.to_owned();
        if let Some(initial) = line.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        self.note(line);
        Ok(Some(result))
    }

    /// Makes a write whose failure changes no answer, such as a label or a reaction.
    pub(super) fn try_write(
        &self,
        action: &str,
        write: impl FnOnce() -> Result<(), github::Error>,
    ) {
        if let Err(error) = self.write(action, write) {
            self.warn(&error);
        }
    }

    /// Makes this the thread's one comment with its kind of marker.
    pub(super) fn upsert_comment(
        &self,
        thread: &mut Thread,
        marker: Marker,
        text: &str,
    ) -> Result<()> {
        let action = format!("brought the {} comment up to date:\n{text}", marker.kind());
        self.write(&action, || thread.upsert(marker, text))?;
        Ok(())
    }
}
