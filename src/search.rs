//! Finding the entry for an error. One ranker serves the command line, the bot, the site and MCP.

mod index;
#[cfg(feature = "semantic")]
mod model;
pub mod replay;
mod similar;
pub mod tokens;
#[cfg(feature = "semantic")]
mod vectors;

use std::sync::Arc;

use anyhow::Result;
use index::Match;
pub use index::{Index, SCORING, Scoring, phrases};
use rustc_hash::FxHashSet;
pub use similar::{Neighbours, similar_entries};

use crate::base::date::Date;
use crate::base::limits;
use crate::base::refusal::refuse;
use crate::entry::{Entry, Status};
use crate::registry::{Registry, standing};

pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// By words; needs nothing
    Bm25,
    /// By meaning; needs the `semantic` feature
    Vector,
    /// By both, weighed by the kind of query
    Hybrid,
}

#[derive(Default)]
pub struct Filter {
    pub category: Option<String>,
    pub tag: Option<String>,
    pub model: Option<String>,
}

pub struct Hit {
    /// The entry to read, at the live end of the one that matched.
    pub entry: usize,
    /// The superseded entry that matched, if it was one.
    pub via: Option<usize>,
    pub score: f32,
    pub is_strong: bool,
    /// The symptom that the query repeats.
    pub symptom: Option<String>,
    /// The words that counted most.
    pub terms: Vec<String>,
}

pub struct Ranker {
    pub registry: Arc<Registry>,
    pub method: Method,
    pub index: Index,
    /// For each entry, what its state leaves of its score.
    pub standing: Vec<f32>,
    #[cfg(feature = "semantic")]
    vectors: Option<vectors::Vectors>,
}

impl Ranker {
    pub fn lexical(registry: Arc<Registry>, today: Date) -> Self {
        let standing = |index: usize| {
            let live = &registry.entries[registry.live(index)];
            match live.status() {
                Status::Retired | Status::Superseded => 0.3,
                Status::FixedUpstream | Status::Stale => 0.7,
                Status::Active
                    if standing::Staleness::of(live, &registry.policy.config.stale, today)
                        .is_some() =>
                {
                    0.9
                }
                Status::Active => 1.0,
            }
        };
        Self {
            standing: (0..registry.entries.len()).map(standing).collect(),
            index: Index::new(&registry),
            method: Method::Bm25,
            registry,
            #[cfg(feature = "semantic")]
            vectors: None,
        }
    }

    /// `model` is a name on Hugging Face or a folder.
    pub fn new(
        registry: Arc<Registry>,
        today: Date,
        method: Method,
        model: &str,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        if method == Method::Bm25 {
            return Ok(Self::lexical(registry, today));
        }
        #[cfg(feature = "semantic")]
        return Ok(Self {
            method,
            vectors: Some(vectors::Vectors::load(&registry, model, progress)?),
            ..Self::lexical(registry, today)
        });
        #[cfg(not(feature = "semantic"))]
        {
            let _ = progress;
            anyhow::bail!(
                "this build cannot run {model}; install pitfall with `cargo install --locked --path . --features semantic`, or use `bm25`"
            )
        }
    }

    /// What identifies the models in use.
    pub fn models(&self) -> Vec<String> {
        #[cfg(feature = "semantic")]
        return self
            .vectors
            .iter()
            .map(|vectors| vectors.model.identity.clone())
            .collect();
        #[cfg(not(feature = "semantic"))]
        Vec::new()
    }

