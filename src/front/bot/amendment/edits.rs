//! The edits of an entry's text that carry one amendment out.

use anyhow::Result;
use serde_json::{Map, Number, Value, json};

use super::request::{Request, Target, Verb};
use super::value::Taken;
use crate::base::refusal::refuse;
use crate::entry::edit::{Edit, Key};
use crate::entry::yaml::Node;
use crate::entry::{Entry, Field, Holds, yaml};
use crate::plan::draft::FINGERPRINT_LINE;
use crate::registry::policy::schema::Schema;
use crate::text::{self, quote};

type Edits = Taken<Vec<Edit>>;

impl Request<'_> {
    /// The edits that carry this out. There are none if the entry says so already.
    pub(super) fn edits(&self, entry: &Entry, schema: &Schema) -> Result<Edits> {
        match (&self.target, self.verb) {
            (Target::Body, Verb::Set) => Ok(Taken::all(vec![new_body(entry, &self.prose()?)])),
            (Target::Body, Verb::Add) => Ok(Taken::all(vec![Edit::Section(self.prose()?)])),
            (Target::Body, Verb::Unset) => Ok(self.nothing()?.map(|()| vec![new_body(entry, "")])),
            (Target::Key(key), Verb::Unset) => self.unset(key),
            (Target::Key(key), _) if schema.type_of(key) == Some("array") => {
                self.list_edits(key, entry)
            }
            (Target::Key(key), Verb::Set) => self.set(key, entry, schema),
            (Target::Inner(key, inner), Verb::Set | Verb::Unset) => {
                self.inner_edits(key, inner, entry, schema)
            }
            (Target::Slug, _) => {
                refuse!(
                    "every file has a name; change it with {}",
                    self.spelling.command("set slug NAME")
                )
            }
            (target, _) => refuse!(
                "{} is not a list; use {}, or {} to remove it",
                quote(&target.name()),
                self.spelling
                    .command(&format!("set {} VALUE", target.name())),
                self.spelling.command(&format!("unset {}", target.name()))
            ),
        }
    }

    fn unset(&self, key: &str) -> Result<Edits> {
        if self.target.field().is_some_and(Field::is_required) {
            refuse!(
                "every entry has `{key}`; change it with {}",
                self.spelling.command(&format!("set {key} VALUE"))
            );
        }
        Ok(self.nothing()?.map(|()| vec![Edit::Unset(Key::new(key))]))
    }

    fn set(&self, key: &str, entry: &Entry, schema: &Schema) -> Result<Edits> {
        let kind = schema.type_of(key);
        let holds = self.target.field().map(Field::holds);
        let set = |value: Value| vec![Edit::set(Key::new(key), value)];
        let taken = match (kind, holds) {
            (Some("object"), Some(Holds::Code)) => {
                let code = self.code()?;
                return Ok(code.map(|code| match self.language() {
                    "" => set(json!({"code": code})),
                    language => set(json!({"language": language, "code": code})),
                }));
            }
            (Some("object"), _) => refuse!(
                "`{key}` has fields of its own; name one, as in {}",
                self.spelling.command(&format!("set {key}.NAME VALUE"))
            ),
            (_, Some(Holds::Markdown)) => Taken::all(self.prose()?),
            _ if key == Field::Category.key() => self.one_line()?.map(|name| as_name(&name)),
            (_, Some(_)) => self.one_line()?,
            // Only the registry's own schema knows the key, so a block may hold several lines.
            (_, None) => self.line_or_block()?,
        };
        let current = entry.front.root.get(key).and_then(Node::text);
        Ok(taken.map(|text| {
            if current == Some(&text) {
                Vec::new()
            } else {
                set(typed(text, kind))
            }
        }))
    }

    fn list_edits(&self, key: &str, entry: &Entry) -> Result<Edits> {
        let current = entry.front.root.get(key).map(Node::items);
        let current = current.unwrap_or_default().iter().filter_map(Node::text);
        let current: Vec<&str> = current.collect();
        Ok(self.items()?.map(|typed| {
            let items = distinct_items(&typed, key);
            let items: Vec<&str> = items.iter().map(String::as_str).collect();
            let is_new = |item: &&str| !current.contains(item);
            let add = |item| Edit::add(Key::new(key), item);
            let remove = |item| Edit::remove(Key::new(key), item);
            match self.verb {
                Verb::Add => items.into_iter().filter(is_new).map(add).collect(),
                Verb::Remove => items.into_iter().map(remove).collect(),
                _ if items == current => Vec::new(),
                _ => vec![Edit::set(Key::new(key), items)],
            }
        }))
    }

    fn inner_edits(
        &self,
        key: &str,
        inner: &[String],
        entry: &Entry,
        schema: &Schema,
    ) -> Result<Edits> {
        let taken = match self.verb {
            Verb::Unset => self.nothing()?.map(|()| None),
            _ => self.line_or_block()?.map(Some),
        };
        let current = schema.read(&entry.front.root, &mut |_, _| {});
        let current = current.get(key).cloned();
        Ok(
            taken.map(|text| match with_inner(current.clone(), inner, text) {
                new if new == current => Vec::new(),
                Some(new) => vec![Edit::set(Key::new(key), new)],
                None => vec![Edit::Unset(Key::new(key))],
            }),
        )
    }
}

/// A value of the wrong type stays text, for the check to explain.
fn typed(text: String, kind: Option<&str>) -> Value {
    let typed = match kind {
        Some("boolean") => yaml::boolean(&text).map(Value::from),
        Some("integer" | "number") => text.parse::<Number>().ok().map(Value::from),
        _ => None,
    };
    typed.unwrap_or_else(|| text.into())
}

/// An object with the text put at, or taken from, the end of these keys. `None` if it is empty.
fn with_inner(outer: Option<Value>, keys: &[String], text: Option<String>) -> Option<Value> {
    let Some((key, deeper)) = keys.split_first() else {
        return text.map(Value::from);
    };
    let mut object = match outer {
        Some(Value::Object(object)) => object,
        _ => Map::new(),
    };
    match with_inner(object.get(key).cloned(), deeper, text) {
        Some(value) => object.insert(key.clone(), value),
        None => object.shift_remove(key),
    };
    (!object.is_empty()).then_some(Value::Object(object))
}

/// The items, each once.
fn distinct_items(typed: &[String], key: &str) -> Vec<String> {
    let mut items = Vec::new();
    for text in typed {
        let parts = if key == Field::Tags.key() {
            tags_in(text)
        } else {
            vec![text.clone()]
        };
        for item in parts {
            if !item.is_empty() && !items.contains(&item) {
                items.push(item);
            }
        }
    }
    items
}

/// The tags in a text, which has commas between them or else spaces.
fn tags_in(text: &str) -> Vec<String> {
    if text.contains(',') {
        text.split(',').map(as_name).collect()
    } else {
        text.split_whitespace().map(as_name).collect()
    }
}

/// A tag or a category in lower case, with hyphens for spaces. Any other fault is the check's to explain.
fn as_name(typed: &str) -> String {
    text::one_line(typed).to_lowercase().replace(' ', "-")
}

/// Replaces the body, but for the lines that tie the entry to its reports.
fn new_body(entry: &Entry, markdown: &str) -> Edit {
    let lines = entry.body_without_log().lines();
    let ties: Vec<&str> = lines
        .filter(|line| line.starts_with(FINGERPRINT_LINE) && !markdown.contains(line))
        .collect();
    Edit::Body(format!("{markdown}\n\n{}", ties.join("\n")))
}
