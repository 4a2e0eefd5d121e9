//! Reports that come as issues or dispatches.

use serde_json::json;

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::Issue;
use crate::support::{Ran, Sandbox, TOKEN, assert_says, report};

const BROKEN_REPORT: &str =
    "Here it is:\n\n```\n{\"event_type\": \"task_failed\", \"friction\": [,]}\n```";

fn start() -> GitHub {
    GitHub::start(Sandbox::with(&["", ""]))
}

fn dispatch(github: &GitHub, concept: &str) -> Ran {
    let payload = json!({"report": report(concept)});
    let event = json!({"action": "pitfall-report", "client_payload": payload});
    github.event("repository_dispatch", event, &[])
}

fn refuse_one_pull_request(github: &GitHub) {
    let message = "GitHub Actions is not permitted to create or approve pull requests.";
    github.fail("POST /pulls", 1, Fault::new(403, message));
}

/// The bot's one answer to an issue's report.
#[track_caller]
fn answer(github: &GitHub, issue: usize) -> String {
    let mut answers = github.hub().said(issue, "intake");
    assert_eq!(answers.len(), 1, "{answers:#?}");
    answers.remove(0)
}

fn edit_issue(github: &GitHub, issue: usize, body: String) {
    github.hub().issue_mut(issue).body = body;
    github.issue_event(issue, "edited").exits(0);
}

#[test]
fn a_bad_report_is_explained_and_stays_open() {
    let github = start();
    let issue = github.open_issue(BROKEN_REPORT);
    assert_says(&answer(&github, issue), "not valid JSON");
    assert!(
        !github.hub().issue(issue).closed,
        "its author cannot try again"
    );
}

#[test]
fn a_bad_report_is_tried_again_when_edited() {
    let github = start();
    let issue = github.open_issue(BROKEN_REPORT);
    edit_issue(&github, issue, format!("```json\n{}\n```", report("a")));
    assert_says(&answer(&github, issue), "/pull/2");
}

#[test]
fn a_repeated_event_for_an_answered_report_writes_nothing() {
    let github = start();
    let issue = github.open_issue(BROKEN_REPORT);
    edit_issue(&github, issue, format!("```json\n{}\n```", report("a")));
    github.calls();
    github.issue_event(issue, "edited").exits(0);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn a_reporter_is_told_to_revoke_a_secret_which_is_not_repeated() {
    let github = start();
    let mut report = report("a");
    report["outcome"]["summary"] = format!("It printed {TOKEN}").into();
    let answer = answer(&github, github.open_issue(&report.to_string()));
    assert_says(&answer, "revoke it");
    assert!(!answer.contains(TOKEN), "{answer}");
}

#[test]
fn an_issue_with_other_json_costs_no_request() {
    let github = start();
    github.open_issue("My package.json is\n```json\n{\"name\": \"x\"}\n```");
    assert_eq!(github.calls(), [""; 0]);
}

#[test]
fn nothing_over_the_cap_is_lost() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", "intake: {max_open_drafts: 1}");
    let github = GitHub::start(sandbox);
    for concept in ["a", "b", "b"] {
        dispatch(&github, concept).exits(0);
    }
    let waiting = github.open_issue(&report("c").to_string());
    assert_says(&answer(&github, waiting), "waits here");
    assert_eq!(github.hub().pulls(), 1);
    assert_eq!(waiting, 3, "the two reports of b wait in one issue");

    for (open_draft, pulls_after) in [(1, 2), (4, 3)] {
        github.hub().issue_mut(open_draft).closed = true;
        github.sweep().exits(0);
        assert_eq!(github.hub().pulls(), pulls_after);
    }
    let hub = github.hub();
    let pulls = hub.issues.iter().filter(|issue| issue.pull.is_some());
    let titles: Vec<&str> = pulls.map(|pull| pull.title.as_str()).collect();
    let title = |concept| format!("Add pitfall: TypeError: create_{concept} is not a function");
    assert_eq!(titles, ["a", "b", "c"].map(title));
}

#[test]
fn an_invalid_report_given_by_hand_fails_the_run() {
    let event = json!({"inputs": {"report": "{\"friction\": 1}"}});
    start()
        .event("workflow_dispatch", event, &[])
        .exits(1)
        .says("invalid");
}

#[test]
fn an_issue_waits_when_github_refuses() {
    let github = start();
    refuse_one_pull_request(&github);
    let issue = github.hub().open(Issue {
        body: report("a").to_string(),
        ..Issue::default()
    });
    github
        .issue_event(issue, "opened")
        .exits(2)
        .says("Settings > Actions");
    github.sweep().exits(0);
    assert_says(&answer(&github, issue), "now a draft entry");
}

#[test]
fn a_dispatched_report_that_cannot_be_published_is_kept() {
    let github = start();
    refuse_one_pull_request(&github);
    dispatch(&github, "kept").exits(2);
    assert_eq!(github.hub().pulls(), 0);
    github.sweep().exits(0);
    assert_eq!(github.hub().pulls(), 1);
}
