//! `init` in a folder.

use super::scene::*;
use crate::support::fake_github::GitHub;
use crate::support::{Ran, Sandbox, assert_says, finish, report};

const ACTION: &str = "acme/pitfall@0123456789012345678901234567890123456789";

fn init(sandbox: &Sandbox, folder: &str) -> Ran {
    sandbox.run(&[&format!("--root={folder}"), "init", "--action", ACTION])
}

fn workflow(sandbox: &Sandbox, name: &str) -> String {
    sandbox.read(&format!(".github/workflows/pitfall-{name}.yml"))
}

#[test]
fn what_github_reads_goes_to_the_top_and_the_bot_then_drafts_in_the_folder() {
    let sandbox = project();
    insta::assert_snapshot!(init(&sandbox, "docs/kb").exits(0).out);
    for name in ["check", "review", "bot"] {
        assert_says(&workflow(&sandbox, name), "run: pitfall --root docs/kb bot");
    }
    let github = GitHub::start(sandbox);
    let issue = github.open_missed_issue("stranger", report("a"));
    let payload = serde_json::json!({"action": "opened", "issue": github.hub().issue_json(issue)});
    github
        .event("issues", payload, &["--root", "docs/kb"])
        .exits(0);
    assert_drafts_in_the_folder(&github, issue + 1);
}

#[test]
fn run_inside_the_folder_it_does_the_same() {
    let sandbox = project();
    sandbox.write("docs/kb/notes.txt", "");
    let mut command = sandbox.command(&["init", "--action", ACTION]);
    command.current_dir(sandbox.root().join("docs/kb"));
    assert_eq!(finish(command, b"").out, init(&project(), "docs/kb").out);
}

#[test]
fn the_site_can_be_added_later() {
    let sandbox = project();
    init(&sandbox, "team docs").exits(0);
    sandbox
        .run(&["--root", "team docs", "init", "--pages"])
        .exits(0)
        .says("can be public");
    let pages = workflow(&sandbox, "pages");
    assert_says(&pages, &format!("uses: {ACTION}"));
    assert_says(&pages, "run: pitfall --root 'team docs' build");
    let parsed: serde_json::Value = serde_yaml::from_str(&pages).unwrap();
    assert_eq!(parsed["on"]["push"]["paths"][0], "team docs/**");
}

/// Holds that `init` refuses a folder, and leaves the work tree as it was.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, folder: &str, why: &str) {
    sandbox.commit();
    assert_ne!(init(sandbox, folder).says(why).code, 0);
    assert_eq!(sandbox.git().statuses(None).unwrap().len(), 0, "{folder}");
}

#[test]
fn an_unfit_folder_is_refused_before_anything_is_written() {
    let sandbox = project();
    sandbox.write(".gitignore", "/build\n");
    for (folder, why) in [
        ("docs/$HOME", "cannot name the folder"),
        ("-kb", "cannot name the folder"),
        ("docs/pitfalls", "one folder up"),
        ("build/kb", "ignores `build/kb/pitfalls`"),
        ("README.md/kb", "is not a folder"),
        ("new/../kb", "without `..`"),
    ] {
        assert_refused(&sandbox, folder, why);
    }
    sandbox.write(".github/ISSUE_TEMPLATE", "An old kind of template.");
    assert_refused(&sandbox, "docs/kb", "needs a folder there");
}

#[test]
fn a_second_registry_is_refused() {
    for (first, second) in [("docs/kb", "."), (".", "docs/kb"), ("docs/kb", "docs")] {
        let sandbox = project();
        init(&sandbox, first).exits(0);
        assert_refused(&sandbox, second, "for a registry in another folder");
    }
}
