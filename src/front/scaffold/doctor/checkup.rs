//! What was found about a repository. Its JSON form is a contract.

use serde::Serialize;

/// Everything that was looked at, in order.
#[derive(Default, Serialize)]
pub struct Checkup {
    pub checks: Vec<Check>,
}

/// One thing that was looked at.
#[derive(Serialize)]
pub struct Check {
    pub subject: Subject,
    pub state: State,
    /// What is so, as a sentence.
    pub message: String,
    /// What to change, or how to find out.
    pub fix: Option<String>,
}

/// What a check is about.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Token,
    Registry,
    Settings,
    Workflows,
    Labels,
    Status,
    Pages,
}

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ok,
    /// The token may not see it.
    Unknown,
    /// It works, but may surprise.
    Warning,
    /// Something will not work.
    Problem,
}

/// Records the checks of one subject.
pub(super) struct Section<'a> {
    checkup: &'a mut Checkup,
    subject: Subject,
    start: usize,
}

impl Checkup {
    /// How many checks came out so.
    pub fn count(&self, state: State) -> usize {
        self.checks
            .iter()
            .filter(|check| check.state == state)
            .count()
    }

    pub(super) fn about(&mut self, subject: Subject) -> Section<'_> {
        Section {
            start: self.checks.len(),
            checkup: self,
            subject,
        }
    }
}

impl Section<'_> {
    pub(super) fn ok(&mut self, message: impl Into<String>) {
        self.add(State::Ok, message.into(), None);
    }

    /// Says that all is well, unless something else has been said in this section.
    pub(super) fn ok_if_silent(&mut self, message: impl Into<String>) {
        if self.checkup.checks.len() == self.start {
            self.ok(message);
        }
    }

    pub(super) fn unknown(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(State::Unknown, message.into(), Some(fix.into()));
    }

    pub(super) fn warning(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(State::Warning, message.into(), Some(fix.into()));
    }

    pub(super) fn problem(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(State::Problem, message.into(), Some(fix.into()));
    }

    fn add(&mut self, state: State, message: String, fix: Option<String>) {
        self.checkup.checks.push(Check {
            subject: self.subject,
            state,
            message,
            fix,
        });
    }
}
