//! The spool's file: its tables, its version, and storing reports durably.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, Transaction, TransactionBehavior, params};

use super::record::Arrival;

/// "pitf", which tells a spool from any other database.
const APPLICATION_ID: i32 = 0x7069_7466;
const VERSION: i32 = 1;
const BUSY_TIME: Duration = Duration::from_secs(4);
const TABLES: &str = "
    CREATE TABLE reports (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        received INTEGER NOT NULL,
        fingerprint TEXT NOT NULL,
        wording TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('pending', 'done', 'aside')),
        attempts INTEGER NOT NULL DEFAULT 0,
        not_before INTEGER NOT NULL DEFAULT 0,
        result TEXT
    );
    CREATE INDEX pending ON reports (fingerprint, wording) WHERE state = 'pending';
    -- Apart, so that changing a report's state does not rewrite its text.
    CREATE TABLE observations (
        number INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,
        json TEXT NOT NULL
    );";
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

    /// Stores all of the reports or none, with one sync.
    pub fn store<'a>(
        &mut self,
        arrivals: impl Iterator<Item = &'a Arrival>,
        max_bytes: i64,
    ) -> Result<()> {
        let batch = self.begin_within(max_bytes)?;
        for arrival in arrivals {
            let report = params![
                arrival.id,
                now(),
                arrival.fingerprint.as_str(),
                arrival.wording,
                arrival.state().name(),
                arrival.result
            ];
            let insert = "INSERT INTO reports (id, received, fingerprint, wording, state, result) VALUES (?, ?, ?, ?, ?, ?)";
            let number = batch.prepare_cached(insert)?.insert(report)?;
            batch
                .prepare_cached("INSERT INTO observations VALUES (?, ?)")?
                .execute(params![number, arrival.json])?;
        }
        Ok(batch.commit()?)
    }

    /// Tries whether a report could be stored, by rewriting one page.
    pub fn probe(&mut self, max_bytes: i64) -> Result<()> {
        let probe = self.begin_within(max_bytes)?;
        probe.pragma_update(None, "user_version", VERSION)?;
        Ok(probe.commit()?)
    }

    /// Starts a write, unless the spool is full. Only new reports are held to the limit, so that
    /// results can still be written.
    fn begin_within(&mut self, max_bytes: i64) -> Result<Transaction<'_>> {
        let transaction = self
            .db
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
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
    let number = |query: &str| setup.query_row(query, [], |row| row.get::<_, i32>(0));
    if number("PRAGMA application_id")? == APPLICATION_ID {
        let version = number("PRAGMA user_version")?;
        ensure!(
            version == VERSION,
            "it has version {version}, and this pitfall reads version {VERSION}; use a newer pitfall"
        );
    } else if number("SELECT count(*) FROM sqlite_schema")? > 0 {
        bail!("it is some other program's database; give a new file");
    } else {
        setup.execute_batch(TABLES)?;
        setup.pragma_update(None, "application_id", APPLICATION_ID)?;
        setup.pragma_update(None, "user_version", VERSION)?;
    }
    setup.commit()?;
    db.execute_batch(SETTINGS)?;
    Ok(db)
}
