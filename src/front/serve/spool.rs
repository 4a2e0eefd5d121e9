//! Reports that the endpoint has accepted, in SQLite, until each is published or set aside.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde::Serialize;
use serde_json::Value;

use crate::intake::Observation;
use crate::publish::{Delivery, Outcome};

/// "pitf", which tells a spool from any other database.
const APPLICATION: i32 = 0x7069_7466;
const VERSION: i32 = 1;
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

pub struct Spool(Connection);

/// A redacted report on its way in.
pub struct Arrival {
    pub id: String,
    fingerprint: String,
    wording: String,
    json: String,
    /// For a report that needs no publishing.
    result: Option<String>,
}

impl Arrival {
    pub fn new(report: &Observation, settled: Option<&Delivery>) -> Result<Self> {
        let id = uuid::Uuid::new_v4().to_string();
        Ok(Self {
            id,
            fingerprint: report.fingerprint.to_string(),
            wording: report.wording_key(),
            json: serde_json::to_string(report)?,
            result: settled.map(stored),
        })
    }
}

/// The pending reports of one fingerprint, up to `last`. Later arrivals are another group.
pub struct Group {
    pub fingerprint: String,
    last: i64,
    pub attempts: u32,
}

#[derive(Serialize)]
pub struct Status {
    pub id: String,
    pub state: String,
    pub received: jiff::Timestamp,
    pub fingerprint: String,
    pub attempts: u32,
    /// `outcome`, `reason`, `pull_request`, `branch` and `entry`, once there is something to say.
    #[serde(flatten)]
    pub result: serde_json::Map<String, Value>,
}

