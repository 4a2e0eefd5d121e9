//! The titles of merges, which say what happened to the entries.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{assert_says, entry, id};

/// Merges a pull request by comment, and gives the title of the commit without its number.
#[track_caller]
fn merge(github: &GitHub, pull: usize) -> String {
    github.review(pull);
    assert_says(&github.say(pull, "/pitfall merge"), "Merged");
    let hub = github.hub();
    let message = hub.message_of(hub.main());
    let (title, _) = message.split_once(&format!(" (#{pull})")).unwrap();
    title.to_owned()
}

#[test]
fn the_log_tells_the_bot_s_steps_apart() {
    let github = start();
    let mut titles = Vec::new();
    for command in ["verify trap-1", "refute trap-1 m1", "retire trap-1"] {
        github.say(ISSUE, &format!("/pitfall {command}"));
        let pull = github.hub().issues.len();
        titles.push(merge(&github, pull));
    }
    assert_eq!(titles, ["Confirm trap-1", "Refute trap-1", "Retire trap-1"]);
}

#[test]
fn a_person_s_change_is_named_by_what_it_does() {
    let github = start();
    let superseded = entry(1, &format!("status: superseded\nsuperseded_by: {}", id(3)));
    let (added, restored, edited) = (entry(3, ""), entry(1, ""), entry(1, "fix: Wait."));
    let mut titles = Vec::new();
    for files in [
        &[(FIRST, Some(&*superseded)), (NEW, Some(&*added))][..],
        &[(FIRST, Some(&*restored))],
        &[(FIRST, Some(&*edited))],
    ] {
        let branch = format!("change-{}", titles.len());
        let pull = github.hub().open_pull(REPO, &branch, files);
        titles.push(merge(&github, pull));
    }
    assert_eq!(
        titles,
        ["Add new; supersede trap-1", "Restore trap-1", "Edit trap-1"]
    );
}
