//! What became of a report or a plan.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::drafts::Draft;
use super::matched::Matched;
use super::quota::Cap;
use crate::base::date::Date;
use crate::entry::{EntryPath, Reference, Status};
use crate::github::Pull;
use crate::intake::{Fingerprint, Observation};
use crate::plan::draft::Twin;
use crate::registry::EntryRef;
use crate::view::{EntryView, Notice};

/// What became of a report, in a word.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It is a new draft.
    Drafted,
    /// It has a draft already.
    Duplicate,
    /// An entry covers it.
    Known,
    /// A maintainer closed its draft.
    Rejected,
    /// Policy, or a cap, makes no draft of it.
    Skipped,
    /// It could not be used, and sending it again will not help.
    Invalid,
    /// It could not be published this time.
    Failed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Drafted => "drafted",
            Self::Duplicate => "duplicate",
            Self::Known => "known",
            Self::Rejected => "rejected",
            Self::Skipped => "skipped",
            Self::Invalid => "invalid",
            Self::Failed => "failed",
        })
    }
}

/// What became of a report or a plan, in full. Its JSON form is a contract.
#[derive(Clone, Debug, Serialize)]
pub struct Delivery {
    pub outcome: Outcome,
    /// The outcome's cause, as a clause for people.
    pub reason: String,
    pub fingerprint: Option<Fingerprint>,
    pub issue_key: Option<String>,
    /// The file of the new draft, or of the entry that covers the report.
    pub path: Option<EntryPath>,
    /// The new draft's text.
    pub markdown: Option<String>,
    pub branch: Option<String>,
    /// The address of the pull request's page.
    pub pull_request: Option<String>,
    /// The live entry that covers the report, unless it is withheld.
    pub entry: Option<Reference>,
    /// The entries that are most like a new draft. Likeness alone never stops one.
    pub closest: Vec<Reference>,
    /// What showed the report to be the problem of that entry or draft.
    pub matched: Option<Matched>,
    /// What that entry says to do, with what a reader must know first.
    #[serde(flatten)]
    pub advice: Option<Advice>,
    /// The entries and drafts that a new draft may be the same problem as.
    pub twins: Vec<Twin>,
    /// Whether it was skipped only because of a cap, and so is worth sending again.
    pub deferred: bool,
    /// The pull request itself, new or old.
    #[serde(skip)]
    pub pull: Option<Pull>,
    /// Whether this run made the pull request's branch, which then holds exactly `markdown`.
    #[serde(skip)]
    pub is_as_planned: bool,
    /// Whether it holds for this report's sender alone, and not for others who have the problem.
    #[serde(skip)]
    pub is_personal: bool,
}

/// As much of an entry as the sender of a report needs to act on it.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub fix: String,
    pub fix_unsafe: bool,
    pub notices: Vec<Notice>,
}

impl Delivery {
    /// A delivery that says nothing more than this.
    pub fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self {
            outcome,
            reason: reason.into(),
            fingerprint: None,
            issue_key: None,
            path: None,
            markdown: None,
            branch: None,
            pull_request: None,
            entry: None,
            closest: Vec::new(),
            matched: None,
            advice: None,
            twins: Vec::new(),
            deferred: false,
            pull: None,
            is_as_planned: false,
            is_personal: false,
        }
    }

    /// For a report that this entry covers, or covered until it was superseded.
    pub fn known(entry: EntryRef, today: Date) -> Self {
        let live = entry.live();
        let mut reason = String::from(if live.status() == Status::Retired {
            "an entry covered it, and has been retired"
        } else if live != entry {
            "an entry covered it, and this one has superseded that"
        } else {
            "an entry covers it"
        });
        let mut shown = None;
        let mut advice = None;
        match EntryView::of(live, today) {
            Ok(view) => {
                shown = Some(view.reference());
                advice = Some(Advice {
                    fix: view.fix().to_owned(),
                    fix_unsafe: view.is_unsafe(),
                    notices: view.notices(),
                });
            }
            Err(withheld) => reason += &format!(", but {withheld}"),
        }
        Self {
            path: Some(live.path().clone()),
            entry: shown,
            advice,
            ..Self::new(Outcome::Known, reason)
        }
    }

    /// For a draft that has to wait, because a cap has been reached.
    pub(super) fn deferred(cap: Cap) -> Self {
        let reason = format!("{cap}, so this one has to wait");
        Self {
            deferred: true,
            ..Self::new(Outcome::Skipped, reason)
        }
    }

    /// The same, naming the report that it is about.
    pub fn of(mut self, report: &Observation) -> Self {
        if !report.fingerprint.as_str().is_empty() {
            self.fingerprint = Some(report.fingerprint.clone());
        }
        self.issue_key = (!report.issue_key.is_empty()).then(|| report.issue_key.clone());
        self
    }

    /// The same, naming the draft that it led to.
    pub(super) fn at(self, draft: &Draft) -> Self {
        Self {
            branch: Some(draft.branch.clone()),
            pull_request: draft.pull.as_ref().map(|pull| pull.html_url.clone()),
            pull: draft.pull.clone(),
            ..self
        }
    }

    /// The same, saying what the report was matched by.
    pub fn matched_by(self, matched: Matched) -> Self {
        Self {
            matched: Some(matched),
            ..self
        }
    }

    /// What becomes of a later report of the same problem.
    pub fn repeated(&self) -> Self {
        let mut repeat = self.clone();
        if self.outcome == Outcome::Drafted {
            repeat.outcome = Outcome::Duplicate;
            repeat.reason = "an earlier report is of the same problem".to_owned();
            repeat.matched = Some(Matched::fingerprint());
            repeat.twins.clear();
            repeat.markdown = None;
            repeat.is_as_planned = false;
        }
        repeat
    }

    /// Whether the report is still to be published, by a later run.
    pub fn is_pending(&self) -> bool {
        self.deferred || self.outcome == Outcome::Failed
    }

    /// Mentions a step that failed without spoiling the result.
    pub(super) fn note_failure(&mut self, step: anyhow::Result<()>) {
        if let Err(error) = step {
            self.reason += &format!("; {error}");
        }
    }
}
