//! Adding a commit to a pull request's branch. It is always a fast-forward, so that a person's
//! commit is never overwritten.

use anyhow::Result;
use serde::Serialize;

use super::state::Review;
use crate::base::object_id::CommitSha;
use crate::check::Change;
use crate::github::NewCommit;
use crate::plan::{self, FileChange};
use crate::publish::file_edits;
use crate::snapshot::Snapshot;

/// A commit as the run's receipt records it.
#[derive(Serialize)]
struct PlannedCommit<'a> {
    branch: &'a str,
    parent: &'a CommitSha,
    files: &'a [FileChange],
}

impl Review<'_> {
    /// Whether the bot may push to the branch. It cannot in a fork, and must not on the default branch.
    pub fn can_push(&self) -> bool {
        self.pull.is_from(&self.remote.client().repo) && self.pull.head.name != self.remote.branch
    }

    /// Commits these files on top of the head. False when somebody else pushed first.
    pub fn push(&mut self, message: &str, files: &[FileChange]) -> Result<bool> {
        let client = self.remote.client();
        let parent = self.head();
        client.journal().plan(&PlannedCommit {
            branch: &self.pull.head.name,
            parent,
            files,
        });
        let subject = message.lines().next().unwrap_or_default();
        let commit = self.run.write(&format!("committed: {subject}"), || {
            let tree = match &self.tree {
                Some(tree) => tree.clone(),
                None => client.tree_of(parent)?,
            };
            let files = &file_edits(files);
            client.create_commit(&NewCommit {
                parents: &[parent],
                base_tree: &tree,
                files,
                message,
            })
        })?;
        self.is_as_planned = false;
        self.advance(
            commit,
            plan::snapshot_with(self.change.head().snapshot(), files),
        )
    }

    /// Moves the branch on to `commit`, whose merge gives `merged`. False when somebody else
    /// pushed first. A dry run has no commit, and goes on as if it had.
    pub(super) fn advance(&mut self, commit: Option<CommitSha>, merged: Snapshot) -> Result<bool> {
        if let Some(commit) = commit {
            if !self
                .remote
                .client()
                .advance_branch(&self.pull.head.name, &commit)?
            {
                return Ok(false);
            }
            self.pull.head.sha = commit;
            self.tree = None;
        }
        self.change = Change::new(self.remote.registry.clone(), merged);
        Ok(true)
    }
}
