//! Changing one thing in an entry's text, and nothing else: comments, order and line ends stay.

use anyhow::Result;
use serde_json::Value;

use crate::base::refusal::refuse;
use crate::base::source::{self, Span};
use crate::entry::Entry;
use crate::entry::confirmations::HEADING as CONFIRMATIONS;
use crate::entry::yaml::{Field, Kind, Node, Style, write};
use crate::text::{markdown, quote};

#[derive(Clone, Debug)]
pub enum Edit {
    Set(String, Value),
    /// Appends to a list, which is made if absent.
    Add(String, Value),
    Remove(String, String),
    /// Appends a line to the log of confirmations.
    Log(String),
}

impl Edit {
    pub fn set(key: &str, value: impl Into<Value>) -> Self {
        Self::Set(key.to_owned(), value.into())
    }
}

pub fn apply(entry: &Entry, edits: &[Edit]) -> Result<String> {
    if let Some(problem) = entry.problems.first() {
        refuse!(
            "the entry cannot be edited until this is mended: {}",
            problem.sentence()
        );
    }
    let mut current = None;
    for edit in edits {
        current = Some(apply_one(current.as_ref().unwrap_or(entry), edit)?);
    }
    Ok(current.as_ref().unwrap_or(entry).source.text.clone())
}

fn apply_one(entry: &Entry, edit: &Edit) -> Result<Entry> {
    let (text, root) = (entry.source.text.as_str(), &entry.front.root);
    let (key, wanted, (span, replacement)) = match edit {
        Edit::Log(line) => {
            let edited = splice(entry, log(entry, line));
            let is_swallowed =
                |passage: &markdown::Passage| passage.is_code && passage.text.contains(line);
            if markdown::outline(edited.body())
                .passages
                .last()
                .is_some_and(is_swallowed)
            {
                refuse!(
                    "{} ends inside a code block; close that first",
                    entry.path()
                );
            }
            return Ok(edited);
        }
        Edit::Set(key, value) => (key, node_of(value), set(entry, key, value)),
        Edit::Add(key, item) => {
            let items = root.get(key).map(Node::items).unwrap_or_default();
            let change = match (root.get(key), items.last()) {
                (Some(list), Some(last)) if is_flow(text, list) => (
                    last.span.end..last.span.end,
                    format!(", {}", write::inline(item)),
                ),
                (_, Some(last)) => {
                    let end = source::line_end(text, last.span.end);
                    (
                        end..end,
                        format!(
                            "\n{}",
                            write::item(item, indent_of(text, dash_line(text, last)))
                        ),
                    )
                }
                (Some(other), None) if other.text().is_some_and(|text| !text.is_empty()) => {
                    refuse!("{} is not a list", quote(key))
                }
                (_, None) => set(entry, key, &Value::Array(vec![item.clone()])),
            };
            (
                key,
                list_of(items.iter().cloned().chain([node_of(item)])),
                change,
            )
        }
        Edit::Remove(key, item) => {
            let items = root.get(key).map(Node::items).unwrap_or_default();
            let (Some(list), Some(at)) = (
                root.get(key),
                items.iter().position(|node| node.text() == Some(item)),
            ) else {
                refuse!("{} does not list {}", quote(key), quote(item));
            };
            let span = &items[at].span;
            let change = match (is_flow(text, list), items.get(at + 1)) {
                _ if items.len() == 1 => set(entry, key, &Value::Array(Vec::new())),
                (true, Some(next)) => (span.start..next.span.start, String::new()),
                (true, None) => (items[at - 1].span.end..span.end, String::new()),
                (false, _) => (
                    dash_line(text, &items[at])..source::next_line(text, span.end),
                    String::new(),
                ),
            };
            (
                key,
                list_of(items[..at].iter().chain(&items[at + 1..]).cloned()),
                change,
            )
        }
    };
    let edited = splice(entry, (span, replacement));
    let others = |root: &Node| Node {
        span: 0..0,
        kind: Kind::Map(
            root.fields()
                .iter()
                .filter(|field| *field.key != **key)
                .cloned()
                .collect(),
        ),
    };
    let is_exact = edited.problems.is_empty()
        && edited.node(key).is_some_and(|node| node.same_as(&wanted))
        && others(root).same_as(&others(&edited.front.root))
        && edited.body() == entry.body();
    if !is_exact {
        let cause = edited
            .problems
            .first()
            .map_or("its layout is unusual", |problem| &problem.message);
        refuse!(
            "{} in {} cannot be changed safely ({cause}); edit the file by hand",
            quote(key),
            entry.path()
        );
    }
    Ok(edited)
}

