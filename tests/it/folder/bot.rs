//! The bot, for a registry in a folder.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::hub::{Edit, FORK, REPO};
use crate::support::{assert_says, entry, report};

/// The number of the draft that the first issue gets.
const DRAFT: usize = 2;

fn open_from_fork(github: &GitHub, files: &[(&str, Option<&str>)]) -> usize {
    github.hub().open_pull(FORK, "topic", files)
}

fn status(github: &GitHub, pull: usize) -> String {
    github.hub().status(pull).unwrap()
}

#[test]
fn a_report_becomes_a_merged_entry_that_answers_the_next() {
    let github = start();
    let before = github.hub().main();
    github.open_issue(&report("client_setup").to_string());
    assert_drafts_in_the_folder(&github, DRAFT);
    github.say(DRAFT, "/pitfall set root_cause Version 3 renamed it.");
    github.say(DRAFT, "/pitfall set fix Call `connect`.");
    github.say(DRAFT, "/pitfall set category git");
    github.say(DRAFT, "/pitfall ready");
    assert_says(&github.say(DRAFT, "/pitfall merge"), "Merged");

    let main = github.hub().main();
    let paths = changed_paths(&github.hub().git, before, main);
    assert_eq!(paths.len(), 1, "{paths:?}");
    assert!(paths[0].starts_with("docs/kb/pitfalls/git/"), "{paths:?}");

    let issue = github.open_issue(&report("client_setup").to_string());
    let answer = github.hub().said(issue, "intake").concat();
    assert_says(&answer, "Call `connect`.");
    assert_says(&answer, &format!("/blob/{main}/{}", paths[0]));
}

#[test]
fn a_broken_entry_fails_with_a_link_to_its_line() {
    let github = start();
    let pull = open_from_fork(&github, &[(NEW, Some(&entry(3, "fix: TODO")))]);
    let review = github.review(pull);
    let head = github.hub().head(pull);
    assert_says(&review, &format!("/blob/{head}/{NEW}?plain=1#L9"));
    assert_eq!(status(&github, pull), "failure");
}

#[test]
fn the_patch_for_a_fork_applies_at_the_top() {
    let github = start();
    let pull = open_from_fork(&github, &[(NEW, Some(&entry(3, "")))]);
    let reply = github.say(pull, "/pitfall set fix Fetch it all.");
    assert_says(&reply, &format!("--- a/{NEW}\n+++ b/{NEW}\n"));
}

#[test]
fn an_edit_of_a_merged_entry_is_brought_up_to_date_and_merged_in_place() {
    let github = start();
    let issue = github.open_issue("A question.");
    github.say(issue, "/pitfall verify trap-1");
    let code = [("src/main.rs", Some("fn main() { work() }"))];
    let before = github.hub().push(REPO, "main", &code);
    assert_says(&github.say(issue + 1, "/pitfall merge"), "Merged");
    let hub = github.hub();
    assert_eq!(changed_paths(&hub.git, before, hub.main()), [FIRST]);
}

#[test]
fn the_sweep_links_to_stale_entries() {
    let github = start();
    github.sweep().exits(0);
    assert_says(&github.hub().issue(1).body, &format!("/blob/HEAD/{FIRST}"));
}

#[test]
fn a_triager_merges_entries_and_nothing_outside_the_folder() {
    let text = entry(3, "");
    for (path, named) in [
        ("README.md", "`/README.md`"),
        ("src/main.rs", "`/src/`"),
        ("docs/guide.md", "`/docs/guide.md`"),
        ("docs/kb-old/pitfalls/git/new.md", "`/docs/kb-old/`"),
        ("pitfalls/git/new.md", "`/pitfalls/`"),
    ] {
        let github = GitHub::start(with_registry("bot: {commands: {merge: triage}}"));
        let merge = |pull| {
            github.review(pull);
            github.deliver(&github.comment(pull, "triager", "/pitfall merge"))
        };
        let pull = open_from_fork(&github, &[(NEW, Some(&text)), (path, Some(&text))]);
        let reply = merge(pull);
        assert_says(&reply, "Not done");
        assert_says(&reply, named);

        let pull = github.hub().open_pull(FORK, "alone", &[(NEW, Some(&text))]);
        assert_says(&merge(pull), "Merged");
    }
}

#[test]
fn a_folder_on_the_way_replaced_by_a_link_fails() {
    let github = start();
    let link = [("docs", Edit::Symlink("src"))];
    github.hub().push_edits(FORK, "topic", &link);
    let pull = github.hub().open_pull_against("main", FORK, "topic");
    github.review(pull);
    assert_eq!(status(&github, pull), "failure");
}

#[test]
fn the_size_of_the_rest_of_the_repository_costs_no_request() {
    let requests_with = |other_files: usize| {
        let github = start();
        make_large(&github);
        let text = entry(3, "fix: TODO");
        let paths: Vec<String> = (0..other_files).map(|n| format!("app/{n}/a.rs")).collect();
        let mut files: Vec<_> = paths.iter().map(|path| (&**path, Some("code"))).collect();
        files.push((NEW, Some(&text)));
        let pull = open_from_fork(&github, &files);
        github.review(pull);
        assert_eq!(status(&github, pull), "failure");
        github.calls().len()
    };
    assert_eq!(requests_with(2000), requests_with(0));
}
