//! A marker as it is written: `<!-- pitfall:v1 KIND key=value … -->`, with the keys sorted.

use std::collections::BTreeMap;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;

const OPENING: &str = "<!-- pitfall:v1 ";
const CLOSING: &str = " -->";

/// What is percent-encoded in a value. Hyphens are too, so that a value can neither end the
/// comment nor read as `GH-1`.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b',').remove(b'.');

/// A marker's kind and fields, before they are given a meaning.
#[derive(Debug, Serialize)]
pub(super) struct Wire {
    pub kind: String,
    fields: BTreeMap<String, String>,
}

impl Wire {
    pub(super) fn new(kind: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            fields: BTreeMap::new(),
        }
    }

    /// Reads a line that is a marker and nothing else.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let inside = line
            .trim_end()
            .strip_prefix(OPENING)?
            .strip_suffix(CLOSING)?;
        let mut words = inside.split(' ');
        let mut wire = Self::new(words.next()?);
        for (key, value) in words.filter_map(|word| word.split_once('=')) {
            wire = wire.with(key, percent_decode_str(value).decode_utf8_lossy());
        }
        Some(wire)
    }

    pub(super) fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.fields.insert(key.to_owned(), value.to_string());
        self
    }

    /// Adds a field, unless its value is empty.
    pub(super) fn with_any(self, key: &str, value: &str) -> Self {
        if value.is_empty() {
            self
        } else {
            self.with(key, value)
        }
    }

    /// Adds a field that is `1` when true, and is left out when false.
    pub(super) fn with_flag(self, key: &str, is_set: bool) -> Self {
        if is_set { self.with(key, 1) } else { self }
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(String::as_str)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.fields.contains_key(key)
    }

    /// A field's text, which is empty when the field is absent.
    pub(super) fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }

    /// The items of a field that has commas between them.
    pub(super) fn list(&self, key: &str) -> Vec<String> {
        let items = self.get(key).unwrap_or_default().split(',');
        items
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{OPENING}{}", self.kind)?;
        for (key, value) in &self.fields {
            write!(f, " {key}={}", utf8_percent_encode(value, ENCODED))?;
        }
        f.write_str(CLOSING)
    }
}
