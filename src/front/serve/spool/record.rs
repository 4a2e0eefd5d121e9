//! A report as it goes into the spool, and as its status comes out.

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::entry::Reference;
use crate::intake::{self, Fingerprint, Observation};
use crate::plan::draft::Twin;
use crate::publish::{Delivery, Matched, Outcome};

/// Where a report is on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It is still to be published
    Pending,
    /// It needs no more work
    Done,
    /// It could not be published, and waits for an operator
    Aside,
}

/// The `not_before` of a pending report that can be taken up now.
pub(super) const READY: i64 = 0;
/// The `not_before` of a pending report that is held until another draft may be opened. No time
/// ends that wait, so however many are held, they cost nothing.
pub(super) const HELD: i64 = i64::MAX;
/// The `not_before` of a pending report whose sender has had the day's share. Unlike the other
/// waits, it does not extend to other senders' reports of the problem.
pub(super) const CAPPED: i64 = -1;

/// What the reports that certainly share a draft have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemKey(pub(super) String);

/// A redacted report on its way in.
pub struct Arrival {
    pub id: String,
    pub(super) fingerprint: Fingerprint,
    pub(super) problem: ProblemKey,
    pub(super) sender: String,
    pub(super) wording: String,
    pub(super) report_key: String,
    pub(super) json: String,
    /// The stored result of a report that needs no publishing.
    pub(super) result: Option<String>,
}

/// What has become of a report. Its JSON form is a contract.
#[derive(Serialize)]
pub struct Status {
    pub id: String,
    pub state: State,
    pub received: Timestamp,
    pub fingerprint: Fingerprint,
    pub attempts: u32,
    /// `None` for a report that the first release took.
    pub sender: Option<String>,
    #[serde(flatten)]
    pub(super) result: Option<StoredResult>,
}

/// The `result` column, once there is something to say.
#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub(super) enum StoredResult {
    Settled {
        outcome: Outcome,
        reason: String,
        pull_request: Option<String>,
        branch: Option<String>,
        entry: Option<Reference>,
        #[serde(default)]
        matched: Option<Box<Matched>>,
        #[serde(default)]
        twins: Vec<Twin>,
    },
    Waiting {
        reason: String,
    },
}

impl State {
    /// The word for it, in the spool and in output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Done => "done",
            Self::Aside => "aside",
        }
    }
}

impl ProblemKey {
    pub(super) fn of(report: &Observation) -> Self {
        Self(report.problem_key().hex().to_owned())
    }
}

impl Arrival {
    /// Gives a report its id. One that is `settled` is stored as done.
    pub fn new(report: &Observation, settled: Option<&Delivery>) -> Result<Self> {
        Ok(Self {
            id: uuid::Uuid::new_v4().to_string(),
            fingerprint: report.fingerprint.clone(),
            problem: ProblemKey::of(report),
            sender: report.sender.clone(),
            wording: report.wording_key(),
            report_key: report.report_key(),
            json: serde_json::to_string(report)?,
            result: settled
                .map(|delivery| StoredResult::of(delivery).to_json())
                .transpose()?,
        })
    }

    pub(super) fn state(&self) -> State {
        if self.result.is_some() {
            State::Done
        } else {
            State::Pending
        }
    }
}

/// A stored report, unless it cannot be read.
pub(super) fn read_report(json: &str) -> Option<Observation> {
    let mut report: Observation = serde_json::from_str(json).ok()?;
    // The first release knew no senders, and kept their whole sentences as the symptoms.
    if report.sender.is_empty() {
        report.obstacles = std::mem::take(&mut report.symptoms);
        let summary = std::slice::from_ref(&report.summary);
        report.symptoms = intake::find_symptoms(&report.obstacles, summary);
    }
    Some(report)
}

impl Status {
    /// The entry that the report was answered with.
    pub fn entry(&self) -> Option<&Reference> {
        match &self.result {
            Some(StoredResult::Settled { entry, .. }) => entry.as_ref(),
            Some(StoredResult::Waiting { .. }) | None => None,
        }
    }

    /// Why the report is in its state, and its pull request, for people.
    pub fn details(&self) -> String {
        match &self.result {
            None => String::new(),
            Some(StoredResult::Settled {
                reason,
                pull_request: Some(address),
                ..
            }) => format!("{reason} {address}"),
            Some(StoredResult::Settled { reason, .. } | StoredResult::Waiting { reason }) => {
                reason.clone()
            }
        }
    }
}

impl StoredResult {
    pub(super) fn of(delivery: &Delivery) -> Self {
        Self::Settled {
            outcome: delivery.outcome,
            reason: delivery.reason.clone(),
            pull_request: delivery.pull_request.clone(),
            branch: delivery.branch.clone(),
            entry: delivery.entry.clone(),
            matched: delivery.matched.clone().map(Box::new),
            twins: delivery.twins.clone(),
        }
    }

    pub(super) fn waiting(reason: &str) -> Self {
        Self::Waiting {
            reason: reason.to_owned(),
        }
    }

    pub(super) fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}
