//! Adapters that make serde_yaml read a valid configuration as the validator did.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::entry::yaml;

/// The text with a space for each character that serde_yaml's YAML 1.1 scanner would refuse in a
/// comment, or take for the end of one.
pub(super) fn for_yaml_1_1(text: &str) -> String {
    let is_read_differently = |c: char| match c {
        '\n' | '\r' => false,
        '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    };
    text.replace(is_read_differently, " ")
}

/// Reads a section. A heading with everything under it commented out is null, and sets nothing.
pub(super) fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// Reads a boolean in any spelling, such as `yes` or `off`.
pub(super) fn boolean<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    let text = String::deserialize(deserializer)?;
    yaml::boolean(&text).ok_or_else(|| D::Error::custom("expected true or false"))
}

/// Reads optional text, where `null` is a word like any other.
pub(super) fn some_text<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}
