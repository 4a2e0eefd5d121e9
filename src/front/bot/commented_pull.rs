//! The pull request that a comment's commands act on, and which commit of it their author saw.

use anyhow::Result;

use super::review::{Acknowledgements, Assessment, Review};
use super::run::Run;
use crate::base::object_id::CommitSha;
use crate::base::refusal::refuse;
use crate::github::{Comment, Pull};
use crate::plan::marker::Marker;
use crate::publish::{Remote, Thread};

/// A pull request under review, with what one comment has done to it so far.
pub(super) struct CommentedPull<'a> {
    pub review: Review<'a>,
    acknowledgements: Acknowledgements,
    /// The digests that this comment accepted, which its reply has to record.
    accepted: Vec<String>,
    /// The head that the commenter could have seen, moved along by the comment's own commits.
    seen: Option<CommitSha>,
    /// Whether the status and the review comment no longer describe the pull request.
    is_outdated: bool,
}

impl<'a> CommentedPull<'a> {
    /// Loads the pull request that `comment` was written on.
    pub(super) fn load(
        run: &'a Run,
        remote: Remote,
        pull: Pull,
        thread: &Thread,
        comment: &Comment,
    ) -> Result<Self> {
        Ok(Self {
            seen: commit_shown_before(comment, thread, &pull, &remote)?,
            review: Review::load(run, remote, pull)?,
            acknowledgements: Acknowledgements::in_thread(thread),
            accepted: Vec::new(),
            is_outdated: false,
        })
    }

    /// Runs a step that may commit. A commit of ours on top of what the commenter saw counts as seen.
    pub(super) fn commit<T>(
        &mut self,
        step: impl FnOnce(&mut Review<'a>) -> Result<T>,
    ) -> Result<T> {
        let before = self.review.head().clone();
        let result = step(&mut self.review);
        let after = self.review.head();
        self.is_outdated |= *after != before;
        if self.seen == Some(before) {
            self.seen = Some(after.clone());
        }
        result
    }

    /// Refuses `command` unless the commenter saw the head commit, or names it in full.
    ///
    /// A commit can be made to match a short name, so one only narrows what was shown.
    pub(super) fn require_seen(&mut self, named: Option<&str>, command: &str) -> Result<()> {
        let head = self.review.head();
        let was_shown = self.seen.as_ref() == Some(head);
        let is_seen = match named {
            Some(named) if named == head.as_str() => true,
            Some(named) => was_shown && head.as_str().starts_with(named),
            None => was_shown,
        };
        if !is_seen {
            self.is_outdated = true;
            refuse!(
                "the branch is at `{}`, which had not been checked when you wrote this; look at it, then comment `/pitfall {command}` again",
                head.short()
            );
        }
        self.seen = Some(head.clone());
        Ok(())
    }

    /// Accepts the change's dangerous commands, and says whether there were any.
    pub(super) fn accept_dangerous_commands(&mut self) -> bool {
        self.accepted = self.acknowledgements.accept(&self.review.change);
        self.is_outdated = true;
        !self.accepted.is_empty()
    }

    /// The digests that this comment accepted.
    pub(super) fn accepted(&self) -> &[String] {
        &self.accepted
    }

    /// Checks the pull request as it is.
    pub(super) fn assess(&self) -> Assessment {
        self.review.assess(&self.acknowledgements)
    }

    /// Checks the pull request as it would be merged.
    pub(super) fn assess_as_finished(&self) -> Assessment {
        self.review.assess_as_finished(&self.acknowledgements)
    }

    /// Whether the status and the review comment need renewing.
    pub(super) fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    /// Has the status and the review comment renewed once the comment's commands are done.
    pub(super) fn mark_outdated(&mut self) {
        self.is_outdated = true;
    }

    /// Renews the status and the review comment, if they need it.
    pub(super) fn publish_review(&self, thread: &mut Thread) -> Result<()> {
        if self.is_outdated && self.review.pull.is_open() {
            self.review.publish_assessment(&self.assess(), thread)?;
        }
        Ok(())
    }
}

/// The commit that the bot had shown when `comment` was written: in its review or, before there
/// is one, in a pull request of its own.
///
/// GitHub's clock dates comments, whereas a commit's dates are whatever its author likes.
fn commit_shown_before(
    comment: &Comment,
    thread: &Thread,
    pull: &Pull,
    remote: &Remote,
) -> Result<Option<CommitSha>> {
    let mut is_reviewed = false;
    for own in thread.own() {
        if let Marker::Review { head, .. } = &own.marker {
            if own.comment.updated_at <= comment.created_at {
                return Ok(head.clone());
            }
            is_reviewed = true;
        }
    }
    if !is_reviewed
        && let Some(marker) = remote.marker_of(pull)
        && remote.client().is_self(pull.user.as_ref())?
    {
        return Ok(marker.head);
    }
    Ok(None)
}
