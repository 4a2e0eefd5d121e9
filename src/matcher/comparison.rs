//! Whether a line is the error that a symptom gives, and why.

use std::fmt;

use super::align::align;
use super::rewording::{self, is_reworded};
use super::signature::Signature;
use super::symptom::{Symptom, Term};
use super::token::{Kind, RECOGNISABLE, SPECIFIC, Token};

/// The share of a symptom that a line must repeat.
const MIN_SHARE: f64 = 0.8;
/// The share of a line that a brief symptom must account for.
const MIN_LINE_SHARE: f64 = 0.75;

/// A longer passage that differs is another way of putting it, rather than another word.
const MAX_REPLACED: usize = 3;

/// How a line and a symptom compare.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub verdict: Verdict,
    /// How much of the symptom the line repeats, from 0 to 1.
    pub share: f64,
    /// How well the two fit, for ranking. It grows with what agrees, and with its share.
    pub fit: f64,
}

/// Whether two errors are the same, or why not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The words that decide the problem agree.
    Same,
    /// The symptom turns on this word, and the line lacks it or has another in its place.
    DiffersIn(String),
    /// The line repeats only part of the symptom.
    Partial,
    /// What agrees is too general to identify an error.
    TooGeneral,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Same => f.write_str("the deciding words agree"),
            Self::DiffersIn(word) => write!(f, "the errors differ in `{word}`"),
            Self::Partial => f.write_str("only part of the symptom is there"),
            Self::TooGeneral => f.write_str("what agrees is too general"),
        }
    }
}

/// What a comparison has found so far.
#[derive(Default)]
struct Tally {
    agreeing: f64,
    /// The symptom's words that the line lacks, and half of those that the line puts among them.
    disagreeing: f64,
    /// The symptom's class or code, where the line has none.
    unconfirmed: f64,
    /// The line's words outside the part that agrees.
    beyond: f64,
    /// The first deciding word that differs.
    difference: Option<String>,
    /// The words, classes and codes in whose place the line has another.
    replaced: Vec<Token>,
}

/// Compares a line with a symptom.
pub fn compare(symptom: &Symptom, line: &Signature) -> Comparison {
    let mut tally = Tally::default();
    tally.compare_words(symptom, line);
    tally.compare_anchors(symptom, line);

    let share = tally.agreeing / (tally.agreeing + tally.disagreeing).max(f64::MIN_POSITIVE);
    let verdict = if symptom.is_too_general() {
        Verdict::TooGeneral
    } else if symptom.is_retold && !tally.is_contradicted_by(line) && is_reworded(symptom, line) {
        Verdict::Same
    } else if let Some(word) = &tally.difference {
        Verdict::DiffersIn(word.clone())
    } else if share < MIN_SHARE {
        Verdict::Partial
    } else if tally.identifies(symptom, line) {
        Verdict::Same
    } else {
        Verdict::TooGeneral
    };
    // Of two symptoms that a line fits, the one with less left over is the likelier.
    let whole_share = tally.agreeing
        / (tally.agreeing + tally.disagreeing + tally.unconfirmed).max(f64::MIN_POSITIVE);
    Comparison {
        verdict,
        share,
        fit: tally.agreeing * whole_share * whole_share,
    }
}

impl Tally {
    /// Classes and codes may stand anywhere, and tools often leave them out. So one that the line
    /// lacks counts only if the line has another of its kind.
    fn compare_anchors(&mut self, symptom: &Symptom, line: &Signature) {
        // Languages rename and wrap their classes, but seldom give two errors one whole message.
        let has_whole_message = self.agreeing >= SPECIFIC && self.disagreeing == 0.0;
        for kind in [Kind::Class, Kind::Code, Kind::Errno] {
            let mut own = symptom
                .terms
                .iter()
                .filter(|term| term.token.kind == kind)
                .peekable();
            let Some(first) = own.peek().map(|term| &term.token) else {
                continue;
            };
            let mut others = line.tokens.iter().filter(|token| token.kind == kind);
            if own.any(|term| {
                line.tokens
                    .iter()
                    .any(|token| token.key() == term.token.key())
            }) {
                self.agreeing += kind.weight();
            } else if others.next().is_some() && !(kind == Kind::Class && has_whole_message) {
                self.disagreeing += kind.weight();
                self.differ_in(&first.text);
                self.replaced.push(first.clone());
            } else {
                self.unconfirmed += 1.0;
            }
        }
    }

