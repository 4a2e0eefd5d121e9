//! `search` and `replay`.

mod browser;
mod cache;
mod logs;
mod matching;
mod replay;

use std::process::Command;

use insta::assert_snapshot;

use crate::support::{Ran, Sandbox, finish, id, provided, text};
pub use replay::changed_registry;

/// The numbers of the entries that a search finds, best first.
fn found(sandbox: &Sandbox, args: &[&str]) -> Vec<usize> {
    let args = [&["search", "--format", "json"], args].concat();
    let answer = sandbox.run(&args).exits(0).json();
    let hits = answer["hits"].as_array().unwrap();
    hits.iter()
        .map(|hit| text(&hit["id"])[..8].parse().unwrap())
        .collect()
}

/// What a search prints, in a registry with a chain from 1 to an unsafe 2, and a Chinese symptom.
fn printed_for(query: &str) -> String {
    let superseded = format!(
        "symptoms: [\"Unable to create index.lock: File exists\"]\nsuperseded_by: {}",
        id(2)
    );
    let sandbox = Sandbox::with(&[
        &superseded,
        "fix_unsafe: true",
        "symptoms: [权限不足无法写入]",
    ]);
    sandbox.feed(&["search", "-"], query).exits(0).out
}

#[test]
fn a_superseded_match_gives_its_successor() {
    let pasted = "\x1b[31mfatal\x1b[0m: Unable to create '/srv/a/.git/x' index.lock: File exists.";
    assert_snapshot!(printed_for(pasted));
}

#[test]
fn a_symptom_without_spaces_is_matched() {
    assert_snapshot!(printed_for("错误：权限不足无法写入 (3f2b8c1e)"));
}

#[test]
fn a_guess_says_that_it_is_one() {
    assert_snapshot!(printed_for("does it exist"));
}

#[test]
fn an_unknown_error_finds_nothing() {
    assert_snapshot!(printed_for("sourdough"));
}

#[test]
fn a_query_over_the_limit_is_refused() {
    Sandbox::with(&[""])
        .feed(&["search", "-"], "x".repeat((64 << 20) + 1))
        .exits(1)
        .says("the query limit of 64 MiB");
}

