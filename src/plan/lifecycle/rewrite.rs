//! Editing an entry freely, in a way that can be done again on a newer version of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::editor::{Editor, TakenStep};
use crate::base::date::Date;
use crate::base::digest;
use crate::base::refusal::refuse;
use crate::entry::edit::{Edit, Key};
use crate::entry::reproduction::Reproduction;
use crate::entry::{Entry, Field, SandboxRun};
use crate::registry::EntryRef;
use crate::registry::policy::schema::Schema;
use crate::text::{self, quote};

/// The names of the two parts of an entry that are no keys of its frontmatter.
const BODY: &str = "(body)";
const PATH: &str = "(path)";

/// An entry as somebody wants it, and what they changed to get there.
#[derive(Clone, Debug)]
pub struct Rewrite {
    wanted: Arc<Entry>,
    origin: Origin,
}

/// The version that an edit started from. A pull request's marker keeps it as JSON, so it is a
/// stored format. The new values are only ever read from the branch, where the reviewer sees them.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Origin {
    /// The digest of the whole file.
    file: String,
    /// For each part that the edit changes, the digest of its old value.
    parts: BTreeMap<String, String>,
}

/// An entry's keys, body and path, each with its value.
struct Parts(Map<String, Value>);

impl Rewrite {
    /// The edit that makes `wanted` of `old`.
    pub fn new(old: EntryRef, wanted: Entry, today: Date) -> Self {
        let schema = &old.registry().policy.schema;
        let before = Parts::of(&old, schema);
        let after = Parts::of(&wanted, schema);
        let names = before.0.keys().chain(after.0.keys());
        let changed = names.filter(|name| before.0.get(*name) != after.0.get(*name));
        let mut parts: BTreeMap<String, String> = changed
            .map(|name| (name.clone(), before.digest(name)))
            .collect();
        // Every edit sets this date, so it is nothing that two edits could disagree about.
        if wanted.date(Field::Updated) == Some(today) {
            parts.remove(Field::Updated.key());
        }
        let file = short_digest(&old.source.text);
        Self {
            wanted: Arc::new(wanted),
            origin: Origin { file, parts },
        }
    }

    /// The edit of a pull request whose marker has this argument, and whose branch this entry.
    pub(super) fn from_marker(argument: &str, on_branch: &Entry) -> Option<Self> {
        Some(Self {
            wanted: Arc::new(on_branch.with_text(&on_branch.source.text)),
            origin: serde_json::from_str(argument).ok()?,
        })
    }

    /// Makes the edit, and dates it.
    pub(super) fn take<'r>(&self, editor: &Editor<'r, '_>) -> Result<TakenStep<'r>> {
        let old = editor.entry;
        let wanted = Parts::of(&self.wanted, &old.registry().policy.schema);
        let mut new = if short_digest(&old.source.text) == self.origin.file {
            self.wanted.with_text(&self.wanted.source.text)
        } else {
            self.carry_over(old, &wanted)?
        };
        if new.path() == old.path() && new.source.text == old.source.text {
            refuse!("{} says so already, so nothing was changed", editor.name());
        }
        // What is wrong with a text that cannot be read is for the check to say.
        if new.problems.is_empty() && !self.origin.parts.contains_key(Field::Updated.key()) {
            new = new.apply(editor.set_to_today(Field::Updated).as_slice())?;
        }
        let remark = remark_on_reproduction(&old, &new, editor.today);
        let changes = self.origin.parts.iter();
        let identity = changes.map(|(name, old)| format!("{name}:{old}:{}|", wanted.digest(name)));
        Ok(TakenStep {
            old,
            new,
            argument: serde_json::to_string(&self.origin)?,
            identity: identity.collect(),
            effect: self.effect(),
            remark,
        })
    }

    /// Makes the same changes to a newer version, unless that has changed one of those parts too.
    fn carry_over(&self, newer: EntryRef, wanted: &Parts) -> Result<Entry> {
        let current = Parts::of(&newer, &newer.registry().policy.schema);
        let mut path = newer.path();
        let mut edits = Vec::new();
        for (name, old) in &self.origin.parts {
            if current.digest(name) != *old {
                refuse!("{} has changed meanwhile; edit it afresh", quote(name));
            }
            match (name.as_str(), wanted.0.get(name)) {
                (PATH, _) => path = self.wanted.path(),
                (BODY, _) => edits.push(Edit::Body(self.wanted.body_without_log().to_owned())),
                (key, Some(value)) => edits.push(Edit::set(Key::new(key), value.clone())),
                (key, None) => edits.push(Edit::Unset(Key::new(key))),
            }
        }
        let edited = newer.apply(&edits)?;
        Ok(Entry::parse(path.clone(), &edited.source.text))
    }

    fn effect(&self) -> String {
        let names = self.origin.parts.keys().map(|name| match name.as_str() {
            BODY => "body".to_owned(),
            PATH => "path".to_owned(),
            key => text::code_span(key),
        });
        match names.collect::<Vec<_>>().as_slice() {
            [] => "This changes only its date.".to_owned(),
            names => format!("This changes its {}.", names.join(", ")),
        }
    }
}

impl Parts {
    fn of(entry: &Entry, schema: &Schema) -> Self {
        let mut parts = match schema.read(&entry.front.root, &mut |_, _| {}) {
            Value::Object(fields) => fields,
            _ => Map::new(),
        };
        parts.insert(BODY.into(), entry.body_without_log().trim().into());
        parts.insert(PATH.into(), entry.path().as_str().into());
        Self(parts)
    }

    fn digest(&self, name: &str) -> String {
        short_digest(&self.0.get(name).map(Value::to_string).unwrap_or_default())
    }
}

/// What an edit's author may not have meant to do to the entry's reproduction, or to its record.
fn remark_on_reproduction(old: &Entry, new: &Entry, today: Date) -> Option<String> {
    let has_scripts = |entry: &Entry| matches!(Reproduction::read(entry.body()), Ok(Some(_)));
    if has_scripts(old) && !has_scripts(new) {
        return Some(
            "the new body replaces all of the old one, and has no reproduction".to_owned(),
        );
    }
    // A date cannot show that the edit came after the run.
    let is_changed = old.body() != new.body() || old.text(Field::Fix) != new.text(Field::Fix);
    (is_changed && SandboxRun::last_of(new, today).is_some()).then(|| {
        "today's run in the sandbox was before this edit, and readers are still told of it; run `pitfall reproduce` again".to_owned()
    })
}

fn short_digest(text: &str) -> String {
    format!("{:.16}", digest::hex(text))
}
