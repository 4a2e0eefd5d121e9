//! Taking a snapshot of a folder on disk.
//!
//! This walk is our own because it reads and parses in parallel as it goes, and reports links and
//! special files instead of passing over them.

use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::file::{File, Mode};
use super::layout::{self, POLICY_PATHS};
use super::tree::Snapshot;
use crate::base::files::Content;
use crate::entry::path::FOLDER;

/// How deep the walk goes. It is far below any entry, and only bounds the work.
const MAX_DEPTH: usize = 12;

impl Snapshot {
    /// The files under `root` that matter to its registry: the policy files, and everything in
    /// `pitfalls/` and in folders that are slips for it.
    pub fn from_folder(root: &Path) -> Result<Self> {
        let mut files = policy_files(root)?;
        for (name, kind) in entry_folders(root)? {
            files.extend(files_under(&root.join(&name), name, kind)?);
        }
        Ok(Self::from_files(files))
    }

    /// The files and folders that `from_folder` looks at, whether or not they exist.
    pub fn paths_read_in(root: &Path) -> Result<Vec<String>> {
        let mut paths: Vec<String> = POLICY_PATHS.map(str::to_owned).into();
        paths.push(FOLDER.to_owned());
        paths.extend(entry_folders(root)?.into_iter().map(|(name, _)| name));
        Ok(paths)
    }

    /// Only these files under `root`.
    pub fn of_files_in<'a>(root: &Path, paths: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let place = root.join(path);
            let found = fs::symlink_metadata(&place)
                .with_context(|| format!("cannot read {}", place.display()))?;
            files.push(read_file(&place, path.to_owned(), found.file_type())?);
        }
        Ok(Self::from_files(files))
    }

    /// Only the schema and the configuration under `root`.
    pub fn of_policy_in(root: &Path) -> Result<Self> {
        policy_files(root).map(Self::from_files)
    }
}

/// `pitfalls`, and the folders beside it in which entries may have been put by mistake.
fn entry_folders(root: &Path) -> Result<Vec<(String, FileType)>> {
    let mut folders = children(root)?;
    folders.retain(|(name, kind)| {
        // A folder called `pitfall` may well be a checkout of this tool, with a large build in it.
        let is_checkout = || root.join(name).join(FOLDER).exists();
        name == FOLDER || (layout::is_misspelt_folder(name) && kind.is_dir() && !is_checkout())
    });
    Ok(folders)
}

fn policy_files(root: &Path) -> Result<Vec<Arc<File>>> {
    let mut files = Vec::new();
    for path in POLICY_PATHS {
        let place = root.join(path);
        match fs::symlink_metadata(&place) {
            Ok(found) => files.push(read_file(&place, path.to_owned(), found.file_type())?),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => {
                return Err(error).with_context(|| format!("cannot read {}", place.display()));
            }
        }
    }
    Ok(files)
}

/// The file at `place`, or every file under it. `path` is the same place from the registry's root.
fn files_under(place: &Path, path: String, kind: FileType) -> Result<Vec<Arc<File>>> {
    let is_hidden = path.contains("/.");
    if !kind.is_dir() || is_hidden || path.matches('/').count() >= MAX_DEPTH {
        return Ok(vec![read_file(place, path, kind)?]);
    }
    let nested: Vec<Vec<Arc<File>>> = children(place)?
        .into_par_iter()
        .map(|(name, kind)| files_under(&place.join(&name), format!("{path}/{name}"), kind))
        .collect::<Result<_>>()?;
    Ok(nested.into_iter().flatten().collect())
}

fn read_file(place: &Path, path: String, kind: FileType) -> Result<Arc<File>> {
    let mode = if kind.is_file() {
        Mode::Regular
    } else if kind.is_symlink() {
        Mode::Symlink
    } else {
        Mode::Special
    };
    let mut file = File::unread(path, mode);
    if let Some(limit) = file.pending_limit() {
        file = file.with_content(Content::read_regular(place, limit)?);
    }
    Ok(Arc::new(file))
}

/// The names and kinds of what a folder holds, sorted by name.
fn children(folder: &Path) -> Result<Vec<(String, FileType)>> {
    let list = || -> io::Result<Vec<_>> {
        let mut children = Vec::new();
        for child in fs::read_dir(folder)? {
            let child = child?;
            children.push((
                child.file_name().to_string_lossy().into_owned(),
                child.file_type()?,
            ));
        }
        Ok(children)
    };
    let mut children = list().with_context(|| format!("cannot list {}", folder.display()))?;
    children.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(children)
}
