//! Ranking by meaning, with each text's vector cached by model and content.

use anyhow::{Context, Result};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, params};

use super::model::Model;
use super::{Method, tokens};
use crate::base::{digest, http};
use crate::entry::Entry;
use crate::registry::Registry;

const BATCH: usize = 128;

pub struct Vectors {
    pub model: Model,
    /// For each entry, the vectors of its `passages`.
    entries: Vec<Vec<Vec<f32>>>,
}

/// The entry as a whole, then each thing that someone might ask about alone.
fn passages(entry: &Entry) -> Vec<String> {
    let symptoms: Vec<&str> = entry
        .symptoms()
        .chain(entry.list("_aliases"))
        .take(10)
        .collect();
    let topic = entry.category().replace('-', " ");
    let whole = format!(
        "{topic}: {}. {}. {} {}",
        entry.title(),
        symptoms.join(". "),
        entry.root_cause(),
        entry.fix()
    );
    let parts = [entry.title(), entry.root_cause()]
        .into_iter()
        .chain(symptoms)
        .map(|part| format!("{topic}: {part}"));
    [whole].into_iter().chain(parts).collect()
}

impl Vectors {
    pub fn load(
        registry: &Registry,
        model: &str,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        let model = Model::load(model, progress)?;
        let texts: Vec<Vec<String>> = registry
            .entries
            .iter()
            .map(|entry| passages(entry))
            .collect();
        let path = http::cache_folder("vectors")?.join("v1.db");
        let all: Vec<&String> = texts.iter().flatten().collect();
        let mut vectors = embed_all(&model, &all, &path, progress)
            .with_context(|| format!("cannot use {}; it is safe to delete", path.display()))?
            .into_iter();
        Ok(Self {
            entries: texts
                .iter()
                .map(|own| vectors.by_ref().take(own.len()).collect())
                .collect(),
            model,
        })
    }

    /// `lexical` holds the scores by words, and `has_match` says whether the query repeats some symptom.
    pub fn rank(
        &self,
        query: &str,
        method: Method,
        lexical: &[f32],
        has_match: bool,
    ) -> Result<Vec<f32>> {
        let mut kept = Vec::new();
        tokens::query_words(query, |word, is_weak| {
            kept.extend((!is_weak).then(|| word.to_owned()))
        });
        let is_pasted = has_match || query.trim().contains('\n');
        let asked = self.model.embed(&if is_pasted {
            kept.join(" ")
        } else {
            query.to_owned()
        })?;
        let cosine = |vector: &Vec<f32>| vector.iter().zip(&asked).map(|(a, b)| a * b).sum::<f32>();
        let likeness = |own: &Vec<Vec<f32>>| {
            (cosine(&own[0]) + own.iter().map(cosine).fold(0.0, f32::max)) / 2.0
        };
        let meaning: Vec<f32> = self.entries.iter().map(likeness).collect();
        if method == Method::Vector {
            return Ok(meaning);
        }
        // Output is matched best by its words, and a person's own description by its meaning.
        let words = if is_pasted { 0.7 } else { 0.15 };
        let mixed: Vec<f32> = standardised(lexical)
            .zip(standardised(&meaning))
            .map(|(a, b)| words * a + (1.0 - words) * b)
            .collect();
        let lowest = mixed.iter().copied().fold(0.0, f32::min);
        Ok(mixed
            .into_iter()
            .map(|score| score - lowest + 0.01)
            .collect())
    }
}

fn standardised(scores: &[f32]) -> impl Iterator<Item = f32> {
    let count = scores.len().max(1) as f32;
    let mean = scores.iter().sum::<f32>() / count;
    let spread = (scores
        .iter()
        .map(|score| (score - mean).powi(2))
        .sum::<f32>()
        / count)
        .sqrt()
        .max(1e-6);
    scores.iter().map(move |score| (score - mean) / spread)
}

/// Each batch is saved as it is done, so an interrupted first run is not lost.
fn embed_all(
    model: &Model,
    texts: &[&String],
    path: &std::path::Path,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Vec<Vec<f32>>> {
    let mut cache = Connection::open(path)?;
    cache.execute_batch(
        "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)",
    )?;
    let key = |text: &str| digest::bytes(format!("{}\n{text}", model.identity));
    let mut vectors = Vec::with_capacity(texts.len());
    for text in texts {
        let bytes: Option<Vec<u8>> = cache
            .prepare_cached("SELECT vector FROM vectors WHERE key = ?")?
            .query_row([key(text)], |row| row.get(0))
            .optional()?;
        vectors.push(
            bytes
                .unwrap_or_default()
                .as_chunks()
                .0
                .iter()
                .map(|part| f32::from_le_bytes(*part))
                .collect::<Vec<_>>(),
        );
    }
    let missing: Vec<usize> = (0..texts.len())
        .filter(|&at| vectors[at].is_empty())
        .collect();
    for (done, batch) in missing.chunks(BATCH).enumerate() {
        progress(&format!(
            "Embedding passages: {} of {}",
            done * BATCH + batch.len(),
            missing.len()
        ));
        let made: Vec<Vec<f32>> = batch
            .par_iter()
            .map(|&at| model.embed(texts[at]))
            .collect::<Result<_>>()?;
        let saving = cache.transaction()?;
        for (&at, vector) in batch.iter().zip(made) {
            let bytes: Vec<u8> = vector.iter().flat_map(|part| part.to_le_bytes()).collect();
            saving.execute(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?)",
                params![key(texts[at]), bytes],
            )?;
            vectors[at] = vector;
        }
        saving.commit()?;
    }
    Ok(vectors)
}
