//! Fixes for a field whose name or shape is wrong, where its author can have meant only one thing.

use serde_json::Value;

use crate::base::source;
use crate::check::subject::Subject;
use crate::entry::yaml::{Pair, Style, write};
use crate::entry::{Entry, EntryId, Field, Holds};
use crate::finding::Fix;
use crate::registry::policy::schema::{Breach, Violation};
use crate::text;

/// The fix for a violation, if there is a safe one.
pub(super) fn of(subject: &Subject, violation: &Violation) -> Option<Fix> {
    let entry = subject.entry;
    let root = &entry.front.root;
    match (&violation.breach, &violation.path[..]) {
        (Breach::Missing(key), []) if key == Field::Id.key() => with_id(subject),
        (Breach::Missing(_), _) => None,
        (Breach::Unknown { key, meant }, path) => {
            renamed(root.at(path)?.pair(key)?, meant.as_deref()?)
        }
        (breach, [key]) => of_value(subject, breach, root.pair(key)?),
        _ => None,
    }
}

fn of_value(subject: &Subject, breach: &Breach, pair: &Pair) -> Option<Fix> {
    let entry = subject.entry;
    let text = pair.value.text()?.trim();
    if pair.value.style() == Some(Style::Block) || !stands_alone(entry, pair) {
        return None;
    }
    if text.is_empty() {
        return of_blank(subject, pair);
    }
    let replacement = match breach {
        Breach::NotList => write::inline(&items(Field::from_key(&pair.key)?, text)?.into()),
        Breach::NotBare => bare(text)?,
        Breach::StraySpace => write::inline(&text.into()),
        _ => return None,
    };
    Some(Fix {
        span: pair.value.span.clone(),
        replacement,
    })
}

/// Whether a field has one line to itself. A comment there may be text that YAML has cut off.
fn stands_alone(entry: &Entry, pair: &Pair) -> bool {
    let file = &entry.source.text;
    let start = source::line_start(file, pair.key_span.start);
    let end = source::line_end(file, pair.key_span.start);
    let after = file.get(pair.value.span.end..end);
    file[start..pair.key_span.start].trim().is_empty()
        && after.is_some_and(|after| after.trim().is_empty())
        && !has_braces(entry)
}

fn has_braces(entry: &Entry) -> bool {
    entry.source.text[entry.front.root.span.clone()].starts_with('{')
}

/// A blank id gets one, and a blank field that may be left out is.
fn of_blank(subject: &Subject, pair: &Pair) -> Option<Fix> {
    let file = &subject.entry.source.text;
    if &*pair.key == Field::Id.key() {
        return Some(Fix {
            span: pair.key_span.start..pair.value.span.end,
            replacement: format!("{}: {}", Field::Id, new_id(subject)?),
        });
    }
    let start = source::line_start(file, pair.key_span.start);
    (!subject.policy.schema.requires(&pair.key)).then(|| Fix {
        span: start..source::next_line(file, start),
        replacement: String::new(),
    })
}

/// Puts an id above the first field. Not if a line is unreadable, since that may hold the id.
fn with_id(subject: &Subject) -> Option<Fix> {
    let entry = subject.entry;
    let file = &entry.source.text;
    if !entry.problems.is_empty() {
        return None;
    }
    let at = entry.front.root.pairs().first()?.key_span.start;
    let id = new_id(subject)?;
    let replacement = if has_braces(entry) {
        format!("\"{}\": \"{id}\", ", Field::Id)
    } else {
        let line_end = if file.contains("\r\n") { "\r\n" } else { "\n" };
        let margin = &file[source::line_start(file, at)..at];
        format!("{}: {id}{line_end}{margin}", Field::Id)
    };
    Some(Fix {
        span: at..at,
        replacement,
    })
}

/// An id that no other file gets, unless the registry's own schema wants ids of another form.
fn new_id(subject: &Subject) -> Option<EntryId> {
    let source = &subject.entry.source;
    let id = EntryId::derived_from(&format!("{}\n{}", source.path, source.text));
    let key = Field::Id.key();
    let alone = Value::from_iter([(key, id.as_str())]);
    let violations = subject.policy.schema.violations(&alone);
    let is_refused = violations.iter().any(|violation| violation.path == [key]);
    (!is_refused).then_some(id)
}

/// A name that is only close, such as `tag`, may be meant as a field of its own, and is left.
fn renamed(pair: &Pair, meant: &str) -> Option<Fix> {
    let is_quoted = pair.key_span.len() > pair.key.len();
    text::is_same_name(&pair.key, meant).then(|| Fix {
        span: pair.key_span.clone(),
        replacement: if is_quoted {
            write::json(&meant.into())
        } else {
            write::inline(&meant.into())
        },
    })
}

/// The items that a text stands for, in a field that should be a list of them.
fn items(field: Field, text: &str) -> Option<Vec<&str>> {
    if text.starts_with(['-', '[']) || field == Field::VerificationPrs {
        return None;
    }
    // A sentence or an address may have a comma of its own.
    let items: Vec<&str> = match field {
        _ if field.holds() == Holds::Sentences => vec![text],
        Field::Links => text.split(", ").collect(),
        _ => text.split(',').collect(),
    };
    let items = items.into_iter().map(str::trim);
    Some(items.filter(|item| !item.is_empty()).collect())
}

/// A number or a boolean that was written in quotes, without them.
fn bare(text: &str) -> Option<String> {
    let value: Value = serde_json::from_str(text).ok()?;
    (value.is_number() || value.is_boolean()).then(|| text.to_owned())
}
