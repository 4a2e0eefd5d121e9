//! Closing a draft as a duplicate of another, and what becomes of later reports.

use insta::assert_snapshot;

use crate::support::fake_github::GitHub;
use crate::support::hub::{Issue, REPO};
use crate::support::{Sandbox, assert_says, entry, report, text};

/// A GitHub with the drafts of `a`, `b` and `c`, numbered from 1.
fn start() -> GitHub {
    let github = GitHub::start(Sandbox::with(&[""]));
    for concept in ["a", "b", "c"] {
        github.ingest(report(concept));
    }
    github
}

#[test]
fn later_reports_join_the_draft_that_stays() {
    let github = start();
    assert_snapshot!(
        github.say(1, "/pitfall duplicate #2"),
        @r"
        `duplicate #2`: Closed. Later reports of this error will join #2.

        The entry of #2 now also lists:

        - `TypeError: create_a is not a function`

        With this one's, #2 has 2 reports.
        "
    );
    assert!(github.hub().issue(1).closed, "it is still open");
    let result = &github.ingest(report("a"))[0];
    assert_eq!(result["outcome"], "duplicate");
    assert_says(text(&result["pull_request"]), "/pull/2");
    assert_says(&github.hub().said(2, "evidence")[0], "create_a");
}

#[test]
fn a_chain_of_duplicates_is_followed_to_its_end() {
    let github = start();
    github.say(1, "/pitfall duplicate #2");
    github.say(2, "/pitfall duplicate #3");
    let result = &github.ingest(report("a"))[0];
    assert_eq!(result["outcome"], "duplicate");
    assert_says(text(&result["pull_request"]), "/pull/3");
}

#[test]
fn the_duplicate_of_a_merged_draft_gets_its_entry() {
    let github = start();
    let finish = "/pitfall set root_cause It was renamed.\n/pitfall set fix Call `connect`.\n\
                  /pitfall ready\n/pitfall merge";
    github.review(2);
    assert_says(&github.say(2, finish), "Merged");
    assert_snapshot!(
        github.say(1, "/pitfall duplicate #2"),
        @r"
        `duplicate #2`: Closed. Later reports of this error will be answered with the entry of #2.

        Opened #4. It takes effect once a maintainer merges it there. A search then finds the entry by these words too:

        - `TypeError: create_a is not a function`
        "
    );
    let result = &github.ingest(report("a"))[0];
    assert_eq!(result["outcome"], "known");
    assert_eq!(result["fix"], "Call `connect`.");
}

#[test]
fn a_number_that_is_no_draft_to_keep_is_refused() {
    let github = start();
    let issue = github.hub().open(Issue::default());
    let files = [("pitfalls/git/new.md", Some(&*entry(2, "")))];
    let contribution = github.hub().open_pull(REPO, "topic", &files);
    let mut replies = vec![github.say(3, "/pitfall reject It is no trap.")];
    for number in [1, 3, issue, contribution] {
        replies.push(github.say(1, &format!("/pitfall duplicate #{number}")));
    }
    // The only entry's id starts with these digits.
    replies.push(github.say(1, "/pitfall duplicate 00"));
    replies.push(github.say(1, "/pitfall retire 00"));
    assert_snapshot!(replies.join("\n"));
    assert!(!github.hub().issue(1).closed, "it was closed");
}
