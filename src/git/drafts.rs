//! Reading back what local branches hold, and keeping notes on their commits.

use anyhow::Result;
use git2::{BranchType, Delta};

use super::layouts::explain;
use super::repository::Git;
use crate::base::lock::FolderLock;
use crate::base::object_id::CommitSha;
use crate::snapshot::Snapshot;

/// Where notes go. `git log --notes=pitfall` shows them.
const NOTES: &str = "refs/notes/pitfall";
/// How many commits of a person's may stand on a draft's first.
const MAX_LATER_COMMITS: usize = 200;

/// A commit with its message.
pub struct LocalCommit {
    pub sha: CommitSha,
    pub message: String,
}

impl Git {
    /// The names of the local branches, sorted.
    pub fn branches(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for branch in self.repository.branches(Some(BranchType::Local))? {
            names.push(String::from_utf8_lossy(branch?.0.name_bytes()?).into_owned());
        }
        names.sort();
        Ok(names)
    }

    /// The newest commit of a branch whose message is wanted, going by first parents.
    pub fn first_commit_where(
        &self,
        branch: &str,
        is_wanted: fn(&str) -> bool,
    ) -> Result<Option<LocalCommit>> {
        let tip = self.commit(&self.resolve(&format!("refs/heads/{branch}"))?)?;
        let history = std::iter::successors(Some(tip), |commit| commit.parent(0).ok());
        let mut commits = history.take(MAX_LATER_COMMITS).map(|commit| LocalCommit {
            sha: commit.id().into(),
            message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
        });
        Ok(commits.find(|commit| is_wanted(&commit.message)))
    }

    /// The files that a commit adds to its first parent.
    pub fn added_by(&self, sha: &CommitSha) -> Result<Snapshot> {
        let commit = self.commit(sha)?;
        let parent = commit.parent(0).ok();
        let before = parent.map(|parent| self.top_tree(&parent.id().into()));
        let before = before.transpose()?;
        let diff = self
            .repository
            .diff_tree_to_tree(before.as_ref(), Some(&self.top_tree(sha)?), None)
            .map_err(explain)?;
        let mut paths = Vec::new();
        for delta in diff.deltas().filter(|delta| delta.status() == Delta::Added) {
            let path = delta.new_file().path().and_then(|path| path.to_str());
            paths.extend(path.and_then(|path| self.prefix.strip(path)));
        }
        self.snapshot_of(sha, &paths)
    }

    /// Waits for other runs that change notes, in any work tree. It is held from reading to writing.
    pub fn lock_notes(&self) -> Result<FolderLock> {
        FolderLock::acquire(self.repository.commondir())
    }

    /// Our note on a commit, if it has one.
    pub fn note(&self, commit: &CommitSha) -> Option<String> {
        let note = self
            .repository
            .find_note(Some(NOTES), commit.as_str().parse().ok()?)
            .ok()?;
        Some(String::from_utf8_lossy(note.message_bytes()).into_owned())
    }

    /// Replaces our note on a commit. No branch and no file changes.
    pub fn set_note(&self, commit: &CommitSha, text: &str) -> Result<()> {
        let author = self.author()?;
        self.repository.note(
            &author,
            &author,
            Some(NOTES),
            commit.as_str().parse()?,
            text,
            true,
        )?;
        Ok(())
    }
}