    fn compare_words(&mut self, symptom: &Symptom, line: &Signature) {
        let terms: Vec<&Term> = symptom
            .terms
            .iter()
            .filter(|term| !term.token.kind.is_anchor())
            .collect();
        let tokens: Vec<&Token> = line
            .tokens
            .iter()
            .filter(|token| !token.kind.is_anchor())
            .collect();
        let mut next_term = 0;
        let mut next_token = 0;
        for (position, (term, token)) in align(&terms, &tokens).into_iter().enumerate() {
            let missing = &terms[next_term..term];
            let others = &tokens[next_token..token];
            if position == 0 {
                self.compare_start(missing, others, symptom.label_length);
            } else {
                self.compare_gap(missing, others);
            }
            self.agreeing += terms[term].weight();
            next_term = term + 1;
            next_token = token + 1;
        }
        let rest = &tokens[next_token..];
        self.compare_edge(&terms[next_term..], rest, rest.first());
    }

    /// A line may lack the symptom's label, but not have another word in its place.
    fn compare_start(&mut self, mut missing: &[&Term], others: &[&Token], label_length: usize) {
        let is_label = label_length > 0 && missing.len() == label_length;
        if is_label && others.last().is_none_or(|token| token.kind != Kind::Word) {
            self.unconfirmed += 1.0;
            missing = &[];
        }
        self.compare_edge(missing, others, others.last());
    }

    /// What stands before the first word that agrees, or after the last. The line may hold
    /// anything there, so only its `nearest` token can stand in for the symptom's.
    fn compare_edge(&mut self, missing: &[&Term], others: &[&Token], nearest: Option<&&Token>) {
        self.beyond += weight(others);
        self.miss(
            missing,
            nearest.map(std::slice::from_ref).unwrap_or_default(),
        );
    }

    /// What stands between two words that agree.
    fn compare_gap(&mut self, missing: &[&Term], others: &[&Token]) {
        self.miss(missing, others);
        if missing.iter().any(|term| term.token.kind.is_variable()) {
            return;
        }
        let missing_weight: f64 = missing.iter().map(|term| term.weight()).sum();
        self.disagreeing += (weight(others) - missing_weight).max(0.0) / 2.0;
        if let Some(negation) = others.iter().find(|token| token.is_negation())
            && !missing.iter().any(|term| term.token.is_negation())
        {
            self.differ_in(&negation.text);
        }
    }

    /// Counts the terms that the line lacks, where it has `others` instead.
    fn miss(&mut self, missing: &[&Term], others: &[&Token]) {
        let has_other_word = others
            .iter()
            .any(|token| matches!(token.kind, Kind::Word | Kind::Common));
        for term in missing {
            self.disagreeing += term.weight();
            let decides = match term.token.kind {
                _ if term.token.is_negation() => !others.iter().any(|token| token.is_negation()),
                // Where the line has a name or a value, a plain word was its stand-in.
                Kind::Word => has_other_word,
                Kind::Common => term.is_deciding && has_other_word,
                Kind::Name | Kind::Status => term.is_deciding && !others.is_empty(),
                _ => term.is_deciding,
            };
            if decides {
                self.differ_in(&term.token.text);

                if term.token.kind == Kind::Word && missing.len().max(others.len()) <= MAX_REPLACED
                {
                    self.replaced.push(term.token.clone());
                }
            }
        }
    }

    fn differ_in(&mut self, word: &str) {
        self.difference.get_or_insert_with(|| word.to_owned());
    }

    /// Whether the line has replaced a word, and does not have it elsewhere.
    fn is_contradicted_by(&self, line: &Signature) -> bool {
        self.replaced
            .iter()
            .any(|replaced| !rewording::has(line, replaced))
    }

    /// Whether what agrees is enough to tell this error from others.
    fn identifies(&self, symptom: &Symptom, line: &Signature) -> bool {
        if self.agreeing >= SPECIFIC {
            return true;
        }
        // A code such as `ECONNREFUSED` only repeats its message, so the message will do alone.
        let has_errno = symptom
            .terms
            .iter()
            .any(|term| term.token.kind == Kind::Errno);
        if has_errno && self.agreeing >= RECOGNISABLE && self.disagreeing == 0.0 {
            return true;
        }
        if symptom.is_bare_class() {
            // Two languages, or two libraries, may each have a class of one name.
            let class = &symptom.terms[0].token;
            return line
                .tokens
                .iter()
                .any(|token| token.text == class.text || token.text == class.key());
        }
        let is_whole_line = self.agreeing / (self.agreeing + self.beyond) >= MIN_LINE_SHARE;
        let is_confirmed = self.unconfirmed == 0.0 || self.agreeing >= RECOGNISABLE;
        self.disagreeing == 0.0 && is_whole_line && is_confirmed
    }
}

fn weight(tokens: &[&Token]) -> f64 {
    tokens.iter().map(|token| token.weight()).sum()
}
