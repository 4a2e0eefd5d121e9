//! What a new entry looks like. The one answer, for `pitfall new`, reports and submissions.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::entry::path::FOLDER;
use crate::entry::yaml::write;
use crate::entry::{EntryId, EntryPath, Field, output_section};
use crate::registry::policy::schema::Schema;
use crate::{matcher, text};

/// The longest category, and the longest part of a file's name that comes from a title.
const MAX_NAME_LENGTH: usize = 60;

/// What is known about an entry that is still to be written.
///
/// A required field that is left empty is written as a placeholder, and is never made up.
#[derive(Clone, Debug, Default)]
pub struct NewEntry {
    pub id: EntryId,
    pub title: String,
    /// As it was typed. It is written as a slug.
    pub category: String,
    /// What the file is named after, if not the title.
    pub name: Option<String>,
    /// Digits to end the file's name with. They keep two entries with one title apart, even while
    /// both are only branches.
    pub name_suffix: Option<String>,
    /// The category stands in when there are none.
    pub tags: Vec<String>,
    /// Whole output is reduced to its error lines, and kept in the body.
    pub symptoms: Vec<String>,
    pub root_cause: String,
    pub fix: String,
    /// The optional fields. One that is empty, or that the registry's schema lacks, is left out.
    pub optional: BTreeMap<Field, Value>,
    pub body: String,
}

impl NewEntry {
    /// The name of the file of an entry with this title.
    pub fn slug_of(title: &str) -> String {
        text::slug(title, MAX_NAME_LENGTH)
    }

    /// The name of the folder that the entry goes in.
    pub fn category_slug(&self) -> String {
        text::slug(&self.category, MAX_NAME_LENGTH)
    }

    /// Where the file goes. It is refused when the names leave nothing to call it.
    pub fn path(&self) -> Result<EntryPath> {
        let category = self.category_slug();
        let words = Self::slug_of(self.name.as_ref().unwrap_or(&self.title));
        let slug = match &self.name_suffix {
            Some(suffix) if words.is_empty() => format!("entry-{suffix}"),
            Some(suffix) => format!("{words}-{suffix}"),
            None => words,
        };
        match EntryPath::new(&category, &slug) {
            Some(path) => Ok(path),
            None => refuse!(
                "{FOLDER}/{category}/{slug}.md would not be read; give a category, and a title or slug with other letters or digits"
            ),
        }
    }

    /// Whether nothing will be left as a placeholder.
    pub fn is_complete(&self) -> bool {
        !self.symptoms.is_empty() && !self.root_cause.is_empty() && !self.fix.is_empty()
    }

    /// The file's text, with its fields in the order of the table of fields.
    pub fn markdown(&self, schema: &Schema, today: Date) -> String {
        let mut markdown = String::from("---\n");
        for (field, value) in self.fields(today) {
            if field.is_required() || (schema.has(field.key()) && !is_empty(&value)) {
                markdown += &write::field(field.key(), &value, 0);
            }
        }
        markdown += "---\n";
        let outputs = self
            .symptoms
            .iter()
            .filter(|symptom| matcher::error_lines(symptom).is_some());
        let mut sections = vec![self.body.trim().to_owned()];
        sections.extend(outputs.map(|output| output_section(output)));
        for section in sections.iter().filter(|section| !section.is_empty()) {
            markdown += &format!("\n{section}\n");
        }
        markdown
    }

    fn fields(&self, today: Date) -> BTreeMap<Field, Value> {
        let mut symptoms = self.reduced_symptoms();
        if symptoms.is_empty() {
            symptoms.push("TODO: paste the error exactly as it is printed".to_owned());
        }
        let mut fields = self.optional.clone();
        fields.extend([
            (Field::Id, self.id.as_str().into()),
            (Field::Title, self.title.as_str().into()),
            (Field::Category, self.category_slug().into()),
            (Field::Tags, self.normalised_tags().into()),
            (Field::Symptoms, symptoms.into()),
            (
                Field::RootCause,
                or_placeholder(&self.root_cause, "say why it happens"),
            ),
            (
                Field::Fix,
                or_placeholder(&self.fix, "say what to do about it"),
            ),
            (Field::VerifiedCount, 0.into()),
            (Field::Created, today.to_string().into()),
        ]);
        fields
    }

    fn reduced_symptoms(&self) -> Vec<String> {
        let mut symptoms = Vec::new();
        for symptom in &self.symptoms {
            for line in matcher::error_lines(symptom).unwrap_or_else(|| vec![symptom.clone()]) {
                if !symptoms.contains(&line) {
                    symptoms.push(line);
                }
            }
        }
        symptoms
    }

    /// Only case and separators are changed. `c++` is not `c`, so such a tag is left for the check.
    fn normalised_tags(&self) -> Vec<String> {
        let mut tags = Vec::new();
        for tag in &self.tags {
            let tag = tag.trim().to_lowercase().replace([' ', '_'], "-");
            if !tag.is_empty() && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        if tags.is_empty() {
            tags.push(self.category_slug());
        }
        tags
    }
}

fn or_placeholder(text: &str, instruction: &str) -> Value {
    if text.is_empty() {
        format!("TODO: {instruction}").into()
    } else {
        text.into()
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titled(title: &str) -> NewEntry {
        NewEntry {
            title: title.into(),
            category: "Git LFS".into(),
            ..NewEntry::default()
        }
    }

    #[test]
    fn the_file_is_named_after_the_category_and_the_title() {
        let path = titled("Smudge filter fails!").path().unwrap();
        assert_eq!(path.as_str(), "pitfalls/git-lfs/smudge-filter-fails.md");
    }

    #[test]
    fn a_title_without_words_needs_a_suffix() {
        assert!(
            titled("?!").path().is_err(),
            "a file without a name was allowed"
        );
        let suffixed = NewEntry {
            name_suffix: Some("0a1b2c".into()),
            ..titled("?!")
        };
        assert_eq!(suffixed.path().unwrap().slug(), "entry-0a1b2c");
    }

    #[test]
    fn tags_are_respelled_but_never_turned_into_other_words() {
        let tags = ["Large Files", "large_files", " ", "c++"]
            .map(str::to_owned)
            .into();
        assert_eq!(
            NewEntry { tags, ..titled("") }.normalised_tags(),
            ["large-files", "c++"]
        );
    }
}
