//! Telling a credential from the prose, code or placeholder that may stand in its place.

use super::words::{has_digit, is_listed, is_number, words};
use crate::text::secret::heuristics::looks_random;

/// A pattern for a value in any kind of quotes, or bare. Its group leaves the quotes out.
pub(super) const VALUE: &str = concat!(
    r#"(?:\\+"([^\s",;)][^"\n]*)"|"([^\s",;)\\](?:[^"\\\n]|\\.)*)"|b?'([^\s',;)][^'\n]*)'"#,
    r#"|\\*["'`]?([^\s"'`&,;]+))"#
);

/// A pattern for what parts a name from its value in a header, JSON, YAML, a shell or a program.
pub(super) const SEPARATOR: &str = r#"\\*["']?\]?[ \t]*(?:=>|:=|[:=])[ \t]*(?:\[ ?)?"#;

/// Words that start a statement about a credential, or name its type.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "a", "access", "an", "and", "any", "are", "argument", "as", "at", "auth", "authentication", "authorization",
    "await", "bad", "basic", "bearer", "because", "blank", "bool", "boolean", "but", "by", "bytes", "can",
    "can't", "cannot", "command", "connection", "context", "could", "credentials", "denied", "dial", "did",
    "does", "empty", "enter", "eof", "error", "exec", "exit", "expected", "expired", "failed", "false",
    "field", "file", "filtered", "flag", "for", "forbidden", "from", "get", "has", "header", "hidden", "if",
    "in", "include", "incorrect", "inherit", "input", "instead", "int", "invalid", "is", "it", "key",
    "malformed", "masked", "may", "mismatch", "missing", "must", "needs", "new", "nil", "no", "none", "not",
    "null", "number", "object", "of", "omit", "on", "only", "open", "option", "optional", "or", "parameter",
    "password", "permission", "please", "post", "provided", "read", "redacted", "rejected", "removed", "request",
    "required", "requires", "revoked", "rpc", "same-origin", "secret", "secretstr", "secure", "see", "set", "should",
    "signature", "sorry", "status", "str", "string", "that", "the", "this", "timeout", "to", "token", "too",
    "true", "unable", "unauthorized", "unbound", "undefined", "unexpected", "unknown", "unrecognized", "unset",
    "unsupported", "use", "user", "value", "variable", "via", "was", "when", "will", "with", "write", "wrong",
    "yes", "you", "your",
];

/// The objects that programs read their settings from.
#[rustfmt::skip]
const CODE_ROOTS: &[&str] = &[
    "args", "cfg", "conf", "config", "ctx", "data", "env", "github", "import", "inputs", "local", "options",
    "opts", "os", "params", "process", "props", "req", "request", "secrets", "self", "settings", "this", "var",
];

/// The least length of a run of letters and digits that no word or version has.
const MIN_GENERATED_LENGTH: usize = 8;

/// The value without the punctuation that closes the sentence or brackets around it.
pub(super) fn without_closers(value: &str) -> &str {
    value.trim_end_matches(['.', ')', ']', '}', '\\'])
}

/// Whether the value cannot be a credential, whatever announces it.
pub(super) fn is_harmless(value: &str) -> bool {
    let first_word = value.split(' ').next().unwrap_or(value);
    let is_label = first_word.ends_with(':');
    !value.contains(char::is_alphanumeric)
        || is_label
        || is_listed(PROSE, first_word.trim_end_matches(['!', '?']))
        || is_placeholder(value)
        || is_location(value)
        || is_code(value)
}

/// Whether a shell, a template or the reader is meant to fill this in.
pub(super) fn is_placeholder(value: &str) -> bool {
    if let Some(name) = value.strip_prefix(['$', '%']) {
        return name.starts_with(['{', '(']) || !has_digit(name) || is_constant(name);
    }
    let is_sample = value.starts_with("your_") || value.starts_with("your-");
    let is_masked = value.chars().all(|c| matches!(c, 'x' | 'X' | '*'));
    value.starts_with(['<', '{'])
        || value.starts_with("#{")
        || is_sample
        || is_masked
        || is_constant(value)
}

/// Whether this is the name of a variable, such as `OPENAI_API_KEY`.
fn is_constant(value: &str) -> bool {
    let is_upper_case = value
        .chars()
        .all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
    is_upper_case && value.contains('_') && !looks_generated(value)
}

fn is_location(value: &str) -> bool {
    let starts = [
        "/", "./", "../", "path/to/", "~/", "http://", "https://", "arn:", "C:\\",
    ];
    starts.iter().any(|start| value.starts_with(start)) && !looks_random(value)
}

/// Whether this is a call, an index or a member of a settings object.
fn is_code(value: &str) -> bool {
    let (path, arguments) = value.split_once(['(', '[']).unwrap_or((value, ""));
    let is_path = path
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | ':'));
    if !is_path || looks_generated(value) {
        return false;
    }
    if path.len() < value.len() {
        return !has_digit(arguments) || is_number(arguments);
    }
    let Some((root, member)) = path.split_once('.') else {
        return false;
    };
    let member = member.to_ascii_lowercase();
    let endings = ["token", "key", "secret", "password"];
    is_listed(CODE_ROOTS, root) || endings.iter().any(|ending| member.ends_with(ending))
}

/// Whether a machine made the value up, as opposed to a name such as `tls-cert-v2` or a date.
pub(super) fn looks_generated(value: &str) -> bool {
    let is_date = value.split('-').take(2).map(str::len).eq([4, 2]);
    if is_date && value.starts_with("20") {
        return false;
    }
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    looks_random(value)
        || (digits >= 6 && value.len() >= 12)
        || words(value).any(|word| word.len() >= MIN_GENERATED_LENGTH && has_digit(word))
}

/// Whether a word in a sentence could be a password that somebody chose.
pub(super) fn looks_chosen(value: &str) -> bool {
    let has_symbol = value.contains(['!', '@', '#', '$', '%', '^', '*']);
    value.len() >= 6 && (has_digit(value) || has_symbol)
}