    pub fn search(&self, query: &str, filter: &Filter, limit: usize) -> Result<Vec<Hit>> {
        if query.len() > limits::QUERY.bytes {
            refuse!(
                "the query is larger than {}; give the lines around the error",
                limits::QUERY
            );
        }
        let (registry, parsed) = (&self.registry, self.index.query(query));
        let mut scores = self.index.scores(&parsed);
        let is_filtered =
            filter.category.is_some() || filter.tag.is_some() || filter.model.is_some();
        let admits =
            |entry: usize| !is_filtered || filter.admits(&registry.entries[registry.live(entry)]);
        scores
            .iter_mut()
            .enumerate()
            .filter(|(entry, score)| **score > 0.0 && !admits(*entry))
            .for_each(|(_, score)| *score = 0.0);
        let matches: Vec<(usize, Match)> = best(&scores, SCORING.candidates)
            .into_iter()
            .map(|entry| (entry, self.index.symptom_match(entry, &parsed)))
            .collect();
        matches
            .iter()
            .for_each(|(entry, found)| scores[*entry] += found.credit());
        self.index.favour_named_categories(&parsed, &mut scores);
        let by_words = self.ranked(&scores, limit.max(2));
        let leads = |entry: usize| {
            by_words.first().is_some_and(|first| {
                first.0 == entry
                    && first.1 >= SCORING.lead * by_words.get(1).map_or(0.0, |second| second.1)
            })
        };
        let is_clear = |(entry, found): &&(usize, Match)| {
            found.reaches(SCORING.repeated) || (leads(*entry) && found.reaches(SCORING.echoed))
        };
        let clear: Vec<&(usize, Match)> = matches.iter().filter(is_clear).collect();
        let ranked = match self.by_meaning(query, &scores, !clear.is_empty())? {
            Some(mut scores) => {
                scores
                    .iter_mut()
                    .enumerate()
                    .filter(|(entry, _)| !admits(*entry))
                    .for_each(|(_, score)| *score = 0.0);
                self.ranked(&scores, limit)
            }
            None => by_words,
        };
        let hit = |(matched, score): (usize, f32)| {
            let (entry, found) = (
                registry.live(matched),
                clear.iter().find(|(entry, _)| *entry == matched),
            );
            let is_strong = found.is_some()
                && !matches!(
                    registry.entries[entry].status(),
                    Status::Retired | Status::Superseded
                );
            let symptom = found
                .and_then(|(_, found)| index::phrases(&registry.entries[matched]).nth(found.phrase))
                .map(str::to_owned);
            Hit {
                entry,
                via: (entry != matched).then_some(matched),
                score,
                is_strong,
                symptom,
                terms: self.index.top_terms(matched, &parsed),
            }
        };
        Ok(ranked.into_iter().take(limit).map(hit).collect())
    }

    /// The best entries with their final scores, one for each chain.
    fn ranked(&self, scores: &[f32], limit: usize) -> Vec<(usize, f32)> {
        let scores: Vec<f32> = scores
            .iter()
            .zip(&self.standing)
            .map(|(score, standing)| score * standing)
            .collect();
        // Every member of a chain leads to the same entry, so enough are taken to fill the list all the same.
        let superseded = (0..scores.len())
            .filter(|&entry| self.registry.live(entry) != entry)
            .count();
        let mut shown = FxHashSet::default();
        let distinct = best(&scores, limit.saturating_add(superseded))
            .into_iter()
            .filter(|&entry| shown.insert(self.registry.live(entry)));
        distinct
            .take(limit)
            .map(|entry| (entry, scores[entry]))
            .collect()
    }

    #[cfg(feature = "semantic")]
    fn by_meaning(
        &self,
        query: &str,
        lexical: &[f32],
        has_match: bool,
    ) -> Result<Option<Vec<f32>>> {
        self.vectors
            .as_ref()
            .map(|vectors| vectors.rank(query, self.method, lexical, has_match))
            .transpose()
    }

    #[cfg(not(feature = "semantic"))]
    fn by_meaning(&self, _: &str, _: &[f32], _: bool) -> Result<Option<Vec<f32>>> {
        Ok(None)
    }
}

/// The positions of the highest positive scores, the earlier one first in a tie.
fn best(scores: &[f32], count: usize) -> Vec<usize> {
    let mut entries: Vec<usize> = (0..scores.len())
        .filter(|&entry| scores[entry] > 0.0)
        .collect();
    let order = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    if count < entries.len() {
        entries.select_nth_unstable_by(count, order);
        entries.truncate(count);
    }
    entries.sort_unstable_by(order);
    entries
}

impl Filter {
    fn admits(&self, entry: &Entry) -> bool {
        self.category
            .as_ref()
            .is_none_or(|category| entry.category() == category)
            && self
                .tag
                .as_ref()
                .is_none_or(|tag| entry.tags().any(|own| own.eq_ignore_ascii_case(tag)))
            && self
                .model
                .as_ref()
                .is_none_or(|model| applies_to(entry, model))
    }
}

/// Models are named in free text, such as `o1 / o3 (2025+)`. An entry that names none applies to all.
fn applies_to(entry: &Entry, model: &str) -> bool {
    let model = model.trim().to_lowercase();
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short)
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let names = |text: &str| {
        let text = text.to_lowercase();
        text == model
            || text
                .split([' ', '/', ',', '(', ')'])
                .filter(|name| !name.is_empty())
                .any(|name| extends(&model, name) || extends(name, &model))
    };
    let mut seen_on = entry
        .list("observed_on")
        .chain([entry.text("model_version")])
        .filter(|text| text.contains(char::is_alphabetic))
        .peekable();
    !entry
        .list("not_reproduced_on")
        .any(|refuted| refuted.eq_ignore_ascii_case(&model))
        && (seen_on.peek().is_none() || seen_on.any(names))
}

impl Hit {
    pub fn confidence(&self) -> &'static str {
        if self.is_strong { "strong" } else { "weak" }
    }
}
