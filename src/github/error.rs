//! What went wrong with a request, worded with its remedy.

use std::fmt;
use std::time::Duration;

use crate::receipt::journal::{Class, Failure, Journal, Recorded};
use crate::text;

/// A call to GitHub that failed.
#[derive(Debug)]
pub struct Error {
    /// Words that complete "could not …".
    action: String,
    cause: Cause,
    /// Whether the journal holds this failure already, as the result of a write.
    is_recorded: bool,
}

/// Why a request failed.
#[derive(Debug)]
pub(super) enum Cause {
    /// GitHub answered with an error.
    Refused {
        status: u16,
        reason: Reason,
        /// GitHub's own words, for people only.
        message: String,
        /// The permission that the route takes.
        needs: &'static str,
    },
    RateLimited {
        wait: Duration,
    },
    /// A GitHub App could not get a token.
    SignIn(String),
    /// No usable answer came, so a write may or may not have happened.
    Unanswered(String),
    /// There is more to read than we are willing to.
    TooLarge(String),
    /// The request was not sent, because the work that it is part of has had its share.
    OverBudget,
}

/// The refusals that GitHub tells apart only by their words, since they share a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The pull request's head is not the commit that a merge named.
    HeadModified,
    /// The branch to merge into moved during the merge.
    BaseModified,
    /// The pull request has conflicts, or GitHub has not yet worked out that it has none.
    NotMergeable,
    /// The pull request's commits cannot be replayed one by one, as when one of them is a merge.
    NotRebaseable,
    /// The branch requires signed commits, which GitHub cannot make in a rebase.
    RebaseUnsigned,
    /// The branch requires signed commits, and one is not.
    Unsigned,
    /// The token may not change a workflow.
    MayNotChangeWorkflow,
    /// The branch has commits that the new tip lacks.
    NotFastForward,
    /// The branch or pull request exists already.
    AlreadyExists,
    /// The repository's plan does not include draft pull requests.
    DraftsUnsupported,
    /// The repository's settings forbid workflows to open pull requests.
    ActionsMayNotOpenPulls,
    /// The repository has no commit.
    EmptyRepository,
    /// A maintainer has locked this one issue's or pull request's conversation.
    Locked,
    /// The label does not exist, and the token may only add ones that do.
    MayNotCreateLabel,
    /// The token may not give a fork workflows that it lacks, as a branch from a newer commit does.
    StaleFork,
    /// The status says all that we know.
    Other,
}

impl Error {
    pub(super) fn new(action: &str, cause: Cause) -> Self {
        Self {
            action: action.to_owned(),
            cause,
            is_recorded: false,
        }
    }

    /// The HTTP status, if GitHub refused.
    pub(super) fn status(&self) -> Option<u16> {
        match self.cause {
            Cause::Refused { status, .. } => Some(status),
            _ => None,
        }
    }

    /// Why GitHub refused, if it did.
    pub fn reason(&self) -> Option<Reason> {
        match self.cause {
            Cause::Refused { reason, .. } => Some(reason),
            _ => None,
        }
    }

    /// The same error, naming what the action was on.
    pub(super) fn about(mut self, name: &str) -> Self {
        self.action = format!("{} {}", self.action, text::quote(name));
        self
    }

    /// The same refusal, for a reason that GitHub's words do not give away.
    pub(super) fn because(mut self, actual: Reason) -> Self {
        if let Cause::Refused { reason, .. } = &mut self.cause {
            *reason = actual;
        }
        self
    }

    /// Whether this is a refusal whose text ends in what to do about it.
    pub fn has_remedy(&self) -> bool {
        matches!(self.cause, Cause::Refused { status, reason, needs, .. } if remedy(status, reason, needs).is_some())
    }

    /// Whether there was more to read than we are willing to.
    pub fn is_too_large(&self) -> bool {
        matches!(self.cause, Cause::TooLarge(_))
    }

    /// Whether a write might have taken effect all the same.
    pub fn is_uncertain(&self) -> bool {
        matches!(
            self.cause,
            Cause::Unanswered(_) | Cause::Refused { status: 500.., .. }
        )
    }

    /// Whether every other request of this run would fail the same way.
    pub fn stops_everything(&self) -> bool {
        matches!(self.class(), Class::PolicyViolation | Class::BudgetExceeded)
    }

    /// Whether it was a locked conversation that refused, which affects no other request.
    pub fn is_locked(&self) -> bool {
        self.reason() == Some(Reason::Locked)
    }

    /// How long GitHub asked to be left alone, if this is a rate limit.
    pub fn wait(&self) -> Option<Duration> {
        match self.cause {
            Cause::RateLimited { wait } => Some(wait),
            _ => None,
        }
    }

    /// The kind of failure, as a receipt names it.
    pub fn class(&self) -> Class {
        match self.cause {
            Cause::RateLimited { .. } => Class::BudgetExceeded,
            Cause::SignIn(_) => Class::PolicyViolation,
            Cause::Unanswered(_) | Cause::OverBudget => Class::Transient,
            Cause::TooLarge(_) => Class::Deterministic,
            Cause::Refused { status, reason, .. } => match (status, reason) {
                (500.., _) => Class::External,
                (_, Reason::Locked) => Class::Deterministic,
                (409, _) | (_, Reason::BaseModified) => Class::Transient,
                (401 | 403 | 404, _) | (_, Reason::DraftsUnsupported) => Class::PolicyViolation,
                _ => Class::Deterministic,
            },
        }
    }

