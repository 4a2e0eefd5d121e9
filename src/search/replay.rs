//! Whether search got better or worse: judged queries, run on a baseline and on a candidate.

pub mod document;
mod metrics;

use anyhow::Result;
pub use metrics::{Metrics, Verdict};

use crate::base::refusal::refuse;
use crate::search::{Filter, Ranker};

/// Where a registry keeps its own, from its root.
pub const JUDGMENTS: &str = "judgments.jsonl";
pub const DEFAULT_DEPTH: usize = 5;

#[derive(Clone, serde::Deserialize, serde::Serialize)]
pub struct Judgment {
    pub query: String,
    pub expected_ids: Vec<String>,
}

pub struct Case {
    pub judgment: Judgment,
    /// One for each expected id.
    pub answers: Vec<Answer>,
    pub baseline: Metrics,
    pub candidate: Metrics,
}

pub struct Answer {
    pub id: String,
    /// Whether each registry has the entry, and its place in that side's results, from 1.
    pub before: (bool, Option<usize>),
    pub after: (bool, Option<usize>),
}

pub fn judgments(name: &str, text: &str) -> Result<Vec<Judgment>> {
    let mut judgments = Vec::new();
    for (line, document) in crate::base::json_documents::documents(text) {
        match document.map(|document| serde_json::from_value::<Judgment>(document.value)) {
            Ok(Ok(judgment)) if !judgment.query.trim().is_empty() => judgments.push(judgment),
            Ok(_) => refuse!(
                "{name}:{line}: a judgment needs `query` (text) and `expected_ids` (a list of ids)"
            ),
            Err(reason) => refuse!("{name}:{line}: {reason}"),
        }
    }
    if judgments.is_empty() {
        refuse!(
            "{name} holds no judgment; write one object with `query` and `expected_ids` on each line"
        );
    }
    Ok(judgments)
}

pub fn run(
    judgments: &[Judgment],
    baseline: &Ranker,
    candidate: &Ranker,
    depth: usize,
) -> Result<Vec<Case>> {
    let case = |judgment: &Judgment| {
        let ((before, baseline), (after, candidate)) = (
            places(judgment, baseline, depth)?,
            places(judgment, candidate, depth)?,
        );
        let answers =
            judgment
                .expected_ids
                .iter()
                .zip(before)
                .zip(after)
                .map(|((id, before), after)| Answer {
                    id: id.clone(),
                    before,
                    after,
                });
        Ok(Case {
            judgment: judgment.clone(),
            answers: answers.collect(),
            baseline,
            candidate,
        })
    };
    judgments.iter().map(case).collect()
}

type Places = Vec<(bool, Option<usize>)>;

/// An entry is matched by id, and its live successor counts for it.
fn places(judgment: &Judgment, ranker: &Ranker, depth: usize) -> Result<(Places, Metrics)> {
    let (registry, hits) = (
        &ranker.registry,
        ranker.search(&judgment.query, &Filter::default(), depth)?,
    );
    let expected: Vec<Result<usize, &String>> = judgment
        .expected_ids
        .iter()
        .map(|id| {
            registry
                .find(id)
                .map(|entry| entry.live().index().0)
                .or(Err(id))
        })
        .collect();
    let place = |entry: &Result<usize, _>| {
        hits.iter()
            .position(|hit| Ok(hit.entry) == *entry)
            .map(|at| at + 1)
    };
    // Two ids that lead to one entry are one answer.
    let distinct: std::collections::BTreeSet<_> = expected.iter().collect();
    let metrics = Metrics::new(
        &distinct
            .iter()
            .filter_map(|entry| place(entry))
            .collect::<Vec<_>>(),
        distinct.len(),
        depth,
    );
    Ok((
        expected
            .iter()
            .map(|entry| (entry.is_ok(), place(entry)))
            .collect(),
        metrics,
    ))
}

impl Case {
    /// An id that neither side has is a slip in the judgments, and says nothing about search.
    pub fn unknown_id(&self) -> Option<&str> {
        self.answers
            .iter()
            .find(|answer| !answer.before.0 && !answer.after.0)
            .map(|answer| &*answer.id)
    }

    pub fn verdict(&self) -> Verdict {
        if self.unknown_id().is_some() {
            Verdict::Unreplayable
        } else {
            self.baseline.compare(&self.candidate)
        }
    }

    /// Completes "its answer …", for the answer that fell furthest.
    pub fn movement(&self) -> String {
        let fallen = self
            .answers
            .iter()
            .filter_map(|answer| Some((answer.before.1?, answer.after.1)))
            .max_by_key(|(before, after)| after.unwrap_or(usize::MAX).saturating_sub(*before));
        match fallen {
            Some((before, Some(after))) => format!("falls from place {before} to {after}"),
            Some((before, None)) => format!("falls from place {before} out of the list"),
            None => "is not found".to_owned(),
        }
    }
}
