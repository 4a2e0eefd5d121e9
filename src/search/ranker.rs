//! From a query to the best entries, each with the reason why it was found.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::filter::Filter;
use super::index::{self, Index, Match, Query, SCORING};
use super::method::Method;
#[cfg(feature = "semantic")]
use super::vectors::Vectors;
use crate::base::date::Date;
use crate::base::limits;
use crate::base::refusal::refuse;
use crate::entry::Status;
use crate::registry::standing::Staleness;
use crate::registry::{EntryIndex, EntryRef, Registry};

/// An entry that a search found.
pub struct Hit {
    /// The entry to read, at the live end of the one that matched.
    pub entry: EntryIndex,
    /// The superseded entry that matched, if it was one.
    pub via: Option<EntryIndex>,
    pub score: f32,
    /// Whether it is the error that was asked about, rather than a guess.
    pub is_strong: bool,
    /// The symptom that the query repeats.
    pub symptom: Option<String>,
    /// The query's words that counted most.
    pub terms: Vec<String>,
}

/// A registry, ready to be searched.
pub struct Ranker {
    pub registry: Arc<Registry>,
    pub method: Method,
    pub index: Index,
    /// For each entry, what its state leaves of its score.
    pub standing: Vec<f32>,
    #[cfg(feature = "semantic")]
    vectors: Option<Vectors>,
}

/// An entry with its final score.
#[derive(Clone, Copy)]
struct Ranked {
    entry: EntryIndex,
    score: f32,
}

impl Ranker {
    /// A ranker by words.
    pub fn lexical(registry: Arc<Registry>, today: Date) -> Self {
        Self {
            standing: registry
                .entries()
                .map(|entry| standing(entry.live(), today))
                .collect(),
            index: Index::new(&registry),
            method: Method::Bm25,
            registry,
            #[cfg(feature = "semantic")]
            vectors: None,
        }
    }

    /// A ranker by any method. `model` is a name on Hugging Face, or a folder.
    pub fn new(
        registry: Arc<Registry>,
        today: Date,
        method: Method,
        model: &str,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        let ranker = Self::lexical(registry, today);
        match method {
            Method::Bm25 => Ok(ranker),
            Method::Vector | Method::Hybrid => ranker.with_model(method, model, progress),
        }
    }

    /// The best entries for a query, one for each supersession chain.
    pub fn search(&self, query: &str, filter: &Filter, limit: usize) -> Result<Vec<Hit>> {
        if query.len() > limits::QUERY.bytes {
            refuse!(
                "the query is larger than {}; give the lines around the error",
                limits::QUERY
            );
        }
        filter.require_known_category(&self.registry)?;
        let parsed = self.index.query(query);
        let mut scores = self.index.scores(&parsed);
        self.apply_filter(filter, &mut scores);

        let mut matches = Vec::new();
        for entry in best(&scores, SCORING.candidates) {
            let found = self.index.symptom_match(entry.0, &parsed);
            scores[entry.0] += found.credit();
            matches.push((entry, found));
        }
        self.index.favour_named_categories(&parsed, &mut scores);
        let mut ranked = self.rank(&scores, limit.max(2));
        let leader = clear_leader(&ranked);
        matches.retain(|(entry, found)| {
            found.reaches(SCORING.repeated)
                || (leader == Some(*entry) && found.reaches(SCORING.echoed))
        });

        if let Some(mut scores) = self.scores_by_meaning(query, &scores, !matches.is_empty())? {
            self.apply_filter(filter, &mut scores);
            ranked = self.rank(&scores, limit);
        }
        ranked.truncate(limit);
        Ok(ranked
            .into_iter()
            .map(|ranked| self.hit(ranked, &matches, &parsed))
            .collect())
    }

    fn apply_filter(&self, filter: &Filter, scores: &mut [f32]) {
        for (entry, score) in self.registry.entries().zip(scores) {
            if *score > 0.0 && !filter.admits(&entry.live()) {
                *score = 0.0;
            }
        }
    }

