//! Commands that change entries at the same time as each other, or as an editor.

use std::process::Child;

use crate::support::{Sandbox, assert_says, entry, report};

const FILE: &str = "pitfalls/git/trap-1.md";

/// Starts every command before waiting for any, and holds that all succeed.
fn run_together(sandbox: &Sandbox, commands: &[String]) {
    let start = |line: &String| {
        let args: Vec<&str> = line.split(' ').collect();
        sandbox.command(&args).spawn().unwrap()
    };
    let children: Vec<Child> = commands.iter().map(start).collect();
    for child in children {
        let output = child.wait_with_output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{error}");
    }
}

#[test]
fn parallel_confirmations_are_all_kept() {
    let sandbox = Sandbox::with(&[""]);
    let commands = (0..8).map(|n| format!("verify trap-1 --by person{n}"));
    run_together(&sandbox, &commands.collect::<Vec<_>>());
    let text = sandbox.read(FILE);
    assert_says(&text, "verified_count: 8");
    for n in 0..8 {
        assert_says(&text, &format!("person{n}"));
    }
}

#[test]
fn different_commands_keep_each_other_s_changes() {
    let sandbox = Sandbox::with(&[""]);
    let commands = [
        "refute trap-1 model-x --by ann",
        "edit trap-1 --add tags first",
        "rename-category git vcs",
        "edit trap-1 --add tags second",
        "verify trap-1 --by bob",
        "check --fix",
    ];
    run_together(&sandbox, &commands.map(str::to_owned));
    assert!(!sandbox.root().join(FILE).exists());
    let text = sandbox.read("pitfalls/vcs/trap-1.md");
    for words in ["model-x", ", first", ", second", "bob", "category: vcs"] {
        assert_says(&text, words);
    }
}

#[test]
fn parallel_reports_of_a_local_draft_are_all_noted() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.commit();
    let drafted = sandbox.ingest(report("a"), &[]);
    let commands = (0..8).map(|n| {
        let mut repeat = report("a");
        repeat["metrics"]["retries"] = (100 + n).into();
        sandbox.write(&format!("../{n}.json"), repeat.to_string());
        format!("ingest ../{n}.json")
    });
    run_together(&sandbox, &commands.collect::<Vec<_>>());

    let git = sandbox.git();
    let draft = git.revparse_single(drafted[0]["branch"].as_str().unwrap());
    let note = git.find_note(Some("refs/notes/pitfall"), draft.unwrap().id());
    assert_says(note.unwrap().message().unwrap(), "9 times");
}

/// Standard error is full, so the warning about the first file holds the run up before the second.
#[cfg(target_os = "linux")]
#[test]
fn a_fix_does_not_overwrite_what_was_saved_meanwhile() {
    use std::io::{Read, Write};

    let sandbox = Sandbox::with(&["", "tags: [Git]"]);
    let text = format!("\u{feff}{}", entry(1, ""));
    let utf_16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write(FILE, utf_16);
    let (mut errors, mut pipe) = std::os::unix::net::UnixStream::pair().unwrap();
    pipe.set_nonblocking(true).unwrap();
    while pipe.write(&[b' '; 4096]).is_ok() {}
    pipe.set_nonblocking(false).unwrap();
    let pipe = std::os::fd::OwnedFd::from(pipe);
    let mut child = sandbox
        .command(&["check", "--fix"])
        .stderr(pipe)
        .spawn()
        .unwrap();

    let is_converted =
        || String::from_utf8(std::fs::read(sandbox.root().join(FILE)).unwrap()).is_ok();
    crate::support::eventually(is_converted);
    let saved = entry(2, "tags: [Git, saved]");
    sandbox.write("pitfalls/git/trap-2.md", &saved);

    let mut error = String::new();
    errors.read_to_string(&mut error).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_says(error.trim(), "trap-2.md was changed while this command ran");
    assert_eq!(sandbox.read("pitfalls/git/trap-2.md"), saved);
}
