//! How good one ranking is, computed and rounded exactly as GNO does it.

use serde::{Deserialize, Serialize};

/// The usual measures of a ranking's first K results, each from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub precision_at_k: f64,
    pub recall_at_k: f64,
    pub f1_at_k: f64,
    /// The reciprocal rank of the first relevant result.
    pub mrr: f64,
    /// The normalised discounted cumulative gain.
    pub ndcg_at_k: f64,
}

impl Metrics {
    /// Measures the first `depth` results for a query that has `relevant` right answers. `ranks`
    /// are those of the ones that were found, from 1.
    pub(super) fn new(ranks: &[usize], relevant: usize, depth: usize) -> Self {
        // Nothing can be missed where nothing is expected.
        let or_perfect = |value: f64| if relevant == 0 { 1.0 } else { value };
        let found = ranks.len() as f64;
        let precision = found / depth as f64;
        let recall = or_perfect(found / relevant as f64);
        let reciprocal_rank = ranks.iter().min().map_or(0.0, |&first| 1.0 / first as f64);
        let gain: f64 = ranks.iter().copied().map(gain_at).sum();
        let ideal_gain: f64 = (1..=relevant.min(depth)).map(gain_at).sum();
        Self {
            precision_at_k: rounded(precision),
            recall_at_k: rounded(recall),
            f1_at_k: rounded(harmonic_mean(precision, recall)),
            mrr: rounded(or_perfect(reciprocal_rank)),
            ndcg_at_k: rounded(or_perfect(gain / ideal_gain)),
        }
    }
}

/// What a relevant result is worth at this rank.
fn gain_at(rank: usize) -> f64 {
    1.0 / (rank as f64 + 1.0).log2()
}

fn harmonic_mean(a: f64, b: f64) -> f64 {
    if a + b > 0.0 {
        2.0 * a * b / (a + b)
    } else {
        0.0
    }
}

/// Rounds to four places as JavaScript's `toFixed` does: on the exact value, with a tie going up.
fn rounded(value: f64) -> f64 {
    let digits = format!("{:.40}", value.abs()).replace('.', "");
    let to_five_places: u64 = digits[..digits.len() - 35].parse().unwrap_or(0);
    ((to_five_places + 5) / 10) as f64 / 10_000.0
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
    }

    #[test]
    fn two_answers_are_measured_by_their_ranks() {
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
