//! Working out what a pull request changes, from the trees on GitHub.

use anyhow::Result;

use super::categories;
use super::state::Review;
use crate::check::Change;
use crate::front::bot::run::Run;
use crate::github::{Comparison, Pull};
use crate::plan::{self, FileChange, Plan};
use crate::publish::Remote;
use crate::snapshot::{Diff, layout};

impl<'a> Review<'a> {
    /// Loads a pull request at its head commit.
    ///
    /// The change is the difference between two whole trees. GitHub's own list of changed files
    /// would not do: it has no modes, so a link would read as a file, and it stops at 300.
    pub fn load(run: &'a Run, remote: Remote, pull: Pull) -> Result<Self> {
        let targets_default_branch = pull.base.name == remote.branch;
        let target = if targets_default_branch {
            remote.commit.as_str()
        } else {
            &pull.base.name
        };
        let comparison = remote.client().compare(target, &pull.head.sha)?;
        let tip = remote.registry.snapshot();

        let head_commit = comparison
            .commits
            .iter()
            .find(|commit| commit.sha == pull.head.sha);
        let head_tree = head_commit.map(|commit| &commit.tree);
        let head = remote.loader.list(&pull.head.sha, head_tree)?;
        let is_behind = comparison.merge_base != remote.commit;
        let start = if is_behind {
            remote.loader.list(&comparison.merge_base, None)?.snapshot
        } else {
            tip.clone()
        };

        let diff = Diff::between(&start, &head.snapshot);
        let conflicts = if targets_default_branch {
            checked_conflicts(&diff, &Diff::between(&start, tip))
        } else {
            Vec::new()
        };

        let renamings = if targets_default_branch && is_behind {
            categories::renamed(&start, tip)
        } else {
            Vec::new()
        };

        let mut merged = diff.apply_to(tip);
        merged.reuse(tip);
        remote.loader.read(&mut merged)?;
        let is_too_large = merged.unread_count() > 0;
        if is_too_large {
            merged = tip.clone();
        }
        Ok(Self {
            run,
            change: Change::new(remote.registry.clone(), merged),
            tree: Some(head.tree),
            conflicts,
            renamings,
            is_too_large,
            is_behind,
            is_as_planned: holds_only_plans(&comparison, &pull, &diff),
            reproduction: None,
            remote,
            pull,
        })
    }

    /// The review of a pull request that this run has just opened with these files. It needs no request.
    pub fn of_new_pull(run: &'a Run, remote: Remote, pull: Pull, files: &[FileChange]) -> Self {
        Self {
            run,
            change: plan::change(&remote.registry, files),
            tree: None,
            conflicts: Vec::new(),
            renamings: Vec::new(),
            is_too_large: false,
            is_behind: false,
            is_as_planned: true,
            reproduction: None,
            remote,
            pull,
        }
    }

    /// Loads the pull request again, after its branch or `remote` has moved.
    pub fn reload(&mut self) -> Result<()> {
        *self = Self::load(self.run, self.remote.clone(), self.pull.clone())?;
        Ok(())
    }
}

/// The entries and policy files that two diffs change differently. How Git blends any other file
/// is none of the check's business.
fn checked_conflicts(ours: &Diff, theirs: &Diff) -> Vec<String> {
    let mut paths = ours.conflicts(theirs);
    paths.retain(|path| layout::read_limit(path).is_some());
    paths.into_iter().map(str::to_owned).collect()
}

/// Whether every commit is one of the bot's plans, and each changed file is as last planned.
fn holds_only_plans(comparison: &Comparison, pull: &Pull, diff: &Diff) -> bool {
    let commits = &comparison.commits;
    let Some(head) = commits.iter().find(|commit| commit.sha == pull.head.sha) else {
        return false;
    };
    Plan::commit_message_names(&head.message, diff)
        && commits
            .iter()
            .all(|commit| Plan::is_commit_message(&commit.message))
}
