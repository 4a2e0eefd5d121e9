//! Writing values so that every YAML reader gets the same back.

use std::fmt::Write;

use serde_json::Value;

use crate::text::invisible;

const DATE_KEYS: &[&str] = &["created", "updated", "last_verified", "verified_at"];

/// `key: value` and its line end, laid out in blocks at `indent`.
pub fn field(key: &str, value: &Value, indent: usize) -> String {
    format!(
        "{}{}:{}\n",
        " ".repeat(indent),
        text(key),
        after_key(key, value, indent)
    )
}

/// What follows the colon.
pub fn after_key(key: &str, value: &Value, indent: usize) -> String {
    match value {
        Value::String(date)
            if DATE_KEYS.contains(&key)
                && super::other_reading(date) == Some("a date")
                && date.len() == 10 =>
        {
            format!(" {date}")
        }
        Value::String(lines) if fits_a_block(lines) => {
            let mut block = if lines.ends_with('\n') { " |" } else { " |-" }.to_owned();
            for line in lines.lines() {
                let _ = write!(
                    block,
                    "\n{:1$}{line}",
                    "",
                    if line.is_empty() { 0 } else { indent + 2 }
                );
            }
            block
        }
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(|value| format!("\n{}", item(value, indent + 2)))
            .collect(),
        Value::Object(fields) if !fields.is_empty() => {
            let lines: String = fields
                .iter()
                .map(|(key, value)| field(key, value, indent + 2))
                .collect();
            format!("\n{}", lines.trim_end_matches('\n'))
        }
        _ => format!(" {}", inline(value)),
    }
}

/// `- value`, without a line end.
pub fn item(value: &Value, indent: usize) -> String {
    let rest = if value.is_object() {
        after_key("", value, indent).trim_start().to_owned()
    } else {
        inline(value)
    };
    format!("{}- {rest}", " ".repeat(indent))
}

/// A value on one line, valid inside `[...]` too.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(value) => text(value),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => {
            let fields: Vec<_> = fields
                .iter()
                .map(|(key, value)| format!("{}: {}", text(key), inline(value)))
                .collect();
            format!("{{{}}}", fields.join(", "))
        }
        other => other.to_string(),
    }
}

/// Single words go bare; anything that reads as a sentence is quoted.
fn text(value: &str) -> String {
    let is_word = value.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
        && !matches!(value, "y" | "Y" | "n" | "N")
        && super::other_reading(value).is_none();
    if is_word {
        value.to_owned()
    } else {
        quoted(value)
    }
}

pub fn quoted(value: &str) -> String {
    let needs_escape = |c: char| {
        c.is_control()
            || matches!(
                c,
                '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            )
    };
    if value.contains(['\\', '"']) && !value.contains(needs_escape) {
        return format!("'{}'", value.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if needs_escape(c) => drop(write!(quoted, "\\u{:04X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

fn fits_a_block(value: &str) -> bool {
    value.trim_end().contains('\n')
        && !value.starts_with(char::is_whitespace)
        && !value.ends_with("\n\n")
        && value.split('\n').all(|line| line.trim_end() == line)
        && value.chars().all(|c| invisible::kind(c).is_none())
}
