//! The commands that work in a checkout, for a registry in a folder.

use serde_json::json;

use super::scene::*;
use crate::support::{entry, finish, id, report, text};

#[test]
fn the_only_registry_is_found_from_anywhere_in_the_repository() {
    let sandbox = with_registry("version: 1");
    sandbox.write("tests/data/pitfalls/git/trap-9.md", entry(9, ""));
    sandbox.commit();
    for folder in ["", "src", "docs/kb/pitfalls"] {
        let mut command = sandbox.command(&["check"]);
        command.current_dir(sandbox.root().join(folder));
        finish(command, b"").exits(0).says("Checked 2 entries");
    }
}

#[test]
fn of_two_registries_one_has_to_be_named() {
    let sandbox = with_registry("version: 1");
    sandbox.write("other/.github/pitfall.yml", "version: 1");
    sandbox.write("other/pitfalls/git/trap-9.md", entry(9, ""));
    sandbox.commit();
    sandbox.run(&["check"]).exits(2).says("--root");
}

#[test]
fn a_configuration_at_the_top_gets_a_warning() {
    let sandbox = with_registry("version: 1");
    assert_eq!(sandbox.run(&["check"]).err, "");
    sandbox.write(".github/pitfall.yml", "version: 1");
    let advice = format!("is not read; put its settings in {CONFIG}");
    sandbox.run(&["check"]).exits(0).says(&advice);
}

#[test]
fn annotations_name_the_file_from_the_top() {
    let mut sandbox = with_registry("version: 1");
    let base = sandbox.commit();
    sandbox.write(NEW, entry(3, "fix: TODO"));
    let head = sandbox.commit();
    let pull = json!({"draft": false, "base": {"sha": base}, "head": {"sha": head}});
    let event = json!({"action": "opened", "pull_request": pull});
    sandbox.write("../event.json", event.to_string());
    sandbox.set("GITHUB_EVENT_NAME", "pull_request");
    sandbox.set("GITHUB_EVENT_PATH", &sandbox.outside("event.json"));
    for args in [
        &["check", "--base", &base, "--format", "github"][..],
        &["--root", "docs/kb", "bot"],
    ] {
        let annotation = format!("::error file={NEW},line=9");
        sandbox.run(args).exits(1).says(&annotation);
    }
}

#[test]
fn a_local_draft_is_committed_in_the_folder() {
    let sandbox = with_registry("version: 1");
    let result = sandbox.ingest(report("a"), &[]).remove(0);
    let git = sandbox.git();
    let commit = |name| git.revparse_single(name).unwrap().id();
    assert_eq!(
        changed_paths(&git, commit("main"), commit(text(&result["branch"]))),
        [format!("docs/kb/{}", text(&result["path"]))]
    );
    assert_eq!(sandbox.ingest(report("a"), &[])[0]["outcome"], "duplicate");
}

#[test]
fn the_site_is_built_from_the_top() {
    let sandbox = with_registry("version: 1");
    let build = ["--root", "docs/kb", "build", "--out", "_site"];
    sandbox.run(&build).exits(0).says("2 entries");
    assert!(
        sandbox
            .root()
            .join(format!("_site/p/{}.html", id(1)))
            .exists()
    );
    let source = sandbox.read("_site/pitfalls/git/trap-1.md");
    assert_eq!(source, sandbox.read(FIRST));
}
