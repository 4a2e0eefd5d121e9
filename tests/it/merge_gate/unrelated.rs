//! Pull requests that change nothing in the registry.

use super::scene::*;
use crate::support::hub::{Edit, FORK};
use crate::support::{assert_says, entry};

const CODE: (&str, Edit) = ("src/main.rs", Edit::File("fn main() {}"));

#[test]
fn one_gets_a_passing_status_and_nothing_else_though_an_entry_is_broken() {
    let github = start_with("bot: {require_unsafe_ack: true}", &["fix: TODO"]);
    let pull = open_from_fork(&github, &[CODE]);
    github.finish_check(pull).exits(0);
    assert_status(&github, pull, "success");
    let head = github.hub().head(pull);
    assert_eq!(github.writes(), [format!("POST /statuses/{head}")]);
}

#[test]
fn the_review_of_an_earlier_push_stops_asking_for_changes() {
    let github = start();
    let pull = open_from_fork(&github, &[CODE, (NEW, Edit::File(&entry(3, PIPED_FIX)))]);
    assert_says(&github.review(pull), "Changes needed");
    github.hub().push(FORK, "topic", &[(NEW, None)]);
    assert_says(&github.review(pull), "Passes");
    assert_status(&github, pull, "success");
}

#[test]
fn a_maintainer_who_asks_for_a_merge_is_first_shown_what_would_be_merged() {
    let github = start();
    let pull = open_from_fork(&github, &[CODE]);
    github.finish_check(pull).exits(0);
    refused_merge(&github, pull, "maintainer");
    assert_says(&github.hub().said(pull, "review").concat(), "`src/main.rs`");
    assert_merges(&github, pull, "maintainer");
}

#[test]
fn every_file_that_the_check_looks_at_gets_a_review() {
    for path in [
        CONFIG,
        "schemas/pitfall.schema.json",
        "pitfalls/git/notes.txt",
        "pitfall/git/new.md",
    ] {
        let github = start();
        let pull = open_from_fork(&github, &[(path, Edit::File("["))]);
        assert_says(&github.review(pull), "Changes needed");
    }
}
