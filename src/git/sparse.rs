//! Reading a registry from a work tree that may be a sparse checkout.
//!
//! The files that such a checkout leaves out are still the registry's. They are read from Git, so
//! that every answer is the one that a full checkout would give.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use git2::{Config, IndexEntry, IndexEntryExtendedFlag, Repository};
use rustc_hash::FxHashSet;

use super::layouts::explain;
use super::repository::Git;
use crate::base::refusal::refuse;
use crate::entry::path::FOLDER;
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::snapshot::{Mode, Snapshot, TreeItem, layout};
use crate::text::quote;

/// The registry at `root`, under its own policy.
pub fn load_registry(root: &Path) -> Result<Registry> {
    if !is_sparse(root) {
        return Registry::load(root);
    }
    let snapshot = load_snapshot(root)?;
    let policy = Policy::of(&snapshot)?;
    Ok(Registry::new(snapshot, Arc::new(policy)))
}

/// The files of the registry at `root`.
pub fn load_snapshot(root: &Path) -> Result<Snapshot> {
    let is_wanted = |path: &str| layout::is_policy_path(path) || layout::top_folder(path) == FOLDER;
    complete(Snapshot::from_folder(root)?, root, is_wanted)
}

/// The policy of the registry at `root`. No entry is read.
pub fn load_policy(root: &Path) -> Result<Policy> {
    let on_disk = Snapshot::of_policy_in(root)?;
    Policy::of(&complete(on_disk, root, layout::is_policy_path)?)
}

/// Refuses to change any of these files of the registry at `root` while the checkout leaves it out.
pub fn refuse_left_out(root: &Path, paths: &[&str]) -> Result<()> {
    if !is_sparse(root) {
        return Ok(());
    }
    let git = Git::open(root)?;
    let paths: FxHashSet<String> = paths.iter().map(|path| git.prefix.join(path)).collect();
    git.refuse_left_out(|path| paths.contains(path))
}

/// `on_disk` with the wanted files that the checkout leaves out.
fn complete(on_disk: Snapshot, root: &Path, is_wanted: fn(&str) -> bool) -> Result<Snapshot> {
    if !is_sparse(root) {
        return Ok(on_disk);
    }
    let git = Git::open(root).context("cannot tell what this sparse checkout leaves out")?;
    let mut items = Vec::new();
    for item in git.left_out(|path| git.prefix.strip(path).is_some_and(is_wanted))? {
        let path = git.prefix.strip(&item.path).map(str::to_owned);
        items.extend(path.map(|path| TreeItem { path, ..item }));
    }
    let mut left_out = Snapshot::from_tree(items);
    left_out.read_with(|file, limit| Ok(git.content(file, limit)))?;
    if left_out.unread_count() > 0 {
        let folders = [FOLDER, ".github", "schemas"].map(|folder| git.prefix.join(folder));
        bail!(
            "this sparse checkout leaves out files of the registry, and the clone lacks their contents; at the top of the repository, run `git sparse-checkout add {}`",
            shell_words::join(folders)
        );
    }
    Ok(on_disk.with(left_out.files().to_vec(), &[]))
}

/// Whether `root` is in a sparse checkout. It opens no repository, so it can tell for any layout.
fn is_sparse(root: &Path) -> bool {
    let Ok(own) = Repository::discover_path(root, [""; 0]) else {
        return false;
    };
    // A linked work tree names the folder that has the shared configuration.
    let shared = std::fs::read_to_string(own.join("commondir")).unwrap_or_default();
    let files = [
        own.join("config.worktree"),
        own.join(shared.trim_end()).join("config"),
    ];
    let setting = |file| Config::open(file)?.get_bool("core.sparseCheckout");
    let mut settings = files.iter().filter_map(|file| setting(file).ok());
    settings.next().unwrap_or(false)
}

impl Git {
    /// Refuses if a sparse checkout leaves out any wanted file. Paths start at the top.
    pub fn refuse_left_out(&self, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        let left_out = self.left_out(is_wanted)?;
        if let Some(first) = left_out.first() {
            let folders: BTreeSet<&str> =
                left_out.iter().map(|item| folder_of(&item.path)).collect();
            refuse!(
                "this sparse checkout leaves out {}; at the top of the repository, run `git sparse-checkout add {}`",
                quote(&first.path),
                shell_words::join(folders)
            );
        }
        Ok(())
    }

    /// The wanted files that Git tracks and a sparse checkout leaves out. Paths start at the top.
    fn left_out(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<TreeItem>> {
        if !is_sparse(self.top()) {
            return Ok(Vec::new());
        }
        let is_absent = |item: &TreeItem| is_wanted(&item.path) && !self.is_on_disk(&item.path);
        match self.skipped() {
            Ok(skipped) => Ok(skipped.into_iter().filter(is_absent).collect()),
            // Only the index tells a file that is left out from one that was deleted.
            Err(error) if self.committed_registry()?.iter().any(is_absent) => Err(error),
            Err(_) => Ok(Vec::new()),
        }
    }

    /// The files that the index says not to look for in the work tree. Paths start at the top.
    pub(super) fn skipped(&self) -> Result<Vec<TreeItem>> {
        let index = self.repository.index().map_err(explain)?;
        Ok(index.iter().filter_map(skipped_item).collect())
    }

    /// Whether anything is at this path, which starts at the top.
    pub(super) fn is_on_disk(&self, path: &str) -> bool {
        self.top().join(path).symlink_metadata().is_ok()
    }

    /// HEAD's files in the registry's folder and in `.github`. Paths start at the top.
    fn committed_registry(&self) -> Result<Vec<TreeItem>> {
        let head = self.head()?.id().into();
        let mut items = self.files_in(&head, self.prefix.folder())?;
        if !self.prefix.is_top() {
            items.extend(self.files_in(&head, ".github")?);
        }
        Ok(items)
    }
}

/// What `git sparse-checkout add` takes to bring a file: its folder or, at the top, itself.
fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(folder, _)| folder)
}

fn skipped_item(file: IndexEntry) -> Option<TreeItem> {
    if !IndexEntryExtendedFlag::from_bits_truncate(file.flags_extended).is_skip_worktree() {
        return None;
    }
    Some(TreeItem {
        path: String::from_utf8_lossy(&file.path).into_owned(),
        mode: Mode::from_git(file.mode)?,
        blob: file.id.into(),
    })
}
