//! The merges that GitHub declines: for a moment, by one method, or for good.

use super::scene::*;
use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::{FORK, REPO};
use crate::support::{assert_says, entry, report, without_commits};

const DRAFT: usize = 2;
const MERGE: &str = "/pitfall merge";
const REBASE: &str = "bot: {merge_method: rebase}";

fn start_with_draft(config: &str) -> GitHub {
    let github = start(config);
    github.open_issue(&report("a").to_string());
    github
}

fn finish_and_merge(github: &GitHub) -> String {
    github.say(DRAFT, &format!("{FINISH}\n{MERGE}"))
}

/// The method of each merge that was asked for.
fn methods(github: &GitHub) -> Vec<String> {
    let requests = github.requests();
    let methods = requests
        .iter()
        .filter_map(|request| request.body["merge_method"].as_str());
    methods.map(str::to_owned).collect()
}

#[test]
fn a_merge_just_after_the_bot_s_push_waits_until_github_knows_that_it_can() {
    let github = start_with_draft("");
    github.hub().lag = 6;
    assert_says(&finish_and_merge(&github), "Merged");
}

#[test]
fn every_wording_of_github_s_lag_is_waited_out_for_a_fork_too() {
    let wordings = [
        (
            409,
            "Head branch is out of date. Review and try the merge again.",
        ),
        (
            405,
            "Base branch was modified. Review and try the merge again.",
        ),
        (405, "Pull Request is not mergeable"),
    ];
    for (status, message) in wordings {
        let github = start("");
        let pull = github
            .hub()
            .open_pull(FORK, "topic", &[(NEW, Some(&entry(2, "")))]);
        github.review(pull);
        github.fail("PUT /pulls/1/merge", 4, Fault::new(status, message));
        assert_says(&github.say(pull, MERGE), "Merged");
    }
}

#[test]
fn a_lag_that_does_not_end_is_not_blamed_on_the_branch() {
    let github = start_with_draft("");
    github.hub().lag = usize::MAX;
    assert_says(
        &finish_and_merge(&github),
        "comment `/pitfall merge` again in a minute",
    );
    assert_says(&github.say(DRAFT, MERGE), "Merged");
}

#[test]
fn a_default_branch_that_moves_during_the_wait_is_checked_against() {
    let github = start("");
    let pull = reviewed_pull(&github);
    let mut has_refused = false;
    github.meddle(move |call, hub| {
        if !call.starts_with("PUT") || std::mem::replace(&mut has_refused, true) {
            return None;
        }
        hub.push(
            REPO,
            "main",
            &[("pitfalls/git/same-id.md", Some(&entry(2, "")))],
        );
        Some(Fault::new(405, "Pull Request is not mergeable"))
    });
    assert_says(&github.say(pull, MERGE), "has this id too");
    assert_eq!(github.hub().pull(pull).merge, None);
}

#[test]
fn a_real_conflict_is_not_waited_for() {
    let github = start("");
    let pull = github
        .hub()
        .open_pull(REPO, "topic", &[("README.md", Some("Ours"))]);
    github
        .hub()
        .push(REPO, "main", &[("README.md", Some("Theirs"))]);
    let head = github.hub().head(pull);
    assert_says(
        &github.say(pull, &format!("{MERGE} {head}")),
        "is not mergeable",
    );
    assert_eq!(methods(&github), ["squash"]);
}

#[test]
fn both_of_two_confirmations_are_merged_where_the_method_is_rebase() {
    let github = start(REBASE);
    let issue = github.open_issue("It happened again.");
    github.say(issue, "/pitfall verify trap-1");
    github.deliver(&github.comment(issue, "colleague", "/pitfall verify trap-1"));
    assert_says(&github.say(2, MERGE), "Merged");
    assert_eq!(methods(&github).last().unwrap(), "rebase");
    assert_says(&github.say(3, MERGE), "Merged");
    assert_eq!(methods(&github).last().unwrap(), "squash");
    let hub = github.hub();
    let text = &hub.entries(hub.main())["pitfalls/git/trap-1.md"];
    assert_says(text, "maintainer");
    assert_says(text, "colleague");
}

#[test]
fn a_person_s_commits_are_not_squashed_where_the_method_is_rebase() {
    let github = start(REBASE);
    let pull = reviewed_pull(&github);
    {
        let mut hub = github.hub();
        let main = hub.push(REPO, "main", &[("README.md", Some("Newer"))]);
        let merge = hub.commit(
            hub.merged_tree(pull).unwrap(),
            &[hub.head(pull), main],
            "Merge",
        );
        hub.set_tip(REPO, "topic", merge);
    }
    github.review(pull);
    insta::assert_snapshot!(github.say(pull, MERGE), @"`merge`: **Not done.** Could not merge the pull request: GitHub answered 405 (This branch can't be rebased); rebase the branch onto the default branch, and push it.");
    assert_eq!(methods(&github), ["rebase"]);
}

#[test]
fn a_change_to_a_workflow_is_left_to_a_person() {
    let github = start("");
    let pull = github
        .hub()
        .open_pull(REPO, "topic", &[(WORKFLOW, Some("on: push"))]);
    let head = github.hub().head(pull);
    let reply = github.say(pull, &format!("{MERGE} {head}"));
    insta::assert_snapshot!(without_commits(&reply), @"`merge COMMIT`: **Not done.** This changes a workflow, which GitHub does not let the bot's token do; merge it from the pull request's page.");
}

#[test]
fn the_bot_s_own_commits_pass_where_signatures_are_required() {
    let github = start_with_draft("");
    github.hub().requires_signatures = true;
    assert_says(&finish_and_merge(&github), "Merged");
}

#[test]
fn what_required_signatures_stop_is_explained() {
    let refusal = |config| {
        let github = start(config);
        github.hub().requires_signatures = true;
        github.say(reviewed_pull(&github), MERGE)
    };
    insta::assert_snapshot!(refusal(""), @"`merge`: **Not done.** Could not merge the pull request: GitHub answered 405 (Repository rule violations found Commits must have verified signatures.); sign the commits and push them again (GitHub signs the bot's own, unless it uses a personal token).");
    insta::assert_snapshot!(refusal(REBASE), @"`merge`: **Not done.** Could not merge the pull request: GitHub answered 405 (Base branch requires signed commits. Rebase merges cannot be automatically signed by GitHub); set `bot.merge_method: squash` in `.github/pitfall.yml`.");
}

#[test]
fn a_compared_file_needs_no_id() {
    let github = start("");
    github.hub().omits_compared_ids = true;
    let pull = reviewed_pull(&github);
    assert_says(&github.hub().said(pull, "review").concat(), "Passes");
    assert_says(&github.say(pull, MERGE), "Merged");
}
