//! What can earn a green `pitfall` status, and what `/pitfall merge` lets into the default branch.

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::{BOT, Edit, FORK, REPO};
use crate::support::{Sandbox, assert_says, entry, id};

const FIRST: &str = "pitfalls/git/trap-1.md";
const SECOND: &str = "pitfalls/git/trap-2.md";
const NEW: &str = "pitfalls/git/new.md";

/// With two clean entries.
fn start() -> GitHub {
    GitHub::start(Sandbox::with(&["", ""]))
}

/// A stranger's pull request against main.
fn open_from_fork(github: &GitHub, edits: &[(&str, Edit)]) -> usize {
    let mut hub = github.hub();
    hub.push_edits(FORK, "topic", edits);
    hub.open_pull_against("main", FORK, "topic")
}

fn superseded(number: usize, successor: usize) -> String {
    let successor = id(successor);
    let fields = format!("status: superseded\nsuperseded_by: {successor}\nupdated: 2026-05-01");
    entry(number, &fields)
}

#[track_caller]
fn assert_status(github: &GitHub, pull: usize, state: &str) {
    let hub = github.hub();
    let review = hub.said(pull, "review").concat();
    assert_eq!(hub.status(pull).as_deref(), Some(state), "{review}");
}

/// Comments `/pitfall merge`, holds that main stays where it is, and gives the reply.
#[track_caller]
fn refused_merge(github: &GitHub, pull: usize, user: &str) -> String {
    let before = github.hub().main();
    let reply = github.deliver(&github.comment(pull, user, "/pitfall merge"));
    assert_eq!(github.hub().main(), before, "main changed: {reply}");
    assert_says(&reply, "Not done");
    reply
}

#[test]
fn an_entry_replaced_by_a_submodule_fails() {
    let github = start();
    let pull = open_from_fork(&github, &[(FIRST, Edit::Submodule)]);
    github.review(pull);
    assert_status(&github, pull, "failure");
    assert_says(&refused_merge(&github, pull, "maintainer"), "check finds");
}

#[test]
fn a_pull_request_retargeted_to_main_is_judged_against_main() {
    let github = start();
    github.hub().push(REPO, "old", &[(SECOND, None)]);
    let old = github.hub().tip(REPO, "old").unwrap();
    github.hub().set_tip(FORK, "topic", old);
    let pull = open_from_fork(&github, &[(NEW, Edit::File(&entry(3, "")))]);
    github.hub().retarget(pull, "old");
    github.review(pull);

    github.hub().retarget(pull, "main");
    assert_says(&refused_merge(&github, pull, "maintainer"), "was deleted");
    assert_says(&github.review(pull), "history-deleted");
    assert_status(&github, pull, "failure");
}

#[test]
fn a_merge_that_would_close_a_loop_with_a_commit_that_raced_it_is_refused() {
    let github = start();
    let pull = open_from_fork(&github, &[(FIRST, Edit::File(&superseded(1, 2)))]);
    github.review(pull);
    assert_status(&github, pull, "success");

    let racing = github
        .hub()
        .move_main_before_merge(&[(SECOND, Some(&superseded(2, 1)))]);
    let reply = github.say(pull, "/pitfall merge");
    assert_eq!(github.hub().main(), racing, "{reply}");
    assert_says(&reply, "Not done");
}

#[test]
fn a_draft_that_graphql_refuses_to_mark_ready_is_not_merged() {
    let mut github = start();
    // With its login known, the bot's only GraphQL request is the mutation.
    github.clone.set("PITFALL_BOT_LOGIN", BOT);
    let pull = open_from_fork(&github, &[(NEW, Edit::File(&entry(3, "")))]);
    github.hub().pull_mut(pull).draft = true;
    github.review(pull);
    let before = github.hub().main();

    let fault = Fault::graphql("FORBIDDEN", "Resource not accessible by integration");
    github.fail("POST /graphql", 1, fault);
    let event = github.comment(pull, "maintainer", "/pitfall ready\n/pitfall merge");
    github.event("issue_comment", event, &[]).exits(2);

    let hub = github.hub();
    assert_says(&hub.said(pull, "reply").concat(), "`contents: write`");
    assert!(hub.pull(pull).draft, "it left draft");
    assert_eq!(hub.main(), before, "it was merged");
}
