//! An edit as a patch, for a branch that the bot cannot push to.

use anyhow::{Context, Result};
use git2::Patch;

use crate::base::object_id::BlobId;
use crate::entry::Entry;
use crate::snapshot::Prefix;

/// A patch for `git apply` that turns one version of an entry into another, moving it if need be.
pub fn patch(old: &Entry, new: &Entry, prefix: &Prefix) -> Result<String> {
    let old_path = prefix.join(old.path());
    let new_path = prefix.join(new.path());
    let old_bytes = old.source.text.as_bytes();
    let new_bytes = new.source.text.as_bytes();

    // libgit2 writes no header for a rename between buffers, so only its hunks are used.
    let printed = Patch::from_buffers(old_bytes, None, new_bytes, None, None)?.to_buf()?;
    let printed = String::from_utf8_lossy(&printed);
    let hunks = printed.find("\n@@").map_or("", |start| &printed[start..]);

    let mut patch = format!("diff --git a/{old_path} b/{new_path}\n");
    if old_path != new_path {
        patch += &format!("similarity index 90%\nrename from {old_path}\nrename to {new_path}\n");
    }
    let old_blob = BlobId::of(old_bytes).context("Git refuses the entry's bytes")?;
    let new_blob = BlobId::of(new_bytes).context("Git refuses the edited entry's bytes")?;
    patch += &format!("index {old_blob:.7}..{new_blob:.7} 100644\n");
    patch += &format!("--- a/{old_path}\n+++ b/{new_path}{hunks}");
    Ok(patch)
}
