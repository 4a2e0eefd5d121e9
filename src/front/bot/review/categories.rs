//! Categories that the default branch has renamed since a pull request's branch left it.
//!
//! Git would merge a new entry into the old folder, and so bring that back.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::check::Change;
use crate::entry::EntryPath;
use crate::snapshot::Snapshot;

/// A category's name before and after.
#[derive(Clone, Serialize)]
pub struct Renaming {
    pub old: String,
    pub new: String,
}

/// The categories that `start` has and `tip` lacks, each with the one that has a file of theirs now.
pub(super) fn renamed(start: &Snapshot, tip: &Snapshot) -> Vec<Renaming> {
    let (before, after) = (entry_paths(start), entry_paths(tip));
    let mut gone: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in &before {
        gone.entry(path.category()).or_default().push(path.slug());
    }
    for path in &after {
        gone.remove(path.category());
    }
    let mut renamings = Vec::new();
    for (old, slugs) in gone {
        let is_moved = |path: &&EntryPath| slugs.contains(&path.slug()) && !before.contains(path);
        renamings.extend(after.iter().find(is_moved).map(|moved| Renaming {
            old: old.to_owned(),
            new: moved.category().to_owned(),
        }));
    }
    renamings
}

/// The first renaming that the change would undo.
pub(super) fn undone_by(change: &Change, renamings: &[Renaming]) -> Option<Renaming> {
    let is_undone = |renaming: &&Renaming| {
        let mut entries = change.entries();
        entries.any(|entry| entry.category() == renaming.old)
    };
    renamings.iter().find(is_undone).cloned()
}

fn entry_paths(snapshot: &Snapshot) -> Vec<EntryPath> {
    let files = snapshot.files().iter();
    files
        .filter_map(|file| EntryPath::parse(file.path()))
        .collect()
}
