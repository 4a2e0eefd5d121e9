//! An application's repository, with registries beside it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, finish, text};

/// The symptom of entry 1, as `support::entry` writes it.
pub const ERROR: &str = "fatal: E0001 happened";
pub const FIX: &str = "Fetch more history first.";

/// A repository with no registry in it.
pub fn application() -> Sandbox {
    let mut app = Sandbox::new();
    std::fs::remove_dir_all(app.root().join("pitfalls")).unwrap();
    app.git();
    app.set("PATH", "/usr/bin:/bin");
    app
}

/// An application whose source `team` is a folder with these entries, and that folder.
pub fn with_team(changes: &[&str]) -> (Sandbox, Sandbox) {
    let (app, team) = (application(), Sandbox::with(changes));
    add(&app, "team", &folder(&team));
    (app, team)
}

#[track_caller]
pub fn add(app: &Sandbox, name: &str, location: &str) {
    app.run(&["source", "add", name, location]).exits(0);
}

pub fn folder(registry: &Sandbox) -> String {
    registry.root().display().to_string()
}

/// Commits a registry, and gives its Git address.
pub fn pushed(registry: &Sandbox) -> String {
    registry.commit();
    format!("file://{}", folder(registry))
}

/// Each strong hit, as its source and its fix.
pub fn fixes(app: &Sandbox, error: &str) -> Vec<String> {
    let found = app
        .run(&["search", "--strong", "--format", "json", error])
        .json();
    let hits = found["hits"].as_array().unwrap().iter();
    hits.map(|hit| format!("{}: {}", text(&hit["source"]), text(&hit["fix"])))
        .collect()
}

/// Runs a line of shell under `pitfall run`.
pub fn run(app: &Sandbox, line: &str) -> Ran {
    app.run(&["run", "--", "sh", "-c", line])
}

/// Runs a command that prints this error and exits 3.
pub fn fail_with(app: &Sandbox, error: &str) -> Ran {
    app.write("output.txt", format!("{error}\n"));
    run(app, "cat output.txt >&2; exit 3").exits(3)
}

/// Runs a line of shell in which `$0` is the binary.
pub fn shell(app: &Sandbox, line: &str) -> Ran {
    let args = ["-c", line, env!("CARGO_BIN_EXE_pitfall")];
    finish(app.prepare(Command::new("sh"), &args), b"")
}

/// Claude Code's event for a command that failed.
pub fn failure_event(conversation: &str, command: &str, output: &str) -> Value {
    json!({
        "session_id": conversation, "hook_event_name": "PostToolUseFailure", "tool_name": "Bash",
        "tool_input": {"command": command}, "error": format!("Exit code 1\n{output}"),
    })
}

/// The hook's reply, which is null if it says nothing. It must exit 0, and leave standard error alone.
#[track_caller]
pub fn hook(app: &Sandbox, event: &Value) -> Value {
    let ran = app.feed(&["hook"], event.to_string()).exits(0);
    assert_eq!(ran.err, "");
    if ran.out.is_empty() {
        Value::Null
    } else {
        ran.json()
    }
}

/// What the model is told in a reply of Claude Code's shape.
#[track_caller]
pub fn context(reply: &Value) -> &str {
    text(&reply["hookSpecificOutput"]["additionalContext"])
}
