//! Entries that say much the same, by the cosine of their titles, symptoms and causes.

use std::hash::BuildHasher;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::index::rarity;
use super::tokens;
use crate::entry::{Entry, Field, Status};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::{EntryIndex, EntryRef, Registry};
use crate::text::quote;

/// Below this likeness, two entries share little more than a topic's name.
const WORTH_LISTING: f32 = 0.12;
/// A report says nothing of the cause, so it is less like its entry than a copy of that is.
const WORTH_COMPARING: f32 = 0.3;
const WORTH_A_WARNING: f32 = 0.36;
const MAX_LISTED: usize = 3;
const MAX_SHARED_WORDS: usize = 5;
/// A longer word may be part of a secret, which must not come back in a message.
const MAX_QUOTED_WORD_BYTES: usize = 19;
/// Each comparison reads the whole registry, and nobody reviews an import of more for likeness.
const MAX_COMPARED: usize = 200;

/// A term, as its hash.
type TermHash = u32;

/// A registry, ready to say which of its entries are like a text.
pub struct Neighbours {
    registry: Arc<Registry>,
    /// For each entry, its distinct terms.
    terms: Vec<Vec<TermHash>>,
    /// Each term's squared rarity.
    weights: FxHashMap<TermHash, f32>,
}

/// An entry that is like the text that was asked about.
pub struct Near {
    pub entry: EntryIndex,
    /// From 0 for nothing in common to 1 for the same words.
    likeness: f32,
    /// The rarest words in common.
    shared: Vec<String>,
}

impl Near {
    /// Whether the entry is so like a report that a maintainer should compare the two.
    pub fn is_worth_comparing(&self) -> bool {
        self.likeness >= WORTH_COMPARING
    }
}

/// The terms of a text that is asked about, each with a word that has it.
type Words<'a> = FxHashMap<TermHash, &'a str>;

impl Neighbours {
    pub fn new(registry: Arc<Registry>) -> Self {
        // Stemming is the slow part, so each thread remembers the words that it has met.
        let entries = registry
            .par_entries()
            .with_min_len(registry.len() / rayon::current_num_threads());
        let terms: Vec<Vec<TermHash>> = entries
            .map_init(FxHashMap::default, |known, entry| {
                distinct_terms(entry.entry(), known)
            })
            .collect();
        let mut holders = FxHashMap::<TermHash, usize>::default();
        for &term in terms.iter().flatten() {
            *holders.entry(term).or_default() += 1;
        }
        let weights = holders
            .into_iter()
            .map(|(term, count)| (term, rarity(count, terms.len()).powi(2) as f32));
        Self {
            registry,
            weights: weights.collect(),
            terms,
        }
    }

    /// The live entries closest to an entry, other than itself.
    pub fn of(&self, entry: &Entry) -> Vec<Near> {
        self.closest(texts(entry), Some(entry))
    }

