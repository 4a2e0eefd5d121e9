//! The change from where a branch started to the work tree, for `check --base`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use git2::{Diff, DiffOptions};

use super::layouts::explain;
use super::repository::Git;
use super::sparse::load_snapshot;
use crate::base::object_id::CommitSha;
use crate::check::Change;
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::snapshot::Snapshot;
use crate::snapshot::layout::{self, CONFIG_PATHS, POLICY_PATHS, SCHEMA_PATH};

/// The change that the work tree at `root` makes since it left `revision`.
///
/// The base's snapshot is the work tree's with the changed files put back, so only those are read
/// twice. The policy comes from the tip of `revision`, so that branching from an old commit does
/// not bring back its looser rules.
pub fn change_since(root: &Path, revision: &str) -> Result<Change> {
    let git = Git::open(root)?;
    let merge_base = git.merge_base(revision)?;
    let policy_files = git.snapshot_of(&git.resolve(revision)?, &POLICY_PATHS)?;
    let watched = Snapshot::paths_read_in(root)?;

    let read_old_files = move || -> Result<(Vec<String>, Snapshot)> {
        let changed = changed_paths(&git, &merge_base, &watched)?;
        let paths: Vec<&str> = changed.iter().map(String::as_str).collect();
        let old_files = git.snapshot_of(&merge_base, &paths)?;
        Ok((changed, old_files))
    };
    let (old, head) = rayon::join(read_old_files, || load_snapshot(root));
    let (changed, old_files) = old?;
    let head = head?;

    let changed: Vec<&str> = changed.iter().map(String::as_str).collect();
    let policy = policy_in_force(&policy_files, &head, &changed)
        .with_context(|| format!("in {revision}"))?;
    let base = head.with(old_files.files().to_vec(), &changed);
    Ok(Change::new(
        Arc::new(Registry::new(base, Arc::new(policy))),
        head,
    ))
}

/// The registry's files that the work tree at `root` has changed since it left `revision`.
pub fn files_changed_since(root: &Path, revision: &str) -> Result<Vec<String>> {
    let git = Git::open(root)?;
    let base = git.merge_base(revision)?;
    changed_paths(&git, &base, &Snapshot::paths_read_in(root)?)
}

/// The registry's files that differ from the remote's default branch or, without one, from HEAD:
/// the work of whoever sits at this clone.
pub fn files_in_progress(root: &Path) -> Result<Vec<String>> {
    let git = Git::open(root)?;
    let base = git
        .merge_base("origin/HEAD")
        .or_else(|_| git.resolve("HEAD"))?;
    changed_paths(&git, &base, &Snapshot::paths_read_in(root)?)
}

/// The paths under `watched` that differ between `base` and the work tree, untracked ones included.
fn changed_paths(git: &Git, base: &CommitSha, watched: &[String]) -> Result<Vec<String>> {
    let mut options = DiffOptions::new();
    options
        .include_untracked(true)
        .recurse_untracked_dirs(true)
        .include_ignored(true)
        .recurse_ignored_dirs(true)
        .include_typechange(true)
        .disable_pathspec_match(true);
    for path in watched {
        options.pathspec(git.prefix.join(path));
    }
    let is_watched = |path: &str| watched.iter().any(|top| Path::new(path).starts_with(top));
    let tree = git.top_tree(base)?;
    let repository = &git.repository;
    let mut skipped = git.skipped()?;
    skipped.retain(|item| git.prefix.strip(&item.path).is_some_and(is_watched));
    let staged = repository.diff_tree_to_index(Some(&tree), None, Some(&mut options));
    let unstaged = repository.diff_index_to_workdir(None, Some(&mut options));

    let mut changed = paths_of(&unstaged.map_err(explain)?);
    // libgit2 takes a skipped file for deleted if it is absent, and for unchanged if it is there.
    for item in skipped {
        if git.is_on_disk(&item.path) {
            changed.insert(item.path);
        } else {
            changed.remove(&item.path);
        }
    }
    changed.extend(paths_of(&staged.map_err(explain)?));

    let inside = changed.iter().filter_map(|path| git.prefix.strip(path));
    Ok(inside.map(str::to_owned).collect())
}

fn paths_of(diff: &Diff) -> BTreeSet<String> {
    let paths = diff
        .deltas()
        .filter_map(|delta| delta.new_file().path_bytes());
    paths
        .map(|path| String::from_utf8_lossy(path).into_owned())
        .collect()
}

/// The policy that `files` state.
///
/// A change that repairs a broken policy has to be able to pass, so for such a change the default
/// stands in for the file that is broken.
fn policy_in_force(files: &Snapshot, head: &Snapshot, changed: &[&str]) -> Result<Policy> {
    let error = match Policy::of(files) {
        Ok(policy) => return Ok(policy),
        Err(error) => error,
    };
    if !changed.iter().any(|path| layout::is_policy_path(path)) || Policy::of(head).is_err() {
        return Err(error);
    }
    for repaired in [&CONFIG_PATHS[..], &[SCHEMA_PATH]] {
        if repaired.iter().any(|path| changed.contains(path))
            && let Ok(policy) = Policy::of(&files.with(Vec::new(), repaired))
        {
            return Ok(policy);
        }
    }
    Err(error)
}
