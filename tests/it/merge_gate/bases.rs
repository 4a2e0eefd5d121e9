//! A status belongs to a commit, so only a verdict against the default branch may give one.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::{Edit, FORK, REPO};
use crate::support::{Sandbox, assert_says, entry};

/// A stranger's branch `topic`, which is harmless against the branch `old`. Against main it deletes
/// an entry and the configuration, both of which are newer than `old`.
fn start_with_an_old_branch() -> GitHub {
    let github = GitHub::start(Sandbox::with(&[""]));
    let first_commit = github.hub().main();
    github.hub().set_tip(REPO, "old", first_commit);
    push_to_main(&github, SECOND, &entry(2, ""));
    push_to_main(&github, CONFIG, "version: 1");
    let text = entry(3, "");
    let edits = [
        (NEW, Edit::File(&text)),
        (SECOND, Edit::Delete),
        (CONFIG, Edit::Delete),
    ];
    github.hub().push_edits(FORK, "topic", &edits);
    github
}

#[test]
fn a_second_pull_request_against_an_old_branch_earns_the_commit_no_success() {
    for bases in [["old", "main"], ["main", "old"]] {
        let github = start_with_an_old_branch();
        let pulls = bases.map(|base| github.hub().open_pull_against(base, FORK, "topic"));
        let against_main = if bases[0] == "main" {
            pulls[0]
        } else {
            pulls[1]
        };

        let review = github.review(against_main);
        assert_says(&review, "(history-deleted)");
        assert_says(&review, CONFIG);
        assert_status(&github, against_main, "failure");
        let statuses = github.hub().statuses.clone();
        assert!(
            statuses.iter().all(|status| status.state == "failure"),
            "{bases:?}: {statuses:?}"
        );
        let reply = refused_merge(&github, against_main, "maintainer");
        assert_says(&reply, "was deleted");
    }
}

#[test]
fn a_pull_request_against_another_branch_gets_no_status() {
    let github = start_with_an_old_branch();
    let pull = github.hub().open_pull_against("old", FORK, "topic");
    assert_says(&github.review(pull), "no `pitfall` status");
    github.say(pull, "/pitfall check");
    assert_eq!(github.hub().status(pull), None);
}

#[test]
fn a_pull_request_against_another_branch_is_not_merged() {
    let github = start_with_an_old_branch();
    let pull = github.hub().open_pull_against("old", FORK, "topic");
    github.review(pull);
    assert_says(
        &refused_merge(&github, pull, "maintainer"),
        "only into `main`",
    );
    assert_eq!(github.hub().pull(pull).merge, None);
}

#[test]
fn a_pull_request_retargeted_to_main_brings_no_success_with_it() {
    let github = start_with_an_old_branch();
    let pull = github.hub().open_pull_against("old", FORK, "topic");
    github.review(pull);

    github.hub().retarget(pull, "main");
    assert_eq!(github.hub().status(pull), None);
    assert_says(&refused_merge(&github, pull, "maintainer"), "was deleted");
    github.say(pull, "/pitfall check");
    assert_status(&github, pull, "failure");
}
