//! `pitfall list`, `show` and `chain`.

use std::fmt::Write;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{Context, Exit, Output};
use crate::base::date;
use crate::base::refusal::refuse;
use crate::entry::{Entry, Status};
use crate::registry::{End, Registry};
use crate::text;

/// List the entries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall list --category git")]
pub struct List {
    /// Only this category
    #[arg(long)]
    category: Option<String>,
    /// Only entries with this tag
    #[arg(long)]
    tag: Option<String>,
    #[command(flatten)]
    output: Output,
}

/// Print one entry
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall show 3f2b8c1e")]
pub struct Show {
    /// An id, the start of one, or a file name
    id: String,
    #[command(flatten)]
    output: Output,
}

/// Show what an entry replaced, and what replaces it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall chain 3f2b8c1e --format mermaid")]
pub struct Chain {
    /// An id, the start of one, or a file name
    id: String,
    /// How to print the chain
    #[arg(long, value_enum, default_value = "human")]
    format: ChainFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum ChainFormat {
    #[value(alias = "text")]
    Human,
    Json,
    Mermaid,
}

/// The start of the id, and the title.
pub fn label(entry: &Entry) -> String {
    let title = if entry.title().is_empty() {
        entry.path()
    } else {
        entry.title()
    };
    format!("{:8}  {}", entry.id().short(), text::excerpt(title, 120))
}

impl List {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.registry()?;
        self.category
            .iter()
            .try_for_each(|name| registry.require_category(name))?;
        let is_wanted = |&index: &usize| {
            let entry = &registry.entries[index];
            self.category
                .as_ref()
                .is_none_or(|name| entry.category() == name)
                && self
                    .tag
                    .as_ref()
                    .is_none_or(|tag| entry.tags().any(|own| own == tag))
        };
        let wanted: Vec<usize> = (0..registry.entries.len()).filter(is_wanted).collect();
        if self.output.is_json() {
            let records: Vec<_> = wanted
                .iter()
                .map(|&index| crate::view::legacy::record(&registry, index))
                .collect();
            return context
                .console
                .json(json!({"entries": records}))
                .map(|()| Exit::Done);
        }
        if wanted.is_empty() {
            context
                .console
                .note("There is no such entry yet; `pitfall new` starts one.");
        }
        let mut listing = String::new();
        for run in wanted
            .chunk_by(|&a, &b| registry.entries[a].category() == registry.entries[b].category())
        {
            writeln!(listing, "{}", registry.entries[run[0]].category())?;
            for &index in run {
                let entry = &registry.entries[index];
                let state = match entry.status() {
                    _ if !entry.problems.is_empty() => {
                        "  [unreadable: run `pitfall check`]".to_owned()
                    }
                    Status::Active => String::new(),
                    Status::Superseded if registry.live(index) != index => {
                        format!(
                            "  [superseded by {}]",
                            registry.entries[registry.live(index)].id().short()
                        )
                    }
                    status => format!("  [{}]", status.name()),
                };
                writeln!(
                    listing,
                    "  {}{state}{}",
                    label(entry),
                    if entry.is_unsafe() {
                        "  [unsafe fix]"
                    } else {
                        ""
                    }
                )?;
            }
        }
        context.console.print(&listing).map(|()| Exit::Done)
    }
}

impl Show {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.registry()?;
        let index = registry.find_index(&self.id)?;
        let entry = &registry.entries[index];
        if let Some(problem) = entry.problems.first() {
            refuse!("the entry cannot be read: {}", problem.sentence());
        }
        let notices = crate::view::legacy::notices(&registry, index, date::today()?);
        if self.output.is_json() {
            let fields = json!({"entry": crate::view::legacy::record(&registry, index), "body": entry.body(), "notices": notices});
            return context.console.json(fields).map(|()| Exit::Done);
        }
        let mut page = format!("{}\n{}  {}\n", entry.title(), entry.id(), entry.path());
        page.extend(notices.iter().map(|notice| format!("\n! {notice}\n")));
        let bullets = |key: &str| {
            entry
                .list(key)
                .map(|item| format!("- {}\n", item.trim_end()))
                .collect::<String>()
        };
        let code = entry
            .fix_code()
            .and_then(|node| node.text())
            .unwrap_or_default();
        for (heading, text) in [
            ("Symptoms", &*bullets("symptoms")),
            ("Root cause", entry.root_cause()),
            ("Fix", entry.fix()),
            ("Code", code),
            ("Links", &bullets("links")),
        ] {
            if !text.is_empty() {
                write!(
                    page,
                    "\n{heading}\n{}",
                    text.lines()
                        .map(|line| format!("  {line}\n"))
                        .collect::<String>()
                )?;
            }
        }
        if !entry.body().trim().is_empty() {
            write!(page, "\n{}\n", entry.body().trim())?;
        }
        context.console.print(&page).map(|()| Exit::Done)
    }
}

impl Chain {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.registry()?;
        let index = registry.find_index(&self.id)?;
        let (chain, mut earlier) = (registry.chain(index), registry.predecessors(index));
        let onward: rustc_hash::FxHashSet<usize> = chain.iter().copied().collect();
        earlier.retain(|member| !onward.contains(member));
        earlier.reverse();
        let problem = match registry.end(index) {
            End::At(_) => None,
            End::Dangling => Some("the chain leads to an id that no entry has"),
            End::Loop(_) => Some("the chain runs in a loop"),
        };
        match self.format {
            ChainFormat::Mermaid => context.console.print(&crate::view::mermaid(
                &[earlier, chain]
                    .concat()
                    .into_iter()
                    .map(|index| registry.get(crate::registry::EntryIndex(index)))
                    .collect::<Vec<_>>(),
                date::today()?,
            ))?,
            ChainFormat::Json => {
                let link = |&member: &usize| link(&registry, member);
                context.console.json(json!({
                    "entry": link(&index),
                    "predecessors": earlier.iter().map(link).collect::<Value>(),
                    "successors": chain[1..].iter().map(link).collect::<Value>(),
                    "live": problem.is_none().then(|| link(&registry.live(index))),
                    "problem": problem,
                }))?;
            }
            ChainFormat::Human => {
                let mut lines = String::new();
                for &member in earlier.iter().chain(&chain) {
                    let entry = &registry.entries[member];
                    let state = match (entry.successor_id(), entry.status()) {
                        (Some(next), _) => {
                            format!("superseded by {}", next.chars().take(8).collect::<String>())
                        }
                        (None, Status::Retired) => "retired".to_owned(),
                        (None, _) => "live".to_owned(),
                    };
                    writeln!(
                        lines,
                        "{} {}  [{state}]",
                        if member == index { '>' } else { ' ' },
                        label(entry)
                    )?;
                }
                context.console.print(&lines)?;
            }
        }
        if let Some(problem) = problem {
            refuse!("{problem}, so it has no live end; `pitfall check` shows where");
        }
        Ok(Exit::Done)
    }
}

fn link(registry: &Registry, index: usize) -> Value {
    let entry = &registry.entries[index];
    json!({"id": entry.id(), "title": entry.title(), "path": entry.path(), "status": entry.status().name(), "superseded_by": entry.successor_id()})
}
