//! `check_pitfall`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::base::limits;
use crate::base::refusal::refuse;
use crate::check::Options;
use crate::entry::{Entry, EntryPath, Field};
use crate::finding::{self, Finding, render};
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::plan::{self, FileChange, NewEntry};
use crate::registry::Registry;

const MAX_FINDINGS: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub(super) struct CheckPitfall {
    /// the whole file, with its frontmatter
    markdown: String,
    /// where it would go, as `pitfalls/<category>/<slug>.md`
    #[schemars(length(max = 300))]
    path: Option<String>,
    /// let placeholders pass
    draft: Option<bool>,
}

#[derive(Serialize)]
struct Checked {
    passes: bool,
    path: EntryPath,
    #[serde(serialize_with = "as_records")]
    findings: Vec<Finding>,
    left_out: usize,
}

impl Tool for CheckPitfall {
    const NAME: &str = "check_pitfall";
    const DESCRIPTION: &str =
        "Check an entry's text as its pull request would be checked. Nothing is written.";
    const ACCESS: Access = Access::Reads;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        if self.markdown.len() > limits::ENTRY.bytes {
            refuse!("the text is larger than {}", limits::ENTRY);
        }
        let unplaced = Entry::parse(unnamed_path(), &self.markdown);
        let entries = &context.catalog.entries;
        let registry = entries.home_of(entries.reviewed.by_id(unplaced.id()));
        let path = match self.path.as_deref().map(EntryPath::parse) {
            Some(Some(path)) => path,
            Some(None) => refuse!("`path` must have the form pitfalls/<category>/<slug>.md"),
            None => likely_path(&unplaced, registry),
        };
        let options = Options {
            today: context.catalog.today,
            draft: self.draft.unwrap_or(false),
        };
        let verdict = plan::change(registry, &[FileChange::write(path.clone(), self.markdown)])
            .verdict(options);
        let findings: Vec<Finding> = finding::errors_first(&verdict.findings)
            .take(MAX_FINDINGS)
            .cloned()
            .collect();
        Ok(Checked {
            passes: verdict.passes(),
            path,
            left_out: verdict.findings.len() - findings.len(),
            findings,
        })
    }
}

/// The file that the text is an edit of, or else the one that it would be as a new entry.
fn likely_path(entry: &Entry, registry: &Registry) -> EntryPath {
    let unnamed = unnamed_path();
    if let Some(old) = registry.by_id(entry.id())
        && old.title() == entry.title()
    {
        return old.path().clone();
    }
    let new = NewEntry {
        category: entry.text(Field::Category).to_owned(),
        title: entry.title().to_owned(),
        ..NewEntry::default()
    };
    // A missing title must not make the category look misplaced as well.
    let untitled = EntryPath::new(&new.category_slug(), unnamed.slug());
    new.path().ok().or(untitled).unwrap_or(unnamed)
}

fn unnamed_path() -> EntryPath {
    EntryPath::new("new", "new").expect("both names are slugs")
}

fn as_records<S: Serializer>(findings: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    render::json::findings(findings).serialize(serializer)
}
