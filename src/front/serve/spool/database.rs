//! One connection to the spool's file, and writing to it durably.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Transaction, TransactionBehavior};

use super::schema::{self, VERSION};

const BUSY_TIME: Duration = Duration::from_secs(4);
/// FULL syncs the log at every commit, which is what a 202 promises.
const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON;";

/// One connection to a spool. Several may be open at once, also from other processes.
pub struct Spool {
    pub(super) db: Connection,
}

impl Spool {
    /// Opens a spool, and makes it if the file is absent or empty.
    pub fn open(path: &Path) -> Result<Self> {
        let db =
            connect(path).with_context(|| format!("cannot use the spool {}", path.display()))?;
        Ok(Self { db })
    }

    /// The random bytes that this spool's digests of senders are salted with.
    pub fn salt(&self) -> Result<Vec<u8>> {
        Ok(self
            .db
            .query_row("SELECT salt FROM spool", [], |row| row.get(0))?)
    }

    /// Tries whether a report could be stored, by rewriting one page.
    pub fn probe(&mut self, max_bytes: i64) -> Result<()> {
        let probe = self.begin_within(max_bytes)?;
        probe.pragma_update(None, "user_version", VERSION)?;
        Ok(probe.commit()?)
    }

    /// Moves all that the write-ahead log holds into the spool's own file.
    pub fn checkpoint(&self) -> Result<()> {
        let query = "PRAGMA wal_checkpoint(TRUNCATE)";
        let is_busy: bool = self.db.query_row(query, [], |row| row.get(0))?;
        ensure!(!is_busy, "another program is using the spool");
        Ok(())
    }

    /// Starts a write of several statements, which share one sync.
    pub(super) fn begin(&mut self) -> Result<Transaction<'_>> {
        Ok(self
            .db
            .transaction_with_behavior(TransactionBehavior::Immediate)?)
    }

    /// Starts a write, unless the spool is full. Only new reports are held to the limit, so that
    /// results can still be written.
    pub(super) fn begin_within(&mut self, max_bytes: i64) -> Result<Transaction<'_>> {
        let transaction = self.begin()?;
        let query = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let used_bytes: i64 = transaction
            .prepare_cached(query)?
            .query_row([], |row| row.get(0))?;
        ensure!(
            used_bytes < max_bytes,
            "the spool is full; run `pitfall spool prune`"
        );
        Ok(transaction)
    }
}

/// The time as the spool stores it, in milliseconds since 1970.
pub(super) fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn connect(path: &Path) -> Result<Connection> {
    let mut db = Connection::open(path)?;
    db.busy_timeout(BUSY_TIME)?;
    let setup = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    schema::migrate(&setup)?;
    setup.commit()?;
    db.execute_batch(SETTINGS)?;
    Ok(db)
}
