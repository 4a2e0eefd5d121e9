//! BM25 over weighted fields, and how much of a symptom a query repeats.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::tokens;
use crate::entry::{Entry, Field};
use crate::registry::Registry;

/// The numbers that ranking depends on. The site hands them to the browser.
#[derive(Serialize)]
pub struct Scoring {
    /// What a word in a stack frame or a path counts for.
    pub weak_word: f32,
    /// What each term of an identifier counts for, times their number.
    pub identifier: f32,
    /// What a word gains each time its count in the query multiplies by e.
    pub repetition: f32,
    /// What an entry gains when the query names its category, even in a path, as traces name their library.
    pub category: f32,
    /// How many entries have their symptoms compared with the query.
    pub candidates: usize,
    /// What a stray word inside a repeated symptom costs, as a share of that symptom's average word.
    pub gap: f32,
    /// The share of a symptom, and the weight of that share, that make any hit strong.
    pub repeated: (f32, f32),
    /// The same for a first hit that scores `lead` times the second.
    pub echoed: (f32, f32),
    pub lead: f32,
}

pub const SCORING: Scoring = Scoring {
    weak_word: 0.25,
    identifier: 1.5,
    repetition: 0.3,
    category: 0.5,
    candidates: 40,
    gap: 0.15,
    repeated: (0.7, 1.5),
    echoed: (0.3, 1.0),
    lead: 1.5,
};

const SATURATION: f32 = 1.5;
const LENGTH_EFFECT: f32 = 0.75;
const WEIGHTS: [f32; 6] = [2.0, 2.0, 2.0, 1.5, 1.0, 1.0];
const MAX_PHRASE_LENGTH: usize = 40;
const MAX_PHRASES: usize = 30;

/// In the order of `WEIGHTS`.
fn fields(entry: &Entry) -> [Vec<&str>; 6] {
    let (mut topics, code) = (
        vec![entry.category()],
        entry.fix_code().and_then(|node| node.text()),
    );
    topics.extend(entry.tags());
    if let Some(scope) = entry.node(Field::AppliesTo) {
        scope.scalars(&mut |_, text| topics.push(text));
    }
    [
        entry.symptoms().chain(entry.list(Field::Aliases)).collect(),
        vec![entry.title()],
        topics,
        vec![entry.root_cause()],
        vec![entry.fix(), code.unwrap_or_default()],
        vec![entry.body_without_log()],
    ]
}

/// What a query may repeat word for word.
pub fn phrases(entry: &Entry) -> impl Iterator<Item = &str> {
    entry
        .symptoms()
        .chain(entry.list(Field::Aliases))
        .take(MAX_PHRASES)
        .chain([entry.title()])
}

pub struct Index {
    ids: FxHashMap<String, u32>,
    pub terms: Vec<Term>,
    /// For each entry, the terms of each of its phrases.
    pub phrases: Vec<Vec<Phrase>>,
    /// The entries of each category, and the terms of its name.
    pub categories: Vec<(std::ops::Range<usize>, Vec<u32>)>,
}

/// Each term, with the number of terms that its word stands for.
pub type Phrase = Vec<(u32, u8)>;

pub struct Term {
    pub text: String,
    /// From 0 for a term in every entry to 1 for a term in one.
    pub rarity: f32,
    /// Entries in order, each with the term's saturated weight there.
    pub postings: Vec<(u32, f32)>,
}

pub struct Query {
    /// Each known term once, with its weight and the word that it came from.
    weights: Vec<(u32, f32, String)>,
    /// The terms outside frames and paths in order, `None` for one that no entry has.
    sequence: Vec<Option<u32>>,
}

#[derive(Default)]
pub struct Match {
    pub phrase: usize,
    share: f32,
    weight: f32,
}

impl Match {
    pub fn credit(&self) -> f32 {
        self.share * self.share * self.weight
    }

    /// Both figures are bounded by the symptom, so a longer query cannot raise them by chance.
    pub fn reaches(&self, (share, weight): (f32, f32)) -> bool {
        self.share >= share && self.weight >= weight
    }
}

/// Numbers terms as they come, and remembers each word's, since stemming is the slow part.
#[derive(Default)]
pub(super) struct Vocabulary<'a> {
    words: FxHashMap<&'a str, std::ops::Range<usize>>,
    numbers: Vec<u32>,
    pub ids: FxHashMap<String, u32>,
}

impl<'a> Vocabulary<'a> {
    pub fn terms(&mut self, word: &'a str) -> &[u32] {
        let range = self.words.entry(word).or_insert_with(|| {
            let start = self.numbers.len();
            for term in tokens::terms(word) {
                let next = self.ids.len() as u32;
                self.numbers.push(*self.ids.entry(term).or_insert(next));
            }
            start..self.numbers.len()
        });
        &self.numbers[range.clone()]
    }
}

