//! Taking a snapshot of a commit on GitHub, with whatever is on this machine as a cache.

use std::path::PathBuf;

use anyhow::Result;

use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::base::object_id::{BlobId, CommitSha, TreeId};
use crate::git::Git;
use crate::github::Client;
use crate::snapshot::{File, Snapshot};

/// The most files that one snapshot may download. Each costs a request, and a workflow's token has
/// 1,000 an hour.
pub const MAX_DOWNLOADS: usize = 300;

/// Loads commits of one repository on GitHub. A local copy of a file is used only if it has the
/// very bytes that the commit names, so it does not matter how old or whose it is.
#[derive(Clone)]
pub struct Loader {
    pub client: Client,
    /// The folder that may hold a clone of the repository, or some of its files.
    pub root: PathBuf,
    /// Other copies of the entries, such as those from the registry's published site.
    pub copies: Snapshot,
}

/// A commit's tree, and its files with nothing read yet.
pub struct Listing {
    pub tree: TreeId,
    pub snapshot: Snapshot,
}

impl Loader {
    /// A loader with only the folder at `root` as its cache.
    pub fn new(client: Client, root: PathBuf) -> Self {
        Self {
            client,
            root,
            copies: Snapshot::default(),
        }
    }

    /// Lists a commit's files with their modes. Knowing its `tree` already saves a request.
    pub fn list(&self, commit: &CommitSha, tree: Option<&TreeId>) -> Result<Listing> {
        if let Ok(git) = Git::open(&self.root)
            && git.has_commit(commit)
        {
            let tree = git.tree_of(commit)?;
            let snapshot = Snapshot::from_tree(git.list_files(&tree, &self.client.prefix)?);
            return Ok(Listing { tree, snapshot });
        }
        let tree = match tree {
            Some(tree) => tree.clone(),
            None => self.client.tree_of(commit)?,
        };
        let snapshot = Snapshot::from_tree(self.client.list_files(&tree)?);
        Ok(Listing { tree, snapshot })
    }

    /// Reads a snapshot's entries and policy files. If that would take more than `MAX_DOWNLOADS`,
    /// none is downloaded, and the snapshot's `unread_count` says how many are missing.
    pub fn read(&self, snapshot: &mut Snapshot) -> Result<()> {
        let git = Git::open(&self.root).ok();
        snapshot.read_with(|file, limit| {
            let in_clone = git.as_ref().and_then(|git| git.content(file, limit));
            Ok(in_clone.or_else(|| self.local_copy(file, limit)))
        })?;
        if snapshot.unread_count() > MAX_DOWNLOADS {
            return Ok(());
        }
        snapshot.read_with(|file, limit| match file.blob() {
            Some(blob) => Ok(Some(self.client.blob(blob, limit)?)),
            None => Ok(None),
        })
    }

    /// The file's contents from the work tree or the other copies, if either has this version.
    fn local_copy(&self, file: &File, limit: Limit) -> Option<Content> {
        let is_this_version = |bytes: &[u8]| BlobId::of(bytes).as_ref() == file.blob();
        if let Ok(Some(Content::Bytes(bytes))) = Content::read(&self.root.join(file.path()), limit)
            && is_this_version(&bytes)
        {
            return Some(Content::Bytes(bytes));
        }
        let copy = self
            .copies
            .get(file.path())?
            .entry()?
            .source
            .text
            .as_bytes();
        is_this_version(copy).then(|| Content::within(copy, limit))
    }
}