#[test]
fn a_guess_that_comes_close_says_what_differs() {
    let sandbox = Sandbox::with(&[
        "symptoms: [\"ReferenceError: __dirname is not defined in ES module scope\"]\nfix: Replace `__dirname`.",
    ]);
    let ran = sandbox.run(&[
        "search",
        "ReferenceError: require is not defined in ES module scope",
    ]);
    assert_snapshot!(ran.exits(0).out, @r"
    Nothing known matches. These entries share some words, but may be other problems:

    guess  00000001  Trap A0001 B0001 D0001 F0001
           close to line 1, but the errors differ in `__dirname`

    To start an entry for it: COMMAND 2>&1 | pitfall new --from -
    ");
}

#[test]
fn strong_leaves_out_guesses_and_fails_without_a_match() {
    let ran = Sandbox::with(&["", ""]).run(&["search", "--strong", "history", "--format", "json"]);
    assert_eq!(ran.exits(1).json()["hits"], serde_json::json!([]));
}

#[test]
fn strong_gives_only_the_match() {
    assert_eq!(
        found(
            &Sandbox::with(&["", ""]),
            &["--strong", "fatal: E0002 happened"]
        ),
        [2]
    );
}

#[test]
fn a_hit_has_its_fix_and_the_line_that_matched() {
    let output = "$ make\nbuilding\n\x1b[31mfatal: E0001 happened\x1b[0m\n";
    let found = Sandbox::with(&[""])
        .feed(&["search", "-", "--format", "json"], output)
        .json();
    let hit = &found["hits"][0];
    assert_eq!(hit["fix"], "Fetch more history first.");
    assert_eq!(
        hit["matched"]["line"],
        serde_json::json!({"number": 3, "text": "fatal: E0001 happened"})
    );
    assert_eq!(hit["matched"]["reason"], "the deciding words agree");
}

/// A registry in which the symptom of entry 2 starts with a dash.
fn with_dashed_symptom() -> Sandbox {
    Sandbox::with(&["", "symptoms: [\"-bash: jq: command not found\"]"])
}

#[test]
fn an_error_may_start_with_a_dash() {
    let args = ["-bash: jq: command not found", "--limit", "1"];
    assert_eq!(found(&with_dashed_symptom(), &args), [2]);
}

#[test]
fn an_error_may_be_several_arguments() {
    let args = ["command", "not", "found", "--limit", "1"];
    assert_eq!(found(&with_dashed_symptom(), &args), [2]);
}

#[test]
fn an_error_may_look_like_an_option_after_two_dashes() {
    assert_eq!(found(&with_dashed_symptom(), &["--", "--jq"]), [2]);
}

#[test]
fn an_error_may_come_through_a_pipe() {
    with_dashed_symptom()
        .feed(&["search"], "jq: command not found")
        .exits(0)
        .says("trap-2.md");
}

#[test]
fn a_misspelt_option_is_not_taken_for_the_error() {
    with_dashed_symptom()
        .run(&["search", "--limt", "1", "jq"])
        .exits(2)
        .says("no option `--limt`");
}

/// A retired entry, an old one and a current one, which all have the word "history".
fn with_mixed_standing() -> Sandbox {
    Sandbox::with(&[
        "status: retired",
        "created: 2024-01-01\nmodel_version: o1 / o3 (2025+)",
        "observed_on: [gpt-5]\ntags: [rare, ci]",
    ])
}

#[test]
fn current_entries_come_before_old_and_retired_ones() {
    assert_eq!(found(&with_mixed_standing(), &["history"]), [3, 2, 1]);
}

#[test]
fn a_model_leaves_out_entries_that_name_only_others() {
    let args = ["history", "--model", "o3-mini"];
    assert_eq!(found(&with_mixed_standing(), &args), [2, 1]);
}

#[test]
fn a_tag_leaves_out_entries_without_it() {
    let args = ["history", "--tag", "rare"];
    assert_eq!(found(&with_mixed_standing(), &args), [3]);
}

#[test]
fn an_unknown_category_gets_a_suggestion() {
    Sandbox::with(&[""])
        .run(&["search", "x", "--category", "gi"])
        .exits(1)
        .says("did you mean `git`?");
}

#[cfg(not(feature = "semantic"))]
#[test]
fn without_the_feature_the_error_says_how_to_get_it() {
    Sandbox::with(&[""])
        .run(&["search", "x", "--ranker", "hybrid"])
        .exits(2)
        .says("--features semantic");
}

/// A registry whose entry 1 says "storage is full" in other words. No model can be downloaded.
fn with_paraphrase() -> Sandbox {
    let mut sandbox = Sandbox::with(&[
        "title: The disk has no space left\nsymptoms: [ENOSPC]",
        "title: The password was rejected\nsymptoms: [EACCES]",
    ]);
    sandbox.set("HF_ENDPOINT", "http://127.0.0.1:9");
    sandbox
}

fn with_paraphrase_and_model() -> Sandbox {
    let mut sandbox = with_paraphrase();
    let model = provided("PITFALL_MODEL_FOLDER");
    sandbox.set("PITFALL_EMBEDDING_MODEL", model.to_str().unwrap());
    sandbox
}

fn search_by_meaning(sandbox: &Sandbox) -> Ran {
    let binary = Command::new(provided("PITFALL_SEMANTIC_BIN"));
    let args = [
        "search",
        "storage is full",
        "--ranker",
        "vector",
        "--format",
        "json",
    ];
    finish(sandbox.prepare(binary, &args), b"")
}

#[test]
#[ignore = "needs a build with the semantic feature"]
fn meaning_without_a_model_says_how_to_give_one() {
    search_by_meaning(&with_paraphrase())
        .exits(2)
        .says("give it with --embedding-model");
}

#[test]
#[ignore = "needs a build with the semantic feature, and its model"]
fn meaning_finds_a_paraphrase() {
    let answer = search_by_meaning(&with_paraphrase_and_model()).exits(0);
    assert_eq!(answer.json()["hits"][0]["id"], id(1));
}

#[test]
#[ignore = "needs a build with the semantic feature, and its model"]
fn meaning_is_computed_once_and_cached() {
    let sandbox = with_paraphrase_and_model();
    let first = search_by_meaning(&sandbox)
        .exits(0)
        .says("Embedding passages");
    let second = search_by_meaning(&sandbox).exits(0);
    assert_eq!(
        second.err, "",
        "the second search did more than read the cache"
    );
    assert_eq!(second.json(), first.json());
}
