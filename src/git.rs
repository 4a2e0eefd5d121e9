//! The local repository, through libgit2. Nothing here touches the network, HEAD, the index or the work tree.

pub mod baseline;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use git2::{
    DiffOptions, ErrorCode, FileMode, ObjectType, Oid, Repository, Signature, Tree, TreeWalkMode,
    TreeWalkResult,
};

use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::base::object_id::blob_id;
use crate::text::quote;

pub struct Git {
    repository: Repository,
    /// The registry's root inside the work tree: empty, or ending in `/`.
    prefix: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Revision(Oid);

/// A file in a tree, by the id of its content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    pub path: String,
    pub id: String,
    pub mode: i32,
}

impl Git {
    pub fn open(root: &Path) -> Result<Self> {
        let repository = Repository::discover(root).map_err(|error| match error.code() {
            ErrorCode::NotFound => {
                anyhow!(
                    "{} is not in a Git repository; run `git init` and commit first",
                    root.display()
                )
            }
            _ => anyhow!(
                "cannot open the Git repository at {}: {}",
                root.display(),
                error.message()
            ),
        })?;
        let top = repository
            .workdir()
            .context("a bare repository has no work tree; use a clone")?
            .canonicalize()?;
        let inside = root.canonicalize()?;
        let parts = inside.strip_prefix(&top).unwrap_or(Path::new("")).iter();
        Ok(Self {
            prefix: parts
                .map(|part| format!("{}/", part.to_string_lossy()))
                .collect(),
            repository,
        })
    }

    /// The way from the top of the repository to `root`, ending in `/`. Empty at the top, and outside any repository.
    pub fn folder_of(root: &Path) -> String {
        Self::open(root).map(|git| git.prefix).unwrap_or_default()
    }

    pub fn head(&self) -> Result<Revision> {
        let commit = self
            .repository
            .head()
            .and_then(|head| head.peel_to_commit());
        commit
            .map(|commit| Revision(commit.id()))
            .map_err(|_| anyhow!("the repository has no commit yet; make a first one"))
    }

    pub fn revision(&self, name: &str) -> Result<Revision> {
        match self
            .repository
            .revparse_single(name)
            .and_then(|object| object.peel_to_commit())
        {
            Ok(commit) => Ok(Revision(commit.id())),
            Err(_) if self.repository.is_shallow() => {
                bail!(
                    "{} is not in this shallow clone; run `git fetch --unshallow {ALL_BRANCHES}`, {IN_ACTIONS}",
                    quote(name)
                )
            }
            Err(_) if name.contains('/') => bail!(
                "there is no commit called {}; check the spelling, or run `git fetch {ALL_BRANCHES}`",
                quote(name)
            ),
            Err(_) => {
                bail!(
                    "there is no commit called {}; check the spelling, fetch it, or try `origin/main`",
                    quote(name)
                )
            }
        }
    }

    /// Where the current branch left `name`. A merge that is not committed yet counts as done.
    pub fn merge_base(&self, name: &str) -> Result<Revision> {
        let mut commits = vec![self.revision(name)?.0, self.head()?.0];
        commits.extend(self.repository.refname_to_id("MERGE_HEAD"));
        match self.repository.merge_base_many(&commits) {
            Ok(base) => Ok(Revision(base)),
            Err(_) if self.repository.is_shallow() => {
                bail!(
                    "this shallow clone does not reach back to where HEAD left {}; run `git fetch --unshallow`, {IN_ACTIONS}",
                    quote(name)
                )
            }
            Err(_) => {
                bail!(
                    "HEAD and {} have no commit in common; name the branch that this one started from",
                    quote(name)
                )
            }
        }
    }

