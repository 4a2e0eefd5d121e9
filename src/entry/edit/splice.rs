//! Which bytes of an entry's file an edit replaces, and with what.

use serde_json::Value;

use super::flow::Flow;
use crate::base::source::{self, Span};
use crate::entry::confirmations;
use crate::entry::file::Entry;
use crate::entry::yaml::{self, Node, Style, write};

/// The replacement of one span of a file. Its lines end in `\n`, whatever the file uses.
pub struct Splice {
    span: Span,
    replacement: String,
}

impl Splice {
    fn insert(at: usize, text: String) -> Self {
        Self {
            span: at..at,
            replacement: text,
        }
    }

    fn delete(span: Span) -> Self {
        Self {
            span,
            replacement: String::new(),
        }
    }

    /// Replaces the value of a key, or adds the key at the end of the frontmatter.
    pub fn set_value(entry: &Entry, key: &str, value: &Value) -> Self {
        if let Some(flow) = Flow::of(entry) {
            let (span, replacement) = flow.set(key, value);
            return Self { span, replacement };
        }
        let text = entry.source.text.as_str();
        let root = &entry.front.root;
        let indent = match root.pairs().first() {
            Some(first) => indent_of(&text[source::line_start(text, first.key_span.start)..]),
            None => 0,
        };
        match root.pair(key) {
            Some(field) => Self::replace_value(text, field, value, indent),
            None => Self::insert(entry.front.yaml.end, write::field(key, value, indent)),
        }
    }

    /// Replaces everything from a field's colon to the end of its last line.
    fn replace_value(text: &str, field: &yaml::Pair, value: &Value, indent: usize) -> Self {
        let key_end = field.key_span.end;
        let start = match text[key_end..].find(':') {
            Some(colon) => key_end + colon + 1,
            None => key_end,
        };
        let value_end = field.value.span.end;
        let end = source::line_end(text, value_end.max(start));

        // A comment on the field's last line moves to its first line, where it cannot fall inside a
        // block of text.
        let comment = if field.value.style() == Some(Style::Block) {
            ""
        } else {
            &text[value_end.clamp(start, end)..end]
        };
        let written = write::after_key(&field.key, value, indent);
        let (first_line, rest) = written.split_at(written.find('\n').unwrap_or(written.len()));

        // An indented comment below the field would become part of a block of text too, so the
        // value then stays on one line.
        let is_block = value.is_string() && !rest.is_empty();
        let below = text[source::next_line(text, end)..].trim_start_matches(['\r', '\n']);
        let replacement = if is_block && indent_of(below) > indent {
            format!(" {}{comment}", write::inline(value))
        } else {
            format!("{first_line}{comment}{rest}")
        };
        Self {
            span: start..end,
            replacement,
        }
    }

    /// Takes a field's lines out.
    pub fn remove_field(entry: &Entry, field: &yaml::Pair) -> Self {
        if let Some(flow) = Flow::of(entry) {
            return Self::delete(flow.span_with_comma(field));
        }
        let text = entry.source.text.as_str();
        let value_end = field.value.span.end.max(field.key_span.end);
        let last_line = text[..value_end].trim_end().len();
        let start = source::line_start(text, field.key_span.start);
        Self::delete(start..source::next_line(text, last_line))
    }

    /// Adds an item after the last one of a list, in the list's own style.
    pub fn append_item(entry: &Entry, list: &Node, last: &Node, item: &Value) -> Self {
        let text = entry.source.text.as_str();
        if is_flow_list(text, list) {
            let item = match Flow::of(entry) {
                Some(flow) => flow.written(item),
                None => write::inline(item),
            };
            return Self::insert(last.span.end, format!(", {item}"));
        }
        let indent = indent_of(&text[dash_line_start(text, last)..]);
        let end = source::line_end(text, last.span.end);
        Self::insert(end, format!("\n{}", write::item(item, indent)))
    }

    /// Takes one item, with its comma or its line, out of a list that has at least two.
    pub fn remove_item(entry: &Entry, list: &Node, index: usize) -> Self {
        let text = entry.source.text.as_str();
        let items = list.items();
        let item = &items[index];
        if !is_flow_list(text, list) {
            let end = source::next_line(text, item.span.end);
            return Self::delete(dash_line_start(text, item)..end);
        }
        match items.get(index + 1) {
            Some(next) => Self::delete(item.span.start..next.span.start),
            None => Self::delete(items[index - 1].span.end..item.span.end),
        }
    }

    /// Adds a line to the log of confirmations, with the log's heading if it is the first.
    pub fn append_to_log(entry: &Entry, line: &str) -> Self {
        let text = entry.source.text.as_str();
        let replacement = if entry.log().is_empty() {
            format!("\n\n{}\n\n- {line}\n", confirmations::HEADING)
        } else {
            format!("\n- {line}\n")
        };
        Self {
            span: text.trim_end().len()..text.len(),
            replacement,
        }
    }

    /// Puts Markdown after the rest of the body, and before the log of confirmations.
    pub fn append_section(entry: &Entry, markdown: &str) -> Self {
        let text = entry.source.text.as_str();
        let log_start = text.len() - entry.log().len();
        let gap = if entry.log().is_empty() { "\n" } else { "\n\n" };
        Self {
            span: text[..log_start].trim_end().len()..log_start,
            replacement: format!("\n\n{}{gap}", markdown.replace("\r\n", "\n")),
        }
    }

    /// Replaces all between the frontmatter and the log of confirmations.
    pub fn replace_body(entry: &Entry, markdown: &str) -> Self {
        let text = entry.source.text.as_str();
        let markdown = markdown.replace("\r\n", "\n");
        let mut replacement = match markdown.trim_start_matches('\n').trim_end() {
            "" => "\n".to_owned(),
            markdown => format!("\n\n{markdown}\n"),
        };
        if !entry.log().is_empty() {
            replacement.push('\n');
        }
        Self {
            span: text[..entry.front.body].trim_end().len()..text.len() - entry.log().len(),
            replacement,
        }
    }

    /// The entry with the replacement made, using the line ends that its file already has.
    pub fn apply(self, entry: &Entry) -> Entry {
        let mut text = entry.source.text.clone();
        let uses_crlf = text[..entry.front.yaml.start].ends_with("\r\n");
        let replacement = if uses_crlf {
            self.replacement.replace('\n', "\r\n")
        } else {
            self.replacement
        };
        text.replace_range(self.span, &replacement);
        entry.with_text(text)
    }
}

/// Whether a list is written in brackets rather than with dashes.
fn is_flow_list(text: &str, list: &Node) -> bool {
    text[list.span.start..].starts_with('[')
}

/// How many spaces a text starts with.
fn indent_of(text: &str) -> usize {
    text.len() - text.trim_start_matches(' ').len()
}

/// Where the line with an item's dash starts. An item that is a block of text begins on a later
/// line than its dash.
fn dash_line_start(text: &str, item: &Node) -> usize {
    let mut line = source::line_start(text, item.span.start);
    while line > 0 && !text[line..item.span.start].trim_start().starts_with('-') {
        line = source::line_start(text, line - 1);
    }
    line
}
