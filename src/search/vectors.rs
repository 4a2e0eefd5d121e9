//! Ranking entries by how close their meaning is to a query's.

mod store;

use anyhow::{Context, Result};
use rayon::prelude::*;

use self::store::Store;
use super::method::Method;
use super::model::Model;

use crate::base::cache;
use crate::entry::{Entry, Field};
use crate::registry::Registry;

/// How many texts are embedded between two saves, so that an interrupted first run is not lost.
const BATCH_SIZE: usize = 128;
/// How many of an entry's symptoms and aliases are embedded.
const MAX_SYMPTOMS: usize = 10;

/// The share of the lexical score in a hybrid one. A program's output is matched best by its words,
/// and a person's own description by its meaning.
const LEXICAL_WEIGHT_FOR_OUTPUT: f32 = 0.7;
const LEXICAL_WEIGHT_FOR_PROSE: f32 = 0.15;
/// The least hybrid score. It is above zero, because zero would mean no match at all.
const MIN_HYBRID_SCORE: f32 = 0.01;
/// Stands in for the deviation of scores that are all equal.
const MIN_DEVIATION: f32 = 1e-6;

/// The meaning of a text, at unit length.
type Vector = Vec<f32>;

/// A registry's entries as vectors, with the model that made them.
pub struct Vectors {
    pub model: Model,
    /// For each entry, the vectors of its [`passages`].
    entries: Vec<Vec<Vector>>,
}

impl Vectors {
    /// Loads a model and embeds every entry, except for the texts whose vectors are in the cache.
    pub fn load(
        registry: &Registry,
        model: &str,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        let model = Model::load(model, progress)?;
        let texts: Vec<Vec<String>> = registry.entries().map(|entry| passages(&entry)).collect();
        let all_texts: Vec<&str> = texts.iter().flatten().map(String::as_str).collect();
        let path = cache::folder("vectors")?.join("v1.db");
        let all_vectors = Store::open(&path, &model.identity)
            .and_then(|mut store| embed_all(&model, &all_texts, &mut store, progress))
            .with_context(|| format!("cannot use {}; it is safe to delete", path.display()))?;

        let mut remaining = all_vectors.into_iter();
        let mut entries = Vec::with_capacity(texts.len());
        for passages in &texts {
            entries.push(remaining.by_ref().take(passages.len()).collect());
        }
        Ok(Self { model, entries })
    }

    /// Scores every entry for a query.
    ///
    /// `lexical` holds the scores by words, and `is_output` says whether a program wrote the query.
    pub fn rank(
        &self,
        query: &str,
        is_output: bool,
        method: Method,
        lexical: &[f32],
    ) -> Result<Vec<f32>> {
        let query = self.model.embed(query)?;
        let semantic: Vec<f32> = self
            .entries
            .iter()
            .map(|passages| similarity(passages, &query))
            .collect();
        if method == Method::Vector {
            return Ok(semantic);
        }
        let lexical_weight = if is_output {
            LEXICAL_WEIGHT_FOR_OUTPUT
        } else {
            LEXICAL_WEIGHT_FOR_PROSE
        };
        Ok(blend(lexical, &semantic, lexical_weight))
    }
}

/// The texts that stand for an entry: first all of it, then each part that someone might ask about.
fn passages(entry: &Entry) -> Vec<String> {
    let symptoms: Vec<&str> = entry
        .symptoms()
        .chain(entry.list(Field::Aliases))
        .take(MAX_SYMPTOMS)
        .collect();
    let topic = entry.category().replace('-', " ");
    let title = entry.title();
    let root_cause = entry.root_cause();
    let fix = entry.fix();
    let mut passages = vec![format!(
        "{topic}: {title}. {}. {root_cause} {fix}",
        symptoms.join(". ")
    )];
    for part in [title, root_cause].into_iter().chain(symptoms) {
        passages.push(format!("{topic}: {part}"));
    }
    passages
}

/// The vector of each text, from the store where it has one.
fn embed_all(
    model: &Model,
    texts: &[&str],
    store: &mut Store,
    progress: &dyn Fn(&str),
) -> Result<Vec<Vector>> {
    let mut vectors = Vec::with_capacity(texts.len());
    let mut missing = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let vector = store.get(text)?.unwrap_or_default();
        if vector.is_empty() {
            missing.push(index);
        }
        vectors.push(vector);
    }
    let mut done = 0;
    for batch in missing.chunks(BATCH_SIZE) {
        done += batch.len();
        progress(&format!("Embedding passages: {done} of {}", missing.len()));
        let batch_texts: Vec<&str> = batch.iter().map(|&index| texts[index]).collect();
        let embedded: Vec<Vector> = batch_texts
            .par_iter()
            .map(|text| model.embed(text))
            .collect::<Result<_>>()?;
        store.put(&batch_texts, &embedded)?;
        for (&index, vector) in batch.iter().zip(embedded) {
            vectors[index] = vector;
        }
    }
    Ok(vectors)
}

/// How close an entry is to a query: the mean of its whole text's cosine and its best passage's.
fn similarity(passages: &[Vector], query: &[f32]) -> f32 {
    let overall = cosine(&passages[0], query);
    let best = passages
        .iter()
        .map(|passage| cosine(passage, query))
        .fold(0.0, f32::max);
    (overall + best) / 2.0
}

/// The cosine of two vectors of unit length, which is their dot product.
fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Mixes two kinds of score, each first brought to the same scale, into positive ones.
fn blend(lexical: &[f32], semantic: &[f32], lexical_weight: f32) -> Vec<f32> {
    let mixed: Vec<f32> = z_scores(lexical)
        .zip(z_scores(semantic))
        .map(|(lexical, semantic)| lexical_weight * lexical + (1.0 - lexical_weight) * semantic)
        .collect();
    let lowest = mixed.iter().copied().fold(0.0, f32::min);
    mixed
        .into_iter()
        .map(|score| score - lowest + MIN_HYBRID_SCORE)
        .collect()
}

/// Each score as its distance from the mean, in standard deviations.
fn z_scores(scores: &[f32]) -> impl Iterator<Item = f32> {
    let count = scores.len().max(1) as f32;
    let mean = scores.iter().sum::<f32>() / count;
    let squares: f32 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let deviation = (squares / count).sqrt().max(MIN_DEVIATION);
    scores.iter().map(move |score| (score - mean) / deviation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weight_decides_a_blend_whatever_the_scales() {
        let lexical = [900.0, 100.0];
        let semantic = [0.1, 0.2];
        let for_output = blend(&lexical, &semantic, LEXICAL_WEIGHT_FOR_OUTPUT);
        let for_prose = blend(&lexical, &semantic, LEXICAL_WEIGHT_FOR_PROSE);
        assert!(for_output[0] > for_output[1], "{for_output:?}");
        assert!(for_prose[0] < for_prose[1], "{for_prose:?}");
    }

    #[test]
    fn equal_scores_blend_into_positive_ones() {
        assert_eq!(blend(&[0.0; 2], &[0.5; 2], 0.5), [MIN_HYBRID_SCORE; 2]);
    }
}
