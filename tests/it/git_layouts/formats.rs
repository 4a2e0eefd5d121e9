//! Formats of the index, the references and the objects, and clones that are partial or somebody else's.

use super::scene::*;
use crate::support::{assert_says, report};

const PAGES: &str = ".github/workflows/pitfall-pages.yml";

#[test]
fn a_split_index() {
    let scene = Scene::new();
    scene.shell("git config core.splitIndex true && git update-index --split-index");
    scene.sandbox.run(&["check"]).exits(0);
    scene.assert_advice_works("a split index");
}

#[test]
fn a_partial_clone() {
    for filter in ["tree:0", "blob:none"] {
        let scene = Scene::new();
        scene.shell("echo 'More words.' >> pitfalls/git/trap-1.md");
        scene.commit();
        scene.clone_with(&format!("--filter={filter}"));
        scene.sandbox.run(&["check"]).exits(0);
        scene.assert_advice_works("this clone lacks");
    }
}

#[test]
fn a_draft_in_a_clone_without_the_default_branch_s_trees() {
    let scene = Scene::new();
    scene.sandbox.put(3, "");
    scene.commit();
    scene.clone_with("--filter=tree:0");
    scene.shell("git remote set-head origin trunk");
    let ingest = || {
        scene
            .sandbox
            .feed(&["ingest", "-"], report("a").to_string())
    };
    scene.follow(&ingest().says("this clone lacks"));
    ingest().exits(0).says("drafted");
}

#[test]
#[ignore = "needs a recent git"]
fn reftable() {
    Scene::with_format("--ref-format=reftable").assert_advice_works("the reftable format");
}

#[test]
#[ignore = "needs a recent git"]
fn init_does_not_guess_at_a_repository_that_it_cannot_read() {
    let scene = Scene::with_format("--ref-format=reftable");
    scene.shell("git switch trunk");
    let refusal = scene.sandbox.run(&["init"]).exits(2);
    assert!(!scene.sandbox.root().join(".github").exists());
    scene.follow(&refusal);
    scene.sandbox.run(&["init"]).exits(0);
    assert_says(&scene.sandbox.read(PAGES), "[\"trunk\"]");
}

#[test]
#[ignore = "needs a recent git"]
fn a_sparse_checkout_in_a_format_that_cannot_be_read_gives_no_false_error() {
    let scene = Scene::with_format("--ref-format=reftable");
    scene.shell("git sparse-checkout set pitfalls/git");
    scene.follow(&scene.sandbox.run(&["check"]).exits(2));
    scene.sandbox.run(&["check"]).exits(0);
}

#[test]
fn sha_256() {
    let scene = Scene::new();
    scene.shell("rm -rf .git && git init -b trunk --object-format=sha256");
    scene.commit();
    scene.sandbox.run(&["check"]).exits(0);
    scene.sandbox.run(&["init"]).exits(2).says("SHA-256");
    scene.follow(&scene.sandbox.run(&BASE).exits(2));
    scene.shell("git -C ../sha1 checkout trunk");
    let copy = [&["--root", "../sha1"], &BASE[..]].concat();
    scene.sandbox.run(&copy).exits(0).says("2 entries");
}

#[test]
fn annotations_start_at_the_top_of_a_repository_that_cannot_be_read() {
    let scene = Scene::new();
    scene.sandbox.put(3, "fix: ''");
    scene.shell("rm -rf .git && git init --object-format=sha256 ..");
    let check = scene.sandbox.run(&["check", "--format", "github"]);
    check.says("file=registry/pitfalls/git/trap-3.md");
}

#[test]
#[ignore = "needs to run as root"]
fn another_user_s_repository() {
    let scene = Scene::new();
    scene.shell("chown -R 4321 .");
    scene.assert_advice_works("belongs to another user");
}

#[test]
fn init_points_out_a_default_branch_that_no_remote_has_named() {
    let guess = "If the default branch on GitHub is not `work`";
    Scene::new().sandbox.run(&["init"]).exits(0).says(guess);

    let scene = Scene::new();
    scene.clone_with("");
    scene.shell("git remote set-head origin trunk");
    let init = scene.sandbox.run(&["init"]).exits(0);
    assert!(!init.out.contains("If the default branch"), "{init:?}");
    assert_says(&scene.sandbox.read(PAGES), "[\"trunk\"]");
}
