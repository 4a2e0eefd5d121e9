//! Finding the registry's folder in a repository on GitHub.

use anyhow::{Result, bail, ensure};

use super::loader::{Listing, Loader};
use crate::base::object_id::CommitSha;
use crate::entry::path::FOLDER;
use crate::git::Git;
use crate::github;
use crate::snapshot::{Prefix, Snapshot};
use crate::text::quote;

/// Points the loader at the registry in a commit, and lists it.
///
/// Unless a folder was named, that is the one that the local registry has in its own repository, or
/// else the top, or else the only one that there is.
pub(super) fn registry(loader: &mut Loader, commit: &CommitSha) -> Result<Listing> {
    let repo = loader.client.repo.clone();
    if !loader.client.prefix.is_top() {
        let listing = loader.list(commit, None)?;
        ensure!(
            listing.snapshot.has_folder(FOLDER),
            "{repo} has no folder {} on its default branch; check the folder in --repo, or push it first",
            quote(&loader.client.prefix.join(FOLDER))
        );
        return Ok(listing);
    }
    let mut local = Prefix::default();
    if loader.root.join(FOLDER).is_dir() {
        local = Git::prefix_of(&loader.root);
    }
    if !local.is_top() {
        let listing = list_at(loader, commit, local.clone())?;
        if listing.snapshot.has_folder(FOLDER) {
            return Ok(listing);
        }
    }

    let way_out = format!("name the registry's folder, as in `--repo {repo}/docs/kb`");
    let whole = match list_at(loader, commit, Prefix::default()) {
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(github::Error::is_too_large) =>
        {
            bail!("{repo} is too large to search through GitHub's API; {way_out}")
        }
        listed => listed?,
    };
    if whole.snapshot.has_folder(FOLDER) {
        return Ok(whole);
    }
    match &registries_in(&whole.snapshot)[..] {
        [] if local.is_top() => Ok(whole),
        [] => list_at(loader, commit, local),
        [only] => list_at(loader, commit, only.clone()),
        [first, second, ..] => bail!(
            "{repo} has registries in {} and in {}; {way_out}",
            quote(first.folder()),
            quote(second.folder())
        ),
    }
}

fn list_at(loader: &mut Loader, commit: &CommitSha, prefix: Prefix) -> Result<Listing> {
    loader.client.prefix = prefix;
    loader.list(commit, None)
}

/// The folders with a registry. One that has a configuration outranks those that only have
/// entries, which may be a test's data.
fn registries_in(whole: &Snapshot) -> Vec<Prefix> {
    let paths = || whole.files().iter().map(|file| file.path());
    let mut configured = Prefix::of_configurations(paths());
    configured.retain(|prefix| whole.has_folder(&prefix.join(FOLDER)));
    if configured.is_empty() {
        Prefix::of_entries(paths())
    } else {
        configured
    }
}
