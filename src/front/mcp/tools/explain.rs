//! `explain_error`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::history::{self, Event};
use crate::advice::{self, Brief, Diagnosis};
use crate::entry::{EntryId, SandboxRun};
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::search::Filter;
use crate::view::{Answer, Notice};

/// More than one is looked at, since the best may be withheld.
const MAX_HITS: usize = 3;
const MAX_FIX_CHARS: usize = 1000;
const IN_PLACE_OF_AN_UNSAFE_FIX: &str = "[Not given here; read the entry with get_pitfall.]";

#[derive(Deserialize, JsonSchema)]
pub(super) struct ExplainError {
    /// what the command printed, whole
    #[schemars(length(min = 1))]
    output: String,
}

#[derive(Serialize)]
struct Explanation {
    known: bool,
    #[serde(flatten)]
    finding: Finding,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding {
    Fix {
        title: String,
        fix: String,
        warnings: Vec<Notice>,
        id: EntryId,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reproduced: Option<SandboxRun>,
    },
    Nothing {
        verdict: &'static str,
    },
}

impl Tool for ExplainError {
    const NAME: &str = "explain_error";
    const DESCRIPTION: &str = "Give the known fix for a failed command's output, or say that nothing is known. It never guesses.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let catalog = context.catalog;
        let ranker = &catalog.entries.ranker;
        let hits = ranker.search(&self.output, &Filter::default(), MAX_HITS)?;
        let answer = Answer::new(catalog.registry(), hits, catalog.today);
        let (best, verdict) = match Diagnosis::from(&answer) {
            Diagnosis::Known(briefs) => (briefs.into_iter().next(), "Nothing known."),
            Diagnosis::Withheld => (None, "An entry matches, but is withheld."),
            Diagnosis::Unknown => (None, "Nothing known."),
        };
        let Some(brief) = best else {
            // An error that cannot be kept still gets its answer.
            let _ = advice::keep_unknown(&self.output, catalog.today);
            return Ok(Explanation {
                known: false,
                finding: Finding::Nothing { verdict },
            });
        };
        let (id, title) = (brief.id.clone(), brief.title.clone());
        history::record(Event::Shown { id, title }, catalog.today);
        Ok(Explanation {
            known: true,
            finding: brief.into(),
        })
    }
}

impl From<Brief> for Finding {
    fn from(brief: Brief) -> Self {
        let fix = if brief.is_unsafe {
            IN_PLACE_OF_AN_UNSAFE_FIX.to_owned()
        } else {
            brief.fix(MAX_FIX_CHARS)
        };
        Self::Fix {
            title: brief.title,
            fix,
            warnings: brief.notices,
            id: brief.id,
            source: brief.source,
            reproduced: brief.reproduced,
        }
    }
}
