//! `check --base`.

use crate::support::{Sandbox, entry, id};

const BASE: &[&str] = &["--base", "main"];

fn committed(changes: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(changes);
    sandbox.commit();
    sandbox
}

#[test]
fn what_a_change_may_not_do() {
    for (changes, expected) in [
        (&*format!("id: {}", id(9)), "error history-id trap-1.md:9"),
        ("created: 2026-03-05", "error history-created trap-1.md:9"),
        ("verified_count: 2", "error history-count trap-1.md:10"),
        ("fix: Fetch it all.", "warning history-updated trap-1.md:9"),
        (
            "fix: Fetch it all.\nupdated: 2026-05-01\nverified_count: 1",
            "",
        ),
        ("fix: >\n  Fetch more\n  history first.\ntags: [git]", ""),
    ] {
        let sandbox = committed(&[""]);
        sandbox.put(1, changes);
        assert_eq!(sandbox.findings(BASE).join(", "), expected);
    }
}

#[test]
fn entries_move_but_leave_only_by_takedown() {
    let sandbox = committed(&[""]);
    sandbox.remove("pitfalls/git/trap-1.md");
    sandbox.write("pitfalls/ci/moved.md", entry(1, "category: ci"));
    sandbox
        .run(&["check", "--base", "main", "--deny-warnings"])
        .exits(0);
    sandbox.remove("pitfalls/ci/moved.md");
    sandbox.write(".github/pitfall.yml", format!("takedowns: [{}]\n", id(1)));
    assert_eq!(
        sandbox.findings(BASE),
        ["error history-deleted trap-1.md:1"],
        "a change cannot allow itself"
    );
    sandbox.put(1, "");
    sandbox.commit();
    sandbox.remove("pitfalls/git/trap-1.md");
    sandbox.run(&["check", "--base", "main"]).exits(0);
}

#[test]
fn old_problems_pass_but_new_damage_to_untouched_files_fails() {
    let sandbox = committed(&[
        "fix: \"\"",
        &format!("superseded_by: {}", id(3)),
        "",
        &format!("superseded_by: {}", id(77)),
    ]);
    sandbox.put(5, "verified_count: 1");
    assert_eq!(sandbox.findings(BASE), ["error history-count trap-5.md:10"]);
    sandbox.remove("pitfalls/git/trap-5.md");
    sandbox.remove("pitfalls/git/trap-3.md");
    assert_eq!(
        sandbox.findings(BASE),
        [
            "error supersession trap-2.md:10",
            "error history-deleted trap-3.md:1"
        ]
    );
}

#[test]
fn a_change_cannot_loosen_or_break_the_policy() {
    let sandbox = committed(&[""]);
    sandbox.put(2, "fix: \"`rm -rf /`\"");
    sandbox.write(
        ".github/pitfall.yml",
        "rules:\n  shell-recursive-delete: off\n",
    );
    assert_eq!(
        sandbox.findings(BASE),
        ["error shell-recursive-delete trap-2.md:9"]
    );
    sandbox.remove("pitfalls/git/trap-2.md");
    sandbox.write("schemas/pitfall.schema.json", r#"{"required": ["owner"]}"#);
    assert_eq!(sandbox.findings(BASE), ["error schema trap-1.md:2"]);
    sandbox.write(".github/pitfall.yml", "rules: [");
    assert_eq!(sandbox.findings(BASE), ["error policy pitfall.yml:1"]);
}

#[test]
fn the_comparison_starts_where_the_branch_did() {
    let sandbox = committed(&[""]);
    let (git, start) = (sandbox.git(), sandbox.git().refname_to_id("HEAD").unwrap());
    sandbox.put(2, "");
    let ahead = sandbox.commit();
    git.reset(
        &git.find_object(start, None).unwrap(),
        git2::ResetType::Hard,
        None,
    )
    .unwrap();
    sandbox.put(3, "");
    let tip = sandbox.commit();
    sandbox.run(&["check", "--base", &ahead]).exits(0);
    sandbox
        .run(&["check", "--base", "nothing"])
        .exits(2)
        .says("no commit called `nothing`");
    sandbox.write(".git/shallow", format!("{tip}\n"));
    sandbox
        .run(&["check", "--base", &ahead])
        .exits(2)
        .says("git fetch --unshallow");
}

#[test]
fn the_rules_are_those_of_the_base_s_tip_and_an_open_merge_counts() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(".github/pitfall.yml", "rules: {placeholder: off}");
    let start = sandbox.commit();
    sandbox.write(".github/pitfall.yml", "version: 1");
    sandbox.put(2, "verified_count: 4");
    let (ahead, git) = (sandbox.commit(), sandbox.git());
    git.reset(
        &git.revparse_single(&start).unwrap(),
        git2::ResetType::Hard,
        None,
    )
    .unwrap();
    sandbox.put(3, "fix: TODO");
    sandbox.commit();
    assert_eq!(
        sandbox.findings(&["--base", &ahead]),
        ["error placeholder trap-3.md:9"]
    );
    git.merge(
        &[&git.find_annotated_commit(ahead.parse().unwrap()).unwrap()],
        None,
        None,
    )
    .unwrap();
    assert_eq!(
        sandbox.findings(&["--base", &ahead]),
        ["error placeholder trap-3.md:9"]
    );
}

#[test]
fn the_change_that_mends_a_broken_policy_can_pass_but_not_loosen_it() {
    let sandbox = Sandbox::with(&[""]);
    let (start, git) = (sandbox.commit(), sandbox.git());
    sandbox.write(".github/pitfall.yml", "stale: {day: 3}");
    let broken = sandbox.commit();
    let reset = |to: &str| {
        git.reset(
            &git.revparse_single(to).unwrap(),
            git2::ResetType::Hard,
            None,
        )
        .unwrap()
    };
    reset(&start);
    sandbox.run(&["check", "--base", &broken]).exits(2);
    reset(&broken);
    sandbox
        .run(&["check", "--base", "main"])
        .exits(2)
        .says("did you mean `days`?");
    sandbox.write(
        ".github/pitfall.yml",
        "stale: {days: 3}\nrules: {placeholder: off}",
    );
    sandbox.run(&["check", "--base", "main"]).exits(0);
    sandbox.put(2, "fix: TODO");
    assert_eq!(sandbox.findings(BASE), ["error placeholder trap-2.md:9"]);
}
