//! A text that is searched for: its error lines for the matcher, and its terms for ranking.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::tokens;
use crate::base::limits;
use crate::base::refusal::refuse;
use crate::matcher::{self, Line, Output, Role};

/// The numbers that ranking depends on. The site hands them to the browser.
#[derive(Serialize)]
pub struct Scoring {
    /// What a word counts for in a path, or in a line that is only near the error.
    pub weak_word: f64,
    /// What each term of an identifier counts for, times their number.
    pub identifier: f64,
    /// What a word gains each time its count in the query multiplies by e.
    pub repetition: f64,
    /// The count beyond which a word gains no more.
    pub max_repeats: f64,
    /// What an entry gains when the query names its category, as a trace names its library.
    pub category: f64,
    /// What the matcher's fit counts for beside the words.
    pub fit: f64,
    /// What it counts for in a line that is not marked as an error, as a share of that.
    pub unmarked_line: f64,
}

pub const SCORING: Scoring = Scoring {
    weak_word: 0.25,
    identifier: 1.5,
    repetition: 0.3,
    max_repeats: 8.0,
    category: 0.5,
    fit: 0.5,
    unmarked_line: 0.5,
};

/// A query, read once.
pub struct Query {
    pub output: Output,
    /// Each term once, in the order of first use.
    pub terms: Vec<Term>,
}

/// A term of a query.
pub struct Term {
    pub text: String,
    /// The word that it first came from.
    pub word: String,
    /// What it counts for at its best place.
    weight: f64,
    /// How often it stands outside paths and frames.
    count: f64,
}

impl Query {
    pub fn read(text: &str) -> Result<Self> {
        if text.len() > limits::QUERY.bytes {
            refuse!(
                "the query is larger than {}; give the lines around the error",
                limits::QUERY
            );
        }
        let output = Output::read(text);
        let mut terms = Terms::default();

        for passage in &output.passages {
            tokens::words(&matcher::fold(&passage.text), |word, is_path| {
                terms.add(word, is_path || passage.is_peripheral);
            });
        }
        Ok(Self {
            output,
            terms: terms.list,
        })
    }

    /// The lines that could be a known error, each once.
    pub fn lines_to_compare(&self) -> impl Iterator<Item = &Line> {
        let lines = &self.output.lines;
        let has_error = lines.iter().any(|line| line.role == Role::Error);
        let mut compared = FxHashSet::default();
        lines.iter().filter(move |&line| {
            // That the run failed is no answer, where a line says why.
            let is_beside_the_point = line.role == Role::Failure && has_error;
            !is_beside_the_point && compared.insert(line.signature.keys().collect::<Vec<_>>())
        })
    }

    /// Its words outside paths and frames, for a model to read.
    #[cfg(feature = "semantic")]
    pub fn significant_words(&self) -> String {
        let mut words = Vec::new();
        for passage in self
            .output
            .passages
            .iter()
            .filter(|passage| !passage.is_peripheral)
        {
            tokens::words(&passage.text, |word, is_path| {
                if !is_path {
                    words.push(word);
                }
            });
        }
        words.join(" ")
    }
}

impl Term {
    /// What the term counts for, with its repeats.
    pub fn weight(&self) -> f64 {
        self.weight * (1.0 + SCORING.repetition * self.count.clamp(1.0, SCORING.max_repeats).ln())
    }
}

#[derive(Default)]
struct Terms {
    list: Vec<Term>,
    positions: FxHashMap<String, usize>,
}

impl Terms {
    fn add(&mut self, word: &str, is_weak: bool) {
        let texts = tokens::terms(word);
        let share = (SCORING.identifier / texts.len() as f64).min(1.0);
        let weight = if is_weak {
            share * SCORING.weak_word
        } else {
            share
        };
        for text in texts {
            let position = *self
                .positions
                .entry(text.clone())
                .or_insert(self.list.len());
            if position == self.list.len() {
                self.list.push(Term {
                    text,
                    word: word.to_owned(),
                    weight: 0.0,
                    count: 0.0,
                });
            }
            let term = &mut self.list[position];
            term.weight = term.weight.max(weight);
            if !is_weak {
                term.count += 1.0;
            }
        }
    }
}
