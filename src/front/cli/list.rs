//! `pitfall list`.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::label;
use super::output::Output;
use crate::base::date;
use crate::entry::Status;
use crate::registry::EntryRef;
use crate::search::Filter;
use crate::view::{EntryView, Record, Withheld};

/// List the entries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall list --category git")]
pub struct Args {
    /// Only this category
    #[arg(long)]
    category: Option<String>,
    /// Only entries with this tag
    #[arg(long)]
    tag: Option<String>,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Default, Serialize)]
struct Listing {
    entries: Vec<Record>,
    withheld: Vec<Withheld>,
}

/// An entry to list, and whether it may be shown.
struct Row<'r> {
    entry: EntryRef<'r>,
    view: Result<EntryView<'r>, Withheld>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.library()?.registry()?;
        let today = date::today()?;
        let filter = Filter {
            category: self.category,
            tag: self.tag,
            model: None,
        };
        filter.require_known_category(&registry)?;
        let wanted = registry.par_entries().filter(|entry| filter.admits(entry));
        let rows: Vec<Row> = wanted
            .map(|entry| Row {
                entry,
                view: EntryView::of(entry, today),
            })
            .collect();

        if self.output.is_json() {
            context.console.json(listing(rows))?;
        } else if rows.is_empty() {
            context
                .console
                .note("There is no such entry yet; `pitfall new` starts one.");
        } else {
            context.console.print(&page(&rows))?;
        }
        Ok(Exit::Done)
    }
}

fn listing(rows: Vec<Row>) -> Listing {
    let mut listing = Listing::default();
    for row in rows {
        match row.view {
            Ok(view) => listing.entries.push(view.record()),
            Err(withheld) => listing.withheld.push(withheld),
        }
    }
    listing
}

fn page(rows: &[Row]) -> String {
    let mut page = String::new();
    for category in rows.chunk_by(|first, second| first.entry.category() == second.entry.category())
    {
        page += &format!("{}\n", category[0].entry.category());
        for row in category {
            let label = match &row.view {
                Ok(view) => label::of_view(view),
                Err(withheld) => label::of_withheld(withheld),
            };
            let source = row
                .entry
                .origin()
                .map(|origin| format!("from {}", origin.name));
            let notes: String = notes(row)
                .into_iter()
                .chain(source)
                .map(|note| format!("  [{note}]"))
                .collect();
            page += &format!("  {label}{notes}\n");
        }
    }
    page
}

/// What sets an entry apart from an ordinary, active one.
fn notes(row: &Row) -> Vec<String> {
    let entry = row.entry;
    if !entry.problems.is_empty() {
        return vec!["unreadable: run `pitfall check`".to_owned()];
    }
    if row.view.is_err() {
        return vec!["withheld: run `pitfall check`".to_owned()];
    }
    let mut notes = Vec::new();
    if entry.live() != entry {
        notes.push(format!("superseded by {}", entry.live().id().short()));
    } else if entry.status() != Status::Active {
        notes.push(entry.status().name().to_owned());
    }
    if entry.is_unsafe() {
        notes.push("unsafe fix".to_owned());
    }
    notes
}
