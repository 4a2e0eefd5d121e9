//! Taking a snapshot of a commit.

use std::path::Path;

use anyhow::{Context, Result};
use git2::{Tree, TreeEntry, TreeWalkMode, TreeWalkResult};

use super::repository::Git;
use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::base::object_id::{CommitSha, TreeId};
use crate::snapshot::{Child, Division, File, Mode, Prefix, Snapshot, TreeItem};

impl Git {
    /// The id of the tree at the top of a commit.
    pub fn tree_of(&self, commit: &CommitSha) -> Result<TreeId> {
        Ok(self.commit(commit)?.tree_id().into())
    }

    /// Every file of a commit under the registry's root, with the entries and policy files read.
    pub fn snapshot(&self, commit: &CommitSha) -> Result<Snapshot> {
        match self.root_tree(commit)? {
            Some(root) => self.read_all(files_under(&root)?),
            None => Ok(Snapshot::default()),
        }
    }

    /// As `snapshot`, for only those of `paths` that the commit has as files.
    pub(super) fn snapshot_of(&self, commit: &CommitSha, paths: &[&str]) -> Result<Snapshot> {
        let Some(root) = self.root_tree(commit)? else {
            return Ok(Snapshot::default());
        };
        let mut items = Vec::new();
        for &path in paths {
            if let Ok(found) = root.get_path(Path::new(path)) {
                items.extend(tree_item(path.to_owned(), &found));
            }
        }
        self.read_all(items)
    }

    /// Lists every file of the registry at `prefix`, and what is outside it, as GitHub's client does.
    pub fn list_files(&self, top: &TreeId, prefix: &Prefix) -> Result<Vec<TreeItem>> {
        let Division { root, mut outside } = prefix.divide(top, |tree| self.children(tree))?;
        if let Some(root) = root {
            outside.extend(files_under(&self.tree(&root)?)?);
        }
        Ok(outside)
    }

    fn children(&self, tree: &TreeId) -> Result<Vec<Child>> {
        let child = |found: TreeEntry| Child {
            name: String::from_utf8_lossy(found.name_bytes()).into_owned(),
            mode: mode_of(&found),
            id: found.id().into(),
        };
        Ok(self.tree(tree)?.iter().map(child).collect())
    }

    fn tree(&self, id: &TreeId) -> Result<Tree<'_>> {
        Ok(self.repository.find_tree(id.as_str().parse()?)?)
    }

    /// The contents of a file from any Git tree. `None` when this clone does not have them.
    pub fn content(&self, file: &File, limit: Limit) -> Option<Content> {
        let id = file.blob()?.as_str().parse().ok()?;
        let objects = self.repository.odb().ok()?;
        let (size, _) = objects.read_header(id).ok()?;
        if size > limit.bytes {
            return Some(Content::TooLarge);
        }
        Some(Content::Bytes(objects.read(id).ok()?.data().to_vec()))
    }

    fn read_all(&self, items: Vec<TreeItem>) -> Result<Snapshot> {
        let mut snapshot = Snapshot::from_tree(items);
        snapshot.read_with(|file, limit| {
            let content = self.content(file, limit).with_context(|| {
                let path = file.path();
                format!("this clone lacks the old contents of {path}; clone without `--filter`")
            })?;
            Ok(Some(content))
        })?;
        Ok(snapshot)
    }

    /// The tree at the registry's root. `None` for a commit from before there was such a folder.
    fn root_tree(&self, commit: &CommitSha) -> Result<Option<Tree<'_>>> {
        let top = self.commit(commit)?.tree()?;
        if self.prefix.is_top() {
            return Ok(Some(top));
        }
        let folder = top.get_path(Path::new(self.prefix.folder()));
        Ok(folder
            .and_then(|folder| self.repository.find_tree(folder.id()))
            .ok())
    }
}

fn files_under(root: &Tree) -> Result<Vec<TreeItem>> {
    let mut items = Vec::new();
    root.walk(TreeWalkMode::PreOrder, |folder, found| {
        let name = String::from_utf8_lossy(found.name_bytes());
        items.extend(tree_item(format!("{folder}{name}"), found));
        TreeWalkResult::Ok
    })?;
    Ok(items)
}

/// `None` for a folder.
fn mode_of(found: &TreeEntry) -> Option<Mode> {
    Mode::from_git(found.filemode().unsigned_abs())
}

/// `None` for a folder.
fn tree_item(path: String, found: &TreeEntry) -> Option<TreeItem> {
    let mode = mode_of(found)?;
    Some(TreeItem {
        path,
        mode,
        blob: found.id().into(),
    })
}
