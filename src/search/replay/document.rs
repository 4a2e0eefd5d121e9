//! The Retrieval Trace Replay 1.0 document: writing ours, and reading anybody's.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Case, Metrics, Verdict};
use crate::base::digest::{self, of_json};
use crate::search::{Method, Ranker, SCORING};

pub fn write(cases: &[Case], baseline: &Ranker, candidate: &Ranker, depth: usize) -> Value {
    let options = json!({"id": format!("pitfall-{}", json!(candidate.method).as_str().unwrap_or_default()), "type": candidate.method, "limit": depth});
    let contract = "retrieval-trace-v1";
    let fingerprints = json!({
        "original": fingerprints(baseline, &json!({"contract": contract, "pipeline": "bm25"})),
        "current": fingerprints(candidate, &json!({"contract": contract, "pipeline": "retrieval-replay-current"})),
        "candidate": fingerprints(candidate, &json!({"contract": contract, "pipeline": "retrieval-replay-candidate", "options": options})),
    });
    let case = |(position, case): (usize, &Case)| {
        let trace = of_json(&json!(case.judgment));
        json!({
            "caseId": format!("trace-case-{}", &of_json(&json!({"traceId": trace, "runId": position}))[..40]),
            "traceId": trace,
            "terminalStatus": "completed",
            "verdict": case.verdict(),
            "reason": case.unknown_id().map(|_| "source_missing"),
            "metrics": {"baseline": case.baseline, "candidate": case.candidate, "baselineCoverage": case.baseline.recall_at_k, "candidateCoverage": case.candidate.recall_at_k},
            "fingerprints": fingerprints,
            "capabilityOutcomes": {"baseline": capabilities(baseline.method), "candidate": capabilities(candidate.method)},
            "fallbackCodes": {"baseline": [], "candidate": []},
            "qrels": case.answers.iter().map(|answer| qrel(&trace, answer)).collect::<Value>(),
        })
    };
    let mut document = json!({
        "schemaVersion": "1.0",
        "exportId": format!("trace-export-{}", &of_json(&cases.iter().map(|case| json!(case.judgment)).collect())[..40]),
        "candidate": options,
        "verdict": null,
        "reason": null,
        "recommendation": null,
        "applied": false,
        "cases": cases.iter().enumerate().map(case).collect::<Value>(),
    });
    conclude(
        &mut document,
        &cases.iter().map(Case::verdict).collect::<Vec<_>>(),
    );
    document
}

fn fingerprints(ranker: &Ranker, pipeline: &Value) -> Value {
    let entries: Value = ranker
        .registry
        .entries
        .iter()
        .map(|entry| {
            json!([
                entry.id(),
                entry.path(),
                digest::hex(entry.source.text.replace("\r\n", "\n"))
            ])
        })
        .collect();
    let stale = &ranker.registry.policy.config.stale;
    json!({
        "pipeline": of_json(pipeline),
        "model": of_json(&json!(ranker.models())),
        "config": of_json(&json!({"version": env!("CARGO_PKG_VERSION"), "scoring": SCORING, "stale": [stale.days, stale.refutations]})),
        "index": of_json(&json!({"indexName": "default", "snapshots": [{"collection": "pitfalls", "value": entries}]})),
    })
}

fn capabilities(method: Method) -> Value {
    let used = [
        ("lexical_search", method != Method::Vector),
        ("semantic_search", method != Method::Bm25),
    ];
    used.into_iter()
        .filter(|(_, is_used)| *is_used)
        .map(|(name, _)| json!({"capability": name, "status": "used", "reasonCode": null}))
        .collect()
}

fn qrel(trace: &str, answer: &Answer) -> Value {
    let ((existed, before), (exists, after)) = (answer.before, answer.after);
    let label = if before.is_none() && (existed || exists) {
        "missing_expected"
    } else {
        "relevant"
    };
    let state = match (existed, exists) {
        (_, true) => "unchanged",
        (true, false) => "inactive",
        (false, false) => "missing",
    };
    json!({
        "qrelId": format!("qrel-{}", &of_json(&json!({"judgmentId": trace, "label": label, "target": answer.id}))[..40]),
        "label": label,
        "relevance": 1,
        "baselineRank": before,
        "plannerRank": before,
        "candidateRank": after,
        "rankDelta": before.zip(after).map(|(before, after)| before as i64 - after as i64),
        "opened": false,
        "cited": false,
        "pinned": false,
        "sourceState": state,
        "diagnostic": null,
    })
}

/// Sets the run's verdict, reason and recommendation from its cases'. A run that failed whole has no cases.
fn conclude(document: &mut Value, verdicts: &[Verdict]) {
    let verdict = verdicts
        .iter()
        .copied()
        .min()
        .unwrap_or(if document["reason"].is_null() {
            Verdict::Unchanged
        } else {
            Verdict::Unreplayable
        });
    if !verdicts.is_empty() {
        let first = verdicts
            .iter()
            .position(|&verdict| verdict == Verdict::Unreplayable);
        document["reason"] =
            first.map_or(Value::Null, |at| document["cases"][at]["reason"].clone());
    }
    (document["verdict"], document["recommendation"]) =
        (json!(verdict), json!(verdict.recommendation()));
}

/// What a summary needs of one case.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub case_id: String,
    reason: Option<String>,
    pub metrics: Sides,
    pub qrels: Vec<Qrel>,
}

#[derive(Deserialize)]
pub struct Sides {
    pub baseline: Metrics,
    pub candidate: Metrics,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Qrel {
    label: String,
    source_state: String,
    pub relevance: u8,
    pub baseline_rank: Option<u64>,
    pub candidate_rank: Option<u64>,
}

impl Row {
    pub fn verdict(&self) -> Verdict {
        let has_lost_source = self.qrels.iter().any(|qrel| {
            qrel.label == "relevant" && matches!(&*qrel.source_state, "stale" | "missing")
        });
        if has_lost_source || self.reason.as_deref() == Some("candidate_failed") {
            Verdict::Unreplayable
        } else {
            self.metrics.baseline.compare(&self.metrics.candidate)
        }
    }
}

/// The cases of a replay, whose verdicts are worked out afresh and written back into it.
pub fn read(document: &mut Value) -> Result<Vec<Row>, String> {
    if document["schemaVersion"] != "1.0" {
        return Err(format!(
            "unknown replay version {}; only 1.0 is read",
            document["schemaVersion"]
        ));
    }
    let rows = Vec::<Row>::deserialize(&document["cases"])
        .map_err(|_| "`cases` does not have the shape of a Retrieval Trace Replay 1.0")?;
    let verdicts: Vec<Verdict> = rows.iter().map(Row::verdict).collect();
    for (case, verdict) in document["cases"]
        .as_array_mut()
        .into_iter()
        .flatten()
        .zip(&verdicts)
    {
        *case.get_mut("verdict").ok_or("a case has no `verdict`")? = json!(verdict);
    }
    conclude(document, &verdicts);
    Ok(rows)
}
