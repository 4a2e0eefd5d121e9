//! `pitfall install`, in scratch projects and homes.

mod edits;
#[cfg(unix)]
mod unix;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, finish};

const HOSTS: [&str; 5] = ["claude-code", "codex", "gemini", "cursor", "copilot"];
const SKILL: &str = ".agents/skills/pitfall/SKILL.md";

/// An application's repository, with no registry in it.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.root().join("pitfalls")).unwrap();
    std::fs::create_dir(sandbox.root().join(".git")).unwrap();
    sandbox
}

/// A sandbox whose root is the home folder.
fn home() -> Sandbox {
    let mut sandbox = project();
    let root = sandbox.root();
    sandbox.set("HOME", root.to_str().unwrap());
    sandbox.set("USERPROFILE", root.to_str().unwrap());
    sandbox
}

fn install(sandbox: &Sandbox, hosts: &[&str], flags: &[&str]) -> Ran {
    sandbox.run(&[&["install"], hosts, flags].concat())
}

/// Every file under the root with its bytes, and every folder with `None`.
fn tree(sandbox: &Sandbox) -> BTreeMap<String, Option<Vec<u8>>> {
    let root = sandbox.root();
    let describe = |path: &Path| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), std::fs::read(path).ok())
    };
    let walk = walkdir::WalkDir::new(&root).into_iter();
    walk.map(|found| describe(found.unwrap().path())).collect()
}

fn file_names(sandbox: &Sandbox) -> Vec<String> {
    let mut files = tree(sandbox);
    files.retain(|_, bytes| bytes.is_some());
    files.into_keys().collect()
}

fn page(sandbox: &Sandbox, ran: Ran) -> String {
    let root = sandbox.root().canonicalize().unwrap();
    ran.exits(0).out.replace(root.to_str().unwrap(), "PROJECT")
}

fn server_args(sandbox: &Sandbox) -> Value {
    let settings: Value = serde_json::from_str(&sandbox.read(".mcp.json")).unwrap();
    settings["mcpServers"]["pitfall"]["args"].clone()
}

#[test]
fn every_host_is_set_up_and_taken_down() {
    let sandbox = project();
    let before = tree(&sandbox);
    let flags = ["--allow-writes", "--repo", "acme/kb"];
    let mut story = page(&sandbox, install(&sandbox, &HOSTS, &flags));
    for name in file_names(&sandbox) {
        if !name.ends_with("SKILL.md") {
            story += &format!("\n== {name}\n{}", sandbox.read(&name));
        }
    }
    let installed = tree(&sandbox);
    let again = install(&sandbox, &HOSTS, &flags).exits(0);
    assert!(!again.out.contains("updated"), "{}", again.out);
    assert_eq!(tree(&sandbox), installed);

    story += "\n== --uninstall\n";
    story += &page(&sandbox, install(&sandbox, &HOSTS, &["--uninstall"]));
    assert_eq!(tree(&sandbox), before);
    insta::assert_snapshot!(story);
    let again = install(&sandbox, &HOSTS, &["--uninstall"]);
    again.exits(0).says("nothing to remove");
}

#[test]
fn a_dry_run_reports_the_same_and_writes_nothing() {
    let sandbox = project();
    for flags in [&["--format=json"][..], &["--format=json", "--uninstall"]] {
        let before = tree(&sandbox);
        let dry = install(&sandbox, &HOSTS, &[flags, &["--dry-run"]].concat());
        assert_eq!(tree(&sandbox), before);
        let real = install(&sandbox, &HOSTS, flags);
        assert_ne!(tree(&sandbox), before);
        assert_eq!(dry.json()["files"], real.json()["files"]);
    }
}

#[test]
fn a_subfolder_installs_at_the_top_of_its_repository() {
    let sandbox = project();
    sandbox.write("src/main.c", "");
    let mut command = sandbox.command(&["install", "gemini"]);
    command.current_dir(sandbox.root().join("src"));
    finish(command, b"").exits(0);
    let expected = [SKILL, ".gemini/settings.json", "src/main.c"];
    assert_eq!(file_names(&sandbox), expected);
}

#[test]
fn a_project_with_entries_is_not_told_to_add_a_source() {
    let registry = Sandbox::with(&[""]);
    let application = project();
    let add = ["source", "add", "team", &registry.outside("registry")];
    application.run(&add).exits(0);
    for sandbox in [&registry, &application] {
        let ran = install(sandbox, &["codex"], &[]).exits(0);
        assert!(!ran.out.contains("source add"), "{}", ran.out);
    }
}

