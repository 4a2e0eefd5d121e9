//! Lining a symptom up with a line, to see where they agree and what stands between.

use super::symptom::Term;
use super::token::{Kind, Token};

/// What each token of the line costs that lies between two that agree. It keeps an alignment from
/// gathering words from all over a long line.
const SKIP_COST: f64 = 0.125;
/// What a variable token gains by agreeing, so that it is lined up where it can be.
const VARIABLE_GAIN: f64 = 0.125;

/// The positions in the symptom and in the line of the tokens that agree, in order.
///
/// It is the best local alignment, in which leaving out a term costs only that term.
pub(super) fn align(terms: &[&Term], tokens: &[&Token]) -> Vec<(usize, usize)> {
    let width = tokens.len() + 1;
    let mut scores = vec![0.0_f64; (terms.len() + 1) * width];
    for (row, term) in (1..).zip(terms) {
        for (column, token) in (1..).zip(tokens) {
            let cell = row * width + column;
            let paired = gain(term, token).map_or(0.0, |gain| scores[cell - width - 1] + gain);
            scores[cell] = paired
                .max(scores[cell - width])
                .max(scores[cell - 1] - SKIP_COST);
        }
    }

    let mut row = terms.len();
    let last_row = &scores[row * width..];
    let best = last_row.iter().copied().fold(0.0, f64::max);
    let mut column = last_row
        .iter()
        .position(|&score| score == best)
        .unwrap_or(0);
    let mut pairs = Vec::new();
    while scores[row * width + column] > 0.0 {
        let cell = row * width + column;
        let paired =
            gain(terms[row - 1], tokens[column - 1]).map(|gain| scores[cell - width - 1] + gain);
        if paired == Some(scores[cell]) {
            row -= 1;
            column -= 1;
            if terms[row].token.kind != Kind::Slot {
                pairs.push((row, column));
            }
        } else if scores[cell - width] == scores[cell] {
            row -= 1;
        } else {
            column -= 1;
        }
    }
    pairs.reverse();
    pairs
}

/// What pairing the two gains, if they pair. Every gain is a multiple of an eighth, so sums are exact.
fn gain(term: &Term, token: &Token) -> Option<f64> {
    if term.token.kind == Kind::Slot {
        // Slots do not agree, but a long row of numbers or dots in both must not part the words around it.
        return (token.kind == Kind::Slot).then_some(0.0);
    }
    let agrees = term.token.key() == token.key();
    agrees.then(|| term.weight().max(VARIABLE_GAIN))
}
