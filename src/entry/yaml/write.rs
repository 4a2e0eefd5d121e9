//! Writing values so that every YAML reader gets the same back.

use serde_json::Value;

use super::bare::{OtherReading, other_reading};
use crate::entry::field::{Field, Holds};
use crate::text::invisible;

/// How much further each level is indented.
const INDENT_STEP: usize = 2;

/// The key of the date in a record of [`Field::VerificationPrs`].
const VERIFIED_AT: &str = "verified_at";

/// `key: value` and its line end, laid out in blocks at `indent`.
pub fn field(key: &str, value: &Value, indent: usize) -> String {
    let margin = " ".repeat(indent);
    format!(
        "{margin}{}:{}\n",
        scalar(key),
        after_key(key, value, indent)
    )
}

/// What follows the colon of a key at `indent`, without a line end.
pub fn after_key(key: &str, value: &Value, indent: usize) -> String {
    let inner = indent + INDENT_STEP;
    match value {
        Value::String(text) if holds_date(key) && is_date(text) => format!(" {text}"),
        Value::String(text) if fits_a_block(text) => block(text, inner),
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(|value| format!("\n{}", item(value, inner)))
            .collect(),
        Value::Object(pairs) if !pairs.is_empty() => {
            let lines = pairs.iter().map(|(key, value)| field(key, value, inner));
            format!("\n{}", lines.collect::<String>().trim_end_matches('\n'))
        }
        _ => format!(" {}", inline(value)),
    }
}

/// `- value` at `indent`, without a line end.
pub fn item(value: &Value, indent: usize) -> String {
    let margin = " ".repeat(indent);
    if value.is_object() {
        format!("{margin}- {}", after_key("", value, indent).trim_start())
    } else {
        format!("{margin}- {}", inline(value))
    }
}

/// A value on one line, valid inside `[...]` too.
pub fn inline(value: &Value) -> String {
    on_one_line(value, scalar)
}

/// A value as JSON that YAML readers take alike, which serde_json's is not for every character.
pub fn json(value: &Value) -> String {
    on_one_line(value, double_quoted)
}

fn on_one_line(value: &Value, write_text: fn(&str) -> String) -> String {
    let write = |value| on_one_line(value, write_text);
    match value {
        Value::String(text) => write_text(text),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(write).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(pairs) => {
            let pairs: Vec<_> = pairs
                .iter()
                .map(|(key, value)| format!("{}: {}", write_text(key), write(value)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

/// The text in quotes: double ones, unless single ones save escaping a backslash or a quote.
pub fn quoted(text: &str) -> String {
    if text.contains(['\\', '"']) && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    double_quoted(text)
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            _ if needs_escape(c) => quoted += &format!("\\u{:04X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Whether some YAML reader refuses the character, drops it, or takes it for a line break.
fn needs_escape(c: char) -> bool {
    match c {
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    }
}

/// Text on one line: bare if it is a single word that every reader takes for text, or else quoted.
fn scalar(text: &str) -> String {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    let is_word = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.bytes().all(is_in_word);
    // A few readers take even these letters for booleans.
    let is_ambiguous = matches!(text, "y" | "Y" | "n" | "N") || other_reading(text).is_some();
    if is_word && !is_ambiguous {
        text.to_owned()
    } else {
        quoted(text)
    }
}

fn holds_date(key: &str) -> bool {
    match Field::from_key(key) {
        Some(field) => field.holds() == Holds::Date,
        None => key == VERIFIED_AT,
    }
}

fn is_date(text: &str) -> bool {
    text.len() == "YYYY-MM-DD".len() && other_reading(text) == Some(OtherReading::Date)
}

/// Whether the text has several lines, and a `|` block would keep and show all of it.
fn fits_a_block(text: &str) -> bool {
    text.trim_end().contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.split('\n').all(|line| line.trim_end() == line)
        && text.chars().all(|c| invisible::kind(c).is_none())
}

/// The text as a `|` block whose lines are at `indent`.
fn block(text: &str, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let mut block = String::from(if text.ends_with('\n') { " |" } else { " |-" });
    for line in text.lines() {
        block.push('\n');
        if !line.is_empty() {
            block += &margin;
            block += line;
        }
    }
    block
}
