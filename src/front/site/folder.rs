//! Writing the site into a folder that may hold other things, which are never touched.
//!
//! The whole site is first written aside, and each file is then renamed into place. So a build that
//! dies leaves no half of a file, and the next one can still tell which files somebody has edited.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::file::{File, NOT_FOUND};
use super::ledger::{Digests, Ledger, short_digest};
use crate::base::files;
use crate::base::lock::FolderLock;

/// The folder in `out` where the files are written first.
const STAGING: &str = ".pitfall-staging";

/// Writes the files into `out`, and deletes those that only an earlier build had.
pub(super) fn write(out: &Path, site: &[File]) -> Result<()> {
    fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    let _lock = FolderLock::acquire(out)?;
    let earlier = Ledger::read(out)?;
    let paths = site.iter().map(|file| file.path.as_str());
    for folder in folders_of(paths.chain(earlier.paths())) {
        files::refuse_links(out, folder)?;
    }

    let staging = out.join(STAGING);
    // A build that was killed leaves this behind.
    remove_staging(&staging)?;
    let result = stage(&staging, site).and_then(|staged| install(out, staged, earlier));
    result.and(remove_staging(&staging))
}

fn remove_staging(staging: &Path) -> Result<()> {
    if staging.symlink_metadata().is_err() {
        return Ok(());
    }
    fs::remove_dir_all(staging).with_context(|| format!("cannot remove {}", staging.display()))
}

/// Writes the files under `staging`.
fn stage(staging: &Path, site: &[File]) -> Result<Digests> {
    make_folders(staging, site.iter().map(|file| file.path.as_str()))?;
    let written = site.par_iter().map(|file| {
        let text = file.text()?;
        let path = staging.join(&file.path);
        fs::write(&path, &text)
            .with_context(|| format!("cannot write {} (the site is unchanged)", path.display()))?;
        Ok((file.path.clone(), short_digest(text)))
    });
    written.collect()
}

/// Puts the staged files in place of an earlier build's.
fn install(out: &Path, mut staged: Digests, mut ledger: Ledger) -> Result<()> {
    // A folder may have had a page of its own for wrong addresses before pitfall wrote any.
    if is_foreign(out, NOT_FOUND, &ledger) {
        staged.remove(NOT_FOUND);
    }
    refuse_foreign_files(out, &staged, &ledger)?;
    ledger.pending = staged;
    ledger.save(out)?;

    make_folders(out, ledger.pending.keys().map(String::as_str))?;
    for path in ledger.pending.keys() {
        let place = out.join(path);
        fs::rename(out.join(STAGING).join(path), &place)
            .with_context(|| format!("cannot write {}", place.display()))?;
    }
    for path in ledger.paths() {
        if !ledger.pending.contains_key(path) && ledger.owns(out, path) {
            let path = out.join(path);
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    for folder in folders_of(ledger.paths()) {
        // This removes only an empty folder, such as that of the earlier search data.
        fs::remove_dir(out.join(folder)).ok();
    }
    Ledger::new(ledger.pending).save(out)
}

/// Fails if something that is not an earlier build's own is where a staged file would go.
fn refuse_foreign_files(out: &Path, staged: &Digests, earlier: &Ledger) -> Result<()> {
    let foreign = staged
        .par_iter()
        .find_first(|(path, _)| is_foreign(out, path, earlier));
    if let Some((path, _)) = foreign {
        bail!(
            "{} was not written by pitfall or has been edited, so it is not replaced; move it, or build into a new folder",
            out.join(path).display()
        );
    }
    Ok(())
}

fn is_foreign(out: &Path, path: &str, earlier: &Ledger) -> bool {
    out.join(path).symlink_metadata().is_ok() && !earlier.owns(out, path)
}

/// Makes `root`, and the folders under it that hold these paths.
fn make_folders<'a>(root: &Path, paths: impl Iterator<Item = &'a str>) -> Result<()> {
    for folder in folders_of(paths).into_iter().chain([""]) {
        fs::create_dir_all(root.join(folder))
            .with_context(|| format!("cannot make folders in {}", root.display()))?;
    }
    Ok(())
}

fn folders_of<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let splits = paths.filter_map(|path| path.rsplit_once('/'));
    splits.map(|(folder, _)| folder).collect()
}
