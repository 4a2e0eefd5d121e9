//! Searching a text for every shape of credential.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickBuilder};
use regex::{Captures, Regex};

use super::heuristics::is_placeholder;
use super::pattern;
use super::shapes::{PRIVATE_KEY, SHAPES, Shape};
use crate::base::source::Span;

/// A credential in a text.
pub struct Secret {
    /// Where it is.
    pub span: Span,
    /// What a message calls it, such as `a GitHub token`.
    pub kind: &'static str,
}

/// The secrets of the released [`SHAPES`], as they are written. Fingerprints are computed over what
/// this leaves, so its answers must not change.
pub(super) fn find(text: &str) -> Vec<Secret> {
    static RELEASED: LazyLock<Scanner> =
        LazyLock::new(|| Scanner::new(SHAPES.iter().collect(), &AhoCorasick::builder()));
    merge_overlaps(RELEASED.scan(text))
}

/// Some shapes, with one searcher for all their clues.
pub(super) struct Scanner {
    shapes: Vec<(&'static Shape, OnceLock<Regex>)>,
    searcher: AhoCorasick,
    /// For each of the searcher's patterns, its shape's index.
    shape_of: Vec<usize>,
}

impl Scanner {
    /// A scanner that looks for clues as `builder` says.
    pub fn new(shapes: Vec<&'static Shape>, builder: &AhoCorasickBuilder) -> Self {
        let mut clues: Vec<&str> = Vec::new();
        let mut shape_of = Vec::new();
        for (index, shape) in shapes.iter().enumerate() {
            for clue in shape.clues {
                clues.push(clue);
                shape_of.push(index);
            }
        }
        Self {
            shapes: shapes
                .into_iter()
                .map(|shape| (shape, OnceLock::new()))
                .collect(),
            searcher: builder.build(clues).expect("a short list of literals"),
            shape_of,
        }
    }

    /// The secrets of each shape in turn, which may overlap.
    pub fn scan(&self, text: &str) -> Vec<Secret> {
        let mut secrets = Vec::new();
        let mut has_clue = vec![false; self.shapes.len()];
        for clue in self.searcher.find_overlapping_iter(text) {
            has_clue[self.shape_of[clue.pattern().as_usize()]] = true;
        }
        for (index, (shape, regex)) in self.shapes.iter().enumerate() {
            if has_clue[index] {
                let regex = regex.get_or_init(|| pattern::compile(shape.pattern));
                let matches = regex.captures_iter(text);
                secrets.extend(matches.filter_map(|found| confirm(shape, &found)));
            }
        }
        secrets
    }
}

/// The secret in a match of the shape's pattern, unless it only resembles one.
fn confirm(shape: &Shape, found: &Captures) -> Option<Secret> {
    let whole = found.get_match();
    let value = found.get(1).unwrap_or(whole);
    if !(shape.is_real)(whole.as_str(), value.as_str()) || is_placeholder(value.as_str()) {
        return None;
    }
    let mut span = value.range();
    if shape.kind == PRIVATE_KEY {
        span.start = whole.start();
    }
    Some(Secret {
        span,
        kind: shape.kind,
    })
}

/// The secrets in order, with those that overlap made one.
pub(super) fn merge_overlaps(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| secret.span.start);
    let mut merged: Vec<Secret> = Vec::new();
    for secret in secrets {
        match merged.last_mut() {
            Some(last) if secret.span.start < last.span.end => {
                last.span.end = last.span.end.max(secret.span.end);
            }
            _ => merged.push(secret),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_made_of_words_counts_in_a_variable() {
        assert_eq!(
            find(concat!("DB_PASSWORD=", "Summer2024Holidays1")).len(),
            1
        );
    }
}
