//! Writing planned changes to entries into the registry's folder, and saying what changed.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::files::{self, Staged};
use crate::entry::{Entry, EntryId, EntryPath};
use crate::git;
use crate::plan::FileChange;
use crate::registry::Registry;

// The options of every command that changes entries. clap would show a doc comment in their help.
#[derive(clap::Args)]
pub(super) struct Changes {
    /// Print the edited entries, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    first: Option<&'a Changed<'a>>,
    written: bool,
    others: &'a [Changed<'a>],
    remarks: &'a [String],
}

#[derive(Serialize)]
struct Changed<'a> {
    id: EntryId,
    path: &'a EntryPath,
    markdown: &'a str,
}

impl Changes {
    /// Writes the files, unless this is a dry run, and prints the result. `registry` is what they
    /// were planned from.
    pub(super) fn make(
        &self,
        context: &Context,
        registry: &Registry,
        files: &[FileChange],
        remarks: &[String],
    ) -> Result<Exit> {
        if !self.dry_run {
            write(&context.root()?, registry, files)?;
        }
        self.print(context, files, remarks)?;
        Ok(Exit::Done)
    }

    /// Prints the entries that were written, or that would be.
    fn print(&self, context: &Context, files: &[FileChange], remarks: &[String]) -> Result<()> {
        let changed: Vec<Changed> = files.iter().filter_map(changed).collect();
        if self.output.is_json() {
            return context.console.json(Record {
                first: changed.first(),
                written: !self.dry_run,
                others: changed.get(1..).unwrap_or_default(),
                remarks,
            });
        }
        for entry in &changed {
            let text = match (self.dry_run, changed.len()) {
                (false, _) => format!("Changed {}.\n", entry.path),
                (true, 1) => entry.markdown.to_owned(),
                (true, _) => format!("==> {} <==\n{}\n", entry.path, entry.markdown),
            };
            context.console.print(&text)?;
        }
        for remark in remarks {
            context.console.note(&format!("note: {remark}"));
        }
        Ok(())
    }
}

fn changed(file: &FileChange) -> Option<Changed<'_>> {
    let markdown = file.text.as_deref()?;
    Some(Changed {
        id: Entry::parse(file.path.clone(), markdown).id().clone(),
        path: &file.path,
        markdown,
    })
}

/// Writes files, or moves the one entry of an edit.
pub(super) fn write(root: &Path, registry: &Registry, changes: &[FileChange]) -> Result<()> {
    let paths: Vec<&str> = changes.iter().map(|change| change.path.as_str()).collect();
    git::refuse_left_out(root, &paths)?;
    if let [new, old @ FileChange { text: None, .. }] = changes
        && let Some(text) = &new.text
    {
        files::refuse_links(root, &new.path)?;
        ensure_unchanged(root, registry, &old.path)?;
        return files::relocate(&root.join(&old.path), &root.join(&new.path), Some(text));
    }
    // No entry is replaced until all of them can be.
    let mut staged = Vec::new();
    for change in changes {
        if let Some(text) = &change.text {
            staged.push(Staged::new(&root.join(&change.path), text.as_bytes())?);
        }
    }
    for change in changes {
        ensure_unchanged(root, registry, &change.path)?;
    }
    staged.into_iter().try_for_each(Staged::commit)
}

/// Fails if the entry at `path` has been saved since `registry` was read.
pub(super) fn ensure_unchanged(root: &Path, registry: &Registry, path: &str) -> Result<()> {
    match registry.by_path(path) {
        Some(entry) => files::ensure_unchanged(&root.join(path), &entry.source.text),
        None => Ok(()),
    }
}
