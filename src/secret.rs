//! Credentials in text: finding the certain ones in entries, and removing the likely ones from reports.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::{Captures, Regex};

use crate::source::Span;

pub struct Secret {
    pub span: Span,
    pub kind: &'static str,
}

struct Shape {
    kind: &'static str,
    /// One of these, separated by `|`, is in every match. The pattern is not even compiled until one shows.
    clues: &'static str,
    /// Where it has a group, the group alone is the secret.
    pattern: &'static str,
}

const fn shape(kind: &'static str, clues: &'static str, pattern: &'static str) -> Shape {
    Shape { kind, clues, pattern }
}

const PASSWORD: &str = "a password in a link";
const BEARER: &str = "a bearer token";
const ASSIGNED: &str = "a password or key";

#[rustfmt::skip]
const SHAPES: [Shape; 17] = [
    shape("a GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_",
        r"gh[pousr]_[A-Za-z0-9]{20,}|ghs_[0-9]+_[\w.-]{20,}|github_pat_[\w]{22,}"),
    shape("a GitLab token", "glpat-", r"\bglpat-[\w-]{20,}"),
    shape("a Slack token", "xox|xapp-", r"\b(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{9,}"),
    shape("a webhook secret", "slack.com/services/|/api/webhooks/",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{24,})"),
    shape("an API key", "sk-|gsk_|xai-|hf_",
        r"\bsk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|\b(?:sk-|gsk_|xai-|hf_)[A-Za-z0-9]{30,}"),
    shape("a Stripe key", "k_live_|whsec_", r"\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{16,}"),
    shape("an AWS access key", "AKIA|ASIA", r"\bA[KS]IA[0-9A-Z]{16}\b"),
    shape("an AWS secret key", "secret_access_key|SECRET_ACCESS_KEY",
        r#"(?:secret_access_key|SECRET_ACCESS_KEY)["']? *[=:] *["']?([A-Za-z0-9/+]{40})"#),
    shape("an Azure storage key", "AccountKey=", r"AccountKey=([A-Za-z0-9/+]{40,}=*)"),
    shape("a Google credential", "AIza|ya29.|GOCSPX-", r"\b(?:AIza|ya29\.|GOCSPX-)[\w-]{28,}"),
    shape("a package registry token", "npm_|pypi-Ag|dckr_pat_",
        r"\bnpm_[A-Za-z0-9]{30,}|\b(?:pypi-Ag|dckr_pat_)[\w-]{24,}"),
    shape("a service token", "SG.|dop_v1_|shpat_|hvs.|AGE-SECRET",
        r"\bSG\.[\w-]{16,}\.[\w-]{16,}|\b(?:dop_v1_|shpat_|hvs\.|AGE-SECRET-KEY-1)[A-Za-z0-9]{24,}"),
    shape("a signed token (JWT)", ".eyJ", r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}"),
    shape(BEARER, "Bearer ", r"Bearer +([\w.~+/-]{32,}=*)"),
    shape(ASSIGNED, "PASSWORD|SECRET|TOKEN|API_KEY|curl -u ",
        r#"(?:(?:PASSWORD|SECRET|TOKEN|API_KEY)["']? *[=:] *["']?|curl -u ["']?[\w.@-]+:)([A-Za-z0-9+/]{16,}=*)"#),
    shape(PASSWORD, "@", r#"://[^\s/:@"'`]*:([^\s/"'`]+)@[\w.\[-]+"#),
    shape("a private key", "PRIVATE KEY", concat!(
        r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[\w-]+: [^\n]*\n)*",
        r"([A-Za-z0-9+/=]{16,}(?:(?:\s|\\[nr])+[A-Za-z0-9+/=]{4,})*)")),
];

pub const REDACTED: &str = "REDACTED";

/// Tokens are ASCII, and Unicode word classes are slow to compile and to match.
fn ascii(pattern: &str) -> Regex {
    let pattern = pattern.replace(r"\w", "[:word:]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&pattern).expect("the patterns in this file are valid")
}

/// Sorted and without overlaps. Placeholders, commit ids and digests are not secrets.
pub fn find(text: &str) -> Vec<Secret> {
    static CLUES: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
        let each =
            SHAPES.iter().enumerate().flat_map(|(index, shape)| shape.clues.split('|').map(move |clue| (clue, index)));
        let (clues, shapes): (Vec<&str>, _) = each.unzip();
        (AhoCorasick::new(clues).expect("a short list of literals"), shapes)
    });
    static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];

    let mut suspected = [false; SHAPES.len()];
    CLUES.0.find_overlapping_iter(text).for_each(|clue| suspected[CLUES.1[clue.pattern().as_usize()]] = true);
    let mut found = Vec::new();
    for (index, &Shape { kind, pattern, .. }) in SHAPES.iter().enumerate().filter(|(index, _)| suspected[*index]) {
        for captures in PATTERNS[index].get_or_init(|| ascii(pattern)).captures_iter(text) {
            let secret = captures.get(1).unwrap_or(captures.get_match());
            let harmless = match kind {
                PASSWORD => is_sample_password(&captures[0], secret.as_str()),
                ASSIGNED => ![char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase]
                    .iter()
                    .all(|class| secret.as_str().chars().any(|c| class(&c))),
                BEARER => !secret.as_str().contains(|c: char| c.is_ascii_digit()),
                _ => false,
            };
            if !harmless && !is_placeholder(secret.as_str()) {
                found.push(Secret { span: secret.range(), kind });
            }
        }
    }
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.span.start < earlier.span.end;
        if overlaps {
            earlier.span.end = earlier.span.end.max(later.span.end);
        }
        overlaps
    });
    found
}

