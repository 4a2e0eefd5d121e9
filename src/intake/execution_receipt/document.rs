//! The members of anyone's receipt that are used, and the check of its shape.
//!
//! An integer is kept as a [`Number`], since the schema also takes `1.0` and sets no upper bound.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use url::Url;

use crate::base::embed;
use crate::intake::format;
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::quote;

static SCHEMA: Embedded =
    Embedded::new(|| Schema::embedded(embed!("schemas/execution-receipt-1.schema.json")));

/// The members of a receipt that `T` names. `Err` is why the receipt is invalid.
pub(super) fn parse<T: DeserializeOwned>(json: &Value) -> Result<T, String> {
    match format::claim(json, "schemaVersion") {
        None | Some("1.0.0") => format::deserialize(&SCHEMA, json),
        Some(version) => Err(format!(
            "unknown ExecutionReceipt version {}; only 1.0.0 is read",
            quote(version)
        )),
    }
}

/// A whole file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub timestamp: String,
    pub output_digest: String,
    pub receipt: Receipt,
}

/// What a run did.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Receipt {
    pub outcome: String,
    pub step_results: Vec<StepResult>,
    #[serde(default)]
    pub failures: Vec<Failure>,
    links: Links,
}

impl Receipt {
    /// Every address that the run or one of its steps links to.
    pub fn addresses(&self) -> Vec<Url> {
        let links = &self.links;
        let pages = links.pull_requests.iter().chain(&links.commits);
        let evidence = self
            .step_results
            .iter()
            .filter_map(|step| step.evidence.as_ref());
        evidence
            .flat_map(Evidence::pages)
            .chain(pages.map(|page| &page.url))
            .chain(&links.ci_runs)
            .filter_map(|address| Url::parse(address).ok())
            .collect()
    }
}

/// What a whole run left behind.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Links {
    pull_requests: Vec<Page>,
    commits: Vec<Page>,
    ci_runs: Vec<String>,
}

#[derive(Deserialize)]
struct Page {
    url: String,
}

/// One attempt at a step.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StepResult {
    pub step_id: Number,
    pub attempt: Option<Number>,
    pub evidence: Option<Evidence>,
    pub error: Option<StepError>,
}

/// What a step left behind.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Evidence {
    pub merge_sha: Option<String>,
    pub umbranch_sha: Option<String>,
    pr_url: Option<String>,
    commit_url: Option<String>,
    ci_run_url: Option<String>,
    review_url: Option<String>,
}

impl Evidence {
    /// The addresses of the step's pull request, commit, CI run and review.
    pub fn pages(&self) -> impl Iterator<Item = &String> {
        [
            &self.pr_url,
            &self.commit_url,
            &self.ci_run_url,
            &self.review_url,
        ]
        .into_iter()
        .flatten()
    }
}

/// The error that ended an attempt.
#[derive(Deserialize)]
pub(super) struct StepError {
    pub code: String,
    pub message: String,
}

/// The sender's account of why a step failed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Failure {
    pub class: Class,
    pub step_id: Number,
    pub description: String,
    #[serde(default)]
    pub root_cause: String,
}

/// The kinds of failure that an execution receipt tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// A lost answer or a lost race.
    Transient,
    /// The same input would fail the same way again.
    Deterministic,
    /// Another system broke.
    External,
    /// A rate limit was reached.
    BudgetExceeded,
    /// Credentials, permissions or settings forbid the step.
    PolicyViolation,
}

impl Class {
    /// The name as a receipt writes it.
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Transient => "transient",
            Self::Deterministic => "deterministic",
            Self::External => "external",
            Self::BudgetExceeded => "budget_exceeded",
            Self::PolicyViolation => "policy_violation",
        }
    }

    /// Whether the step might succeed later with nothing changed.
    pub fn is_retryable(self) -> bool {
        match self {
            Self::Transient | Self::External | Self::BudgetExceeded => true,
            Self::Deterministic | Self::PolicyViolation => false,
        }
    }
}
