//! Changing one thing in an entry's text, and nothing else: comments, order and line ends stay.
//!
//! An edit replaces a few bytes of the file. The result is then parsed again, and is refused unless
//! it differs from the original in exactly the way that was asked for.

mod flow;
mod key;
mod splice;

use anyhow::Result;
use serde_json::Value;

use self::splice::Splice;
use super::confirmations;
use super::file::Entry;
use super::yaml::{self, Kind, Node, Style};
use crate::base::refusal::refuse;
use crate::text::{closest, markdown, quote};

pub use key::Key;

/// One change to an entry. Values are JSON because a registry's own schema decides their shape.
#[derive(Clone, Debug)]
pub enum Edit {
    Set(Key, Value),
    /// Removes a key, if it is there.
    Unset(Key),
    Add(Key, Value),
    Remove(Key, String),
    Log(String),
    /// Adds Markdown to the end of the body, above the log of confirmations.
    Section(String),
    /// Replaces the body, but for the log of confirmations.
    Body(String),
}

impl Edit {
    /// Gives a key a new value, and adds the key if it is absent.
    pub fn set(key: impl Into<Key>, value: impl Into<Value>) -> Self {
        Self::Set(key.into(), value.into())
    }

    /// Appends an item to a list, and makes the list if it is absent.
    pub fn add(key: impl Into<Key>, item: impl Into<Value>) -> Self {
        Self::Add(key.into(), item.into())
    }

    /// Takes the first item with this text out of a list.
    pub fn remove(key: impl Into<Key>, item: impl Into<String>) -> Self {
        Self::Remove(key.into(), item.into())
    }

    /// Appends a line to the log of confirmations, and starts the log if there is none.
    pub fn log(line: impl Into<String>) -> Self {
        Self::Log(line.into())
    }

    /// The key that the edit changes, unless it changes the body.
    #[cfg(test)]
    pub fn key(&self) -> Option<&Key> {
        match self {
            Self::Set(key, _) | Self::Unset(key) | Self::Add(key, _) | Self::Remove(key, _) => {
                Some(key)
            }
            Self::Log(_) | Self::Section(_) | Self::Body(_) => None,
        }
    }
}

/// Editing.
impl Entry {
    /// The entry as it is after these edits, made in order.
    ///
    /// It is a refusal if the entry could not be read, or if an edit would change anything else.
    pub fn apply(&self, edits: &[Edit]) -> Result<Entry> {
        if let Some(problem) = self.problems.first() {
            refuse!(
                "the entry cannot be edited until this is fixed: {}",
                problem.sentence()
            );
        }
        let Some((first, rest)) = edits.split_first() else {
            return Ok(self.with_text(&self.source.text));
        };
        let mut edited = apply_one(self, first)?;
        for edit in rest {
            edited = apply_one(&edited, edit)?;
        }
        Ok(edited)
    }
}

fn apply_one(entry: &Entry, edit: &Edit) -> Result<Entry> {
    match edit {
        Edit::Set(key, value) => set(entry, key.as_str(), value),
        Edit::Add(key, item) => add(entry, key.as_str(), item),
        Edit::Remove(key, item) => remove(entry, key.as_str(), item),
        Edit::Unset(key) => unset(entry, key.as_str()),
        Edit::Body(markdown) => body(entry, markdown),
        Edit::Log(line) => log(entry, line),
        Edit::Section(markdown) => Ok(Splice::append_section(entry, markdown).apply(entry)),
    }
}

fn set(entry: &Entry, key: &str, value: &Value) -> Result<Entry> {
    let edited = Splice::set_value(entry, key, value).apply(entry);
    ensure_only_change(entry, &edited, key, Some(&node_of(value)))?;
    Ok(edited)
}

fn unset(entry: &Entry, key: &str) -> Result<Entry> {
    let Some(field) = entry.front.root.pair(key) else {
        return Ok(entry.with_text(&entry.source.text));
    };
    let edited = Splice::remove_field(entry, field).apply(entry);
    ensure_only_change(entry, &edited, key, None)?;
    Ok(edited)
}

fn body(entry: &Entry, markdown: &str) -> Result<Entry> {
    let edited = Splice::replace_body(entry, markdown).apply(entry);
    if !edited.log().lines().eq(entry.log().lines()) {
        refuse!(
            "the log of confirmations is kept as it is, so leave `{}` out of the body",
            confirmations::HEADING
        );
    }
    Ok(edited)
}