/// The index of a run of entries, with its own numbering of terms.
struct Part {
    ids: FxHashMap<String, u32>,
    postings: Vec<Vec<(u32, f32)>>,
    phrases: Vec<Vec<Phrase>>,
}

impl Index {
    pub fn new(registry: &Registry) -> Self {
        let entries: Vec<&Entry> = registry.entries().map(|entry| entry.entry()).collect();
        let lengths = |entry: &Entry| {
            fields(entry).map(|texts| texts.iter().map(|text| text.len() as u64).sum::<u64>())
        };
        let totals = entries.par_iter().map(|entry| lengths(entry)).reduce(
            || [0; 6],
            |a, b| std::array::from_fn(|field| a[field] + b[field]),
        );
        let averages = totals.map(|total| (total as f32 / entries.len() as f32).max(1.0));
        let size = entries.len().div_ceil(rayon::current_num_threads()).max(1);
        let parts: Vec<Part> = entries
            .par_chunks(size)
            .enumerate()
            .map(|(part, run)| Part::new(run, part * size, averages))
            .collect();

        let mut index = Self {
            ids: FxHashMap::default(),
            terms: Vec::new(),
            phrases: Vec::with_capacity(entries.len()),
            categories: Vec::new(),
        };
        for mut part in parts {
            let mut renumbered = vec![0; part.ids.len()];
            for (text, own) in part.ids {
                let id = *index.ids.entry(text).or_insert_with_key(|text| {
                    index.terms.push(Term {
                        text: text.clone(),
                        rarity: 0.0,
                        postings: Vec::new(),
                    });
                    index.terms.len() as u32 - 1
                });
                index.terms[id as usize]
                    .postings
                    .append(&mut part.postings[own as usize]);
                renumbered[own as usize] = id;
            }
            part.phrases
                .iter_mut()
                .flatten()
                .flatten()
                .for_each(|(term, _)| *term = renumbered[*term as usize]);
            index.phrases.append(&mut part.phrases);
        }
        index
            .terms
            .iter_mut()
            .for_each(|term| term.rarity = rarity(term.postings.len(), entries.len()));
        for run in entries.chunk_by(|a, b| a.category() == b.category()) {
            let (start, mut name) = (
                index
                    .categories
                    .last()
                    .map_or(0, |(entries, _)| entries.end),
                Vec::new(),
            );
            tokens::words(run[0].category(), |word, _| {
                name.extend(
                    tokens::terms(word)
                        .iter()
                        .filter_map(|term| index.ids.get(term).copied()),
                )
            });
            index.categories.push((start..start + run.len(), name));
        }
        index
    }

    pub fn query(&self, text: &str) -> Query {
        let (mut weights, mut sequence) = (Vec::<(u32, f32, String)>::new(), Vec::new());
        let mut seen = FxHashMap::<u32, (usize, f32)>::default();
        tokens::query_words(text, |word, is_weak| {
            let terms = tokens::terms(word);
            let weight = (SCORING.identifier / terms.len() as f32).min(1.0)
                * if is_weak { SCORING.weak_word } else { 1.0 };
            for term in &terms {
                let id = self.ids.get(term).copied();
                sequence.extend((!is_weak).then_some(id));
                let Some(id) = id else { continue };
                let (place, count) = seen.entry(id).or_insert_with(|| {
                    weights.push((id, 0.0, word.to_owned()));
                    (weights.len() - 1, 0.0)
                });
                *count += f32::from(!is_weak);
                weights[*place].1 = weights[*place].1.max(weight);
            }
        });
        seen.values().for_each(|&(place, count)| {
            weights[place].1 *= 1.0 + SCORING.repetition * count.clamp(1.0, 8.0).ln()
        });
        Query { weights, sequence }
    }

    pub fn favour_named_categories(&self, query: &Query, scores: &mut [f32]) {
        let asked: rustc_hash::FxHashSet<u32> = query.weights.iter().map(|(id, ..)| *id).collect();
        for (entries, name) in self.categories.iter().filter(|(_, name)| !name.is_empty()) {
            let rarity = |id: &u32| self.terms[*id as usize].rarity;
            let named = name
                .iter()
                .filter(|id| asked.contains(id))
                .map(rarity)
                .sum::<f32>()
                / name.iter().map(rarity).sum::<f32>();
            scores[entries.clone()]
                .iter_mut()
                .for_each(|score| *score *= 1.0 + SCORING.category * named);
        }
    }

