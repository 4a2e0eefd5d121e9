//! A run's journal as an ExecutionReceipt 1.0.0.

pub mod journal;

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::base::{digest, files};
use crate::receipt::journal::{Class, Ending, Evidence, Record, Step};
use crate::text::secret;

pub fn save(path: &Path, record: &Record, started: Timestamp) -> Result<()> {
    files::replace(
        path,
        format!("{:#}\n", document(record, started)).as_bytes(),
    )
}

fn milliseconds(from: Timestamp, to: Timestamp) -> u64 {
    u64::try_from(from.duration_until(to).as_millis()).unwrap_or(0)
}

fn document(record: &Record, started: Timestamp) -> Value {
    let now = Timestamp::now();
    let (mut steps, mut failures, mut pulls, mut commits, mut merges) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (
        Step {
            action,
            started,
            ended,
            attempts,
            result,
        },
        id,
    ) in record.steps.iter().zip(1..)
    {
        let status = match result {
            Ending::Done(_) => "success",
            Ending::Unneeded => "skipped",
            Ending::Failed { .. } => "failed",
        };
        let mut step = json!({
            "stepId": id,
            "action": action,
            "status": status,
            "startedAt": format!("{started:.3}"),
            "completedAt": format!("{ended:.3}"),
            "durationMs": milliseconds(*started, *ended),
            "attempt": attempts,
        });
        match result {
            Ending::Done(Evidence::Commit { sha, url }) => {
                step["evidence"] = json!({"commitSha": sha});
                if let Some(url) = url {
                    step["evidence"]["commitUrl"] = json!(url);
                    commits.push(json!({"sha": sha, "url": url}));
                }
            }
            Ending::Done(Evidence::Pull {
                number,
                url,
                is_open,
            }) => {
                step["evidence"] = json!({"prUrl": url});
                pulls.push(json!({"number": number, "url": url, "status": if *is_open { "open" } else { "closed" }}));
            }
            Ending::Done(Evidence::Merge { sha, number, url }) => {
                step["evidence"] = if sha.is_empty() {
                    json!({"prUrl": url})
                } else {
                    json!({"prUrl": url, "mergeSha": sha})
                };
                pulls.push(json!({"number": number, "url": url, "status": "merged"}));
                merges.push(sha);
            }
            Ending::Failed {
                class,
                code,
                message,
            } => {
                step["error"] = json!({"code": code, "message": secret::mask(message)});
                let retryable = matches!(
                    class,
                    Class::Transient | Class::External | Class::BudgetExceeded
                );
                failures.push(json!({"class": class, "stepId": id, "description": format!("could not {action}"), "retryable": retryable}));
            }
            Ending::Done(Evidence::None) | Ending::Unneeded => {}
        }
        steps.push(step);
    }
    let outcome = match failures.len() {
        0 => "success",
        _ if record
            .steps
            .iter()
            .any(|step| matches!(step.result, Ending::Done(_))) =>
        {
            "partial"
        }
        _ => "failed",
    };
    let mut links = json!({"pullRequests": pulls, "commits": commits});
    if let Some(sha) = merges.last().filter(|sha| !sha.is_empty()) {
        links["finalSha"] = json!(sha);
    }
    let budget = json!({
        "stepsExecuted": steps.len(),
        "mergesPerformed": merges.len(),
        "retriesUsed": record.steps.iter().map(|step| step.attempts - 1).sum::<u32>(),
        "durationMs": milliseconds(started, now),
    });
    let receipt = json!({"outcome": outcome, "stepResults": steps, "links": links, "budget": budget, "failures": failures});
    let plan = json!(record.plans);
    json!({
        "schemaVersion": "1.0.0",
        "phase": "D3",
        "timestamp": format!("{now:.3}"),
        "producer": concat!("pitfall ", env!("CARGO_PKG_VERSION")),
        "inputDigest": format!("sha256:{}", digest::of_json(&plan)),
        "outputDigest": format!("sha256:{}", digest::of_json(&receipt)),
        "receipt": receipt,
        "plan": plan,
    })
}
