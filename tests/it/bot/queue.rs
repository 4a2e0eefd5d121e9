//! The issue that lists the open drafts, and the linking of drafts that have one error.

use insta::assert_snapshot;

use super::scene::{FIXED, KNOWN, many, numbered, queue, report_of, start};
use crate::support::assert_says;
use crate::support::fake_github::{Fault, GitHub};

const LOCKED: &str = "sqlite3.OperationalError: database is locked during the nightly vacuum";

/// Opens two drafts of one error, numbered 1 and 2, as two runs that race would.
fn race(github: &GitHub) {
    github.ingest(report_of("backup", LOCKED));
    // The second run does not see the first one's pull request.
    let unseen = github.hub().issue_mut(1).pull.take();
    github.ingest(report_of("restore", LOCKED));
    github.hub().issue_mut(1).pull = unseen;
    assert_eq!(github.hub().pulls(), 2);
}

fn is_labelled_twin(github: &GitHub, draft: usize) -> bool {
    github
        .hub()
        .issue(draft)
        .labels
        .contains(&"pitfall-twin".into())
}

#[test]
fn the_queue_as_a_maintainer_reads_it() {
    let github = start("intake: {max_open_drafts: 6}");
    race(&github);
    let pipe = report_of("shell", "Error: unexpected token in the pipeline");
    for user in ["alice", "bob", "carol"] {
        github.open_issue_as(user, &pipe);
    }
    github.hub().issue_mut(4).title = "A token | near `@all` in #1 <b>here</b>".into();
    github.open_issue_as("bob", report_of("log", FIXED));
    github.open_issue_as(
        "dave",
        format!("{}\nNot: trap-1", report_of("merge", KNOWN)),
    );
    github.open_issue_as("flooder", many(0..40));
    github.open_issue_as("flooder", many(40..42));
    github.open_issue_as("erin", numbered(50));
    github.open_issue_as("frank", "### Report JSON\n\nIt broke.");
    github.sweep().exits(0);
    assert_snapshot!(queue(&github));

    github.calls();
    github.sweep().exits(0);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn the_queue_follows_reports_and_commands_without_a_sweep() {
    let github = start("");
    github.ingest(numbered(1));
    github.sweep().exits(0);
    let second = github.open_issue_as("alice", numbered(2)) + 1;
    github.open_issue_as("bob", numbered(2));
    assert_says(&queue(&github), &format!("|\n| #{second} |"));
    assert_says(&queue(&github), "| 2 | 2 | `alice` |");
    for draft in [1, second] {
        github.say(draft, "/pitfall reject No.");
    }
    assert_says(&queue(&github), "There is nothing to review.");
}

#[test]
fn the_counts_survive_the_loss_of_the_queue_and_ignore_a_stranger_s_markers() {
    let github = start("");
    github.ingest(numbered(1));
    github.open_issue_as("alice", numbered(1));
    github.open_missed_issue(
        "stranger",
        "<!-- pitfall:v1 queue drafts=1.99.99 read=1 -->",
    );
    github.sweep().exits(0);
    let before = queue(&github);
    assert_says(&before, "| 2 | 2 |");

    github.hub().wait_minutes(10);
    github.comment(
        1,
        "stranger",
        "<!-- pitfall:v1 evidence reports=a.a,b.b,c.c seen= -->",
    );
    let lost = github.hub().queues()[0];
    *github.hub().issue_mut(lost) = Default::default();
    github.sweep().exits(0);
    assert_eq!(queue(&github), before);
}

#[test]
fn the_queue_of_many_long_titles_fits_in_an_issue() {
    let github = start("intake: {max_open_drafts: 1000}");
    github.ingest(numbered(1));
    let mut draft = github.hub().issue(1).clone();
    draft.title = "𝕏".repeat(200);
    draft.body = format!("<!-- pitfall:v1 report sender={} -->", "𝕏".repeat(80));
    for _ in 0..900 {
        github.hub().open(draft.clone());
    }
    github.sweep().exits(0);
    assert_says(&queue(&github), "Open drafts: 901");
    let number = github.hub().queues()[0];
    assert!(github.hub().issue(number).body.len() <= 65_536);
}

#[test]
fn drafts_that_raced_are_linked_once() {
    let github = start("");
    race(&github);
    github.ingest(numbered(1));
    github.sweep().exits(0);
    let said = |draft| github.hub().said(draft, "twins").concat();
    assert_snapshot!([1, 2, 3].map(said).join("========\n"));
    assert_eq!(
        [1, 2, 3].map(|draft| is_labelled_twin(&github, draft)),
        [true, true, false]
    );

    github.hub().issue_mut(1).labels.clear();
    github.sweep().exits(0);
    assert!(!is_labelled_twin(&github, 1), "the label came back");
    github.calls();
    github.sweep().exits(0);
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn linking_that_fails_half_way_is_finished_by_the_next_sweep() {
    let github = start("");
    race(&github);
    github.fail("POST /issues/2/comments", 9, Fault::new(502, "Bad Gateway"));
    github.sweep().exits(2);
    github.heal();
    github.sweep().exits(0);
    for draft in [1, 2] {
        assert_eq!(github.hub().said(draft, "twins").len(), 1);
        assert!(is_labelled_twin(&github, draft), "#{draft} has no label");
    }
}
