//! Finding credentials of every shape, however they are escaped.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::escapes::Unescaped;
use super::later_shapes::LATER_SHAPES;
use super::scan::{Scanner, Secret, merge_overlaps};
use super::shapes::SHAPES;
use super::{samples, sieve};

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true);
    builder.kind(Some(AhoCorasickKind::DFA));
    Scanner::new(SHAPES.iter().chain(LATER_SHAPES).collect(), &builder)
});

/// The secrets in a text, in order and without overlaps.
///
/// Placeholders, sample passwords, commit ids and digests are not secrets.
pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets = without_samples(text);
    secrets.extend(behind_escapes(text));
    merge_overlaps(secrets)
}

/// As [`find`], with the passwords that look like samples. In a report, a weak one may be real.
pub(super) fn find_with_samples(text: &str) -> Vec<Secret> {
    let mut secrets = scan(text);
    secrets.extend(behind_escapes(text));
    merge_overlaps(secrets)
}

fn scan(text: &str) -> Vec<Secret> {
    if sieve::may_hold_secret(text) {
        SCANNER.scan(text)
    } else {
        Vec::new()
    }
}

fn without_samples(text: &str) -> Vec<Secret> {
    let mut secrets = scan(text);
    secrets.retain(|secret| !samples::is_sample(secret, text));
    secrets
}

/// The secrets in `text` once its escapes are decoded, with their places as they are written.
fn behind_escapes(text: &str) -> Vec<Secret> {
    let Some(unescaped) = Unescaped::new(text) else {
        return Vec::new();
    };
    let mut secrets = without_samples(&unescaped.text);
    for secret in &mut secrets {
        secret.span = unescaped.origin(&secret.span);
    }
    secrets
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::text::secret::{frozen, mask, redact};

    /// In the fixture, these enclose a secret. They also keep other scanners from taking it for real.
    const MARKS: [char; 3] = ['«', '»', '¦'];

    fn lines() -> impl Iterator<Item = &'static str> {
        let fixture = include_str!("../../../tests/fixtures/secrets.txt");
        fixture.lines().filter(|line| !line.starts_with('#'))
    }

    #[test]
    fn each_line_has_the_secret_that_it_marks_and_no_other() {
        let mut failures = Vec::new();
        for line in lines() {
            let text = line.replace(MARKS, "");
            let found: Vec<&str> = find(&text).into_iter().map(|it| &text[it.span]).collect();
            let marked = line
                .split(['«', '»'])
                .nth(1)
                .map(|it| it.replace(MARKS, ""));
            if found != Vec::from_iter(marked.as_deref()) {
                failures.push(format!("{line}\n  got {found:?}"));
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }

    #[test]
    fn the_sieve_lets_through_whatever_the_scanner_would_find() {
        let parts = [
            "(|--|db_|x\\.|page|curl -u |login a |://u)",
            "(pass|password|PASSWD|passphrase|pwd|Secret|secret_key|secret.key_base|secretkey|secret_access_key|Token|api-key|SigningKey|auth|)",
            r#"(|\\"|"|'\]|\])"#,
            " {0,2}(=|:|=>|:=|>|value=| ) {0,2}",
            "[\"']?[A-Za-z0-9]{16,40}(@host)?",
        ];
        let assignments = proptest::string::string_regex(&parts.concat()).unwrap();
        let mut runner = TestRunner::deterministic();
        let made = (0..5000).map(|_| assignments.new_tree(&mut runner).unwrap().current());
        let texts = made.chain(lines().map(|line| line.replace(MARKS, "")));
        let with_secret: Vec<String> = texts.filter(|it| !SCANNER.scan(it).is_empty()).collect();
        assert!(with_secret.len() > 1000, "only {}", with_secret.len());
        for text in with_secret {
            assert!(sieve::may_hold_secret(&text), "{text}");
        }
    }

    #[test]
    fn nothing_is_found_after_masking_or_redacting() {
        for line in lines() {
            let text = line.replace(MARKS, "");
            assert!(find(&mask(&text)).is_empty(), "masking leaves {line}");
            assert!(find(&redact(&text)).is_empty(), "redacting leaves {line}");
        }
    }

    #[test]
    fn a_later_shape_changes_no_fingerprint() {
        let text = concat!("cannot reach app:", "k2Wd8-rQz5nT7@tcp(db:3306)");
        assert_eq!(find(text).len(), 1);
        assert_eq!(frozen::line(text), text);
    }
}