fn add(entry: &Entry, key: &str, item: &Value) -> Result<Entry> {
    let current = entry.front.root.get(key);
    let text = current.and_then(Node::text).unwrap_or_default();
    if !text.is_empty() {
        refuse!("{} is not a list", quote(key));
    }
    let Some(list) = current else {
        return set(entry, key, &Value::Array(vec![item.clone()]));
    };
    let Some(last) = list.items().last() else {
        return set(entry, key, &Value::Array(vec![item.clone()]));
    };

    let edited = Splice::append_item(entry, list, last, item).apply(entry);
    let mut expected = list.items().to_vec();
    expected.push(node_of(item));
    ensure_only_change(entry, &edited, key, Some(&list_of(expected)))?;
    Ok(edited)
}

fn remove(entry: &Entry, key: &str, item: &str) -> Result<Entry> {
    let Some((list, index)) = find_item(entry, key, item) else {
        let list = entry
            .front
            .root
            .get(key)
            .map(Node::items)
            .unwrap_or_default();
        let advice = match closest(item, list.iter().filter_map(Node::text)) {
            Some(meant) => format!("did you mean {}?", quote(meant)),
            None => "give an item just as the entry has it".to_owned(),
        };
        refuse!("{} does not list {}; {advice}", quote(key), quote(item));
    };
    if list.items().len() == 1 {
        return set(entry, key, &Value::Array(Vec::new()));
    }

    let edited = Splice::remove_item(entry, list, index).apply(entry);
    let mut expected = list.items().to_vec();
    expected.remove(index);
    ensure_only_change(entry, &edited, key, Some(&list_of(expected)))?;
    Ok(edited)
}

/// The list under `key`, and the index of its first item with this text.
fn find_item<'e>(entry: &'e Entry, key: &str, text: &str) -> Option<(&'e Node, usize)> {
    let list = entry.front.root.get(key)?;
    let items = list.items();
    let index = items.iter().position(|item| item.text() == Some(text))?;
    Some((list, index))
}

fn log(entry: &Entry, line: &str) -> Result<Entry> {
    let edited = Splice::append_to_log(entry, line).apply(entry);
    let outline = markdown::outline(edited.body());
    if let Some(last) = outline.passages.last()
        && last.is_code
        && last.text.contains(line)
    {
        refuse!(
            "{} ends inside a code block; close that first",
            entry.path()
        );
    }
    Ok(edited)
}

/// Refuses `edited` unless `key` has the expected value in it, and all else is as in `original`.
fn ensure_only_change(
    original: &Entry,
    edited: &Entry,
    key: &str,
    expected: Option<&Node>,
) -> Result<()> {
    let value = edited.front.root.get(key);
    let has_expected_value = match (value, expected) {
        (Some(value), Some(expected)) => value.same_as(expected),
        (value, expected) => value.is_none() && expected.is_none(),
    };
    let keeps_the_rest = frontmatter_without(original, key)
        .same_as(&frontmatter_without(edited, key))
        && edited.body() == original.body();
    let cause = match edited.problems.first() {
        Some(problem) => problem.message.as_str(),
        None if has_expected_value && keeps_the_rest => return Ok(()),
        None => "its layout is unusual",
    };
    refuse!(
        "{} in {} cannot be changed safely ({cause}); edit the file by hand",
        quote(key),
        original.path()
    )
}

fn frontmatter_without(entry: &Entry, key: &str) -> Node {
    let fields = entry.front.root.pairs().iter();
    let others = fields.filter(|field| &*field.key != key).cloned();
    detached(Kind::Map(others.collect()))
}