    fn tree(&self, revision: Revision) -> Result<Tree<'_>> {
        Ok(self.repository.find_commit(revision.0)?.tree()?)
    }

    pub fn tree_id(&self, revision: Revision) -> Result<String> {
        Ok(self.tree(revision)?.id().to_string())
    }

    /// The paths matching `patterns` that differ between `base` and the work tree, untracked ones included.
    pub fn changed_since(&self, base: Revision, patterns: &[&str]) -> Result<Vec<String>> {
        let mut options = DiffOptions::new();
        options
            .include_untracked(true)
            .recurse_untracked_dirs(true)
            .include_ignored(true)
            .recurse_ignored_dirs(true);
        options
            .include_typechange(true)
            .ignore_submodules(true)
            .disable_pathspec_match(true);
        for pattern in patterns {
            options.pathspec(format!("{}{pattern}", self.prefix));
        }
        let diff = self
            .repository
            .diff_tree_to_workdir_with_index(Some(&self.tree(base)?), Some(&mut options))?;
        let path = |delta: git2::DiffDelta| {
            Some(
                String::from_utf8_lossy(delta.new_file().path_bytes()?)
                    .strip_prefix(&self.prefix)?
                    .to_owned(),
            )
        };
        Ok(diff.deltas().filter_map(path).collect())
    }

    pub fn read(&self, revision: Revision, path: &str, limit: Limit) -> Result<Option<Content>> {
        match self
            .tree(revision)?
            .get_path(Path::new(&format!("{}{path}", self.prefix)))
        {
            Ok(entry) if entry.kind() == Some(ObjectType::Tree) => Ok(None),
            Ok(entry) => {
                let blob = Blob {
                    path: path.into(),
                    id: entry.id().to_string(),
                    mode: entry.filemode(),
                };
                self.content(&blob, limit)
                    .with_context(|| {
                        format!(
                            "this clone lacks the old contents of {path}; clone without `--filter`"
                        )
                    })
                    .map(Some)
            }
            Err(_) => Ok(None),
        }
    }

    /// Every file under `folder`.
    pub fn blobs(&self, revision: Revision, folder: &str) -> Result<Vec<Blob>> {
        let Ok(entry) = self
            .tree(revision)?
            .get_path(Path::new(&format!("{}{folder}", self.prefix)))
        else {
            return Ok(Vec::new());
        };
        let blob = |path: String, entry: &git2::TreeEntry| Blob {
            path,
            id: entry.id().to_string(),
            mode: entry.filemode(),
        };
        let Ok(tree) = self.repository.find_tree(entry.id()) else {
            return Ok(vec![blob(folder.into(), &entry)]);
        };
        let mut blobs = Vec::new();
        tree.walk(TreeWalkMode::PreOrder, |inside, entry| {
            if entry.kind() != Some(ObjectType::Tree) {
                blobs.push(blob(
                    format!(
                        "{folder}/{inside}{}",
                        String::from_utf8_lossy(entry.name_bytes())
                    ),
                    entry,
                ));
            }
            TreeWalkResult::Ok
        })?;
        Ok(blobs)
    }

    /// `None` when this clone does not have the blob.
    pub fn content(&self, blob: &Blob, limit: Limit) -> Option<Content> {
        if let Some(content) = blob.without_bytes() {
            return Some(content);
        }
        let (id, objects) = (blob.id.parse().ok()?, self.repository.odb().ok()?);
        if objects.read_header(id).ok()?.0 > limit.bytes {
            return Some(Content::TooLarge);
        }
        Some(Content::Bytes(objects.read(id).ok()?.data().to_vec()))
    }

    /// The remote's default branch if it is known, else one with a usual name, else the current one.
    pub fn default_branch(&self) -> Option<String> {
        let target = |name: &str, prefix: &str| {
            let reference = self.repository.find_reference(name).ok()?;
            Some(
                std::str::from_utf8(reference.symbolic_target_bytes()?)
                    .ok()?
                    .strip_prefix(prefix)?
                    .to_owned(),
            )
        };
        let usual = || {
            ["main", "master"]
                .into_iter()
                .find(|name| self.has_branch(name))
                .map(str::to_owned)
        };
        target("refs/remotes/origin/HEAD", "refs/remotes/origin/")
            .or_else(usual)
            .or_else(|| target("HEAD", "refs/heads/"))
    }

    pub fn user(&self) -> Option<String> {
        let config = self.repository.config().ok()?;
        config
            .get_string("github.user")
            .or_else(|_| config.get_string("user.name"))
            .ok()
    }

    pub fn has_branch(&self, branch: &str) -> bool {
        self.repository
            .find_reference(&format!("refs/heads/{branch}"))
            .is_ok()
    }

    /// Commits on top of HEAD as a new branch, and gives the commit's id. `None` when the branch exists.
    pub fn create_branch<'a>(
        &self,
        branch: &str,
        message: &str,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Option<String>> {
        if let Some(clash) = branch
            .match_indices('/')
            .map(|(at, _)| &branch[..at])
            .find(|name| self.has_branch(name))
        {
            bail!(
                "Git cannot have {branch} beside a branch called {clash}; rename that with `git branch -m {clash} NEW`"
            );
        }
        let parent = self.repository.find_commit(self.head()?.0)?;
        let mut update = git2::build::TreeUpdateBuilder::new();
        for (path, text) in files {
            update.upsert(
                format!("{}{path}", self.prefix),
                self.repository.blob(text.as_bytes())?,
                FileMode::Blob,
            );
        }
        let tree = self
            .repository
            .find_tree(update.create_updated(&self.repository, &parent.tree()?)?)?;
        let author = self
            .repository
            .signature()
            .or_else(|_| Signature::now("pitfall", "pitfall@localhost"))?;
        let commit = self
            .repository
            .commit(None, &author, &author, message, &tree, &[&parent])?;
        let name = format!("refs/heads/{branch}");
        // Expecting the zero id makes "absent" a condition that is checked under the lock.
        let mut tries = 0;
        loop {
            match self.repository.reference_matching(
                &name,
                commit,
                false,
                Oid::ZERO_SHA1,
                "pitfall: draft",
            ) {
                Ok(_) => return Ok(Some(commit.to_string())),
                Err(_) if self.has_branch(branch) => return Ok(None),
                Err(error) if tries == 20 => {
                    bail!("cannot create the branch {branch}: {}", error.message())
                }
                Err(_) => std::thread::sleep(std::time::Duration::from_millis(10)),
            }
            tries += 1;
        }
    }
}

