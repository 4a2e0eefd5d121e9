//! What YAML readers of any version make of a scalar without quotes.

use std::fmt;

use crate::base::date::Date;

const RADIX_PREFIXES: &[(&str, u32)] = &[("0x", 16), ("0o", 8), ("0b", 2)];
const SPECIAL_FLOATS: &[&str] = &[".inf", ".nan"];

/// A type other than text that some YAML reader gives a bare scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherReading {
    Boolean,
    Null,
    Number,
    Date,
}

impl fmt::Display for OtherReading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Boolean => "a boolean",
            Self::Null => "null",
            Self::Number => "a number",
            Self::Date => "a date",
        })
    }
}

/// The value of a boolean as any YAML version spells it.
pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// Whether the text is one of YAML's spellings of null.
pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// What some YAML reader makes of this text when it stands without quotes, if not text.
pub fn other_reading(text: &str) -> Option<OtherReading> {
    if boolean(text).is_some() {
        return Some(OtherReading::Boolean);
    }
    if is_null(text) {
        return Some(OtherReading::Null);
    }
    let unsigned = text.trim_start_matches(['-', '+']);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    // An id has several dashes, where a number has at most one, in its exponent.
    let dashes = unsigned.bytes().filter(|&byte| byte == b'-').count();
    if dashes < 2 && is_number(unsigned) {
        return Some(OtherReading::Number);
    }
    let is_date = text.len() >= "YYYY-MM-DD".len()
        && unsigned.bytes().take(4).all(|byte| byte.is_ascii_digit())
        && text.parse::<Date>().is_ok();
    is_date.then_some(OtherReading::Date)
}

fn is_number(unsigned: &str) -> bool {
    // YAML 1.1 also has `1_000`, and `12:30` in base 60.
    let mut digits = unsigned.to_owned();
    digits.retain(|c| c != '_' && c != ':');
    let is_special = |word: &&str| digits.eq_ignore_ascii_case(word);
    digits.parse::<f64>().is_ok() || has_radix(&digits) || SPECIAL_FLOATS.iter().any(is_special)
}

/// Whether the text is a whole number in the base that its prefix names, such as `0x1f`.
fn has_radix(text: &str) -> bool {
    RADIX_PREFIXES.iter().any(|&(prefix, radix)| {
        let digits = text.strip_prefix(prefix);
        digits.is_some_and(|digits| u128::from_str_radix(digits, radix).is_ok())
    })
}