fn is_placeholder(secret: &str) -> bool {
    const WORDS: &[&str] =
        &["example", "xxxxx", "redacted", "placeholder", "your_", "your-", "yourtoken", "0000000000000000"];
    // A key block is long enough to spell such a word by chance.
    let start = secret[..secret.floor_char_boundary(120)].to_ascii_lowercase();
    WORDS.iter().any(|word| start.contains(word))
}

fn is_sample_password(link: &str, password: &str) -> bool {
    const WORDS: &[&str] = &["password", "pass", "passwd", "pwd", "pw", "secret", "token", "changeme", "x-oauth-basic"];
    let lower = password.to_ascii_lowercase();
    password.starts_with(['$', '<', '{', '[', '*', '.', '…'])
        || (password.starts_with('%') && password.ends_with(['%', 's']))
        || password.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_' || byte == b'x')
        || WORDS.contains(&lower.strip_prefix("my").unwrap_or(&lower))
        || link.starts_with(&format!("://{password}:"))
}

/// Overwrites secrets with `*`, byte for byte, so that spans into the text still hold.
pub fn mask(text: &str) -> String {
    let mut masked = text.to_owned();
    find(text).into_iter().for_each(|secret| star_out(&mut masked, secret.span));
    masked
}

pub fn star_out(text: &mut String, span: Span) {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let star = |byte: u8| if b"\r\n".contains(&byte) { char::from(byte) } else { '*' };
    let stars: String = text[span.clone()].bytes().map(star).collect();
    text.replace_range(span, &stars);
}

