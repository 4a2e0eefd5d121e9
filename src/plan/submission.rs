//! A whole entry that an agent offers, as a plan.

use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::branch;
use super::marker::Purpose;
use super::new_entry::NewEntry;
use super::proposal::Plan;
use crate::base::date::Date;
use crate::check::Options;
use crate::entry::reproduction::Reproduction;
use crate::entry::{EntryId, Field};
use crate::matcher::Output;
use crate::registry::Registry;
use crate::text::{self, secret};

const DESCRIPTION: &str =
    "An agent submitted this entry. It passes the check, but nobody else has reproduced it yet.";

/// A symptom of more lines is a whole output.
const MAX_SYMPTOM_LINES: usize = 3;
const MAX_ERRORS_OF_AN_OUTPUT: usize = 3;

/// The fields of an entry that an agent submits. Their doc comments describe them to the agent.
#[derive(Deserialize, JsonSchema)]
pub struct Submission {
    /// what goes wrong, in 10 to 120 characters
    title: String,
    /// lower case with hyphens; prefer an existing one
    category: String,
    /// topics, in lower case with hyphens
    tags: Vec<String>,
    /// errors exactly as printed
    symptoms: Vec<String>,
    /// why it happens
    root_cause: String,
    /// what to do about it
    fix: String,
    /// Markdown with steps to reproduce and versions
    body: Option<String>,
    reproduction: Option<Scripts>,
    #[serde(flatten)]
    optional: OptionalFields,
}

/// shell scripts that prove it, in an empty folder with no network
#[derive(Deserialize, JsonSchema)]
struct Scripts {
    /// prepares the folder
    setup: Option<String>,
    /// prints a symptom
    fails: String,
    /// does the same with the fix, and exits 0
    works: Option<String>,
}

/// The optional fields that an agent may set. They serialise under their keys in the frontmatter.
#[derive(Deserialize, Serialize, JsonSchema)]
struct OptionalFields {
    /// your name
    #[schemars(length(max = 100))]
    agent: Option<String>,
    /// the model that ran into it
    model_version: Option<String>,
    /// public pages that back it up
    links: Option<Vec<String>>,
    severity: Option<Severity>,
    applies_to: Option<AppliesTo>,
    fix_code: Option<FixCode>,
    /// other wordings of the symptoms
    #[serde(rename(serialize = "_aliases"))]
    aliases: Option<Vec<String>>,
    /// the entry has to show a dangerous command
    fix_unsafe: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Severity {
    Blocker,
    WrongOutput,
    WastedCycles,
    Minor,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct AppliesTo {
    #[serde(skip_serializing_if = "Option::is_none")]
    product: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surface: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct FixCode {
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<String>,
    code: String,
}

impl Submission {
    /// The entry's id, which is the same for every retry of one submission.
    pub fn id(&self) -> EntryId {
        let seed = serde_json::json!([self.category, self.title, self.symptoms]);
        EntryId::derived_from(&seed.to_string())
    }

    /// Plans the entry as a draft pull request. What fails the check is refused, not changed.
    pub fn plan(&self, registry: &Arc<Registry>, today: Date) -> Result<Plan> {
        let entry = self.new_entry();
        let plan = Plan {
            path: entry.path()?,
            markdown: entry.markdown(&registry.policy.schema, today),
            other_files: Vec::new(),
            branch: branch::of_submission(&entry.id),
            title: text::without_directives(&format!("Add pitfall: {}", text::plain(&self.title))),
            body: DESCRIPTION.to_owned(),
            purpose: Purpose::Submission { entry: entry.id },
            is_draft: true,
            labels: Vec::new(),
        };
        // An agent that offers a whole entry may leave no placeholder in it.
        plan.checked(
            registry,
            Options {
                today,
                draft: false,
            },
        )
    }

    /// What to keep of symptoms that were pasted from somebody's terminal.
    pub fn symptoms_in(pasted: &[String]) -> Vec<String> {
        let errors = pasted.iter().flat_map(|symptom| errors_in(symptom));
        errors.map(|error| secret::anonymise(&error)).collect()
    }

    fn whole_body(&self) -> String {
        let body = self.body.clone().unwrap_or_default();
        let Some(Scripts {
            setup,
            fails,
            works,
        }) = &self.reproduction
        else {
            return body;
        };
        let [setup, works] = [setup, works].map(|script| script.as_deref().unwrap_or_default());
        format!(
            "{}\n\n{}",
            body.trim(),
            Reproduction::section(setup, fails, works)
        )
    }

    fn new_entry(&self) -> NewEntry {
        let id = self.id();
        let mut entry = NewEntry {
            name_suffix: Some(format!("{id:.6}")),
            id,
            title: self.title.clone(),
            category: self.category.clone(),
            tags: self.tags.clone(),
            symptoms: Self::symptoms_in(&self.symptoms),
            root_cause: self.root_cause.clone(),
            fix: self.fix.clone(),
            body: self.whole_body(),
            ..NewEntry::default()
        };
        if let Ok(Value::Object(optional)) = serde_json::to_value(&self.optional) {
            for (key, value) in optional {
                entry
                    .optional
                    .extend(Field::from_key(&key).map(|field| (field, value)));
            }
        }
        entry
    }
}

/// A symptom as it is or, of a whole output, the errors. Its frames and paths are one machine's,
/// and would keep the entry from matching on another.
fn errors_in(symptom: &str) -> Vec<String> {
    let mut errors = Vec::new();
    if symptom.trim().lines().count() > MAX_SYMPTOM_LINES {
        for error in Output::read(symptom).errors() {
            if !errors.contains(&error.text) && errors.len() < MAX_ERRORS_OF_AN_OUTPUT {
                errors.push(error.text.clone());
            }
        }
    }
    if errors.is_empty() {
        errors.push(symptom.to_owned());
    }
    errors
}
