//! GNO's metrics, rounding and verdicts.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub precision_at_k: f64,
    pub recall_at_k: f64,
    pub f1_at_k: f64,
    pub mrr: f64,
    pub ndcg_at_k: f64,
}

/// In order of precedence: a run has the first verdict that any of its cases has.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Unreplayable,
    Regressed,
    Improved,
    Unchanged,
}

impl Verdict {
    pub fn recommendation(self) -> &'static str {
        match self {
            Self::Improved => "promote",
            Self::Regressed => "keep_baseline",
            Self::Unchanged | Self::Unreplayable => "manual_review",
        }
    }
}

impl Metrics {
    /// `places` are those of the relevant results within `depth`, from 1.
    pub fn new(places: &[usize], relevant: usize, depth: usize) -> Self {
        let gain = |place: usize| 1.0 / (place as f64 + 1.0).log2();
        let or_perfect = |value: f64| if relevant == 0 { 1.0 } else { value };
        let (precision, recall) = (
            places.len() as f64 / depth as f64,
            or_perfect(places.len() as f64 / relevant as f64),
        );
        let f1 = if precision + recall > 0.0 {
            2.0 * precision * recall / (precision + recall)
        } else {
            0.0
        };
        let mrr = or_perfect(places.iter().min().map_or(0.0, |&first| 1.0 / first as f64));
        let ndcg = or_perfect(
            places.iter().copied().map(gain).sum::<f64>()
                / (1..=relevant.min(depth)).map(gain).sum::<f64>(),
        );
        let [precision_at_k, recall_at_k, f1_at_k, mrr, ndcg_at_k] =
            [precision, recall, f1, mrr, ndcg].map(rounded);
        Self {
            precision_at_k,
            recall_at_k,
            f1_at_k,
            mrr,
            ndcg_at_k,
        }
    }

    /// The first of recall, nDCG and MRR that differs decides, with no tolerance.
    pub fn compare(&self, candidate: &Self) -> Verdict {
        let key = |metrics: &Self| (metrics.recall_at_k, metrics.ndcg_at_k, metrics.mrr);
        match key(candidate).partial_cmp(&key(self)) {
            Some(std::cmp::Ordering::Greater) => Verdict::Improved,
            Some(std::cmp::Ordering::Less) => Verdict::Regressed,
            _ => Verdict::Unchanged,
        }
    }
}

/// To four places as JavaScript's `toFixed` does it: on the exact value, with a tie going up.
fn rounded(value: f64) -> f64 {
    let digits = format!("{:.40}", value.abs()).replace('.', "");
    let fifths: u64 = digits[..digits.len() - 35].parse().unwrap_or(0);
    ((fifths + 5) / 10) as f64 / 10_000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_as_in_javascript() {
        assert_eq!(
            [1.0 / 32.0, 2.0 / 3.0, 1.0, 0.00015].map(rounded),
            [0.0313, 0.6667, 1.0, 0.0001]
        );
        let expected = Metrics {
            precision_at_k: 0.4,
            recall_at_k: 1.0,
            f1_at_k: 0.5714,
            mrr: 0.5,
            ndcg_at_k: 0.6509,
        };
        assert_eq!(Metrics::new(&[2, 4], 2, 5), expected);
    }
}
