//! `pitfall source`.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::context::{Context, current_folder};
use super::exit::Exit;
use super::output::Output;
use crate::advice::Adviser;
use crate::base::date::{self, Date};
use crate::base::refusal::refuse;
use crate::sources::{self, Addition, Declared, LocalCopy, Reach, Scope};
use crate::text;

/// Choose the registries that this project reads, and fetch them
#[derive(clap::Args)]
#[command(after_help = "\
search, show, list, chain, mcp, run and hook read all sources as one, from copies on this machine.
Where two have the same entry, the earlier wins.

Examples:
  pitfall source add team git@github.com:OWNER/NAME.git
  pitfall source add public https://OWNER.github.io/NAME --user
  pitfall source sync")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Add(Add),
    /// Show the sources, in order, and how old their copies are
    List(Output),
    Sync(Sync),
    Remove(Remove),
}

/// Fetch a registry, and record it as a source
#[derive(clap::Args)]
struct Add {
    /// What to call it, such as `team`
    name: String,
    /// A folder, a Git address, or the address of a site that `pitfall build` made
    location: String,
    /// For Git: a branch or a tag, in place of the default branch
    #[arg(long = "ref", value_name = "NAME")]
    reference: Option<String>,
    /// For Git: the registry's folder, if it is not at the top
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
    /// Put it before the other sources
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    whose: Whose,
    #[command(flatten)]
    output: Output,
}

/// Fetch the sources again. One that fails keeps its old copy
#[derive(clap::Args)]
struct Sync {
    /// Only these [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    output: Output,
}

/// Stop reading a source
#[derive(clap::Args)]
struct Remove {
    /// The source's name
    name: String,
    #[command(flatten)]
    whose: Whose,
}

#[derive(clap::Args)]
struct Whose {
    /// For you in every project, and not in this project's file
    #[arg(long)]
    user: bool,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Listing {
    sources: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    kind: &'static str,
    location: String,
    scope: Scope,
    /// The size and the day of its copy, if it has one.
    entries: Option<u32>,
    fetched: Option<Date>,
    old: bool,
    /// Why this run could not fetch it.
    error: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let here = context
            .root
            .as_deref()
            .map_or_else(current_folder, |root| Ok(root.canonicalize()?))?;
        let today = date::today()?;
        match self.action {
            Action::Add(add) => add.run(context, &here, today),
            Action::Sync(sync) => sync.run(context, &here, today),
            Action::List(output) => {
                let declared = sources::declared(&here)?;
                let rows = declared.iter().map(|it| Row::of(it, today));
                print(context, &output, rows.collect())?;
                Ok(Exit::Done)
            }
            Action::Remove(Remove { name, whose }) => {
                let file = sources::remove(&name, whose.scope(), &here)?;
                context
                    .console
                    .print(&format!("Removed {name} from {}.\n", file.display()))?;
                Ok(Exit::Done)
            }
        }
    }
}

impl Add {
    fn run(self, context: &Context, here: &Path, today: Date) -> Result<Exit> {
        let scope = self.whose.scope();
        let addition = Addition {
            name: self.name,
            location: self.location,
            reference: self.reference,
            folder: self.folder,
            scope,
            is_first: self.first,
        };
        let (source, file) = sources::add(&addition, here, today)?;
        let declared = Declared { source, scope };
        warn_of_unreadable_entries(context, &declared);
        prepare_index(here, today);
        print(context, &self.output, vec![Row::of(&declared, today)])?;
        let file = file.strip_prefix(here).unwrap_or(&file).display();
        context.console.note(&match scope {
            Scope::Project => {
                format!("Recorded in {file}. Commit it; colleagues then run `pitfall source sync`.")
            }
            Scope::User => format!("Recorded in {file}."),
        });
        Ok(Exit::Done)
    }
}

impl Sync {
    fn run(self, context: &Context, here: &Path, today: Date) -> Result<Exit> {
        let mut declared = sources::declared(here)?;
        for name in &self.names {
            if declared.iter().all(|it| it.source.name != *name) {
                refuse!(
                    "no source is called {}; `pitfall source list` shows them",
                    text::quote(name)
                );
            }
        }
        declared.retain(|it| self.names.is_empty() || self.names.contains(&it.source.name));
        let mut rows = Vec::new();
        for declared in &declared {
            let error = sources::sync(&declared.source, today).err();
            let error = error.map(|error| text::harmless(&format!("{error:#}")));
            if let Some(error) = &error {
                context
                    .console
                    .note(&format!("error: {}: {error}", declared.source.name));
            }
            warn_of_unreadable_entries(context, declared);
            rows.push(Row {
                error,
                ..Row::of(declared, today)
            });
        }
        prepare_index(here, today);
        let has_failed = rows.iter().any(|row| row.error.is_some());
        print(context, &self.output, rows)?;
        Ok(if has_failed { Exit::Failed } else { Exit::Done })
    }
}

impl Whose {
    fn scope(&self) -> Scope {
        if self.user {
            Scope::User
        } else {
            Scope::Project
        }
    }
}

impl Row {
    fn of(declared: &Declared, today: Date) -> Self {
        let location = &declared.source.location;
        let copy = LocalCopy::of(location);
        Self {
            name: declared.source.name.clone(),
            kind: location.kind(),
            location: location.to_string(),
            scope: declared.scope,
            entries: copy.as_ref().map(|copy| copy.entries),
            fetched: copy.as_ref().map(|copy| copy.made),
            old: copy.is_some_and(|copy| copy.is_old(today)),
            error: None,
        }
    }

    fn line(&self, width: usize) -> String {
        let state = match self.entries.zip(self.fetched) {
            Some((entries, day)) => {
                let age = if self.old {
                    "an old copy from"
                } else {
                    "fetched"
                };
                format!("{}, {age} {day}", text::count(entries as usize, "entry"))
            }
            None => "not fetched".to_owned(),
        };
        let whose = if self.scope == Scope::User {
            "  [user]"
        } else {
            ""
        };
        format!("{:width$}  {state}  {}{whose}\n", self.name, self.location)
    }
}

fn warn_of_unreadable_entries(context: &Context, declared: &Declared) {
    if let Some(warning) = sources::unreadable_entries(&declared.source) {
        let name = &declared.source.name;
        context.console.note(&format!("warning: {name}: {warning}"));
    }
}

fn print(context: &Context, output: &Output, sources: Vec<Row>) -> Result<()> {
    if output.is_json() {
        return context.console.json(Listing { sources });
    }
    if sources.is_empty() {
        context
            .console
            .note("There is no source yet; add one with `pitfall source add NAME LOCATION`.");
    }
    let width = sources.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let page: String = sources.iter().map(|row| row.line(width)).collect();
    context.console.print(&page)
}

/// Spares the first lookup the wait. If this fails, that lookup will say why.
fn prepare_index(here: &Path, today: Date) {
    let adviser = Adviser::open(&Reach::Around(here.to_owned()), today);
    let _ = adviser.and_then(|adviser| adviser.prepare());
}
