//! Credentials that a name announces: in assignments, fields, flags, links and sentences.

use super::rule::{Found, REDACTED, Replacement, Rule, redact_if};
use super::values::{
    SEPARATOR, VALUE, is_harmless, is_placeholder, looks_chosen, looks_generated, without_closers,
};
use super::words::{ends_near, has_digit, is_listed, is_number, words};
use crate::text::secret::heuristics::looks_random;

/// A pattern for how the name of a credential ends.
const NAME: &str = concat!(
    r"(?i-u:pass(?:word|wd|phrase)|pwd|(?:[_-]|store|key)pass|_pw|secret(?:_key_base)?|token|credentials?|_auth",
    r"|sess(?:ion)?_?id|(?:api|access|private|secret|signing|encryption|master|license|subscription|auth|app)[_ -]?key)"
);
const CLUES: &[&str] = &[
    "pass",
    "pw",
    "secret",
    "token",
    "credential",
    "_auth",
    "sess",
    "key",
];

/// Names that are everyday words too, so that a colon after one may be a sentence's.
const EVERYDAY_NAMES: &[&str] = &[
    "token",
    "secret",
    "credential",
    "credentials",
    "passwd",
    "pwd",
];

/// Settings whose names only end like a credential's.
const OTHER_NAMES: &[&str] = &[
    "fastcgi_pass",
    "grpc_pass",
    "nopasswd",
    "proxy_pass",
    "uwsgi_pass",
];

/// The words that make a token a parser's, a language model's or a page's.
#[rustfmt::skip]
const OTHER_TOKENS: &[&str] = &[
    "bos", "cancellation", "cls", "end", "eos", "eot", "illegal", "mask", "max", "num", "pad", "padding",
    "per", "sep", "special", "start", "stop", "unexpected", "unk", "unrecognized",
];

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let name = format!(r"(?<name>[\w-]*{NAME})");
    let verb = r"(?<verb>(?: is| was| provided| of| set to)?:?)";
    vec![
        Rule::new(
            CLUES,
            format!("{name}(?<separator>{SEPARATOR}){VALUE}"),
            assignment,
        ),
        Rule::new(CLUES, format!("(?:^|[^\\w-])-{name} +{VALUE}"), flag),
        Rule::new(CLUES, format!("{name}{verb} +{VALUE}"), sentence),
        Rule::new(CLUES, format!(r#"{name}["'], *{VALUE}"#), argument),
        Rule::new(&["</"], format!(r"<{name}>([^\s<][^<\n]*)</"), any_value),
        Rule::new(
            &["identified "],
            format!(r"IDENTIFIED (?:WITH [\w]+ )?BY +{VALUE}"),
            any_value,
        ),
        Rule::new(
            &["machine "],
            r"\bmachine\s+\S+\s+login\s+\S+\s+password\s+(\S+)",
            any_value,
        ),
        Rule::new(
            &["="],
            r#"(?i-u:[?&#](?<name>key|sig|[\w-]*signature|auth|code|jwt|sid|session[\w-]*))=([^\s&#"'`]+)"#,
            parameter,
        ),
        Rule::new(&[""], r"[A-Za-z0-9+]{20,}", random_word),
    ]
}

fn assignment(found: &Found) -> Option<Replacement> {
    let name = found.group("name");
    let separator = found.group("separator");
    let value = without_closers(found.value);
    let is_operator = found.value.starts_with(['=', ':']) && !is_quoted(found);
    let is_passphrase = separator == "=" && value.contains(' ') && !is_placeholder(value);
    if is_operator
        || (is_harmless(value) && !is_passphrase)
        || names_something_else(found)
        || repeats(name, value)
    {
        return None;
    }
    let is_credential = if separator.trim_end() == ":" && is_everyday(found) {
        looks_generated(value)
    } else if separator == " = " && !is_quoted(found) {
        !is_variable(value)
    } else {
        true
    };
    is_credential.then(|| Replacement {
        length: value.len() + tail_length(found, value),
        text: REDACTED.to_owned(),
    })
}

/// Whether the name is a word of a sentence or a file's name, rather than a field.
fn is_everyday(found: &Found) -> bool {
    let name = found.group("name");
    let is_field = is_quoted(found) && found.before.trim_end().ends_with(['{', ',']);
    let is_file = found.before.ends_with('/');
    !is_field && (is_file || name.contains(' ') || is_listed(EVERYDAY_NAMES, name))
}

/// Whether the value is the variable that the name is filled from, as in `token=access_token`.
fn repeats(name: &str, value: &str) -> bool {
    value.eq_ignore_ascii_case(name)
        || value
            .strip_suffix(name)
            .is_some_and(|start| start.ends_with('_'))
}

/// Whether the value is written as programs write their variables.
fn is_variable(value: &str) -> bool {
    let is_identifier = value
        .chars()
        .all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '.'));
    let has_parts = value.contains(['_', '.']) || value.chars().skip(1).any(char::is_uppercase);
    is_identifier && has_parts && !looks_random(value)
}

