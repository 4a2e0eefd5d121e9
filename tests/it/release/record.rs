//! Recording a release.

use std::path::Path;

use super::fixture::{Release, copy_folder, releases_folder};
use super::{bot, commands, config, entries, flags, mcp, receipt, routes, site, spool};
use crate::support::PROJECT;

/// Names the commit to pin. Without it, nothing is written into the project.
const VARIABLE: &str = "PITFALL_RECORD_RELEASE";
/// Everything that goes into the binary.
const SOURCES: [&str; 6] = [
    "Cargo.toml",
    "Cargo.lock",
    "docs/rules.md",
    "schemas",
    "src",
    "templates",
];

/// Always records, so that the recorder still works when the next release comes. The result is kept only on request.
#[test]
fn the_current_binary_can_be_recorded() {
    let commit = std::env::var(VARIABLE).ok();
    if let Some(commit) = &commit {
        require_recordable(commit);
    }
    let scratch = tempfile::tempdir().unwrap();
    let release = Release {
        folder: scratch.path().to_owned(),
    };
    // The others run in the registry that this one makes.
    entries::record(&release);
    flags::record(&release);
    commands::record(&release);
    mcp::record(&release);
    routes::record(&release);
    config::record(&release);
    receipt::record(&release);
    site::record(&release);
    spool::record(&release);
    bot::record(&release);
    if let Some(commit) = &commit {
        copy_folder(&release.folder, releases_folder().join(commit));
    }
}

/// Refuses to replace a recording, or to record another binary under a release's name.
fn require_recordable(commit: &str) {
    let is_commit_id = commit.len() >= 7 && commit.chars().all(|digit| digit.is_ascii_hexdigit());
    assert!(
        is_commit_id,
        "{VARIABLE} must be a commit's id, not {commit:?}"
    );
    assert!(
        !releases_folder().join(commit).exists(),
        "{commit} is pinned already, and is never recorded again"
    );

    let project = git2::Repository::open(Path::new(PROJECT)).unwrap();
    let tree = project
        .revparse_single(commit)
        .unwrap()
        .peel_to_tree()
        .unwrap();
    let mut options = git2::DiffOptions::new();
    for source in SOURCES {
        options.pathspec(source);
    }
    let changes = project
        .diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options))
        .unwrap();
    assert_eq!(
        changes.deltas().len(),
        0,
        "the sources differ from {commit}, so this binary is not that release"
    );
}
