//! The Retrieval Trace Replay 1.0 document, as we write it. Its fields are a contract.

use anyhow::Result;
use serde::Serialize;

use super::case::{Answer, Case, Placement};
use super::fingerprints::{CandidateOptions, Fingerprints, digest_of};
use super::judgment::Judgment;
use super::metrics::Metrics;
use super::summary::Summary;
use super::verdict::{Conclusion, Verdict};
use crate::search::{Method, Ranker};

/// The version of the format.
pub(super) const SCHEMA_VERSION: &str = "1.0";

/// How many digits of a digest an id has.
const ID_DIGITS: usize = 40;

/// A replay that was run here, in the form that other tools read.
///
/// A field of the type `()` is one that the format requires and that is always null for us.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    schema_version: &'static str,
    export_id: String,
    candidate: CandidateOptions,
    #[serde(flatten)]
    conclusion: Conclusion,
    applied: bool,
    cases: Vec<CaseRecord>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CaseRecord {
    case_id: String,
    trace_id: String,
    terminal_status: &'static str,
    verdict: Verdict,
    reason: Option<&'static str>,
    metrics: CaseMetrics,
    #[serde(flatten)]
    setup: Setup,
    qrels: Vec<Qrel>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CaseMetrics {
    baseline: Metrics,
    candidate: Metrics,
    baseline_coverage: f64,
    candidate_coverage: f64,
}

/// How the two sides searched, which every case repeats.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Setup {
    fingerprints: Fingerprints,
    capability_outcomes: BothSides<CapabilityOutcome>,
    fallback_codes: BothSides<String>,
}

#[derive(Clone, Default, Serialize)]
struct BothSides<Item> {
    baseline: Vec<Item>,
    candidate: Vec<Item>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct CapabilityOutcome {
    capability: &'static str,
    status: &'static str,
    reason_code: (),
}

/// One expected answer to a query, and its ranks.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Qrel {
    qrel_id: String,
    label: Label,
    relevance: u8,
    baseline_rank: Option<usize>,
    planner_rank: Option<usize>,
    candidate_rank: Option<usize>,
    /// How many places the answer rose.
    rank_delta: Option<i64>,
    opened: bool,
    cited: bool,
    pinned: bool,
    source_state: SourceState,
    diagnostic: (),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Label {
    Relevant,
    /// The entry exists on some side, and the baseline did not find it.
    MissingExpected,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum SourceState {
    /// The candidate's registry has the entry.
    Unchanged,
    /// Only the baseline's has it.
    Inactive,
    /// Neither has it.
    Missing,
}

/// What a case's id is derived from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CaseKey<'a> {
    trace_id: &'a str,
    run_id: usize,
}

/// What a qrel's id is derived from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct QrelKey<'a> {
    judgment_id: &'a str,
    label: Label,
    target: &'a str,
}

impl Document {
    /// The document for `cases`, which were run on these rankers to this depth.
    pub fn new(
        cases: &[Case],
        baseline: &Ranker,
        candidate: &Ranker,
        depth: usize,
    ) -> Result<Self> {
        let options = CandidateOptions::new(candidate.method, depth);
        let setup = Setup {
            fingerprints: Fingerprints::new(baseline, candidate, &options)?,
            capability_outcomes: BothSides {
                baseline: capabilities(baseline.method),
                candidate: capabilities(candidate.method),
            },
            fallback_codes: BothSides::default(),
        };
        let mut records = Vec::new();
        for (position, case) in cases.iter().enumerate() {
            records.push(case_record(case, position, &setup)?);
        }
        let judgments: Vec<&Judgment> = cases.iter().map(|case| &case.judgment).collect();
        Ok(Self {
            schema_version: SCHEMA_VERSION,
            export_id: derived_id("trace-export", &judgments)?,
            candidate: options,
            conclusion: Summary::of(cases).conclusion,
            applied: false,
            cases: records,
        })
    }
}

fn case_record(case: &Case, position: usize, setup: &Setup) -> Result<CaseRecord> {
    let trace_id = digest_of(&case.judgment)?;
    let key = CaseKey {
        trace_id: &trace_id,
        run_id: position,
    };
    let qrels = case.answers.iter().map(|answer| qrel(answer, &trace_id));
    Ok(CaseRecord {
        case_id: derived_id("trace-case", &key)?,
        terminal_status: "completed",
        verdict: case.verdict(),
        reason: case.reason(),
        metrics: CaseMetrics {
            baseline: case.baseline,
            candidate: case.candidate,
            baseline_coverage: case.baseline.recall_at_k,
            candidate_coverage: case.candidate.recall_at_k,
        },
        setup: setup.clone(),
        qrels: qrels.collect::<Result<_>>()?,
        trace_id,
    })
}

fn capabilities(method: Method) -> Vec<CapabilityOutcome> {
    let names: &[&str] = match method {
        Method::Bm25 => &["lexical_search"],
        Method::Vector => &["semantic_search"],
        Method::Hybrid => &["lexical_search", "semantic_search"],
    };
    let outcomes = names.iter().map(|capability| CapabilityOutcome {
        capability,
        status: "used",
        reason_code: (),
    });
    outcomes.collect()
}

fn qrel(answer: &Answer, trace_id: &str) -> Result<Qrel> {
    let before = answer.baseline.rank();
    let after = answer.candidate.rank();
    let label = if before.is_some() || answer.is_unknown() {
        Label::Relevant
    } else {
        Label::MissingExpected
    };
    let source_state = match (answer.baseline, answer.candidate) {
        (Placement::NoSuchEntry, Placement::NoSuchEntry) => SourceState::Missing,
        (_, Placement::NoSuchEntry) => SourceState::Inactive,
        _ => SourceState::Unchanged,
    };
    let key = QrelKey {
        judgment_id: trace_id,
        label,
        target: &answer.id,
    };
    Ok(Qrel {
        qrel_id: derived_id("qrel", &key)?,
        label,
        relevance: 1,
        baseline_rank: before,
        planner_rank: before,
        candidate_rank: after,
        rank_delta: before
            .zip(after)
            .map(|(before, after)| before as i64 - after as i64),
        opened: false,
        cited: false,
        pinned: false,
        source_state,
        diagnostic: (),
    })
}

/// An id that is always the same for one key.
fn derived_id(prefix: &str, key: &impl Serialize) -> Result<String> {
    Ok(format!("{prefix}-{}", &digest_of(key)?[..ID_DIGITS]))
}
