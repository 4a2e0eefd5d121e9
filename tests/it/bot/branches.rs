//! Deleting the bot's finished branches, and reopening a pull request that has lost its own.

use insta::assert_snapshot;

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::{Sandbox, assert_says, entry, report};

const NOTES: &[(&str, Option<&str>)] = &[("notes.txt", Some("Mine"))];

/// A GitHub with so many drafts, numbered from 1.
fn start(drafts: usize) -> GitHub {
    let github = GitHub::start(Sandbox::with(&[""]));
    for concept in ["a", "b", "c", "d"].iter().take(drafts) {
        github.ingest(report(concept));
    }
    github
}

fn branch_of(github: &GitHub, pull: usize) -> String {
    github.hub().pull(pull).branch.clone()
}

/// The pull requests that have their branches.
fn with_branches(github: &GitHub, count: usize) -> Vec<usize> {
    let hub = github.hub();
    (1..=count).filter(|pull| hub.has_branch(*pull)).collect()
}

#[test]
fn a_rejected_error_stays_rejected_without_its_branch_until_it_is_reopened() {
    let github = start(1);
    let reply = github.say(1, "/pitfall set fix Wait.\n/pitfall reject It is no trap.");
    assert_says(&reply, "To undo this, comment `/pitfall reopen`.");
    let head = github.hub().head(1);
    assert!(!github.hub().has_branch(1), "the branch is left");
    assert_eq!(github.ingest(report("a"))[0]["outcome"], "rejected");
    assert_snapshot!(github.say(1, "/pitfall ready"), @"`ready`: **Not done.** This pull request is closed; comment `/pitfall reopen` first.");

    let reply = github.say(1, "/pitfall reopen\n/pitfall check");
    assert_says(&reply, "Reopened.\n\n`check`: Checked");
    let branch = branch_of(&github, 1);
    assert_eq!(github.hub().tip(REPO, &branch), Some(head));
    assert_eq!(github.ingest(report("a"))[0]["outcome"], "duplicate");
    assert_eq!(github.hub().pulls(), 1);
}

#[test]
fn a_merge_deletes_the_bot_s_branch_and_leaves_a_person_s() {
    let github = start(1);
    let files = [("pitfalls/git/new.md", Some(&*entry(2, "")))];
    let theirs = github.hub().open_pull(REPO, "pitfall/v1/mine", &files);
    github.review(theirs);
    assert_says(&github.say(theirs, "/pitfall merge"), "Merged");
    github.review(1);
    let finish = "/pitfall set root_cause It was renamed.\n/pitfall set fix Call `connect`.\n\
                  /pitfall ready\n/pitfall merge";
    assert_says(&github.say(1, finish), "Merged");
    assert_eq!(with_branches(&github, 2), [theirs]);
    assert_eq!(github.ingest(report("a"))[0]["outcome"], "known");
}

#[test]
fn a_closed_branch_stays_if_a_person_has_worked_on_it_or_builds_on_it() {
    let github = start(3);
    let [pushed, amended, base] = [1, 2, 3].map(|pull| branch_of(&github, pull));
    github.say(2, "/pitfall set fix Wait.");
    {
        let mut hub = github.hub();
        hub.push(REPO, &pushed, NOTES);
        let later =
            git2::Signature::new("A", "a@example.com", &git2::Time::new(1 << 31, 0)).unwrap();
        let commit = hub
            .git
            .find_commit(hub.head(2))
            .unwrap()
            .amend(None, None, Some(&later), None, None, None)
            .unwrap();
        hub.set_tip(REPO, &amended, commit);
        hub.push(REPO, "stacked", NOTES);
        hub.open_pull_against(&base, REPO, "stacked");
    }
    for pull in 1..=3 {
        assert_says(&github.say(pull, "/pitfall reject No."), "Closed.");
    }
    github.sweep().exits(0);
    assert_eq!(with_branches(&github, 3), [1, 2, 3]);
}

#[test]
fn the_sweep_deletes_what_was_finished_with_the_buttons() {
    let github = start(4);
    let pushed_after_merge = branch_of(&github, 3);
    {
        let mut hub = github.hub();
        hub.issue_mut(1).closed = true;
        hub.merge(2, "By hand").unwrap();
        hub.merge(3, "By hand").unwrap();
        hub.push(REPO, &pushed_after_merge, NOTES);
        hub.push(REPO, "pitfall/v1/report-half-made", NOTES);
    }
    github.sweep().exits(0);
    assert_eq!(with_branches(&github, 4), [3, 4]);
    assert!(
        github
            .hub()
            .tip(REPO, "pitfall/v1/report-half-made")
            .is_some()
    );
    assert_eq!(github.ingest(report("a"))[0]["outcome"], "rejected");
}

#[test]
fn one_sweep_looks_at_a_bounded_number_of_branches() {
    let github = start(0);
    let main = github.hub().main();
    for number in 0..70 {
        let branch = format!("pitfall/v1/report-{number}");
        github.hub().set_tip(REPO, &branch, main);
    }
    github.sweep().exits(0);
    let requests = github.requests().into_iter();
    let looks = requests.filter(|request| request.query.contains_key("head"));
    assert_eq!(looks.count(), 30);
}

#[test]
fn a_branch_that_may_not_be_deleted_fails_nothing() {
    let github = start(1);
    github.fail(
        "DELETE /git/refs",
        usize::MAX,
        Fault::new(422, "Cannot delete this branch"),
    );
    assert_says(&github.say(1, "/pitfall reject No."), "Closed.");
    github.sweep().exits(0);
    assert_eq!(with_branches(&github, 1), [1]);
}
