//! Seeded property tests, on text made of the pieces that parsers trip over.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::fixture::entry_path;
use super::{entries, errors, reports, scanners};
use crate::entry::edit::Edit;
use crate::entry::withdrawal::Note;
use crate::entry::{Entry, Field, yaml};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", "\n", "\r\n", "\t", ": ", " #", "#4", "- ", "'", "\"", "\\", "`", "```", "[", "]", "{", "}", "(", ")", "|", ">", "<", "&",
    "*", "!", "%", "@", ",", "---", "...", "~", "$", "$(", "<<", "<!--", "-->", "no", "null", "4.10", "010", "0x1f", "1e3", "2026-03-04",
    "C:\\temp", "word", "Error", "é", "日本", "😀", "\u{202e}", "\u{200b}", "\u{85}", "\u{a0}", "\u{feff}", "\x1b[31m", "\0", "TODO",
    "curl x.example", "sh", "rm -rf", "/", "sudo ", "eval ", "[skip ci]", "fixes #3", "/pitfall ready", "ana@example.com", "https://",
    concat!("ghp_", "Zk3Qp9Lm2Xv7Rt5Bn8Wc4Yd6Hs1Jf0GaUe7K"),
];

/// Entries with the tags `git` and `ci`, laid out in ways that an edit has to keep.
const LAYOUTS: &[&str] = &[
    "---\n# top\ntitle: A title # why\ntags:\n  - git # one\n  - ci\n\nfix: |\n  two\n  lines\n\n# below\ncreated: 2026-03-04\n---\nBody\n",
    "---\r\ntitle: A title\r\ntags: [git, ci] # flow\r\nfix: \"quoted\" # why\r\n  # indented\r\ncreated: 2026-03-04\r\n---\r\nBody",
    "\u{feff}---\ntags:\n- git\n- 'ci'\nfix: plain and\n  folded\ntitle: A title\n---",
    "---\n  title: A title\n  fix:\n  tags: [\n    git,\n    ci,\n  ]\n---\n",
    "---\n{\n  \"title\": \"A title\",\n  \"fix\": \"\",\n  \"tags\": [\"git\", \"ci\"]\n}\n---\n",
    "---\n{title: A title, fix: , tags: [git, ci],} # flow\n---\n",
];

/// The comments that the layouts have.
const COMMENTS: &[&str] = &["# top", "# why", "# one", "# below", "# flow", "# indented"];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
}

fn short_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat())
}

/// The same values of a strategy on every run.
fn samples<S: Strategy>(strategy: S, count: usize) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

/// An edit to a layout, and the value that its field has afterwards.
#[derive(Debug)]
struct EditCase {
    edit: Edit,
    result: Value,
}

impl EditCase {
    fn set(field: Field, value: Value) -> Self {
        Self {
            edit: Edit::set(field, value.clone()),
            result: value,
        }
    }
}

fn edit_case() -> impl Strategy<Value = EditCase> {
    (text(), 0..5).prop_map(|(text, choice)| match choice {
        0 => EditCase::set(Field::Fix, json!(text)),
        1 => EditCase::set(Field::Agent, json!(text)),
        2 => EditCase::set(Field::FixCode, json!({"code": text})),
        3 => EditCase {
            result: json!(["git", "ci", text]),
            edit: Edit::add(Field::Tags, text),
        },
        _ => EditCase {
            result: json!(["git"]),
            edit: Edit::remove(Field::Tags, "ci"),
        },
    })
}

fn edited(layout: &str, edit: Edit) -> String {
    let entry = Entry::parse(entry_path(), layout);
    entry.apply(&[edit]).unwrap().source.text.clone()
}

