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

use super::index::{Index, Table};
use crate::base::date::Date;
use crate::base::{cache, digest, files};
use crate::matcher;

/// A smaller registry is indexed about as fast as its index would be read.
const MIN_ENTRIES: usize = 100;

/// How much of a stored index is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// Enough to tell which entries are the very error, and not to guess or to rank.
    Symptoms,
}

/// The place in the cache for one registry's index.
///
/// Its file starts with the `maker` and the registry's stamp. Two sections follow: the index without
/// its words, and the words. Each has its length, its CRC-32, and what `rkyv` archives. Numbers are
/// little-endian and of 64 bits.
pub(super) struct Slot {
    path: Option<PathBuf>,
    /// A hash of all that an index depends on beside the registry.
    maker: u64,
}

impl Slot {
    /// The slot for the entries that have this identity. Without one, nothing is cached.
    pub(super) fn new(identity: Result<Vec<u8>>, today: Date) -> Self {
        let mut hasher = DefaultHasher::new();
        today.hash(&mut hasher);
        matcher::VERSION.hash(&mut hasher);
        // Two builds of one version may index differently.
        if let Ok(program) = std::env::current_exe().and_then(fs::metadata) {
            program.len().hash(&mut hasher);
            program.modified().ok().hash(&mut hasher);
        }
        Self {
            path: identity.and_then(path_for).ok(),
            maker: hasher.finish(),
        }
    }

    /// The stored index, with the stamp of the registry that it was made from.
    pub(super) fn load(&self, extent: Extent) -> Option<(u64, Index)> {
        let mut file = File::open(self.path.as_ref()?).ok()?;
        let [maker, stamp] = read_pair(&mut file)?;
        if maker != self.maker {
            return None;
        }
        let mut index = rkyv::from_bytes::<Index, Error>(&read_section(&mut file)?).ok()?;
        if extent == Extent::Whole {
            index.words = rkyv::from_bytes::<Table, Error>(&read_section(&mut file)?).ok()?;
        }
        Some((stamp, index))
    }

    /// Stores the index of the registry that had this stamp.
    pub(super) fn store(&self, stamp: u64, index: &Index) {
        if index.len() >= MIN_ENTRIES
            && let Some(path) = &self.path
            && let Ok(rest) = rkyv::to_bytes::<Error>(index)
            && let Ok(words) = rkyv::to_bytes::<Error>(&index.words)
        {
            let mut bytes = [self.maker, stamp].map(u64::to_le_bytes).concat();
            for section in [rest, words] {
                let header = [section.len() as u64, crc32fast::hash(&section).into()];
                bytes.extend(header.map(u64::to_le_bytes).as_flattened());
                bytes.extend_from_slice(&section);
            }
            let _ = files::replace(path, &bytes);
        }
    }
}

fn read_pair(file: &mut File) -> Option<[u64; 2]> {
    let mut pair = [[0; 8]; 2];
    file.read_exact(pair.as_flattened_mut()).ok()?;
    Some(pair.map(u64::from_le_bytes))
}

fn read_section(file: &mut File) -> Option<AlignedVec<16>> {
    let [length, checksum] = read_pair(file)?;
    // A damaged length must not claim more memory than the file could fill.
    let length = length.min(file.metadata().ok()?.len());
    let length = usize::try_from(length).ok()?;
    let mut section = AlignedVec::with_capacity(length);
    section.resize(length, 0);
    file.read_exact(&mut section).ok()?;
    (u64::from(crc32fast::hash(&section)) == checksum).then_some(section)
}

fn path_for(identity: Vec<u8>) -> Result<PathBuf> {
    let name = digest::hex(identity);
    Ok(cache::folder("indexes")?.join(format!("v1-{name:.32}.rkyv")))
}