fn stored(delivery: &Delivery) -> String {
    let Delivery {
        outcome,
        reason,
        pull_request,
        branch,
        entry,
        ..
    } = delivery;
    serde_json::json!({"outcome": outcome, "reason": reason, "pull_request": pull_request, "branch": branch, "entry": entry}).to_string()
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

impl Spool {
    pub fn open(path: &Path) -> Result<Self> {
        Self::prepare(path).with_context(|| format!("cannot use the spool {}", path.display()))
    }

    fn prepare(path: &Path) -> Result<Self> {
        let mut db = Connection::open(path)?;
        db.busy_timeout(Duration::from_secs(4))?;
        let setup = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let number = |query: &str| setup.query_row(query, [], |row| row.get::<_, i32>(0));
        match (
            number("PRAGMA application_id")?,
            number("PRAGMA user_version")?,
        ) {
            (APPLICATION, VERSION) => {}
            (APPLICATION, version) => {
                bail!(
                    "it has version {version}, and this pitfall reads version {VERSION}; use a newer pitfall"
                )
            }
            _ if number("SELECT count(*) FROM sqlite_schema")? > 0 => {
                bail!("it is some other program's database; give a new file")
            }
            _ => setup.execute_batch(&format!(
                "{TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
            ))?,
        }
        setup.commit()?;
        // FULL syncs the log at every commit, which is what a 202 promises.
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;")?;
        Ok(Self(db))
    }

    /// Stores all or none, with one sync. The limit stops short of the disk's, so that results can still be written.
    pub fn store<'a>(
        &mut self,
        arrivals: impl Iterator<Item = &'a Arrival>,
        most_bytes: i64,
    ) -> Result<()> {
        let batch = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        ensure!(
            batch
                .prepare_cached(used)?
                .query_row([], |row| row.get::<_, i64>(0))?
                < most_bytes,
            "the spool is full; run `pitfall spool prune`"
        );
        // Rewrites one page, so that storing nothing still tries the disk.
        batch.pragma_update(None, "user_version", VERSION)?;
        for Arrival {
            id,
            fingerprint,
            wording,
            json,
            result,
        } in arrivals
        {
            let state = if result.is_some() { "done" } else { "pending" };
            let insert = "INSERT INTO reports (id, received, fingerprint, wording, state, result) VALUES (?, ?, ?, ?, ?, ?)";
            let number = batch.prepare_cached(insert)?.insert(params![
                id,
                now(),
                fingerprint,
                wording,
                state,
                result
            ])?;
            batch
                .prepare_cached("INSERT INTO observations VALUES (?, ?)")?
                .execute(params![number, json])?;
        }
        Ok(batch.commit()?)
    }

    /// Oldest first. A fingerprint waits as long as any of its reports was told to.
    pub fn due(&self, most: u32) -> Result<Vec<Group>> {
        let query =
            "SELECT fingerprint, max(number), max(attempts) FROM reports WHERE state = 'pending'
            GROUP BY fingerprint HAVING max(not_before) <= ? ORDER BY min(number) LIMIT ?";
        let group = |row: &rusqlite::Row| {
            Ok(Group {
                fingerprint: row.get(0)?,
                last: row.get(1)?,
                attempts: row.get(2)?,
            })
        };
        Ok(self
            .0
            .prepare_cached(query)?
            .query_map(params![now(), most], group)?
            .collect::<Result<_, _>>()?)
    }

    /// The first report of each wording.
    pub fn reports(&self, group: &Group, most: u32) -> Result<Vec<String>> {
        let query = "SELECT json FROM observations WHERE number IN (SELECT min(number) FROM reports
            WHERE state = 'pending' AND fingerprint = ? AND number <= ? GROUP BY wording ORDER BY 1 LIMIT ?) ORDER BY number";
        Ok(self
            .0
            .prepare_cached(query)?
            .query_map(params![group.fingerprint, group.last, most], |row| {
                row.get(0)
            })?
            .collect::<Result<_, _>>()?)
    }

    /// A report that gave no draft is set aside alone, since another of its fingerprint may give one.
    pub fn settle(&self, group: &Group, delivery: &Delivery) -> Result<()> {
        let first =
            "(SELECT min(number) FROM reports WHERE state = 'pending' AND fingerprint = ?1)";
        let (state, which) = match delivery.outcome {
            Outcome::Invalid | Outcome::Failed => (
                "aside",
                format!("AND wording = (SELECT wording FROM reports WHERE number = {first})"),
            ),
            _ => ("done", String::new()),
        };
        let update = format!(
            "UPDATE reports SET state = ?3, result = iif(number = {first}, ?4, ?5) WHERE state = 'pending' AND fingerprint = ?1 AND number <= ?2 {which}"
        );
        self.0.execute(
            &update,
            params![
                group.fingerprint,
                group.last,
                state,
                stored(delivery),
                stored(&delivery.repeated())
            ],
        )?;
        Ok(())
    }

    pub fn postpone(
        &self,
        group: &Group,
        delay: Duration,
        reason: &str,
        counts_as_attempt: bool,
    ) -> Result<()> {
        let update = "UPDATE reports SET not_before = ?, attempts = attempts + ?, result = json_object('reason', ?)
            WHERE state = 'pending' AND fingerprint = ? AND number <= ?";
        self.0.execute(
            update,
            params![
                now() + i64::try_from(delay.as_millis())?,
                counts_as_attempt,
                reason,
                group.fingerprint,
                group.last
            ],
        )?;
        Ok(())
    }

    pub fn status(&self, id: &str) -> Result<Option<Status>> {
        Ok(self
            .0
            .prepare_cached(&format!("{STATUS} WHERE id = ?"))?
            .query_row([id], status)
            .optional()?)
    }

    /// Newest first. With no state, those that are not done.
    pub fn list(&self, state: Option<&str>, most: u32) -> Result<Vec<Status>> {
        let query = format!(
            "{STATUS} WHERE state = ?1 OR (?1 IS NULL AND state != 'done') ORDER BY number DESC LIMIT ?2"
        );
        Ok(self
            .0
            .prepare(&query)?
            .query_map(params![state, most], status)?
            .collect::<Result<_, _>>()?)
    }

    /// Pending, done and set aside.
    pub fn counts(&self) -> Result<[i64; 3]> {
        let query = "SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'done'), count(*) FILTER (WHERE state = 'aside') FROM reports";
        Ok(self
            .0
            .query_row(query, [], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?]))?)
    }

    /// Makes one report, or all that are not done, due now.
    pub fn retry(&self, id: Option<&str>) -> Result<usize> {
        let update = "UPDATE reports SET state = 'pending', attempts = 0, not_before = 0, result = NULL WHERE state != 'done' AND (?1 IS NULL OR id = ?1)";
        Ok(self.0.execute(update, [id])?)
    }

    /// Pending reports are never deleted.
    pub fn prune(&self, days: u32, aside_too: bool) -> Result<usize> {
        let delete = "DELETE FROM reports WHERE received <= ? AND (state = 'done' OR (state = 'aside' AND ?))";
        Ok(self.0.execute(
            delete,
            params![now() - i64::from(days) * 86_400_000, aside_too],
        )?)
    }
}

const STATUS: &str = "SELECT id, state, received, fingerprint, attempts, result FROM reports";

fn status(row: &rusqlite::Row) -> rusqlite::Result<Status> {
    let result = row
        .get::<_, Option<String>>(5)?
        .and_then(|json| serde_json::from_str(&json).ok())
        .unwrap_or_default();
    let received = jiff::Timestamp::from_millisecond(row.get(2)?).unwrap_or_default();
    Ok(Status {
        id: row.get(0)?,
        state: row.get(1)?,
        received,
        fingerprint: row.get(3)?,
        attempts: row.get(4)?,
        result,
    })
}
