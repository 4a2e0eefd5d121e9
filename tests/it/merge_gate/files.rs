//! The review sees each file as Git has it: its mode, and the name that it had.

use super::scene::*;
use crate::support::hub::Edit;
use crate::support::{assert_says, entry};

/// Read as a blob, the link is a perfect entry.
#[test]
fn an_entry_replaced_by_a_link_whose_target_is_its_text_fails() {
    let github = start();
    let pull = open_from_fork(&github, &[(FIRST, Edit::Symlink(&entry(1, "")))]);
    assert_says(&github.review(pull), "(symlink)");
    assert_status(&github, pull, "failure");
    assert_says(&refused_merge(&github, pull, "maintainer"), "check finds");
}

#[test]
fn a_new_entry_that_is_a_link_fails() {
    let github = start();
    let pull = open_from_fork(&github, &[(NEW, Edit::Symlink(&entry(3, "")))]);
    assert_says(&github.review(pull), "(symlink)");
    assert_status(&github, pull, "failure");
    assert_says(&refused_merge(&github, pull, "maintainer"), "check finds");
}

#[test]
fn a_link_is_seen_in_a_tree_that_github_truncates() {
    let github = start();
    github.hub().truncates_trees = true;
    let pull = open_from_fork(&github, &[(FIRST, Edit::Symlink(&entry(1, "")))]);
    assert_says(&github.review(pull), "(symlink)");
    assert_status(&github, pull, "failure");
}

#[test]
fn a_configuration_replaced_by_a_link_fails() {
    let github = start_with("version: 1", &[""]);
    let pull = open_from_fork(&github, &[(CONFIG, Edit::Symlink("version: 1"))]);
    github.review(pull);
    assert_status(&github, pull, "failure");
    assert_says(&refused_merge(&github, pull, "maintainer"), "check finds");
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
fn an_executable_entry_is_read_like_any_other() {
    let github = start();
    let pull = open_from_fork(&github, &[(NEW, Edit::Executable(&entry(3, PIPED_FIX)))]);
    assert_says(&github.review(pull), "(shell-remote-pipe)");
    assert_status(&github, pull, "failure");
}

#[test]
fn the_review_gives_the_old_name_of_a_renamed_file_that_is_not_an_entry() {
    let github = start();
    let owners = "* @acme/maintainers\n";
    push_to_main(&github, ".github/CODEOWNERS", owners);
    let text = entry(3, "");
    let rename = [
        (".github/CODEOWNERS", Edit::Delete),
        ("docs/people.txt", Edit::File(owners)),
        (NEW, Edit::File(&text)),
    ];
    let review = github.review(open_from_fork(&github, &rename));
    assert_says(&review, "`docs/people.txt`");
    assert_says(&review, "`.github/CODEOWNERS`");
}
