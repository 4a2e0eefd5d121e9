//! How many requests one issue costs, whatever it holds. docs/measurements.md gives these counts.

use insta::assert_snapshot;

use super::scene::{KNOWN, answer, many, numbered, queue, report_of, start};
use crate::support::assert_says;
use crate::support::fake_github::{Fault, GitHub};

const MAX_CALLS: usize = 80;
const ROOMY: &str = "intake: {max_open_drafts: 1000, max_new_drafts: 1000}";

/// Opens an issue, and gives its number and the requests that its run made.
#[track_caller]
fn cost(github: &GitHub, user: &str, body: String) -> (usize, usize) {
    let issue = github.open_missed_issue(user, body);
    github.calls();
    github.issue_event(issue, "opened");
    let calls = github.calls();
    assert!(calls.len() <= MAX_CALLS, "{calls:#?}");
    (issue, calls.len())
}

/// A GitHub that has a queue to keep up to date.
fn start_with_a_queue() -> GitHub {
    let github = start(ROOMY);
    github.ingest(numbered(9999));
    github.sweep().exits(0);
    github
}

#[test]
fn no_issue_costs_more_than_eighty_requests() {
    let github = start_with_a_queue();
    let retold = (1000..1200).map(|number| {
        let mut report = numbered(1000 + number % 100);
        report["outcome"]["summary"] = format!("Attempt {number} failed.").into();
        format!("{report}\n")
    });
    let known = (0..300).map(|number| format!("{}\n", report_of(&format!("c{number}"), KNOWN)));
    let mut costs = Vec::new();
    for (name, user, body) in [
        ("one new", "alice", many(0..1)),
        ("one repeat", "bob", many(0..1)),
        ("300 known", "carol", known.collect()),
        ("300 new", "stranger", many(1..301)),
        ("300 new with write access", "maintainer", many(301..601)),
        ("100 new, twice each", "colleague", retold.collect()),
    ] {
        let (issue, calls) = cost(&github, user, body);
        assert!(!answer(&github, issue).contains("failed"), "{name}");
        costs.push(format!("{name}: {calls}"));
    }
    assert_snapshot!(costs.join("\n"));
}

#[test]
fn retries_count_against_the_budget() {
    let github = start_with_a_queue();
    let mut calls = 0;
    github.meddle(move |call, _| {
        calls += usize::from(call.contains("/git/"));
        (call.contains("/git/") && calls % 4 != 0).then(|| Fault::new(502, "Bad Gateway"))
    });
    let (issue, _) = cost(&github, "maintainer", many(0..20));
    assert_says(&answer(&github, issue), "wait here");
}

#[test]
fn repeats_of_many_drafts_are_resumed_and_each_is_counted_once() {
    const DRAFTS: usize = 120;
    let github = start(ROOMY);
    github.ingest(many(0..DRAFTS));
    assert_eq!(github.hub().pulls(), DRAFTS);
    github.calls();
    github.sweep().exits(0);
    let first_sweep = github.calls().len();

    let (issue, calls) = cost(
        &github,
        "stranger",
        [many(0..DRAFTS), many(0..DRAFTS)].join("\n"),
    );
    let mut sweeps = 0;
    while !github.hub().issue(issue).closed {
        sweeps += 1;
        assert!(sweeps < 10, "{}", answer(&github, issue));
        github.sweep().exits(0);
        let calls = github.calls();
        assert!(calls.len() <= MAX_CALLS + 20, "{calls:#?}");
    }
    for draft in 1..=DRAFTS {
        let evidence = github.hub().said(draft, "evidence").concat();
        assert_says(&evidence, "Reported 2 times, by 2 senders");
    }
    assert_eq!(answer(&github, issue).matches("/pull/").count(), DRAFTS);
    assert_eq!(queue(&github).matches("| 2 | 2 |").count(), 100);
    assert_says(&queue(&github), "Open drafts: 120");

    // What is said from now on is all that the queue has to read.
    github.hub().wait_minutes(10);
    github.open_issue_as("alice", numbered(DRAFTS - 1));
    assert_says(queue(&github).split("\n| #").nth(1).unwrap(), "| 3 | 3 |");
    github.calls();
    github.sweep().exits(0);
    let idle = github.calls();
    assert!(
        idle.iter().all(|call| !call.starts_with("PATCH")),
        "{idle:#?}"
    );
    assert_snapshot!(format!(
        "the sweep that opens the queue: {first_sweep}\n240 repeats: {calls}, and {sweeps} sweeps\nan idle sweep: {}",
        idle.len()
    ));
}
