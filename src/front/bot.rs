//! One GitHub Actions event, handled to the end.
//!
//! Any number of runs may be at work at once, and any may run twice. So the bot keeps no state of
//! its own: what it has done is in its branches, and in the markers of its comments.

pub(super) mod amendment;
mod arguments;
mod commands;
mod comment;
mod commented_pull;
mod connection;
mod event;
mod failures;
mod finished_branches;
mod held_report;
mod intake;
mod issue_form;
mod issue_report;
mod links;
mod list_issue;
mod permission;
mod queue;
mod reproduction;
mod review;
mod run;
mod session;
mod stale_issue;
mod sweep;
mod syntax;
mod usage;
mod wording;

use anyhow::Result;

use self::connection::Connection;
pub use self::event::Event;
use self::event::{HeadBranch, Kind, PostedComment};
use self::review::Review;
pub use self::run::{Run, Stage};
use crate::base::object_id::CommitSha;
use crate::check::{Options, Verdict};
use crate::git::{self, Git};
use crate::github::{Comment, Issue};
use crate::publish::{Outcome, Thread};

/// What came of an event, as far as the run's exit code and output go.
pub enum Handled {
    /// The checkout was checked.
    Checked {
        verdict: Verdict,
        entries: usize,
    },
    Done,
    /// A dispatched report was invalid, and the run's result is the only way to tell its sender.
    Refused,
}

/// Does whatever the event calls for.
pub fn handle(run: &Run, event: &Event) -> Result<Handled> {
    // Events that need nothing from GitHub must work without a token.
    let connect = || Connection::open(run, event);
    if let Some(stage) = &run.stage {
        take_part_in_reproduction(run, event, stage)?;
        return Ok(Handled::Done);
    }
    match &event.kind {
        Kind::Check {
            base,
            head,
            is_draft,
        } => return check_checkout(run, base, head, *is_draft),
        Kind::CheckFinished(head) => {
            review_pulls_of(&Connection::open_for_reviews(run, event)?, head)?
        }
        Kind::Comment(posted) => answer_comment(run, event, posted)?,
        Kind::NewIssue(issue) | Kind::Issue(issue) => match issue_report::find(issue) {
            Some(offer) => intake::take_issue(&connect()?, issue, &offer)?,
            None => answer_issue_without_report(run, event, issue)?,
        },
        Kind::Dispatch(json) => {
            let deliveries = intake::take_dispatch(&connect()?, json)?;
            if deliveries
                .iter()
                .any(|delivery| delivery.outcome == Outcome::Invalid)
            {
                return Ok(Handled::Refused);
            }
        }
        Kind::Sweep => sweep::sweep(&connect()?)?,
        Kind::Ignored(why) => run.note(why),
    }
    Ok(Handled::Done)
}

/// Answers a comment, unless the other workflow that it starts is to do so.
///
/// One with `/pitfall reproduce` belongs wholly to the workflow that runs reproductions, so that
/// its commands are still carried out once, and in order.
fn answer_comment(run: &Run, event: &Event, posted: &PostedComment) -> Result<()> {
    let lines = commands::in_comment(posted.comment.text());
    let is_for_reproduction =
        commands::asks_to_reproduce(&lines) && reproduction::is_switched_on(run);
    if lines.is_empty() {
        run.note("The comment holds no command.");
    } else if is_for_reproduction != run.stage.is_some() {
        run.note("The comment is left to the other workflow that it starts.");
    } else {
        comment::answer(&Connection::open(run, event)?, posted, &lines)?;
    }
    Ok(())
}

/// Answers the command that an issue was opened with. An edit is not read, since maintainers can
/// edit anybody's issue.
fn answer_issue_without_report(run: &Run, event: &Event, issue: &Issue) -> Result<()> {
    let lines = commands::in_new_issue(issue.text());
    if lines.is_empty() || !matches!(event.kind, Kind::NewIssue(_)) {
        run.note("The issue holds no report.");
        return Ok(());
    }
    let posted = PostedComment {
        comment: Comment::opening(issue),
        number: issue.number,
        is_on_pull: false,
    };
    comment::answer(&Connection::open(run, event)?, &posted, &lines)
}

/// Does what comes before or after the job that runs reproductions.
fn take_part_in_reproduction(run: &Run, event: &Event, stage: &Stage) -> Result<()> {
    let connect = || Connection::open(run, event);
    match (&event.kind, stage) {
        (Kind::Comment(posted), Stage::Prepare { .. }) => answer_comment(run, event, posted),
        (Kind::Comment(posted), Stage::Report { result, commit }) => {
            reproduction::report_on_pull(&connect()?, posted.number, commit, result)
        }
        (Kind::Sweep, Stage::Prepare { folder }) => {
            reproduction::prepare_weekly(&connect()?, folder)
        }
        (Kind::Sweep, Stage::Report { result, commit }) => {
            reproduction::report_weekly(&connect()?, commit, result)
        }
        _ => {
            run.note("The event asks for no reproduction.");
            Ok(())
        }
    }
}

/// Checks a pull request in its own checkout. That needs no token, so it works for a fork.
fn check_checkout(run: &Run, base: &CommitSha, head: &CommitSha, draft: bool) -> Result<Handled> {
    // The checkout is GitHub's trial merge, whose first parent can be newer than the event's base.
    let is_trial_merge = Git::open(&run.root)?
        .resolve("HEAD^2")
        .is_ok_and(|second| second == *head);
    let base = if is_trial_merge {
        "HEAD^1"
    } else {
        base.as_str()
    };
    if let Err(error) = git::load_policy(&run.root)
        && git::files_changed_since(&run.root, base)?.is_empty()
    {
        run.warn(&error);
        run.note("The pull request leaves the registry alone, so that does not stop it.");
        return Ok(Handled::Done);
    }
    let change = git::change_since(&run.root, base)?;
    let verdict = change.verdict(Options {
        today: run.today,
        draft,
    });
    Ok(Handled::Checked {
        verdict,
        entries: change.head().len(),
    })
}

/// Reviews every open pull request at the commit that a check has just finished for.
///
/// They are found by their head and checked afresh, since that run was under its author's control.
fn review_pulls_of(connection: &Connection, head: &HeadBranch) -> Result<()> {
    let mut pulls = connection.client.open_pulls_for(&head.repo, &head.branch)?;
    pulls.retain(|pull| pull.head.sha == head.commit);
    if pulls.is_empty() {
        connection
            .run
            .note("No open pull request is at that commit any more.");
        return Ok(());
    }
    let remote = connection.remote()?;
    if let Some(error) = remote.policy_error() {
        connection.run.warn(&error);
    }
    // The status comes first, so that no number of other pull requests can keep it from being posted.
    pulls.sort_by_key(|pull| pull.base.name != remote.branch);
    for pull in pulls {
        let mut thread = Thread::load(&connection.client, pull.number)?;
        let mut review = Review::load(connection.run, remote.clone(), pull)?;
        review.replan()?;
        review.publish(&mut thread)?;
    }
    Ok(())
}

/// The number of commands that a comment holds, for the property tests and the fuzz targets.
#[cfg(any(test, fuzzing))]
pub fn count_commands(comment: &str) -> usize {
    syntax::parse(comment).len()
}

/// An issue's text as a filled form, if it is one, and as an ordinary issue. For the same tests.
#[cfg(any(test, fuzzing))]
pub fn read_issue(title: &str, body: &str) -> Vec<crate::intake::WrittenReport> {
    let form = issue_form::read_form(title, body).into_iter();
    form.chain([issue_form::read_prose(title, body)]).collect()
}
