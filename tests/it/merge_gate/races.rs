//! The default branch moves, before a merge or during it, and nothing unchecked reaches it.

use super::scene::*;
use crate::support::hub::{Edit, REPO};
use crate::support::{assert_says, entry};

/// Git follows the move and blends both edits, which gives a dangerous fix without its flag.
#[test]
fn a_moved_entry_is_not_blended_with_an_edit_on_main() {
    let entry_at = |changes: &str, flag: &str| {
        // The flag is far enough from the other lines for Git to see no conflict.
        entry(1, changes).replacen("---\n", &format!("---\n{flag}"), 1)
    };
    let flag = "fix_unsafe: true\n";
    let github = start();
    push_to_main(&github, FIRST, &entry_at("", flag));
    let dangerous = entry_at(PIPED_FIX, flag);
    let edits = [(FIRST, Edit::Delete), (NEW, Edit::File(&dangerous))];
    let pull = open_from_fork(&github, &edits);
    github.review(pull);
    assert_status(&github, pull, "success");

    push_to_main(&github, FIRST, &entry_at("", ""));
    assert!(
        github.hub().merged_tree(pull).is_some(),
        "Git itself would refuse this merge"
    );
    assert_says(
        &refused_merge(&github, pull, "maintainer"),
        "update the branch",
    );
    github.review(pull);
    assert_status(&github, pull, "pending");
}

#[test]
fn an_edit_is_not_blended_with_an_entry_that_main_has_moved() {
    let github = start();
    let pull = open_from_fork(&github, &[(FIRST, Edit::File(&entry(1, "tags: [one]")))]);
    github.review(pull);
    let moved = entry(1, "fix: Do it another way.");
    let edits = [(FIRST, Edit::Delete), (NEW, Edit::File(&moved))];
    github.hub().push_edits(REPO, "main", &edits);
    refused_merge(&github, pull, "maintainer");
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
    assert_status(&github, pull, "failure");
}

#[test]
fn a_merge_that_a_harmless_commit_raced_is_made_on_top_of_it() {
    let github = start();
    let pull = open_from_fork(&github, &[(FIRST, Edit::File(&superseded(1, 2)))]);
    github.review(pull);
    github
        .hub()
        .move_main_before_merge(&[(NEW, Some(&entry(3, "")))]);
    assert_merges(&github, pull, "maintainer");
    let hub = github.hub();
    assert!(
        hub.entries(hub.main()).contains_key(NEW),
        "the racing commit is lost"
    );
}
