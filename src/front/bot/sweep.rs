//! The scheduled run, which does whatever a dropped run missed.

use std::ops::Range;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::connection::Connection;
use super::event::PostedComment;
use super::failures::Failures;
use super::intake::{self, Intake};
use super::review::Review;
use super::{commands, comment, finished_branches, queue, stale_issue};
use crate::github::{Comment, CommentId, Pull};
use crate::plan::branch;
use crate::plan::marker::Marker;
use crate::publish::{Remote, Thread};

/// The ages at which an unanswered command is taken up. A younger one's own run may still be at
/// work, and an older one may no longer be what its author wants.
const COMMAND_AGES: Range<SignedDuration> =
    SignedDuration::from_mins(30)..SignedDuration::from_hours(48);

/// A sweep under way. One item that fails must not keep the rest waiting.
struct Sweep<'a> {
    connection: &'a Connection<'a>,
    failures: Failures<'a>,
}

/// Answers missed commands and reports, updates the bot's own edits, and keeps its two lists.
pub(super) fn sweep(connection: &Connection) -> Result<()> {
    let mut sweep = Sweep {
        connection,
        failures: Failures::new(connection.run),
    };
    sweep.attempt(Sweep::answer_missed_commands);
    sweep.attempt(Sweep::tend_registry);
    sweep.failures.finish()
}

impl Sweep<'_> {
    /// Does a piece of work, unless the sweep has stopped.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if !self.failures.is_stopped() {
            let result = work(self);
            self.failures.tolerate(result);
        }
    }

    /// The work that needs the default branch and the open issues.
    fn tend_registry(&mut self) -> Result<()> {
        let connection = self.connection;
        let mut intake = Intake::open(connection)?;
        let issues = connection.client.open_issues()?;
        self.attempt(|sweep| intake::take_in_turns(&mut intake, &issues, &mut sweep.failures));
        self.attempt(|sweep| sweep.update_own_edits(&intake.remote));
        self.attempt(|sweep| {
            queue::tend(connection, &intake.publisher, &issues, &mut sweep.failures)
        });
        self.attempt(|_| finished_branches::sweep(connection.run, &intake.remote));
        self.attempt(|_| stale_issue::update(connection, &intake.remote.registry, &issues));
        Ok(())
    }

    fn answer_missed_commands(&mut self) -> Result<()> {
        let now = Timestamp::now();
        let comments = self
            .connection
            .client
            .comments_since(now - COMMAND_AGES.end)?;
        let answered = self.answered_among(&comments)?;
        for comment in comments {
            if answered.contains(&comment.id) || !is_due(&comment, now) {
                continue;
            }
            let lines = commands::in_comment(comment.text());
            if let Some(number) = comment.issue_number()
                && !lines.is_empty()
            {
                let posted = PostedComment {
                    number,
                    is_on_pull: comment.is_on_pull(),
                    comment,
                };
                self.attempt(|sweep| {
                    comment::answer(sweep.connection, &posted, &lines)?;
                    sweep.failures.note_success();
                    Ok(())
                });
            }
        }
        Ok(())
    }

    /// The comments that the bot has replied to. A reply that tells of a failure counts, since
    /// whoever read it may have moved on.
    fn answered_among(&self, comments: &[Comment]) -> Result<Vec<CommentId>> {
        let mut answered = Vec::new();
        for comment in comments {
            if let Some(Marker::Reply(reply)) = Marker::of(comment.text())
                && self.connection.client.is_self(comment.user.as_ref())?
            {
                answered.push(CommentId(reply.comment));
            }
        }
        Ok(answered)
    }

    fn update_own_edits(&mut self, remote: &Remote) -> Result<()> {
        let client = &self.connection.client;
        for pull in client.open_pulls()? {
            let name = &pull.head.name;
            if pull.is_from(&client.repo) && branch::is_ours(name) && !branch::is_report(name) {
                self.attempt(|sweep| sweep.update_edit(remote, pull));
            }
        }
        Ok(())
    }

    /// Plans an edit again on the default branch's tip, and reviews it if that changed it.
    fn update_edit(&mut self, remote: &Remote, pull: Pull) -> Result<()> {
        let before = pull.head.sha.clone();
        let mut review = Review::load(self.connection.run, remote.clone(), pull)?;
        review.replan()?;
        if *review.head() != before {
            review.publish(&mut Thread::load(remote.client(), review.pull.number)?)?;
            self.failures.note_success();
        }
        Ok(())
    }
}

/// Whether a comment is a person's own words, of an age to be taken up. An edited one may not be,
/// since maintainers can edit anybody's.
fn is_due(comment: &Comment, now: Timestamp) -> bool {
    Marker::of(comment.text()).is_none()
        && comment.updated_at == comment.created_at
        && COMMAND_AGES.contains(&comment.created_at.duration_until(now))
}
