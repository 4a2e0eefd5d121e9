//! What a replay comes to, whether it was run here or read from a document.

use super::case::Case;
use super::metrics::Metrics;
use super::verdict::{Conclusion, Verdict};

/// The result of each case, and of the whole.
pub struct Summary {
    /// In the order of the cases.
    pub rows: Vec<Row>,
    pub conclusion: Conclusion,
}

/// The result of one case.
pub struct Row {
    /// The query or, since a document holds no queries, the case's id.
    pub label: String,
    pub verdict: Verdict,
    /// The code for why the case is unreplayable.
    pub reason: Option<String>,
    pub baseline: Side,
    pub candidate: Side,
}

/// How one side did on a case.
pub struct Side {
    /// The rank of the first relevant result, if there is one.
    pub first_rank: Option<usize>,
    pub metrics: Metrics,
}

impl Summary {
    /// Sums up cases that were run here.
    pub fn of(cases: &[Case]) -> Self {
        Self::new(cases.iter().map(Row::of).collect(), None)
    }

    /// Concludes from the rows. A replay that failed as a whole has none, but only a `failure`.
    pub(super) fn new(rows: Vec<Row>, failure: Option<String>) -> Self {
        let conclusion = match rows.iter().min_by_key(|row| row.verdict) {
            Some(row) if row.verdict == Verdict::Unreplayable => {
                Conclusion::new(row.verdict, row.reason.clone())
            }
            Some(row) => Conclusion::new(row.verdict, None),
            None if failure.is_some() => Conclusion::new(Verdict::Unreplayable, failure),
            None => Conclusion::new(Verdict::Unchanged, None),
        };
        Self { rows, conclusion }
    }

    /// How many cases have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows
            .iter()
            .filter(|row| row.verdict == verdict)
            .count()
    }
}

impl Row {
    fn of(case: &Case) -> Self {
        let before = case
            .answers
            .iter()
            .filter_map(|answer| answer.baseline.rank());
        let after = case
            .answers
            .iter()
            .filter_map(|answer| answer.candidate.rank());
        Self {
            label: case.judgment.query.clone(),
            verdict: case.verdict(),
            reason: case.reason().map(str::to_owned),
            baseline: Side {
                first_rank: before.min(),
                metrics: case.baseline,
            },
            candidate: Side {
                first_rank: after.min(),
                metrics: case.candidate,
            },
        }
    }
}
