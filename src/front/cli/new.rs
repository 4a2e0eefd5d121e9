//! `pitfall new`.

mod interview;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::refusal::refuse;
use crate::base::{date, files};
use crate::check::Verdict;
use crate::entry::{EntryId, EntryPath, Field};
use crate::finding::render;
use crate::plan::{self, NewEntry, NewFile};
use crate::registry::Registry;

/// Start an entry, from flags or by answering questions
#[derive(clap::Args)]
#[command(after_help = "\
Without --title and --category it asks. What you leave out is marked TODO.

Example:
  pitfall new --title 'Shallow clone hides the merge base' --category git --symptom 'fatal: no merge base'")]
pub struct Args {
    /// One line that says what goes wrong
    #[arg(long)]
    title: Option<String>,
    /// The folder under pitfalls/
    #[arg(long)]
    category: Option<String>,
    /// A topic; repeat for more [default: the category]
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// An error exactly as printed; repeat for more
    #[arg(long = "symptom", value_name = "TEXT", allow_hyphen_values = true)]
    symptoms: Vec<String>,
    /// Why it happens
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    root_cause: Option<String>,
    /// What to do about it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    fix: Option<String>,
    /// The Markdown under the fields
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// A public page that backs it up; repeat for more
    #[arg(long = "link", value_name = "URL")]
    links: Vec<String>,
    /// Who or what is writing
    #[arg(long)]
    agent: Option<String>,
    /// The model that ran into it
    #[arg(long, value_name = "MODEL")]
    model_version: Option<String>,
    /// Acknowledge a dangerous command in the entry
    #[arg(long)]
    fix_unsafe: bool,
    /// The file's name [default: from the title]
    #[arg(long)]
    slug: Option<String>,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Record<'a> {
    id: &'a EntryId,
    path: &'a EntryPath,
    findings: Vec<render::json::Record<'a>>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let root = context.root()?;
        let registry = Arc::new(Registry::load(&root)?);
        let mut entry = self.new_entry();
        let is_interviewed = self.title.is_none() || self.category.is_none();
        if is_interviewed {
            if !context.console.can_ask() {
                refuse!("give --title and --category, or run this in a terminal to be asked");
            }
            interview::complete(&mut entry, &registry, context.console)?;
        }

        let file = NewFile::plan(&entry, &registry, date::today()?)?;
        // Flags can be given again, but typed answers would be lost, so those are written anyway.
        if !is_interviewed {
            require_passing(&file.verdict)?;
        }
        if let Some(meant) = registry.category_meant_by(file.path.category()) {
            let category = file.path.category();
            context.console.note(&format!(
                "warning: `{category}` is a new category; did you mean `{meant}`?"
            ));
        }
        files::refuse_links(&root, &file.path)?;
        files::replace(&root.join(&file.path), file.markdown.as_bytes())?;

        if self.output.is_json() {
            let findings = render::json::findings(&file.verdict.findings);
            context.console.json(Record {
                id: &entry.id,
                path: &file.path,
                findings,
            })?;
        } else {
            context.console.print(&format!("{}\n", file.path))?;
            for error in file.verdict.errors() {
                context
                    .console
                    .note(&format!("error: {}", error.sentence()));
            }
            context.console.note(next_step(&entry, &file.verdict));
        }
        Ok(Exit::findings_if(!file.verdict.passes()))
    }

    fn new_entry(&self) -> NewEntry {
        NewEntry {
            id: EntryId::random(),
            title: self.title.clone().unwrap_or_default(),
            category: self.category.clone().unwrap_or_default(),
            name: self.slug.clone(),
            name_suffix: None,
            tags: self.tags.clone(),
            symptoms: self.symptoms.clone(),
            root_cause: self.root_cause.clone().unwrap_or_default(),
            fix: self.fix.clone().unwrap_or_default(),
            optional: BTreeMap::from([
                (Field::FixUnsafe, self.fix_unsafe.then_some(true).into()),
                (Field::Agent, self.agent.clone().into()),
                (Field::ModelVersion, self.model_version.clone().into()),
                (Field::Links, self.links.clone().into()),
            ]),
            body: self.body.clone().unwrap_or_default(),
        }
    }
}

/// Refuses an entry with errors. Their help speaks of the file's fields, so the flag is named too.
fn require_passing(verdict: &Verdict) -> Result<()> {
    let is_dangerous = verdict
        .errors()
        .any(|error| error.rule.is_dangerous_shell());
    match plan::require_passing(verdict) {
        Err(refusal) if is_dangerous => {
            refuse!("{refusal}; to set that from here, add --fix-unsafe")
        }
        result => result,
    }
}

fn next_step(entry: &NewEntry, verdict: &Verdict) -> &'static str {
    if !verdict.passes() {
        "Next: mend that in the file, and run `pitfall check`."
    } else if entry.is_complete() {
        "Next: run `pitfall check`, and open a pull request."
    } else {
        "Next: replace each TODO, and run `pitfall check`."
    }
}
