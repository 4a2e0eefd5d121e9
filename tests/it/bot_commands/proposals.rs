//! The bot's own pull requests: closing its drafts, and keeping its edits up to date.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::REPO;
use crate::support::{assert_says, entry, id, report};

/// The pull requests that `start_with_two_confirmations` opens.
const CONFIRMATIONS: [usize; 2] = [3, 4];
/// The most requests that a merge may cost when it first updates its branch. It is the dearest
/// command, and two of them are for deleting the branch. Four are for a second try, since GitHub
/// refuses the first just after the push.
const MAX_CALLS: usize = 22;

/// Two people have confirmed one entry at once.
fn start_with_two_confirmations(slug: &str) -> GitHub {
    let github = start();
    let command = format!("/pitfall verify {slug}");
    let verify = |user| github.deliver(&github.comment(ISSUE, user, &command));
    assert_says(&verify("maintainer"), "Opened #3");
    assert_says(&verify("colleague"), "Opened #4");
    github
}

/// An entry's text after two confirmations that were opened at once are merged.
fn confirm_twice(slug: &str) -> String {
    let github = start_with_two_confirmations(slug);
    for pull in CONFIRMATIONS {
        assert_says(&github.say(pull, "/pitfall merge"), "Merged");
    }
    github.check_out();
    github.clone.run(&["check", "--deny-warnings"]).exits(0);
    github.clone.read(&format!("pitfalls/git/{slug}.md"))
}

/// Whether an outdated edit gets a new commit when its pull request is by this author.
fn is_planned_again(author: &str) -> bool {
    let github = start();
    github.say(ISSUE, "/pitfall refute trap-1 m1");
    github
        .hub()
        .push(REPO, "main", &[(FIRST, Some(&entry(1, "tags: [moved]")))]);
    github.hub().issue_mut(PROPOSAL).user = author.into();
    let before = github.hub().head(PROPOSAL);
    github.say(PROPOSAL, "/pitfall check");
    github.hub().head(PROPOSAL) != before
}

#[test]
fn an_unknown_entry_is_refused() {
    assert_snapshot!(
        answer(&start(), "/pitfall verify trap-9999"),
        @"`verify trap-9999`: **Not done.** No entry is called `trap-9999`; give an id, the start of one, or a file name."
    );
}

#[test]
fn a_rejection_answers_later_reports() {
    let github = start();
    github.ingest(report("a"));
    github.say(PROPOSAL, "/pitfall reject The page was fixed --> @all");
    let result = &github.ingest(report("a"))[0];
    assert_eq!(result["outcome"], "rejected");
    assert_eq!(
        result["reason"],
        "a maintainer closed its draft: `The page was fixed --> @all`"
    );
}

#[test]
fn a_duplicate_answers_later_reports() {
    let github = start();
    github.ingest(report("a"));
    github.say(PROPOSAL, "/pitfall duplicate trap-1");
    let result = &github.ingest(report("a"))[0];
    assert_eq!(result["outcome"], "known");
    assert_eq!(result["entry"]["id"], id(1));
}

#[test]
fn two_confirmations_opened_at_once_both_count() {
    let merged = confirm_twice("trap-1");
    assert_says(&merged, "verified_count: 2");
    assert_eq!(merged.matches("number: ").count(), 0, "{merged}");
}

#[test]
fn an_entry_that_lists_its_confirming_pull_requests_gets_both() {
    let merged = confirm_twice("trap-2");
    assert_says(&merged, "verified_count: 2");
    assert_eq!(merged.matches("number: ").count(), 2, "{merged}");
}

#[test]
fn a_merge_that_must_first_update_its_branch_keeps_to_the_budget_of_requests() {
    for slug in ["trap-1", "trap-2"] {
        let github = start_with_two_confirmations(slug);
        for pull in CONFIRMATIONS {
            github.calls();
            github.say(pull, "/pitfall merge");
            let calls = github.calls();
            assert!(calls.len() <= MAX_CALLS, "{calls:#?}");
        }
    }
}

#[test]
fn one_login_s_confirmation_counts_once() {
    for slug in ["trap-1", "trap-2"] {
        let github = start();
        let command = format!("/pitfall verify {slug}");
        github.say(ISSUE, &command);
        assert_says(&github.say(ISSUE, &command), "proposed already");
        github.say(PROPOSAL, "/pitfall merge");
        assert_says(&github.say(ISSUE, &command), "counts once");
    }
}

#[test]
fn an_amended_commit_of_the_bot_s_is_not_planned_again() {
    let github = start();
    github.say(ISSUE, "/pitfall retire trap-1");
    let text = text_at_head(&github, PROPOSAL, FIRST) + "\nRetired because version 4 fixed it.\n";
    let amended = {
        let mut hub = github.hub();
        let head = hub.head(PROPOSAL);
        let tree = hub.tree_with(hub.tree_of(head), &[(FIRST, Some(&text))]);
        let amended = hub.commit(tree.unwrap(), &[hub.main()], &hub.message_of(head));
        let branch = hub.pull(PROPOSAL).branch.clone();
        hub.set_tip(REPO, &branch, amended);
        hub.push(REPO, "main", &[("README.md", Some("Main has moved."))]);
        amended
    };
    github.say(PROPOSAL, "/pitfall check");
    assert_eq!(github.hub().head(PROPOSAL), amended);
}

#[test]
fn an_edit_opened_by_whoever_asked_for_it_is_planned_again() {
    assert!(is_planned_again("maintainer"), "the branch is left behind");
}

#[test]
fn a_marker_in_a_stranger_s_pull_request_leads_to_no_commit() {
    assert!(
        !is_planned_again("stranger"),
        "the bot committed in a maintainer's name"
    );
}
