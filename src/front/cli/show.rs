//! `pitfall show`.

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::label;
use super::output::Output;
use crate::base::date;
use crate::base::refusal::refuse;
use crate::entry::yaml::Node;
use crate::entry::{Field, SandboxRun};
use crate::view::{EntryView, Notice, Record};

/// Print one entry
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall show 3f2b8c1e")]
pub struct Args {
    /// An id, the start of one, or a file name
    id: String,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Shown<'a> {
    entry: Record,
    body: &'a str,
    notices: Vec<Notice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reproduced: Option<SandboxRun>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.library_with_lessons()?.registry()?;
        let entry = registry.find(&self.id)?;
        if let Some(problem) = entry.problems.first() {
            refuse!("the entry cannot be read: {}", problem.sentence());
        }
        let entry = EntryView::require(entry, date::today()?)?;
        if self.output.is_json() {
            context.console.json(Shown {
                entry: entry.record(),
                body: entry.body(),
                notices: entry.notices(),
                reproduced: entry.reproduced(),
            })?;
        } else {
            context.console.print(&page(&entry))?;
        }
        Ok(Exit::Done)
    }
}

fn page(entry: &EntryView) -> String {
    let mut page = format!(
        "{}\n{}  {}\n",
        entry.title(),
        entry.id(),
        label::place(entry)
    );
    if let Some(run) = entry.reproduced() {
        page += &format!("{run}\n");
    }
    for notice in entry.notices() {
        page += &format!("\n! {notice}\n");
    }
    page += &section("Symptoms", &bullets(entry.symptoms()));
    page += &section("Root cause", entry.root_cause());
    page += &section("Fix", entry.fix());
    page += &section(
        "Code",
        entry.fix_code().and_then(Node::text).unwrap_or_default(),
    );
    page += &section("Links", &bullets(entry.list(Field::Links)));
    let body = entry.body().trim();
    if !body.is_empty() {
        page += &format!("\n{body}\n");
    }
    page
}

/// A heading with its text indented under it, or nothing if there is no text.
fn section(heading: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let lines: String = text.lines().map(|line| format!("  {line}\n")).collect();
    format!("\n{heading}\n{lines}")
}

fn bullets<'a>(items: impl Iterator<Item = &'a str>) -> String {
    items
        .map(|item| format!("- {}\n", item.trim_end()))
        .collect()
}
