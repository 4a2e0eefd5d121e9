//! Settings that were there before: kept, put back, or refused.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{HOSTS, install, project, tree};

const GEMINI: &str = ".gemini/settings.json";
const CODEX: &str = ".codex/config.toml";

const COMMENTED_JSON: &str = r#"// Ours.
{
    "ui": { "theme": "Café" }, // dark
    "hooks": {
        /* Lint first. */
        "AfterTool": [
            { "matcher": "write_file", "hooks": [{ "command": "lint" }] } // fast
        ]
    },
    "mcpServers": {
        // None yet.
    },
    "limit": 1.50
}
"#;

const COMMENTED_TOML: &str = r#"# Ours.
model   = 'large' # for now

[mcp_servers.docs]
command = "docs"

# Trust.
[projects."/src/app"]
trust_level = "trusted"
# The end.
"#;

/// Installs over a file, and gives its text then. Uninstalling must put the old bytes back.
#[track_caller]
fn there_and_back(host: &str, path: &str, text: &str) -> String {
    let sandbox = project();
    sandbox.write(path, text);
    install(&sandbox, &[host], &[]).exits(0);
    let installed = sandbox.read(path);
    assert!(installed.contains("pitfall"), "{installed}");
    install(&sandbox, &[host], &["--allow-writes"]).exits(0);
    assert!(sandbox.read(path).contains("--allow-writes"));
    install(&sandbox, &[host], &["--uninstall"]).exits(0);
    assert_eq!(sandbox.read(path), text);
    installed
}

#[test]
fn comments_and_layout_are_kept() {
    let json = there_and_back("gemini", GEMINI, COMMENTED_JSON);
    let toml = there_and_back("codex", CODEX, COMMENTED_TOML);
    insta::assert_snapshot!(format!("{json}\n{toml}"));
}

#[test]
fn marks_and_line_endings_are_kept() {
    for (host, path, text) in [
        ("gemini", GEMINI, COMMENTED_JSON),
        ("codex", CODEX, COMMENTED_TOML),
        ("codex", CODEX, "model = 'large'\nquiet = true\n"),
    ] {
        there_and_back(host, path, text.trim_end());
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let installed = there_and_back(host, path, &windows);
        assert!(
            !installed.replace("\r\n", "").contains('\n'),
            "{installed:?}"
        );
    }
}

#[test]
fn every_way_to_write_a_toml_table_is_edited() {
    for text in [
        "mcp_servers = { docs = { command = 'docs' } }\n",
        "mcp_servers.docs.command = 'docs'\n",
        "[mcp_servers]\ndocs = { command = 'docs' }\n",
        "[mcp_servers]\n",
        "# Nothing yet.\n",
    ] {
        let installed = there_and_back("codex", CODEX, text);
        let settings: toml_edit::DocumentMut = installed.parse().unwrap();
        let command = &settings["mcp_servers"]["pitfall"]["command"];
        assert_eq!(command.as_str(), Some("pitfall"), "{installed}");
    }
}

#[test]
fn utf16_becomes_utf8_and_says_so() {
    let sandbox = project();
    let units = "\u{feff}{\"theme\": \"Café\"}".encode_utf16();
    sandbox.write(GEMINI, units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    install(&sandbox, &["gemini"], &[]).says("It was UTF-16, and is now UTF-8");
    let settings: Value = serde_json::from_str(&sandbox.read(GEMINI)).unwrap();
    assert_eq!(settings["theme"], "Café");
}

#[test]
fn what_was_written_by_hand_is_neither_doubled_nor_removed() {
    let settings = json!({
        "hooks": {"AfterTool": [{"hooks": [{"command": "/opt/pitfall hook"}]}]},
        "mcpServers": {"pitfall": {"command": "pitfall", "args": ["--root", "kb", "mcp"]}},
    });
    let toml = "[mcp_servers.pitfall]\ncommand = 'pitfall'\nargs = ['mcp']\nenabled = false\n";
    for (host, path, text) in [
        ("gemini", GEMINI, &*settings.to_string()),
        ("codex", CODEX, toml),
    ] {
        let sandbox = project();
        sandbox.write(path, text);
        for flag in ["--allow-writes", "--uninstall"] {
            install(&sandbox, &[host], &[flag]).exits(0).says("by hand");
            assert_eq!(sandbox.read(path), text);
        }
    }
}

#[test]
fn a_handler_that_joined_our_group_stays() {
    let sandbox = project();
    install(&sandbox, &["gemini"], &[]).exits(0);
    let mut settings: Value = serde_json::from_str(&sandbox.read(GEMINI)).unwrap();
    let handlers = settings["hooks"]["AfterTool"][0]["hooks"].as_array_mut();
    handlers.unwrap().push(json!({"command": "lint"}));
    sandbox.write(GEMINI, settings.to_string());
    install(&sandbox, &["gemini"], &["--uninstall"]).exits(0);
    let left: Value = serde_json::from_str(&sandbox.read(GEMINI)).unwrap();
    let group = json!({"matcher": "run_shell_command", "hooks": [{"command": "lint"}]});
    assert_eq!(left, json!({"hooks": {"AfterTool": [group]}}));
}

#[test]
fn one_broken_file_stops_every_write() {
    let deep = "[".repeat(100_000);
    let cases: [(&str, &[u8]); 12] = [
        (GEMINI, b"{\n  \"a\": 1\n  \"b\": 2\n}"),
        (GEMINI, b"{\n<<<<<<< HEAD\n}"),
        (GEMINI, b"[]"),
        (GEMINI, deep.as_bytes()),
        (GEMINI, br#"{"hooks": []}"#),
        (GEMINI, br#"{"hooks": {"AfterTool": {}}}"#),
        (GEMINI, br#"{"mcpServers": {}, "mcpServers": {}}"#),
        (GEMINI, b"{\"theme\": \"caf\xe9\"}"),
        (CODEX, b"model = 'large'\npassword = hunter2\n"),
        (CODEX, b"mcp_servers = 3\n"),
        (".cursor", b""),
        (".mcp.json/file", b""),
    ];
    let mut messages = String::new();
    for (path, bytes) in cases {
        let sandbox = project();
        sandbox.write(path, bytes);
        let before = tree(&sandbox);
        let ran = install(&sandbox, &HOSTS, &[]);
        assert_eq!(tree(&sandbox), before);
        let root = sandbox.root().canonicalize().unwrap();
        let message = ran.err.replace(root.to_str().unwrap(), "PROJECT");
        messages += &format!("{} {message}", ran.code);
    }
    insta::assert_snapshot!(messages);
}

proptest! {
    #![proptest_config(Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_indented_settings_come_back(
        members in prop::collection::btree_map("[a-d é\"/]{1,6}", "\\PC{0,8}", 1..4),
        is_nested: bool,
        indent in prop::sample::select(&["  ", "    ", "\t"][..]),
        newline in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let mut settings = json!(members);
        if is_nested {
            settings["hooks"] = json!({"AfterTool": [members], "BeforeTool": []});
            settings["mcpServers"] = json!({"other": members});
        }
        let text = format!("{settings:#}\n").replace("  ", indent).replace('\n', newline);
        // A tab is not allowed inside a string.
        prop_assume!(serde_json::from_str::<Value>(&text).is_ok());
        let installed: Value = serde_json::from_str(&there_and_back("gemini", GEMINI, &text))?;
        prop_assert_eq!(&installed["mcpServers"]["pitfall"]["command"], "pitfall");
    }
}
