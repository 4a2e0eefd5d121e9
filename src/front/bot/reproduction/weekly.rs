//! The weekly run of the default branch's reproductions.

use std::path::Path;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashSet;

use super::results::Results;
use super::{failing_issue, job, refresh};
use crate::base::object_id::CommitSha;
use crate::entry::Status;
use crate::front::bot::connection::Connection;
use crate::publish::Remote;
use crate::reproduce::Trial;
use crate::snapshot::Diff;
use crate::view::EntryView;

/// Writes the files for a run of every entry.
pub fn prepare(connection: &Connection, folder: &Path) -> Result<()> {
    let remote = connection.remote()?;
    let registry = &remote.registry;
    job::prepare(connection.run, folder, registry, registry, &remote.commit)
}

/// Proposes to log the entries that held, and lists those that did not.
pub fn report(connection: &Connection, commit: &CommitSha, result: &Path) -> Result<()> {
    let remote = connection.remote()?;
    let changed = paths_changed_since(&remote, commit)?;
    let trials = Results::read(result)
        .and_then(|results| trials(connection, &remote, &changed, &results))
        .map_err(|error| {
            anyhow!("{error}, so nothing was changed; read the log of the job that ran the entries")
        })?;
    // Either is worth having without the other.
    let listed = failing_issue::update(connection, &remote.registry, &trials);
    refresh::propose(connection, &remote, &trials)?;
    listed
}

/// The files that the default branch has changed during the run, which says nothing about them.
fn paths_changed_since(remote: &Remote, commit: &CommitSha) -> Result<FxHashSet<String>> {
    if *commit == remote.commit {
        return Ok(FxHashSet::default());
    }
    let tried = remote.loader.list(commit, None)?.snapshot;
    let diff = Diff::between(&tried, remote.registry.snapshot());
    let mut paths = FxHashSet::default();
    for file in diff.files() {
        paths.extend(file.paths().map(str::to_owned));
    }
    Ok(paths)
}

/// A trial for each entry that was to be run. A result that lacks one could close the issue wrongly.
fn trials(
    connection: &Connection,
    remote: &Remote,
    changed: &FxHashSet<String>,
    results: &Results,
) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for entry in remote.registry.entries() {
        let was_run = matches!(entry.status(), Status::Active | Status::Stale)
            && !changed.contains(entry.path().as_str())
            && job::scripts_of(&entry).is_some()
            && EntryView::of(entry, connection.run.today).is_ok();
        if was_run {
            let lacking = || anyhow!("the run gave no usable result for {}", entry.path());
            trials.push(results.of(&entry).ok_or_else(lacking)?);
        }
    }
    Ok(trials)
}
