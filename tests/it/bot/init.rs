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
    sandbox.run(&["init", "--reproduce"]).exits(0);
    for file in [
        ".github/workflows/pitfall-reproduce.yml",
        ".github/workflows/pitfall-check.yml",
        ".github/workflows/pitfall-review.yml",
        ".github/workflows/pitfall-bot.yml",
        ".github/workflows/pitfall-cache.yml",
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
fn without_an_action_it_says_how_to_give_one() {
    Sandbox::new()
        .run(&["init"])
        .exits(0)
        .says("Run `pitfall init --action OWNER/REPO@COMMIT`");
}

#[test]
fn a_later_action_replaces_pitfall_s_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init"]).exits(0);
    let path = ".github/workflows/pitfall-check.yml";
    let edited = sandbox.read(path) + "      - uses: acme/notify@v2 # ours\r\n";
    sandbox.write(path, &edited);
    let placeholder = format!("OWNER/pitfall@{:040}", 0);
    for action in ["acme/pitfall@v1", "other/traps@v1", "other/traps@v2"] {
        let init = sandbox.run(&["init", "--action", action]).exits(0);
        init.says(&format!("updated {path}"));
        assert_eq!(sandbox.read(path), edited.replace(&placeholder, action));
    }
    sandbox
        .run(&["init", "--action", "acme/pitfall@v1"])
        .says(&format!(
            "In {path}, get pitfall with `uses: acme/pitfall@v1`"
        ));
}

#[test]
fn an_origin_is_the_only_one_that_reports_are_taken_about() {
    for (origin, outcome) in [
        ("https://docs.example.com/guide", "drafted"),
        ("https://other.example.com", "skipped"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&["init", "--origin", origin]).exits(0);
        let results = sandbox.ingest(report("a"), &["--dry-run"]);
        assert_eq!(results[0]["outcome"], outcome);
    }
}

#[test]
fn a_choice_that_a_kept_file_does_not_follow_is_pointed_out() {
    let sandbox = initialised();
    assert!(!init(&sandbox).out.contains("add https"));
    let other = "https://other.example.com";
    sandbox
        .run(&["init", "--endpoint", other, "--origin", other])
        .says("add https://other.example.com to `intake.origins`")
        .says(".breadcrumb.json was there already");
}

/// stumblestack's scripts read every Markdown file under `pitfalls/` as an entry.
#[test]
fn no_markdown_is_written_among_the_entries() {
    let names = |sandbox: &Sandbox| -> Vec<_> {
        sandbox.remove("pitfalls/README.md");
        init(sandbox);
        let children = std::fs::read_dir(sandbox.root().join("pitfalls")).unwrap();
        children.map(|child| child.unwrap().file_name()).collect()
    };
    assert_eq!(names(&Sandbox::new()), [".gitkeep"]);
    assert_eq!(names(&Sandbox::with(&[""])), ["git"]);
}

#[test]
fn a_repository_s_own_guide_template_and_site_are_not_hidden() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/contributing.rst", "Ours.");
    sandbox.write("PULL_REQUEST_TEMPLATE.md", "Ours.");
    sandbox.write(
        ".github/workflows/site.yml",
        "- uses: actions/deploy-pages@v5",
    );
    init(&sandbox)
        .says("kept    docs/contributing.rst")
        .says("--pages");
    for path in [
        "CONTRIBUTING.md",
        ".github/pull_request_template.md",
        ".github/workflows/pitfall-pages.yml",
    ] {
        assert!(!sandbox.root().join(path).exists(), "{path}");
    }
}

#[test]
fn an_action_at_a_short_commit_gets_a_warning() {
    Sandbox::new()
        .run(&["init", "--action", "a/b@8aa5c3c"])
        .says("all 40 digits");
}
