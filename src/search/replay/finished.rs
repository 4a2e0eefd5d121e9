//! Reading a Retrieval Trace Replay 1.0 document that any tool wrote.
//!
//! Its verdicts are not believed, but worked out again from its figures.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::SCHEMA_VERSION;
use super::metrics::Metrics;
use super::summary::{Row, Side, Summary};
use super::verdict::Verdict;
use crate::base::json;
use crate::base::refusal::refuse;

type Object = Map<String, Value>;

/// A replay that was read from its document.
pub struct Finished {
    pub summary: Summary,
    /// The document with our verdicts in place of its own. It stays untyped, so that every other
    /// field is passed on as it was written, whether or not we know it.
    pub document: Value,
}

/// The fields that say whether some JSON is a replay that we can read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    #[serde(rename = "exportId")]
    _export_id: Value,
    #[serde(default)]
    schema_version: Value,
}

/// The fields that a summary needs.
#[derive(Deserialize)]
struct Replay {
    reason: Option<String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    case_id: String,
    reason: Option<String>,
    metrics: CaseMetrics,
    qrels: Vec<Qrel>,
}

#[derive(Deserialize)]
struct CaseMetrics {
    baseline: Metrics,
    candidate: Metrics,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Qrel {
    label: Label,
    source_state: SourceState,
    relevance: u8,
    baseline_rank: Option<usize>,
    candidate_rank: Option<usize>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Label {
    Relevant,
    #[serde(other)]
    Other,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum SourceState {
    /// The answer has changed or gone since it was judged.
    #[serde(rename = "missing", alias = "stale")]
    Lost,
    #[serde(other)]
    Other,
}

impl Finished {
    /// Reads `text` as a replay's document. `None` if it is something else, such as judgments.
    /// Refusals call the file by `name`.
    pub fn parse(name: &str, text: &str) -> Result<Option<Self>> {
        let Ok(mut document) = json::parse::<Object>(text) else {
            return Ok(None);
        };
        let Ok(Header { schema_version, .. }) = Header::deserialize(&document) else {
            return Ok(None);
        };
        if schema_version != SCHEMA_VERSION {
            refuse!(
                "{name}: unknown replay version {schema_version}; only {SCHEMA_VERSION} is read"
            );
        }
        let figures = json::with_whole_numbers(&document.clone().into());
        let Ok(replay) = Replay::deserialize(figures) else {
            refuse!("{name}: `cases` does not have the shape of a Retrieval Trace Replay 1.0");
        };
        let rows = replay.cases.into_iter().map(Case::into_row).collect();
        let summary = Summary::new(rows, replay.reason);
        write_verdicts(name, &mut document, &summary)?;
        let document = document.into();
        Ok(Some(Self { summary, document }))
    }
}

/// Puts the summary's verdicts into the document that it was made from.
fn write_verdicts(name: &str, document: &mut Object, summary: &Summary) -> Result<()> {
    let cases = document.get_mut("cases").and_then(Value::as_array_mut);
    for (case, row) in cases.into_iter().flatten().zip(&summary.rows) {
        let Some(verdict) = case.get_mut("verdict") else {
            refuse!("{name}: a case has no `verdict`");
        };
        *verdict = serde_json::to_value(row.verdict)?;
    }
    let conclusion = serde_json::to_value(&summary.conclusion)?;
    document.extend(Object::deserialize(conclusion)?);
    Ok(())
}

impl Case {
    fn verdict(&self) -> Verdict {
        let has_lost_answer = self
            .qrels
            .iter()
            .any(|qrel| qrel.label == Label::Relevant && qrel.source_state == SourceState::Lost);
        if has_lost_answer || self.reason.as_deref() == Some("candidate_failed") {
            Verdict::Unreplayable
        } else {
            Verdict::of(&self.metrics.baseline, &self.metrics.candidate)
        }
    }

    fn into_row(self) -> Row {
        let relevant = || self.qrels.iter().filter(|qrel| qrel.relevance > 0);
        Row {
            verdict: self.verdict(),
            baseline: Side {
                first_rank: relevant().filter_map(|qrel| qrel.baseline_rank).min(),
                metrics: self.metrics.baseline,
            },
            candidate: Side {
                first_rank: relevant().filter_map(|qrel| qrel.candidate_rank).min(),
                metrics: self.metrics.candidate,
            },
            label: self.case_id,
            reason: self.reason,
        }
    }
}
