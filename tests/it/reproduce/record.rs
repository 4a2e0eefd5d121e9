//! Logging that an entry held, and what readers then get.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{Sandbox, assert_says, id};

const PATH: &str = "pitfalls/git/trap-1.md";
const LOG: &str =
    "\n## Confirmations\n\n- 2026-05-20: reproduced in a sandbox with `git 2.47.3`, `make 4.3`\n";
const SENTENCE: &str = "Reproduced in a sandbox on 2026-05-20 with git 2.47.3 and make 4.3.";

#[test]
fn an_edit_says_when_it_drops_the_scripts_or_outdates_today_s_run() {
    let mut registry = with(&(blocks("", SHOW, PASS) + LOG));
    registry.set("PITFALL_TODAY", "2026-05-20");
    registry
        .run(&["edit", "trap-1", "--set", "fix", "Do it another way."])
        .exits(0)
        .says("run `pitfall reproduce` again");
    registry
        .feed(&["edit", "trap-1", "--body", "-"], "Seen with Git 2.47.")
        .exits(0)
        .says("has no reproduction");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_run_replaces_the_last_one_and_is_no_person_s_confirmation() {
    let body = blocks("", &format!("bash -c \"{SHOW}\""), PASS);
    let mut registry = with(&format!(
        "{body}{LOG}- 2026-05-21: reproduced by `octocat`\n"
    ));
    put(&registry, 2, "", &blocks("", "true", PASS));
    registry.commit();
    let before = [registry.read(PATH), registry.read("pitfalls/git/trap-2.md")];
    registry.run(&["reproduce"]).exits(1);
    assert_eq!(registry.read(PATH), before[0]);

    registry
        .run(&["reproduce", "--record"])
        .exits(1)
        .says("Recorded in 1 file");
    let after = registry.read(PATH);
    let (head, log) = after.split_once("## Confirmations").unwrap();
    assert!(before[0].starts_with(head), "{after}");
    assert_snapshot!(regex::Regex::new("bash [0-9.]+").unwrap().replace(log.trim(), "bash N"), @"
    - 2026-05-21: reproduced by `octocat`
    - 2026-06-01: reproduced in a sandbox with `bash N`
    ");
    assert_eq!(registry.read("pitfalls/git/trap-2.md"), before[1]);
    assert_eq!(registry.findings(&["--base", "main"]), [""; 0]);

    registry.set("PITFALL_TODAY", "2026-11-25");
    let stale = registry.run(&["stale", "--format", "json"]).json();
    assert_eq!(stale["entries"].as_array().unwrap().len(), 1);
    assert_eq!(stale["entries"][0]["id"], id(2));
}

#[test]
fn every_reader_is_told_when_and_with_what_an_entry_reproduced() {
    let registry = with(LOG);
    let error = "fatal: E0001 happened";
    registry.run(&["search", error]).says(SENTENCE);
    registry.run(&["show", "trap-1"]).says(SENTENCE);
    registry
        .run(&["run", "--", "sh", "-c", &format!("{SHOW}; exit 1")])
        .says(SENTENCE);
    let event = serde_json::json!({"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make"}, "error": error});
    registry.feed(&["hook"], event.to_string()).says(SENTENCE);
    let hit = registry.run(&["search", error, "--format", "json"]).json()["hits"][0].take();
    assert_eq!(hit["reproduced"]["tools"][0]["version"], "2.47.3");
    registry.run(&["build", "--out", "site"]).exits(0);
    assert_says(
        &registry.read(&format!("site/p/{}.html", id(1))),
        "with git 2.47.3 and make 4.3",
    );
}

#[test]
fn a_run_from_before_the_last_update_is_not_told() {
    let registry = registry();
    put(&registry, 1, "updated: 2026-05-25", LOG);
    assert!(
        !registry
            .run(&["search", "fatal: E0001 happened"])
            .out
            .contains("Reproduced")
    );
}

#[test]
fn of_two_equal_entries_the_one_that_reproduced_comes_first() {
    let registry = Sandbox::new();
    let symptom = "symptoms: ['fatal: the ledger is sealed']";
    put(&registry, 1, symptom, "");
    put(&registry, 2, symptom, LOG);
    let found = registry
        .run(&["search", "fatal: the ledger is sealed", "--format", "json"])
        .json();
    assert_eq!(found["hits"][0]["id"], id(2));
}
