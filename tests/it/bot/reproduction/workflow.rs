//! The workflow that `init --reproduce` writes.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_says};

const PATH: &str = ".github/workflows/pitfall-reproduce.yml";

fn jobs(sandbox: &Sandbox) -> Value {
    serde_yaml::from_str::<Value>(&sandbox.read(PATH)).unwrap()["jobs"].clone()
}

#[test]
fn it_is_added_only_on_request_and_also_for_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    let init = |flags: &[&str]| {
        sandbox
            .run(&[&["--root", "docs/kb", "init"], flags].concat())
            .exits(0)
    };
    init(&["--action", "acme/pitfall@v1"]);
    assert!(!sandbox.root().join(PATH).exists());
    init(&["--reproduce"]);
    assert_says(&sandbox.read(PATH), "pitfall --root docs/kb bot --prepare");
    init(&["--action", "acme/pitfall@v2"]);
    assert_eq!(sandbox.read(PATH).matches("acme/pitfall@v2").count(), 2);
}

#[test]
fn the_job_that_runs_entries_has_no_credential() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "--reproduce"]).exits(0);
    let job = &jobs(&sandbox)["run"];
    assert_eq!(job["permissions"], json!({}));
    assert!(!job.to_string().contains("${{"), "{job}");
    for step in job["steps"].as_array().unwrap() {
        let action = step["uses"].as_str();
        assert!(
            action.is_none_or(|name| name.contains("load-artifact@")),
            "{step}"
        );
    }
}

/// The workflow's own scripts carry the entries from the first job to the sandbox.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs bubblewrap"]
fn its_scripts_reproduce_a_pull_request_and_the_default_branch() {
    use super::scene::*;
    use crate::support::{finish, text};

    let github = with_pull();
    let jobs = jobs(&github.clone);
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_pitfall"));
    let temporary = github.clone.outside("");
    let comment = github.comment(PULL, "maintainer", "/pitfall reproduce");
    for (name, event) in [("issue_comment", comment), ("schedule", json!({}))] {
        let commit = prepare(&github, name, &event).unwrap();
        for step in [&jobs["prepare"]["steps"][3], &jobs["run"]["steps"][2]] {
            // Compressing a debug build takes a long time.
            let script = text(&step["run"])
                .replace("-czf", "-cf")
                .replace("-xzf", "-xf");
            let bash = std::process::Command::new("/bin/bash");
            let mut command = github.clone.prepare(bash, &["-ec", &script]);
            command
                .current_dir(&temporary)
                .env(
                    "PATH",
                    format!("{}:/usr/bin:/bin", binary.parent().unwrap().display()),
                )
                .env("RUNNER_TEMP", &temporary)
                .env("GITHUB_OUTPUT", github.clone.outside("output"))
                .env("GITHUB_EVENT_NAME", name);
            finish(command, b"").exits(0);
        }
        assert_says(
            &github.clone.read("../output"),
            &format!("commit={commit}\n"),
        );
        let result = github.clone.read("../result.json");
        assert_eq!(result.matches("\"outcome\"").count(), 1, "{result}");
        report(&github, name, &event, &commit, Some(&result)).exits(0);
        std::fs::remove_dir_all(github.clone.outside("head")).unwrap();
    }
    assert_says(&said(&github, "review"), "and the fix clears it.");
    assert_eq!(github.hub().issue(2).title, "Refresh 1 entry");
}
