//! Taking a snapshot of a commit.

use std::path::Path;

use anyhow::{Context, Result};
use git2::{Tree, TreeEntry};

use super::layouts::{FETCH_EVERYTHING, explain, is_missing_object};
use super::repository::Git;
use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::base::object_id::{CommitSha, TreeId};
use crate::snapshot::layout::POLICY_PATHS;
use crate::snapshot::{Child, Division, File, Mode, Prefix, Snapshot, TreeItem};

impl Git {
    /// The id of the tree at the top of a commit.
    pub fn tree_of(&self, commit: &CommitSha) -> Result<TreeId> {
        Ok(self.commit(commit)?.tree_id().into())
    }

    /// Every file of a commit under the registry's root, with the entries and policy files read.
    pub fn snapshot(&self, commit: &CommitSha) -> Result<Snapshot> {
        match self.root_tree(commit)? {
            Some(root) => self.read_all(self.files_under(&root)?),
            None => Ok(Snapshot::default()),
        }
    }

    /// Only the schema and the configuration of a commit.
    pub fn policy_files(&self, commit: &CommitSha) -> Result<Snapshot> {
        self.snapshot_of(commit, &POLICY_PATHS)
    }

    /// As `snapshot`, for only those of `paths` that the commit has as files.
    pub(super) fn snapshot_of(&self, commit: &CommitSha, paths: &[&str]) -> Result<Snapshot> {
        let Some(root) = self.root_tree(commit)? else {
            return Ok(Snapshot::default());
        };
        let mut items = Vec::new();
        for &path in paths {
            if let Some(found) = find(&root, path)? {
                items.extend(tree_item(path.to_owned(), &found));
            }
        }
        self.read_all(items)
    }

    /// Lists every file of the registry at `prefix`, and what is outside it, as GitHub's client does.
    pub fn list_files(&self, top: &TreeId, prefix: &Prefix) -> Result<Vec<TreeItem>> {
        let Division { root, mut outside } = prefix.divide(top, |tree| self.children(tree))?;
        if let Some(root) = root {
            outside.extend(self.files_under(&self.tree(&root)?)?);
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
        self.repository
            .find_tree(id.as_str().parse()?)
            .map_err(explain)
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
                format!("this clone lacks the old contents of {path}; {FETCH_EVERYTHING}")
            })?;
            Ok(Some(content))
        })?;
        Ok(snapshot)
    }

    /// The files of a commit under a folder. Both it and their paths start at the top.
    pub(super) fn files_in(&self, commit: &CommitSha, folder: &str) -> Result<Vec<TreeItem>> {
        let Some(tree) = self.folder_tree(commit, folder)? else {
            return Ok(Vec::new());
        };
        let mut items = self.files_under(&tree)?;
        if !folder.is_empty() {
            for item in &mut items {
                item.path = format!("{folder}/{}", item.path);
            }
        }
        Ok(items)
    }

    pub(super) fn top_tree(&self, commit: &CommitSha) -> Result<Tree<'_>> {
        self.commit(commit)?.tree().map_err(explain)
    }

    /// The tree at the registry's root. `None` for a commit from before there was such a folder.
    fn root_tree(&self, commit: &CommitSha) -> Result<Option<Tree<'_>>> {
        self.folder_tree(commit, self.prefix.folder())
    }

    fn folder_tree(&self, commit: &CommitSha, folder: &str) -> Result<Option<Tree<'_>>> {
        let top = self.top_tree(commit)?;
        if folder.is_empty() {
            return Ok(Some(top));
        }
        match find(&top, folder)? {
            Some(found) if mode_of(&found).is_none() => self.tree(&found.id().into()).map(Some),
            _ => Ok(None),
        }
    }

    /// This walk is our own because libgit2's loses the cause when a tree is missing.
    fn files_under(&self, root: &Tree) -> Result<Vec<TreeItem>> {
        let mut items = Vec::new();
        let mut folders = vec![(String::new(), TreeId::from(root.id()))];
        while let Some((folder, tree)) = folders.pop() {
            for found in &self.tree(&tree)? {
                let path = folder.clone() + &String::from_utf8_lossy(found.name_bytes());
                match mode_of(&found) {
                    Some(_) => items.extend(tree_item(path, &found)),
                    None => folders.push((path + "/", found.id().into())),
                }
            }
        }
        Ok(items)
    }
}

/// What a tree has at `path`. A folder that a partial clone lacks is not taken for an empty one.
fn find(tree: &Tree, path: &str) -> Result<Option<TreeEntry<'static>>> {
    match tree.get_path(Path::new(path)) {
        Ok(found) => Ok(Some(found)),
        Err(error) if is_missing_object(&error) => Err(explain(error)),
        Err(_) => Ok(None),
    }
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