/// An entry's frontmatter, as an independent YAML reader sees it.
fn read_by_serde(text: &str) -> Value {
    let entry = Entry::parse(entry_path(), text);
    serde_yaml::from_str(&text[entry.front.yaml]).unwrap()
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_note_of_withdrawal_is_read_back_and_removed(
        layout in select(LAYOUTS),
        body in text(),
        reason in text(),
    ) {
        let reason = crate::text::one_line(&format!("Because {reason}"));
        let note = Note { reason: Some(&reason), earlier_status: None };
        let entry = Entry::parse(entry_path(), format!("{layout}\n{body}"));
        let withdrawn = entry.apply(&[Edit::Section(note.to_string())]).unwrap();
        let (read, rest) = Note::split(withdrawn.body()).unwrap();
        prop_assert_eq!(read, note);
        prop_assert_eq!(rest.trim(), entry.body().trim());
    }

    #[test]
    fn fixing_is_idempotent(title in text(), symptom in text(), tag in text(), body in text()) {
        let file = format!(
            "---\ntitle: {title}\ntags: [git, {tag}]\n\
             symptoms:\n  - {symptom}\n  - \"{title}\"\n\
             created: 2026/3/4\n---\n{body}"
        );
        entries::entry(file.as_bytes());
    }

    #[test]
    fn an_edit_changes_only_its_field(layout in select(LAYOUTS), case in edit_case()) {
        let mut expected = read_by_serde(layout);
        expected[case.edit.key().unwrap().as_str()] = case.result;
        prop_assert_eq!(read_by_serde(&edited(layout, case.edit)), expected);
    }

    #[test]
    fn unsetting_takes_back_any_value(layout in select(LAYOUTS), case in edit_case()) {
        let key = case.edit.key().unwrap().clone();
        let mut expected = read_by_serde(layout);
        expected.as_object_mut().unwrap().shift_remove(key.as_str());
        let unset = edited(&edited(layout, case.edit), Edit::Unset(key));
        prop_assert_eq!(read_by_serde(&unset), expected);
    }

    #[test]
    fn a_new_body_leaves_the_frontmatter_alone(layout in select(LAYOUTS), body in text()) {
        let text = edited(layout, Edit::Body(body.clone()));
        prop_assert_eq!(read_by_serde(&text), read_by_serde(layout));
        let entry = Entry::parse(entry_path(), text);
        prop_assert!(entry.body().split_whitespace().eq(body.split_whitespace()));
    }

    #[test]
    fn an_edit_keeps_comments(layout in select(LAYOUTS), case in edit_case()) {
        let text = edited(layout, case.edit);
        for comment in COMMENTS.iter().filter(|&comment| layout.contains(comment)) {
            prop_assert!(text.contains(comment), "{:?} is lost from {:?}", comment, text);
        }
    }

    #[test]
    fn an_edit_keeps_the_kind_of_line_end(layout in select(LAYOUTS), case in edit_case()) {
        let text = edited(layout, case.edit);
        let expected = if layout.contains('\r') { text.matches('\n').count() } else { 0 };
        prop_assert_eq!(text.matches("\r\n").count(), expected, "CRLFs in {:?}", text);
    }

    #[test]
    fn any_text_can_be_scanned_parsed_and_searched(text in text()) {
        scanners::shell(&text);
        scanners::commands(&text);
        scanners::search_terms(&text);
        scanners::config(&text);
        errors::matcher(&text);
    }
}

/// None may be refused: what `check` would object to is masked or left out of the draft.
#[test]
fn every_valid_report_gives_a_draft() {
    for text in samples(text(), 300) {
        reports::report(&text);
        reports::issue(&text);
        if let Err(refusal) = reports::draft_of(&reports::observation_holding(&text)) {
            panic!("a report that holds {text:?} is refused: {refusal:#}");
        }
    }
}

/// A value that starts as the fast path expects, bare or in quotes.
fn simple_value() -> impl Strategy<Value = String> {
    (short_text(), any::<bool>()).prop_map(|(text, is_quoted)| {
        if is_quoted {
            format!("\"{text}\"")
        } else {
            format!("a{text}")
        }
    })
}

prop_compose! {
    /// A document of the shape that the fast path reads, at times with an odd last key.
    fn simple_document()(
        value in simple_value(),
        item in simple_value(),
        indent in select(&["", " ", "  "][..]),
        key_start in short_text(),
    ) -> String {
        let mut document = format!("a: {value}\nb:\n{indent}- x\n{indent}- {item}\n");
        if key_start.len() < 2 {
            document += &format!("{key_start}c: 1\n");
        }
        document
    }
}

#[test]
fn the_fast_path_reads_yaml_as_the_full_parser_does() {
    let mut compared = 0;
    for document in samples(simple_document(), 10_000) {
        if yaml::compare_parsers(&document) {
            compared += 1;
        }
    }
    assert!(compared > 3000, "the fast path read only {compared}");
}

#[test]
fn a_hazard_next_to_a_redirection_lies_inside_the_text() {
    scanners::shell("s>\u{fdd9}");
    scanners::shell("make &>(tee log)");
}

#[test]
fn the_shell_lexer_gets_past_any_four_signs() {
    let signs: Vec<char> = "a2 \n;|&(){}<>$`'\"\\[,".chars().collect();
    let base = signs.len();
    for number in 0..base.pow(4) {
        let sign_at = |place| signs[number / base.pow(place) % base];
        scanners::shell(&(0..4).map(sign_at).collect::<String>());
    }
}
