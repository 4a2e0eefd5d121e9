//! `pitfall edit`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::changes::Changes;
use super::context::Context;
use super::exit::Exit;
use super::input;
use super::terminal::{self, Terminal};
use crate::base::refusal::{Refusal, refuse};
use crate::base::{date, encoding, files, limits};
use crate::check::Options;
use crate::entry::path::is_slug;
use crate::entry::{Entry, EntryPath, Field};
use crate::front::bot::amendment::{Amended, Amendment, Verb};
use crate::plan::lifecycle::{Planned, Request, Rewrite, Step};
use crate::registry::{EntryRef, Registry};
use crate::text::quote;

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
        // Standard input and an editor may take any time, so neither is waited for under the lock.
        let amendments = self.amendments(context)?;
        if amendments.is_empty() {
            return self.run_in_editor(context, context.registry()?.find(&self.id)?);
        }
        let _lock = context.lock()?;
        let registry = Arc::new(context.registry()?);
        let entry = registry.find(&self.id)?;
        let amended = Amended::plan(entry, &registry, &amendments, date::today()?)?;
        let Planned { plan, remarks } = plan(&registry, &self.id, entry, amended.new)?;
        self.changes
            .make(context, &registry, &plan.files(), &remarks)
    }

    /// Has the person edit a copy of the entry, which is kept if it does not reach the registry.
    fn run_in_editor(&self, context: &Context, entry: EntryRef) -> Result<Exit> {
        let (Some(person), Some(editor)) =
            (Terminal::open(context.console), terminal::chosen_editor())
        else {
            refuse!(
                "say what to change, as with --set FIELD VALUE, or set EDITOR and run this on a terminal"
            );
        };
        // Such a file may not have been read whole, so a copy of its text could lose some of it.
        if let Some(problem) = entry.problems.first() {
            refuse!(
                "open the file itself, and fix this first: {}",
                problem.sentence()
            );
        }
        let mut folder = tempfile::Builder::new().prefix("pitfall-").tempdir()?;
        let copy = folder.path().join(format!("{}.md", entry.slug()));
        files::replace(&copy, entry.source.text.as_bytes())?;

        let result = loop {
            if let Err(error) = person.edit(&editor, &copy) {
                break Err(error.context(format!("cannot edit with {}", quote(&editor))));
            }
            let result = self.save(context, entry, &copy);
            let Some(refusal) = result
                .as_ref()
                .err()
                .and_then(|error| error.downcast_ref::<Refusal>())
            else {
                break result;
            };
            context.console.note(&format!("error: {refusal}"));
            if !person.confirm("Edit it again?", true).unwrap_or(false) {
                break Ok(Exit::Findings);
            }
        };
        let is_touched =
            std::fs::read(&copy).is_ok_and(|text| text != entry.source.text.as_bytes());
        if is_touched && (self.changes.dry_run || !matches!(result, Ok(Exit::Done))) {
            folder.disable_cleanup(true);
            let place = copy.display();
            context
                .console
                .note(&format!("The entry is unchanged. Your text is in {place}."));
        }
        result
    }

    /// Checks and writes the edited copy. The registry is read again, since the entry may have
    /// changed while the editor was open.
    fn save(&self, context: &Context, entry: EntryRef, copy: &Path) -> Result<Exit> {
        let text = input::text_of(
            copy,
            files::read_text(copy, limits::ENTRY)?,
            context.console,
        );
        if text == entry.source.text {
            context.console.note("Nothing was changed.");
            return Ok(Exit::Done);
        }
        let _lock = context.lock()?;
        let registry = Arc::new(context.registry()?);
        let wanted = in_its_category(entry.with_text(text), &registry);
        let Planned { plan, remarks } = plan(&registry, &self.id, entry, wanted)?;
        self.changes
            .make(context, &registry, &plan.files(), &remarks)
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
}

/// Placeholders pass, so that a new entry can be filled in one field at a time.
fn plan(registry: &Arc<Registry>, name: &str, old: EntryRef, wanted: Entry) -> Result<Planned> {
    let today = date::today()?;
    let request = Request {
        entries: vec![name.to_owned()],
        step: Step::Edit(Rewrite::new(old, wanted, today)),
        by: String::new(),
    };
    request.plan_with(registry, Options { today, draft: true })
}

/// The entry in the folder that its `category` names. Where it cannot go there, the check says so.
fn in_its_category(entry: Entry, registry: &Registry) -> Entry {
    let category = entry.text(Field::Category);
    match EntryPath::new(category, entry.slug()) {
        Some(path) if is_slug(category) && registry.by_path(&path).is_none() => {
            Entry::parse(path, &entry.source.text)
        }
        _ => entry,
    }
}
