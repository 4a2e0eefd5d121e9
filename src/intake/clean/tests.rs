//! Cleaning, held to the examples in `tests/fixtures/redaction.txt`.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{clean, clean_lines, clean_url};

/// A line of the fixture, and what cleaning makes of it.
struct Example {
    text: String,
    cleaned: String,
}

fn examples() -> Vec<Example> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/redaction.txt");
    let fixture = std::fs::read_to_string(path).unwrap();
    let mut examples = Vec::new();
    for line in fixture.lines() {
        if line.is_empty() || line.starts_with("# ") {
            continue;
        }
        let (text, cleaned) = line.split_once("  ⇒  ").unwrap_or((line, line));
        examples.push(Example {
            text: text.replace('⎋', "\x1b").replace('⍾', "\x07"),
            cleaned: cleaned.to_owned(),
        });
    }
    examples
}

/// Fails with every example that is not cleaned as it says, when it stands between `start` and `end`.
fn assert_examples_hold(start: &str, end: &str) {
    let mut faults = Vec::new();
    for example in examples() {
        let cleaned = clean(&format!("{start}{}{end}", example.text));
        if cleaned != format!("{start}{}{end}", example.cleaned) {
            faults.push(format!("{}\n    gives {cleaned}", example.text));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_example_is_cleaned_as_it_says() {
    assert_examples_hold("", "");
}

#[test]
fn the_words_around_an_example_change_nothing() {
    assert_examples_hold("tool: fatal: ", " (see the log)");
}

#[test]
fn a_cleaned_example_stays_as_it_is() {
    for example in examples() {
        assert_eq!(clean(&example.cleaned), example.cleaned);
    }
}

#[test]
fn lines_and_indentation_are_kept() {
    let log = "Traceback:\r\n  File \"/home/ana/a.py\"\n\tpassword:\n10%\r20%";
    assert_eq!(
        clean_lines(log),
        "Traceback:\n  File \"~/a.py\"\n\tpassword:\n10%\n20%"
    );
}

#[test]
fn a_sequence_that_is_cut_off_takes_no_later_line() {
    assert_eq!(clean_lines("a\x1b]0;title\nerror: b"), "a\nerror: b");
}

#[test]
fn a_key_in_a_log_goes_although_each_line_has_a_prefix() {
    let key = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC/aaaa/bbbb/cccc/dddd/eeee";
    let log = format!("web | -----BEGIN PRIVATE KEY-----\nweb | {key}\nweb | done");
    assert_eq!(clean(&log), "web | REDACTED web | done");
}

#[test]
fn a_link_loses_its_private_hosts() {
    assert_eq!(
        clean_url("https://sso.example.com/home/start?next=https%3A%2F%2Fwiki.corp%2Fa&page=2"),
        "https://sso.example.com/home/start?next=REDACTED&page=2"
    );
}

/// Work that grew with the square of the length would not end.
#[test]
fn long_repetitive_text_is_cleaned() {
    for piece in [
        "token=$",
        "a@",
        "/home/",
        "Cookie: a=",
        "a.lan.",
        "login -a ",
        "\\e]0;",
        "pwd=\"a ",
        "-u a",
    ] {
        let text = piece.repeat(60_000 / piece.len());
        assert!(clean_lines(&text).len() < 4 * text.len(), "{piece} grows");
    }
}

/// Text made of the examples' words and the punctuation between them, in any order.
fn shuffled_text() -> impl Strategy<Value = String> {
    let mut pieces = Vec::new();
    for example in examples() {
        pieces.extend(
            example
                .text
                .split_inclusive([' ', '/', '=', ':', '@'])
                .map(str::to_owned),
        );
    }
    prop::collection::vec(select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn cleaning_twice_is_cleaning_once(text in shuffled_text()) {
        let once = clean(&text);
        prop_assert_eq!(clean(&once), once);
    }
}
