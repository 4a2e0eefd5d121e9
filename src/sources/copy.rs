//! A source's copy in the cache: one SQLite file, so that a lookup reads only the entries it found.
//!
//! A new copy is written aside and renamed into place, so a reader has the old one or the new one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use sha2::{Digest, Sha256};

use super::declaration::Location;
use crate::base::date::{self, Date};
use crate::base::{cache, digest};
use crate::snapshot::Snapshot;
use crate::snapshot::layout::POLICY_PATHS;

/// A copy that is older than this is called old.
const MAX_FRESH_DAYS: i64 = 14;

const TABLES: &str = "
    PRAGMA journal_mode = OFF;
    CREATE TABLE files (path TEXT PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE copy (made TEXT, version BLOB, entries INTEGER, has_failed INTEGER);";

/// What is known of a copy without reading its files.
pub struct LocalCopy {
    path: PathBuf,
    /// The day on which the source was last read.
    pub made: Date,
    pub entries: u32,
    /// A digest of its files.
    pub(super) version: Vec<u8>,
    /// Whether the last attempt to renew it failed.
    pub has_failed: bool,
}

impl LocalCopy {
    /// The copy of what is at this location. A damaged one counts as none.
    pub fn of(location: &Location) -> Option<Self> {
        Self::at(path_for(location).ok()?).ok()
    }

    fn at(path: PathBuf) -> Result<Self> {
        let query = "SELECT made, version, entries, has_failed FROM copy";
        let (made, version, entries, has_failed): (String, _, _, _) =
            open(&path)?.query_row(query, [], |row| row.try_into())?;
        Ok(Self {
            path,
            made: made.parse()?,
            entries,
            version,
            has_failed,
        })
    }

    /// Makes `snapshot` the copy of what is at this location.
    pub(super) fn store(location: &Location, snapshot: &Snapshot, today: Date) -> Result<()> {
        let path = path_for(location)?;
        let aside = tempfile::NamedTempFile::new_in(cache::folder("sources")?)?.into_temp_path();
        let replace = || -> Result<()> {
            write(&aside, snapshot, today)?;
            Ok(aside.persist(&path)?)
        };
        replace().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Notes that the source could not be read, so that readers are told.
    pub(super) fn mark_failed(&self) -> Result<()> {
        Connection::open(&self.path)?.execute("UPDATE copy SET has_failed = 1", [])?;
        Ok(())
    }

    /// Whether readers should be told that the source may have moved on.
    pub fn is_old(&self, today: Date) -> bool {
        self.has_failed || date::days_between(self.made, today) > MAX_FRESH_DAYS
    }

    /// All of the copy.
    pub(super) fn snapshot(&self) -> Result<Snapshot> {
        let database = open(&self.path)?;
        let mut query = database.prepare("SELECT path, bytes FROM files")?;
        let rows = query.query_map([], |row| row.try_into())?;
        Ok(snapshot_of(&rows.collect::<Result<Vec<_>, _>>()?))
    }

    /// The policy files, and the entries at these paths.
    pub(super) fn snapshot_with(&self, paths: &[&str]) -> Result<Snapshot> {
        let database = open(&self.path)?;
        let mut query = database.prepare("SELECT path, bytes FROM files WHERE path = ?")?;
        let mut files = Vec::new();
        for path in POLICY_PATHS.iter().chain(paths) {
            files.extend(query.query_row([path], |row| row.try_into()).optional()?);
        }
        Ok(snapshot_of(&files))
    }
}

fn path_for(location: &Location) -> Result<PathBuf> {
    let name = digest::hex(format!("{}\n{location}", location.kind()));
    Ok(cache::folder("sources")?.join(format!("v2-{name:.32}.db")))
}

fn open(path: &Path) -> Result<Connection> {
    Ok(Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_ONLY,
    )?)
}

fn snapshot_of(files: &[(String, Vec<u8>)]) -> Snapshot {
    let texts = files.iter().map(|(path, bytes)| (path.as_str(), bytes));
    Snapshot::from_texts(texts.collect())
}

fn write(path: &Path, snapshot: &Snapshot, today: Date) -> Result<()> {
    let mut database = Connection::open(path)?;
    database.execute_batch(TABLES)?;
    let transaction = database.transaction()?;
    let mut version = Sha256::new();
    let mut entries = 0_u32;
    for file in snapshot.files() {
        let bytes = if let Some(entry) = file.entry() {
            entries += 1;
            entry.bytes()
        } else if let Ok(bytes) = file.policy_bytes() {
            bytes
        } else {
            continue;
        };
        version.update(format!("{}\0{}\0", file.path(), bytes.len()));
        version.update(bytes);
        let mut insert = transaction.prepare_cached("INSERT INTO files VALUES (?, ?)")?;
        insert.execute((file.path(), bytes))?;
    }
    let summary = (today.to_string(), version.finalize().to_vec(), entries);
    transaction.execute("INSERT INTO copy VALUES (?, ?, ?, 0)", summary)?;
    Ok(transaction.commit()?)
}
