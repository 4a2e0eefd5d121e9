//! From a maintainer's `set`, `add` and `remove` to a checked edit of a pull request's entry.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Number, Value};

use super::arguments::Arguments;
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::{Change, Options};
use crate::entry::edit::{Edit, Key};
use crate::entry::path::is_slug;
use crate::entry::yaml::Node;
use crate::entry::{Entry, EntryPath, Field, yaml};
use crate::finding::Finding;
use crate::plan::{self, FileChange};
use crate::registry::EntryRef;
use crate::registry::policy::schema::Schema;
use crate::text::{self, quote};

/// What an amendment does to its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Set,
    Add,
    Remove,
}

/// One `set`, `add` or `remove`, as it was typed.
pub(super) struct Amendment {
    verb: Verb,
    field: String,
    value: String,
    /// The language of the code block that held the value, or nothing.
    language: String,
}

/// An entry before and after its amendments.
pub(super) struct Amended<'c> {
    pub old: EntryRef<'c>,
    pub new: Entry,
    /// The keys whose values changed.
    pub keys: Vec<&'c str>,
}

/// The value of `fix_code`.
#[derive(Serialize)]
struct FixCode<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    language: &'a str,
    code: &'a str,
}

impl Amendment {
    /// Reads `FIELD VALUE`.
    pub(super) fn parse(verb: Verb, arguments: Arguments) -> Result<Self> {
        let (field, rest) = arguments.first_word()?;
        if rest.has_two_values() {
            refuse!(
                "the value is both on the command's line and in the code block under it; put all of it in one"
            );
        }
        Ok(Self {
            verb,
            field: field.trim_end_matches(':').to_owned(),
            value: rest.value()?,
            language: rest.language().to_owned(),
        })
    }

    /// The key in the schema that the typed name means, in any case and in the singular too.
    fn key<'s>(&self, schema: &'s Schema) -> Result<&'s str> {
        let keys = schema.fields();
        let name = quote(&self.field);
        let spelled = self.field.to_lowercase().replace('-', "_");
        let is_meant = |key: &str| key == spelled || key.strip_suffix('s') == Some(&spelled);
        let Some(key) = keys.iter().copied().find(|key| is_meant(key)) else {
            match text::closest(&self.field, keys.iter().copied()) {
                Some(meant) => refuse!("there is no field {name}; did you mean `{meant}`?"),
                None => refuse!(
                    "there is no field {name}; the fields are `{}`",
                    keys.join(", ")
                ),
            }
        };
        if Field::from_key(key).is_some_and(Field::is_managed) {
            refuse!(
                "{name} cannot be set by hand; counts rise with `/pitfall verify`, and ids never change"
            );
        }
        Ok(key)
    }

    /// The edits that carry this out. There are none if the entry says so already.
    fn edits(&self, key: &str, entry: &Entry, schema: &Schema) -> Result<Vec<Edit>> {
        let current = entry.front.root.get(key);
        let kind = schema.type_of(key);
        if kind == Some("array") {
            return Ok(self.list_edits(key, current.map(Node::items).unwrap_or_default()));
        }
        if self.verb != Verb::Set {
            refuse!("`{key}` is not a list; use `/pitfall set`");
        }
        let text = self.value.as_str();
        let typed = match kind {
            Some("object") if key == Field::FixCode.key() => Some(serde_json::to_value(FixCode {
                language: &self.language,
                code: text,
            })?),
            Some("object") => refuse!("`{key}` has fields of its own, so edit the file"),
            _ if current.and_then(Node::text) == Some(text) => return Ok(Vec::new()),
            Some("boolean") => yaml::boolean(text).map(Value::from),
            Some("integer" | "number") => text.parse::<Number>().ok().map(Value::from),
            _ => None,
        };
        // A value of the wrong type is written as text, for the check to explain.
        Ok(vec![Edit::set(
            Key::new(key),
            typed.unwrap_or_else(|| text.into()),
        )])
    }

    fn list_edits(&self, key: &str, current: &[Node]) -> Vec<Edit> {
        let current: Vec<&str> = current.iter().filter_map(Node::text).collect();
        let mut items = if key == Field::Tags.key() {
            distinct_tags(&self.value)
        } else {
            vec![self.value.as_str()]
        };
        match self.verb {
            Verb::Set if items == current => Vec::new(),
            Verb::Set => vec![Edit::set(Key::new(key), items)],
            Verb::Add => {
                items.retain(|item| !current.contains(item));
                items
                    .into_iter()
                    .map(|item| Edit::add(Key::new(key), item))
                    .collect()
            }
            Verb::Remove => items
                .into_iter()
                .map(|item| Edit::remove(Key::new(key), item))
                .collect(),
        }
    }
}