    /// This error as the journal keeps it.
    pub(super) fn to_failure(&self) -> Failure {
        let code = match self.cause {
            Cause::Refused { status, .. } => format!("http_{status}"),
            Cause::RateLimited { .. } => "rate_limited".to_owned(),
            Cause::SignIn(_) => "sign_in".to_owned(),
            Cause::Unanswered(_) => "no_answer".to_owned(),
            Cause::TooLarge(_) => "too_large".to_owned(),
            Cause::OverBudget => "over_budget".to_owned(),
        };
        Failure {
            class: self.class(),
            code,
            message: self.to_string(),
        }
    }

    /// Marks the error as one that [`record_failure`] must not record again.
    pub(super) fn recorded(self) -> Self {
        Self {
            is_recorded: true,
            ..self
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "could not {}: ", self.action)?;
        match &self.cause {
            Cause::Refused {
                status,
                reason,
                message,
                needs,
            } => {
                write!(f, "GitHub answered {status} ({message})")?;
                match remedy(*status, *reason, needs) {
                    Some(remedy) => write!(f, "; {remedy}"),
                    None => Ok(()),
                }
            }
            Cause::RateLimited { wait } => {
                let minutes = wait.as_secs().div_ceil(60).max(1);
                write!(
                    f,
                    "GitHub's rate limit is used up; try again in {minutes} min"
                )
            }
            Cause::SignIn(why) | Cause::TooLarge(why) => f.write_str(why),
            Cause::OverBudget => f.write_str("this run has used its share of requests"),
            Cause::Unanswered(why) => write!(f, "{why}; it is safe to try again"),
        }
    }
}

impl std::error::Error for Error {}

/// What the user can do about a refusal, where we know.
fn remedy(status: u16, reason: Reason, needs: &str) -> Option<String> {
    let remedy = match (reason, status) {
        (Reason::ActionsMayNotOpenPulls, _) => {
            "switch on \"Allow GitHub Actions to create and approve pull requests\" under \
             Settings > Actions > General, and run again"
        }
        (Reason::DraftsUnsupported, _) => {
            "set `github.draft_pull_requests: false` in .github/pitfall.yml to open labelled \
             ordinary ones"
        }
        (Reason::EmptyRepository, _) => "push a first commit",
        (Reason::Locked, _) => "unlock its conversation, and try again",
        (Reason::NotRebaseable, _) => "rebase the branch onto the default branch, and push it",
        (Reason::RebaseUnsigned, _) => "set `bot.merge_method: squash` in .github/pitfall.yml",
        (Reason::Unsigned, _) => {
            "sign the commits and push them again (GitHub signs the bot's own, unless it uses a \
             personal token)"
        }
        (Reason::MayNotChangeWorkflow, _) => {
            "changing a workflow takes a person, or a token with the `workflows` permission, which \
             a workflow's own cannot have"
        }
        (Reason::MayNotCreateLabel, _) => {
            "create the label once under Issues > Labels, or give the token the `issues: write` \
             permission (in a workflow, under `permissions:`)"
        }
        (Reason::StaleFork, _) => {
            "your fork may lack a newer workflow; press \"Sync fork\" on its \
             page, or give the token the `workflow` scope, and try again"
        }
        (_, 300..=399) => {
            "this redirect is not followed, so check GITHUB_API_URL and the repository's name"
        }
        (_, 401) => "the token is wrong or has expired, so check GITHUB_TOKEN",
        (_, 403) => &format!(
            "give the token the `{needs}` permission (in a workflow, under `permissions:`)"
        ),
        (_, 404) => &format!("check the repository's name, and that the token has `{needs}` on it"),
        (_, 500..) => "it is safe to try again",
        _ => return None,
    };
    Some(remedy.to_owned())
}

/// Records the error that ended a piece of work, unless the step that failed has recorded it.
pub fn record_failure(journal: &Journal, error: &anyhow::Error) {
    if error.is::<Recorded>() {
        return;
    }
    let message = format!("{error:#}");
    let failure = match error.downcast_ref::<Error>() {
        Some(error) if error.is_recorded => return,
        Some(error) => Failure {
            message,
            ..error.to_failure()
        },
        // An error that is not GitHub's would come again on the same input.
        None => Failure {
            class: Class::Deterministic,
            code: "error".to_owned(),
            message,
        },
    };
    journal.fail(failure);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_recorded_for(error: anyhow::Error) -> usize {
        let journal = Journal::default();
        record_failure(&journal, &error.context("while publishing"));
        journal.take().steps.len()
    }

    #[test]
    fn a_failure_is_recorded_only_if_its_step_has_not_done_so() {
        let silence = || Error::new("read", Cause::Unanswered("silence".to_owned()));
        assert_eq!(steps_recorded_for(silence().into()), 1);
        assert_eq!(steps_recorded_for(silence().recorded().into()), 0);
        assert_eq!(
            steps_recorded_for(Recorded(anyhow::anyhow!("full")).into()),
            0
        );
    }
}