/// Removes credentials, e-mail addresses and home folders from a stranger's text.
///
/// Nobody has read a report before it becomes public, so this errs toward removing too much.
pub fn redact(text: &str) -> String {
    static RULES: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
        const NAME: &str =
            "(?:password|passwd|passphrase|pwd|secret|token|credentials?|(?:api|access|private|secret)[_ -]?key)";
        const VALUE: &str = r#"(?:"[^"\n]+"|'[^'\n]+'|[^\s"'`&,;]+)"#;
        [
            (r"(://)[^\s/]+@".to_owned(), "$1"),
            (r"(?i)((?:authorization|cookie)\s*[:=]\s*(?:(?:bearer|basic|token|digest) +)?)[^\s]{8,}".to_owned(), "${1}REDACTED"),
            (r"(?i)(\bbearer +)[\w.~+/=-]*[0-9][\w.~+/=-]{6,}".to_owned(), "${1}REDACTED"),
            (format!(r#"(?i)({NAME}(?:["']? *= *|["'] *: *)|--{NAME} +|\b(?:password|passwd|pwd): *){VALUE}"#), "${1}REDACTED"),
            (format!(r#"(?i)({NAME}(?::| is| was)? +["'`]?)(?:[^\s"'`]{{5,}}[0-9][^\s"'`,;]*|[^\s"'`]*[0-9][^\s"'`,;]{{7,}})"#), "${1}REDACTED"),
            (r"(?i)([?&#](?:key|sig|[\w-]*signature|auth|code|jwt|sid|session[\w-]*)=)[^\s&#]+".to_owned(), "${1}REDACTED"),
            (r"((?:^|\s)(?:-u|--user) +)[^\s:]+:[^\s]+".to_owned(), "${1}REDACTED"),
            (r#"(?i)(^|[^\w.~-]|file://)(?:(?:/mnt/[a-z]|/var)?/(?:home|Users)/[^\s/"'`]+|[a-z]:[\\/]+Users[\\/]+(?:[^\\/\n"'`:]{1,40}([\\/])|[^\s\\/"'`]+))"#.to_owned(), "$1~$2"),
        ]
        .map(|(pattern, replacement)| (ascii(&pattern), replacement))
    });
    static EMAIL: LazyLock<Regex> = LazyLock::new(|| ascii(r"([\p{L}\w.+-]+)(?:@|%40)(?:[\p{L}0-9-]+\.)+[A-Za-z]{2,}"));

    let mut text = without_secrets(text);
    for (pattern, replacement) in RULES.iter() {
        if let std::borrow::Cow::Owned(changed) = pattern.replace_all(&text, *replacement) {
            text = changed;
        }
    }
    // `git@host` is a login that everybody shares.
    let address = |found: &Captures| if &found[1] == "git" { found[0].to_owned() } else { REDACTED.to_owned() };
    without_secrets(&EMAIL.replace_all(&text, address))
}

fn without_secrets(text: &str) -> String {
    let (mut kept, mut from) = (String::with_capacity(text.len()), 0);
    for secret in find(text) {
        kept.push_str(&text[from..secret.span.start]);
        kept.push_str(REDACTED);
        from = secret.span.end;
    }
    kept + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAIL: &str = "Zk3Qp9Lm2Xv7Rt5Bn8Wc4Yd6Hs1Jf0GaUe7KoT9i";

    #[test]
    fn every_shape_is_found_and_masked() {
        let prefixes =
            ["ghp_", "ghs_12345_", "github_pat_", "glpat-", "xoxb-1", "sk-ant-", "sk-", "sk_live_", "AIza", "npm_"];
        let more = [
            "SG.aB3dE6gH9jK2mN5pQ.",
            "Bearer ",
            "DB_PASSWORD=",
            "AccountKey=",
            "aws_secret_access_key = ",
            "hooks.slack.com/services/",
        ];
        let wrapped = ["eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM.", "-----BEGIN RSA PRIVATE KEY-----\n"];
        let mut samples: Vec<String> =
            [&prefixes[..], &more, &wrapped].concat().iter().map(|p| format!("{p}{TAIL}")).collect();
        samples.extend([format!("https://ana:{TAIL}@example.com"), format!("AKIA{}", "Q7B2".repeat(4))]);
        let mut kinds = std::collections::BTreeSet::new();
        for sample in samples {
            let text = format!("use {sample} é");
            let masked = mask(&text);
            assert!(!masked.contains(TAIL) && masked != text && masked.len() == text.len(), "{masked}");
            kinds.insert(find(&text)[0].kind);
        }
        assert_eq!(kinds.len(), SHAPES.len());
    }

    #[test]
    fn placeholders_and_digests_are_fine() {
        for text in [
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "AKIAIOSFODNN7EXAMPLE",
            "https://user:${TOKEN}@example.com postgres://app:app@db https://user:password@host",
            "commit 3f2b8c1e5d4a4b6f9a7c1e2d3c4b5a603f2b8c1e",
            "-----BEGIN OPENSSH PRIVATE KEY-----\n...\n-----END OPENSSH PRIVATE KEY-----",
            "http://localhost:3000/@scope/pkg",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn redaction_removes_what_identifies_or_unlocks() {
        for (text, wanted) in [
            ("mail ana.b+x@corp.example.org now", "mail REDACTED now"),
            ("in /home/ana/app and C:\\Users\\Ana Lima\\app", "in ~/app and ~\\app"),
            ("https://u:p4ss@h.example/a?token=abc&page=2", "https://h.example/a?token=REDACTED&page=2"),
            ("password: hunter2 and API_KEY=abc", "password: REDACTED and API_KEY=REDACTED"),
            ("Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic REDACTED"),
            ("the api key is 9f8e7d6c5b4a", "the api key is REDACTED"),
        ] {
            assert_eq!(redact(text), wanted);
        }
        for text in
            ["Unexpected token: identifier", "git@github.com:a/b", "react@18.2.0", "https://h.example/home/intro"]
        {
            assert_eq!(redact(text), text);
        }
    }
}
