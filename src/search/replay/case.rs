//! Running a judged query on both sides, and seeing where its answers come.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::judgment::Judgment;
use super::metrics::Metrics;
use super::verdict::Verdict;
use crate::search::{Filter, Ranker};

/// How many results count, unless the caller says otherwise.
pub const DEFAULT_DEPTH: usize = 5;

/// One judged query, and how each side did on it.
pub struct Case {
    pub judgment: Judgment,
    /// One for each expected id.
    pub(super) answers: Vec<Answer>,
    pub(super) baseline: Metrics,
    pub(super) candidate: Metrics,
}

/// An expected entry, and where each side put it.
pub(super) struct Answer {
    /// As the judgment spells it.
    pub id: String,
    pub baseline: Placement,
    pub candidate: Placement,
}

/// Where one side put an expected entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// That side's registry has no such entry.
    NoSuchEntry,
    /// The entry is not among the results that count.
    Unranked,
    /// The entry has this rank, from 1.
    Ranked(usize),
}

/// What one side made of a judgment.
struct Outcome {
    /// One for each expected id.
    placements: Vec<Placement>,
    metrics: Metrics,
}

/// Runs every judgment on both rankers. Only the first `depth` results count.
pub fn run(
    judgments: &[Judgment],
    baseline: &Ranker,
    candidate: &Ranker,
    depth: usize,
) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for judgment in judgments {
        let before = outcome(judgment, baseline, depth)?;
        let after = outcome(judgment, candidate, depth)?;
        let mut answers = Vec::new();
        for (position, id) in judgment.expected_ids.iter().enumerate() {
            answers.push(Answer {
                id: id.clone(),
                baseline: before.placements[position],
                candidate: after.placements[position],
            });
        }
        cases.push(Case {
            judgment: judgment.clone(),
            answers,
            baseline: before.metrics,
            candidate: after.metrics,
        });
    }
    Ok(cases)
}

/// Runs a judgment on one ranker. An entry's live successor counts for it.
fn outcome(judgment: &Judgment, ranker: &Ranker, depth: usize) -> Result<Outcome> {
    let hits = ranker.search(&judgment.query, &Filter::default(), depth)?;
    let mut placements = Vec::new();
    // Two ids that lead to one entry are one answer, and so is an unknown id that is repeated.
    let mut known = BTreeMap::new();
    let mut unknown = BTreeSet::new();
    for id in &judgment.expected_ids {
        let Ok(entry) = ranker.registry.find(id) else {
            unknown.insert(id);
            placements.push(Placement::NoSuchEntry);
            continue;
        };
        let live = entry.live().index();
        let placement = match hits.iter().position(|hit| hit.entry == live) {
            Some(position) => Placement::Ranked(position + 1),
            None => Placement::Unranked,
        };
        known.insert(live, placement);
        placements.push(placement);
    }
    let ranks: Vec<usize> = known
        .values()
        .copied()
        .filter_map(Placement::rank)
        .collect();
    Ok(Outcome {
        placements,
        metrics: Metrics::new(&ranks, known.len() + unknown.len(), depth),
    })
}

impl Placement {
    /// The entry's rank, if it has one.
    pub fn rank(self) -> Option<usize> {
        match self {
            Self::Ranked(rank) => Some(rank),
            Self::NoSuchEntry | Self::Unranked => None,
        }
    }
}

impl Answer {
    /// Whether neither side has such an entry.
    pub fn is_unknown(&self) -> bool {
        self.baseline == Placement::NoSuchEntry && self.candidate == Placement::NoSuchEntry
    }
}

impl Case {
    /// The first expected id that neither side has. It is a mistake in the judgment, and says
    /// nothing about search.
    pub fn unknown_id(&self) -> Option<&str> {
        let answer = self.answers.iter().find(|answer| answer.is_unknown())?;
        Some(&answer.id)
    }

    /// How the candidate compares with the baseline on this query.
    pub fn verdict(&self) -> Verdict {
        match self.unknown_id() {
            Some(_) => Verdict::Unreplayable,
            None => Verdict::of(&self.baseline, &self.candidate),
        }
    }

    /// The code for why the case is unreplayable, if it is.
    pub(super) fn reason(&self) -> Option<&'static str> {
        self.unknown_id().map(|_| "source_missing")
    }

    /// The words that complete "its answer …", for the answer that fell furthest.
    pub fn movement(&self) -> String {
        let furthest = self
            .answers
            .iter()
            .filter_map(|answer| Some((answer.baseline.rank()?, answer.candidate.rank())))
            .max_by_key(|&(before, after)| after.unwrap_or(usize::MAX).saturating_sub(before));
        match furthest {
            Some((before, Some(after))) => format!("falls from place {before} to {after}"),
            Some((before, None)) => format!("falls from place {before} out of the list"),
            None => "is not found".to_owned(),
        }
    }
}
