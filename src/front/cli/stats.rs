//! `pitfall stats`.

use std::sync::Arc;

use anyhow::Result;

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::advice::Stats;
use crate::base::date;
use crate::search::{Filter, Ranker};
use crate::sources::Library;
use crate::text;

/// How many lines of each kind people are shown.
const MAX_ROWS: usize = 10;

/// Show which entries helped on this machine, and which unknown errors keep coming back
#[derive(clap::Args)]
#[command(after_help = "\
It counts what run, hook and mcp have seen. An entry helped if its command then succeeded, or an agent confirmed it.
Nothing is sent anywhere.

Example:
  pitfall stats")]
pub struct Args {
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let mut stats = Stats::read()?;
        let today = date::today()?;
        // The counts are this machine's, and need no registry.
        if let Ok(registry) = Library::open(&context.reach()?, today).and_then(|it| it.registry()) {
            let ranker = Ranker::lexical(Arc::new(registry), today);
            stats.forget_answered(|error| {
                let hits = ranker.search(error, &Filter::default(), 1);
                hits.is_ok_and(|hits| hits.iter().any(|hit| hit.is_strong))
            });
        }
        if self.output.is_json() {
            context.console.json(&stats)?;
        } else {
            context.console.print(&page(&stats))?;
        }
        Ok(Exit::Done)
    }
}

fn page(stats: &Stats) -> String {
    let Some(since) = stats.since else {
        return "Nothing has been looked up on this machine yet; try `pitfall run -- COMMAND`.\n"
            .to_owned();
    };
    let mut page = format!("On this machine, since {since}.\n");
    if !stats.entries.is_empty() {
        page += "\nhelped  shown  entry\n";
    }
    for entry in stats.entries.iter().take(MAX_ROWS) {
        page += &format!(
            "{:6}  {:5}  {}  {}\n",
            entry.helped,
            entry.shown,
            entry.id.short(),
            entry.title
        );
    }
    page += &rest(stats.entries.len());
    if !stats.unknown.is_empty() {
        page += "\n times  last seen   error with no entry\n";
    }
    for unknown in stats.unknown.iter().take(MAX_ROWS) {
        page += &format!(
            "{:6}  {}  {}\n",
            unknown.count, unknown.last_seen, unknown.error
        );
    }
    page + &rest(stats.unknown.len())
}

fn rest(rows: usize) -> String {
    match rows.saturating_sub(MAX_ROWS) {
        0 => String::new(),
        more => format!("`--format json` has {}.\n", text::count(more, "more line")),
    }
}
