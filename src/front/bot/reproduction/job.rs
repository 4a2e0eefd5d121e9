//! The files for the job that runs reproductions, which has no token to fetch them with.
//!
//! | In the folder | |
//! |---|---|
//! | `base/` | The default branch's entries, configuration and schema |
//! | `head/` | The entries to try, with the same configuration and schema |
//! | `commit` | The commit that they are from |

use std::path::Path;

use anyhow::{Context, Result};

use crate::base::files;
use crate::base::object_id::CommitSha;
use crate::base::refusal::refuse;
use crate::entry::Entry;
use crate::entry::reproduction::Reproduction;
use crate::front::bot::run::Run;
use crate::git::Git;
use crate::registry::Registry;
use crate::snapshot::layout::POLICY_PATHS;

/// The workflow's file, which is the switch for all of this.
pub const WORKFLOW: &str = "pitfall-reproduce.yml";

/// Whether the checkout has the workflow.
pub fn is_switched_on(run: &Run) -> bool {
    let has_workflow = |git: Git| git.top().join(".github/workflows").join(WORKFLOW).is_file();
    Git::open(&run.root).is_ok_and(has_workflow)
}

/// An entry's reproduction, if it has one that may be run.
pub fn scripts_of(entry: &Entry) -> Option<Reproduction> {
    let scripts = Reproduction::read(entry.body()).ok().flatten();
    scripts.filter(|_| !entry.is_unsafe())
}

/// Fills a new folder with the job's files.
pub fn prepare(
    run: &Run,
    folder: &Path,
    base: &Registry,
    head: &Registry,
    commit: &CommitSha,
) -> Result<()> {
    if folder.exists() {
        refuse!("the job's folder is there already; start one run at a time, each in a new folder");
    }
    run.write(&format!("prepared a run of {}", commit.short()), || {
        write_registry(run, base, &folder.join("base"))?;
        write_registry(run, head, &folder.join("head"))?;
        files::replace(&folder.join("commit"), commit.as_str().as_bytes())
    })?;
    Ok(())
}

/// Only the texts of entries are written, so a pull request can bring no link and no other file.
fn write_registry(run: &Run, registry: &Registry, folder: &Path) -> Result<()> {
    for entry in registry.entries() {
        let path = folder.join(entry.path().as_str());
        files::replace(&path, entry.source.text.as_bytes())?;
    }
    for name in POLICY_PATHS {
        let path = run.root.join(name);
        if path.is_file() {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
            files::replace(&folder.join(name), &bytes)?;
        }
    }
    // A registry with no entry is still known by this folder.
    files::replace(&folder.join("pitfalls/.gitkeep"), b"")
}
