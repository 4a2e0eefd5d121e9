//! Recognising an error that its entry retells, in other forms of its words and another order.

use rustc_hash::FxHashSet;

use super::signature::Signature;
use super::symptom::{Symptom, Term};
use super::token::{Kind, Token};

/// The share of a retold symptom that a line must have, in any order.
pub(super) const MIN_SHARE: f64 = 0.75;
/// How many of those must be words or names of its own.
const MIN_DISTINCTIVE: usize = 3;
/// Two words that start with so many letters in common are forms of one.
const STEM_LENGTH: usize = 6;

/// Whether a line has most of a symptom's words, and all that cannot be put another way.
pub(super) fn is_reworded(symptom: &Symptom, line: &Signature) -> bool {
    // "No running loop" is not "loop already running". Naming an exception is a way to say "not".
    let is_negative = |term: &Term| term.token.is_negation() || term.token.kind == Kind::Class;
    if line.tokens.iter().any(Token::is_negation) && !symptom.terms.iter().any(is_negative) {
        return false;
    }
    let mut seen = FxHashSet::default();
    let mut total = 0.0;
    let mut agreeing = 0.0;
    // Without their order, common words and values are no evidence.
    let mut distinctive = 0;
    for term in &symptom.terms {
        if matches!(term.token.kind, Kind::Filler | Kind::Slot) || !seen.insert(term.token.key()) {
            continue;
        }
        let is_present = has(line, &term.token);
        // A file's name may be only an example, but one that the line has too is evidence.
        let weight = if is_present && term.token.kind == Kind::File {
            Kind::Name.weight()
        } else {
            term.weight()
        };
        total += weight;
        if is_present {
            agreeing += weight;
            if matches!(
                term.token.kind,
                Kind::Word | Kind::Name | Kind::Class | Kind::File
            ) {
                distinctive += 1;
            }
        } else if weight > 0.0 && is_literal(term) {
            return false;
        }
    }
    distinctive >= MIN_DISTINCTIVE && agreeing / total >= MIN_SHARE
}

/// Whether nobody would put a term another way, or leave it out.
fn is_literal(term: &Term) -> bool {
    term.token.is_negation() || !matches!(term.token.kind, Kind::Word | Kind::Common)
}

/// Whether a line has a token anywhere, in any of its forms.
pub(super) fn has(line: &Signature, wanted: &Token) -> bool {
    let mut tokens = line.tokens.iter();
    if wanted.is_negation() {
        return tokens.any(Token::is_negation);
    }
    if tokens.any(|token| is_form_of(token, wanted)) {
        return true;
    }
    // People write `file_path` for a message's "file path".
    let Some((first, second)) = wanted.key().split_once('_') else {
        return false;
    };
    line.tokens
        .windows(2)
        .any(|pair| pair[0].text == first && pair[1].key() == second)
}

fn is_form_of(token: &Token, wanted: &Token) -> bool {
    if token.key() == wanted.key() {
        return true;
    }
    let stem = wanted
        .text
        .get(..STEM_LENGTH)
        .filter(|stem| stem.is_ascii());
    wanted.kind == Kind::Word
        && token.kind == Kind::Word
        && stem.is_some_and(|stem| token.text.starts_with(stem))
}
