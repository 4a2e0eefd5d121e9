//! `search` and `replay`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{PROJECT, Sandbox, id, provided, text};

fn titles(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let found = sandbox
        .run(&[&["search", "--format", "json"], args].concat())
        .exits(0)
        .json();
    found["hits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| text(&hit["id"])[7..8].to_owned())
        .collect()
}

#[test]
fn a_superseded_match_gives_its_successor_and_a_guess_says_so() {
    let old = format!(
        "symptoms: [\"Unable to create index.lock: File exists\"]\nsuperseded_by: {}",
        id(2)
    );
    let sandbox = Sandbox::with(&[&old, "fix_unsafe: true", "symptoms: [权限不足无法写入]"]);
    let pasted = "\x1b[31mfatal\x1b[0m: Unable to create '/srv/a/.git/x' index.lock: File exists.";
    assert_snapshot!(
        [
            pasted,
            "错误：权限不足无法写入 (3f2b8c1e)",
            "does it exist",
            "sourdough"
        ]
        .map(|query| sandbox.feed(&["search", "-"], query).exits(0).out)
        .join("\n")
    );
    sandbox
        .feed(&["search", "-"], "x".repeat(300_000))
        .exits(1)
        .says("the query limit of 256 KiB");
}

#[test]
fn an_error_may_start_with_a_dash_or_come_through_a_pipe() {
    let sandbox = Sandbox::with(&["", "symptoms: [\"-bash: jq: command not found\"]"]);
    assert_eq!(
        titles(&sandbox, &["-bash: jq: command not found", "--limit", "1"]),
        ["2"]
    );
    assert_eq!(
        titles(&sandbox, &["command", "not", "found", "--limit", "1"]),
        ["2"]
    );
    assert_eq!(titles(&sandbox, &["--", "--jq"]), ["2"]);
    sandbox
        .feed(&["search"], "jq: command not found")
        .exits(0)
        .says("trap-2.md");
    sandbox
        .run(&["search", "--limt", "1", "jq"])
        .exits(2)
        .says("no option `--limt`");
}

#[test]
fn standing_and_filters() {
    let sandbox = Sandbox::with(&[
        "status: retired",
        "created: 2024-01-01\nmodel_version: o1 / o3 (2025+)",
        "observed_on: [gpt-5]\ntags: [rare, ci]",
    ]);
    assert_eq!(titles(&sandbox, &["history"]), ["3", "2", "1"]);
    assert_eq!(
        titles(&sandbox, &["history", "--model", "o3-mini"]),
        ["2", "1"]
    );
    assert_eq!(titles(&sandbox, &["history", "--tag", "rare"]), ["3"]);
    sandbox
        .run(&["search", "x", "--category", "gi"])
        .exits(1)
        .says("did you mean `git`?");
}

/// A registry whose work tree has buried one answer and gained another, and a replay's arguments.
pub fn changed_registry() -> (Sandbox, Vec<&'static str>) {
    let sandbox = Sandbox::with(&[
        "symptoms: [the lock file exists after a crash]",
        "symptoms: [disk quota exceeded]",
    ]);
    sandbox.commit();
    sandbox.put(
        3,
        "title: The lock file exists\nsymptoms: [lock file exists]",
    );
    sandbox.put(
        2,
        &format!("symptoms: [disk quota exceeded]\nsuperseded_by: {}", id(4)),
    );
    sandbox.put(4, "symptoms: [out of inodes]");
    let judged = [
        ("lock file exists", 1),
        ("quota exceeded", 2),
        ("no inodes", 4),
    ]
    .map(|(query, number)| json!({"query": query, "expected_ids": [id(number)]}).to_string());
    sandbox.write("judgments.jsonl", judged.join("\r\n"));
    (
        sandbox,
        vec![
            "replay",
            "judgments.jsonl",
            "--candidate",
            "bm25",
            "--base",
            "main",
        ],
    )
}

#[test]
fn replay_says_what_moved_and_reads_its_own_document() {
    let (sandbox, args) = changed_registry();
    assert_snapshot!(sandbox.run(&args).exits(1).out);
    let document = sandbox
        .run(&[&args[..], &["--format", "json"]].concat())
        .exits(1);
    let case = &document.json()["cases"][0];
    assert_eq!(
        (
            &case["qrels"][0]["rankDelta"],
            &case["metrics"]["candidate"]["ndcgAtK"]
        ),
        (&json!(-1), &json!(0.6309))
    );
    assert_ne!(
        case["fingerprints"]["original"]["index"],
        case["fingerprints"]["current"]["index"]
    );
    sandbox.write("replay.json", &document.out);
    sandbox
        .run(&["replay", "replay.json"])
        .exits(1)
        .says("Verdict: regressed. Recommendation: keep baseline.");
    for (name, code) in [("00000004", 0), ("00000009", 1)] {
        sandbox.write(
            "judgments.jsonl",
            json!({"query": "inodes", "expected_ids": [name]}).to_string(),
        );
        assert_eq!(sandbox.run(&args).exits(code).err.contains(name), code == 1);
    }
    sandbox.write("judgments.jsonl", "{\"query\": \"x\"}");
    sandbox
        .run(&args)
        .exits(1)
        .says("judgments.jsonl:1: a judgment needs");
}

#[test]
fn our_own_judgments_are_answered_first() {
    let replay = Sandbox::new()
        .run(&[
            "--root",
            PROJECT,
            "replay",
            &format!("{PROJECT}/judgments.jsonl"),
            "--format",
            "json",
        ])
        .exits(0)
        .json();
    assert!(
        replay["cases"]
            .as_array()
            .unwrap()
            .iter()
            .all(|case| case["metrics"]["baseline"]["mrr"] == 1.0),
        "{replay:#}"
    );
}

#[cfg(not(feature = "semantic"))]
#[test]
fn without_the_feature_the_error_says_how_to_get_it() {
    Sandbox::with(&[""])
        .run(&["search", "x", "--ranker", "hybrid"])
        .exits(2)
        .says("--features semantic");
}

#[test]
#[ignore = "needs a build with the semantic feature, and its model"]
fn meaning_finds_a_paraphrase_and_vectors_are_cached() {
    let mut sandbox = Sandbox::with(&[
        "title: The disk has no space left\nsymptoms: [ENOSPC]",
        "title: The password was rejected\nsymptoms: [EACCES]",
    ]);
    let search = |sandbox: &Sandbox| {
        crate::support::finish(
            sandbox.prepare(
                std::process::Command::new(provided("PITFALL_SEMANTIC_BIN")),
                &[
                    "search",
                    "storage is full",
                    "--ranker",
                    "vector",
                    "--format",
                    "json",
                ],
            ),
            b"",
        )
    };
    sandbox.set("HF_ENDPOINT", "http://127.0.0.1:9");
    search(&sandbox)
        .exits(2)
        .says("give it with --embedding-model");
    sandbox.set(
        "PITFALL_EMBEDDING_MODEL",
        provided("PITFALL_MODEL_FOLDER").to_str().unwrap(),
    );
    let first: Value = search(&sandbox).exits(0).says("Embedding passages").json();
    let second = search(&sandbox).exits(0);
    assert_eq!(
        (&first["hits"][0]["id"], &first, &*second.err),
        (&json!(id(1)), &second.json(), "")
    );
}
