//! Entries that were submitted from this machine, which their author finds before they are merged.
//!
//! They are a registry's folder among the user's state. Once an entry is merged and synced, its id
//! is in an earlier source, which wins.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use walkdir::WalkDir;

use crate::base::{files, home};
use crate::entry::EntryPath;

/// An entry that has not been merged after this long probably never will be.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// Keeps a submitted entry for this user's own lookups.
pub fn keep(path: &EntryPath, markdown: &str) -> Result<()> {
    let root = root()?;
    home::create_private(&root)?;
    files::replace(&root.join(path.as_str()), markdown.as_bytes())
}

/// Whether the entry at this path is kept.
pub fn has(path: &EntryPath) -> bool {
    root().is_ok_and(|root| root.join(path.as_str()).exists())
}

/// Drops an entry that a maintainer has turned down.
pub fn forget(path: &EntryPath) -> Result<()> {
    if has(path) {
        std::fs::remove_file(root()?.join(path.as_str()))?;
    }
    Ok(())
}

/// The folder of the lessons, if there are any once the expired ones are deleted.
pub fn current_root() -> Option<PathBuf> {
    let root = root().ok()?;
    let mut has_lesson = false;
    for found in WalkDir::new(&root).min_depth(3).into_iter().flatten() {
        let age = found
            .metadata()
            .ok()
            .and_then(|it| it.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > LIFETIME) {
            // One that cannot be deleted is still marked as unreviewed.
            let _ = std::fs::remove_file(found.path());
        } else {
            has_lesson = true;
        }
    }
    has_lesson.then_some(root)
}

fn root() -> Result<PathBuf> {
    Ok(home::state()?.join("unreviewed-v1"))
}
