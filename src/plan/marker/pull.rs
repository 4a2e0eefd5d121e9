//! The marker in the description of a pull request that the tool opened.

use super::wire::Wire;
use crate::base::object_id::CommitSha;
use crate::entry::EntryId;

/// What a pull request is for, and what has been decided about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PullMarker {
    pub purpose: Purpose,
    /// The commit that the pull request was opened with, if the run that opened it made that commit.
    pub head: Option<CommitSha>,
    /// Why a maintainer closed it. It is kept here so that a later run needs no further request.
    pub closure: Option<Closure>,
}

/// The request that a pull request answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A draft made from a report.
    Report {
        /// The fingerprint's hex digits.
        fingerprint: String,
        /// The wording keys of the reports that the description already quotes.
        seen: Vec<String>,
    },
    /// A whole entry that an agent submitted.
    Submission { entry: EntryId },
    /// A step in an entry's life, in enough detail to plan it again on a newer base.
    Lifecycle {
        step: StepKind,
        entry: EntryId,
        /// The successor's id, or the model; empty for a step that has neither.
        argument: String,
        /// Who asked for it.
        by: String,
    },
}

/// The steps in an entry's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Supersede,
    Retire,
    Verify,
    Refute,
}

/// Why a maintainer closed a pull request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closure {
    Rejected { reason: String },
    DuplicateOf(EntryId),
}

impl StepKind {
    /// The step's name in markers and in branches, where it is a stored format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Supersede => "supersede",
            Self::Retire => "retire",
            Self::Verify => "verify",
            Self::Refute => "refute",
        }
    }

    fn from_name(name: &str) -> Option<Self> {
        let all = [Self::Supersede, Self::Retire, Self::Verify, Self::Refute];
        all.into_iter().find(|step| step.name() == name)
    }
}

impl PullMarker {
    /// The marker of a pull request that is still open.
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            head: None,
            closure: None,
        }
    }

    /// `None` for a marker of another kind.
    pub(super) fn from_wire(wire: &Wire) -> Option<Self> {
        let entry = || EntryId::new(&wire.text("entry"));
        let purpose = match wire.kind.as_str() {
            "report" => Purpose::Report {
                fingerprint: wire.text("fingerprint"),
                seen: wire.list("seen"),
            },
            "submission" => Purpose::Submission { entry: entry() },
            step => Purpose::Lifecycle {
                step: StepKind::from_name(step)?,
                entry: entry(),
                argument: wire.text("argument"),
                by: wire.get("by")?.to_owned(),
            },
        };
        let closure = match (wire.get("duplicate"), wire.get("rejected")) {
            (Some(id), _) => Some(Closure::DuplicateOf(EntryId::new(id))),
            (None, Some(reason)) => Some(Closure::Rejected {
                reason: reason.to_owned(),
            }),
            (None, None) => None,
        };
        Some(Self {
            purpose,
            head: wire.get("head").and_then(CommitSha::parse),
            closure,
        })
    }

    pub(super) fn to_wire(&self) -> Wire {
        let mut wire = match &self.purpose {
            Purpose::Report { fingerprint, seen } => Wire::new("report")
                .with("fingerprint", fingerprint)
                .with("seen", seen.join(",")),
            Purpose::Submission { entry } => Wire::new("submission").with("entry", entry),
            Purpose::Lifecycle {
                step,
                entry,
                argument,
                by,
            } => Wire::new(step.name())
                .with("entry", entry)
                .with("argument", argument)
                .with("by", by),
        };
        if let Some(head) = &self.head {
            wire = wire.with("head", head);
        }
        match &self.closure {
            Some(Closure::Rejected { reason }) => wire.with("rejected", reason),
            Some(Closure::DuplicateOf(id)) => wire.with("duplicate", id),
            None => wire,
        }
    }
}
