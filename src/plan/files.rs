//! Changes to entries' files, and putting them through the check before they are made.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use crate::base::refusal::refuse;
use crate::check::{Change, Verdict};
use crate::entry::EntryPath;
use crate::finding::Finding;
use crate::registry::Registry;
use crate::snapshot::{File, Snapshot};

/// How many errors a refusal quotes.
const MAX_QUOTED_ERRORS: usize = 5;

/// An entry's file to write or to delete.
#[derive(Clone, Debug, Serialize, PartialEq, Eq)]
pub struct FileChange {
    pub path: EntryPath,
    /// `None` deletes the file.
    pub text: Option<String>,
}

impl FileChange {
    pub fn write(path: EntryPath, text: impl Into<String>) -> Self {
        Self {
            path,
            text: Some(text.into()),
        }
    }

    pub fn delete(path: EntryPath) -> Self {
        Self { path, text: None }
    }
}

/// A snapshot as it would be with these files changed.
pub fn snapshot_with(snapshot: &Snapshot, files: &[FileChange]) -> Snapshot {
    let mut written = Vec::new();
    let mut deleted = Vec::new();
    for file in files {
        match &file.text {
            Some(text) => written.push(Arc::new(File::from_text(file.path.as_str(), text))),
            None => deleted.push(file.path.as_str()),
        }
    }
    snapshot.with(written, &deleted)
}

/// The change that these files would make to a registry.
pub fn change(registry: &Arc<Registry>, files: &[FileChange]) -> Change {
    Change::new(registry.clone(), snapshot_with(registry.snapshot(), files))
}

/// Refuses a planned change whose verdict has errors, and quotes the first few.
pub fn require_passing(verdict: &Verdict) -> Result<()> {
    if verdict.passes() {
        return Ok(());
    }
    let errors: Vec<String> = verdict
        .errors()
        .take(MAX_QUOTED_ERRORS)
        .map(Finding::sentence)
        .collect();
    refuse!(
        "the result would fail `pitfall check`: {}",
        errors.join("; ")
    )
}