    pub fn scores(&self, query: &Query) -> Vec<f32> {
        let mut scores = vec![0.0; self.phrases.len()];
        for (id, weight, _) in &query.weights {
            let term = &self.terms[*id as usize];
            term.postings.iter().for_each(|&(entry, impact)| {
                scores[entry as usize] += weight * term.rarity * impact
            });
        }
        scores
    }

    pub fn top_terms(&self, entry: usize, query: &Query) -> Vec<String> {
        let part = |(id, weight, word): &(u32, f32, String)| {
            let term = &self.terms[*id as usize];
            let at = term
                .postings
                .binary_search_by_key(&(entry as u32), |posting| posting.0)
                .ok()?;
            Some((weight * term.rarity * term.postings[at].1, word.clone()))
        };
        let mut parts: Vec<_> = query.weights.iter().filter_map(part).collect();
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = rustc_hash::FxHashSet::default();
        parts
            .into_iter()
            .map(|(_, word)| word)
            .filter(|word| seen.insert(word.to_lowercase()))
            .take(6)
            .collect()
    }

    /// The entry's phrase that the query repeats best: in order, and close together.
    pub fn symptom_match(&self, entry: usize, query: &Query) -> Match {
        let matches = self.phrases[entry]
            .iter()
            .enumerate()
            .map(|(phrase, terms)| self.align(phrase, terms, &query.sequence));
        matches.fold(Match::default(), |best, next| {
            if next.credit() > best.credit() {
                next
            } else {
                best
            }
        })
    }

    /// A local alignment, in which leaving out a word of the phrase costs only that word.
    fn align(&self, phrase: usize, terms: &Phrase, sequence: &[Option<u32>]) -> Match {
        let weights: Vec<f32> = terms
            .iter()
            .map(|&(term, parts)| self.terms[term as usize].rarity / f32::from(parts))
            .collect();
        let total: f32 = weights.iter().sum();
        let gap = SCORING.gap * total / terms.len().max(1) as f32;
        let (mut row, mut best) = (vec![0.0_f32; terms.len() + 1], 0.0_f32);
        for &word in sequence {
            let mut diagonal = 0.0;
            for at in 0..terms.len() {
                let matched = if word == Some(terms[at].0) {
                    diagonal + weights[at]
                } else {
                    0.0
                };
                diagonal = row[at + 1];
                row[at + 1] = matched.max(diagonal - gap).max(row[at]);
            }
            best = best.max(row[terms.len()]);
        }
        Match {
            phrase,
            share: if total > 0.0 { best / total } else { 0.0 },
            weight: best,
        }
    }
}

/// BM25's inverse document frequency, scaled so that thresholds mean the same in a registry of any size.
pub(super) fn rarity(holders: usize, entries: usize) -> f32 {
    // A handful of entries says little about which words are common.
    let idf =
        |holders: f32| (1.0 + (entries.max(20) as f32 - holders + 0.5) / (holders + 0.5)).ln();
    idf(holders.max(1) as f32) / idf(1.0)
}

impl Part {
    fn new(entries: &[&Entry], first: usize, averages: [f32; 6]) -> Self {
        let (mut vocabulary, mut postings, mut all_phrases) = (
            Vocabulary::default(),
            Vec::<Vec<(u32, f32)>>::new(),
            Vec::new(),
        );
        for (entry, number) in entries.iter().zip(first as u32..) {
            for (field, texts) in fields(entry).iter().enumerate() {
                let length: usize = texts.iter().map(|text| text.len()).sum();
                let weight = WEIGHTS[field]
                    / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length as f32 / averages[field]);
                for text in texts {
                    tokens::words(text, |word, _| {
                        for &term in vocabulary.terms(word) {
                            postings.resize_with(postings.len().max(term as usize + 1), Vec::new);
                            match postings[term as usize].last_mut() {
                                Some((last, frequency)) if *last == number => *frequency += weight,
                                _ => postings[term as usize].push((number, weight)),
                            }
                        }
                    });
                }
            }
            let phrase = |text| {
                let mut terms = Vec::new();
                tokens::words(text, |word, is_path| {
                    let own = vocabulary.terms(word);
                    terms.extend(
                        own.iter()
                            .filter(|_| !is_path)
                            .map(|&term| (term, u8::try_from(own.len()).unwrap_or(u8::MAX))),
                    );
                });
                terms.truncate(MAX_PHRASE_LENGTH);
                terms
            };
            all_phrases.push(phrases(entry).map(phrase).collect());
        }
        // Hundredths are what the site's data holds, so the browser ranks by the same numbers.
        postings.iter_mut().flatten().for_each(|(_, frequency)| {
            *frequency = (100.0 * *frequency / (*frequency + SATURATION)).ceil() / 100.0
        });
        Self {
            ids: vocabulary.ids,
            postings,
            phrases: all_phrases,
        }
    }
}
