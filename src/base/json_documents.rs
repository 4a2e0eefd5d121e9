//! Splitting a file into JSON documents: one object, an array, or one after another as in JSON Lines.

use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::base::source::{self, Source};

/// One JSON value from a file or a request.
pub struct Document {
    pub value: Value,
    /// Its size as it was sent.
    pub bytes: usize,
}

impl Document {
    /// The one value that makes up the text. `Err` says where it is not JSON.
    pub fn parse(text: &str) -> Result<Self, String> {
        let value = serde_json::from_str(text).map_err(|error| describe(&error))?;
        Ok(Self {
            value,
            bytes: text.len(),
        })
    }
}

/// A top-level stretch of a file.
enum Part<'a> {
    Json(&'a str),
    /// The error's position counts from the start of `text`.
    Broken {
        text: &'a str,
        error: serde_json::Error,
    },
}

impl<'a> Part<'a> {
    fn new(text: &'a str, parsed: serde_json::Result<&'a RawValue>) -> Self {
        match parsed {
            Ok(value) => Self::Json(value.get()),
            Err(error) => Self::Broken { text, error },
        }
    }
}

/// Each document, or why it could not be read, with the line that it starts on.
pub fn documents(text: &str) -> Vec<(usize, Result<Document, String>)> {
    let file = Source::new("", text);
    let line_of = |part: &str| file.position(offset_in(text, part)).line;
    let mut found = Vec::new();
    for part in split(text) {
        match part {
            Part::Json(json) => {
                for element in elements(json) {
                    found.push((line_of(element), Document::parse(element)));
                }
            }
            Part::Broken { text, error } => {
                let line = line_of(text) + error.line().saturating_sub(1);
                found.push((line, Err(describe(&error))));
            }
        }
    }
    found
}

/// Where a slice of `text` starts in it.
fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

/// The elements of an array, or else the value itself.
fn elements(json: &str) -> Vec<&str> {
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Ok(elements) => elements.into_iter().map(RawValue::get).collect(),
        Err(_) => vec![json],
    }
}

fn split(text: &str) -> Vec<Part<'_>> {
    let stream = serde_json::Deserializer::from_str(text).into_iter();
    let mut parts: Vec<Part> = stream.map(|parsed| Part::new(text, parsed)).collect();
    if parts.iter().all(|part| matches!(part, Part::Json(_))) {
        return parts;
    }
    // In JSON Lines, one broken line must not take the others with it.
    if is_json_lines(text) {
        return filled_lines(text)
            .map(|line| Part::new(line, serde_json::from_str(line)))
            .collect();
    }
    // A lone string or number before the error is a piece of the broken document.
    parts.retain(|part| !matches!(part, Part::Json(json) if !json.starts_with(['{', '['])));
    parts
}

/// Whether the text is no array, and at least half of its lines look like whole objects.
fn is_json_lines(text: &str) -> bool {
    let objects = filled_lines(text)
        .filter(|line| line.starts_with('{') && line.trim_end().ends_with('}'))
        .count();
    !text.trim_start().starts_with('[') && objects * 2 >= filled_lines(text).count()
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    source::lines(text)
        .map(|(_, line)| line)
        .filter(|line| !line.trim().is_empty())
}

fn describe(error: &serde_json::Error) -> String {
    let advice = match error.classify() {
        Category::Eof => "it ends before the last bracket or quote is closed; send the whole file",
        Category::Syntax | Category::Data | Category::Io => {
            "look for a missing or extra comma, a comment, quotes other than straight double ones, \
             or a backslash or line break that is not escaped"
        }
    };
    let column = error.column().max(1);
    format!("not valid JSON at column {column}: {advice}")
}
