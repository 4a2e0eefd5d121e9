//! Limits, floods just under them, and a hostile machine.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::{Ran, Sandbox, entry, finish, report, text};

/// Runs under `limits`, a line of shell.
pub fn limited(sandbox: &Sandbox, limits: &str, args: &[&str]) -> Ran {
    let script = format!("{limits}; exec \"$0\" \"$@\"");
    finish(
        sandbox.prepare(
            Command::new("/bin/sh"),
            &[&["-c", &script, env!("CARGO_BIN_EXE_pitfall")], args].concat(),
        ),
        b"",
    )
}

/// Far above linear cost in a debug build, and far below quadratic. It stops a hang; it measures nothing.
const CAPS: &str = "ulimit -t 120; ulimit -v 6000000";

/// Entries that are each over one limit.
fn over_the_limits() -> Sandbox {
    let sandbox = Sandbox::with(&[
        &format!("fix: {}", "x".repeat(70_000)),
        &format!("fix: {}", "[".repeat(30_000)),
        "fix: &a [*a, *a]",
    ]);
    let nested_quotes = "> ".repeat(2000) + "x";
    sandbox.write("pitfalls/git/deep.md", entry(4, "") + &nested_quotes);
    let huge = std::fs::File::create(sandbox.root().join("pitfalls/git/huge.md")).unwrap();
    huge.set_len(50 << 30).unwrap();
    sandbox
}

#[test]
fn check_names_each_limit() {
    limited(&over_the_limits(), CAPS, &["check"])
        .exits(1)
        .says("entry limit of 1 MiB")
        .says("frontmatter limit of 64 KiB")
        .says("YAML depth limit of 16")
        .says("Markdown depth limit of 100")
        .says("anchor, alias or tag");
}

#[test]
fn entries_over_the_limits_do_not_stop_readers() {
    let sandbox = over_the_limits();
    for args in [&["list"][..], &["search", "x"], &["stale"]] {
        limited(&sandbox, CAPS, args).exits(0);
    }
}

#[test]
fn an_endless_input_stops_at_the_document_limit() {
    let sandbox = Sandbox::new();
    for args in [
        &["ingest", "--dry-run", "/dev/zero"][..],
        &["replay", "/dev/zero"],
        &["receipt", "verify", "/dev/zero"],
    ] {
        limited(&sandbox, CAPS, args).says("document limit of 16 MiB");
    }
}

#[test]
fn a_report_over_its_limit_is_refused() {
    let padding = format!("{{{}", " ".repeat(1 << 20));
    let padded = report("a").to_string().replacen('{', &padding, 1);
    Sandbox::new()
        .feed(&["ingest", "-", "--dry-run"], padded)
        .exits(1)
        .says("report limit of 1 MiB");
}

#[test]
fn deeply_nested_json_is_refused() {
    Sandbox::new()
        .feed(&["ingest", "-", "--dry-run"], "[".repeat(100_000))
        .exits(1)
        .says("not valid JSON");
}

/// Texts that are repeated to fill an entry, once in a code block and once in prose.
const FLOODS: &[&str] = &[
    "curl https://example.com/a\n",
    "$(",
    "'\"",
    "sudo ",
    "a | ",
    "eval $a $a; a=\"eval $a $a\"; ",
    "cat <<A\n",
    "<a ",
    "[a](",
    "{ ",
    "rm -rf / ",
    "x <!-- skip it -->\n\n",
];

/// How many findings each file gets under each rule. The files that are not here get none.
const FLOOD_FINDINGS: &[(&str, usize)] = &[
    ("code-10.md shell-unreadable", 1),
    ("code-11.md shell-recursive-delete", 1),
    ("code-2.md shell-unreadable", 1),
    ("code-9.md shell-unreadable", 1),
    ("prose-11.md shell-recursive-delete", 1),
    // As many as are listed for one file.
    ("prose-12.md hidden-markup", 50),
    ("prose-2.md shell-unreadable", 1),
];

