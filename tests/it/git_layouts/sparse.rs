//! Sparse checkouts, which get the answers of full ones.

use super::scene::*;
use crate::support::{entry, id, report};

/// What `check` and `check --base` say, with their exit codes.
fn verdicts(scene: &Scene) -> [(i32, String); 2] {
    [&BASE[..1], &BASE[..]].map(|args| {
        let check = scene.sandbox.run(args);
        (check.code, check.out + &check.err)
    })
}

/// Holds that leaving out all but one category changes no verdict, and gives their exit codes.
#[track_caller]
fn codes_as_in_full_checkout(scene: &Scene) -> [i32; 2] {
    let full = verdicts(scene);
    for patterns in ["--cone pitfalls/git", "--no-cone /pitfalls/git/"] {
        scene.shell(&format!("git sparse-checkout set {patterns}"));
        assert!(!scene.sandbox.root().join(OTHER).exists());
        assert_eq!(verdicts(scene), full, "{patterns}");
    }
    full.map(|(code, _)| code)
}

#[test]
fn what_is_left_out_is_not_deleted_and_can_still_be_a_successor() {
    assert_eq!(codes_as_in_full_checkout(&Scene::new()), [0, 0]);
}

#[test]
fn a_real_deletion_is_still_found() {
    let scene = Scene::new();
    scene.shell("git sparse-checkout set pitfalls/git");
    scene.sandbox.remove("pitfalls/git/trap-1.md");
    let findings = scene.sandbox.findings(&BASE[1..]);
    assert_eq!(findings, ["error history-deleted trap-1.md:1"]);
}

#[test]
fn an_id_that_a_left_out_entry_has_is_taken() {
    let scene = Scene::new();
    scene.sandbox.put(3, &format!("id: {}", id(2)));
    assert_eq!(codes_as_in_full_checkout(&scene), [1, 1]);
}

#[test]
fn what_the_branch_committed_out_of_sight_is_checked() {
    for path in [OTHER, "pitfalls/node/new.md"] {
        let scene = Scene::new();
        let number = if path == OTHER { 2 } else { 3 };
        let broken = entry(number, "category: node\nfix: ''");
        scene.sandbox.write(path, broken);
        scene.commit();
        assert_eq!(codes_as_in_full_checkout(&scene), [1, 1]);
    }
}

#[test]
fn a_file_that_is_written_where_one_is_left_out_is_checked() {
    let scene = Scene::new();
    scene.shell("git sparse-checkout set pitfalls/git");
    let broken = entry(2, "category: node\nfix: ''");
    scene.sandbox.write(OTHER, broken);
    scene.sandbox.run(&BASE).exits(1).says("empty-value");
}

#[test]
fn a_left_out_policy_holds() {
    let scene = Scene::new();
    scene.shell("git switch trunk");
    scene.sandbox.put(3, "tags: []\nteam: infra");
    scene.sandbox.run(&["check"]).exits(1);
    let schema = r#"{"type": "object"}"#;
    scene.sandbox.write("schemas/pitfall.schema.json", schema);
    let config = "version: 1\nintake:\n  origins: [https://other.example.com]\n";
    scene.sandbox.write(".github/pitfall.yml", config);
    scene.commit();
    scene.shell("git sparse-checkout set pitfalls/git");
    scene.sandbox.run(&["check"]).exits(0);
    let results = scene.sandbox.ingest(report("a"), &[]);
    assert_eq!(results[0]["outcome"], "skipped");
}

#[test]
fn a_linked_work_tree_is_sparse_by_itself() {
    let scene = Scene::new();
    scene.shell("git worktree add ../linked && git -C ../linked sparse-checkout set pitfalls/git");
    let args = [&["--root", "../linked"], &BASE[..]].concat();
    scene.sandbox.run(&args).exits(0).says("2 entries");
}

#[test]
fn nothing_is_written_out_of_sight() {
    let scene = Scene::new();
    let fixable = entry(2, "category: node\ncreated: 2026/03/04");
    scene.sandbox.write(OTHER, fixable);
    scene.sandbox.run(&["check"]).says("--fix` fixes");
    scene.commit();
    scene.shell("git sparse-checkout set pitfalls/git");
    scene.sandbox.run(&["check", "--fix"]).exits(1);
    assert_eq!(scene.shell("git status --short").out, "");
    assert!(!scene.sandbox.root().join(OTHER).exists());
}

#[test]
fn editing_a_left_out_entry_says_how_to_check_it_out() {
    let successor = id(2);
    for args in [
        &["verify", &successor, "--by", "a"][..],
        &["rename-category", "node", "js"],
    ] {
        let scene = Scene::new();
        scene.shell("git sparse-checkout set pitfalls/git");
        let refusal = scene.sandbox.run(args);
        assert_eq!(scene.shell("git status --short").out, "");
        scene.follow(&refusal);
        scene.sandbox.run(args).exits(0);
    }
}

#[test]
fn a_sparse_index() {
    let scene = Scene::new();
    scene.shell("git sparse-checkout set --sparse-index pitfalls/git");
    let check = scene.sandbox.run(&["check"]);
    check.exits(2).says("--no-sparse-index");
    scene.assert_advice_works("a sparse index");
}

#[test]
fn a_sparse_index_that_leaves_out_only_other_things_is_no_obstacle() {
    let scene = Scene::new();
    scene.sandbox.write("src/main.c", "");
    scene.commit();
    scene.shell("git sparse-checkout set --sparse-index pitfalls");
    scene.sandbox.run(&["check"]).exits(0).says("2 entries");
}

#[test]
fn a_clone_that_lacks_what_is_left_out() {
    let scene = Scene::new();
    scene.clone_with("--sparse --filter=blob:none");
    scene.shell("git sparse-checkout set pitfalls/git");
    let check = scene.sandbox.run(&["check"]);
    check.exits(2).says("git sparse-checkout add");
    scene.assert_advice_works("lacks their contents");
}

#[test]
fn init_does_not_write_over_what_is_left_out() {
    let scene = Scene::new();
    let config = "version: 1 # ours\n";
    scene.sandbox.write(".github/pitfall.yml", config);
    scene.commit();
    scene.shell("git sparse-checkout set pitfalls");
    scene.follow(&scene.sandbox.run(&["init"]));
    scene.sandbox.run(&["init"]).exits(0);
    assert_eq!(scene.sandbox.read(".github/pitfall.yml"), config);
}
