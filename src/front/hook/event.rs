//! A shell command that has ended, whichever host tells of it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::host::Host;

pub(super) struct Event {
    pub host: Host,
    /// What the host calls this kind of event.
    pub name: String,
    /// What sets one model's context apart from another's.
    pub conversation: Option<String>,
    /// Where the command ran, or else the project.
    pub folder: Option<String>,
    pub command: String,
    /// Both streams, without what the host has put around them.
    pub output: String,
    pub status: Status,
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Succeeded,
    Failed,
    /// The host does not say, as Codex does not.
    Untold,
}

impl Status {
    pub fn of_code(code: i64) -> Self {
        if code == 0 {
            Self::Succeeded
        } else {
            Self::Failed
        }
    }
}

impl Event {
    /// The folder whose sources apply.
    pub fn folder(&self) -> Result<PathBuf> {
        let here = std::env::current_dir();
        match self.folder.as_deref().map(Path::new) {
            Some(folder) if folder.is_absolute() && folder.is_dir() => Ok(folder.to_owned()),
            _ => Ok(here?),
        }
    }

    /// Whether the status speaks for the whole command. `make | tail` succeeds when `make` fails.
    pub fn has_surely_succeeded(&self) -> bool {
        self.status == Status::Succeeded && !self.command.trim().contains(['|', ';', '\n'])
    }
}
