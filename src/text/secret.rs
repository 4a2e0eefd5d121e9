//! Credentials in text: finding the certain ones in entries, and masking them wherever text is shown.

mod redact;
mod shapes;

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
pub use redact::{REDACTED, anonymise, redact};
use regex::Regex;
use shapes::{PRIVATE_KEY, SHAPES, Shape, is_placeholder};

use crate::base::source::Span;

pub struct Secret {
    pub span: Span,
    pub kind: &'static str,
}

/// Tokens are ASCII, and Unicode word classes are slow to compile and to match.
fn ascii(pattern: &str) -> Regex {
    let pattern = pattern
        .replace(r"\w", "[:word:]")
        .replace(r"\b", r"(?-u:\b)");
    Regex::new(&pattern).expect("the patterns in this file are valid")
}

/// Sorted and without overlaps. Placeholders, commit ids and digests are not secrets.
pub fn find(text: &str) -> Vec<Secret> {
    static CLUES: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
        let each = SHAPES
            .iter()
            .enumerate()
            .flat_map(|(index, shape)| shape.clues.split('|').map(move |clue| (clue, index)));
        let (clues, shapes): (Vec<&str>, _) = each.unzip();
        (
            AhoCorasick::new(clues).expect("a short list of literals"),
            shapes,
        )
    });
    static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];

    let mut suspected = [false; SHAPES.len()];
    CLUES
        .0
        .find_overlapping_iter(text)
        .for_each(|clue| suspected[CLUES.1[clue.pattern().as_usize()]] = true);
    let mut found = Vec::new();
    for (
        index,
        &Shape {
            kind,
            pattern,
            is_real,
            ..
        },
    ) in SHAPES
        .iter()
        .enumerate()
        .filter(|(index, _)| suspected[*index])
    {
        for captures in PATTERNS[index]
            .get_or_init(|| ascii(pattern))
            .captures_iter(text)
        {
            let secret = captures.get(1).unwrap_or(captures.get_match());
            if is_real(&captures[0], secret.as_str()) && !is_placeholder(secret.as_str()) {
                let start = if kind == PRIVATE_KEY {
                    captures.get_match().start()
                } else {
                    secret.start()
                };
                found.push(Secret {
                    span: start..secret.end(),
                    kind,
                });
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

/// Overwrites secrets with `*`, byte for byte, so that spans into the text still hold.
pub fn mask(text: &str) -> String {
    let mut masked = text.to_owned();
    find(text)
        .into_iter()
        .for_each(|secret| star_out(&mut masked, secret.span));
    masked
}

pub fn star_out(text: &mut String, span: Span) {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let star = |byte: u8| {
        if b"\r\n".contains(&byte) {
            char::from(byte)
        } else {
            '*'
        }
    };
    let stars: String = text[span.clone()].bytes().map(star).collect();
    text.replace_range(span, &stars);
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAIL: &str = "Zk3Qp9Lm2Xv7Rt5Bn8Wc4Yd6Hs1Jf0GaUe7KoT9i";

    #[test]
    fn every_shape_is_found_and_masked() {
        let prefixes = [
            "ghp_",
            r"ghp\_",
            "ghs_12345_",
            "github_pat_",
            "glpat-",
            "xoxb-1",
            "sk-ant-",
            "sk-",
            "r8_",
            "sk_live_",
            "AIza",
            "npm_",
            "SG.aB3dE6gH9jK2mN5pQ.",
            "lin_api_",
            "bot123456789:AA",
            "Bearer ",
            "Authorization: Basic ",
            "DB_PASSWORD=",
            "x-api-key: ",
            ";Password=",
            r#"\"access_token\": \""#,
            "AccountKey=",
            "?sv=1&sig=",
            "aws_secret_access_key = ",
            concat!("AKIA", "Q7B2Q7B2Q7B2Q7B2,"),
            "hooks.slack.com/services/",
            "eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM.",
            "-----BEGIN RSA PRIVATE KEY-----\n",
            "> -----BEGIN PRIVATE KEY-----\n> MIIEvQIBADANBgkq",
            "#7 0.4 -----BEGIN PRIVATE KEY-----\n#7 0.4 MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n#7 0.5 ",
        ];
        let logins = ["ana:", "ana@corp.example:", "ana:$", "ana:a/", ""]
            .map(|user| format!("https://{user}{TAIL}@h.example"));
        let mut kinds = std::collections::BTreeSet::new();
        for sample in prefixes
            .iter()
            .map(|prefix| format!("{prefix}{TAIL}"))
            .chain(logins)
        {
            let text = format!("use {sample} é");
            let masked = mask(&text);
            assert!(
                !masked.contains(&TAIL[..8]) && !masked.contains(&TAIL[32..]),
                "{masked}"
            );
            assert_eq!(masked.len(), text.len());
            kinds.extend(find(&text).iter().map(|secret| secret.kind));
        }
        assert_eq!(kinds, SHAPES.iter().map(|shape| shape.kind).collect());
    }

    #[test]
    fn a_password_made_of_words_counts_in_a_variable() {
        assert_eq!(
            find(concat!("DB_PASSWORD=", "Summer2024Holidays1")).len(),
            1
        );
    }

    #[test]
    fn placeholders_and_digests_are_fine() {
        for text in [
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "AKIAIOSFODNN7EXAMPLE",
            "https://user:${TOKEN}@example.com postgres://app:app@db https://user:password@host",
            "commit 3f2b8c1e5d4a4b6f9a7c1e2d3c4b5a603f2b8c1e",
            "-----BEGIN OPENSSH PRIVATE KEY-----\n...\n-----END OPENSSH PRIVATE KEY-----",
            "http://localhost:3000/@scope/pkg https://u:$dbPassword@h.example",
            "accessToken = getOAuth2TokenV2(), git+ssh://git@h.example:a.git@v1, http://h.example:3000/MyApp/v2/u/@Bob1",
            "-----BEGIN RSA PRIVATE KEY-----\nSee src/main/java/org/bouncycastle/openssl/jcajce/JcaPEMKeyConverter.java",
            "password: MySecretPassword123, api_key=getApiKeyFromVault(), next_page_token=Zk3Qp9Lm2Xv7Rt5Bn8Wc",
            "-----BEGIN PRIVATE KEY-----\nis rejected by\nsha256:3f2b8c1e5d4a4b6f9a7c1e2d3c4b5a603f2b8c1e5d4a4b6f9a7c1e2d3c4b5a60",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
