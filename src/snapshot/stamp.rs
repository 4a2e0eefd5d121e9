//! Telling whether a folder's registry has changed, without reading it.

use std::fs::{self, DirEntry, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::layout::POLICY_PATHS;
use crate::entry::path::FOLDER;

/// How coarse a file's times can be, where they have fractions of a second and where they do not.
const FINE_TICK: Duration = Duration::from_millis(50);
const COARSE_TICK: Duration = Duration::from_secs(2);

/// What the file system says of a registry's entries and policy files.
#[derive(Clone, Copy)]
pub struct Stamp {
    /// A number that changes whenever one of the files does, if the stamp is settled.
    pub digest: u64,
    /// Whether every file was last changed before the clock's current tick. Within a tick, a file
    /// can change again and keep its times.
    pub is_settled: bool,
}

impl Stamp {
    pub const EMPTY: Self = Self {
        digest: 0,
        is_settled: true,
    };

    /// The stamp of the registry at `root`.
    pub fn of_folder(root: &Path) -> Result<Self> {
        let now = SystemTime::now();
        let folder = root.join(FOLDER);
        let mut stamp = of_entries(&folder, now)
            .with_context(|| format!("cannot list {}", folder.display()))?;
        for path in POLICY_PATHS {
            if let Ok(metadata) = fs::symlink_metadata(root.join(path)) {
                stamp = stamp.and(Self::of_file(path, &metadata, now));
            }
        }
        Ok(stamp)
    }

    /// The stamp of something that is never changed in place, and has this version.
    pub fn of_version(version: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        version.hash(&mut hasher);
        Self {
            digest: hasher.finish(),
            is_settled: true,
        }
    }

    fn of_file(name: impl Hash, metadata: &Metadata, now: SystemTime) -> Self {
        let changed = last_change(metadata);
        let mut hasher = DefaultHasher::new();
        (name, metadata.len(), metadata.modified().ok(), changed).hash(&mut hasher);
        let fraction = changed
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
            .subsec_nanos();
        let tick = if fraction == 0 {
            COARSE_TICK
        } else {
            FINE_TICK
        };
        let distance = now
            .duration_since(changed)
            .unwrap_or_else(|ahead| ahead.duration());
        Self {
            digest: hasher.finish(),
            is_settled: distance > tick,
        }
    }

    /// The stamp of two sets of files. It is a sum, since a folder lists its files in any order.
    pub fn and(self, other: Self) -> Self {
        Self {
            digest: self.digest.wrapping_add(other.digest),
            is_settled: self.is_settled && other.is_settled,
        }
    }
}

/// The categories are listed side by side, since nearly all of the time goes to system calls.
fn of_entries(folder: &Path, now: SystemTime) -> io::Result<Stamp> {
    if !fs::symlink_metadata(folder).is_ok_and(|metadata| metadata.is_dir()) {
        return Ok(Stamp::EMPTY);
    }
    let categories: Vec<DirEntry> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    let stamps = categories
        .par_iter()
        .map(|category| of_category(category, now));
    stamps.try_reduce(|| Stamp::EMPTY, |first, second| Ok(first.and(second)))
}

fn of_category(category: &DirEntry, now: SystemTime) -> io::Result<Stamp> {
    let mut stamp = Stamp::EMPTY;
    if !category.file_type()?.is_dir() {
        return Ok(stamp);
    }
    let name = category.file_name();
    for file in fs::read_dir(category.path())? {
        let file = file?;
        // An editor's temporary file may be gone by now.
        if let Ok(metadata) = file.metadata() {
            stamp = stamp.and(Stamp::of_file((&name, file.file_name()), &metadata, now));
        }
    }
    Ok(stamp)
}

/// When a file was last changed in any way. Unlike its modification time, no tool can set it back.
#[cfg(unix)]
fn last_change(metadata: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;
    let seconds = u64::try_from(metadata.ctime()).unwrap_or_default();
    let nanoseconds = u32::try_from(metadata.ctime_nsec()).unwrap_or_default();
    SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds)
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> SystemTime {
    metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}