fn is_quoted(found: &Found) -> bool {
    found.lead.ends_with(['"', '\'', '`'])
}

fn names_something_else(found: &Found) -> bool {
    let name = found.group("name").to_ascii_lowercase();
    match name.strip_suffix("token") {
        Some("") => {
            found.before.ends_with(' ') && ends_near(found.before, 1, &["unexpected", "illegal"])
        }
        Some(start) => ends_near(start, 1, OTHER_TOKENS),
        None => is_listed(OTHER_NAMES, &name),
    }
}

/// How much more of a bare value follows a `&`, `,` or `;` that starts no other field.
fn tail_length(found: &Found, value: &str) -> usize {
    if value.len() < found.value.len() || !found.after.starts_with(['&', ',', ';']) {
        return 0;
    }
    let rest = found
        .after
        .split([' ', '\t', '\n', '"', '\'', '`'])
        .next()
        .unwrap_or_default();
    let mut length = 0;
    for part in rest[1..].split(['&', ',', ';']) {
        if part.is_empty() || part.contains(['=', ':']) {
            break;
        }
        length += 1 + part.len();
    }
    length
}

fn flag(found: &Found) -> Option<Replacement> {
    let name = found.group("name");
    let value = without_closers(found.value);
    let is_switch = words(name).any(|word| matches!(word, "no" | "with" | "ask"));
    let is_reference = value.starts_with('-') || value.starts_with("id=");
    let is_metavariable = words(name).any(|word| word.to_uppercase() == value)
        || repeats(&name.trim_start_matches('-').replace('-', "_"), value);
    redact_if(
        !(is_switch || is_reference || is_metavariable || is_harmless(value)),
        value,
    )
}

fn sentence(found: &Found) -> Option<Replacement> {
    let name = found.group("name").to_ascii_lowercase();
    let value = without_closers(found.value);
    if is_harmless(value)
        || names_something_else(found)
        || value.contains(REDACTED)
        || value.starts_with(['-', '('])
    {
        return None;
    }
    let is_password = name.ends_with("password") || name.ends_with("passphrase");
    let names_a_resource =
        name == "secret" && found.group("verb").is_empty() && value.contains(['-', '/']);
    let is_credential = if is_password {
        looks_chosen(value) || looks_generated(value) || is_quoted(found)
    } else {
        looks_generated(value) && !names_a_resource
    };
    redact_if(is_credential, value)
}

/// The second of a pair of arguments, as in `setHeader("X-Api-Key", "…")`.
fn argument(found: &Found) -> Option<Replacement> {
    let value = without_closers(found.value);
    redact_if(
        is_quoted(found) && looks_generated(value) && !is_harmless(value),
        value,
    )
}

fn any_value(found: &Found) -> Option<Replacement> {
    redact_if(!is_harmless(found.value), found.value)
}

/// A link's `code` is a credential, unless it is a status or an error's name.
fn parameter(found: &Found) -> Option<Replacement> {
    let value = without_closers(found.value);
    let is_status = is_number(value) && value.len() <= 3;
    let is_error_name = value.contains('_') && !has_digit(value) && !looks_random(value);
    let is_error = found.group("name") == "code" && (is_status || is_error_name);
    redact_if(!is_error && !is_harmless(value), value)
}

/// Whoever made it, a credential is random, and nothing random helps to recognise an error.
fn random_word(found: &Found) -> Option<Replacement> {
    redact_if(looks_random(found.value), found.value)
}
