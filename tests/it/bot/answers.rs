//! What a sender reads, and how they say that an answer is not their problem.

use insta::assert_snapshot;
use serde_json::json;

use super::scene::{FIXED, KNOWN, answer, edit, many, numbered, report_of, senders, start};
use crate::support::{assert_says, text};

#[test]
fn each_outcome_as_its_sender_reads_it() {
    let github = start("intake: {denied_senders: [Spammer], max_drafts_per_sender: 2}");
    let error = "TypeError: load_part1 is not a function in store_part1";
    let mut own_fault = numbered(2);
    own_fault["attribution"] = "agent_internal_failure".into();
    let known = report_of("merge", KNOWN);
    let mut transcript = String::new();
    for (heading, user, body) in [
        ("known", "alice", known.to_string()),
        ("new", "alice", numbered(1).to_string()),
        ("a repeat", "bob", report_of("other", error).to_string()),
        ("a regression", "bob", report_of("log", FIXED).to_string()),
        ("denied", "spammer", numbered(3).to_string()),
        ("many", "carol", format!("{own_fault}\n{}", many(4..8))),
        ("one too many", "carol", numbered(9).to_string()),
    ] {
        let issue = github.open_issue_as(user, body);
        let state = github.hub().issue_json(issue)["state"].take();
        transcript += &format!(
            "======== {heading}, {}\n{}\n",
            text(&state),
            answer(&github, issue)
        );
    }
    assert_snapshot!(transcript);
}

#[test]
fn a_sender_who_says_that_it_is_not_their_problem_gets_a_draft() {
    let json = report_of("merge", KNOWN);
    for edited in [
        format!("{json}\n\nNot: 00000001"),
        format!("`Not: 00000001`\r\n{json}"),
        format!("### Report JSON\r\n\r\n```json\r\n{json:#}\r\nnot: trap-1.\r\n```"),
    ] {
        let github = start("");
        let issue = github.open_issue(&json.to_string());
        edit(&github, issue, edited);
        assert_says(&answer(&github, issue), "now a draft entry");
        let draft = github.hub().issue(issue + 1).clone();
        assert_says(&draft.body, "the sender says that it is not");
        assert_eq!(draft.labels, ["pitfall-draft", "pitfall-twin"]);
    }
}

#[test]
fn a_line_that_names_no_entry_is_pointed_out() {
    let github = start("");
    let issue = github.open_issue(&format!("{}\nNot: 12345678", report_of("merge", KNOWN)));
    assert_says(&answer(&github, issue), "no entry is called `12345678`");
    assert_says(&answer(&github, issue), "This is known");
}

#[test]
fn a_run_that_is_behind_an_edit_leaves_the_newer_answer() {
    let github = start("intake: {max_drafts_per_sender: 1}");
    let issue = github.open_missed_issue("stranger", numbered(0));
    let late = json!({"action": "opened", "issue": github.hub().issue_json(issue)});
    edit(&github, issue, many(0..2));
    github.calls();
    github.event("issues", late, &[]).exits(0);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn a_closed_issue_is_reopened_when_its_edit_has_to_wait() {
    let github = start("intake: {max_drafts_per_sender: 1}");
    github.open_issue(&numbered(1).to_string());
    let json = report_of("merge", KNOWN);
    let issue = github.open_issue(&json.to_string());
    edit(&github, issue, format!("{json}\nNot: 00000001"));
    assert_says(&answer(&github, issue), "waits here");
    github.hub().pass_a_day();
    github.sweep().exits(0);
    assert_eq!(senders(&github), ["stranger", "stranger"]);
    assert!(github.hub().issue(issue).closed, "it is still open");
}
