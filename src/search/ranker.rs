//! A registry in memory, ready for any number of searches.

use std::sync::Arc;

use anyhow::Result;

use super::filter::Filter;
use super::hit::Hit;
use super::index::Index;
use super::method::Method;
use super::query::Query;
use super::scores::Scores;
#[cfg(feature = "semantic")]
use super::vectors::Vectors;
use crate::base::date::Date;
use crate::registry::Registry;

/// A registry with its index, and with a model if its method needs one.
pub struct Ranker {
    pub registry: Arc<Registry>,
    pub method: Method,
    pub index: Index,
    #[cfg(feature = "semantic")]
    vectors: Option<Vectors>,
}

impl Ranker {
    /// A ranker by words.
    pub fn lexical(registry: Arc<Registry>, today: Date) -> Self {
        Self {
            index: Index::new(&registry, today),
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

    /// The best entries for a text, one for each supersession chain.
    pub fn search(&self, text: &str, filter: &Filter, limit: usize) -> Result<Vec<Hit>> {
        filter.require_known_category(&self.registry)?;
        let query = Query::read(text)?;
        let mut scores = Scores::new(&self.index, &query);
        self.rescore_by_meaning(text, &query, &mut scores)?;
        Ok(scores.hits(|entry| filter.admits(&self.registry.get(entry)), limit))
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

    fn rescore_by_meaning(&self, text: &str, query: &Query, scores: &mut Scores) -> Result<()> {
        let Some(vectors) = &self.vectors else {
            return Ok(());
        };
        // A program's output is read without its paths and frames, and a description as it is.
        let is_output = scores.has_match() || text.trim().contains('\n');
        let words = query.significant_words();
        let lexical: Vec<f32> = scores.by_entry.iter().map(|&score| score as f32).collect();
        let rescored = vectors.rank(
            if is_output { &words } else { text },
            is_output,
            self.method,
            &lexical,
        )?;
        scores.by_entry = rescored.into_iter().map(f64::from).collect();
        Ok(())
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

    fn rescore_by_meaning(&self, _: &str, _: &Query, _: &mut Scores) -> Result<()> {
        Ok(())
    }
}
