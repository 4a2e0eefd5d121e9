//! A journal in the form of an ExecutionReceipt 1.0.0. The keys and their order are a contract.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::journal::{Class, Evidence, Record, Step, StepResult};
use crate::base::object_id::CommitSha;
use crate::intake::execution_receipt;
use crate::text::secret;

/// The whole file: the receipt, the plans behind it, and a digest of each.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document<'a> {
    schema_version: &'static str,
    phase: &'static str,
    timestamp: String,
    producer: &'static str,
    input_digest: String,
    output_digest: String,
    receipt: Receipt<'a>,
    plan: &'a [Value],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Receipt<'a> {
    outcome: RunOutcome,
    step_results: Vec<StepReport<'a>>,
    links: Links<'a>,
    budget: Budget,
    failures: Vec<FailureReport>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum RunOutcome {
    Success,
    Partial,
    Failed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StepReport<'a> {
    step_id: usize,
    action: &'a str,
    status: StepStatus,
    started_at: String,
    completed_at: String,
    duration_ms: u64,
    attempt: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<EvidenceReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorReport<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum StepStatus {
    Success,
    Skipped,
    Failed,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum EvidenceReport<'a> {
    Commit {
        commit_sha: &'a CommitSha,
        #[serde(skip_serializing_if = "Option::is_none")]
        commit_url: Option<&'a str>,
    },
    Pull {
        pr_url: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        merge_sha: Option<&'a CommitSha>,
    },
}

#[derive(Serialize)]
struct ErrorReport<'a> {
    code: &'a str,
    message: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Links<'a> {
    pull_requests: Vec<PullLink<'a>>,
    commits: Vec<CommitLink<'a>>,
    /// The commit that the run's last merge made.
    #[serde(skip_serializing_if = "Option::is_none")]
    final_sha: Option<&'a CommitSha>,
}

#[derive(Serialize)]
struct PullLink<'a> {
    number: u64,
    url: &'a str,
    status: PullStatus,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum PullStatus {
    Open,
    Closed,
    Merged,
}

#[derive(Serialize)]
struct CommitLink<'a> {
    sha: &'a CommitSha,
    url: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Budget {
    steps_executed: usize,
    merges_performed: usize,
    retries_used: u32,
    duration_ms: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FailureReport {
    class: Class,
    step_id: usize,
    description: String,
    retryable: bool,
}

impl<'a> Document<'a> {
    /// The document for a run that lasted from `started` to `ended`.
    pub(super) fn new(
        record: &'a Record,
        started: Timestamp,
        ended: Timestamp,
    ) -> serde_json::Result<Self> {
        let receipt = Receipt::new(&record.steps, milliseconds(started, ended));
        Ok(Self {
            schema_version: "1.0.0",
            phase: "D3",
            timestamp: format!("{ended:.3}"),
            producer: concat!("pitfall ", env!("CARGO_PKG_VERSION")),
            input_digest: digest_of(&record.plans)?,
            output_digest: digest_of(&receipt)?,
            receipt,
            plan: &record.plans,
        })
    }
}

impl<'a> Receipt<'a> {
    fn new(steps: &'a [Step], duration_ms: u64) -> Self {
        let mut step_results = Vec::new();
        let mut links = Links::default();
        let mut failures = Vec::new();
        let mut successes = 0;
        for (step_id, step) in (1..).zip(steps) {
            step_results.push(StepReport::new(step_id, step));
            match &step.result {
                StepResult::Done(evidence) => {
                    successes += 1;
                    links.add(evidence);
                }
                StepResult::Skipped => {}
                StepResult::Failed(failure) => failures.push(FailureReport {
                    class: failure.class,
                    step_id,
                    description: format!("could not {}", step.action),
                    retryable: failure.class.is_retryable(),
                }),
            }
        }
        let outcome = if failures.is_empty() {
            RunOutcome::Success
        } else if successes > 0 {
            RunOutcome::Partial
        } else {
            RunOutcome::Failed
        };
        let merges = steps
            .iter()
            .filter(|step| matches!(step.result, StepResult::Done(Evidence::Merge { .. })));
        let budget = Budget {
            steps_executed: steps.len(),
            merges_performed: merges.count(),
            retries_used: steps.iter().map(|step| step.attempts - 1).sum(),
            duration_ms,
        };
        Self {
            outcome,
            step_results,
            links,
            budget,
            failures,
        }
    }
}

impl<'a> StepReport<'a> {
    fn new(step_id: usize, step: &'a Step) -> Self {
        let (status, evidence, error) = match &step.result {
            StepResult::Done(evidence) => (StepStatus::Success, EvidenceReport::of(evidence), None),
            StepResult::Skipped => (StepStatus::Skipped, None, None),
            StepResult::Failed(failure) => {
                let error = ErrorReport {
                    code: &failure.code,
                    message: secret::mask(&failure.message).to_string(),
                };
                (StepStatus::Failed, None, Some(error))
            }
        };
        Self {
            step_id,
            action: &step.action,
            status,
            started_at: format!("{:.3}", step.started),
            completed_at: format!("{:.3}", step.ended),
            duration_ms: milliseconds(step.started, step.ended),
            attempt: step.attempts,
            evidence,
            error,
        }
    }
}

impl<'a> EvidenceReport<'a> {
    fn of(evidence: &'a Evidence) -> Option<Self> {
        match evidence {
            Evidence::None => None,
            Evidence::Commit { sha, url } => Some(Self::Commit {
                commit_sha: sha,
                commit_url: url.as_deref(),
            }),
            Evidence::Pull { url, .. } => Some(Self::Pull {
                pr_url: url,
                merge_sha: None,
            }),
            Evidence::Merge { sha, url, .. } => Some(Self::Pull {
                pr_url: url,
                merge_sha: sha.as_ref(),
            }),
        }
    }
}

impl<'a> Links<'a> {
    /// Lists the page that the evidence points to, if it has one.
    fn add(&mut self, evidence: &'a Evidence) {
        match evidence {
            Evidence::None | Evidence::Commit { url: None, .. } => {}
            Evidence::Commit {
                sha,
                url: Some(url),
            } => self.commits.push(CommitLink { sha, url }),
            Evidence::Pull {
                number,
                url,
                is_open,
            } => {
                let status = if *is_open {
                    PullStatus::Open
                } else {
                    PullStatus::Closed
                };
                self.pull_requests.push(PullLink {
                    number: *number,
                    url,
                    status,
                });
            }
            Evidence::Merge { sha, number, url } => {
                self.pull_requests.push(PullLink {
                    number: *number,
                    url,
                    status: PullStatus::Merged,
                });
                self.final_sha = sha.as_ref();
            }
        }
    }
}

fn digest_of(part: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_value(part)?;
    Ok(execution_receipt::digest_of(&json))
}

/// The time between two moments, or zero if the clock was set back between them.
fn milliseconds(from: Timestamp, to: Timestamp) -> u64 {
    u64::try_from(from.duration_until(to).as_millis()).unwrap_or(0)
}
