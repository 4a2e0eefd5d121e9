//! Giving a category another name: in its folder, in its entries and in the configuration.

use std::sync::Arc;

use anyhow::Result;

use super::files::{self, FileChange};
use crate::base::date::Date;
use crate::base::encoding;
use crate::base::refusal::refuse;
use crate::check::{self, Options};
use crate::entry::edit::Edit;
use crate::entry::path::{FOLDER, is_slug};
use crate::entry::{Entry, EntryPath, Field};
use crate::finding::Finding;
use crate::registry::Registry;
use crate::registry::policy::config;
use crate::snapshot::layout::CONFIG_PATHS;
use crate::text::quote;

/// A category's renaming that has passed the check. No advice changes, so `updated` does not.
pub struct Renaming {
    pub moves: Vec<Move>,
    /// The configuration's path and new text, if it names the category.
    pub configuration: Option<(&'static str, String)>,
}

/// One file of the category's folder.
pub struct Move {
    pub from: String,
    pub to: String,
    /// The entry as it will be. Any other file, such as a README, moves as it is.
    pub entry: Option<Entry>,
}

impl Renaming {
    /// Plans to call the category `old` by the name `new`, which may be another one's.
    pub fn plan(registry: &Arc<Registry>, old: &str, new: &str, today: Date) -> Result<Self> {
        registry.require_category(old)?;
        if !is_slug(new) || new == old {
            refuse!(
                "{} cannot be the new name; choose another, of lower-case letters, digits and hyphens",
                quote(new)
            );
        }
        let renaming = Self {
            moves: moves(registry, old, new)?,
            configuration: configuration(registry, old, new)?,
        };
        renaming.require_no_new_error(registry, today)?;
        Ok(renaming)
    }

    /// Errors that the entries have already move with them. They are counted by rule, since their
    /// files and wording change.
    fn require_no_new_error(&self, registry: &Arc<Registry>, today: Date) -> Result<()> {
        let mut changes = Vec::new();
        for Move { from, entry, .. } in &self.moves {
            if let Some(entry) = entry {
                changes.extend(EntryPath::parse(from).map(FileChange::delete));
                changes.push(FileChange::write(entry.path().clone(), &entry.source.text));
            }
        }
        let errors = |registry: &Registry| {
            let mut findings = check::registry(registry, Options { today, draft: true });
            findings.retain(Finding::is_error);
            findings
        };
        let mut known = errors(registry);
        for error in errors(files::change(registry, &changes).head()) {
            match known.iter().position(|old| old.rule == error.rule) {
                Some(position) => known.swap_remove(position),
                None => refuse!(
                    "the result would fail `pitfall check`: {}",
                    error.sentence()
                ),
            };
        }
        Ok(())
    }
}

fn moves(registry: &Registry, old: &str, new: &str) -> Result<Vec<Move>> {
    let snapshot = registry.snapshot();
    let old_folder = format!("{FOLDER}/{old}/");
    let mut moves = Vec::new();
    for file in snapshot.files() {
        let Some(name) = file.path().strip_prefix(&old_folder) else {
            continue;
        };
        let to = format!("{FOLDER}/{new}/{name}");
        if snapshot.get(&to).is_some() {
            refuse!(
                "{} exists already; rename or remove one of the two files first",
                quote(&to)
            );
        }
        let mut entry = None;
        if let (Some(old), Some(path)) = (file.entry(), EntryPath::parse(&to)) {
            let edited = old.apply(&[Edit::set(Field::Category, new)])?;
            entry = Some(Entry::parse(path, &edited.source.text));
        }
        let from = file.path().to_owned();
        moves.push(Move { from, to, entry });
    }
    Ok(moves)
}

fn configuration(
    registry: &Registry,
    old: &str,
    new: &str,
) -> Result<Option<(&'static str, String)>> {
    for path in CONFIG_PATHS {
        if let Some(file) = registry.snapshot().get(path) {
            let text = encoding::decode_document(file.policy_bytes()?.to_vec()).text;
            let renamed = config::with_category_renamed(path, &text, old, new)?;
            return Ok((renamed != text).then_some((path, renamed)));
        }
    }
    Ok(None)
}
