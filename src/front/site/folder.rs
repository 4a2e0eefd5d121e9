//! Writing the site into a folder that may hold other things, which are never touched.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::File;
use crate::base::{digest, files};

/// Lists what earlier builds wrote, which is all that a later one may replace or delete.
const LEDGER: &str = ".pitfall-build.json";

/// Each path with the digest of what was written there, or with none while it is being written.
type Written = BTreeMap<String, Option<String>>;

#[derive(Deserialize, Serialize)]
struct Ledger {
    version: u32,
    files: Written,
}

fn short_digest(bytes: impl AsRef<[u8]>) -> String {
    digest::hex(bytes)[..16].to_owned()
}

pub(super) fn write(out: &Path, site: &[File]) -> Result<()> {
    let earlier = read_ledger(out)?;
    let current: BTreeSet<&str> = site.iter().map(|file| &*file.path).collect();
    let all = current
        .iter()
        .copied()
        .chain(earlier.keys().map(String::as_str));
    let folders: BTreeSet<&str> = all
        .filter_map(|path| Some(path.rsplit_once('/')?.0))
        .collect();
    folders
        .iter()
        .try_for_each(|folder| files::refuse_links(out, folder))?;
    let is_ours = |path: &str| {
        let is_unchanged = |digest: &String| {
            fs::read(out.join(path)).is_ok_and(|bytes| short_digest(bytes) == *digest)
        };
        out.join(path)
            .symlink_metadata()
            .is_ok_and(|found| found.is_file())
            && earlier
                .get(path)
                .is_some_and(|digest| digest.as_ref().is_none_or(is_unchanged))
    };
    let is_foreign = |path: &&&str| out.join(path).symlink_metadata().is_ok() && !is_ours(path);
    if let Some(path) = out
        .exists()
        .then(|| current.par_iter().find_first(is_foreign))
        .flatten()
    {
        bail!(
            "{} was not written by pitfall or has been edited, so it is not replaced; move it, or build into a new folder",
            out.join(path).display()
        );
    }
    let save = |files: Written| {
        files::replace(
            &out.join(LEDGER),
            &serde_json::to_vec(&Ledger { version: 1, files })?,
        )
    };
    // Listed before they are written, so that an interrupted build can simply be run again.
    save(
        earlier
            .clone()
            .into_iter()
            .chain(current.iter().map(|&path| (path.to_owned(), None)))
            .collect(),
    )?;
    folders
        .iter()
        .try_for_each(|folder| fs::create_dir_all(out.join(folder)))
        .with_context(|| format!("cannot make folders in {}", out.display()))?;
    let write = |file: &File| {
        let (path, text) = (out.join(&file.path), (file.make)()?);
        fs::write(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok((file.path.clone(), Some(short_digest(text))))
    };
    let written = site.par_iter().map(write).collect::<Result<Written>>()?;
    for path in earlier
        .keys()
        .filter(|path| !current.contains(path.as_str()) && is_ours(path))
    {
        fs::remove_file(out.join(path))
            .with_context(|| format!("cannot remove {}", out.join(path).display()))?;
    }
    save(written)
}

fn read_ledger(out: &Path) -> Result<Written> {
    let path = out.join(LEDGER);
    if !path.exists() {
        return Ok(Written::new());
    }
    let advice = || format!("cannot use {}; build into a new folder", path.display());
    let ledger: Ledger =
        serde_json::from_slice(&fs::read(&path).with_context(advice)?).with_context(advice)?;
    let is_inside = |file: &String| {
        Path::new(file)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
    };
    ensure!(
        ledger.version == 1 && ledger.files.keys().all(is_inside),
        advice()
    );
    Ok(ledger.files)
}
