//! `propose_edit`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::step::Subject;
use crate::base::refusal::refuse;
use crate::entry::Field;
use crate::entry::edit::Edit;
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::plan::Submission;
use crate::plan::lifecycle::{Rewrite, Step};
use crate::registry::EntryRef;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProposeEdit {
    #[serde(flatten)]
    subject: Subject,
    title: Option<String>,
    root_cause: Option<String>,
    fix: Option<String>,
    /// the entry has to show a dangerous command
    fix_unsafe: Option<bool>,
    /// replaces the whole body
    body: Option<String>,
    /// Markdown for the end of the body
    add_to_body: Option<String>,
    /// errors exactly as printed
    #[schemars(length(max = 20))]
    add_symptoms: Option<Vec<String>>,
    #[schemars(length(max = 20))]
    remove_symptoms: Option<Vec<String>>,
    #[schemars(length(max = 20))]
    add_tags: Option<Vec<String>>,
    #[schemars(length(max = 20))]
    add_links: Option<Vec<String>>,
}

impl Tool for ProposeEdit {
    const NAME: &str = "propose_edit";
    const DESCRIPTION: &str =
        "Correct or complete an entry. Give only what changes; a text replaces the old one.";
    const ACCESS: Access = Access::Proposes;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let today = context.catalog.today;
        self.subject.propose(context, |entry| {
            let edits = self.edits(entry)?;
            if edits.is_empty() {
                refuse!(
                    "that changes nothing; give something new, such as `fix` or `add_symptoms`"
                );
            }
            Ok(Step::Edit(Rewrite::new(entry, entry.apply(&edits)?, today)))
        })
    }
}

impl ProposeEdit {
    fn edits(&self, entry: EntryRef) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for (field, text) in [
            (Field::Title, &self.title),
            (Field::RootCause, &self.root_cause),
            (Field::Fix, &self.fix),
        ] {
            edits.extend(given(text).map(|text| Edit::set(field, text)));
        }
        if let Some(is_unsafe) = self.fix_unsafe.filter(|&it| it != entry.is_unsafe()) {
            edits.push(Edit::set(Field::FixUnsafe, is_unsafe));
        }
        let symptoms = self.add_symptoms.as_deref().map(Submission::symptoms_in);
        for (field, items) in [
            (Field::Symptoms, &symptoms),
            (Field::Tags, &self.add_tags),
            (Field::Links, &self.add_links),
        ] {
            for item in items.iter().flatten() {
                if !entry.list(field).any(|old| old == item) {
                    edits.push(Edit::add(field, item.as_str()));
                }
            }
        }
        for (index, symptom) in self.remove_symptoms.iter().flatten().enumerate() {
            if !entry.list(Field::Symptoms).any(|old| old == symptom) {
                refuse!(
                    "item {} of `remove_symptoms` is no symptom of this entry; copy it from get_pitfall",
                    index + 1
                );
            }
            edits.push(Edit::remove(Field::Symptoms, symptom));
        }
        edits.extend(given(&self.body).map(|text| Edit::Body(text.to_owned())));
        edits.extend(given(&self.add_to_body).map(|text| Edit::Section(text.to_owned())));
        Ok(edits)
    }
}

/// Some clients send an empty text for an argument that they leave out, which must erase nothing.
fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().filter(|text| !text.trim().is_empty())
}
