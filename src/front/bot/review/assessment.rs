//! Whether a pull request may be merged: the check's verdict, and what else stands in the way.

use anyhow::Result;

use super::acknowledgement::Acknowledgements;
use super::broken_policy::BrokenPolicy;
use super::categories::{self, Renaming};
use super::state::Review;
use crate::base::refusal::refuse;
use crate::check::{Options, Verdict};
use crate::entry::path::FOLDER;
use crate::finding::rule::Rule;
use crate::finding::{self, Finding};
use crate::github::CommitState;
use crate::publish::MAX_DOWNLOADS;
use crate::text;

/// How many errors a refusal quotes.
const MAX_QUOTED_ERRORS: usize = 3;

/// Everything that decides a pull request's status.
pub struct Assessment {
    pub verdict: Verdict,
    /// Whether the default branch has changed one of the same files, so that a merge would give a
    /// text other than the one that was checked.
    pub has_conflicts: bool,
    /// A category that the default branch has renamed, and that a merge would bring back.
    pub renamed_category: Option<Renaming>,
    /// Whether the configuration asks for a maintainer's `ack-unsafe`, and it has not been given.
    pub needs_acknowledgement: bool,
    pub(super) broken_policy: Option<BrokenPolicy>,
    /// Whether it was checked as a draft, in which placeholders pass.
    is_draft: bool,
}

impl Review<'_> {
    /// Checks the pull request as it is, in which a draft may have placeholders.
    pub fn assess(&self, acknowledgements: &Acknowledgements) -> Assessment {
        self.assess_with(
            acknowledgements,
            Options {
                today: self.run.today,
                draft: self.pull.draft,
            },
        )
    }

    /// Checks the pull request as it would be merged, even while it is a draft.
    pub fn assess_as_finished(&self, acknowledgements: &Acknowledgements) -> Assessment {
        self.assess_with(
            acknowledgements,
            Options {
                today: self.run.today,
                draft: false,
            },
        )
    }

    fn assess_with(&self, acknowledgements: &Acknowledgements, options: Options) -> Assessment {
        let mut verdict = self.change.verdict(options);
        let broken_policy = BrokenPolicy::of(&self.remote, &self.change);
        if broken_policy
            .as_ref()
            .is_some_and(|broken| broken.must_wait)
        {
            // The rest was found by rules that are not the registry's.
            verdict
                .findings
                .retain(|finding| finding.rule == Rule::Policy);
        }
        if self.is_too_large {
            let message = format!(
                "the pull request changes more than {MAX_DOWNLOADS} entries, which is more than the bot may download"
            );
            let help = "split it, or merge by hand on the workflow's own check";
            verdict
                .findings
                .push(Finding::about_path(Rule::Limit, FOLDER, message, help));
        }
        let is_required = self.remote.registry.policy.config.bot.require_unsafe_ack;
        Assessment {
            verdict,
            has_conflicts: !self.conflicts.is_empty(),
            renamed_category: categories::undone_by(&self.change, &self.renamings),
            needs_acknowledgement: is_required && !acknowledgements.cover(&self.change),
            broken_policy,
            is_draft: options.draft,
        }
    }
}

impl Assessment {
    /// Refuses with the first few errors, if there are any.
    pub fn require_passing(&self) -> Result<()> {
        let messages: Vec<&str> = self
            .verdict
            .errors()
            .map(|error| error.message.as_str())
            .collect();
        if !messages.is_empty() {
            let quoted = messages[..messages.len().min(MAX_QUOTED_ERRORS)].join("; ");
            refuse!(
                "the check finds {}: {quoted}; fix that with `/pitfall set FIELD VALUE` or a push, and try again",
                text::count(messages.len(), "problem")
            );
        }
        Ok(())
    }

    /// The commit status that this comes to, with its description.
    pub(super) fn status(&self) -> (CommitState, String) {
        let tally = finding::tally(&self.verdict.findings);
        let placeholders = self.verdict.placeholders();
        if !self.verdict.passes() {
            (CommitState::Failure, tally)
        } else if self
            .broken_policy
            .as_ref()
            .is_some_and(|broken| broken.must_wait)
        {
            let description = "the default branch's configuration or schema has to be fixed first";
            (CommitState::Pending, description.to_owned())
        } else if self.has_conflicts {
            let description = "the default branch has changed the same entry; update this branch";
            (CommitState::Pending, description.to_owned())
        } else if self.renamed_category.is_some() {
            let description = "the entry's category has been renamed; move the entry";
            (CommitState::Pending, description.to_owned())
        } else if self.needs_acknowledgement {
            (
                CommitState::Pending,
                "waiting for a maintainer's /pitfall ack-unsafe".to_owned(),
            )
        } else if self.is_draft && placeholders > 0 {
            // A status outlives the draft, so a passing one would let the placeholders be merged.
            let placeholders = text::count(placeholders, "placeholder");
            (
                CommitState::Pending,
                format!("a draft with {placeholders} to fill"),
            )
        } else {
            (CommitState::Success, tally)
        }
    }
}
