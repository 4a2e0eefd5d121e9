//! `ready` and `merge`: only a commit that the commenter could have seen is merged.

use super::scene::*;
use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::{BOT, REPO};
use crate::support::{assert_says, entry};

const MERGE_ROUTE: &str = "PUT /pulls/1/merge";

fn start_reviewed() -> GitHub {
    let github = start();
    github.review(PULL);
    github
}

#[track_caller]
fn assert_unseen(github: &GitHub, reply: &str) {
    assert_says(reply, "had not been checked");
    assert_eq!(github.hub().pull(PULL).merge, None);
}

/// Asks for a draft to be made ready and merged while GraphQL gives an error, and gives the reply.
fn ready_despite(fault: Fault) -> String {
    let mut github = start_reviewed();
    github.hub().pull_mut(PULL).draft = true;
    // With its login known, the bot's only GraphQL request is the mutation.
    github.clone.set("PITFALL_BOT_LOGIN", BOT);
    github.fail("POST /graphql", usize::MAX, fault);
    let event = github.comment(PULL, "maintainer", "/pitfall ready\n/pitfall merge");
    github.event("issue_comment", event, &[]).exits(2);
    let hub = github.hub();
    assert!(hub.pull(PULL).draft, "it left draft");
    assert_eq!(hub.pull(PULL).merge, None);
    hub.said(PULL, "reply").concat()
}

#[test]
fn a_graphql_refusal_names_the_permission_that_is_missing() {
    let fault = Fault::graphql("FORBIDDEN", "Resource not accessible by integration");
    assert_says(&ready_despite(fault), "`contents: write`");
}

#[test]
fn any_other_graphql_error_is_quoted() {
    let fault = Fault::graphql("NOT_FOUND", "Could not resolve to a node");
    assert_says(&ready_despite(fault), "Could not resolve to a node");
}

#[test]
fn a_pull_request_with_no_review_is_not_merged() {
    let github = start();
    assert_unseen(&github, &github.say(PULL, "/pitfall merge"));
}

#[test]
fn a_commit_that_was_reviewed_after_the_comment_is_not_merged() {
    let github = start_reviewed();
    let event = github.comment(PULL, "maintainer", "/pitfall merge");
    push(&github, &entry(3, "agent: slipped-in"));
    github.review(PULL);
    assert_unseen(&github, &github.deliver(&event));
}

#[test]
fn a_commit_other_than_the_named_one_is_not_merged() {
    let github = start_reviewed();
    assert_unseen(&github, &github.say(PULL, "/pitfall merge 0000000"));
}

#[test]
fn a_marker_in_a_stranger_s_pull_request_is_no_review() {
    let github = start();
    let head = github.hub().head(PULL);
    github.hub().issue_mut(PULL).body = format!("<!-- pitfall:v1 report head={head} -->");
    assert_unseen(&github, &github.say(PULL, "/pitfall merge"));
}

#[test]
fn a_commit_named_in_full_needs_no_earlier_review() {
    let github = start();
    let head = github.hub().head(PULL);
    assert_says(
        &github.say(PULL, &format!("/pitfall merge {head}")),
        "Merged",
    );
}

#[test]
fn a_push_that_races_the_merge_stops_it() {
    let github = start_reviewed();
    github.meddle(|call, hub| {
        if call == MERGE_ROUTE {
            hub.push(REPO, "topic", &[("late.txt", Some(""))]);
        }
        None
    });
    assert_says(&github.say(PULL, "/pitfall merge"), "The branch moved");
    assert_eq!(github.hub().pull(PULL).merge, None);
}

#[test]
fn a_merge_whose_answer_is_lost_is_found_to_be_made() {
    let github = start_reviewed();
    let fault = Fault {
        after: true,
        ..Fault::new(502, "Bad Gateway")
    };
    github.fail(MERGE_ROUTE, 1, fault);
    assert_says(&github.say(PULL, "/pitfall merge"), "Merged");
}

#[test]
fn a_merge_waits_for_github_to_catch_up() {
    let github = start_reviewed();
    let message = "Head branch was modified. Review and try the merge again.";
    github.fail(MERGE_ROUTE, 2, Fault::new(409, message));
    assert_says(&github.say(PULL, "/pitfall merge"), "Merged");
}

#[test]
fn an_entry_that_changed_on_both_sides_is_not_blended() {
    let github = start();
    let pull = github
        .hub()
        .open_pull(REPO, "edit", &[(FIRST, Some(&entry(1, "tags: [one]")))]);
    let theirs = entry(1, "fix: Do it another way.");
    github.hub().push(REPO, "main", &[(FIRST, Some(&theirs))]);
    github.review(pull);
    assert_says(&github.say(pull, "/pitfall merge"), "update the branch");
}
