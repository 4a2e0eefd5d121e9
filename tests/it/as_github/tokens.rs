//! What each kind of token is told, and what it may do.

use super::scene::*;
use crate::support::hub::{FORK, REPO};
use crate::support::reporter::Reporter;
use crate::support::{assert_says, entry, outcomes, report};

#[test]
fn an_app_or_a_workflow_writes_to_the_repository_and_makes_no_fork() {
    for uses_app in [false, true] {
        let mut github = start("");
        if uses_app {
            github.use_app();
        }
        assert_says(&Reporter::start(&github).report("a"), "drafted");
        assert_eq!(github.hub().pull(1).repo, REPO);
        assert!(!github.writes().contains(&"POST /forks".to_owned()));
    }
}

#[test]
fn a_fork_that_lacks_a_newer_workflow_is_told_to_catch_up() {
    let mut github = start("");
    github.clone.set("GITHUB_TOKEN", "outsider-token");
    let old = github.hub().main();
    github.hub().set_tip(FORK, "main", old);
    let new = github
        .hub()
        .push(REPO, "main", &[(WORKFLOW, Some("on: push"))]);
    let mut reporter = Reporter::start(&github);
    let answer = reporter.report("a");
    assert_says(&answer, "Sync fork");
    assert_says(&answer, "`workflow` scope");
    assert!(!answer.contains("contents: write"), "{answer}");

    github.hub().set_tip(FORK, "main", new);
    assert_says(&reporter.report("a"), "drafted");
}

#[test]
fn a_label_that_the_token_may_not_create_is_named_and_the_review_goes_on() {
    let mut github = start("");
    github.clone.set("GITHUB_TOKEN", "no-issues-token");
    let dangerous = entry(2, "fix: \"Run `rm -rf ~`.\"\nfix_unsafe: true");
    let pull = github
        .hub()
        .open_pull(FORK, "topic", &[(NEW, Some(&dangerous))]);
    github
        .finish_check(pull)
        .exits(0)
        .says("could not add the label `fix-unsafe`")
        .says("create the label once under Issues > Labels, or give the token the `issues: write`");
    assert_says(&github.hub().said(pull, "review").concat(), "unsafe fix");

    github.hub().labels.insert("fix-unsafe".into());
    github.review(pull);
    assert_eq!(github.hub().issue(pull).labels, ["fix-unsafe"]);
}

#[test]
fn a_draft_whose_label_was_refused_gets_it_once_the_label_exists() {
    let mut github = start("");
    github.clone.set("GITHUB_TOKEN", "no-issues-token");
    let results = github.ingest(report("a"));
    assert_eq!(outcomes(&results), ["drafted"]);
    assert_says(&results[0].to_string(), "`pitfall-draft`");
    assert_says(&results[0].to_string(), "create the label once");
    github.hub().labels.insert("pitfall-draft".into());
    github.ingest(report("a"));
    assert_eq!(github.hub().issue(1).labels, ["pitfall-draft"]);
    assert_eq!(github.hub().pulls(), 1);
}
