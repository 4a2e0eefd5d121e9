//! Scenarios that together make the binary send every kind of request, in each of its forms.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::fake_github::{GitHub, Request};
use crate::support::hub::{BOT, FORK, REPO};
use crate::support::reporter::Reporter;
use crate::support::{Sandbox, assert_says, entry, report};

const NEW: &str = "pitfalls/git/new.md";

const STOPS: &[fn(&mut GitHub)] = &[
    draft_to_merge,
    rejection,
    edits_brought_up_to_date,
    reviews_of_a_fork,
    stale_issue,
    edited_report,
    report_over_the_cap,
    app_without_a_current_checkout,
    outsider_with_a_fork,
    doctor,
];

/// Every request of the tour, which is made once.
pub fn requests() -> &'static [Request] {
    static REQUESTS: LazyLock<Vec<Request>> = LazyLock::new(|| {
        let mut requests = Vec::new();
        for stop in STOPS {
            let mut github = GitHub::start(Sandbox::with(&[""]));
            stop(&mut github);
            requests.extend(github.requests());
        }
        requests
    });
    &REQUESTS
}

fn doctor(github: &mut GitHub) {
    let workflow = [(".github/workflows/pitfall-pages.yml", Some("on: push"))];
    github.hub().push(REPO, "main", &workflow);
    github.clone.run(&["doctor", "--repo", REPO]).exits(1);
}

fn draft_to_merge(github: &mut GitHub) {
    github.open_issue(&report("a").to_string());
    github.say(2, "/pitfall set root_cause Why.\n/pitfall set fix How.");
    github.say(2, "/pitfall set category shell\n/pitfall ready");
    let reply = github.say(2, "/pitfall merge");
    assert!(reply.contains("Merged"), "{reply}");
}

fn rejection(github: &mut GitHub) {
    github.ingest(report("a"));
    github.say(1, "/pitfall reject No.");
    github.say(1, "/pitfall reopen\n/pitfall set title A better title");
}

/// The second confirmation gets a commit with two parents.
fn edits_brought_up_to_date(github: &mut GitHub) {
    let issue = github.open_issue("It happened again.");
    github.say(issue, "/pitfall verify trap-1");
    github.deliver(&github.comment(issue, "colleague", "/pitfall verify trap-1"));
    github.say(2, "/pitfall merge");
    github.sweep().exits(0);
}

/// A second page of comments, a label that comes and goes, and a repeated comment that is deleted.
fn reviews_of_a_fork(github: &mut GitHub) {
    let dangerous = entry(2, "fix: \"Run `rm -rf ~`.\"\nfix_unsafe: true");
    let pull = github
        .hub()
        .open_pull(FORK, "topic", &[(NEW, Some(&dangerous))]);
    for _ in 0..101 {
        github.hub().comment(pull, "stranger", "Me too.");
    }
    github.review(pull);
    let repeat = "<!-- pitfall:v1 review head=0 -->\nLeft by a run that raced.";
    github.hub().comment(pull, BOT, repeat);
    github
        .hub()
        .push(FORK, "topic", &[(NEW, Some(&entry(2, "")))]);
    github.review(pull);
}

/// The answered issue is read again, since its text has changed.
fn edited_report(github: &mut GitHub) {
    let issue = github.open_issue("{\"friction\": 1}");
    github.hub().issue_mut(issue).body = "{\"friction\": 2}".into();
    github.issue_event(issue, "edited").exits(0);
}

/// The issue is opened, edited and closed.
fn stale_issue(github: &mut GitHub) {
    for created in ["2025-01-01", "2024-01-01", "2026-05-01"] {
        let text = entry(1, &format!("created: {created}"));
        let files = [("pitfalls/git/trap-1.md", Some(text.as_str()))];
        github.hub().push(REPO, "main", &files);
        github.sweep().exits(0);
    }
}

fn report_over_the_cap(github: &mut GitHub) {
    let config = [(".github/pitfall.yml", Some("intake: {max_open_drafts: 1}"))];
    github.hub().push(REPO, "main", &config);
    for concept in ["a", "b"] {
        let payload = json!({"report": report(concept)});
        let event = json!({"action": "pitfall-report", "client_payload": payload});
        github.event("repository_dispatch", event, &[]).exits(0);
    }
}

/// The tree is listed through the API, first whole and then folder by folder.
fn app_without_a_current_checkout(github: &mut GitHub) {
    github.use_app();
    github
        .hub()
        .push(REPO, "main", &[(NEW, Some(&entry(2, "")))]);
    github.hub().truncates_trees = true;
    github.ingest(report("a"));
}

/// Only the MCP server makes a fork.
fn outsider_with_a_fork(github: &mut GitHub) {
    github.clone.set("GITHUB_TOKEN", "outsider-token");
    assert_says(&Reporter::start(github).report("a"), "drafted");
}
