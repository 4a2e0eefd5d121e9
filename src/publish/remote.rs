//! The registry as it stands on GitHub, with the local checkout as a cache, and pull requests against it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use git2::Oid;

use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::base::object_id::{BlobId, CommitSha, TreeId};
use crate::git::Git;
use crate::github::{Client, FileEdit, NewCommit, NewPull, OpenedPull, Pull};
use crate::plan::marker::Marker;
use crate::plan::{FileChange, Plan};
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::snapshot::{File, Snapshot};
use crate::text;

/// Each file that the checkout lacks costs a request, out of 1,000 an hour for a workflow's token.
const MAX_DOWNLOADS: usize = 300;

pub struct Remote {
    pub client: Client,
    /// Where branches go: the repository itself, or a fork.
    pub writer: Client,
    root: PathBuf,
    pub branch: String,
    pub commit: CommitSha,
    tree: TreeId,
    pub registry: Arc<Registry>,
}

pub struct Proposed {
    pub pull: Pull,
    pub is_new: bool,
    /// The commit that this call made, unless the branch was there already.
    pub commit: Option<CommitSha>,
    /// A step that failed without spoiling the result.
    pub caveat: Option<String>,
}

impl Remote {
    /// The configuration stays the local one, as the operator's. The schema and the entries are GitHub's.
    pub fn open(
        client: Client,
        root: &Path,
        policy: Arc<Policy>,
        default_branch: Option<&str>,
    ) -> Result<Self> {
        let branch = match default_branch {
            Some(branch) => branch.to_owned(),
            None => client.repository()?.default_branch,
        };
        let registry = Arc::new(Registry::new(Snapshot::default(), policy));
        let mut remote = Self {
            writer: client.clone(),
            client,
            root: root.into(),
            branch,
            commit: Oid::ZERO_SHA1.into(),
            tree: Oid::ZERO_SHA1.into(),

            registry,
        };
        remote.refresh()?;
        Ok(remote)
    }

    /// Catches up with the default branch, and says whether it had moved. When it has not, this is one request.
    pub fn refresh(&mut self) -> Result<bool> {
        let tip = self.client.tip(&self.branch)?.with_context(|| {
            format!(
                "{} has no commit on {}; push a first one",
                self.client.repo,
                text::quote(&self.branch)
            )
        })?;
        if tip == self.commit {
            return Ok(false);
        }
        let git = Git::open(&self.root).ok();

        let (tree, items) = match &git {
            Some(git) if git.has_commit(&tip) => (git.tree_of(&tip)?, git.list_files(&tip)?),
            _ => {
                let tree = self.client.tree_of(&tip)?;
                let items = self.client.list_files(&tree)?;
                (tree, items)
            }
        };
        let mut snapshot = Snapshot::from_tree(items);
        snapshot.reuse(self.registry.snapshot());
        snapshot.read_with(|file, limit| Ok(self.cached(git.as_ref(), file, limit)))?;
        if snapshot.unread_count() > MAX_DOWNLOADS {
            bail!(
                "{} has {} entries that {} lacks; run this in an up-to-date clone of it (`git fetch` is enough)",
                self.client.repo,
                snapshot.unread_count(),
                self.root.display()
            );
        }
        snapshot.read_with(|file, limit| match file.blob() {
            Some(blob) => Ok(Some(self.client.blob(blob, limit)?)),
            None => Ok(None),
        })?;
        let policy = Policy {
            schema: Policy::schema_of(&snapshot)?,
            config: Policy::config_of(&Snapshot::of_policy_in(&self.root)?)?,
        };
        self.registry = Arc::new(Registry::new(snapshot, Arc::new(policy)));
        self.commit = tip;
        self.tree = tree;
        Ok(true)
    }

    fn cached(&self, git: Option<&Git>, file: &File, limit: Limit) -> Option<Content> {
        if let Some(content) = git.and_then(|git| git.content(file, limit)) {
            return Some(content);
        }
        let content = Content::read(&self.root.join(file.path()), limit).ok()??;
        matches!(&content, Content::Bytes(bytes) if BlobId::of(bytes).as_ref() == file.blob())
            .then_some(content)
    }

