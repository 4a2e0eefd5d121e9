//! Files in the wrong place, and checking only some paths.

use super::*;

/// A copied id, a copied entry, and five files where none should be.
fn misplaced_files() -> Sandbox {
    let sandbox = Sandbox::with(&[
        "",
        &format!("id: {}", id(1)),
        "symptoms: [\"fatal: E0001 happened\"]\nroot_cause: Cause C0001.",
    ]);
    let paths = [
        "pitfalls/top.md",
        "pitfalls/git/x/deep.md",
        "pitfalls/git/loud.MD",
        "pitfall/git/typo.md",
        "pitfalls/git/aux.md",
    ];
    for (path, number) in paths.iter().zip(10..) {
        sandbox.write(path, entry(number, ""));
    }
    sandbox
}

#[test]
fn copies_and_files_in_the_wrong_place_are_errors() {
    let expected = [
        "error stray-file typo.md:1",
        "error file-name aux.md:1",
        "error stray-file loud.MD:1",
        "error duplicate-id trap-2.md:9",
        "error duplicate-entry trap-3.md:3",
        "error stray-file deep.md:1",
        "error stray-file top.md:1",
    ];
    assert_eq!(
        misplaced_files().findings(&[]),
        expected,
        "in the order of their paths"
    );
}

#[test]
fn naming_a_folder_leaves_the_others_out() {
    let findings = misplaced_files().findings(&["pitfalls/git/x"]);
    assert_eq!(
        findings,
        ["error stray-file deep.md:1"],
        "only what is under x/"
    );
}

#[test]
fn naming_a_path_that_does_not_exist_stops_the_run() {
    Sandbox::new()
        .run(&["check", "pitfalls/nothing"])
        .exits(2)
        .says("does not exist");
}

#[test]
fn a_named_file_answers_for_the_problems_that_it_shares() {
    let by = |number| format!("superseded_by: {}", id(number));
    let rewrapped = "symptoms: [\"fatal:  E0005 happened\"]\nroot_cause: |\n  Cause\n  C0005.";
    let sandbox = Sandbox::with(&["", &format!("id: {}", id(1)), &by(4), &by(3), "", rewrapped]);
    for (rule, numbers) in [
        ("duplicate-id", [1, 2]),
        ("supersession", [3, 4]),
        ("duplicate-entry", [5, 6]),
    ] {
        for number in numbers {
            let path = format!("pitfalls/git/trap-{number}.md");
            sandbox.run(&["check", &path]).exits(1).says(rule);
        }
    }
}

#[test]
fn a_named_entry_outside_the_folder_is_a_stray() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.md", entry(9, ""));
    sandbox.write("README.md", "Not an entry.");
    let findings = sandbox.findings(&["mine.md", "README.md"]);
    assert_eq!(
        findings,
        ["error stray-file mine.md:1"],
        "only one looks like an entry"
    );
}

#[test]
fn github_gets_paths_from_the_top_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("kb/pitfalls/git/a.md", entry(1, "fix: TODO"));
    sandbox.commit();
    let check = |format| {
        sandbox
            .run(&["--root", "kb", "check", "--format", format])
            .exits(1)
    };
    check("github").says("file=kb/pitfalls/git/a.md");
    check("sarif").says("\"kb/pitfalls/git/a.md\"");
    check("json").says("\"pitfalls/git/a.md\"");
}

#[cfg(target_os = "linux")]
#[test]
fn symbolic_links_are_reported_and_not_followed() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::with(&[""]);
    sandbox.write("../private.md", "private words");
    let link = sandbox.root().join("pitfalls/git/link.md");
    symlink(sandbox.outside("private.md"), link).unwrap();
    symlink("..", sandbox.root().join("pitfalls/loop")).unwrap();
    let expected = ["error symlink link.md:1", "error symlink loop:1"];
    assert_eq!(
        sandbox.findings(&[]),
        expected,
        "nothing behind a link may be read"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn paths_that_differ_only_in_case_clash() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write("pitfalls/git/Trap-1.md", entry(2, ""));
    let expected = [
        "error file-name Trap-1.md:1",
        "error case-clash Trap-1.md:1",
    ];
    assert_eq!(
        sandbox.findings(&[]),
        expected,
        "the path with capitals is to blame"
    );
}