/// The node that a value should read as once it is written.
fn node_of(value: &Value) -> Node {
    match value {
        Value::String(text) => detached(Kind::Scalar(text.as_str().into(), Style::Plain)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {
            detached(Kind::Scalar(value.to_string().into(), Style::Plain))
        }
        Value::Array(items) => list_of(items.iter().map(node_of).collect()),
        Value::Object(object) => {
            let fields = object.iter().map(|(key, value)| yaml::Pair {
                key: key.as_str().into(),
                key_span: 0..0,
                value: node_of(value),
            });
            detached(Kind::Map(fields.collect()))
        }
    }
}

fn list_of(items: Vec<Node>) -> Node {
    detached(Kind::List(items.into()))
}

/// A node that is in no file, and serves only for comparison.
fn detached(kind: Kind) -> Node {
    Node { span: 0..0, kind }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::field::Field;
    use crate::entry::path::EntryPath;

    fn apply_to(text: &str, edit: Edit) -> Result<String> {
        let entry = Entry::parse(EntryPath::new("git", "a").unwrap(), text);
        Ok(entry.apply(&[edit])?.source.text.clone())
    }

    #[test]
    fn setting_a_value_keeps_its_comment_and_the_line_ends() {
        let text = "---\r\nagent: old # why\r\n---\r\n";
        let edited = apply_to(text, Edit::set(Field::Agent, "new")).unwrap();
        assert_eq!(edited, "---\r\nagent: new # why\r\n---\r\n");
    }

    #[test]
    fn a_key_that_is_no_field_can_be_set() {
        let edited = apply_to("---\nid: a\n---\n", Edit::set(Key::new("team"), "ci")).unwrap();
        assert_eq!(edited, "---\nid: a\nteam: ci\n---\n");
    }

    #[test]
    fn an_item_is_added_in_the_style_of_its_list() {
        let add = |text| apply_to(text, Edit::add(Field::Tags, "b")).unwrap();
        assert_eq!(add("---\ntags: [a]\n---\n"), "---\ntags: [a, b]\n---\n");
        assert_eq!(add("---\ntags:\n- a\n---\n"), "---\ntags:\n- a\n- b\n---\n");
    }

    #[test]
    fn frontmatter_in_json_stays_json() {
        let text = "---\n{\n  \"id\": \"a\",\n  \"tags\": [\"a\"]\n}\n---\n";
        let entry = Entry::parse(EntryPath::new("git", "a").unwrap(), text);
        let edits = [
            Edit::set(Field::Id, "b"),
            Edit::add(Field::Tags, "c"),
            Edit::set(Field::Fix, "C:\\d\ne"),
        ];
        let edited = entry.apply(&edits).unwrap();
        let json = &edited.source.text[edited.front.yaml.clone()];
        assert_eq!(
            serde_json::from_str::<Value>(json).unwrap(),
            serde_json::json!({"id": "b", "tags": ["a", "c"], "fix": "C:\\d\ne"})
        );
    }

    #[test]
    fn a_field_in_braces_is_unset_with_one_comma() {
        for (key, left) in [
            ("a", "{b: 2, c: 3}"),
            ("b", "{a: 1, c: 3}"),
            ("c", "{a: 1, b: 2}"),
        ] {
            let edited = apply_to("---\n{a: 1, b: 2, c: 3}\n---\n", Edit::Unset(Key::new(key)));
            assert_eq!(edited.unwrap(), format!("---\n{left}\n---\n"));
        }
    }

    #[test]
    fn removing_the_only_item_leaves_an_empty_list() {
        let edited = apply_to("---\ntags:\n- a\n---\n", Edit::remove(Field::Tags, "a")).unwrap();
        assert_eq!(edited, "---\ntags: []\n---\n");
    }

    #[test]
    fn unsetting_a_key_takes_its_lines_and_no_others() {
        for field in [
            "a: b # why\n",
            "a:\n",
            "a: |\n  b\n  c\n",
            "a:\n- b\n- c\n",
            "a:\n  b: c\n",
        ] {
            for after in ["", "# kept\nz: y\n"] {
                let text = format!("---\nid: a\n{field}{after}---\n");
                let edited = apply_to(&text, Edit::Unset(Key::new("a"))).unwrap();
                assert_eq!(edited, format!("---\nid: a\n{after}---\n"));
            }
        }
    }

    #[test]
    fn a_new_body_keeps_the_log() {
        let log = "## Confirmations\n\n- 2026-03-04: reproduced by `a`\n";
        for (old, new) in [
            (String::new(), "\n\nNew\n".to_owned()),
            (format!("\nOld\n\n{log}"), format!("\n\nNew\n\n{log}")),
        ] {
            let edited = apply_to(&format!("---\nid: a\n---{old}"), Edit::Body("New".into()));
            assert_eq!(edited.unwrap(), format!("---\nid: a\n---{new}"));
        }
    }

    #[test]
    fn a_log_line_that_would_fall_into_an_open_code_block_is_refused() {
        let error = apply_to("---\nid: a\n---\n```\ncode\n", Edit::log("seen")).unwrap_err();
        assert!(error.to_string().contains("inside a code block"), "{error}");
    }
}