fn splice(entry: &Entry, (span, replacement): (Span, String)) -> Entry {
    let mut text = entry.source.text.clone();
    let uses_crlf = text[..entry.front.yaml.start].ends_with("\r\n");
    text.replace_range(
        span,
        &if uses_crlf {
            replacement.replace('\n', "\r\n")
        } else {
            replacement
        },
    );
    entry.with_text(text)
}

fn set(entry: &Entry, key: &str, value: &Value) -> (Span, String) {
    let (text, root) = (entry.source.text.as_str(), &entry.front.root);
    let indent = root.fields().first().map_or(0, |first| {
        indent_of(text, source::line_start(text, first.key_span.start))
    });
    let Some(field) = root.field(key) else {
        return (
            entry.front.yaml.end..entry.front.yaml.end,
            write::field(key, value, indent),
        );
    };
    let start = text[field.key_span.end..]
        .find(':')
        .map_or(field.key_span.end, |at| field.key_span.end + at + 1);
    let end = source::line_end(text, field.value.span.end.max(start));
    let is_block = field.value.style() == Some(Style::Block);
    // A comment on the field's last line moves to its first, where it cannot fall inside a block of text.
    let comment = if is_block {
        ""
    } else {
        &text[field.value.span.end.clamp(start, end)..end]
    };
    let written = write::after_key(key, value, indent);
    let (first, rest) = written.split_at(written.find('\n').unwrap_or(written.len()));
    // An indented comment below would also join a block.
    let below = text[source::next_line(text, end)..].trim_start_matches(['\r', '\n']);
    if value.is_string() && !rest.is_empty() && indent_of(below, 0) > indent {
        return (start..end, format!(" {}{comment}", write::inline(value)));
    }
    (start..end, format!("{first}{comment}{rest}"))
}

fn log(entry: &Entry, line: &str) -> (Span, String) {
    let text = &entry.source.text;
    let heading = if entry.log().is_empty() {
        format!("\n\n{CONFIRMATIONS}\n")
    } else {
        String::new()
    };
    (
        text.trim_end().len()..text.len(),
        format!("{heading}\n- {line}\n"),
    )
}

fn is_flow(text: &str, list: &Node) -> bool {
    text[list.span.start..].starts_with('[')
}

fn indent_of(text: &str, line: usize) -> usize {
    text[line..]
        .bytes()
        .take_while(|&byte| byte == b' ')
        .count()
}

/// Where the line with an item's dash starts. A block of text begins on the line after it.
fn dash_line(text: &str, item: &Node) -> usize {
    let mut line = source::line_start(text, item.span.start);
    while line > 0 && !text[line..item.span.start].trim_start().starts_with('-') {
        line = source::line_start(text, line - 1);
    }
    line
}

fn list_of(items: impl Iterator<Item = Node>) -> Node {
    Node {
        span: 0..0,
        kind: Kind::List(items.collect()),
    }
}

fn node_of(value: &Value) -> Node {
    let field = |(key, value): (&String, &Value)| Field {
        key: key.as_str().into(),
        key_span: 0..0,
        value: node_of(value),
    };
    let kind = match value {
        Value::String(text) => Kind::Scalar(text.as_str().into(), Style::Plain),
        Value::Array(items) => return list_of(items.iter().map(node_of)),
        Value::Object(fields) => Kind::Map(fields.iter().map(field).collect()),
        other => Kind::Scalar(other.to_string().into(), Style::Plain),
    };
    Node { span: 0..0, kind }
}
