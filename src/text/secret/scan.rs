//! Searching a text for every shape of credential.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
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

/// The secrets in a text, in order and without overlaps.
///
/// Placeholders, commit ids and digests are not secrets.
pub fn find(text: &str) -> Vec<Secret> {
    static CLUES: LazyLock<Clues> = LazyLock::new(Clues::new);
    static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];

    let has_clue = CLUES.shapes_in(text);
    let mut secrets = Vec::new();
    for (index, shape) in SHAPES.iter().enumerate() {
        if has_clue[index] {
            let regex = PATTERNS[index].get_or_init(|| pattern::compile(shape.pattern));
            let matches = regex.captures_iter(text);
            secrets.extend(matches.filter_map(|found| confirm(shape, &found)));
        }
    }
    merge_overlaps(secrets)
}

/// The clues of all shapes, which one pass over a text looks for.
struct Clues {
    searcher: AhoCorasick,
    /// For each of the searcher's patterns, its shape's index in [`SHAPES`].
    shape_of: Vec<usize>,
}

impl Clues {
    fn new() -> Self {
        let mut clues: Vec<&str> = Vec::new();
        let mut shape_of = Vec::new();
        for (index, shape) in SHAPES.iter().enumerate() {
            for clue in shape.clues {
                clues.push(clue);
                shape_of.push(index);
            }
        }
        let searcher = AhoCorasick::new(clues).expect("a short list of literals");
        Self { searcher, shape_of }
    }

    /// For each shape, whether the text holds one of its clues.
    fn shapes_in(&self, text: &str) -> [bool; SHAPES.len()] {
        let mut has_clue = [false; SHAPES.len()];
        // Most texts have none, and looking for any one is quicker than listing all.
        if !self.searcher.is_match(text) {
            return has_clue;
        }
        for clue in self.searcher.find_overlapping_iter(text) {
            has_clue[self.shape_of[clue.pattern().as_usize()]] = true;
        }
        has_clue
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

fn merge_overlaps(mut secrets: Vec<Secret>) -> Vec<Secret> {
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
