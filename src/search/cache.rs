//! Keeping a registry's index between runs.
//!
//! A file is replaced whole, so parallel runs see an old one or a new one. One that is damaged,
//! outdated or cannot be written only makes the search slower, and so is never an error.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use rkyv::rancor::Error;
use rkyv::util::AlignedVec;

use super::index::Index;
use crate::base::date::Date;
use crate::base::{cache, digest, files};
use crate::matcher;

/// A smaller registry is indexed about as fast as its index would be read.
pub(super) const MIN_ENTRIES: usize = 100;

/// The place in the cache for one registry's index.
///
/// Its file holds three little-endian 64-bit numbers and then the index as `rkyv` archives it. The
/// numbers are the `maker`, the registry's stamp, and the CRC-32 of the archive.
pub(super) struct Slot {
    path: Option<PathBuf>,
    /// A hash of all that an index depends on beside the registry.
    maker: u64,
}

impl Slot {
    /// The slot for the entries that have this identity. Without one, nothing is cached.
    pub(super) fn new(identity: Result<Vec<u8>>, today: Date) -> Self {
        Self {
            path: identity
                .and_then(|it| path_for(&it, "indexes", "rkyv"))
                .ok(),
            maker: maker_of(today),
        }
    }

    /// The stored index, with the stamp of the registry that it was made from.
    pub(super) fn load(&self) -> Option<(u64, Index)> {
        let mut file = File::open(self.path.as_ref()?).ok()?;
        let mut header = [[0; 8]; 3];
        file.read_exact(header.as_flattened_mut()).ok()?;
        let [maker, stamp, checksum] = header.map(u64::from_le_bytes);
        if maker != self.maker {
            return None;
        }
        let length = usize::try_from(file.metadata().ok()?.len()).ok()?;
        let mut archive = AlignedVec::<16>::with_capacity(length);
        archive.extend_from_reader(&mut file).ok()?;
        if u64::from(crc32fast::hash(&archive)) != checksum {
            return None;
        }
        Some((stamp, rkyv::from_bytes::<Index, Error>(&archive).ok()?))
    }

    /// Stores the index of the registry that had this stamp.
    pub(super) fn store(&self, stamp: u64, index: &Index) {
        if index.len() >= MIN_ENTRIES
            && let Some(path) = &self.path
            && let Ok(archive) = rkyv::to_bytes::<Error>(index)
        {
            let header =
                [self.maker, stamp, crc32fast::hash(&archive).into()].map(u64::to_le_bytes);
            let _ = files::replace(path, &[header.as_flattened(), &archive].concat());
        }
    }
}

/// A hash of this program and of `inputs`, which together decide what a cached file holds.
pub(super) fn maker_of(inputs: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (inputs, matcher::VERSION).hash(&mut hasher);
    // Two builds of one version may index differently.
    if let Ok(program) = std::env::current_exe().and_then(fs::metadata) {
        (program.len(), program.modified().ok()).hash(&mut hasher);
    }
    hasher.finish()
}

/// The file in one of the cache's folders for the entries that have this identity.
pub(super) fn path_for(identity: &[u8], folder: &str, extension: &str) -> Result<PathBuf> {
    let name = digest::hex(identity);
    Ok(cache::folder(folder)?.join(format!("v1-{name:.32}.{extension}")))
}
