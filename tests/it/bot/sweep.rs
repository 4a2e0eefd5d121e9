//! The scheduled run: what other runs missed, the bot's own edits, and the issue of stale entries.

use git2::Oid;
use serde_json::json;

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::{Issue, REPO};
use crate::support::{Sandbox, assert_says, entry, report};

const FIRST: &str = "pitfalls/git/trap-1.md";
/// The pull requests that `start_with_outdated_edits` leaves open.
const EDITS: [usize; 2] = [3, 4];

fn start() -> GitHub {
    GitHub::start(Sandbox::with(&[""]))
}

fn start_with_a_stale_entry() -> GitHub {
    GitHub::start(Sandbox::with(&["created: 2025-01-01"]))
}

/// Opens an issue with a report, whose event is lost.
fn open_missed_report(github: &GitHub) -> usize {
    github.hub().open(Issue {
        body: report("a").to_string(),
        ..Issue::default()
    })
}

/// Three people confirmed one entry at once, and the first of their pull requests is merged.
fn start_with_outdated_edits() -> GitHub {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", "bot: {commands: {verify: triage}}");
    let github = GitHub::start(sandbox);
    let issue = github.hub().open(Issue::default());
    for user in ["maintainer", "colleague", "triager"] {
        github.deliver(&github.comment(issue, user, "/pitfall verify trap-1"));
    }
    assert_says(&github.say(2, "/pitfall merge"), "Merged");
    github
}

fn heads_of_edits(github: &GitHub) -> [Oid; 2] {
    EDITS.map(|pull| github.hub().head(pull))
}

#[track_caller]
fn assert_up_to_date(github: &GitHub, pull: usize) {
    let hub = github.hub();
    let head = hub.head(pull);
    let has_main = hub.git.graph_descendant_of(head, hub.main()).unwrap();
    assert!(has_main, "#{pull} is behind main");
    assert_says(&hub.entries(head)[FIRST], "verified_count: 2");
    assert_eq!(hub.status(pull).as_deref(), Some("success"));
    assert_says(&hub.said(pull, "review").concat(), &head.to_string());
}

#[test]
fn a_missed_report_is_drafted_once() {
    let github = start();
    let issue = open_missed_report(&github);
    github.sweep().exits(0);
    github.sweep().exits(0);
    assert_eq!(github.hub().pulls(), 1);
    assert_eq!(github.hub().said(issue, "intake").len(), 1);
}

#[test]
fn a_missed_command_is_answered_once() {
    let github = start();
    let issue = github.hub().open(Issue::default());
    github.comment(issue, "maintainer", "/pitfall help");
    github.sweep().exits(0);
    github.sweep().exits(0);
    assert_eq!(github.hub().said(issue, "reply").len(), 1);
}

#[test]
fn a_missed_command_that_has_been_edited_is_left_alone() {
    let github = start();
    let issue = github.hub().open(Issue::default());
    github.comment(issue, "maintainer", "/pitfall retire trap-1");
    github.hub().comments[0].1["updated_at"] = "2999-01-01T00:00:00Z".into();
    github.sweep().exits(0);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn a_dry_run_says_what_it_would_do_and_writes_nothing() {
    let github = start_with_a_stale_entry();
    let issue = open_missed_report(&github);
    github.comment(issue, "maintainer", "/pitfall help");
    github
        .event("schedule", json!({}), &["--dry-run"])
        .exits(0)
        .says("Would have opened the issue of stale entries");
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn the_log_says_what_was_done() {
    let github = start_with_a_stale_entry();
    open_missed_report(&github);
    github
        .sweep()
        .says("Set the status to pending: ")
        .says("Brought the review comment up to date:")
        .says("Closed the issue\n")
        .says("Opened the issue of stale entries\n");
}

#[test]
fn stale_entries_are_listed_in_one_issue() {
    let github = start_with_a_stale_entry();
    github.sweep().exits(0);
    github.sweep().exits(0);
    let hub = github.hub();
    assert_eq!(hub.issues.len(), 1);
    insta::assert_snapshot!(hub.issue(1).body);
}

#[test]
fn a_sweep_started_by_hand_closes_that_issue_once_nothing_is_stale() {
    let github = start_with_a_stale_entry();
    github.sweep().exits(0);
    github
        .hub()
        .push(REPO, "main", &[(FIRST, Some(&entry(1, "")))]);
    let event = json!({"inputs": {"report": ""}});
    github.event("workflow_dispatch", event, &[]).exits(0);
    assert!(github.hub().issue(1).closed, "the issue is still open");
}

#[test]
fn the_bot_s_outdated_edits_are_brought_up_to_date_and_reviewed() {
    let github = start_with_outdated_edits();
    github.sweep().exits(0);
    for pull in EDITS {
        assert_up_to_date(&github, pull);
    }
}

#[test]
fn edits_that_are_up_to_date_are_left_alone() {
    let github = start_with_outdated_edits();
    github.sweep().exits(0);
    github.calls();
    github.sweep().exits(0);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn an_edit_that_a_person_has_added_to_is_left_alone() {
    let github = start_with_outdated_edits();
    let [touched, untouched] = EDITS;
    let branch = github.hub().pull(touched).branch.clone();
    let theirs = github
        .hub()
        .push(REPO, &branch, &[("notes.md", Some("Mine."))]);
    github.sweep().exits(0);
    assert_eq!(github.hub().head(touched), theirs);
    assert_up_to_date(&github, untouched);
}

#[test]
fn an_edit_that_fails_does_not_end_the_sweep_for_the_others() {
    for (failing, other) in [(EDITS[0], EDITS[1]), (EDITS[1], EDITS[0])] {
        let github = start_with_outdated_edits();
        let head = github.hub().head(failing).to_string();
        github.meddle(move |call, _| {
            let is_its_comparison = call.starts_with("GET /compare") && call.ends_with(&head);
            is_its_comparison.then(|| Fault::new(422, "This diff is taking too long"))
        });
        github.sweep().exits(2).says("taking too long");
        assert_up_to_date(&github, other);
    }
}

#[test]
fn locked_conversations_do_not_end_the_sweep() {
    let github = start_with_a_stale_entry();
    for _ in 0..3 {
        let issue = github.hub().open(Issue::default());
        github.comment(issue, "maintainer", "/pitfall help");
    }
    github.meddle(|call, _| {
        let is_comment = call.starts_with("POST") && call.ends_with("/comments");
        is_comment.then(|| Fault::new(403, "Unable to create comment because issue is locked."))
    });
    github.sweep().exits(2).says("unlock its conversation");
    assert_says(&github.hub().issue(4).body, "pitfall:v1 stale");
}

#[test]
fn a_rate_limit_ends_the_sweep() {
    let github = start_with_outdated_edits();
    let before = heads_of_edits(&github);
    let fault = Fault {
        headers: vec![("retry-after", "3000".into())],
        ..Fault::new(429, "You have exceeded a secondary rate limit")
    };
    github.fail("GET /compare", 1, fault);
    github.sweep().exits(2).says("rate limit");
    assert_eq!(heads_of_edits(&github), before);
}
