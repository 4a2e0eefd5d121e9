//! FROZEN: the redaction that the fingerprints of receipts and drift reports are computed over.
//!
//! This is a stored format: branch names and ids derive from it, so no rule here may change. What it
//! gives is only ever hashed. It lets personal details pass, so never show or store it; that is what
//! `redact` is for.
//!
//! It shares the shapes of credentials and the table of invisible characters with the rest of the tool.
//! Whoever changes those must keep the fingerprints in `tests/fixtures/fingerprints.jsonl`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::heuristics::looks_random;
use super::pattern::compile;
use super::scan::find;
use crate::text::invisible;
use crate::text::layout::one_line;

/// The word that stands where something was removed.
pub const REDACTED: &str = "REDACTED";

/// What an error says about a credential, in the place where its value could be.
const DIAGNOSES: &[&str] = &[
    "required",
    "missing",
    "invalid",
    "empty",
    "null",
    "none",
    "undefined",
    "true",
    "false",
];

/// The endings that make `logo@2x.png` a file and not an address.
const FILE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "svg", "js", "tgz"];

static LOGIN: LazyLock<Regex> = LazyLock::new(|| compile(r"://[^\s/]+@"));

static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| compile(r"[A-Za-z0-9+]{20,}"));

/// In each, the group is what announces a credential, and the rest of the match is the credential.
static NAMED_VALUES: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    const NAME: &str = r"(?:password|passwd|passphrase|pwd|(?-i:_PASS)|db_pass|secret|token|credentials?|(?:api|access|private|secret)[_ -]?key)";
    const VALUE: &str = r#"(?:\\*"[^"\n]+"|'[^'\n]+'|[^\s"'`&,;]+)"#;
    [
        // A header.
        r"(?i)((?:authorization|cookie)\s*[:=]\s*(?:(?:bearer|basic|token|digest) +)?)[^\s]{8,}".to_owned(),
        // A bearer token outside a header.
        r"(?i)(\bbearer +)[\w.~+/=-]*[0-9][\w.~+/=-]{6,}".to_owned(),
        // An assignment, a JSON field or a flag.
        format!(r#"(?i)({NAME}(?:\\*["']? *= *|\\*["'] *: *)|--{NAME} +|\b(?:password|passwd|pwd): *){VALUE}"#),
        // A sentence, where a digit tells a credential from the next word.
        format!(r#"(?i)({NAME}(?::| is| was| provided:?)? +["'`]?)(?:[^\s"'`]{{5,}}[0-9][^\s"'`,;]*|[^\s"'`]*[0-9][^\s"'`,;]{{7,}})"#),
        // A link's parameter.
        r"(?i)([?&#](?:key|sig|[\w-]*signature|auth|code|jwt|sid|session[\w-]*)=)[^\s&#]+".to_owned(),
        // A login, as curl takes it.
        r"((?:^|\s)(?:-u|--user) +)[^\s:]+:[^\s]+".to_owned(),
        // A password joined to its `-p`.
        r"(\b(?:mysql|mariadb)[a-z]*(?: -[^\s]+(?: [^\s-][^\s]*)?){0,6}? -p|\bsshpass -p *)[^\s]+".to_owned(),
    ]
    .map(|pattern| compile(&pattern))
});

/// The groups are what comes before a home folder, and the separator after one on Windows.
static HOME: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r#"(^|[^\w.~-]|file://)(?:(?:/var)?/(?:home|Users)/[^\s/"'`]+|(?i:/mnt/[a-z]/users/[^\s/"'`]+"#,
        r#"|%2F(?:home|Users)%2F[\w.-]+|[a-z]:[\\/]+Users[\\/]+(?:[^\\/\n"'`:]{1,40}([\\/])|[^\s\\/"'`]+)))"#
    ))
});

static EMAIL: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"(?<user>[\p{L}\w.+-]+)(?:@|%40)(?:[\p{L}0-9-]+\.)+(?<ending>[A-Za-z]{2,})")
});

/// The text as a fingerprint takes it, on one line.
pub fn line(text: &str) -> String {
    let visible = one_line(&invisible::strip(text));
    one_line(&invisible::strip(&redact(&visible)))
}

/// The text as a fingerprint takes it, with its line breaks.
pub fn lines(text: &str) -> String {
    redact(&invisible::strip(text))
}

fn redact(text: &str) -> String {
    let text = redact_secrets(text);
    let mut text = LOGIN.replace_all(&text, "://").into_owned();
    for pattern in NAMED_VALUES.iter() {
        text = pattern.replace_all(&text, redact_value).into_owned();
    }
    let text = LONG_WORD.replace_all(&text, redact_if_random);
    // What is left can join up into a secret.
    redact_secrets(&anonymise(&text))
}

fn anonymise(text: &str) -> String {
    let text = HOME.replace_all(text, "$1~$2");
    EMAIL.replace_all(&text, redact_address).into_owned()
}

fn redact_secrets(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for secret in find(text) {
        kept.push_str(&text[from..secret.span.start]);
        kept.push_str(REDACTED);
        from = secret.span.end;
    }
    kept + &text[from..]
}

fn redact_value(found: &Captures) -> String {
    let name = &found[1];
    let value = found[0][name.len()..].trim_end_matches(['.', ')']);
    if DIAGNOSES
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word))
    {
        found[0].to_owned()
    } else {
        format!("{name}{REDACTED}")
    }
}

/// Whoever made it, a credential is random, and nothing random helps to recognise an error.
fn redact_if_random(found: &Captures) -> String {
    let word = &found[0];
    if looks_random(word) {
        REDACTED.to_owned()
    } else {
        word.to_owned()
    }
}

fn redact_address(found: &Captures) -> String {
    let is_shared_login = &found["user"] == "git";
    let is_file = FILE_EXTENSIONS.contains(&&found["ending"]);
    if is_shared_login || is_file {
        found[0].to_owned()
    } else {
        REDACTED.to_owned()
    }
}