#[test]
fn a_users_settings_go_in_the_home_folder() {
    let sandbox = home();
    let ran = install(&sandbox, &HOSTS, &["--user"]);
    ran.exits(0).says("source add NAME LOCATION --user");
    let expected = [
        SKILL,
        ".claude.json",
        ".claude/settings.json",
        ".claude/skills/pitfall/SKILL.md",
        ".codex/config.toml",
        ".codex/hooks.json",
        ".copilot/hooks/pitfall.json",
        ".copilot/mcp-config.json",
        ".cursor/hooks.json",
        ".cursor/mcp.json",
        ".gemini/settings.json",
    ];
    assert_eq!(file_names(&sandbox), expected);
}

#[test]
fn the_hosts_variables_move_a_users_settings() {
    let mut sandbox = home();
    for (variable, folder) in [
        ("CLAUDE_CONFIG_DIR", "a"),
        ("CODEX_HOME", "b"),
        ("GEMINI_CLI_HOME", "c"),
        ("COPILOT_HOME", "d"),
    ] {
        let folder = sandbox.root().join(folder);
        std::fs::create_dir(&folder).unwrap();
        sandbox.set(variable, folder.to_str().unwrap());
    }
    let before = tree(&sandbox);
    let hosts = ["claude-code", "codex", "gemini", "copilot"];
    install(&sandbox, &hosts, &["--user"]).exits(0);
    let expected = [
        SKILL,
        "a/.claude.json",
        "a/settings.json",
        "a/skills/pitfall/SKILL.md",
        "b/config.toml",
        "b/hooks.json",
        "c/.agents/skills/pitfall/SKILL.md",
        "c/.gemini/settings.json",
        "d/hooks/pitfall.json",
        "d/mcp-config.json",
    ];
    assert_eq!(file_names(&sandbox), expected);
    install(&sandbox, &hosts, &["--user", "--uninstall"]).exits(0);
    assert_eq!(tree(&sandbox), before);
}

#[test]
fn shared_files_stay_until_their_last_host_goes() {
    let sandbox = project();
    install(&sandbox, &["claude-code", "codex"], &[]).exits(0);
    let without_copilot = tree(&sandbox);
    install(&sandbox, &["copilot"], &[]).exits(0);
    install(&sandbox, &["copilot"], &["--uninstall"])
        .says("Claude Code still uses it")
        .says("Codex still uses it");
    assert_eq!(tree(&sandbox), without_copilot);
    install(&sandbox, &["codex"], &["--uninstall"]).exits(0);
    install(&sandbox, &["claude-code"], &["--uninstall"]).exits(0);
    assert!(file_names(&sandbox).is_empty());
}

#[test]
fn the_servers_options_change_only_when_new_ones_are_given() {
    let sandbox = project();
    install(&sandbox, &["claude-code"], &[]).exits(0);
    install(&sandbox, &["claude-code"], &["--allow-writes"]).exits(0);
    install(&sandbox, &["copilot"], &[]).says("keeps its options");
    assert_eq!(server_args(&sandbox), json!(["mcp", "--allow-writes"]));
    install(&sandbox, &["claude-code"], &["--repo", "acme/kb"]).exits(0);
    let both = json!(["mcp", "--allow-writes", "--repo", "acme/kb"]);
    assert_eq!(server_args(&sandbox), both);
}

#[test]
fn an_edited_skill_is_left_alone() {
    let sandbox = project();
    install(&sandbox, &["codex"], &[]).exits(0);
    let edited = sandbox.read(SKILL).replace("# Known", "# Our known");
    sandbox.write(SKILL, &edited);
    for flags in [&[][..], &["--uninstall"]] {
        install(&sandbox, &["codex"], flags).says("edited by hand");
        assert_eq!(sandbox.read(SKILL), edited);
    }
}

#[test]
fn another_releases_skill_is_replaced_even_with_crlf() {
    let sandbox = project();
    let digest = "01ba4719c80b6fe911b091a7c05124b64eeece964e09c058ef8f9805daca546b";
    let seal = format!("<!-- pitfall:v1 skill sha256={digest} -->");
    sandbox.write(SKILL, format!("\r\n\r\n{seal}\r\n"));
    install(&sandbox, &["codex"], &[]).exits(0);
    assert!(sandbox.read(SKILL).starts_with("---\nname: pitfall\n"));
}
