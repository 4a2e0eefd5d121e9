//! A new entry as a file for its author's own work tree, where they can go on editing it.

use std::sync::Arc;

use anyhow::Result;

use super::files::{self, FileChange};
use super::new_entry::NewEntry;
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::{Options, Verdict};
use crate::entry::EntryPath;
use crate::registry::Registry;
use crate::text::templates::{Template, template};

/// The headings that an unfinished entry starts with, if it has no body.
const SKELETON: Template = template!("entry.md");

/// A file to write, and what the check finds in it as a draft.
pub struct NewFile {
    pub path: EntryPath,
    pub markdown: String,
    pub verdict: Verdict,
}

impl NewFile {
    /// Plans the file. It is refused if the registry has anything at its path.
    pub fn plan(entry: &NewEntry, registry: &Arc<Registry>, today: Date) -> Result<Self> {
        let path = entry.path()?;
        // Many file systems take two names that differ only in case for the same file.
        let mut existing = registry.snapshot().files().iter();
        if existing.any(|file| file.path().eq_ignore_ascii_case(&path)) {
            refuse!("{path} exists already; edit it, or choose another name with --slug");
        }
        let mut entry = entry.clone();
        if entry.body.is_empty() && !entry.is_complete() {
            entry.body = SKELETON.render(&())?;
        }
        let markdown = entry.markdown(&registry.policy.schema, today);
        let change = files::change(registry, &[FileChange::write(path.clone(), &markdown)]);
        Ok(Self {
            path,
            markdown,
            verdict: change.verdict_without_similarity(Options { today, draft: true }),
        })
    }
}
