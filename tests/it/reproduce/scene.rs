//! Registries whose entries have reproductions.

use serde_json::Value;

use crate::support::{Sandbox, entry, text};

/// A script that shows the symptom of entry 1.
pub const SHOW: &str = "echo 'fatal: E0001 happened'";
/// A `works` block that could fail, and does not.
pub const PASS: &str = "test -d .";

/// A registry with no entry, in which the binary can find bubblewrap.
pub fn registry() -> Sandbox {
    let mut registry = Sandbox::new();
    registry.set("PATH", "/usr/bin:/bin");
    registry
}

/// A body with shell blocks, of which the empty ones are left out.
pub fn blocks(setup: &str, fails: &str, works: &str) -> String {
    let named = [("setup", setup), ("fails", fails), ("works", works)].into_iter();
    let written = named.filter(|(_, code)| !code.is_empty());
    written
        .map(|(name, code)| format!("\n```sh {name}\n{code}\n```\n"))
        .collect()
}

/// Writes the entry with this number. Its symptom in the body is made its own.
pub fn put(registry: &Sandbox, number: usize, changes: &str, body: &str) {
    let body = body.replace("E0001", &format!("E{number:04}"));
    registry.write(
        &format!("pitfalls/git/trap-{number}.md"),
        entry(number, changes) + &body,
    );
}

pub fn with(body: &str) -> Sandbox {
    let registry = registry();
    put(&registry, 1, "", body);
    registry
}

pub fn results(registry: &Sandbox, args: &[&str]) -> Vec<Value> {
    let ran = registry.run(&[&["reproduce", "--format", "json"], args].concat());
    ran.json()["results"].as_array().unwrap().clone()
}

/// Each result's outcome and reason.
pub fn outcomes(registry: &Sandbox, args: &[&str]) -> Vec<String> {
    let line = |it: &Value| {
        format!("{} {}", text(&it["outcome"]), text(&it["reason"]))
            .trim()
            .to_owned()
    };
    results(registry, args).iter().map(line).collect()
}

/// What a script prints in the sandbox.
#[track_caller]
pub fn printed(registry: &Sandbox, script: &str, args: &[&str]) -> String {
    put(registry, 1, "", &blocks("", script, ""));
    let result = results(registry, args).remove(0);
    assert_eq!(result["outcome"], "gone", "{result}");
    text(&result["output"]).to_owned()
}
