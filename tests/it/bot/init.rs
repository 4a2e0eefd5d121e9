//! `init`, which writes the bot's workflows and configuration.

use crate::support::{PROJECT, Ran, Sandbox, assert_says, report};

/// Runs `init` as this project's own repository does.
fn init(sandbox: &Sandbox) -> Ran {
    let args = [
        "init",
        "--action",
        "./",
        "--endpoint",
        "https://reports.example.com/",
        "--origin",
        "https://docs.example.com",
    ];
    sandbox.run(&args).exits(0)
}

fn initialised() -> Sandbox {
    let sandbox = Sandbox::new();
    init(&sandbox);
    sandbox
}

#[test]
fn a_file_that_is_there_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("CONTRIBUTING.md", "Ours.");
    insta::assert_snapshot!(init(&sandbox).out);
    assert_eq!(sandbox.read("CONTRIBUTING.md"), "Ours.");
}

#[test]
fn a_new_registry_passes_the_check() {
    initialised().run(&["check"]).exits(0);
}

#[test]
fn our_own_workflows_are_the_ones_that_it_writes() {
    let sandbox = initialised();
    for file in [
        ".github/workflows/pitfall-check.yml",
        ".github/workflows/pitfall-review.yml",
        ".github/workflows/pitfall-bot.yml",
        ".github/workflows/pitfall-pages.yml",
        ".github/ISSUE_TEMPLATE/pitfall-report.yml",
    ] {
        let ours = std::fs::read_to_string(format!("{PROJECT}/{file}")).unwrap();
        assert_eq!(sandbox.read(file), ours, "{file}");
    }
}

/// A filter on the comment's start, or on its whole text, would miss a command after a greeting
/// or before a CRLF.
#[test]
fn the_workflow_runs_for_a_command_anywhere_in_a_comment() {
    assert_says(
        &initialised().read(".github/workflows/pitfall-bot.yml"),
        "contains(github.event.comment.body, '/pitfall')",
    );
}

#[test]
fn stating_the_commented_settings_changes_no_draft() {
    let sandbox = initialised();
    sandbox.put(1, "");
    sandbox.commit();
    let before = sandbox.ingest(report("a"), &["--dry-run"]);
    let commented = sandbox.read(".github/pitfall.yml");
    let settings = commented.lines().skip(2);
    let stated: Vec<&str> = settings.map(|line| line.trim_start_matches("# ")).collect();
    sandbox.write(".github/pitfall.yml", stated.join("\n"));
    assert_eq!(sandbox.ingest(report("a"), &["--dry-run"]), before);
}

#[test]
fn the_endpoint_is_the_well_known_path_of_the_given_host() {
    for (given, host) in [
        ("https://reports.example.com/", "reports.example.com"),
        ("https://example.com/reports", "example.com"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&["init", "--endpoint", given]).exits(0);
        let endpoint = format!("https://{host}/.well-known/breadcrumb");
        assert_says(&sandbox.read(".breadcrumb.json"), &endpoint);
    }
}

#[test]
fn the_site_is_built_from_main_though_another_branch_is_checked_out() {
    let sandbox = Sandbox::new();
    let head = sandbox.commit().parse().unwrap();
    let git = sandbox.git();
    git.branch("set-up", &git.find_commit(head).unwrap(), false)
        .unwrap();
    git.set_head("refs/heads/set-up").unwrap();
    sandbox.run(&["init"]).exits(0);
    assert_says(
        &sandbox.read(".github/workflows/pitfall-pages.yml"),
        "[\"main\"]",
    );
}

#[test]
fn without_an_action_it_says_what_to_replace() {
    Sandbox::new()
        .run(&["init"])
        .exits(0)
        .says("replace OWNER/pitfall@");
}

#[test]
fn a_placeholder_left_by_an_earlier_run_is_pointed_out() {
    let sandbox = Sandbox::new();
    let action = format!("a/b@{}", sandbox.commit());
    sandbox.run(&["init"]).exits(0);
    sandbox
        .run(&["init", "--action", &action])
        .exits(0)
        .says("replace OWNER/pitfall@000");
}

#[test]
fn workflows_below_the_top_of_the_repository_get_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox
        .run(&["--root", "sub", "init"])
        .says("only at the top");
}

#[test]
fn an_action_at_a_short_commit_gets_a_warning() {
    Sandbox::new()
        .run(&["init", "--action", "a/b@8aa5c3c"])
        .says("all 40 digits");
}
