//! Telling GitHub what a review found: the commit status, the label and the one comment.

use anyhow::Result;

use super::acknowledgement::Acknowledgements;
use super::assessment::Assessment;
use super::comment;
use super::state::Review;
use crate::front::bot::run::Run;
use crate::github::{CommitState, CommitStatus};
use crate::plan::FileChange;
use crate::plan::marker::Marker;
use crate::publish::{Delivery, OwnComment, Remote, Thread};

impl Review<'_> {
    /// Brings the status, the label and the review comment up to date.
    ///
    /// A pull request that leaves the registry alone gets the status, which may be required of it,
    /// but no comment. One from an earlier push is still kept true.
    pub fn publish(&self, thread: &mut Thread) -> Result<()> {
        let assessment = self.assess(&Acknowledgements::in_thread(thread));
        let is_review = |own: &OwnComment| matches!(own.marker, Marker::Review { .. });
        if self.is_unrelated() && !thread.own().iter().any(is_review) {
            self.post_status(&assessment);
            return Ok(());
        }
        self.publish_assessment(&assessment, thread)
    }

    /// Reviews the draft that this run has just opened, if it has. No workflow starts by itself for
    /// a pull request that a workflow's token opened. A failure is only logged.
    pub fn publish_for_new_draft(run: &Run, remote: &Remote, delivery: &Delivery) {
        let Delivery {
            is_as_planned: true,
            pull: Some(pull),
            path: Some(path),
            markdown: Some(markdown),
            ..
        } = delivery
        else {
            return;
        };
        let files = [FileChange::write(path.clone(), markdown)];
        let review = Review::of_new_pull(run, remote.clone(), pull.clone(), &files);
        if let Err(error) = review.publish(&mut Thread::empty(remote.client(), pull.number)) {
            run.warn(&error);
        }
    }

    /// As `publish`, for an assessment that has been made already.
    pub fn publish_assessment(&self, assessment: &Assessment, thread: &mut Thread) -> Result<()> {
        self.post_status(assessment);
        // The label's name is in the configuration.
        if assessment.broken_policy.is_none() {
            self.update_unsafe_label();
        }
        let reproduction = self.reproduction_to_show(thread).to_owned();
        let text = comment::render(self, assessment, &reproduction)?;
        let marker = Marker::Review {
            head: Some(self.head().clone()),
            reproduction,
        };
        self.run.upsert_comment(thread, marker, &text)
    }

    /// The new result of reproducing this commit, or else the one that its review has already.
    fn reproduction_to_show<'t>(&'t self, thread: &'t Thread) -> &'t str {
        let earlier = thread.own().iter().find_map(|own| match &own.marker {
            Marker::Review { head, reproduction } if head.as_ref() == Some(self.head()) => {
                Some(reproduction)
            }
            _ => None,
        });
        self.reproduction
            .as_ref()
            .or(earlier)
            .map_or("", String::as_str)
    }

    /// Posts the `pitfall` status, which branch protection requires.
    ///
    /// A status belongs to the commit, and so counts in every pull request that has it. One earned
    /// against another base would let the commit into the default branch, so that gets none.
    pub fn post_status(&self, assessment: &Assessment) {
        if !self.targets_default_branch() {
            return;
        }
        let (state, mut description) = assessment.status();
        if state == CommitState::Success && self.is_unrelated() {
            description = "no entry is changed".to_owned();
        }
        let status = CommitStatus {
            state,
            description: &description,
            link: &self.pull.html_url,
        };
        self.run
            .try_write(&format!("set the status to {state}: {description}"), || {
                self.remote.client().post_status(self.head(), &status)
            });
    }

    fn update_unsafe_label(&self) {
        let client = self.remote.client();
        let number = self.pull.number;
        let label = &self.remote.registry.policy.config.labels.r#unsafe;
        let is_unsafe = self.change.entries().any(|entry| entry.is_unsafe());
        let has_label = self.pull.has_label(label);
        if is_unsafe && !has_label {
            self.run.try_write("added the label for an unsafe fix", || {
                client.add_labels(number, &[label])
            });
        } else if has_label && !is_unsafe {
            self.run
                .try_write("removed the label for an unsafe fix", || {
                    client.remove_label(number, label)
                });
        }
    }
}
