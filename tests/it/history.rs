//! `check --base`: what a change is to blame for, and whose rules it is judged by.

use crate::support::{Sandbox, entry, id};

const CONFIG: &str = ".github/pitfall.yml";
const FIRST_ENTRY: &str = "pitfalls/git/trap-1.md";

/// A registry whose entries are committed to `main`.
fn committed(changes: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(changes);
    sandbox.commit();
    sandbox
}

/// One committed entry, with these fields changed since.
fn edited(changes: &str) -> Sandbox {
    let sandbox = committed(&[""]);
    sandbox.put(1, changes);
    sandbox
}

/// Moves `main` and the work tree to a commit.
fn reset(sandbox: &Sandbox, commit: &str) {
    let git = sandbox.git();
    let commit = git.revparse_single(commit).unwrap();
    git.reset(&commit, git2::ResetType::Hard, None).unwrap();
}

#[track_caller]
fn assert_findings(sandbox: &Sandbox, base: &str, expected: &[&str]) {
    let findings = sandbox.findings(&["--base", base]);
    assert_eq!(
        findings, expected,
        "the findings of the change since {base}"
    );
}

#[test]
fn an_id_may_not_change() {
    let sandbox = edited(&format!("id: {}", id(9)));
    assert_findings(&sandbox, "main", &["error history-id trap-1.md:9"]);
}

#[test]
fn the_day_of_creation_may_not_change() {
    let sandbox = edited("created: 2026-03-05");
    assert_findings(&sandbox, "main", &["error history-created trap-1.md:9"]);
}

#[test]
fn a_count_may_not_rise_by_two() {
    let sandbox = edited("verified_count: 2");
    assert_findings(&sandbox, "main", &["error history-count trap-1.md:10"]);
}

#[test]
fn a_count_that_falls_warns() {
    let sandbox = committed(&["verified_count: 2"]);
    sandbox.put(1, "verified_count: 1");
    assert_findings(&sandbox, "main", &["warning history-count trap-1.md:10"]);
}

#[test]
fn new_advice_without_a_date_warns() {
    let sandbox = edited("fix: Fetch it all.");
    assert_findings(&sandbox, "main", &["warning history-updated trap-1.md:9"]);
}

#[test]
fn new_advice_with_a_date_and_one_confirmation_passes() {
    let sandbox = edited("fix: Fetch it all.\nupdated: 2026-05-01\nverified_count: 1");
    assert_findings(&sandbox, "main", &[]);
}

#[test]
fn layout_and_tags_are_not_advice() {
    let sandbox = edited("fix: >\n  Fetch more\n  history first.\ntags: [git]");
    assert_findings(&sandbox, "main", &[]);
}

#[test]
fn an_entry_may_move() {
    let sandbox = committed(&[""]);
    sandbox.remove(FIRST_ENTRY);
    sandbox.write("pitfalls/ci/moved.md", entry(1, "category: ci"));
    sandbox
        .run(&["check", "--base", "main", "--deny-warnings"])
        .exits(0);
}

#[test]
fn a_change_cannot_allow_its_own_takedown() {
    let sandbox = committed(&[""]);
    sandbox.remove(FIRST_ENTRY);
    sandbox.write(CONFIG, format!("takedowns: [{}]\n", id(1)));
    assert_findings(&sandbox, "main", &["error history-deleted trap-1.md:1"]);
}

#[test]
fn a_merged_takedown_lets_an_entry_leave() {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(CONFIG, format!("takedowns: [{}]\n", id(1)));
    sandbox.commit();
    sandbox.remove(FIRST_ENTRY);
    sandbox.run(&["check", "--base", "main"]).exits(0);
}

/// Entry 1 has no fix, 2 is superseded by 3, and 4 by an entry that does not exist.
fn with_old_problems() -> Sandbox {
    committed(&[
        "fix: \"\"",
        &format!("superseded_by: {}", id(3)),
        "",
        &format!("superseded_by: {}", id(77)),
    ])
}

#[test]
fn a_new_entry_answers_for_its_own_problems_only() {
    let sandbox = with_old_problems();
    sandbox.put(5, "verified_count: 1");
    assert_findings(&sandbox, "main", &["error history-count trap-5.md:10"]);
}

#[test]
fn new_damage_to_an_untouched_file_fails() {
    let sandbox = with_old_problems();
    sandbox.remove("pitfalls/git/trap-3.md");
    let expected = [
        "error supersession trap-2.md:10",
        "error history-deleted trap-3.md:1",
    ];
    assert_findings(&sandbox, "main", &expected);
}

#[test]
fn a_change_cannot_switch_off_a_rule_for_itself() {
    let sandbox = committed(&[""]);
    sandbox.put(2, "fix: \"`rm -rf /`\"");
    sandbox.write(CONFIG, "rules:\n  shell-recursive-delete: off\n");
    assert_findings(
        &sandbox,
        "main",
        &["error shell-recursive-delete trap-2.md:9"],
    );
}

