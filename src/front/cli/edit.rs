//! `pitfall edit`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::changes::Changes;
use super::context::Context;
use super::exit::Exit;
use super::input;
use crate::base::refusal::refuse;
use crate::base::{date, encoding, limits};
use crate::check::Options;
use crate::entry::Entry;
use crate::front::bot::amendment::{Amended, Amendment, Verb};
use crate::plan::lifecycle::{Planned, Request, Rewrite, Step};
use crate::registry::Registry;

/// Change an entry's fields or body, and set `updated`
#[derive(clap::Args)]
#[command(after_help = "\
With none of these options, the entry opens in $VISUAL or $EDITOR.

Examples:
  pitfall edit 3f2b8c1e --set fix 'Fetch with --unshallow.' --add tags ci
  pitfall edit 3f2b8c1e --body notes.md")]
pub struct Args {
    /// An id, the start of one, or a file name
    id: String,
    /// Set a field; `category` and `slug` move the file
    #[arg(long, num_args = 2, value_names = ["FIELD", "VALUE"], allow_hyphen_values = true)]
    set: Vec<String>,
    /// Add to a list, or to the end of `body`
    #[arg(long, num_args = 2, value_names = ["FIELD", "VALUE"], allow_hyphen_values = true)]
    add: Vec<String>,
    /// Remove from a list
    #[arg(long, num_args = 2, value_names = ["FIELD", "VALUE"], allow_hyphen_values = true)]
    remove: Vec<String>,
    /// Remove a field
    #[arg(long, value_name = "FIELD")]
    unset: Vec<String>,
    /// Replace the body with this file's text; `-` is standard input
    #[arg(long, value_name = "FILE")]
    body: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = Arc::new(context.registry()?);
        let entry = registry.find(&self.id)?;
        let amendments = self.amendments(context)?;
        if amendments.is_empty() {
            refuse!(
                "say what to change, as with --set FIELD VALUE; an editor opens only on a terminal"
            );
        }
        let amended = Amended::plan(entry, &registry, &amendments, date::today()?)?;
        let Planned { plan, remarks } = self.plan(&registry, amended.new)?;
        self.changes.make(context, &plan.files(), &remarks)
    }

    /// The flags as amendments. Those that take away come first, so that none undoes another.
    fn amendments(&self, context: &Context) -> Result<Vec<Amendment>> {
        let mut amendments = Vec::new();
        for field in &self.unset {
            amendments.push(Amendment::of_flag(Verb::Unset, field, None)?);
        }
        if let Some(path) = &self.body {
            let Some(bytes) = input::read_named(path, limits::ENTRY)? else {
                refuse!("the body is larger than {}; shorten it", limits::ENTRY);
            };
            let body = input::text_of(path, encoding::decode_document(bytes), context.console);
            amendments.push(Amendment::of_flag(Verb::Set, "body", Some(&body))?);
        }
        for (verb, words) in [
            (Verb::Remove, &self.remove),
            (Verb::Set, &self.set),
            (Verb::Add, &self.add),
        ] {
            for [field, value] in words.as_chunks().0 {
                amendments.push(Amendment::of_flag(verb, field, Some(value))?);
            }
        }
        Ok(amendments)
    }

    /// Placeholders pass, so that a new entry can be filled in one field at a time.
    fn plan(&self, registry: &Arc<Registry>, wanted: Entry) -> Result<Planned> {
        let today = date::today()?;
        let request = Request {
            entries: vec![self.id.clone()],
            step: Step::Edit(Rewrite::new(registry.find(&self.id)?, wanted, today)),
            by: String::new(),
        };
        request.plan_with(registry, Options { today, draft: true })
    }
}
