//! Writing the site into a folder that may hold other things, which are never touched.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::file::File;
use crate::base::{digest, files};

const LEDGER_PATH: &str = ".pitfall-build.json";
const LEDGER_VERSION: u32 = 1;

/// The list of what a build wrote, which is all that a later one may replace or delete.
/// It is a stored format.
#[derive(Clone, Deserialize, Serialize)]
struct Ledger {
    version: u32,
    /// Each path with the digest of what was written there, or with none while it is being written.
    files: BTreeMap<String, Option<String>>,
}

/// Writes the files into `out`, and deletes those that only an earlier build had.
pub(super) fn write(out: &Path, site: &[File]) -> Result<()> {
    let earlier = Ledger::read(out)?;
    let paths: BTreeSet<&str> = site.iter().map(|file| file.path.as_str()).collect();
    let pending = earlier.with_pending(&paths);
    let folders = pending.folders();
    for folder in &folders {
        files::refuse_links(out, folder)?;
    }
    refuse_foreign_files(out, &paths, &earlier)?;

    // The paths are listed before they are written, so that an interrupted build can be run again.
    pending.save(out)?;
    for folder in &folders {
        fs::create_dir_all(out.join(folder))
            .with_context(|| format!("cannot make folders in {}", out.display()))?;
    }
    let written = write_files(out, site)?;
    for path in earlier.files.keys() {
        if !paths.contains(path.as_str()) && earlier.owns(out, path) {
            let path = out.join(path);
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    written.save(out)
}

/// Fails if something that is not an earlier build's own is at one of the paths.
fn refuse_foreign_files(out: &Path, paths: &BTreeSet<&str>, earlier: &Ledger) -> Result<()> {
    if !out.exists() {
        return Ok(());
    }
    let foreign = paths
        .par_iter()
        .find_first(|path| out.join(path).symlink_metadata().is_ok() && !earlier.owns(out, path));
    if let Some(path) = foreign {
        bail!(
            "{} was not written by pitfall or has been edited, so it is not replaced; move it, or build into a new folder",
            out.join(path).display()
        );
    }
    Ok(())
}

fn write_files(out: &Path, site: &[File]) -> Result<Ledger> {
    let written = site.par_iter().map(|file| {
        let digest = write_file(out, file)?;
        Ok((file.path.clone(), Some(digest)))
    });
    Ok(Ledger::new(written.collect::<Result<_>>()?))
}

/// Writes one file, and gives the digest of its text.
fn write_file(out: &Path, file: &File) -> Result<String> {
    let path = out.join(&file.path);
    let text = file.text()?;
    fs::write(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(short_digest(text))
}

impl Ledger {
    fn new(files: BTreeMap<String, Option<String>>) -> Self {
        Self {
            version: LEDGER_VERSION,
            files,
        }
    }

    /// The ledger in `out`, or an empty one if nothing has been built there.
    fn read(out: &Path) -> Result<Self> {
        let path = out.join(LEDGER_PATH);
        if !path.exists() {
            return Ok(Self::new(BTreeMap::new()));
        }
        let advice = || format!("cannot use {}; build into a new folder", path.display());
        let bytes = fs::read(&path).with_context(advice)?;
        let ledger: Self = serde_json::from_slice(&bytes).with_context(advice)?;
        ensure!(ledger.version == LEDGER_VERSION, advice());
        ensure!(ledger.files.keys().all(|file| stays_inside(file)), advice());
        Ok(ledger)
    }

    fn save(&self, out: &Path) -> Result<()> {
        files::replace(&out.join(LEDGER_PATH), &serde_json::to_vec(self)?)
    }

    /// This ledger with `paths` marked as being written.
    fn with_pending(&self, paths: &BTreeSet<&str>) -> Self {
        let mut ledger = self.clone();
        for &path in paths {
            ledger.files.insert(path.to_owned(), None);
        }
        ledger
    }

    /// The folders that hold the listed files.
    fn folders(&self) -> BTreeSet<&str> {
        let splits = self.files.keys().filter_map(|path| path.rsplit_once('/'));
        splits.map(|(folder, _)| folder).collect()
    }

    /// Whether the file at `path` is listed here, and has not been edited since.
    fn owns(&self, out: &Path, path: &str) -> bool {
        let file = out.join(path);
        if !file.symlink_metadata().is_ok_and(|found| found.is_file()) {
            return false;
        }
        match self.files.get(path) {
            None => false,
            Some(None) => true,
            Some(Some(digest)) => fs::read(file).is_ok_and(|bytes| short_digest(bytes) == *digest),
        }
    }
}

/// Whether a path, joined to a folder, names something inside that folder.
fn stays_inside(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}

fn short_digest(bytes: impl AsRef<[u8]>) -> String {
    digest::hex(bytes)[..16].to_owned()
}
