//! Writing the site into a folder that may hold other things, which are never touched.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::File;
use crate::files;

/// Lists what earlier builds wrote, which is all that a later one may replace or delete.
const LEDGER: &str = ".pitfall-build.json";

#[derive(Deserialize, Serialize)]
struct Ledger {
    version: u32,
    files: BTreeSet<String>,
}

pub(super) fn write(out: &Path, site: &[File]) -> Result<()> {
    let earlier = read_ledger(out)?;
    let current: BTreeSet<String> = site.iter().map(|file| file.path.clone()).collect();
    let folders: BTreeSet<&str> = current.union(&earlier).filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
    folders.iter().try_for_each(|folder| files::refuse_links(out, folder))?;
    let is_foreign = |path: &&String| {
        out.join(path).symlink_metadata().is_ok_and(|found| !found.is_file() || !earlier.contains(*path))
    };
    if let Some(path) = out.exists().then(|| current.par_iter().find_first(is_foreign)).flatten() {
        bail!(
            "{} was not written by pitfall, so it is not replaced; move it, or build into a new folder",
            out.join(path).display()
        );
    }
    let save = |files: BTreeSet<String>| {
        files::replace(&out.join(LEDGER), &serde_json::to_vec(&Ledger { version: 1, files })?)
    };
    // Listed before they are written, so that an interrupted build can simply be run again.
    save(&current | &earlier)?;
    folders
        .iter()
        .try_for_each(|folder| fs::create_dir_all(out.join(folder)))
        .with_context(|| format!("cannot make folders in {}", out.display()))?;
    site.par_iter().try_for_each(|file| {
        let path = out.join(&file.path);
        fs::write(&path, (file.make)()?).with_context(|| format!("cannot write {}", path.display()))
    })?;
    for path in earlier.difference(&current).map(|path| out.join(path)).filter(|path| path.is_file()) {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    save(current)
}

fn read_ledger(out: &Path) -> Result<BTreeSet<String>> {
    let path = out.join(LEDGER);
    if !path.exists() {
        return Ok(BTreeSet::new());
    }
    let advice = || format!("cannot use {}; build into a new folder", path.display());
    let ledger: Ledger = serde_json::from_slice(&fs::read(&path).with_context(advice)?).with_context(advice)?;
    let is_inside = |file: &String| Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(ledger.version == 1 && ledger.files.iter().all(is_inside), advice());
    Ok(ledger.files)
}
