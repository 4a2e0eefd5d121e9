//! The index of all of an entry's words, weighed by BM25 over weighted fields.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::table::Table;
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field};
use crate::matcher;
use crate::registry::{EntryIndex, EntryRef, Registry};
use crate::search::tokens;

/// BM25's k1: how soon a repeated term stops gaining.
const SATURATION: f32 = 1.5;
/// BM25's b: how much a long text loses.
const LENGTH_EFFECT: f32 = 0.75;
/// What a term counts for in each of [`parts`].
const WEIGHTS: [f32; 6] = [2.0, 2.0, 2.0, 1.5, 1.0, 1.0];
/// Fewer entries than this say little about which words are common.
const MIN_ENTRIES: usize = 20;
const IMPACT_BITS: u32 = 7;

/// One entry that has a term, as the index stores it in a number.
#[derive(Clone, Copy)]
pub struct Posting {
    pub entry: EntryIndex,
    /// What the term counts for there, in hundredths.
    pub impact: u32,
}

/// The terms of some entries, with the weighted count of each in each entry.
#[derive(Default)]
struct Counts {
    ids: FxHashMap<String, usize>,
    by_term: Vec<Vec<(EntryIndex, f32)>>,
    /// The terms of the words that have been met, since stemming is the slow part.
    known_words: FxHashMap<String, Vec<usize>>,
}

impl Posting {
    pub fn unpack(number: u32) -> Self {
        Self {
            entry: EntryIndex((number >> IMPACT_BITS) as usize),
            impact: number % (1 << IMPACT_BITS),
        }
    }

    fn pack(self) -> u32 {
        ((self.entry.0 as u32) << IMPACT_BITS) | self.impact
    }
}

/// BM25's inverse document frequency, from 0 for a term in every entry to 1 for a term in one.
pub fn rarity(holders: usize, entries: usize) -> f64 {
    let entries = entries.max(MIN_ENTRIES) as f64;
    let idf = |holders: f64| (1.0 + (entries - holders + 0.5) / (holders + 0.5)).ln();
    idf(holders.max(1) as f64) / idf(1.0)
}

/// Each term's postings, in the order of the entries.
pub(super) fn index(registry: &Registry) -> Table {
    let entries: Vec<EntryRef> = registry.entries().collect();
    let averages = average_lengths(&entries);
    let share = entries.len().div_ceil(rayon::current_num_threads()).max(1);
    let shares: Vec<Counts> = entries
        .par_chunks(share)
        .map(|entries| Counts::of(entries, averages))
        .collect();

    let mut postings = FxHashMap::<String, Vec<u32>>::default();
    for counts in shares {
        for (term, id) in counts.ids {
            let packed = counts.by_term[id].iter().map(|&(entry, count)| {
                let impact = (100.0 * count / (count + SATURATION)).ceil() as u32;
                Posting { entry, impact }.pack()
            });
            postings.entry(term).or_default().extend(packed);
        }
    }
    Table::new(postings.into_iter().collect())
}

impl Counts {
    fn of(entries: &[EntryRef], averages: [f32; 6]) -> Self {
        let mut counts = Self::default();
        for entry in entries {
            for (part, texts) in parts(entry).iter().enumerate() {
                let relative_length = length(texts) as f32 / averages[part];
                let weight =
                    WEIGHTS[part] / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length);
                for text in texts {
                    tokens::words(&matcher::fold(text), |word, _| {
                        counts.add(word, entry.index(), weight)
                    });
                }
            }
        }
        counts
    }

    fn add(&mut self, word: &str, entry: EntryIndex, weight: f32) {
        let ids = match self.known_words.get(word) {
            Some(ids) => ids,
            None => {
                let ids = tokens::terms(word)
                    .into_iter()
                    .map(|term| self.id_of(term))
                    .collect();
                &*self.known_words.entry(word.to_owned()).or_insert(ids)
            }
        };
        for &id in ids {
            match self.by_term[id].last_mut() {
                Some((last, count)) if *last == entry => *count += weight,
                _ => self.by_term[id].push((entry, weight)),
            }
        }
    }

    fn id_of(&mut self, term: String) -> usize {
        let id = *self.ids.entry(term).or_insert(self.by_term.len());
        if id == self.by_term.len() {
            self.by_term.push(Vec::new());
        }
        id
    }
}

/// An entry's texts, in groups that count differently.
fn parts(entry: &Entry) -> [Vec<&str>; 6] {
    let mut topics = vec![entry.category()];
    topics.extend(entry.tags());
    if let Some(scope) = entry.node(Field::AppliesTo) {
        scope.scalars(&mut |_, text| topics.push(text));
    }
    let code = entry.fix_code().and_then(Node::text).unwrap_or_default();
    [
        entry.symptoms().chain(entry.list(Field::Aliases)).collect(),
        vec![entry.title()],
        topics,
        vec![entry.root_cause()],
        vec![entry.fix(), code],
        vec![entry.body_without_log()],
    ]
}

fn length(texts: &[&str]) -> usize {
    texts.iter().map(|text| text.len()).sum()
}

fn average_lengths(entries: &[EntryRef]) -> [f32; 6] {
    let mut totals = [0; 6];
    for entry in entries {
        for (total, texts) in totals.iter_mut().zip(parts(entry)) {
            *total += length(&texts);
        }
    }
    totals.map(|total| (total as f32 / entries.len() as f32).max(1.0))
}
