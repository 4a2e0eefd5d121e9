//! A repository of code, with a registry in `docs/kb`.

use crate::support::fake_github::GitHub;
use crate::support::{Sandbox, entry};

pub const FIRST: &str = "docs/kb/pitfalls/git/trap-1.md";
pub const NEW: &str = "docs/kb/pitfalls/git/new.md";
pub const CONFIG: &str = "docs/kb/.github/pitfall.yml";

/// A folder with no registry in it.
pub fn empty() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.root().join("pitfalls")).unwrap();
    sandbox
}

/// The repository, before it has a registry. The binary runs at its top.
pub fn project() -> Sandbox {
    let sandbox = empty();
    sandbox.write("README.md", "Our project.\n");
    sandbox.write("src/main.rs", "fn main() {}\n");
    sandbox.write("docs/guide.md", "A guide.\n");
    sandbox.commit();
    sandbox
}

/// The repository with this configuration and two entries, of which the first is stale.
pub fn with_registry(config: &str) -> Sandbox {
    let sandbox = project();
    sandbox.write(CONFIG, config);
    sandbox.write(FIRST, entry(1, "created: 2025-01-01"));
    sandbox.write("docs/kb/pitfalls/git/trap-2.md", entry(2, ""));
    sandbox.commit();
    sandbox
}

/// A GitHub with that repository.
pub fn start() -> GitHub {
    GitHub::start(with_registry("version: 1"))
}

/// Has more folders on main than can be listed one by one, and has GitHub cut its listings short.
pub fn make_large(github: &GitHub) {
    let paths: Vec<String> = (0..250).map(|n| format!("src/part{n}/lib.rs")).collect();
    let files: Vec<_> = paths.iter().map(|path| (&**path, Some("code"))).collect();
    let mut hub = github.hub();
    hub.push(crate::support::hub::REPO, "main", &files);
    hub.truncates_trees = true;
}

/// The paths that differ between two commits.
pub fn changed_paths(git: &git2::Repository, old: git2::Oid, new: git2::Oid) -> Vec<String> {
    let tree = |commit| git.find_commit(commit).unwrap().tree().unwrap();
    let diff = git.diff_tree_to_tree(Some(&tree(old)), Some(&tree(new)), None);
    let path = |delta: git2::DiffDelta| delta.new_file().path().unwrap().display().to_string();
    diff.unwrap().deltas().map(path).collect()
}

/// Holds that a pull request changes one file, which is an entry in the registry's folder.
#[track_caller]
pub fn assert_drafts_in_the_folder(github: &GitHub, pull: usize) {
    let hub = github.hub();
    let paths = changed_paths(&hub.git, hub.main(), hub.head(pull));
    assert_eq!(paths.len(), 1, "{paths:?}");
    assert!(paths[0].starts_with("docs/kb/pitfalls/"), "{paths:?}");
}
