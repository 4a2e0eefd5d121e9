//! Local branches: finding the default one, and committing a draft to a new one.

use std::time::Duration;

use anyhow::{Result, bail};
use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Oid};

use super::layouts::explain;
use super::repository::Git;
use crate::base::object_id::CommitSha;
use crate::plan::{Plan, branch};

/// How often, and how long, to wait for another process that holds the lock on a branch.
const MAX_LOCK_WAITS: u32 = 20;
const LOCK_WAIT: Duration = Duration::from_millis(10);

impl Git {
    /// The remote's default branch if it is known, else one with a usual name, else the current one.
    pub fn default_branch(&self) -> Option<String> {
        if let Some(name) = self.remote_default_branch() {
            return Some(name);
        }
        match ["main", "master"]
            .into_iter()
            .find(|name| self.has_branch(name))
        {
            Some(name) => Some(name.to_owned()),
            None => self.target_of("HEAD", "refs/heads/"),
        }
    }

    /// The default branch of `origin`, if this clone has recorded it.
    pub fn remote_default_branch(&self) -> Option<String> {
        self.target_of("refs/remotes/origin/HEAD", "refs/remotes/origin/")
    }

    /// The commit that new drafts start from: the default branch's tip, whatever is checked out.
    ///
    /// Where nothing says which branch that is and a draft is checked out, it is where the draft started.
    pub fn base_of_drafts(&self) -> Result<CommitSha> {
        let head = self.head()?.id().into();
        let Some(name) = self.default_branch() else {
            return Ok(head);
        };
        if branch::is_ours(&name) {
            let start = self.first_commit_where(&name, Plan::is_commit_message)?;
            return start.map_or(Ok(head), |start| self.resolve(&format!("{}^", start.sha)));
        }
        self.resolve(&format!("refs/heads/{name}"))
            .or_else(|_| self.resolve(&format!("refs/remotes/origin/{name}")))
    }

    /// The branch that a symbolic reference points to, without `prefix`.
    fn target_of(&self, reference: &str, prefix: &str) -> Option<String> {
        let reference = self.repository.find_reference(reference).ok()?;
        let target = std::str::from_utf8(reference.symbolic_target_bytes()?).ok()?;
        target.strip_prefix(prefix).map(str::to_owned)
    }

    /// Whether there is a local branch of this name.
    pub fn has_branch(&self, branch: &str) -> bool {
        self.repository
            .find_reference(&format!("refs/heads/{branch}"))
            .is_ok()
    }

    /// Commits `files`, each a path with its text, on top of `base` as a new branch.
    /// `None` when the branch exists, which is how two racing runs make only one.
    pub fn create_branch<'a>(
        &self,
        branch: &str,
        base: &CommitSha,
        message: &str,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Option<CommitSha>> {
        let mut parents = branch.match_indices('/').map(|(slash, _)| &branch[..slash]);
        if let Some(clash) = parents.find(|name| self.has_branch(name)) {
            bail!(
                "Git cannot have {branch} beside a branch called {clash}; rename that with `git branch -m {clash} NEW`"
            );
        }
        let commit = self.commit_on(base, message, files)?;
        let is_created = self.create_reference(branch, commit)?;
        Ok(is_created.then(|| commit.into()))
    }

    fn commit_on<'a>(
        &self,
        base: &CommitSha,
        message: &str,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Oid> {
        let repository = &self.repository;
        let parent = self.commit(base)?;
        let mut update = TreeUpdateBuilder::new();
        for (path, text) in files {
            let blob = repository.blob(text.as_bytes())?;
            update.upsert(self.prefix.join(path), blob, FileMode::Blob);
        }
        let updated = update.create_updated(repository, &self.top_tree(base)?);
        let tree = repository.find_tree(updated.map_err(explain)?)?;
        let author = self.author()?;
        Ok(repository.commit(None, &author, &author, message, &tree, &[&parent])?)
    }

    /// Points a new branch at a commit. False when the branch exists.
    fn create_reference(&self, branch: &str, commit: Oid) -> Result<bool> {
        let name = format!("refs/heads/{branch}");
        let mut waits = 0;
        loop {
            // Expecting the zero id makes "absent" a condition that is checked under the lock.
            let absent = Oid::ZERO_SHA1;
            match self
                .repository
                .reference_matching(&name, commit, false, absent, "pitfall: draft")
            {
                Ok(_) => return Ok(true),
                Err(_) if self.has_branch(branch) => return Ok(false),
                Err(error) if waits == MAX_LOCK_WAITS => {
                    bail!("cannot create the branch {branch}: {}", error.message())
                }
                Err(_) => std::thread::sleep(LOCK_WAIT),
            }
            waits += 1;
        }
    }
}
