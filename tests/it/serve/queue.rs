//! The order in which reports are published, and what waiting ones cost.

use serde_json::Value;

use super::{Server, configured, problem, publishing_server, reworded, spool, unpolled_server};
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{entry, eventually};

const ONE_DRAFT: &str = "serve: {reports_per_minute: 1000000}\nintake: {max_open_drafts: 1, max_drafts_per_sender: 1000}";
const HELD: &str = "fewer drafts to review";
const LIST_DRAFTS: &str = "GET /pulls";
const READ_TIP: &str = "GET /git/ref/heads/main";

/// Opens the one draft that is allowed, and gives the ids of so many reports that are held.
fn fill(server: &Server, held: usize, headers: &[&str]) -> Vec<Value> {
    let first = server.submit(problem(0), headers);
    assert_eq!(server.settled(&first)["outcome"], "drafted");
    let ids: Vec<Value> = (1..=held)
        .map(|number| server.submit(problem(number), headers))
        .collect();
    server.wait_for_reason(&ids[held - 1], HELD);
    ids
}

fn close_newest_draft(github: &GitHub) {
    let mut hub = github.hub();
    let newest = hub.pulls();
    hub.issue_mut(newest).closed = true;
}

#[test]
fn held_reports_cost_one_call_in_each_interval() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = publishing_server(&github);
    fill(&server, 120, &[]);
    github.calls();
    let mut calls = Vec::new();
    eventually(|| {
        calls.extend(github.calls());
        calls.len() >= 6
    });
    let first = calls.iter().position(|call| call == READ_TIP).unwrap();
    assert_eq!(
        calls[first..first + 4],
        [READ_TIP, LIST_DRAFTS, READ_TIP, LIST_DRAFTS]
    );
}

#[test]
fn a_new_entry_answers_a_held_report_without_listing_the_drafts_again() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = publishing_server(&github);
    let held = fill(&server, 120, &[]);
    let error = &problem(120)["friction"][0]["summary"];
    let entry = entry(2, &format!("symptoms: [{error}]"));
    github.calls();
    let files = [("pitfalls/git/trap-2.md", Some(entry.as_str()))];
    github.hub().push(REPO, "main", &files);
    let status = server.settled(&held[119]);
    assert_eq!(status["outcome"], "known", "{status}");
    assert_eq!(status["entry"]["fix"], "Fetch more history first.");
    let calls = github.calls();
    let count = |route| calls.iter().filter(|call| *call == route).count();
    // One list comes with each reading of the tip, and one before the report is settled.
    assert!(count(LIST_DRAFTS) <= count(READ_TIP) + 2, "{calls:?}");
}

#[test]
fn a_flood_at_the_cap_costs_no_call() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = unpolled_server(&github);
    fill(&server, 1, &[]);
    github.calls();
    for number in 2..300 {
        server.submit(problem(number), &[]);
    }
    server.wait_for_reason(&server.submit(problem(300), &[]), HELD);
    assert_eq!(github.calls(), [""; 0]);
    assert_eq!(spool(&github.clone, "spool.db", &[])["pending"], 300);
}

#[test]
fn a_report_of_an_open_draft_goes_past_those_that_are_held() {
    let github = GitHub::start(configured(ONE_DRAFT));
    fill(&unpolled_server(&github), 20, &[]);
    let server = unpolled_server(&github);
    let repeat = server.submit(reworded(0, "It fails on a Mac too."), &[]);
    assert_eq!(server.settled(&repeat)["outcome"], "duplicate");
}

#[test]
fn a_held_report_joins_a_draft_that_somebody_else_opens() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = publishing_server(&github);
    let held = fill(&server, 3, &[]);
    github.ingest(problem(3));
    assert_eq!(server.settled(&held[2])["outcome"], "duplicate");
}

#[test]
fn a_closed_draft_lets_one_held_report_be_drafted() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = publishing_server(&github);
    let held = fill(&server, 3, &[]);
    close_newest_draft(&github);
    assert_eq!(server.settled(&held[0])["outcome"], "drafted");
    server.wait_for_reason(&server.submit(problem(9), &[]), HELD);
    assert_eq!(github.hub().pulls(), 2);
}

#[test]
fn a_retry_from_another_process_wakes_a_sleeping_server() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = unpolled_server(&github);
    let held = fill(&server, 2, &[]);
    close_newest_draft(&github);
    spool(&github.clone, "spool.db", &["retry"]);
    assert_eq!(server.settled(&held[0])["outcome"], "drafted");
}

#[test]
fn one_sender_s_flood_does_not_go_ahead_of_another_s_report() {
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = publishing_server(&github);
    let flood = fill(&server, 30, &["X-Forwarded-For: 127.0.1.1"]);
    let other = server.submit(problem(99), &["X-Forwarded-For: 127.0.1.2"]);
    for next in [&flood[0], &other, &flood[1]] {
        close_newest_draft(&github);
        assert_eq!(server.settled(next)["outcome"], "drafted");
    }
}

#[test]
fn a_client_s_address_is_neither_stored_nor_published() {
    const ADDRESS: &str = "127.45.67.89";
    let github = GitHub::start(configured(ONE_DRAFT));
    let server = Server::start(
        &github.clone,
        "spool.db",
        &["--repo", REPO, "--trust-proxy"],
    );
    fill(&server, 1, &[&format!("X-Forwarded-For: {ADDRESS}")]);
    for name in ["spool.db", "spool.db-wal"] {
        let bytes = std::fs::read(github.clone.outside(name)).unwrap();
        assert!(
            !String::from_utf8_lossy(&bytes).contains(ADDRESS),
            "the address is in {name}"
        );
    }
    for request in github.requests() {
        let body = request.body.to_string();
        assert!(!body.contains(ADDRESS), "the address is in {body}");
    }
}
