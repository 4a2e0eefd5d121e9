//! `pitfall doctor`, on a repository that is set up well and on each way of getting that wrong.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::fake_github::{Fault, GitHub};
use crate::support::hub::REPO;
use crate::support::{Ran, Sandbox, assert_says, text};

const ACTION: &str = "example/pitfall@0000000000000000000000000000000000000001";
const RULES: &str = "rules/branches/main";

/// A GitHub with what `init` writes, changed by `prepare`, and an administrator's token.
fn start_with(prepare: impl FnOnce(&Sandbox)) -> GitHub {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    sandbox.run(&["init", "--action", ACTION]).exits(0);
    prepare(&sandbox);
    let mut github = GitHub::start(sandbox);
    github.clone.set("GITHUB_TOKEN", "personal-token");
    github
}

fn start() -> GitHub {
    start_with(|_| {})
}

fn replace(sandbox: &Sandbox, workflow: &str, old: &str, new: &str) {
    let path = format!(".github/workflows/pitfall-{workflow}.yml");
    assert_says(&sandbox.read(&path), old);
    sandbox.write(&path, sandbox.read(&path).replace(old, new));
}

fn doctor(github: &GitHub) -> Ran {
    github.clone.run(&["doctor", "--repo", REPO])
}

/// Each check that did not come out well, as a line.
fn remarks(github: &GitHub) -> String {
    let found = github
        .clone
        .run(&["doctor", "--repo", REPO, "--format", "json"])
        .json();
    let checks = found["checks"].as_array().unwrap().iter();
    let line = |check: &Value| {
        let [state, message, fix] = ["state", "message", "fix"].map(|key| text(&check[key]));
        format!("{state}: {message} {fix}\n")
    };
    checks
        .filter(|check| check["state"] != "ok")
        .map(line)
        .collect()
}

fn requiring(contexts: &[&str]) -> Value {
    let checks: Value = contexts
        .iter()
        .map(|name| json!({"context": name}))
        .collect();
    json!({"type": "required_status_checks", "parameters": {"required_status_checks": checks}})
}

#[test]
fn a_repository_that_follows_the_guide_passes_and_nothing_is_written() {
    let github = start();
    assert_snapshot!(doctor(&github).exits(0).out);
    let requests = github.requests();
    let is_query = |body: &Value| {
        body["query"]
            .as_str()
            .is_some_and(|query| query.starts_with("query"))
    };
    assert!(
        requests
            .iter()
            .all(|request| request.method == "GET" || is_query(&request.body))
    );
}

#[test]
fn each_wrong_setting_is_named_with_its_fix() {
    let github = start();
    let mut transcript = String::new();
    for (route, value) in [
        (
            "",
            json!({"has_issues": false, "archived": true, "allow_squash_merge": false}),
        ),
        ("", json!({"private": true, "full_name": "acme/traps"})),
        ("actions/permissions", json!({"enabled": false})),
        (
            "actions/permissions",
            json!({"enabled": true, "allowed_actions": "local_only"}),
        ),
        (
            "actions/permissions/workflow",
            json!({"can_approve_pull_request_reviews": false}),
        ),
        (
            "actions/workflows/pitfall-bot.yml",
            json!({"state": "disabled_inactivity"}),
        ),
        ("pages", json!({"build_type": "legacy"})),
        (RULES, json!([])),
        (RULES, json!([requiring(&["Check entries"])])),
        (
            RULES,
            json!([requiring(&["pitfall"]), {"type": "merge_queue"}]),
        ),
        (
            RULES,
            json!([requiring(&["pitfall"]), {"type": "pull_request", "parameters": {
                "required_approving_review_count": 1, "allowed_merge_methods": ["merge"],
            }}]),
        ),
    ] {
        github.hub().settings = [(route.to_owned(), value.clone())].into();
        transcript += &format!("/{route} {value}\n{}\n", remarks(&github));
    }
    assert_snapshot!(transcript);
}

