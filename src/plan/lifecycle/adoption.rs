//! Superseding an entry of another registry.
//!
//! A registry's copy of an entry wins over a source's, since they have one id. So the copy is
//! made, and superseded like any other entry.

use anyhow::{Context, Result};

use crate::entry::edit::Edit;
use crate::entry::{EntryPath, Field};
use crate::plan::files::{FileChange, snapshot_with};
use crate::registry::Registry;
use crate::view::EntryView;

/// The registry as it would be with a copy of `foreign`.
pub fn with_copy(registry: &Registry, foreign: &EntryView) -> Result<Registry> {
    // Its confirmations were earned elsewhere, and `check` lets no new entry have any.
    let mut edits = Vec::new();
    if foreign.has(Field::VerifiedCount) {
        edits.push(Edit::set(Field::VerifiedCount, 0));
    }
    if foreign.has(Field::VerificationPrs) {
        edits.push(Edit::Unset(Field::VerificationPrs.into()));
    }
    let copy = foreign.apply(&edits)?;
    let mut path = foreign.path().clone();
    if registry.by_path(&path).is_some() {
        let slug = format!("{}-{}", foreign.slug(), foreign.id().short());
        path = EntryPath::new(foreign.category(), &slug)
            .context("the entry's id cannot be part of a file's name")?;
    }
    let file = FileChange::write(path, &copy.source.text);
    let snapshot = snapshot_with(registry.snapshot(), &[file]);
    Ok(Registry::new(snapshot, registry.policy.clone()))
}
