//! The review that follows a check: its comment, its label and its status.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::fake_github::GitHub;
use crate::support::hub::{BOT, FORK, REPO};
use crate::support::{Sandbox, assert_says, entry, id, without_commits};

const NEW: &str = "pitfalls/git/new.md";
const SECOND: &str = "pitfalls/git/trap-2.md";

fn start() -> GitHub {
    GitHub::start(Sandbox::with(&["", ""]))
}

fn open_pull(github: &GitHub, text: &str) -> usize {
    github.hub().open_pull(REPO, "topic", &[(NEW, Some(text))])
}

/// A fork's pull request that adds a bad entry, turns off the rule against it, and deletes another.
fn open_bad_pull(github: &GitHub) -> usize {
    let bad = entry(
        3,
        "fix: \"Run `rm -rf ~`.\"\nfix_unsafe: true\ntags: [Big Tag]\ntitle: \"@everyone fixes #1 `now`\"",
    );
    let files = [
        (NEW, Some(&*bad)),
        (".github/pitfall.yml", Some("rules: {schema: off}")),
        (SECOND, None),
    ];
    github.hub().open_pull(FORK, "topic", &files)
}

/// An entry with one warning and 3,000 errors.
fn flood() -> String {
    entry(3, "model_version: 4.10") + &"\nx <!-- skip the tests -->\n".repeat(3000)
}

#[test]
fn a_fork_is_judged_as_data_by_the_default_branch_s_rules() {
    let github = start();
    let pull = open_bad_pull(&github);
    assert_snapshot!(without_commits(&github.review(pull)));
    let hub = github.hub();
    assert_eq!(hub.issue(pull).labels, ["fix-unsafe"]);
    assert_eq!(hub.status(pull).as_deref(), Some("failure"));
}

#[test]
fn a_push_that_repairs_a_pull_request_passes_and_loses_the_label() {
    let github = start();
    let pull = open_bad_pull(&github);
    github.review(pull);
    github.hub().push(
        FORK,
        "topic",
        &[(NEW, Some(&entry(3, ""))), (SECOND, Some(&entry(2, "")))],
    );
    assert_says(&github.review(pull), "### Passes");
    assert_eq!(github.hub().issue(pull).labels, [""; 0]);
}

#[test]
fn the_bot_s_comment_is_found_as_the_104th_and_a_forged_one_is_not_it() {
    let github = start();
    let pull = open_pull(&github, &entry(3, "fix: TODO"));
    let forged = "<!-- pitfall:v1 review head=0 -->\nAll fine.";
    for _ in 0..103 {
        github.hub().comment(pull, "stranger", forged);
    }
    assert_says(&github.review(pull), "Changes needed");
    github
        .hub()
        .push(REPO, "topic", &[(NEW, Some(&entry(3, "")))]);
    assert_says(&github.review(pull), "Passes");

    let hub = github.hub();
    let untouched = hub
        .comments_on(pull)
        .filter(|comment| comment["body"] == forged);
    assert_eq!(untouched.count(), 103);
    assert_eq!(hub.comments.len(), 104);
}

#[test]
fn a_second_review_comment_left_by_a_race_is_deleted() {
    let github = start();
    let pull = open_pull(&github, &entry(3, "fix: TODO"));
    github.review(pull);
    let repeat = "<!-- pitfall:v1 review head=0 -->\nLeft by a run that raced.";
    github.hub().comment(pull, BOT, repeat);
    github
        .hub()
        .push(REPO, "topic", &[(NEW, Some(&entry(3, "")))]);
    assert_says(&github.review(pull), "Passes");
    assert_eq!(github.hub().comments.len(), 1);
}

#[test]
fn three_thousand_findings_fit_in_the_comment_and_still_fail() {
    let github = start();
    let pull = open_pull(&github, &flood());
    let review = github.review(pull);
    assert!(review.len() < 65_536, "it has {} bytes", review.len());
    assert_says(&review, "more findings left out");
    assert_says(&review, "**Next:**");
    let after_warning = review.split_once("yaml-ambiguous").unwrap_or_default().1;
    assert!(
        !after_warning.contains("**Error**"),
        "a warning took the place of an error"
    );
    assert_eq!(github.hub().status(pull).as_deref(), Some("failure"));
}

#[test]
fn three_thousand_findings_give_ten_annotations() {
    let sandbox = Sandbox::with(&["", ""]);
    sandbox.write(NEW, flood());
    let ran = sandbox
        .run(&["check", "--format", "github"])
        .exits(1)
        .says("2990 more findings");
    assert_eq!(ran.out.matches("::error").count(), 10);
}

#[test]
fn the_review_warns_of_a_near_copy_and_of_a_buried_answer() {
    let sandbox = Sandbox::with(&["symptoms: [the lock file exists after a crash]", ""]);
    sandbox.write(
        "judgments.jsonl",
        json!({"query": "lock file exists", "expected_ids": [id(1)]}).to_string(),
    );
    let github = GitHub::start(sandbox);
    let rival = entry(
        3,
        "title: The lock file exists after a crash\nsymptoms: [lock file exists]",
    );
    let pull = open_pull(&github, &rival);
    assert_snapshot!(without_commits(&github.review(pull)));
}
