//! Outages, and reports that GitHub refuses.

use serde_json::Value;

use super::{FAST, Server, configured, problem, publishing_server, reworded, spool};
use crate::support::fake_github::{Fault, GitHub};
use crate::support::{assert_says, eventually, text};

/// Submits twelve problems while no pull request can be opened, until the last is held.
fn submit_during_outage(github: &GitHub, server: &Server, fault: Fault) -> Vec<Value> {
    github.fail("POST /pulls", usize::MAX, fault);
    let ids: Vec<Value> = (0..12)
        .map(|number| server.submit(problem(number), &[]))
        .collect();
    server.wait_for_reason(&ids[11], "until drafts can be opened again");
    ids
}

fn draft_branches(github: &GitHub) -> usize {
    github.hub().branches.len() - 1
}

#[test]
fn an_outage_leaves_three_branches_and_loses_no_report() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    let ids = submit_during_outage(&github, &server, Fault::new(502, "Bad Gateway"));
    assert_eq!(draft_branches(&github), 3);
    github.heal();
    for id in &ids {
        assert_eq!(server.settled(id)["outcome"], "drafted");
    }
    assert_eq!(draft_branches(&github), 12);
}

#[test]
fn pull_requests_that_are_all_refused_leave_three_branches() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    submit_during_outage(&github, &server, Fault::new(422, "Validation Failed"));
    eventually(|| spool(&github.clone, "spool.db", &[])["aside"] == 3);
    assert_eq!(draft_branches(&github), 3);
}

#[test]
fn a_missing_permission_sets_no_new_report_aside() {
    let github = GitHub::start(configured(FAST));
    let server = publishing_server(&github);
    github.fail(
        "POST /git/",
        usize::MAX,
        Fault::new(403, "Resource not accessible"),
    );
    let id = server.submit(problem(0), &[]);
    eventually(|| server.status(&id)["attempts"] == 3);
    github.heal();
    assert_eq!(server.settled(&id)["outcome"], "drafted");
}

#[test]
fn a_report_of_a_locked_draft_is_set_aside_and_the_rest_go_on() {
    let github = GitHub::start(configured(FAST));
    github.ingest(problem(0));
    github.fail(
        "POST /issues/1/comments",
        usize::MAX,
        Fault::new(403, "Issue is locked"),
    );
    let server = publishing_server(&github);
    let locked = server.submit(reworded(0, "It fails on a Mac too."), &[]);
    let other = server.submit(problem(1), &[]);
    assert_eq!(server.settled(&other)["outcome"], "drafted");
    let status = server.settled(&locked);
    assert_eq!(status["state"], "aside", "{status}");
    assert_says(text(&status["reason"]), "locked");
    let log = server.log.lock().unwrap().clone();
    assert!(!log.contains("\"paused\""), "everything waited:\n{log}");

    github.heal();
    spool(&github.clone, "spool.db", &["retry"]);
    assert_eq!(server.settled(&locked)["outcome"], "duplicate");
}
