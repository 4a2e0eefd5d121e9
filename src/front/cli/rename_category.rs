//! `pitfall rename-category`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::changes::ensure_unchanged;
use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::{date, encoding, files};
use crate::entry::{EntryId, EntryPath};
use crate::git;
use crate::plan::renaming::Renaming;
use crate::registry::Registry;

/// Rename a category, or merge it into another
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall rename-category js javascript")]
pub struct Args {
    /// The category as it is called now
    old: String,
    /// Its new name
    new: String,
    /// Say what would move, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Record<'a> {
    entries: Vec<Moved<'a>>,
    /// Its path, if it changed.
    configuration: Option<&'a str>,
    written: bool,
}

#[derive(Serialize)]
struct Moved<'a> {
    id: &'a EntryId,
    path: &'a EntryPath,
    old_path: &'a str,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let _lock = context.lock()?;
        let registry = Arc::new(context.registry()?);
        let renaming = Renaming::plan(&registry, &self.old, &self.new, date::today()?)?;
        if !self.dry_run {
            write(&context.root()?, &registry, &renaming)?;
        }
        if self.output.is_json() {
            context.console.json(self.record(&renaming))?;
        } else {
            context.console.print(&self.page(&renaming))?;
        }
        Ok(Exit::Done)
    }

    fn record<'a>(&self, renaming: &'a Renaming) -> Record<'a> {
        let entries = renaming.moves.iter().filter_map(|file| {
            let entry = file.entry.as_ref()?;
            Some(Moved {
                id: entry.id(),
                path: entry.path(),
                old_path: &file.from,
            })
        });
        Record {
            entries: entries.collect(),
            configuration: renaming.configuration.as_ref().map(|(path, _)| *path),
            written: !self.dry_run,
        }
    }

    fn page(&self, renaming: &Renaming) -> String {
        let (moved, changed) = if self.dry_run {
            ("Would move", "Would change")
        } else {
            ("Moved", "Changed")
        };
        let mut page = String::new();
        for file in &renaming.moves {
            page += &format!("{moved} {} to {}.\n", file.from, file.to);
        }
        if let Some((path, _)) = &renaming.configuration {
            page += &format!("{changed} {path}.\n");
        }
        page
    }
}

/// The configuration comes first, so that running the command again finishes an interrupted one.
fn write(root: &Path, registry: &Registry, renaming: &Renaming) -> Result<()> {
    let mut paths: Vec<&str> = renaming.moves.iter().map(|file| &*file.from).collect();
    paths.extend(renaming.configuration.as_ref().map(|(path, _)| *path));
    git::refuse_left_out(root, &paths)?;
    for file in &renaming.moves {
        files::refuse_links(root, &file.to)?;
    }
    if let Some((path, text)) = &renaming.configuration {
        if let Some(read) = registry.snapshot().get(path) {
            let (old_text, _) = encoding::decode(read.policy_bytes()?.to_vec());
            files::ensure_unchanged(&root.join(path), &old_text)?;
        }
        files::replace(&root.join(path), text.as_bytes())?;
    }
    for file in &renaming.moves {
        let text = file.entry.as_ref().map(|entry| entry.source.text.as_str());
        ensure_unchanged(root, registry, &file.from)?;
        files::relocate(&root.join(&file.from), &root.join(&file.to), text)?;
    }
    Ok(())
}
