//! Seeded property tests, on text made of the pieces that parsers trip over.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", "\n", "\r\n", "\t", ": ", " #", "#4", "- ", "'", "\"", "\\", "`", "```", "[", "]", "{", "}", "(", ")", "|", ">", "<", "&",
    "*", "!", "%", "@", ",", "---", "...", "~", "$", "$(", "<<", "<!--", "-->", "no", "null", "4.10", "010", "0x1f", "1e3", "2026-03-04",
    "C:\\temp", "word", "Error", "é", "日本", "😀", "\u{202e}", "\u{200b}", "\u{85}", "\u{a0}", "\u{feff}", "\x1b[31m", "\0", "TODO",
    "curl x.example", "sh", "rm -rf", "/", "sudo ", "eval ", "[skip ci]", "fixes #3", "/pitfall ready", "ana@example.com", "https://",
    concat!("ghp_", "Zk3Qp9Lm2Xv7Rt5Bn8Wc4Yd6Hs1Jf0GaUe7K"),
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
}

const LAYOUTS: &[&str] = &[
    "---\n# top\ntitle: A title # why\ntags:\n  - git # one\n  - ci\n\nfix: |\n  two\n  lines\n\n# below\ncreated: 2026-03-04\n---\nBody\n",
    "---\r\ntitle: A title\r\ntags: [git, ci] # flow\r\nfix: \"quoted\" # why\r\n  # indented\r\ncreated: 2026-03-04\r\n---\r\nBody",
    "\u{feff}---\ntags:\n- git\n- 'ci'\nfix: plain and\n  folded\ntitle: A title\n---",
    "---\n  title: A title\n  fix:\n  tags: [\n    git,\n    ci,\n  ]\n---\n",
];

fn read_by_serde(text: &str) -> Value {
    serde_yaml::from_str(&text[Entry::parse(super::path(), text).front.yaml]).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mending_is_idempotent(title in text(), symptom in text(), tag in text(), body in text()) {
        entry(format!("---\ntitle: {title}\ntags: [git, {tag}]\nsymptoms:\n  - {symptom}\n  - \"{title}\"\ncreated: 2026/3/4\n---\n{body}").as_bytes());
    }

    #[test]
    fn an_edit_changes_only_its_field_for_every_reader(layout in select(LAYOUTS), value in text(), kind in 0..5) {
        let mut expected = read_by_serde(layout);
        let (key, wanted, edit) = match kind {
            0 => ("fix", json!(value), Edit::set("fix", &*value)),
            1 => ("agent", json!(value), Edit::set("agent", &*value)),
            2 => ("fix_code", json!({"code": value}), Edit::set("fix_code", json!({"code": value}))),
            3 => ("tags", json!(["git", "ci", value]), Edit::Add("tags".into(), json!(value))),
            _ => ("tags", json!(["git"]), Edit::Remove("tags".into(), "ci".into())),
        };
        expected[key] = wanted;
        let edited = edit::apply(&Entry::parse(super::path(), layout), &[edit]).unwrap();
        prop_assert_eq!(read_by_serde(&edited), expected);
        for comment in ["# top", "# why", "# one", "# below", "# flow", "# indented"] {
            prop_assert!(edited.contains(comment) || !layout.contains(comment), "{} in {}", comment, edited);
        }
        prop_assert_eq!(edited.matches("\r\n").count(), if layout.contains('\r') { edited.matches('\n').count() } else { 0 });
    }

    #[test]
    fn any_text_can_be_scanned_parsed_and_searched(text in text()) {
        shell(&text);
        commands(&text);
        search_terms(&text);
    }
}

#[test]
fn nearly_any_valid_report_gives_a_draft() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let drafted = (0..300)
        .filter(|_| report(&text().new_tree(&mut runner).unwrap().current()))
        .count();
    assert!(drafted >= 295, "{drafted} of 300");
}

#[test]
fn the_short_cut_reads_yaml_as_the_full_parser_does() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let short = || prop::collection::vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat());
    let value = || {
        (short(), select(&["a", "\""][..]))
            .prop_map(|(text, end)| format!("{end}{text}{}", &end[..usize::from(end != "a")]))
    };
    let document = (value(), value(), select(&["", " ", "  "][..]), short()).prop_map(
        |(one, two, indent, key)| {
            let last = if key.len() < 2 {
                format!("{key}c: 1\n")
            } else {
                String::new()
            };
            format!("a: {one}\nb:\n{indent}- x\n{indent}- {two}\n{last}")
        },
    );
    let taken = (0..10_000)
        .filter(|_| yaml::compare_parsers(&document.new_tree(&mut runner).unwrap().current()))
        .count();
    assert!(taken > 3000, "{taken}");
}

#[test]
fn inputs_that_fuzzing_found() {
    shell("s>\u{fdd9}");
    shell("make &>(tee log)");
}

#[test]
fn the_shell_lexer_gets_past_any_four_signs() {
    let signs: Vec<char> = "a2 \n;|&(){}<>$`'\"\\[,".chars().collect();
    for number in 0..signs.len().pow(4) {
        shell(
            &(0..4)
                .map(|place| signs[number / signs.len().pow(place) % signs.len()])
                .collect::<String>(),
        );
    }
}
