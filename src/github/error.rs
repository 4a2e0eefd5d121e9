//! What went wrong with a request, worded with its remedy.

use std::fmt;
use std::time::Duration;

use crate::receipt::journal::Class;

#[derive(Debug)]
pub struct Error {
    /// Completes "could not …".
    pub(super) action: String,
    pub(super) cause: Cause,
}

#[derive(Debug)]
pub(super) enum Cause {
    /// GitHub answered with this status and message. `needs` is the permission that the route takes.
    Refused {
        status: u16,
        message: String,
        needs: &'static str,
    },
    RateLimited {
        wait: Duration,
    },
    SignIn(String),
    /// No usable answer came, so a write may or may not have happened.
    Unanswered(String),
}

impl Error {
    pub fn status(&self) -> Option<u16> {
        match self.cause {
            Cause::Refused { status, .. } => Some(status),
            _ => None,
        }
    }

    pub fn says(&self, words: &str) -> bool {
        matches!(&self.cause, Cause::Refused { message, .. } if message.to_lowercase().contains(words))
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

    /// How long GitHub asked to be left alone.
    pub fn wait(&self) -> Option<Duration> {
        match self.cause {
            Cause::RateLimited { wait } => Some(wait),
            _ => None,
        }
    }

    pub fn class(&self) -> Class {
        match self.cause {
            Cause::RateLimited { .. } => Class::BudgetExceeded,
            Cause::Unanswered(_) | Cause::Refused { status: 409, .. } => Class::Transient,
            Cause::Refused { status: 500.., .. } => Class::External,
            Cause::SignIn(_)
            | Cause::Refused {
                status: 401 | 403 | 404,
                ..
            } => Class::PolicyViolation,
            Cause::Refused { .. } if self.says("draft pull requests are not supported") => {
                Class::PolicyViolation
            }
            Cause::Refused { .. } => Class::Deterministic,
        }
    }

    /// For a refusal that GitHub's other answers do not bear out yet, as its lists lag behind its writes.
    pub(super) fn worth_retrying(self) -> Self {
        Self {
            cause: Cause::Unanswered(
                "GitHub says that it exists, but does not list it yet".to_owned(),
            ),
            ..self
        }
    }

    pub(super) fn code(&self) -> String {
        match self.cause {
            Cause::Refused { status, .. } => format!("http_{status}"),
            Cause::RateLimited { .. } => "rate_limited".to_owned(),
            Cause::SignIn(_) => "sign_in".to_owned(),
            Cause::Unanswered(_) => "no_answer".to_owned(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "could not {}: ", self.action)?;
        let (status, message, needs) = match &self.cause {
            Cause::Refused {
                status,
                message,
                needs,
            } => (*status, message, needs),
            Cause::RateLimited { wait } => {
                return write!(
                    f,
                    "GitHub's rate limit is used up; try again in {} min",
                    wait.as_secs().div_ceil(60).max(1)
                );
            }
            Cause::SignIn(why) => return f.write_str(why),
            Cause::Unanswered(why) => return write!(f, "{why}; it is safe to try again"),
        };
        write!(f, "GitHub answered {status} ({message})")?;
        match status {
            _ if self.says("not permitted to create or approve pull requests") => {
                f.write_str("; switch on \"Allow GitHub Actions to create and approve pull requests\" under Settings > Actions > General, and run again")
            }
            _ if self.says("draft pull requests are not supported") => f.write_str("; set `github.draft_pull_requests: false` in .github/pitfall.yml to open labelled ordinary ones"),
            _ if self.says("repository is empty") => f.write_str("; push a first commit"),
            401 => f.write_str("; the token is wrong or has expired, so check GITHUB_TOKEN"),
            403 => write!(f, "; give the token the `{needs}` permission (in a workflow, under `permissions:`)"),
            404 => write!(f, "; check the repository's name, and that the token has `{needs}` on it"),
            500.. => f.write_str("; it is safe to try again"),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