/// A shallow clone fetches only its own branch unless it is told otherwise.
const ALL_BRANCHES: &str = "origin '+refs/heads/*:refs/remotes/origin/*'";
const IN_ACTIONS: &str = "or give actions/checkout `fetch-depth: 0`";

impl Blob {
    pub fn is_folder(&self) -> bool {
        self.mode == 0o040000
    }

    /// The content of a link or submodule, which is never read.
    pub fn without_bytes(&self) -> Option<Content> {
        match self.mode {
            0o120000 => Some(Content::Symlink),
            0o160000 => Some(Content::Special),
            _ => None,
        }
    }
}

/// A patch for `git apply` that turns one file into another.
pub fn patch((old_path, old): (&str, &str), (new_path, new): (&str, &str)) -> Result<String> {
    let printed =
        git2::Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, None)?.to_buf()?;
    let printed = String::from_utf8_lossy(&printed);
    let rename = if old_path == new_path {
        String::new()
    } else {
        format!("similarity index 90%\nrename from {old_path}\nrename to {new_path}\n")
    };
    let hunks = printed.find("\n@@").map_or("", |at| &printed[at..]);
    let [from, to] = [old, new].map(|text| blob_id(text.as_bytes()).unwrap_or_default());
    Ok(format!(
        "diff --git a/{old_path} b/{new_path}\n{rename}index {from:.7}..{to:.7} 100644\n--- a/{old_path}\n+++ b/{new_path}{hunks}"
    ))
}
