//! `get_pitfall` and `get_pitfalls`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::refusal::refuse;
use crate::entry::{EntryId, EntryPath, SandboxRun};
use crate::front::mcp::bounded::Bounded;
use crate::front::mcp::catalog::Catalog;
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::text;
use crate::view::{EntryView, Notice, Record};

const MAX_BYTES_ALONE: usize = 48_000;
const MAX_BYTES_AMONG_OTHERS: usize = 4000;
const MAX_NAME_CHARS: usize = 100;
const MAX_REASON_CHARS: usize = 400;

#[derive(Deserialize, JsonSchema)]
pub(super) struct GetPitfall {
    /// an entry's id, the start of one, or its file name
    #[schemars(length(min = 1, max = 300))]
    id: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct GetPitfalls {
    /// entries' ids
    #[schemars(length(min = 1, max = 25))]
    ids: Vec<String>,
}

#[derive(Serialize)]
struct WholeEntry<'a> {
    id: &'a EntryId,
    path: &'a EntryPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    /// The entry that was asked for, if this one has replaced it.
    supersedes: Option<Replaced<'a>>,
    fix_unsafe: bool,
    notices: Vec<Notice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reproduced: Option<SandboxRun>,
    record: Record,
    body: &'a str,
}

#[derive(Serialize)]
struct Replaced<'a> {
    id: Option<&'a EntryId>,
}

#[derive(Default, Serialize)]
struct Several {
    entries: Vec<Bounded>,
    failed: Vec<Failed>,
}

#[derive(Serialize)]
struct Failed {
    id: String,
    reason: String,
}

impl Tool for GetPitfall {
    const NAME: &str = "get_pitfall";
    const DESCRIPTION: &str = "Read one entry whole. For a superseded entry this gives its live successor. Heed `notices`.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        live_entry(context.catalog, &self.id, MAX_BYTES_ALONE)
    }
}

impl Tool for GetPitfalls {
    const NAME: &str = "get_pitfalls";
    const DESCRIPTION: &str = "Read up to 25 entries, each shortened if long.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let mut several = Several::default();
        for name in &self.ids {
            match live_entry(context.catalog, name, MAX_BYTES_AMONG_OTHERS) {
                Ok(entry) => several.entries.push(entry),
                Err(error) => several.failed.push(Failed {
                    id: text::excerpt(name, MAX_NAME_CHARS),
                    reason: text::excerpt(&error.to_string(), MAX_REASON_CHARS),
                }),
            }
        }
        if several.entries.is_empty()
            && let Some(first) = several.failed.first()
        {
            refuse!("none of these could be given; the first: {}", first.reason);
        }
        Ok(several)
    }
}

/// The entry at the live end of the one that has this name.
fn live_entry(catalog: &Catalog, name: &str, budget: usize) -> Result<Bounded> {
    let registry = catalog.registry();
    let asked = registry.find(name)?;
    let entry = EntryView::require(asked.live(), catalog.today)?;
    let mut record = entry.record();
    // Fields that the schema does not know were written for nobody, and could be any number.
    record.retain(|key, _| asked.live().policy().schema.has(key));
    // The entry that was asked for may be withheld, and then any id but a UUID could be the harm.
    let asked_id = asked.id().uuid().map(|_| asked.id());
    let whole = WholeEntry {
        id: entry.id(),
        path: entry.path(),
        source: entry.source(),
        supersedes: (*entry != asked).then_some(Replaced { id: asked_id }),
        fix_unsafe: entry.is_unsafe(),
        notices: entry.notices(),
        reproduced: entry.reproduced(),
        record,
        body: entry.body().trim(),
    };
    Bounded::new(whole, budget)
}
