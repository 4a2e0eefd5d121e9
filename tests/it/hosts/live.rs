//! Gemini CLI and Codex, run against a mock model.
//!
//! Each gets a scratch home, a cleared environment and a network that has only loopback.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{ERROR, FIX, application};
use crate::support::{PROJECT, Sandbox, assert_says, finish};

/// The mock's port, which is always free in a new network namespace.
const PORT: &str = "4720";

/// Writes a host's own settings in the scratch home.
fn write_at_home(sandbox: &Sandbox, path: &str, text: &str) {
    let path = sandbox.outside(path);
    std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

/// Has a host run the build, and gives the model's requests from before and after it.
fn converse(sandbox: &Sandbox, host: &str, args: &[&str]) -> [String; 2] {
    let model = format!("{PROJECT}/tests/clients/model.mjs");
    let program = format!("{PROJECT}/tests/clients/node_modules/.bin/{host}");
    let mut command = sandbox.prepare(Command::new("unshare"), &["--net", "--map-root-user"]);
    command.args(["sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"]);
    command.args(["node", &model, PORT, "sh build.sh", &program]);
    command.args(args);
    let ran = finish(command, b"").exits(0);
    let requests: [Value; 2] = serde_json::from_str(&ran.out).expect(&ran.err);
    requests.map(|request| request.to_string())
}

/// Holds that the model gets the fix, the tools and the skill once they are installed, and not before.
fn assert_install_reaches_the_model(mut sandbox: Sandbox, host: &str, args: &[&str]) {
    let binary = Path::new(env!("CARGO_BIN_EXE_pitfall"));
    let folder = binary.parent().unwrap().display();
    let inherited = std::env::var("PATH").unwrap();
    sandbox.set("PATH", &format!("{folder}:{inherited}:/usr/sbin"));
    // The skill does not name this tool, so it can only come from the server.
    let tool = "list_categories";
    let skill = "pitfall/SKILL.md";

    let [_, control] = converse(&sandbox, host, args);
    assert_says(&control, ERROR);
    for words in [FIX, tool, skill] {
        assert!(!control.contains(words), "{words} came from elsewhere");
    }

    sandbox.run(&["install", host]).exits(0);
    let [before, after] = converse(&sandbox, host, args);
    assert_says(&before, tool);
    assert_says(&before, skill);
    assert!(!before.contains(FIX));
    assert_says(&after, FIX);
}

#[test]
#[ignore = "needs Node, tests/clients/node_modules and a network namespace"]
fn gemini_cli_gives_its_model_the_fix() {
    let mut sandbox = application();
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false},
    });
    write_at_home(&sandbox, ".gemini/settings.json", &settings.to_string());
    sandbox.set("GEMINI_API_KEY", "mock");
    sandbox.set("GEMINI_CLI_TRUST_WORKSPACE", "true");
    sandbox.set(
        "GOOGLE_GEMINI_BASE_URL",
        &format!("http://127.0.0.1:{PORT}"),
    );
    let args = [
        "--approval-mode=yolo",
        "--model=gemini-2.5-flash",
        "--prompt=Build",
    ];
    assert_install_reaches_the_model(sandbox, "gemini", &args);
}

#[test]
#[ignore = "needs Node, tests/clients/node_modules and a network namespace"]
fn codex_gives_its_model_the_fix() {
    let sandbox = application();
    let project = sandbox.root();
    let settings = format!(
        r#"
        model = "mock"
        model_provider = "mock"
        check_for_update_on_startup = false

        [model_providers.mock]
        name = "mock"
        base_url = "http://127.0.0.1:{PORT}/v1"
        wire_api = "responses"

        [projects.{project:?}]
        trust_level = "trusted"
        "#
    );
    write_at_home(&sandbox, ".codex/config.toml", &settings);
    // Nobody is there to trust the hook, and the one command that runs is our own.
    let args = [
        "exec",
        "--sandbox=danger-full-access",
        "--dangerously-bypass-hook-trust",
        "Build",
    ];
    assert_install_reaches_the_model(sandbox, "codex", &args);
}
