//! What a replay concludes, about one query and about them all.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use super::metrics::Metrics;

/// How the candidate compares with the baseline.
///
/// They sort by precedence: a replay has the first verdict that any of its cases has.
#[derive(Clone, Copy, Debug, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The two could not be compared.
    Unreplayable,
    Regressed,
    Improved,
    Unchanged,
}

/// What to do about the candidate.
#[derive(Clone, Copy, Debug, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Recommendation {
    Promote,
    KeepBaseline,
    ManualReview,
}

/// The outcome of a whole replay, under the names that its document has for it.
#[derive(Clone, Serialize)]
pub struct Conclusion {
    pub verdict: Verdict,
    /// The code for why it is unreplayable. Another tool's replay may have any.
    pub reason: Option<String>,
    pub recommendation: Recommendation,
}

impl Verdict {
    /// Compares two rankings. The first of recall, nDCG and MRR that differs decides, with no tolerance.
    pub(super) fn of(baseline: &Metrics, candidate: &Metrics) -> Self {
        let key = |metrics: &Metrics| [metrics.recall_at_k, metrics.ndcg_at_k, metrics.mrr];
        match key(candidate).partial_cmp(&key(baseline)) {
            Some(Ordering::Greater) => Self::Improved,
            Some(Ordering::Less) => Self::Regressed,
            Some(Ordering::Equal) | None => Self::Unchanged,
        }
    }
}

impl Conclusion {
    /// The conclusion that has this verdict.
    pub(super) fn new(verdict: Verdict, reason: Option<String>) -> Self {
        let recommendation = match verdict {
            Verdict::Improved => Recommendation::Promote,
            Verdict::Regressed => Recommendation::KeepBaseline,
            Verdict::Unchanged | Verdict::Unreplayable => Recommendation::ManualReview,
        };
        Self {
            verdict,
            reason,
            recommendation,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unreplayable => "unreplayable",
            Self::Regressed => "regressed",
            Self::Improved => "improved",
            Self::Unchanged => "unchanged",
        })
    }
}

impl fmt::Display for Recommendation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Promote => "promote",
            Self::KeepBaseline => "keep baseline",
            Self::ManualReview => "manual review",
        })
    }
}
