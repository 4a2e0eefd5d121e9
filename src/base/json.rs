//! Parsing one JSON text that somebody else wrote, at a cost in proportion to it.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::limits;
use crate::base::pattern::compile;

/// Up to here, a float holds every whole number exactly.
const MAX_EXACT_FLOAT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// An escaped backslash, a surrogate pair, or else a lone surrogate, which is captured.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let high = r"\\u[dD][89abAB][[:xdigit:]]{2}";
    let low = r"\\u[dD][c-fC-F][[:xdigit:]]{2}";
    compile(&format!(r"\\\\|{high}{low}|({high}|{low})"))
});

/// Why a text was not read.
#[derive(Debug)]
pub enum Error {
    Invalid(serde_json::Error),
    TooManyValues,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(error) => write!(f, "it is not valid JSON: {error}"),
            Self::TooManyValues => write!(
                f,
                "it holds more than the limit of {} JSON values, or of {} lists and objects; shorten it",
                limits::JSON_VALUES,
                limits::JSON_CONTAINERS
            ),
        }
    }
}

impl std::error::Error for Error {}

/// Parses a text, unless it holds too many values. Each takes far more memory than its spelling.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let Census { values, containers } = census(text);
    if values > limits::JSON_VALUES || containers > limits::JSON_CONTAINERS {
        return Err(Error::TooManyValues);
    }
    serde_json::from_str(&without_lone_surrogates(text)).map_err(Error::Invalid)
}

/// How much a text holds.
struct Census {
    /// An empty list or object counts twice.
    values: usize,
    containers: usize,
}

/// Counts without parsing.
fn census(text: &str) -> Census {
    let mut commas = 0;
    let mut containers = 0;
    let mut is_in_string = false;
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b',' if !is_in_string => commas += 1,
            b'[' | b'{' if !is_in_string => containers += 1,
            _ => {}
        }
    }
    Census {
        values: 1 + commas + containers,
        containers,
    }
}

/// The text with U+FFFD for each half of an emoji, as JavaScript writes when it cuts a string short.
/// JSON allows one, and a Rust string does not.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    if !text.contains(r"\ud") && !text.contains(r"\uD") {
        return text.into();
    }
    ESCAPE.replace_all(text, |escape: &Captures| match escape.get(1) {
        Some(_) => r"\ufffd".to_owned(),
        None => escape[0].to_owned(),
    })
}

/// A copy with `2` for each `2.0`. JSON and its schemas have them as one number, and serde as two.
pub fn with_whole_numbers(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_whole_numbers).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (key.clone(), with_whole_numbers(member)))
            .collect(),
        _ => match value.as_f64() {
            Some(float) if float.fract() == 0.0 && float.abs() < MAX_EXACT_FLOAT => {
                (float as i64).into()
            }
            _ => value.clone(),
        },
    }
}

/// Whether a value is made of more than so many values, itself included.
pub fn is_larger_than(value: &Value, max_values: usize) -> bool {
    fn size(value: &Value) -> usize {
        1 + match value {
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(members) => members.values().map(size).sum(),
            _ => 0,
        }
    }
    size(value) > max_values
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_lone_surrogate_is_replaced() {
        let text = r#"["a\ud83d", "\uDE00b", "\ud83d\ud83d\ude00", "\\ud83d"]"#;
        let expected = json!(["a\u{fffd}", "\u{fffd}b", "\u{fffd}😀", r"\ud83d"]);
        assert_eq!(parse::<Value>(text).unwrap(), expected);
    }

    #[test]
    fn punctuation_in_a_string_is_no_value() {
        let Census { values, containers } = census(r#"{"a": [1, "\",[{", "\\"], "b": 2}"#);
        assert_eq!((values, containers), (6, 2));
    }

    #[test]
    fn only_whole_floats_become_integers() {
        let value = json!({"a": [0.0, -0.0, -2.0, 1e3, 0.5, 1e300, u64::MAX, "1.0"]});
        let expected = json!({"a": [0, 0, -2, 1000, 0.5, 1e300, u64::MAX, "1.0"]});
        assert_eq!(with_whole_numbers(&value), expected);
    }
}
