//! Entries that say much the same: the cosine of their titles, symptoms and causes.

use std::hash::BuildHasher;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::index::rarity;
use super::tokens;
use crate::entry::{Entry, Status};
use crate::finding::Finding;
use crate::finding::rule::Rule;
use crate::registry::Registry;
use crate::text::quote;

/// Below this, two entries share little more than a topic's name.
const WORTH_LISTING: f32 = 0.12;
const WORTH_A_WARNING: f32 = 0.36;
const LISTED: usize = 3;
/// Each comparison reads the whole registry, and nobody reviews an import of more for likeness.
const MAX_COMPARED: usize = 200;

pub struct Neighbours {
    registry: Arc<Registry>,
    /// For each entry, the hashes of its terms, sorted.
    terms: Vec<Vec<u32>>,
    /// Each term's squared rarity.
    weights: FxHashMap<u32, f32>,
}

pub struct Near {
    pub entry: usize,
    likeness: f32,
    /// The rarest words in common.
    shared: Vec<String>,
}

fn texts(entry: &Entry) -> impl Iterator<Item = &str> {
    entry
        .symptoms()
        .chain([entry.title(), entry.root_cause()])
        .filter(|text| !text.starts_with("TODO"))
}

fn hashes(word: &str) -> Vec<u32> {
    tokens::terms(word)
        .iter()
        .map(|term| FxBuildHasher.hash_one(term) as u32)
        .collect()
}

impl Neighbours {
    pub fn new(registry: Arc<Registry>) -> Self {
        let part = |entries: &[Arc<Entry>]| {
            let (mut known, mut holders) = (
                FxHashMap::<&str, Vec<u32>>::default(),
                FxHashMap::<u32, f32>::default(),
            );
            let mut all = Vec::with_capacity(entries.len());
            for entry in entries {
                let mut terms = Vec::with_capacity(64);
                texts(entry).for_each(|text| {
                    tokens::words(text, |word, _| {
                        terms.extend_from_slice(known.entry(word).or_insert_with(|| hashes(word)))
                    })
                });
                terms.sort_unstable();
                terms.dedup();
                terms
                    .iter()
                    .for_each(|&term| *holders.entry(term).or_default() += 1.0);
                all.push(terms);
            }
            (all, holders)
        };
        let size = registry
            .entries
            .len()
            .div_ceil(rayon::current_num_threads())
            .max(1);
        let (mut terms, mut weights) = (Vec::new(), FxHashMap::<u32, f32>::default());
        for (all, holders) in registry
            .entries
            .par_chunks(size)
            .map(part)
            .collect::<Vec<_>>()
        {
            terms.extend(all);
            holders
                .into_iter()
                .for_each(|(term, count)| *weights.entry(term).or_default() += count);
        }
        weights
            .values_mut()
            .for_each(|weight| *weight = rarity(*weight as usize, terms.len()).powi(2));
        Self {
            registry,
            terms,
            weights,
        }
    }

    /// The closest to an entry, other than itself and those it is chained to.
    pub fn of(&self, entry: &Entry) -> Vec<Near> {
        self.closest(texts(entry), Some(entry))
    }

    pub fn closest<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
        own: Option<&Entry>,
    ) -> Vec<Near> {
        let mut words = FxHashMap::<u32, &str>::default();
        texts.for_each(|text| {
            tokens::words(text, |word, _| {
                words.extend(hashes(word).into_iter().map(|term| (term, word)))
            })
        });
        let weight = |term: &u32| self.weights.get(term).copied().unwrap_or(1.0);
        let own_size: f32 = words.keys().map(weight).sum();
        let likeness = |(index, terms): (usize, &Vec<u32>)| {
            let shared: f32 = terms
                .iter()
                .filter(|term| words.contains_key(term))
                .map(weight)
                .sum();
            // The other's size is at least what is shared, which rules most entries out before it is summed.
            let likeness = if shared > WORTH_LISTING.powi(2) * own_size {
                shared / (own_size * terms.iter().map(weight).sum::<f32>()).sqrt()
            } else {
                0.0
            };
            let other = &self.registry.entries[index];
            let is_other = || {
                own.is_none_or(|own| own.id() != other.id() && own.path() != other.path())
                    && !matches!(other.status(), Status::Superseded | Status::Retired)
            };
            (likeness >= WORTH_LISTING && is_other()).then_some((index, likeness))
        };
        let mut found: Vec<(usize, f32)> = self
            .terms
            .par_iter()
            .enumerate()
            .filter_map(likeness)
            .collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        let near = |(entry, likeness): (usize, f32)| {
            let mut shared: Vec<(f32, &str)> = self.terms[entry]
                .iter()
                .filter_map(|term| Some((weight(term), *words.get(term)?)))
                .collect();
            shared.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
            let mut seen = rustc_hash::FxHashSet::default();
            Near {
                entry,
                likeness,
                shared: shared
                    .into_iter()
                    .filter(|(_, word)| seen.insert(*word))
                    .take(5)
                    .map(|(_, word)| word.to_owned())
                    .collect(),
            }
        };
        found.into_iter().take(LISTED).map(near).collect()
    }
}

/// A warning for each entry that the change adds or rewords, and that is close to another.
pub fn similar_entries(base: &Registry, head: &Arc<Registry>) -> Vec<Finding> {
    let is_reworded = |entry: &&Arc<Entry>| {
        !base.holds(entry)
            && entry.status() == Status::Active
            && base
                .by_id(entry.id())
                .is_none_or(|old| !texts(&old).eq(texts(entry)))
    };
    let changed: Vec<&Arc<Entry>> = head.entries.par_iter().filter(is_reworded).collect();
    if changed.is_empty() {
        return Vec::new();
    }
    let neighbours = Neighbours::new(head.clone());
    let warning = |entry: &&Arc<Entry>| {
        let near = neighbours
            .of(entry)
            .into_iter()
            .next()
            .filter(|near| near.likeness >= WORTH_A_WARNING)?;
        let other = &head.entries[near.entry];
        let why = match entry
            .symptoms()
            .find(|symptom| other.symptoms().any(|own| own == *symptom))
        {
            Some(symptom) => format!("both have the symptom {}", quote(symptom)),
            // A word of a secret must not come back this way.
            None => format!(
                "both speak of {}",
                near.shared
                    .iter()
                    .filter(|word| word.len() < 20)
                    .map(|word| quote(word))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        };
        let span = entry.node("title").map_or(0..0, |title| title.span.clone());
        let message = format!(
            "this is close to {} ({:.0}% alike): {why}",
            other.path(),
            near.likeness * 100.0
        );
        Some(Finding::new(
            Rule::SimilarEntry,
            &entry.source,
            span,
            message,
            "if it is the same trap, add to that entry or supersede it; if not, say what differs",
        ))
    };
    changed
        .iter()
        .take(MAX_COMPARED)
        .filter_map(warning)
        .collect()
}
