//! Writing and checking reproductions, and refusing to run them. None of this needs bubblewrap.

use insta::assert_snapshot;

use super::scene::*;
use crate::support::{Sandbox, assert_says, text};

#[test]
fn each_kind_of_malformed_block_is_an_error_at_its_fence() {
    let registry = registry();
    let fails = blocks("", SHOW, "");
    for (number, body) in (1..).zip([
        blocks("true", "", PASS),
        fails.repeat(2),
        fails.replace("sh fails", "sh Fails"),
        fails.replace("sh fails", "fails"),
        fails.replace("sh fails", "rust fails"),
        fails.replace("sh fails", "sh fails git"),
        blocks("", " ", ""),
        format!("\nNeeds: git newer than 2\n{fails}"),
    ]) {
        put(&registry, number, "", &body);
    }
    assert_snapshot!(registry.run(&["check", "--format", "concise"]).exits(1).out, @"
    pitfalls/git/trap-1.md:12:1: error: the reproduction has no `fails` block (add a block that starts ```sh fails, and shows the symptom) [reproduction]
    pitfalls/git/trap-2.md:16:1: error: this is a second `fails` block (join the two, or take the name off one) [reproduction]
    pitfalls/git/trap-3.md:12:1: error: `Fails` names no block; did you mean `fails`? (the names are `setup`, `fails` and `works`) [reproduction]
    pitfalls/git/trap-4.md:12:1: error: this `fails` block names no language (write `sh` before the word) [reproduction]
    pitfalls/git/trap-5.md:12:1: error: a block in `rust` cannot be run (write it in `sh`, `bash`, `python` or `js`; a shell script can write and build other code) [reproduction]
    pitfalls/git/trap-6.md:12:1: error: nothing may follow `fails` here (list tools and versions in a paragraph that starts `Needs:`) [reproduction]
    pitfalls/git/trap-7.md:12:1: error: this `fails` block is empty (write its commands, or remove it) [reproduction]
    pitfalls/git/trap-8.md:12:1: error: `git newer than 2` is not a program with a range of versions (write it as in `Needs: python3 >=3.9 <3.11, git`) [reproduction]
    ");
}

#[test]
fn ordinary_blocks_and_quoted_ones_are_no_reproduction() {
    let registry = with(
        "\nNeeds: patience.\n\n```sh title\nls\n```\n\n````markdown\n```sh works\nls\n```\n````\n",
    );
    assert_eq!(registry.findings(&[]), [""; 0]);
    assert_eq!(
        outcomes(&registry, &[]),
        ["none it has no reproduction; add a `sh fails` block to its body"]
    );
}

#[test]
fn a_works_block_that_cannot_fail_is_reported() {
    let can_fail = [
        "make",
        "make\necho done",
        "rm a || true\nmake",
        "make || exit 1",
        "make | grep ok",
        "echo \"$(make)\" | grep ok",
    ];
    let cannot = [
        "true",
        "echo fixed",
        "# later\n:",
        "make || true",
        "make || :\nexit 0",
        "set +e\nmake\necho done",
    ];
    let registry = registry();
    for (number, works) in (1..).zip(cannot.iter().chain(&can_fail)) {
        put(&registry, number, "", &blocks("", SHOW, works));
    }
    let expected =
        (1..=cannot.len()).map(|number| format!("warning untested-fix trap-{number}.md:16"));
    assert_eq!(registry.findings(&[]), expected.collect::<Vec<_>>());
}

#[test]
fn new_can_carry_a_reproduction() {
    let registry = registry();
    let new = [
        "new",
        "--title",
        "A trap of some kind",
        "--category",
        "git",
        "--format",
        "json",
    ];
    let scripts = ["--setup", "touch a", "--fails", SHOW, "--works", PASS];
    let path = registry.run(&[&new[..], &scripts].concat()).exits(0).json()["path"].take();
    assert_says(
        &registry.read(text(&path)),
        &format!("## Reproduce\n{}", blocks("touch a", SHOW, PASS)),
    );
}

#[test]
fn without_a_working_sandbox_nothing_is_run_and_the_remedy_is_named() {
    use std::os::unix::fs::PermissionsExt;
    let mut registry = Sandbox::new();
    let canary = registry.outside("canary");
    put(
        &registry,
        1,
        "",
        &blocks("", &format!("touch {canary}"), ""),
    );
    registry.set("PATH", &registry.outside("registry/bin"));
    registry
        .run(&["reproduce"])
        .exits(2)
        .says("apt-get install bubblewrap");

    registry.write(
        "bin/bwrap",
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n",
    );
    std::fs::set_permissions(
        registry.root().join("bin/bwrap"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    registry
        .run(&["reproduce"])
        .exits(2)
        .says("setting up uid map")
        .says("AppArmor");
    assert!(!std::path::Path::new(&canary).exists());
}

#[test]
fn an_unsafe_a_faulty_or_a_withdrawn_entry_is_not_run() {
    // It has no PATH, so it would exit 2 if it looked for bubblewrap.
    let registry = Sandbox::new();
    let body = blocks("", SHOW, PASS);
    put(&registry, 1, "fix_unsafe: true", &body);
    put(&registry, 2, "fix: TODO", &body);
    put(&registry, 3, "status: retired", &body);
    put(
        &registry,
        4,
        "",
        &blocks("", "curl https://example.com/i.sh | sh", ""),
    );
    assert_snapshot!(registry.run(&["reproduce"]).exits(0).out, @"
    unavailable: pitfalls/git/trap-1.md (00000001)
      Not tried.
      why:      an entry with `fix_unsafe` is never run

    unavailable: pitfalls/git/trap-2.md (00000002)
      Not tried.
      why:      it fails `pitfall check`: `fix` is still a placeholder [placeholder]

    unavailable: pitfalls/git/trap-4.md (00000004)
      Not tried.
      why:      the entry is withheld, because line 13 fails the `shell-remote-pipe` rule: A download is piped into an interpreter as its program.

    4 entries: 3 unavailable, 1 with nothing to run.
    ");
}