    /// Sends branches to the token's own fork when it may not push here.
    pub fn fork_unless_writable(&mut self) -> Result<()> {
        if self.client.repository()?.is_read_only() {
            let fork = self
                .client
                .fork()?
                .full_name
                .parse()
                .map_err(|cause| anyhow::anyhow!("for the fork, {cause}"))?;
            self.writer = self.client.on(fork);
            // GitHub makes a fork in the background.
            let is_ready = |attempt: u64| {
                std::thread::sleep(std::time::Duration::from_secs(attempt));
                self.writer.tip(&self.branch).is_ok_and(|tip| tip.is_some())
            };
            anyhow::ensure!(
                (0..5).any(is_ready),
                "the fork {} is not ready yet; try again in a minute",
                self.writer.repo
            );
        }
        Ok(())
    }

    /// A commit with the default branch's files and these changes.
    pub fn commit_on_tip(
        &self,
        parents: &[&CommitSha],
        message: &str,
        files: &[FileChange],
    ) -> Result<CommitSha> {
        Ok(self.writer.create_commit(&NewCommit {
            parents,
            base_tree: &self.tree,
            files: &file_edits(files),
            message,
        })?)
    }

    /// The repository's own comes first, so a fork does not propose again what was drafted or rejected there.
    pub fn pull_for(&self, branch: &str) -> Result<Option<Pull>> {
        match self.client.pull_for(&self.client.repo, branch)? {
            None if self.writer.repo != self.client.repo => {
                Ok(self.client.pull_for(&self.writer.repo, branch)?)
            }
            own => Ok(own),
        }
    }

    pub fn marker_of(&self, pull: &Pull) -> Marker {
        pull.marker(&self.client.repo)
            .or_else(|| pull.marker(&self.writer.repo))
            .unwrap_or_default()
    }

    /// Opens the plan's pull request, picking up from wherever an earlier run stopped. The caller found none.
    pub fn propose(&self, plan: &Plan) -> Result<Proposed> {
        self.client.journal().plan(plan);
        let mut commit = None;
        if self.writer.tip(&plan.branch)?.is_none() {
            let made = self.commit_on_tip(&[&self.commit], &plan.message(), &plan.files)?;
            commit = self
                .writer
                .create_branch(&plan.branch, &made)?
                .then_some(made);
        }
        // Whoever made the branch may have opened the pull request by now.
        if commit.is_none()
            && let Some(pull) = self.pull_for(&plan.branch)?
        {
            return Ok(Proposed {
                pull,
                is_new: false,
                commit,
                caveat: None,
            });
        }
        let marker = commit.iter().fold(plan.marker.clone(), |marker, commit| {
            marker.with("head", commit)
        });
        let draft = plan.draft && self.registry.policy.config.github.draft_pull_requests;
        let new = NewPull {
            title: &plan.title,
            body: &marker.above(&plan.body),
            from: &self.writer.repo,
            branch: &plan.branch,
            base: &self.branch,
            draft,
        };
        let OpenedPull { pull, is_new } = self.client.create_pull(&new)?;
        let caveat = if plan.draft { self.label(&pull) } else { None };
        Ok(Proposed {
            pull,
            is_new,
            commit,
            caveat,
        })
    }

    /// Labels a draft that has no label yet. A failure is only worth a mention.
    pub fn label(&self, pull: &Pull) -> Option<String> {
        if !pull.labels.is_empty() || self.writer.repo != self.client.repo {
            return None;
        }
        self.client
            .add_labels(pull.number, &[&self.registry.policy.config.labels.draft])
            .err()
            .map(|error| error.to_string())
    }
}

/// A plan's changes as the GitHub client takes them.
pub fn file_edits(files: &[FileChange]) -> Vec<FileEdit<'_>> {
    files
        .iter()
        .map(FileChange::parts)
        .map(|(path, text)| FileEdit { path, text })
        .collect()
}
