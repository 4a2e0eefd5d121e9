//! Symbolic links, permissions, and the hook's command in a real shell.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::Value;

use super::{home, install, project, tree};
use crate::support::{finish, text};

#[test]
fn a_projects_links_are_not_followed() {
    for (link, target) in [(".cursor", ""), (".mcp.json", "mcp.json")] {
        let sandbox = project();
        let outside = sandbox.outside("outside");
        fs::create_dir(&outside).unwrap();
        symlink(format!("{outside}/{target}"), sandbox.root().join(link)).unwrap();
        let before = tree(&sandbox);
        let ran = install(&sandbox, &["claude-code", "cursor"], &[]);
        ran.exits(2).says(&format!("{link} is a symbolic link"));
        assert_eq!(tree(&sandbox), before);
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
    }
}

#[test]
fn a_users_links_and_permissions_are_kept() {
    let sandbox = home();
    let root = sandbox.root();
    let real = root.join("dotfiles/claude.json");
    sandbox.write("dotfiles/claude.json", "{}\n");
    fs::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
    symlink("dotfiles/claude.json", root.join(".claude.json")).unwrap();
    sandbox.write(".agents/skills/other/SKILL.md", "");
    fs::create_dir(root.join(".claude")).unwrap();
    symlink("../.agents/skills", root.join(".claude/skills")).unwrap();
    let before = tree(&sandbox);

    install(&sandbox, &["claude-code", "codex"], &["--user"]).exits(0);
    assert!(root.join(".claude.json").is_symlink());
    assert!(sandbox.read("dotfiles/claude.json").contains("pitfall"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let flags = ["--user", "--uninstall"];
    install(&sandbox, &["codex"], &flags).says("Claude Code still uses it");
    install(&sandbox, &["claude-code"], &flags).exits(0);
    assert_eq!(tree(&sandbox), before);
}

#[test]
fn the_hook_is_silent_with_no_binary_or_an_old_one() {
    let mut sandbox = project();
    install(&sandbox, &["cursor"], &[]).exits(0);
    let settings: Value = serde_json::from_str(&sandbox.read(".cursor/hooks.json")).unwrap();
    let hook = text(&settings["hooks"]["postToolUse"][0]["command"]);
    let bin = sandbox.root().join("bin");
    fs::create_dir(&bin).unwrap();
    symlink("/bin/cat", bin.join("cat")).unwrap();
    sandbox.set("PATH", bin.to_str().unwrap());

    let old = "echo 'error: unrecognized subcommand' >&2; exit 2";
    for (binary, answer) in [(None, ""), (Some(old), ""), (Some("cat"), "event")] {
        if let Some(script) = binary {
            sandbox.write("bin/pitfall", format!("#!/bin/sh\n{script}\n"));
            fs::set_permissions(bin.join("pitfall"), Permissions::from_mode(0o755)).unwrap();
        }
        let shell = sandbox.prepare(Command::new("/bin/sh"), &["-c", hook]);
        let ran = finish(shell, b"event").exits(0);
        assert_eq!((&*ran.out, &*ran.err), (answer, ""));
    }
}