#[test]
fn each_wrong_file_is_named_with_its_fix() {
    let github = start_with(|sandbox| {
        sandbox.write(
            ".github/pitfall.yml",
            "version: 1\nintake: {max_drafts: 3}\n",
        );
        replace(sandbox, "check", "name: pitfall check", "name: entries");
        replace(
            sandbox,
            "check",
            "  pull_request:\n",
            "  pull_request:\n    paths: [pitfalls]\n",
        );
        replace(sandbox, "bot", "issues: write", "issues: read");
        replace(sandbox, "bot", "  schedule:", "  was_scheduled:");
        replace(sandbox, "review", ACTION, "example/pitfall@main");
        replace(sandbox, "pages", "jobs:", "jobs: [");
    });
    assert_snapshot!(doctor(&github).exits(1).out);
}

#[test]
fn a_repository_without_a_registry_is_told_how_to_get_one() {
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.root().join("pitfalls")).unwrap();
    sandbox.write("README.md", "A shop.");
    let github = GitHub::start(sandbox);
    let remarks = remarks(&github);
    assert_says(
        &remarks,
        "There is no folder `pitfalls` on `main`. Run `pitfall init`",
    );
    assert_says(&remarks, "pitfall-bot.yml is not on the default branch");
    assert_says(&remarks, "nothing posts it");
}

#[test]
fn what_a_token_may_not_see_is_neither_passed_nor_failed() {
    let mut github = start();
    github.clone.set("GITHUB_TOKEN", "bot-token");
    github.fail("GET /rules", 1, Fault::new(403, "Upgrade to GitHub Pro"));
    let ran = doctor(&github)
        .exits(0)
        .says("Only an administrator's token");
    ran.says("only on a paid plan");
}

#[test]
fn classic_protection_counts_and_so_does_a_token_of_the_bot_s_own() {
    let github =
        start_with(|sandbox| replace(sandbox, "bot", "github.token", "steps.app.outputs.token"));
    let checks = json!({"enforcement_level": "everyone", "contexts": ["Check entries"]});
    github.hub().settings = [
        (RULES, json!([])),
        (
            "branches/main",
            json!({"protection": {"required_status_checks": checks}}),
        ),
        (
            "actions/permissions/workflow",
            json!({"can_approve_pull_request_reviews": false}),
        ),
    ]
    .map(|(route, value)| (route.to_owned(), value))
    .into();
    assert_eq!(remarks(&github), "");
}

#[test]
fn rebasing_needs_squashing_too() {
    let github =
        start_with(|sandbox| sandbox.write(".github/pitfall.yml", "bot: {merge_method: rebase}"));
    assert_eq!(remarks(&github), "");
    github.hub().settings = [(String::new(), json!({"allow_squash_merge": false}))].into();
    assert_says(&remarks(&github), "squashing is off");
}

#[test]
fn the_repository_is_that_of_the_clone() {
    let github = start();
    github.clone.run(&["doctor"]).exits(2).says("give --repo");
    let git = github.clone.git();
    for address in [
        "git@github.example:acme/registry.git",
        "https://me:hunter2@github.example/acme/registry/",
    ] {
        git.remote_set_url("origin", address).unwrap();
        github
            .clone
            .run(&["doctor"])
            .exits(0)
            .says("acme/registry: 0 problems");
    }
}

#[test]
fn a_bad_token_stops_it_and_is_not_shown() {
    let mut github = start();
    github.clone.set("GITHUB_TOKEN", "a-token-that-expired");
    let ran = doctor(&github).exits(2).says("expired");
    assert!(!ran.err.contains("a-token-that"), "{}", ran.err);
}

#[test]
fn the_workflow_for_reproductions_is_examined_and_passes() {
    let github = start_with(|sandbox| {
        sandbox.run(&["init", "--reproduce"]).exits(0);
    });
    doctor(&github)
        .exits(0)
        .says("pitfall-reproduce.yml has its triggers and permissions");
    assert_eq!(remarks(&github), remarks(&start()));
}