    /// The best entries by score and standing, one for each chain.
    fn rank(&self, scores: &[f32], limit: usize) -> Vec<Ranked> {
        let scores: Vec<f32> = scores
            .iter()
            .zip(&self.standing)
            .map(|(score, standing)| score * standing)
            .collect();
        // Every member of a chain leads to the same entry, so enough are taken to fill the list.
        let superseded = self
            .registry
            .entries()
            .filter(|entry| entry.live() != *entry)
            .count();
        let mut chains = FxHashSet::default();
        let mut ranked = Vec::new();
        for entry in best(&scores, limit.saturating_add(superseded)) {
            if ranked.len() < limit && chains.insert(self.registry.get(entry).live().index()) {
                ranked.push(Ranked {
                    entry,
                    score: scores[entry.0],
                });
            }
        }
        ranked
    }

    fn hit(&self, ranked: Ranked, matches: &[(EntryIndex, Match)], query: &Query) -> Hit {
        let matched = self.registry.get(ranked.entry);
        let live = matched.live();
        let found = matches.iter().find(|(entry, _)| *entry == ranked.entry);
        let symptom = found.and_then(|(_, found)| index::phrases(&matched).nth(found.phrase));
        Hit {
            entry: live.index(),
            via: (live != matched).then_some(ranked.entry),
            score: ranked.score,
            is_strong: found.is_some() && !live.status().is_withdrawn(),
            symptom: symptom.map(str::to_owned),
            terms: self.index.top_terms(ranked.entry.0, query),
        }
    }
}

#[cfg(feature = "semantic")]
impl Ranker {
    /// What identifies the models in use.
    pub fn models(&self) -> Vec<String> {
        self.vectors
            .iter()
            .map(|vectors| vectors.model.identity.clone())
            .collect()
    }

    fn with_model(
        self,
        method: Method,
        model: &str,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        let vectors = Vectors::load(&self.registry, model, progress)?;
        Ok(Self {
            method,
            vectors: Some(vectors),
            ..self
        })
    }

    fn scores_by_meaning(
        &self,
        query: &str,
        lexical: &[f32],
        has_match: bool,
    ) -> Result<Option<Vec<f32>>> {
        match &self.vectors {
            Some(vectors) => vectors
                .rank(query, self.method, lexical, has_match)
                .map(Some),
            None => Ok(None),
        }
    }
}

#[cfg(not(feature = "semantic"))]
impl Ranker {
    /// What identifies the models in use. This build can use none.
    pub fn models(&self) -> Vec<String> {
        Vec::new()
    }

    fn with_model(self, _: Method, model: &str, _: &(dyn Fn(&str) + Sync)) -> Result<Self> {
        anyhow::bail!(
            "this build cannot run {model}; install pitfall with `cargo install --locked --path . --features semantic`, or use `bm25`"
        )
    }

    fn scores_by_meaning(&self, _: &str, _: &[f32], _: bool) -> Result<Option<Vec<f32>>> {
        Ok(None)
    }
}

/// What an entry's state leaves of its score.
fn standing(entry: EntryRef, today: Date) -> f32 {
    let settings = &entry.registry().policy.config.stale;
    match entry.status() {
        Status::Retired | Status::Superseded => 0.3,
        Status::FixedUpstream | Status::Stale => 0.7,
        Status::Active if Staleness::of(&entry, settings, today).is_some() => 0.9,
        Status::Active => 1.0,
    }
}

/// The first entry, if it is well ahead of the second.
fn clear_leader(ranked: &[Ranked]) -> Option<EntryIndex> {
    match ranked {
        [first, second, ..] if first.score < SCORING.lead * second.score => None,
        [first, ..] => Some(first.entry),
        [] => None,
    }
}

/// The entries with the highest positive scores, the earlier one first in a tie.
fn best(scores: &[f32], count: usize) -> Vec<EntryIndex> {
    let mut entries: Vec<usize> = (0..scores.len())
        .filter(|&entry| scores[entry] > 0.0)
        .collect();
    let order = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    if count < entries.len() {
        entries.select_nth_unstable_by(count, order);
        entries.truncate(count);
    }
    entries.sort_unstable_by(order);
    entries.into_iter().map(EntryIndex).collect()
}
