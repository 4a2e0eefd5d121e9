//! Frontmatter that is one mapping in braces, as JSON is. Its fields end at commas, not with lines.

use serde_json::Value;

use crate::base::source::{self, Span};
use crate::entry::file::Entry;
use crate::entry::yaml::{Node, Pair, write};

/// The frontmatter of an entry that has it in braces.
pub(super) struct Flow<'e> {
    file: &'e str,
    root: &'e Node,
}

impl<'e> Flow<'e> {
    /// `None` for the usual frontmatter, with a field on each line.
    pub(super) fn of(entry: &'e Entry) -> Option<Self> {
        let file = entry.source.text.as_str();
        let root = &entry.front.root;
        let has_braces = file[root.span.clone()].starts_with('{');
        has_braces.then_some(Self { file, root })
    }

    /// The span to replace and its replacement, to give a key this value.
    pub(super) fn set(&self, key: &str, value: &Value) -> (Span, String) {
        let value = self.written(value);
        if let Some(field) = self.root.pair(key) {
            let span = field.value.span.clone();
            let space = if span.is_empty() { " " } else { "" };
            return (span, format!("{space}{value}"));
        }
        let field = format!("{}: {value}", self.written(&key.into()));
        let Some(last) = self.root.pairs().last() else {
            let inside = self.root.span.start + 1;
            return (inside..inside, field);
        };
        let line_start = source::line_start(self.file, last.key_span.start);
        let margin = &self.file[line_start..last.key_span.start];
        let end = last.value.span.end;
        if margin.trim().is_empty() {
            (end..end, format!(",\n{margin}{field}"))
        } else {
            (end..end, format!(", {field}"))
        }
    }

    /// A field, with the comma that parts it from the next or, if it is the last, from the one before.
    pub(super) fn span_with_comma(&self, field: &Pair) -> Span {
        let start = field.key_span.start;
        let fields = self.root.pairs();
        let next = fields.iter().find(|other| other.key_span.start > start);
        let previous = fields.iter().rfind(|other| other.key_span.start < start);
        match (previous, next) {
            (_, Some(next)) => start..next.key_span.start,
            (Some(previous), None) => {
                // The space before the comma stays, since `key:,` is not an empty value to every reader.
                let between = &self.file[previous.value.span.end..start];
                start - between.trim_start_matches(' ').len()..field.value.span.end
            }
            (None, None) => start..self.root.span.end - 1,
        }
    }

    /// A value as the others are written, so that JSON stays JSON.
    pub(super) fn written(&self, value: &Value) -> String {
        let mut keys = self.root.pairs().iter().map(|field| &field.key_span);
        if keys.all(|key| self.file[key.clone()].starts_with('"')) {
            write::json(value)
        } else {
            write::inline(value)
        }
    }
}