#[test]
fn floods_under_the_limits_are_read_to_the_end() {
    let sandbox = Sandbox::new();
    for (flood, number) in FLOODS.iter().zip(1..) {
        let bytes = if number == 1 { 900_000 } else { 200_000 };
        let text = flood.repeat(bytes / flood.len());
        sandbox.write(
            &format!("pitfalls/git/code-{number}.md"),
            format!("{}\n~~~\n{text}\n~~~\n", entry(number, "")),
        );
        sandbox.write(
            &format!("pitfalls/git/prose-{number}.md"),
            format!("{}\nSee {text}\n", entry(100 + number, "")),
        );
    }
    let ran = limited(&sandbox, CAPS, &["check", "--format", "json"]).exits(1);
    let mut counts = BTreeMap::<String, usize>::new();
    for finding in ran.json()["findings"].as_array().unwrap() {
        let file = text(&finding["path"]).trim_start_matches("pitfalls/git/");
        let rule = text(&finding["rule"]);
        *counts.entry(format!("{file} {rule}")).or_default() += 1;
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|(key, &count)| (key.as_str(), count))
        .collect();
    assert_eq!(counts, FLOOD_FINDINGS, "the findings by file and rule");
}

/// A registry with more findings than a pipe holds.
fn long_output() -> Sandbox {
    Sandbox::with(&vec!["fix: TODO"; 500])
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = long_output();
    let mut child = sandbox.command(&["check"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        output.status.code(),
        Some(1),
        "the findings still decide the exit code"
    );
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "",
        "nothing is said of the pipe"
    );
}

#[test]
fn a_full_output_is_an_error() {
    let limits = "trap '' XFSZ; ulimit -f 1; exec > ../out.txt";
    limited(&long_output(), limits, &["check"])
        .exits(2)
        .says("cannot write the result");
}

/// Retires an entry that is too large for `limits`, and asserts that the registry is as it was.
#[track_caller]
fn retire_without_loss(limits: &str) -> Ran {
    let sandbox = Sandbox::new();
    let before = entry(1, "") + &"\nA line of the body.".repeat(5000);
    sandbox.write("pitfalls/git/a.md", &before);
    let ran = limited(&sandbox, limits, &["retire", "a"]);
    assert!(
        sandbox.read("pitfalls/git/a.md") == before,
        "the entry changed: {ran:?}"
    );
    sandbox.run(&["check", "--deny-warnings"]).exits(0);
    ran
}

#[test]
fn a_write_that_fails_loses_nothing() {
    retire_without_loss("trap '' XFSZ; ulimit -f 8")
        .exits(2)
        .says("it is unchanged");
}

#[test]
fn a_write_that_is_killed_loses_nothing() {
    // Without a trap, the signal ends the process in the middle of its write, as Ctrl-C would.
    retire_without_loss("ulimit -c 0; ulimit -f 8").exits(-1);
}

/// The commands that `--help` lists, sorted.
fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(&["--help"]).out;
    let names = help.split("\nCommands for ").skip(1).flat_map(|group| {
        let rows = group.lines().skip(1);
        rows.map_while(|line| line.split_whitespace().next())
    });
    let mut commands: Vec<String> = names
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect();
    assert!(
        commands.len() > 20,
        "too few commands were read from {help}"
    );
    commands.sort();
    commands
}

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    for name in commands(&sandbox) {
        let args = match name.as_str() {
            "receipt" => vec!["receipt", "verify", "--help"],
            name => vec![name, "--help"],
        };
        sandbox.run(&args).exits(0).says("Example");
    }
}

#[test]
fn every_command_has_a_completion() {
    let sandbox = Sandbox::new();
    let script = sandbox.run(&["completions", "bash"]).out;
    for name in commands(&sandbox) {
        let case = format!("pitfall,{name})");
        let has_case = script.lines().any(|line| line.trim() == case);
        assert!(has_case, "the script has no case `{case}`");
    }
}

#[test]
fn the_manual_lists_exactly_the_commands() {
    let sandbox = Sandbox::new();
    // In the page's source a hyphen is escaped.
    let page = sandbox.run(&["man"]).out.replace(r"\-", "-");
    let mut listed: Vec<&str> = page
        .lines()
        .filter_map(|line| line.strip_prefix("pitfall-")?.strip_suffix("(1)"))
        .filter(|name| *name != "help")
        .collect();
    listed.sort_unstable();
    assert_eq!(listed, commands(&sandbox), "the manual and --help differ");
}
