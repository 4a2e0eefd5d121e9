//! What the author of a new entry has said, by flags or by answering.

use std::collections::BTreeMap;

use crate::entry::reproduction::Reproduction;
use crate::entry::{EntryId, Field};
use crate::intake;
use crate::plan::{NewEntry, Suggestion};
use crate::text::{self, templates};

// clap would show a doc comment here as the description of the command.
#[derive(clap::Args)]
pub(super) struct Answers {
    /// One line that says what goes wrong
    #[arg(long)]
    pub title: Option<String>,
    /// The folder under pitfalls/
    #[arg(long)]
    pub category: Option<String>,
    /// A topic; repeat for more [default: the category]
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// An error exactly as printed, or - for standard input; repeat for more
    #[arg(long = "symptom", value_name = "TEXT", allow_hyphen_values = true)]
    pub symptoms: Vec<String>,
    /// Why it happens
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub root_cause: Option<String>,
    /// What to do about it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub fix: Option<String>,
    /// The tool and version that you saw it with, as in 'git 2.47'
    #[arg(long, value_name = "TEXT")]
    pub tool_version: Option<String>,
    /// The Markdown under the fields
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// A shell script that shows the error, for `pitfall reproduce`
    #[arg(long, value_name = "SCRIPT")]
    fails: Option<String>,
    /// The same with the fix, which succeeds
    #[arg(long, value_name = "SCRIPT", requires = "fails")]
    works: Option<String>,
    /// A script that prepares the folder for both
    #[arg(long, value_name = "SCRIPT", requires = "fails")]
    setup: Option<String>,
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
}

impl Answers {
    /// Whether there is enough to name a file by.
    pub(super) fn has_name(&self) -> bool {
        self.title.is_some() && self.category.is_some()
    }

    /// The entry, with what is `suggested` wherever its author has said nothing.
    pub(super) fn into_entry(self, suggested: Suggestion) -> NewEntry {
        let symptoms = self.symptoms.iter().map(|text| intake::anonymise(text));
        let tool_version = self.tool_version.unwrap_or(suggested.tool_version);
        let [setup, fails, works] =
            [self.setup, self.fails, self.works].map(Option::unwrap_or_default);
        let mut sections = vec![
            self.body.unwrap_or_default(),
            seen_with(&tool_version),
            Reproduction::section(&setup, &fails, &works),
            suggested.output,
        ];
        sections.retain(|section| !section.is_empty());
        NewEntry {
            id: EntryId::random(),
            title: self.title.unwrap_or(suggested.title),
            category: self.category.unwrap_or(suggested.category),
            name: self.slug,
            name_suffix: None,
            tags: given_or(self.tags, suggested.tags),
            symptoms: given_or(symptoms.collect(), suggested.symptoms),
            root_cause: self.root_cause.unwrap_or_default(),
            fix: self.fix.unwrap_or_default(),
            optional: BTreeMap::from([
                (Field::FixUnsafe, self.fix_unsafe.then_some(true).into()),
                (Field::Agent, self.agent.into()),
                (Field::ModelVersion, self.model_version.into()),
                (Field::Links, self.links.into()),
            ]),
            body: sections.join("\n\n"),
        }
    }
}

fn given_or(given: Vec<String>, suggested: Vec<String>) -> Vec<String> {
    if given.is_empty() { suggested } else { given }
}

fn seen_with(tool_version: &str) -> String {
    match text::one_line(tool_version).trim_end_matches('.') {
        "" => String::new(),
        version => format!("Seen with {}.", templates::prose(version)),
    }
}
