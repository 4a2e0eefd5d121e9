//! `/pitfall merge`, which merges only what has been checked: that commit, onto that default branch.

use anyhow::Result;
use serde::Serialize;

use super::definition::{Command, Handler};
use crate::base::object_id::CommitSha;
use crate::base::refusal::refuse;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::commented_pull::CommentedPull;
use crate::front::bot::event::MERGED_DISPATCH;
use crate::front::bot::finished_branches;
use crate::front::bot::review::{self, Review};
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::github::{IssueNumber, Merge, MergeOutcome, PullState};
use crate::plan::branch;
use crate::registry::policy::config::{MergeMethod, Role};
use crate::text::quote;

pub(super) const MERGE: Command = Command {
    usage: Usage::new("merge", "[COMMIT]", "Merge the commit that was checked"),
    handler: Handler::Run(merge),
};

/// How often to check the pull request again because the default branch has moved.
const MAX_ATTEMPTS: usize = 3;

/// A merge as the run's receipt records it.
#[derive(Serialize)]
struct PlannedMerge<'a> {
    merge: IssueNumber,
    commit: &'a CommitSha,
    method: MergeMethod,
}

/// Checks the pull request and merges it, starting again whenever the default branch has moved.
fn merge(session: &mut Session, arguments: Arguments) -> Result<String> {
    let commit = arguments.optional_commit()?;
    let message = session.requested_by();
    let may_write = session.author_has(Role::Write)?;
    let pull = session.open_pull()?;
    pull.require_seen(commit.as_deref(), MERGE.usage.name)?;
    for _ in 0..MAX_ATTEMPTS {
        pull.commit(Review::replan)?;
        require_mergeable(pull, may_write)?;
        // GitHub can pin the head of a merge but not its base, so the base is looked at last.
        let has_base_moved = pull.review.remote.refresh()?;
        if !has_base_moved {
            let method = pull.review.remote.registry.policy.config.bot.merge_method;
            let is_merged = send(&pull.review, method, &message)?;
            if is_merged {
                let answer = finish(&mut pull.review);
                session.forget_remote();
                return Ok(answer);
            }
            pull.review.remote.refresh()?;
        }
        pull.review.reload()?;
        pull.mark_outdated();
    }
    refuse!("the default branch kept moving; comment `/pitfall merge` again")
}

/// Refuses with whatever stands in the way. Otherwise the commit is left with a status that lets
/// it through branch protection.
fn require_mergeable(pull: &CommentedPull, may_write: bool) -> Result<()> {
    let review = &pull.review;
    let default_branch = quote(&review.remote.branch);
    if !review.targets_default_branch() {
        refuse!(
            "the bot merges only into {default_branch}; change the pull request's base, or merge it by hand"
        );
    }
    // The bot's token can write anything, and must not lend that to a lesser role.
    if !may_write && let Some(file) = review.change.other_files().next() {
        refuse!(
            "only maintainers can merge {}, which is not an entry; ask one to comment `/pitfall merge`",
            quote(file.path())
        );
    }
    let assessment = pull.assess_as_finished();
    assessment.require_passing()?;
    if let Some(path) = review.conflicts().first() {
        let name = &review.pull.head.name;
        let advice = if branch::is_ours(name) && !branch::is_report(name) {
            "update the branch first, or close this and give its command again"
        } else {
            "update the branch first"
        };
        refuse!(
            "{} has changed on {default_branch} too, and the two edits have not been checked together; {advice}",
            quote(path)
        );
    }
    if let Some(renaming) = &assessment.renamed_category {
        refuse!(
            "the category {} has been renamed, and merging would bring it back; comment {} first",
            quote(&renaming.old),
            quote(&format!("/pitfall set category {}", renaming.new))
        );
    }
    if review.pull.draft {
        refuse!("this is still a draft; comment `/pitfall ready` first");
    }
    if assessment.needs_acknowledgement {
        refuse!("a dangerous command needs a maintainer's `/pitfall ack-unsafe` first");
    }
    if pull.is_outdated() {
        review.post_status(&assessment);
    }
    Ok(())
}

/// Asks GitHub to merge. False when it declined because the default branch had just moved.
fn send(review: &Review, method: MergeMethod, message: &str) -> Result<bool> {
    let client = review.remote.client();
    client.journal().plan(&PlannedMerge {
        merge: review.pull.number,
        commit: review.head(),
        method,
    });
    let merge = Merge {
        pull: &review.pull,
        base: &review.remote.commit,
        method,
        title: &title(review),
        message,
    };
    if review.run.is_dry_run {
        review.run.note("Would have merged the pull request");
        return Ok(true);
    }
    match client.merge(&merge)? {
        MergeOutcome::Merged => {
            review.run.note("Merged the pull request");
            Ok(true)
        }
        MergeOutcome::BaseMoved => Ok(false),
        MergeOutcome::HeadMoved => refuse!(
            "the branch moved while it was being checked; look at it, then comment `/pitfall merge` again"
        ),
        MergeOutcome::Unsettled => refuse!(
            "GitHub has not yet worked out whether this can be merged; comment `/pitfall merge` again in a minute"
        ),
        // The bot brings its own step up to date with a merge commit. Squashed, that is the one
        // commit that a rebase would have left.
        MergeOutcome::NotRebaseable(_) if method == MergeMethod::Rebase && review.is_as_planned => {
            send(review, MergeMethod::Squash, message)
        }
        MergeOutcome::ChangesWorkflow => refuse!(
            "this changes a workflow, which GitHub does not let the bot's token do; merge it from the pull request's page"
        ),
        MergeOutcome::NotRebaseable(error) | MergeOutcome::Blocked(error) => {
            if error.has_remedy() {
                refuse!("{error}");
            }
            refuse!("{error}; fix that, or merge from the pull request's page")
        }
    }
}

/// Announces the merge, which starts no workflow by itself, and gives the answer.
fn finish(review: &mut Review) -> String {
    review.run.try_write("announced the merge", || {
        review.remote.client().dispatch(MERGED_DISPATCH)
    });
    review.pull.state = PullState::Merged;
    finished_branches::delete_after_command(review.run, &review.remote, &review.pull);
    format!("Merged `{}`.", review.head().short())
}

/// The subject of the merge commit, which says what it does to the entries.
fn title(review: &Review) -> String {
    let subject = review::subject(&review.change);
    let subject = subject.as_deref().unwrap_or("Merge pull request");
    format!("{subject} (#{})", review.pull.number)
}
