//! Splitting a file into JSON documents: one object, an array, or one after another as in JSON Lines.

use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::base::source::{self, Source};

pub struct Document {
    pub value: Value,
    /// Its size as it was sent.
    pub bytes: usize,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, String> {
        serde_json::from_str(text)
            .map(|value| Self {
                value,
                bytes: text.len(),
            })
            .map_err(|error| not_json(&error))
    }
}

/// Each document, or why it could not be read, with the line that it starts on.
pub fn documents(text: &str) -> Vec<(usize, Result<Document, String>)> {
    let file = Source::new("", text);
    let line_of = |part: &str| {
        file.position(part.as_ptr() as usize - text.as_ptr() as usize)
            .line
    };
    let mut found = Vec::new();
    for part in split(text) {
        let items = match part {
            Ok(part) if part.starts_with('[') => serde_json::from_str::<Vec<&RawValue>>(part)
                .unwrap_or_default()
                .into_iter()
                .map(RawValue::get)
                .collect(),
            Ok(part) => vec![part],
            Err((part, error)) => {
                found.push((
                    line_of(part) + error.line().saturating_sub(1),
                    Err(not_json(&error)),
                ));
                continue;
            }
        };
        for item in items {
            found.push((line_of(item), Document::parse(item)));
        }
    }
    found
}

fn split(text: &str) -> Vec<Result<&str, (&str, serde_json::Error)>> {
    let stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let whole: Vec<_> = stream
        .map(|value| value.map(RawValue::get).map_err(|error| (text, error)))
        .collect();
    let lines = || {
        source::lines(text)
            .map(|(_, line)| line)
            .filter(|line| !line.trim().is_empty())
    };
    // In JSON Lines, one broken line must not take the others with it.
    let whole_lines = lines()
        .filter(|line| line.starts_with('{') && line.trim_end().ends_with('}'))
        .count();
    if whole.iter().all(Result::is_ok)
        || whole_lines * 2 < lines().count()
        || text.trim_start().starts_with('[')
    {
        let is_debris = |part: &Result<&str, _>| {
            part.as_ref()
                .is_ok_and(|part| !part.starts_with(['{', '[']))
        };
        let has_error = whole.iter().any(Result::is_err);
        return whole
            .into_iter()
            .filter(|part| !(has_error && is_debris(part)))
            .collect();
    }
    lines()
        .map(|line| {
            serde_json::from_str::<&RawValue>(line)
                .map(RawValue::get)
                .map_err(|error| (line, error))
        })
        .collect()
}

fn not_json(error: &serde_json::Error) -> String {
    let said = error.to_string();
    let cause = match () {
        () if error.classify() == Category::Eof => {
            "it ends before the last bracket or quote is closed; send the whole file"
        }
        () if said.starts_with("recursion") => "it nests more than 128 levels deep",
        () if said.contains("surrogate") || said.contains("hex escape") => {
            "a `\\u` escape is only half of a character; cut text between characters"
        }
        () if said.contains("escape") => "a backslash inside a string must be doubled",
        () if said.contains("control character") => {
            "a line break or tab inside a string must be written `\\n` or `\\t`"
        }
        () if said.contains("out of range") => "a number is too large",
        () => {
            "look for a missing or extra comma, a comment, or quotes other than straight double ones"
        }
    };
    format!(
        "not valid JSON at column {}: {cause}",
        error.column().max(1)
    )
}