    /// The live entries closest to these texts, other than `own`.
    pub fn closest<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
        own: Option<&Entry>,
    ) -> Vec<Near> {
        let mut words = Words::default();
        for text in texts {
            tokens::words(text, |word, _| {
                words.extend(hashes(word).into_iter().map(|term| (term, word)))
            });
        }
        let size = self.weight_of(words.keys());
        let candidates = self.registry.par_entries().filter_map(|entry| {
            let likeness = self.likeness(entry.index(), &words, size)?;
            let is_own =
                own.is_some_and(|own| own.id() == entry.id() || own.path() == entry.path());
            (!is_own && !entry.status().is_withdrawn()).then_some((entry.index(), likeness))
        });
        let mut candidates: Vec<(EntryIndex, f32)> = candidates.collect();
        candidates.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let listed = candidates.into_iter().take(MAX_LISTED);
        listed
            .map(|(entry, likeness)| Near {
                entry,
                likeness,
                shared: self.shared_words(entry, &words),
            })
            .collect()
    }

    /// The cosine of an entry and words of this `size`, if it is worth listing.
    fn likeness(&self, entry: EntryIndex, words: &Words, size: f32) -> Option<f32> {
        let terms = &self.terms[entry.0];
        let shared = self.weight_of(terms.iter().filter(|term| words.contains_key(term)));
        // The entry's size is at least what is shared, which rules most out before it is summed.
        if shared <= WORTH_LISTING.powi(2) * size {
            return None;
        }
        let likeness = shared / (size * self.weight_of(terms)).sqrt();
        (likeness >= WORTH_LISTING).then_some(likeness)
    }

    fn shared_words(&self, entry: EntryIndex, words: &Words) -> Vec<String> {
        let mut weighted = Vec::new();
        for term in &self.terms[entry.0] {
            if let Some(&word) = words.get(term) {
                weighted.push((self.weight_of([term]), word));
            }
        }
        weighted.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mut shared: Vec<String> = Vec::new();
        for (_, word) in weighted {
            if shared.len() < MAX_SHARED_WORDS && !shared.iter().any(|known| known == word) {
                shared.push(word.to_owned());
            }
        }
        shared
    }

    /// A term that no entry has is as rare as can be.
    fn weight_of<'t>(&self, terms: impl IntoIterator<Item = &'t TermHash>) -> f32 {
        terms
            .into_iter()
            .map(|term| self.weights.get(term).copied().unwrap_or(1.0))
            .sum()
    }
}

/// A warning for each entry that a change adds or rewords, and that is close to another.
pub fn similar_entries(base: &Registry, head: &Arc<Registry>) -> Vec<Finding> {
    let changed: Vec<EntryRef> = head
        .par_entries()
        .filter(|entry| is_reworded(entry, base))
        .collect();
    if changed.is_empty() {
        return Vec::new();
    }
    let neighbours = Neighbours::new(head.clone());
    let mut findings = Vec::new();
    for entry in changed.into_iter().take(MAX_COMPARED) {
        if let Some(near) = neighbours.of(&entry).first()
            && near.likeness >= WORTH_A_WARNING
        {
            findings.push(warning(entry, near));
        }
    }
    findings
}

fn is_reworded(entry: &Entry, base: &Registry) -> bool {
    !base.holds(entry)
        && entry.status() == Status::Active
        && base
            .by_id(entry.id())
            .is_none_or(|old| !texts(&old).eq(texts(entry)))
}

fn warning(entry: EntryRef, near: &Near) -> Finding {
    let other = entry.registry().get(near.entry);
    let common = entry
        .symptoms()
        .find(|symptom| other.symptoms().any(|theirs| theirs == *symptom));
    let message = match common {
        Some(symptom) => format!("{} has the same symptom, {}", other.path(), quote(symptom)),
        None => {
            let words = near.shared.iter();
            let words = words.filter(|word| word.len() <= MAX_QUOTED_WORD_BYTES);
            let words: Vec<String> = words.map(|word| quote(word)).collect();
            format!(
                "this is close to {} ({:.0}% alike): both speak of {}",
                other.path(),
                near.likeness * 100.0,
                words.join(", ")
            )
        }
    };
    let help =
        "if it is the same trap, add to that entry or supersede it; if not, say what differs";
    Finding::new(
        Rule::SimilarEntry,
        &entry.source,
        entry.span(Field::Title),
        message,
        help,
    )
}

/// The texts that say what an entry is about.
fn texts(entry: &Entry) -> impl Iterator<Item = &str> {
    entry
        .symptoms()
        .chain([entry.title(), entry.root_cause()])
        .filter(|text| !text.starts_with("TODO"))
}

fn distinct_terms<'e>(
    entry: &'e Entry,
    known: &mut FxHashMap<&'e str, Vec<TermHash>>,
) -> Vec<TermHash> {
    let mut terms = Vec::with_capacity(64);
    for text in texts(entry) {
        tokens::words(text, |word, _| {
            terms.extend_from_slice(known.entry(word).or_insert_with(|| hashes(word)))
        });
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn hashes(word: &str) -> Vec<TermHash> {
    tokens::terms(word)
        .iter()
        .map(|term| FxBuildHasher.hash_one(term) as TermHash)
        .collect()
}
