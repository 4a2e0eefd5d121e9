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
    /// The symptoms that closing it as a duplicate added elsewhere, and that reopening takes back.
    pub carried: Vec<String>,
}

/// The request that a pull request answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A draft made from a report.
    Report(Box<FirstReport>),
    /// A whole entry that an agent submitted.
    Submission { entry: EntryId },
    /// The log lines of entries that held in a sandbox.
    Refresh,
    /// A step in an entry's life, in enough detail to plan it again on a newer base.
    Lifecycle {
        step: StepKind,
        entry: EntryId,
        /// The further entries of a confirmation.
        others: Vec<EntryId>,
        /// What else the step was given, such as the successor's id or the model.
        argument: String,
        /// Who asked for it.
        by: String,
    },
}

/// What a draft keeps of the report that it was made from, so that listing the pull requests is
/// enough to route the next. The first release wrote only the first two fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FirstReport {
    /// The fingerprint's hex digits.
    pub fingerprint: String,
    /// The wording keys of the reports that the description already quotes.
    pub seen: Vec<String>,
    /// The start of its problem key.
    pub problem: String,
    /// Its report key.
    pub report: String,
    /// Who sent it, if that is known.
    pub sender: String,
    /// Its symptoms, the most telling first.
    pub symptoms: Vec<String>,
    /// The id that the draft's entry was given.
    pub entry: Option<EntryId>,
    /// The entry that calls its problem fixed.
    pub regression_of: Option<EntryId>,
    /// The entries that its description names for comparison, which its review names too.
    pub close_entries: Vec<EntryId>,
    /// The wording keys of the reports that were split from it, and that never join it again.
    pub split: Vec<String>,
}

/// The steps in an entry's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Edit,
    Supersede,
    Retire,
    Restore,
    Verify,
    Refute,
}

/// Why a maintainer closed a pull request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closure {
    Rejected {
        reason: String,
    },
    /// It was closed for who sent it, so the same error from somebody else still gets a draft.
    Dismissed {
        reason: String,
    },
    DuplicateOf(EntryId),
    /// It is the same problem as the draft in the pull request with this number.
    DuplicateOfDraft(u64),
}

impl FirstReport {
    fn from_wire(wire: &Wire) -> Self {
        Self {
            fingerprint: wire.text("fingerprint"),
            seen: wire.list("seen"),
            split: wire.list("split"),
            problem: wire.text("problem"),
            report: wire.text("report"),
            sender: wire.text("sender"),
            symptoms: wire.text("symptoms").lines().map(str::to_owned).collect(),
            entry: wire.get("entry").map(EntryId::new),
            regression_of: wire.get("regression").map(EntryId::new),
            close_entries: wire
                .list("close")
                .iter()
                .map(|id| EntryId::new(id))
                .collect(),
        }
    }

    fn to_wire(&self) -> Wire {
        let close: Vec<&str> = self.close_entries.iter().map(EntryId::as_str).collect();
        Wire::new("report")
            .with_any("split", &self.split.join(","))
            .with_any("close", &close.join(","))
            .with("fingerprint", &self.fingerprint)
            .with("seen", self.seen.join(","))
            .with_any("problem", &self.problem)
            .with_any("report", &self.report)
            .with_any("sender", &self.sender)
            .with_any("symptoms", &self.symptoms.join("\n"))
            .with_any("entry", self.entry.as_ref().map_or("", EntryId::as_str))
            .with_any(
                "regression",
                self.regression_of.as_ref().map_or("", EntryId::as_str),
            )
    }
}

impl Closure {
    fn from_wire(wire: &Wire) -> Option<Self> {
        if let Some(id) = wire.get("duplicate") {
            return Some(Self::DuplicateOf(EntryId::new(id)));
        }
        if let Some(number) = wire.get("twin") {
            return number.parse().ok().map(Self::DuplicateOfDraft);
        }
        let reason = wire.get("rejected")?.to_owned();
        Some(if wire.has("dismissed") {
            Self::Dismissed { reason }
        } else {
            Self::Rejected { reason }
        })
    }
}

impl StepKind {
    /// The step's name in markers and in branches, where it is a stored format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Edit => "edit",
            Self::Supersede => "supersede",
            Self::Retire => "retire",
            Self::Restore => "restore",
            Self::Verify => "verify",
            Self::Refute => "refute",
        }
    }

    fn from_name(name: &str) -> Option<Self> {
        let all = [
            Self::Edit,
            Self::Supersede,
            Self::Retire,
            Self::Restore,
            Self::Verify,
            Self::Refute,
        ];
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
            carried: Vec::new(),
        }
    }

    /// `None` for a marker of another kind.
    pub(super) fn from_wire(wire: &Wire) -> Option<Self> {
        let entry = || EntryId::new(&wire.text("entry"));
        let purpose = match wire.kind.as_str() {
            "report" => Purpose::Report(Box::new(FirstReport::from_wire(wire))),
            "submission" => Purpose::Submission { entry: entry() },
            "refresh" => Purpose::Refresh,
            step => Purpose::Lifecycle {
                step: StepKind::from_name(step)?,
                entry: entry(),
                others: wire
                    .list("others")
                    .iter()
                    .map(|id| EntryId::new(id))
                    .collect(),
                argument: wire.text("argument"),
                by: wire.get("by")?.to_owned(),
            },
        };

        Some(Self {
            purpose,
            head: wire.get("head").and_then(CommitSha::parse),
            closure: Closure::from_wire(wire),
            carried: wire.text("carried").lines().map(str::to_owned).collect(),
        })
    }

    pub(super) fn to_wire(&self) -> Wire {
        let mut wire = match &self.purpose {
            Purpose::Report(first) => first.to_wire(),
            Purpose::Refresh => Wire::new("refresh"),
            Purpose::Submission { entry } => Wire::new("submission").with("entry", entry),
            Purpose::Lifecycle {
                step,
                entry,
                others,
                argument,
                by,
            } => {
                let others: Vec<&str> = others.iter().map(EntryId::as_str).collect();
                Wire::new(step.name())
                    .with("entry", entry)
                    .with_any("others", &others.join(","))
                    .with("argument", argument)
                    .with("by", by)
            }
        };
        if let Some(head) = &self.head {
            wire = wire.with("head", head);
        }
        wire = wire.with_any("carried", &self.carried.join("\n"));
        match &self.closure {
            Some(Closure::Rejected { reason }) => wire.with("rejected", reason),
            Some(Closure::Dismissed { reason }) => {
                wire.with("rejected", reason).with_flag("dismissed", true)
            }
            Some(Closure::DuplicateOfDraft(number)) => wire.with("twin", number),
            Some(Closure::DuplicateOf(id)) => wire.with("duplicate", id),
            None => wire,
        }
    }
}
