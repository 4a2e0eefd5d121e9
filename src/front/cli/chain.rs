//! `pitfall chain`.

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::label;
use crate::base::date::{self, Date};
use crate::base::refusal::refuse;
use crate::entry::{EntryId, EntryPath, Status};
use crate::registry::{End, EntryRef};
use crate::view;

/// Show what an entry replaced, and what replaces it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall chain 3f2b8c1e --format mermaid")]
pub struct Args {
    /// An id, the start of one, or a file name
    id: String,
    /// How to print the chain
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Human,
    Json,
    Mermaid,
}

/// The JSON form of a chain, which is a contract.
#[derive(Serialize)]
struct Record<'r> {
    entry: Link<'r>,
    predecessors: Vec<Link<'r>>,
    successors: Vec<Link<'r>>,
    live: Option<Link<'r>>,
    problem: Option<&'static str>,
}

#[derive(Serialize)]
struct Link<'r> {
    id: &'r EntryId,
    title: &'r str,
    path: &'r EntryPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'r str>,
    status: Status,
    superseded_by: Option<EntryId>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.library()?.registry()?;
        let today = date::today()?;
        let entry = registry.find(&self.id)?;
        let members = entry.lineage();
        match self.format {
            Format::Human => context.console.print(&page(entry, &members, today))?,
            Format::Json => context.console.json(record(entry, &members, today))?,
            Format::Mermaid => context.console.print(&view::mermaid(&members, today))?,
        }
        if let Some(problem) = problem(entry) {
            refuse!("{problem}, so it has no live end; `pitfall check` shows where");
        }
        Ok(Exit::Done)
    }
}

fn problem(entry: EntryRef) -> Option<&'static str> {
    match entry.end() {
        End::At(_) => None,
        End::Dangling => Some("the chain leads to an id that no entry has"),
        End::Loop(_) => Some("the chain runs in a loop"),
    }
}

fn page(entry: EntryRef, members: &[EntryRef], today: Date) -> String {
    let mut page = String::new();
    for &member in members {
        let pointer = if member == entry { '>' } else { ' ' };
        let state = match member.successor_id() {
            Some(successor) => format!("superseded by {}", successor.short()),
            None if member.status() == Status::Retired => "retired".to_owned(),
            None => "live".to_owned(),
        };
        page += &format!("{pointer} {}  [{state}]", label::of(member, today));
        if let Some(origin) = member.origin() {
            page += &format!("  [from {}]", origin.name);
        }
        page.push('\n');
    }
    page
}

fn record<'r>(entry: EntryRef<'r>, members: &[EntryRef<'r>], today: Date) -> Record<'r> {
    let link = |member: &EntryRef<'r>| Link::to(*member, today);
    let position = members
        .iter()
        .position(|member| *member == entry)
        .unwrap_or_default();
    let problem = problem(entry);
    Record {
        entry: link(&entry),
        predecessors: members[..position].iter().map(link).collect(),
        successors: members[position + 1..].iter().map(link).collect(),
        live: problem.is_none().then(|| link(&entry.live())),
        problem,
    }
}

impl<'r> Link<'r> {
    fn to(member: EntryRef<'r>, today: Date) -> Self {
        let entry = member.entry();
        Self {
            id: entry.id(),
            title: view::label(member, today),
            path: entry.path(),
            source: member.origin().map(|origin| origin.name.as_str()),
            status: entry.status(),
            superseded_by: entry.successor_id(),
        }
    }
}
