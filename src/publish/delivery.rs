//! What became of a report.

use serde::Serialize;

use crate::entry::{Reference, Status};
use crate::github::Pull;
use crate::intake::{Item, Observation};
use crate::registry::Registry;

#[derive(Clone, Copy, Debug, Default, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Drafted,
    Duplicate,
    Known,
    Rejected,
    #[default]
    Skipped,
    Invalid,
    Failed,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Its JSON form is a contract.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Delivery {
    pub outcome: Outcome,
    pub reason: String,
    pub fingerprint: Option<String>,
    pub issue_key: Option<String>,
    pub path: Option<String>,
    pub markdown: Option<String>,
    pub branch: Option<String>,
    pub pull_request: Option<String>,
    /// The live entry that covers the report.
    pub entry: Option<Reference>,
    /// The entries most like a new draft. Likeness alone never stops one.
    pub closest: Vec<Reference>,
    /// Skipped only for want of room, and worth sending again.
    pub deferred: bool,
    /// The pull request that this run opened, with its head.
    #[serde(skip)]
    pub opened: Option<Pull>,
}

impl Delivery {
    pub fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self {
            outcome,
            reason: reason.into(),
            ..Self::default()
        }
    }

    pub fn of(self, report: &Observation) -> Self {
        let known = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        Self {
            fingerprint: known(report.fingerprint.as_str()),
            issue_key: known(&report.issue_key),
            ..self
        }
    }

    /// The result for an item that is invalid or skipped, or else the report to publish.
    pub fn unpublished(item: &Item) -> Result<Self, &Observation> {
        match item {
            Item::Invalid(reason) => Ok(Self::new(Outcome::Invalid, reason)),
            Item::Skipped {
                observation,
                reason,
            } => Ok(Self::new(Outcome::Skipped, reason).of(observation)),
            Item::Accepted(observation) => Err(observation),
        }
    }

    /// For a later report of the same fingerprint.
    pub fn repeated(&self) -> Self {
        match self.outcome {
            Outcome::Drafted => Self {
                outcome: Outcome::Duplicate,
                reason: "an earlier report has the same fingerprint".into(),
                markdown: None,
                opened: None,
                ..self.clone()
            },
            _ => self.clone(),
        }
    }

    pub(super) fn on_branch(branch: &str) -> Self {
        Self {
            branch: Some(branch.into()),
            ..Self::new(Outcome::Duplicate, "its draft is on this branch already")
        }
    }

    /// For a report that the entry at `index` covers.
    pub fn known(registry: &Registry, index: usize) -> Self {
        let live = &registry.entries[registry.live(index)];
        let reason = match live.status() {
            Status::Retired => "an entry covered it, and has been retired",
            _ if registry.live(index) != index => {
                "an entry covered it, and this one has superseded that"
            }
            _ => "an entry covers it",
        };
        Self {
            path: Some(live.path().to_string()),
            entry: Some(live.reference()),
            ..Self::new(Outcome::Known, reason)
        }
    }
}
