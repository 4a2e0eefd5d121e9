//! The shapes of credentials that no fingerprint depends on, and so can grow. Their clues are found
//! in either case.

use super::heuristics::looks_random;
use super::samples::password_in_login;
use super::shapes::{HEADER_LOGIN, NAMED_VALUE, PRIVATE_KEY, Shape, always};

/// The first names of tokens that unlock nothing.
#[rustfmt::skip]
const CURSORS: &[&str] = &[
    "page", "next", "continuation", "sync", "resume", "csrf", "xsrf", "client", "key",
];

/// The shortest value that is a credential only for looking random.
const MIN_RANDOM_BYTES: usize = 12;
/// The shortest value in one case that is a credential.
const MIN_ONE_CASE_BYTES: usize = 20;

/// A credential's name and the sign that gives it a value, followed by the pattern `$value`.
macro_rules! named {
    ($value:literal) => {
        concat!(
            r"(?i-u:pass(?:word|wd|phrase)|pwd|[_.-]pass|secret(?:[_.-]?key(?:_base)?)?",
            r"|(?:(?:page|next|continuation|sync|resume|csrf|xsrf|client|key)[_-]?)?token",
            r"|(?:api|access|private|auth|account|master|encryption|signing|app|subscription)[_.-]?key)",
            r#"\\?["']?\]? *(?:=>|:=|[=:>]|value=) *"#,
            $value
        )
    };
}

#[rustfmt::skip]
const NAMES: &[&str] = &["pass", "pwd", "secret", "token", "key"];

