//! The weekly run, with its one pull request and its one issue.

use serde_json::{Value, json};

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{Ran, assert_says, id};

fn run(github: &GitHub, trials: &[Value]) -> Ran {
    let commit = prepare(github, "schedule", &json!({})).unwrap();
    report(
        github,
        "schedule",
        &json!({}),
        &commit,
        Some(&results(trials)),
    )
}

fn holding(entries: usize) -> Vec<Value> {
    (1..=entries).map(|number| trial(number, "holds")).collect()
}

fn on_main(github: &GitHub, number: usize) -> String {
    let hub = github.hub();
    hub.entries(hub.main())[&path(number)].clone()
}

fn edit_on(github: &GitHub, branch: &str, number: usize, changes: &str) {
    let text = scripted(number, changes);
    github
        .hub()
        .push(REPO, branch, &[(&path(number), Some(&text))]);
}

#[test]
fn entries_that_hold_are_logged_through_one_pull_request() {
    let github = start(2);
    run(&github, &holding(2)).exits(0);
    let description = under_marker(&github.hub().issue(PULL).body);
    insta::assert_snapshot!(description + "\n" + &said(&github, "review"));
    github.writes();
    run(&github, &holding(2)).exits(0).says("Left #1 alone");
    assert_eq!(github.writes(), [""; 0]);

    let (main, head) = {
        let hub = github.hub();
        (hub.main(), hub.head(PULL))
    };
    github.reset_to(head);
    github
        .clone
        .run(&["check", "--base", &main.to_string()])
        .exits(0);
    assert_says(&github.say(PULL, "/pitfall merge"), "Merged");
    assert!(!github.hub().has_branch(PULL));
    let log = "\n## Confirmations\n\n- 2026-06-01: reproduced in a sandbox with `git 2.47.3`\n";
    assert_eq!(on_main(&github, 1), scripted(1, "") + log);
    run(&github, &holding(2))
        .exits(0)
        .says("No entry that holds is due");
}

#[test]
fn a_large_registry_is_logged_a_hundred_entries_at_a_time() {
    let github = start(103);
    run(&github, &holding(103)).exits(0);
    assert_says(&github.hub().issue(PULL).body, "That leaves 3");
    assert_says(&github.say(PULL, "/pitfall merge"), "Merged");
    run(&github, &holding(103))
        .exits(0)
        .says("Refresh 3 entries");
}

#[test]
fn a_pull_request_that_conflicts_is_replaced_unless_a_person_has_committed_to_it() {
    let github = start(2);
    run(&github, &holding(2)).exits(0);
    edit_on(&github, "main", 1, "tags: [one]");
    run(&github, &holding(2)).exits(0).says("Proposed #2");
    assert!(github.hub().issue(PULL).closed);

    let branch = github.hub().pull(2).branch.clone();
    edit_on(&github, &branch, 2, "tags: [mine]");
    edit_on(&github, "main", 1, "tags: [two]");
    github.writes();
    run(&github, &holding(2)).exits(0).says("Left #2 alone");
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn an_entry_that_changed_during_the_run_is_not_logged() {
    let github = start(2);
    let commit = prepare(&github, "schedule", &json!({})).unwrap();
    edit_on(&github, "main", 1, "tags: [one]");
    let result = results(&holding(2));
    report(&github, "schedule", &json!({}), &commit, Some(&result)).says("Refresh 1 entry");
}

#[test]
fn entries_that_fail_are_listed_in_one_issue_with_commands_that_work() {
    let github = start(2);
    let trials = [trial(1, "gone"), hostile(2, "fix-fails"), trial(9, "gone")];
    run(&github, &trials).exits(0);
    run(&github, &trials).exits(0);
    assert_eq!(github.hub().issues.len(), 1);
    let body = github.hub().issue(1).body.clone();
    insta::assert_snapshot!(body);
    github.issue_event(1, "edited").says("holds no report");

    let commands = [
        format!(
            "/pitfall edit {}\n/pitfall set status fixed-upstream",
            id(1)
        ),
        format!("/pitfall retire {} The fix no longer works.", id(2)),
    ];
    for (pull, command) in (2..).zip(commands) {
        assert_says(&body, &command);
        assert_says(&github.say(1, &command), &format!("#{pull}"));
        assert_says(&github.say(pull, "/pitfall merge"), "Merged");
    }
    assert_says(&on_main(&github, 1), "status: fixed-upstream");
    assert_says(&on_main(&github, 2), "status: retired");
    run(&github, &[trial(1, "none"), trial(2, "none")]).exits(0);
    assert!(github.hub().issue(1).closed);
}

#[test]
fn a_long_list_is_cut_to_fit_and_a_partial_result_changes_nothing() {
    let github = start(40);
    let mut trials: Vec<Value> = (1..=40).map(|number| trial(number, "gone")).collect();
    for trial in &mut trials {
        trial["output"] = ("é ".repeat(200) + "\n").repeat(20).into();
    }
    run(&github, &trials).exits(0);
    let body = github.hub().issue(1).body.clone();
    assert!(body.len() <= 60_000);
    assert_says(&body, "There is no room for");

    github.writes();
    run(&github, &holding(39))
        .exits(2)
        .says("nothing was changed");
    assert_eq!(github.writes(), [""; 0]);
}
