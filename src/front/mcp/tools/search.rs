//! `search_pitfalls`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::front::mcp::bounded::Bounded;
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::search::Filter;
use crate::view::{Answer, Conclusion, Confidence, HitRecord, HitView, Withheld};

const MAX_HIT_BYTES: usize = 2500;
const MAX_SYMPTOMS: usize = 5;

#[derive(Deserialize, JsonSchema)]
pub(super) struct SearchPitfalls {
    /// the error, or a description of what you see
    #[schemars(length(min = 1))]
    query: String,
    /// only this category
    category: Option<String>,
    /// only entries with this tag
    tag: Option<String>,
    /// the most hits to give
    // JSON Schema takes `5.0` for an integer, and some clients send that.
    #[serde(default = "default_top_k")]
    #[schemars(with = "u32", range(min = 1, max = 25), extend("default" = 5))]
    top_k: f64,
    /// leave out entries about other models than this one
    model_version: Option<String>,
}

#[derive(Serialize)]
struct Found {
    verdict: &'static str,
    hits: Vec<Bounded>,
    withheld: Vec<WithheldHit>,
}

/// A hit with enough of its entry to act on.
#[derive(Serialize)]
struct Hit<'a> {
    #[serde(flatten)]
    record: HitRecord<'a>,

    root_cause: &'a str,
    symptoms: Vec<&'a str>,
}

#[derive(Serialize)]
struct WithheldHit {
    #[serde(flatten)]
    entry: Withheld,
    confidence: Confidence,
}

impl Tool for SearchPitfalls {
    const NAME: &str = "search_pitfalls";
    const DESCRIPTION: &str = "Find known traps for an error. Paste the output whole, stack trace included. Only a `strong` hit is a known match; superseded entries are replaced by their successors.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let catalog = context.catalog;
        let filter = Filter {
            category: unless_empty(self.category),
            tag: unless_empty(self.tag),
            model: unless_empty(self.model_version),
        };
        let hits = catalog
            .entries
            .ranker
            .search(&self.query, &filter, self.top_k as usize)?;
        let answer = Answer::new(catalog.registry(), hits, catalog.today);
        let verdict = match answer.conclusion() {
            Conclusion::Known => "A known pitfall matches.",
            Conclusion::KnownButWithheld => {
                "An entry matches, but is withheld. Any hits are guesses."
            }
            Conclusion::Guesses | Conclusion::Nothing => {
                "Nothing known matches. Any hits are guesses."
            }
        };
        let withheld = answer.withheld.iter().map(|hit| WithheldHit {
            entry: hit.entry.clone(),
            confidence: hit.confidence,
        });
        Ok(Found {
            verdict,
            hits: answer.hits.iter().map(bounded_hit).collect::<Result<_>>()?,
            withheld: withheld.collect(),
        })
    }
}

fn default_top_k() -> f64 {
    5.0
}

/// Some clients send an empty text for an argument that they leave out.
fn unless_empty(argument: Option<String>) -> Option<String> {
    argument.filter(|text| !text.is_empty())
}

fn bounded_hit(hit: &HitView) -> Result<Bounded> {
    let hit = Hit {
        record: hit.record(),

        root_cause: hit.entry.root_cause(),
        symptoms: hit.entry.symptoms().take(MAX_SYMPTOMS).collect(),
    };
    Bounded::new(hit, MAX_HIT_BYTES)
}
