//! Deleting the bot's own branches once their pull requests are merged or closed.
//!
//! A decision stays in force without its branch: a request is looked up by the pull request that
//! had the branch's name, and GitHub keeps that. It also keeps the commits, for `/pitfall reopen`.

use anyhow::Result;
use jiff::Timestamp;

use super::run::Run;
use crate::base::object_id::CommitSha;
use crate::github::{Commit, Pull, PullState};
use crate::plan::{Plan, branch};
use crate::publish::Remote;

/// How many branches one sweep looks at, at up to three requests each.
const MAX_SWEPT: usize = 30;
/// Starts the last line of a commit that the bot made for a comment.
const REQUESTED_BY: &str = "Requested-by: ";

/// Deletes the branch of a pull request that a command has just finished, if nobody needs it.
/// A failure changes no answer, since the sweep tries again.
pub(super) fn delete_after_command(run: &Run, remote: &Remote, pull: &Pull) {
    let delete = || -> Result<()> {
        let client = remote.client();
        if !is_the_bot_s(remote, pull)? {
            return Ok(());
        }
        let mut others = client.open_pulls()?;
        others.retain(|open| open.number != pull.number);
        // GitHub has just merged on the condition that the branch was at the head.
        let tip = match pull.state {
            PullState::Merged => Some(pull.head.sha.clone()),
            PullState::Open | PullState::Closed => client.tip(&pull.head.name)?,
        };
        match tip.filter(|_| !is_in_use(&pull.head.name, &others)) {
            Some(tip) => delete_unless_worked_on(run, remote, pull, &tip),
            None => Ok(()),
        }
    };
    if let Err(error) = delete() {
        run.warn(&error.context("the branch is left for the next sweep"));
    }
}

/// Deletes the branches of pull requests that were finished in any other way.
pub(super) fn sweep(run: &Run, remote: &Remote) -> Result<()> {
    let client = remote.client();
    let mut branches = client.branches_under(branch::PREFIX)?;
    if branches.is_empty() {
        return Ok(());
    }
    let open = client.open_pulls()?;
    branches.retain(|(name, _)| !is_in_use(name, &open));
    // Each sweep starts elsewhere, so that branches which stay cannot keep the others waiting.
    let start = Timestamp::now().as_millisecond().unsigned_abs() as usize;
    let start = start.checked_rem(branches.len()).unwrap_or(0);
    branches.rotate_left(start);
    for (name, tip) in branches.iter().take(MAX_SWEPT) {
        // A branch with no pull request is a draft that a run has yet to finish.
        if let Some(pull) = client.pull_for(&client.repo, name)?
            && is_the_bot_s(remote, &pull)?
            && let Err(error) = delete_unless_worked_on(run, remote, &pull, tip)
        {
            // A rule against deleting, or a rate limit, holds for the others too.
            run.warn(&error.context("finished branches are left for the next sweep"));
            break;
        }
    }
    Ok(())
}

fn is_the_bot_s(remote: &Remote, pull: &Pull) -> Result<bool> {
    Ok(branch::is_ours(&pull.head.name)
        && pull.is_from(&remote.client().repo)
        && remote.marker_of(pull).is_some()
        && remote.is_ours(pull)?)
}

/// Whether deleting the branch would close one of these pull requests.
fn is_in_use(branch: &str, open: &[Pull]) -> bool {
    open.iter()
        .any(|pull| pull.head.name == branch || pull.base.name == branch)
}

fn delete_unless_worked_on(run: &Run, remote: &Remote, pull: &Pull, tip: &CommitSha) -> Result<()> {
    // A finished pull request's head stays where it was, so any other tip was pushed since.
    let is_finished = *tip == pull.head.sha
        && match pull.state {
            PullState::Open => false,
            PullState::Merged => true,
            PullState::Closed => holds_only_own_commits(remote, pull)?,
        };
    if is_finished {
        let name = &pull.head.name;
        run.write(&format!("deleted the branch {name}"), || {
            remote.client().delete_branch(name)
        })?;
    }
    Ok(())
}

fn holds_only_own_commits(remote: &Remote, pull: &Pull) -> Result<bool> {
    let client = remote.client();
    let commits = client
        .compare(remote.commit.as_str(), &pull.head.sha)?
        .commits;
    let opened_with = remote.marker_of(pull).and_then(|marker| marker.head);
    let has_its_start =
        opened_with.is_none_or(|start| commits.iter().any(|commit| commit.sha == start));
    Ok(has_its_start && commits.iter().all(is_own_commit))
}

/// A commit that somebody amends keeps its message, so that is not enough.
fn is_own_commit(commit: &Commit) -> bool {
    let last_line = commit.message.trim_end().lines().last().unwrap_or_default();
    let has_own_message =
        Plan::is_commit_message(&commit.message) || last_line.starts_with(REQUESTED_BY);
    has_own_message && !commit.is_rewritten
}