/// The shapes that are looked for besides the released ones.
#[rustfmt::skip]
pub(super) const LATER_SHAPES: &[Shape] = &[
    Shape {
        kind: NAMED_VALUE,
        clues: NAMES,
        pattern: named!(r#"(?:\\?["'])?([^\s"'`\\;<]{9,}[^\s"'`\\;<,.])"#),
        is_real: is_real_value,
    },
    // Quotes or braces let a value hold the signs that would end it.
    Shape {
        kind: NAMED_VALUE,
        clues: &["pass", "pwd"],
        pattern: r#"(?i-u:password|passwd|pwd)["']? *(?:=>|[=:]) *["'{]([^\s"'{}]*[;<][^\s"'{}]*)["'}]"#,
        is_real: is_real_value,
    },
    // On a command line, and in `.netrc`.
    Shape {
        kind: NAMED_VALUE,
        clues: &["--pass", "--token", "--api-key", "secret ", "login ", "sshpass", "mysql", "curl ", "_authToken "],
        pattern: concat!(
            r"(?:--(?:password|token|api-key|client-secret) +|\blogin +[^\s]+\s+password +|_authToken +",
            r"|\b(?:login|sshpass)(?: [^\n]*?)? -p *|\bmysql(?:dump)?(?: [^\n]*?)? -p",
            r#"|\bcurl(?: [^\n]*?)? (?:-u|--user) +["']?[\w.@-]+:)["']?([^\s"'`]{10,})"#,
        ),
        is_real: is_real_value,
    },
    // The connection strings of Go's MySQL driver and of Oracle.
    Shape {
        kind: NAMED_VALUE,
        clues: &["@tcp("],
        pattern: r#"[\w]:([^\s"'`:]{10,})@tcp\("#,
        is_real: is_real_value,
    },
    Shape {
        kind: NAMED_VALUE,
        clues: &["oracle:thin:", "sqlplus "],
        pattern: r#"(?:oracle:thin:|sqlplus )[\w]+/([^\s"'`@]{10,})@"#,
        is_real: is_real_value,
    },
    // `user:password` in base64, as in a header and in the settings of Docker and npm.
    Shape {
        kind: HEADER_LOGIN,
        clues: &["basic ", "auth\"", "auth\\\"", "auth=", "auth =", "auth:", "AuthIdent"],
        pattern: r#"(?i-u:\bbasic +|auth(?:ident)?\\?["']? *[=:] *\\?["']?)([A-Za-z0-9+/]{12,}=*)"#,
        is_real: |_, login| password_in_login(login).is_some_and(|password| !is_filled_in(&password)),
    },
    Shape {
        kind: "a bearer token",
        clues: &["bearer ", "authorization"],
        pattern: r#"(?i-u:\bbearer|authorization["']?: *["']?(?:token|apikey|bot)) +([\w.~+/-]{20,}=*)"#,
        is_real: |_, token| is_random(token) && !token.ends_with(".."),
    },
    // A key's file in base64, where `PRIVATE KEY` is spelt in one of three ways.
    Shape {
        kind: PRIVATE_KEY,
        clues: &["UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"],
        pattern: concat!(
            r"[A-Za-z0-9+/]*(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)",
            r"(?:\s*[A-Za-z0-9+/]){48}[A-Za-z0-9+/]*(?:\s+[A-Za-z0-9+/]{24,})*=*",
        ),
        is_real: always,
    },
    // A key without its header: RSA in two formats, P-256 in two, Ed25519, and OpenSSH's own.
    Shape {
        kind: PRIVATE_KEY,
        clues: &["IBADANBgkq", "IBAAKC", "MHcCAQEEI", "MIGHAgEAMBMG", "MC4CAQAwBQYDK2V", "b3BlbnNzaC1rZXktdjE"],
        pattern: concat!(
            r"\b(?:MII[A-Za-z0-9+/]{3}(?:IBADANBgkq|IBAAKC)|MHcCAQEEI|MIGHAgEAMBMG|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE)",
            r"[A-Za-z0-9+/]{44,}(?:(?:\s|\\n)+[A-Za-z0-9+/]{24,})*=*",
        ),
        is_real: always,
    },
    // The rest of a key whose start was cut off, as it is by keeping only the end of a log.
    Shape {
        kind: PRIVATE_KEY,
        clues: &["PRIVATE KEY"],
        pattern: concat!(
            r"([A-Za-z0-9+/]{48,}=*(?:\r?\n[^\n]*?[A-Za-z0-9+/]{48,}=*)*",
            r"(?:\r?\n[^\n]*?[A-Za-z0-9+/=]+)?)\r?\n[^\n]*?-----END [A-Z ]*PRIVATE KEY",
        ),
        is_real: |_, key| looks_random(key),
    },
];

/// Whether the `value` in an `assignment` to a credential's name is one.
fn is_real_value(assignment: &str, value: &str) -> bool {
    let name = assignment.to_ascii_lowercase();
    let is_cursor = CURSORS.iter().any(|cursor| name.starts_with(cursor));
    let value = first_parameter(value);
    if is_cursor || is_filled_in(value) || is_code_or_path(value) {
        return false;
    }
    let is_password = name.starts_with("pass") || name.starts_with("pwd");
    is_random(value) || (is_password && has_every_class(value))
}

/// `value` without the `&name=…` that follows it in a link.
fn first_parameter(value: &str) -> &str {
    match value.split_once('&') {
        Some((first, rest)) if rest.trim_end_matches('=').contains('=') => first,
        _ => value,
    }
}

/// Whether a shell, a template or the reader is meant to fill this in, or it is cut short or hashed.
fn is_filled_in(value: &str) -> bool {
    const SIGNS: &[&str] = &["${", "$(", "{{", "#{", "...", "…", "***"];
    const HASHES: &[&str] = &[
        "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$argon", "$apr1$",
    ];
    let is_variable = value
        .strip_prefix(['$', '%', '@'])
        .is_some_and(|name| is_identifier(name.trim_end_matches('%')) || name.starts_with("env:"));
    value.is_empty()
        || is_variable
        || value.starts_with(['<', '{', '['])
        || SIGNS.iter().any(|sign| value.contains(sign))
        || HASHES.iter().any(|hash| value.starts_with(hash))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether this is a call, a member, a path or an address, all of which only lead to a credential.
fn is_code_or_path(value: &str) -> bool {
    let is_random_part = |part: &str| part.len() >= MIN_RANDOM_BYTES && looks_random(part);
    let head = value.split(['(', '[']).next().unwrap_or(value);
    let is_member = head
        .split(['.', ':', '/', '?', '-', '>', '$', '&', '~'])
        .all(|part| {
            part.is_empty()
                || (is_identifier(part) && !is_random_part(part) && !has_inner_digits(part))
        });
    let is_call = head.len() < value.len() && is_identifier(head) && value.ends_with([')', '(']);
    let has_parts = head.len() < value.len() || head.contains(['.', '/', ':']);
    let has_owner = head.split_once('.').is_some_and(|(owner, member)| {
        owner.len() > 3 && owner.chars().all(char::is_lowercase) && is_identifier(member)
    });
    (is_member && has_parts) || has_owner || is_call || value.contains("://") || !value.is_ascii()
}

/// Whether digits interrupt `word` more often than they do a name such as `oauth2Token`.
fn has_inner_digits(word: &str) -> bool {
    digit_runs(word) > 2
}

fn digit_runs(text: &str) -> usize {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter(|run| !run.is_empty()).count()
}

/// Whether `value` came from a generator: mixed as by chance, or long in one case like a UUID.
fn is_random(value: &str) -> bool {
    let is_mixed = value.len() >= MIN_RANDOM_BYTES && looks_random(value) && digit_runs(value) > 0;
    let is_long = value.len() >= MIN_ONE_CASE_BYTES
        && digit_runs(value) * 6 >= value.len()
        && value.contains(char::is_alphabetic);
    is_mixed || is_long
}

/// Whether `value` has all that a policy asks of a password: both cases, a digit and a sign.
fn has_every_class(value: &str) -> bool {
    value.contains(char::is_lowercase)
        && value.contains(char::is_uppercase)
        && value.contains(char::is_numeric)
        && value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '?', '+', '~'])
}