/// A change to a schema that the committed entry does not fit.
fn with_stricter_schema() -> Sandbox {
    let sandbox = committed(&[""]);
    sandbox.write("schemas/pitfall.schema.json", r#"{"required": ["owner"]}"#);
    sandbox
}

#[test]
fn a_changed_schema_must_fit_the_entries() {
    assert_findings(
        &with_stricter_schema(),
        "main",
        &["error schema trap-1.md:2"],
    );
}

#[test]
fn a_change_that_breaks_the_configuration_is_told_only_that() {
    let sandbox = with_stricter_schema();
    sandbox.write(CONFIG, "rules: [");
    assert_findings(&sandbox, "main", &["error policy pitfall.yml:1"]);
}

/// Two lines of history from one commit, each with an entry that the other lacks.
struct Diverged {
    sandbox: Sandbox,
    /// The tip of the line that is checked out.
    head: String,
    /// The tip of the other line.
    base: String,
}

fn diverged() -> Diverged {
    let sandbox = Sandbox::with(&[""]);
    let start = sandbox.commit();
    sandbox.put(2, "");
    let base = sandbox.commit();
    reset(&sandbox, &start);
    sandbox.put(3, "");
    let head = sandbox.commit();
    Diverged {
        sandbox,
        head,
        base,
    }
}

#[test]
fn the_comparison_starts_where_the_branch_did() {
    let Diverged { sandbox, base, .. } = diverged();
    sandbox.run(&["check", "--base", &base]).exits(0);
}

#[test]
fn a_shallow_clone_is_told_to_fetch_more() {
    let Diverged {
        sandbox,
        head,
        base,
    } = diverged();
    sandbox.write(".git/shallow", format!("{head}\n"));
    sandbox
        .run(&["check", "--base", &base])
        .exits(2)
        .says("git fetch --unshallow");
}

#[test]
fn an_unknown_base_is_named() {
    committed(&[""])
        .run(&["check", "--base", "nothing"])
        .exits(2)
        .says("no commit called `nothing`");
}

/// The branch adds a placeholder. Since it left, the base has banned those, and gained an entry
/// with more verifications than one change may add.
fn behind_a_stricter_base() -> Diverged {
    let sandbox = Sandbox::with(&[""]);
    sandbox.write(CONFIG, "rules: {placeholder: off}");
    let start = sandbox.commit();
    sandbox.write(CONFIG, "version: 1");
    sandbox.put(2, "verified_count: 4");
    let base = sandbox.commit();
    reset(&sandbox, &start);
    sandbox.put(3, "fix: TODO");
    let head = sandbox.commit();
    Diverged {
        sandbox,
        head,
        base,
    }
}

#[test]
fn the_rules_are_those_at_the_tip_of_the_base() {
    let Diverged { sandbox, base, .. } = behind_a_stricter_base();
    assert_findings(&sandbox, &base, &["error placeholder trap-3.md:9"]);
}

#[test]
fn what_an_open_merge_brings_from_the_base_is_no_part_of_the_change() {
    let Diverged { sandbox, base, .. } = behind_a_stricter_base();
    let git = sandbox.git();
    let theirs = git.find_annotated_commit(base.parse().unwrap()).unwrap();
    git.merge(&[&theirs], None, None).unwrap();
    assert_findings(&sandbox, &base, &["error placeholder trap-3.md:9"]);
}

const BROKEN_CONFIG: &str = "stale: {day: 3}";

fn with_broken_configuration() -> Sandbox {
    let sandbox = committed(&[""]);
    sandbox.write(CONFIG, BROKEN_CONFIG);
    sandbox.commit();
    sandbox
}

#[test]
fn a_broken_configuration_on_the_base_stops_a_branch_from_before_it() {
    let sandbox = Sandbox::with(&[""]);
    let start = sandbox.commit();
    sandbox.write(CONFIG, BROKEN_CONFIG);
    let broken = sandbox.commit();
    reset(&sandbox, &start);
    sandbox.run(&["check", "--base", &broken]).exits(2);
}

#[test]
fn a_broken_configuration_stops_a_change_that_leaves_it_broken() {
    with_broken_configuration()
        .run(&["check", "--base", "main"])
        .exits(2)
        .says("did you mean `days`?");
}

const REPAIRED_AND_LOOSENED: &str = "stale: {days: 3}\nrules: {placeholder: off}";

#[test]
fn the_change_that_repairs_the_configuration_passes() {
    let sandbox = with_broken_configuration();
    sandbox.write(CONFIG, REPAIRED_AND_LOOSENED);
    sandbox.run(&["check", "--base", "main"]).exits(0);
}

#[test]
fn the_change_that_repairs_the_configuration_cannot_loosen_it_for_itself() {
    let sandbox = with_broken_configuration();
    sandbox.write(CONFIG, REPAIRED_AND_LOOSENED);
    sandbox.put(2, "fix: TODO");
    assert_findings(&sandbox, "main", &["error placeholder trap-2.md:9"]);
}
