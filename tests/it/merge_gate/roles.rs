//! The bot's token can write anything, and lends no more of that than a role should have.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::Edit;
use crate::support::{assert_says, entry};

/// Triagers may merge, and a reviewed pull request adds a clean entry and makes these edits.
fn start_with_a_pull(edits: &[(&str, Edit)]) -> (GitHub, usize) {
    let github = start_with("bot: {commands: {merge: triage}}", &[""]);
    let text = entry(2, "");
    let pull = open_from_fork(&github, &[&[(NEW, Edit::File(&text))], edits].concat());
    github.review(pull);
    assert_status(&github, pull, "success");
    (github, pull)
}

#[test]
fn a_triager_who_may_merge_merges_an_entry() {
    let (github, pull) = start_with_a_pull(&[]);
    assert_merges(&github, pull, "triager");
}

#[test]
fn a_triager_does_not_merge_code() {
    let (github, pull) = start_with_a_pull(&[("src/main.rs", Edit::File("fn main() {}"))]);
    let reply = refused_merge(&github, pull, "triager");
    assert_says(&reply, "`src/main.rs`");
    assert_says(&reply, "Only maintainers");
    assert_merges(&github, pull, "maintainer");
}

#[test]
fn a_triager_does_not_merge_an_edit_of_the_configuration() {
    let config = Edit::File("bot: {commands: {merge: anyone}}");
    let (github, pull) = start_with_a_pull(&[(CONFIG, config)]);
    assert_says(&refused_merge(&github, pull, "triager"), "Only maintainers");
}

#[test]
fn a_triager_does_not_merge_the_deletion_of_another_file() {
    let (github, pull) = start_with_a_pull(&[("pitfalls/README.md", Edit::Delete)]);
    assert_says(&refused_merge(&github, pull, "triager"), "Only maintainers");
}

#[test]
fn a_triager_does_not_merge_another_file_renamed_into_an_entry() {
    let github = start_with("bot: {commands: {merge: triage}}", &[""]);
    let text = entry(2, "");
    push_to_main(&github, "docs/example.md", &text);
    let rename = [("docs/example.md", Edit::Delete), (NEW, Edit::File(&text))];
    let pull = open_from_fork(&github, &rename);
    github.review(pull);
    assert_says(&refused_merge(&github, pull, "triager"), "Only maintainers");
}
