//! Opening the repository that a registry is in, and finding its commits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use git2::{Commit, ErrorCode, Oid, Repository, Signature};

use super::layouts::explain;
use crate::base::object_id::CommitSha;
use crate::snapshot::Prefix;
use crate::text::quote;

/// The arguments that make `git fetch` bring every branch, which a shallow clone leaves out.
const ALL_BRANCHES: &str = "origin '+refs/heads/*:refs/remotes/origin/*'";

/// The remedy for a shallow clone in a workflow.
const IN_ACTIONS: &str = "or give actions/checkout `fetch-depth: 0`";

/// A Git repository with a registry in it. Paths start at the registry's root.
pub struct Git {
    pub(super) repository: Repository,
    /// The way from the top of the work tree to the registry's root.
    pub prefix: Prefix,
    top: PathBuf,
}

impl Git {
    /// Opens the repository that `root` is in.
    pub fn open(root: &Path) -> Result<Self> {
        Self::find(root)?.with_context(|| {
            let place = root.display();
            format!("{place} is not in a Git repository; run `git init` and commit first")
        })
    }

    /// As `open`, with `None` outside any repository. One that cannot be read is still an error.
    pub fn find(root: &Path) -> Result<Option<Self>> {
        let repository = match Repository::discover(root) {
            Ok(repository) => repository,
            Err(error) if error.code() == ErrorCode::NotFound => return Ok(None),
            Err(error) => {
                let place = root.display();
                return Err(explain(error))
                    .with_context(|| format!("cannot open the Git repository at {place}"));
            }
        };
        let top = repository
            .workdir()
            .context("a bare repository has no work tree; use a clone")?
            .canonicalize()?;
        Ok(Some(Self {
            repository,
            prefix: way_from(&top, &root.canonicalize()?),
            top,
        }))
    }

    /// The way from the top of the repository to `root`, ending in `/`. It is empty at the top,
    /// and outside any repository.
    pub fn folder_of(root: &Path) -> String {
        Self::prefix_of(root).to_string()
    }

    /// As `folder_of`, for translating paths. It opens no repository, so it holds for any layout.
    pub fn prefix_of(root: &Path) -> Prefix {
        let root = root.canonicalize().unwrap_or_default();
        let top = Self::top_of(&root);
        top.map(|top| way_from(top, &root)).unwrap_or_default()
    }

    /// The top of the work tree that holds this absolute path, found without opening it.
    pub fn top_of(path: &Path) -> Option<&Path> {
        path.ancestors().find(|folder| folder.join(".git").exists())
    }

    /// The top of the work tree.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Whether Git is told to ignore this path, which starts at the top.
    pub fn ignores(&self, path: &str) -> Result<bool> {
        Ok(self.repository.is_path_ignored(path)?)
    }

    /// The folders below the top in which Git tracks a registry's configuration.
    pub fn configured_folders(&self) -> Result<Vec<Prefix>> {
        let index = self.repository.index().map_err(explain)?;
        let paths: Vec<String> = index
            .iter()
            .filter_map(|file| String::from_utf8(file.path).ok())
            .collect();
        Ok(Prefix::of_configurations(paths.iter().map(String::as_str)))
    }

    /// The commit that a branch, a tag, an id or any other revision names.
    pub fn resolve(&self, revision: &str) -> Result<CommitSha> {
        let object = self.repository.revparse_single(revision);
        if let Ok(commit) = object.and_then(|object| object.peel_to_commit()) {
            return Ok(commit.id().into());
        }
        let name = quote(revision);
        if self.repository.is_shallow() {
            bail!(
                "{name} is not in this shallow clone; run `git fetch --unshallow {ALL_BRANCHES}`, {IN_ACTIONS}"
            );
        }
        if revision.contains('/') {
            bail!(
                "there is no commit called {name}; check the spelling, or run `git fetch {ALL_BRANCHES}`"
            );
        }
        bail!(
            "there is no commit called {name}; check the spelling, fetch it, or try `origin/main`"
        )
    }

    /// Whether this clone has the commit.
    pub fn has_commit(&self, commit: &CommitSha) -> bool {
        self.commit(commit).is_ok()
    }

    /// Where the current branch left `revision`. A merge that is not committed yet counts as done.
    pub fn merge_base(&self, revision: &str) -> Result<CommitSha> {
        let tip = self.commit(&self.resolve(revision)?)?;
        let mut commits = vec![tip.id(), self.head()?.id()];
        commits.extend(self.repository.refname_to_id("MERGE_HEAD"));
        if let Ok(base) = self.repository.merge_base_many(&commits) {
            return Ok(base.into());
        }
        let name = quote(revision);
        if self.repository.is_shallow() {
            bail!(
                "this shallow clone does not reach back to where HEAD left {name}; run `git fetch --unshallow`, {IN_ACTIONS}"
            );
        }
        bail!(
            "HEAD and {name} have no commit in common; name the branch that this one started from"
        )
    }

    /// The `OWNER/NAME` that the address of the remote `origin` ends in.
    pub fn origin(&self) -> Option<String> {
        let remote = self.repository.find_remote("origin").ok()?;
        let address = remote
            .url()
            .ok()?
            .trim_end_matches('/')
            .trim_end_matches(".git");
        let mut parts = address.rsplit(['/', ':']);
        let (name, owner) = (parts.next()?, parts.next()?);
        Some(format!("{owner}/{name}"))
    }

    /// Who is at the keyboard, by Git's configuration: their GitHub login, or else their name.
    pub fn user(&self) -> Option<String> {
        let config = self.repository.config().ok()?;
        config
            .get_string("github.user")
            .or_else(|_| config.get_string("user.name"))
            .ok()
    }

    /// Who the tool's commits and notes are by.
    pub(super) fn author(&self) -> Result<Signature<'static>> {
        let configured = self.repository.signature();
        Ok(configured.or_else(|_| Signature::now("pitfall", "pitfall@localhost"))?)
    }

    pub(super) fn head(&self) -> Result<Commit<'_>> {
        let commit = self
            .repository
            .head()
            .and_then(|head| head.peel_to_commit());
        commit.map_err(|_| anyhow!("the repository has no commit yet; make a first one"))
    }

    pub(super) fn commit(&self, id: &CommitSha) -> Result<Commit<'_>> {
        Ok(self.repository.find_commit(id.as_str().parse::<Oid>()?)?)
    }
}

fn way_from(top: &Path, root: &Path) -> Prefix {
    let inside = root.strip_prefix(top).unwrap_or(Path::new(""));
    inside.iter().map(|name| name.to_string_lossy()).collect()
}