impl<'c> Amended<'c> {
    /// Applies amendments to the entry of a pull request's change.
    ///
    /// They are checked together, so that one may allow another, as `fix_unsafe` does.
    pub(super) fn plan(change: &'c Change, amendments: &[Amendment], today: Date) -> Result<Self> {
        let schema = &change.head().policy.schema;
        let old = entry_to_amend(change)?;
        let mut new = old.with_text(&old.source.text);
        let mut keys = Vec::new();
        let mut sets_category = false;
        for amendment in amendments {
            let key = amendment.key(schema)?;
            let edited = new.apply(&amendment.edits(key, &new, schema)?)?;
            if edited.source.text != new.source.text && !keys.contains(&key) {
                keys.push(key);
            }
            sets_category |= key == Field::Category.key();
            new = edited;
        }

        let is_published = change.base().by_id(old.id()).is_some()
            && new.created().is_some_and(|created| created < today);
        let changes_advice = keys
            .iter()
            .filter_map(|key| Field::from_key(key))
            .any(Field::is_advice);
        if is_published && changes_advice && schema.has(Field::Updated.key()) {
            new = new.apply(&[Edit::set(Field::Updated, today.to_string())])?;
        }
        if sets_category {
            new = move_to_its_category(new, change)?;
        }

        let amended = Self { old, new, keys };
        amended.require_no_new_error(change, today)?;
        Ok(amended)
    }

    /// Whether the file is at another path.
    pub(super) fn is_moved(&self) -> bool {
        self.new.path() != self.old.path()
    }

    /// The files of the commit that makes the amendments.
    pub(super) fn files(&self) -> Vec<FileChange> {
        let mut files = vec![FileChange::write(
            self.new.path().clone(),
            &self.new.source.text,
        )];
        if self.is_moved() {
            files.push(FileChange::delete(self.old.path().clone()));
        }
        files
    }

    /// Errors that were there before may stay, so that they can be fixed one at a time.
    fn require_no_new_error(&self, change: &Change, today: Date) -> Result<()> {
        let options = Options { today, draft: true };
        let amended_head = plan::snapshot_with(change.head().snapshot(), &self.files());
        let before = change.verdict_without_similarity(options);
        let after =
            Change::new(change.base().clone(), amended_head).verdict_without_similarity(options);
        let mut known: Vec<&Finding> = before.errors().collect();
        for error in after.errors() {
            // An edit moves lines and even files, so an error is known by its rule and by the
            // text that it points at.
            let is_same = |old: &&Finding| old.rule == error.rule && excerpt(old) == excerpt(error);
            match known.iter().position(is_same) {
                Some(position) => known.swap_remove(position),
                None => refuse!(
                    "nothing was changed, because {} ({})",
                    error.message,
                    error.help
                ),
            };
        }
        Ok(())
    }
}

/// The tags in a value that has commas or spaces between them, each once.
fn distinct_tags(value: &str) -> Vec<&str> {
    let mut tags = Vec::new();
    for tag in value.split([',', ' ']) {
        if !tag.is_empty() && !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    tags
}

/// The first line of what a finding points at.
fn excerpt(finding: &Finding) -> Option<&str> {
    finding
        .source
        .text
        .get(finding.span.clone())?
        .lines()
        .next()
}

/// The one entry that the change touches, or else the one that it adds.
fn entry_to_amend(change: &Change) -> Result<EntryRef<'_>> {
    let touched: Vec<EntryRef> = change.entries().collect();
    let mut added = touched.clone();
    added.retain(|entry| change.base().by_id(entry.id()).is_none());
    match (touched.as_slice(), added.as_slice()) {
        ([entry], _) | (_, [entry]) => Ok(*entry),
        ([], _) => refuse!("this pull request has no entry to edit"),
        _ => refuse!(
            "this pull request changes {} entries, so edit the file that you mean",
            touched.len()
        ),
    }
}

/// The entry in the folder that its `category` names. A bad name is left for the check to report.
fn move_to_its_category(entry: Entry, change: &Change) -> Result<Entry> {
    let category = entry.text(Field::Category);
    let Some(path) = EntryPath::new(category, entry.slug()) else {
        return Ok(entry);
    };
    if !is_slug(category) || path == *entry.path() {
        return Ok(entry);
    }
    if change.head().by_path(&path).is_some() {
        refuse!(
            "{} exists already, so the file cannot move there",
            quote(&path)
        );
    }
    Ok(Entry::parse(path, &entry.source.text))
}
