//! A status belongs to a commit, and stays when its pull request leaves draft.

use super::scene::*;
use crate::support::hub::REPO;
use crate::support::{entry, report};

#[test]
fn a_draft_has_no_passing_status_until_its_placeholders_are_filled() {
    let github = start("");
    github.open_issue(&report("a").to_string());
    assert_eq!(github.hub().status(2).as_deref(), Some("pending"));
    github.say(2, "/pitfall set root_cause Why.");
    assert_eq!(github.hub().status(2).as_deref(), Some("pending"));
    github.say(2, "/pitfall set fix How.");
    assert_eq!(github.hub().status(2).as_deref(), Some("success"));
}

#[test]
fn placeholders_that_a_registry_allows_do_not_hold_a_ready_pull_request() {
    let github = start("rules: {placeholder: warning}");
    let text = entry(2, "fix: TODO");
    let pull = github.hub().open_pull(REPO, "topic", &[(NEW, Some(&text))]);
    github.review(pull);
    assert_eq!(github.hub().status(pull).as_deref(), Some("success"));
}
