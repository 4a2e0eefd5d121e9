//! Limits, floods just under them, and a hostile machine.
#![cfg(unix)]

use std::process::Command;

use crate::support::{Ran, Sandbox, entry, finish, report};

/// Runs under `limits`, a line of shell.
fn limited(sandbox: &Sandbox, limits: &str, args: &[&str]) -> Ran {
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

#[test]
fn each_limit_is_named() {
    let sandbox = Sandbox::with(&[
        &format!("fix: {}", "x".repeat(70_000)),
        &format!("fix: {}", "[".repeat(30_000)),
        "fix: &a [*a, *a]",
    ]);
    sandbox.write(
        "pitfalls/git/deep.md",
        entry(4, "") + &"> ".repeat(2000) + "x",
    );
    std::fs::File::create(sandbox.root().join("pitfalls/git/huge.md"))
        .unwrap()
        .set_len(50 << 30)
        .unwrap();
    let ran = limited(&sandbox, CAPS, &["check"])
        .exits(1)
        .says("entry limit of 1 MiB")
        .says("frontmatter limit of 64 KiB");
    ran.says("YAML depth limit of 16")
        .says("Markdown depth limit of 100")
        .says("anchor, alias or tag");
    for args in [&["list"][..], &["search", "x"], &["stale"]] {
        limited(&sandbox, CAPS, args).exits(0);
    }
    for command in [
        &["ingest", "--dry-run"][..],
        &["replay"],
        &["receipt", "verify"],
    ] {
        limited(&sandbox, CAPS, &[command, &["/dev/zero"]].concat())
            .says("document limit of 16 MiB");
    }
    sandbox
        .feed(
            &["ingest", "-", "--dry-run"],
            report("a")
                .to_string()
                .replacen('{', &format!("{{{}", " ".repeat(1 << 20)), 1),
        )
        .exits(1)
        .says("report limit of 1 MiB");
    sandbox
        .feed(&["ingest", "-", "--dry-run"], "[".repeat(100_000))
        .exits(1)
        .says("not valid JSON");
}

#[test]
fn floods_under_the_limits_finish() {
    let floods = [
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
        "x <!-- y -->\n\n",
    ];
    let sandbox = Sandbox::new();
    for (flood, number) in floods.iter().zip(1..) {
        let text = flood.repeat(if number == 1 { 900_000 } else { 200_000 } / flood.len());
        sandbox.write(
            &format!("pitfalls/git/code-{number}.md"),
            format!("{}\n~~~\n{text}\n~~~\n", entry(number, "")),
        );
        sandbox.write(
            &format!("pitfalls/git/prose-{number}.md"),
            format!("{}\nSee {text}\n", entry(100 + number, "")),
        );
    }
    assert!(
        limited(&sandbox, CAPS, &["check", "--format", "json"])
            .exits(1)
            .json()["findings"]
            .as_array()
            .unwrap()
            .len()
            > 10_000
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_output_is_an_error() {
    let sandbox = Sandbox::with(&vec!["fix: TODO"; 500]);
    let mut child = sandbox.command(&["check"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
    limited(
        &sandbox,
        "trap '' XFSZ; ulimit -f 1; exec > ../out.txt",
        &["check"],
    )
    .exits(2)
    .says("cannot write the result");
}

#[test]
fn a_write_that_fails_or_is_killed_loses_nothing() {
    let (sandbox, before) = (
        Sandbox::new(),
        entry(1, "") + &"\nA line of the body.".repeat(5000),
    );
    sandbox.write("pitfalls/git/a.md", &before);
    limited(&sandbox, "trap '' XFSZ; ulimit -f 8", &["retire", "a"])
        .exits(2)
        .says("it is unchanged");
    // Without the trap, the signal ends the process in the middle of its write, as Ctrl-C would.
    limited(&sandbox, "ulimit -c 0; ulimit -f 8", &["retire", "a"]).exits(-1);
    assert_eq!(sandbox.read("pitfalls/git/a.md"), before);
    sandbox.run(&["check", "--deny-warnings"]).exits(0);
}

#[test]
fn every_command_has_an_example_a_completion_and_a_manual_entry() {
    let sandbox = Sandbox::new();
    let (help, completions, manual) = (
        sandbox.run(&["--help"]).out,
        sandbox.run(&["completions", "bash"]).out,
        sandbox.run(&["man"]).out,
    );
    let commands: Vec<&str> = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() > 20);
    for name in commands {
        sandbox
            .run(
                &[
                    &[name][..],
                    if name == "receipt" { &["verify"] } else { &[] },
                    &["--help"],
                ]
                .concat(),
            )
            .exits(0)
            .says("Example");
        assert!(
            completions.contains(name) && manual.contains(name),
            "{name}"
        );
    }
}
