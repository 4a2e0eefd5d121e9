//! `/pitfall reproduce`, from the comment to the review.

use serde_json::json;

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::FORK;
use crate::support::{Sandbox, TOKEN, assert_says, entry, id};

const EVENT: &str = "issue_comment";
const HELD: &str = "Reproduced with git 2.47.3, and the fix clears it.";

fn ask(github: &GitHub, user: &str, comment: &str) -> Option<String> {
    prepare(github, EVENT, &github.comment(PULL, user, comment))
}

/// The review after a maintainer's command, whose run gave this result.
fn reproduce(github: &GitHub, result: Option<&str>) -> String {
    let event = github.comment(PULL, "maintainer", "/pitfall reproduce");
    let commit = prepare(github, EVENT, &event).unwrap();
    report(github, EVENT, &event, &commit, result).exits(0);
    said(github, "review")
}

fn push(github: &GitHub, number: usize, text: &str) {
    github
        .hub()
        .push(FORK, "topic", &[(&path(number), Some(text))]);
}

#[test]
fn a_result_stays_in_the_review_until_a_push() {
    let github = with_pull();
    insta::assert_snapshot!(reproduce(&github, Some(&results(&[trial(2, "holds")]))));
    assert_says(&said(&github, "reply"), "Running `COMMIT` in a sandbox");
    github.say(PULL, "/pitfall check");
    assert_says(&github.review(PULL), HELD);
    push(&github, 2, &scripted(2, "tags: [other]"));
    assert!(!github.review(PULL).contains("Reproduced"));
}

#[test]
fn a_push_during_the_run_voids_its_result() {
    let github = with_pull();
    let event = github.comment(PULL, "maintainer", "/pitfall reproduce");
    let commit = prepare(&github, EVENT, &event).unwrap();
    push(&github, 2, &scripted(2, "tags: [other]"));
    github.writes();
    let result = results(&[trial(2, "holds")]);
    report(&github, EVENT, &event, &commit, Some(&result)).says("void");
    assert_eq!(github.writes(), [""; 0]);
}

#[test]
fn only_a_maintainer_starts_a_run_and_only_of_a_commit_that_they_saw() {
    let github = with_pull();
    assert_eq!(ask(&github, "stranger", "/pitfall reproduce"), None);
    assert_says(&said(&github, "reply"), "Only maintainers");

    let event = github.comment(PULL, "maintainer", "/pitfall reproduce");
    push(&github, 2, &scripted(2, "tags: [other]"));
    assert_eq!(prepare(&github, EVENT, &event), None);
    assert_says(&said(&github, "reply"), "had not been checked");

    push(&github, 2, &scripted(2, "tags: [third]"));
    let head = github.hub().head(PULL).to_string();
    let named = format!("/pitfall reproduce {head}");
    assert_eq!(ask(&github, "maintainer", &named), Some(head));
}

#[test]
fn each_comment_is_answered_by_one_of_the_two_workflows() {
    let github = with_pull();
    assert_eq!(github.say(PULL, "/pitfall check\n/pitfall reproduce"), "");
    assert_eq!(
        ask(&github, "maintainer", "/pitfall search reproduce"),
        None
    );
    assert_eq!(github.hub().said(PULL, "reply"), [""; 0]);
    assert!(ask(&github, "maintainer", "/pitfall check\n/pitfall reproduce").is_some());
    assert_says(&said(&github, "reply"), "Checked");
}

#[test]
fn the_command_says_how_to_turn_it_on_and_when_there_is_nothing_to_run() {
    let off = GitHub::start(Sandbox::with(&[""]));
    off.hub()
        .open_pull(FORK, "topic", &[(&path(2), Some(&scripted(2, "")))]);
    assert_says(
        &off.say(PULL, "/pitfall reproduce"),
        "pitfall init --reproduce",
    );

    let github = with_pull();
    push(&github, 2, &entry(2, ""));
    github.review(PULL);
    assert_eq!(ask(&github, "maintainer", "/pitfall reproduce"), None);
    assert_says(&said(&github, "reply"), "nothing to run");
}

#[test]
fn a_hostile_result_stays_text_and_speaks_only_for_the_change() {
    let github = with_pull();
    push(&github, 3, &scripted(3, ""));
    push(&github, 4, &entry(4, ""));
    push(&github, 5, &scripted(5, "fix_unsafe: true"));
    github.review(PULL);
    let mut forged = trial(3, "holds");
    forged["id"] = id(1).into();
    let trials = [
        trial(1, "holds"),
        hostile(2, "fix-fails"),
        forged,
        trial(4, "holds"),
        trial(5, "holds"),
    ];
    let result = json!({"results": trials, "pull": 7, "commit": "0".repeat(40)});
    insta::assert_snapshot!(reproduce(&github, Some(&result.to_string())));
    let whole = github.review(PULL);
    assert!(!whole.contains(&TOKEN[4..]), "{whole}");
    assert_eq!(whole.lines().next().unwrap().matches("-->").count(), 1);
}

#[test]
fn a_missing_broken_or_oversized_result_is_reported() {
    let github = with_pull();
    let mut bad_tool = trial(2, "holds");
    bad_tool["tools"][0]["name"] = "@maintainer".into();
    for (result, words) in [
        (None, "left no result"),
        (Some(String::new()), "left no result"),
        (Some("{@maintainer".to_owned()), "is not what"),
        (Some(results(&[bad_tool])), "is not what"),
        (Some(" ".repeat(17 << 20)), "is larger than"),
        (
            Some(results(&[trial(2, "holds"), trial(2, "gone")])),
            "no usable result",
        ),
    ] {
        let review = reproduce(&github, result.as_deref());
        assert_says(&review, words);
        assert!(!review.contains('@'), "{review}");
    }
}
