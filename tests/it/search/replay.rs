//! `replay`: running judgments, and summarising a finished replay.

use serde_json::{Value, json};

use crate::support::{PROJECT, Ran, Sandbox, id};

const REPLAY: &[&str] = &[
    "replay",
    "judgments.jsonl",
    "--candidate",
    "bm25",
    "--base",
    "main",
];

/// A registry whose work tree ranks one answer lower and has gained another, and the arguments
/// that replay its judgments.
pub fn changed_registry() -> (Sandbox, Vec<&'static str>) {
    (changed(), REPLAY.to_vec())
}

fn changed() -> Sandbox {
    let sandbox = Sandbox::with(&[
        "symptoms: [the lock file exists after a crash]",
        "symptoms: [disk quota exceeded]",
    ]);
    sandbox.commit();
    sandbox.put(
        2,
        &format!("symptoms: [disk quota exceeded]\nsuperseded_by: {}", id(4)),
    );
    sandbox.put(
        3,
        "title: The lock file exists\nsymptoms: [lock file exists]",
    );
    sandbox.put(4, "symptoms: [out of inodes]");
    let judgments = [
        judgment("lock file exists", &id(1)),
        judgment("quota exceeded", &id(2)),
        judgment("no inodes", &id(4)),
    ];
    sandbox.write("judgments.jsonl", judgments.join("\r\n"));
    sandbox
}

fn judgment(query: &str, expected: &str) -> String {
    json!({"query": query, "expected_ids": [expected]}).to_string()
}

/// Replays these judgments in the changed registry.
fn replay_of(judgments: &str) -> Ran {
    let sandbox = changed();
    sandbox.write("judgments.jsonl", judgments);
    sandbox.run(REPLAY)
}

/// The document of the changed registry's replay.
fn document() -> Value {
    let args = [REPLAY, &["--format", "json"]].concat();
    changed().run(&args).exits(1).json()
}

fn summarise(document: &Value, flags: &[&str]) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("replay.json", document.to_string());
    sandbox.run(&[&["replay", "replay.json"], flags].concat())
}

#[test]
fn the_table_says_what_moved() {
    insta::assert_snapshot!(changed().run(REPLAY).exits(1).out);
}

#[test]
fn the_document_measures_a_fallen_answer() {
    let case = &document()["cases"][0];
    assert_eq!(case["qrels"][0]["rankDelta"], -1);
    assert_eq!(case["metrics"]["candidate"]["ndcgAtK"], 0.6309);
}

#[test]
fn the_document_s_fingerprints_show_that_the_entries_differ() {
    let fingerprints = &document()["cases"][0]["fingerprints"];
    assert_ne!(
        fingerprints["original"]["index"],
        fingerprints["current"]["index"]
    );
}

#[test]
fn a_finished_replay_is_summarised() {
    summarise(&document(), &[])
        .exits(1)
        .says("Verdict: regressed. Recommendation: keep baseline.");
}

#[test]
fn a_finished_replay_gets_its_verdicts_afresh_and_keeps_its_other_fields() {
    let mut expected = document();
    expected["cases"][0]["note"] = "another tool's field".into();
    let mut wrong = expected.clone();
    wrong["verdict"] = "improved".into();
    wrong["recommendation"] = "promote".into();
    wrong["cases"][0]["verdict"] = "improved".into();
    assert_eq!(
        summarise(&wrong, &["--format", "json"]).exits(1).json(),
        expected
    );
}

#[test]
fn a_replay_of_another_version_is_refused() {
    summarise(&json!({"exportId": "x", "schemaVersion": "2.0"}), &[])
        .exits(1)
        .says("unknown replay version \"2.0\"");
}

#[test]
fn the_start_of_an_id_names_an_answer() {
    let replay = replay_of(&judgment("inodes", "00000004")).exits(0);
    assert_eq!(replay.err, "");
}

#[test]
fn an_id_that_names_no_entry_fails_the_replay() {
    let replay = replay_of(&judgment("inodes", "00000009")).exits(1);
    assert!(
        replay.err.contains("00000009"),
        "the id is not named: {replay:?}"
    );
}

#[test]
fn a_judgment_without_answers_is_refused_with_its_line() {
    replay_of(r#"{"query": "x"}"#)
        .exits(1)
        .says("judgments.jsonl:1: a judgment needs");
}

#[test]
fn our_own_judgments_are_answered_first() {
    let judgments = format!("{PROJECT}/judgments.jsonl");
    let args = ["--root", PROJECT, "replay", &judgments, "--format", "json"];
    let replay = Sandbox::new().run(&args).exits(0).json();
    for (number, case) in (1..).zip(replay["cases"].as_array().unwrap()) {
        assert_eq!(
            case["metrics"]["baseline"]["mrr"], 1.0,
            "judgment {number} is not answered first"
        );
    }
}
