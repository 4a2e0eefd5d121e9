//! Changes that are larger than GitHub lists, or than the bot may download.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::{Edit, FORK};
use crate::support::{assert_says, entry};

/// How many files GitHub's comparison lists, and also how many the bot downloads.
const LIMIT: usize = 300;

/// Pushes files to the branch that `open_from_fork` uses.
fn push_to_fork(github: &GitHub, files: &[(String, String)]) {
    let edits: Vec<_> = files
        .iter()
        .map(|(path, text)| (path.as_str(), Edit::File(text)))
        .collect();
    github.hub().push_edits(FORK, "topic", &edits);
}

/// Files that fill a comparison, since their paths sort before any entry's.
fn filler() -> Vec<(String, String)> {
    (0..LIMIT)
        .map(|number| (format!("docs/{number}.txt"), number.to_string()))
        .collect()
}

fn new_entries(count: usize) -> Vec<(String, String)> {
    (10..10 + count)
        .map(|number| (format!("pitfalls/git/trap-{number}.md"), entry(number, "")))
        .collect()
}

#[test]
fn a_bad_entry_beyond_the_end_of_github_s_comparison_is_found() {
    let github = start();
    push_to_fork(&github, &filler());
    let pull = open_from_fork(&github, &[(NEW, Edit::File(&entry(3, PIPED_FIX)))]);
    assert_says(&github.review(pull), "(shell-remote-pipe)");
    assert_status(&github, pull, "failure");
    assert_says(&refused_merge(&github, pull, "maintainer"), "check finds");
}

#[test]
fn files_that_the_check_does_not_read_are_not_downloaded() {
    let github = start();
    push_to_fork(&github, &filler());
    let pull = open_from_fork(&github, &[(NEW, Edit::File(&entry(3, "")))]);
    github.review(pull);
    assert_status(&github, pull, "success");
    assert_eq!(github.downloads(), 1);
}

#[test]
fn a_pull_request_with_as_many_entries_as_the_bot_may_download_is_judged() {
    let github = start();
    push_to_fork(&github, &new_entries(LIMIT));
    let pull = github.hub().open_pull_against("main", FORK, "topic");
    github.review(pull);
    assert_status(&github, pull, "success");
    assert_eq!(github.downloads(), LIMIT);
}

#[test]
fn a_pull_request_with_more_entries_than_that_fails_without_a_download() {
    let github = start();
    push_to_fork(&github, &new_entries(LIMIT + 1));
    let pull = github.hub().open_pull_against("main", FORK, "topic");
    assert_says(&github.review(pull), "(limit)");
    assert_status(&github, pull, "failure");
    assert_eq!(github.downloads(), 0);
    assert_says(&refused_merge(&github, pull, "maintainer"), "more than 300");
}
