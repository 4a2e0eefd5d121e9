//! The workflows and hooks, held to what GitHub and pre-commit document.

use serde_json::{Value, json};

use crate::support::{PROJECT, Sandbox, assert_says, text};

const ACTION: &str = "acme/pitfall@0123456789012345678901234567890123456789";

fn initialised() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "--action", ACTION]).exits(0);
    sandbox
}

fn path_of(name: &str) -> String {
    format!(".github/workflows/pitfall-{name}.yml")
}

/// A workflow as `init` writes it. Its only job has its name.
fn written(name: &str) -> Value {
    serde_yaml::from_str(&initialised().read(&path_of(name))).unwrap()
}

fn own_text(path: &str) -> String {
    std::fs::read_to_string(format!("{PROJECT}/{path}")).unwrap()
}

fn own(path: &str) -> Value {
    serde_yaml::from_str(&own_text(path)).unwrap()
}

#[test]
fn each_job_that_labels_may_create_a_label_and_ask_for_the_cache() {
    for name in ["review", "bot"] {
        let permissions = &written(name)["jobs"][name]["permissions"];
        assert_eq!(permissions["issues"], "write", "{name}");
        assert_eq!(permissions["contents"], "write", "{name}");
    }
}

#[test]
fn a_receipt_that_cannot_be_kept_does_not_fail_the_run() {
    let workflow = written("bot");
    let steps = workflow["jobs"]["bot"]["steps"].as_array().unwrap();
    let upload = steps.last().unwrap();
    assert_says(text(&upload["uses"]), "upload-artifact");
    assert_eq!(upload["continue-on-error"], true);
}

#[test]
fn a_check_that_waits_for_approval_starts_no_review() {
    assert_says(
        text(&written("review")["jobs"]["review"]["if"]),
        "conclusion != 'action_required'",
    );
}

#[test]
fn the_cache_is_filled_by_a_new_pin_and_on_request_and_takes_no_input() {
    let workflow = written("cache");
    let triggers = json!({
        "push": {"paths": [".github/workflows/pitfall-*.yml"]},
        "repository_dispatch": {"types": ["pitfall-cache"]},
        "workflow_dispatch": null,
    });
    assert_eq!(workflow["on"], triggers);
    let job = &workflow["jobs"]["cache"];
    assert_eq!(job["permissions"], json!({"contents": "read"}));
    assert_eq!(job["steps"][1]["uses"], ACTION);
    assert!(!job.to_string().contains("${{"), "{job}");
    for name in ["check", "review", "bot", "pages"] {
        assert_eq!(written(name)["jobs"][name]["runs-on"], job["runs-on"]);
    }
}

#[test]
fn an_older_registry_gains_the_cache_and_is_told_how_to_renew_the_rest() {
    let sandbox = initialised();
    let init = || sandbox.run(&["init"]).exits(0);
    assert!(!init().out.contains("differ"));
    let review = path_of("review");
    let current = sandbox.read(&review);
    let older = current.replace("issues: write", "# issues: write");
    sandbox.write(&review, &older);
    sandbox.remove(&path_of("cache"));

    init().says("differ from what this release writes: pitfall-review.yml. To renew");
    assert_says(&sandbox.read(&path_of("cache")), ACTION);
    assert_eq!(sandbox.read(&review), older);

    sandbox.remove(&review);
    init();
    assert_eq!(sandbox.read(&review), current);
}

#[test]
fn init_names_what_private_repositories_need_and_ends_with_doctor() {
    let init = Sandbox::new().run(&["init"]).says("a paid plan");
    let init = init.says("Settings > Actions > General > Access");
    assert_says(init.out.lines().last().unwrap(), "`pitfall doctor");
}

#[test]
fn the_guide_stores_no_token_that_expires_and_requires_no_job_that_waits() {
    let guide = own_text("docs/workflows.md").replace('\n', " ");
    assert_says(&guide, "actions/create-github-app-token");
    assert_says(&guide, "Do not require the `Check entries` job");
}

#[test]
fn we_test_and_release_with_the_rust_that_we_name() {
    for name in ["ci", "release"] {
        let workflow = own(&format!(".github/workflows/{name}.yml"));
        let toolchain = &workflow["env"]["RUSTUP_TOOLCHAIN"];
        assert_eq!(toolchain, env!("CARGO_PKG_RUST_VERSION"), "{name}");
    }
}

#[test]
fn no_release_is_built_on_a_retired_image() {
    assert!(!own_text(".github/workflows/release.yml").contains("ubuntu-22"));
}

#[test]
fn the_hooks_run_for_a_commit_that_only_deletes() {
    let hooks = own(".pre-commit-hooks.yaml");
    assert_eq!(hooks[0]["id"], "pitfall-check");
    for hook in hooks.as_array().unwrap() {
        assert_eq!(hook["always_run"], true, "{hook}");
    }
}
