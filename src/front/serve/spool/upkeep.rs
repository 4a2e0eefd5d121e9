//! Looking into the spool and tidying it, which is safe while the endpoint runs.

use anyhow::Result;
use clap::ValueEnum;
use jiff::{SignedDuration, Timestamp};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Row, params};
use serde::Serialize;

use super::database::{Spool, now};
use super::record::{State, Status};
use crate::intake::Fingerprint;

const SELECT_STATUS: &str = "SELECT id, state, received, fingerprint, attempts, nullif(sender, '') AS sender, result FROM reports";

/// How many reports are in each state.
#[derive(Serialize)]
pub struct Counts {
    pub pending: i64,
    pub done: i64,
    pub aside: i64,
}

impl Spool {
    /// The status of the report with this id.
    pub fn status(&self, id: &str) -> Result<Option<Status>> {
        let mut query = self
            .db
            .prepare_cached(&format!("{SELECT_STATUS} WHERE id = ?"))?;
        Ok(query.query_row([id], status).optional()?)
    }

    /// The reports in a state, newest first. With no state, those that are not done.
    pub fn list(&self, state: Option<State>, max_reports: u32) -> Result<Vec<Status>> {
        let mut query = self.db.prepare(&format!(
            "{SELECT_STATUS} WHERE state = ?1 OR (?1 IS NULL AND state != 'done') ORDER BY number DESC LIMIT ?2"
        ))?;
        let statuses = query.query_map(params![state.map(State::name), max_reports], status)?;
        Ok(statuses.collect::<Result<_, _>>()?)
    }

    pub fn counts(&self) -> Result<Counts> {
        let query = "SELECT count(*) FILTER (WHERE state = 'pending'),
                            count(*) FILTER (WHERE state = 'done'),
                            count(*) FILTER (WHERE state = 'aside') FROM reports";
        let counts = |row: &Row| {
            Ok(Counts {
                pending: row.get(0)?,
                done: row.get(1)?,
                aside: row.get(2)?,
            })
        };
        Ok(self.db.query_row(query, [], counts)?)
    }

    /// Makes one report due now, or all that are not done, and says how many that was.
    pub fn retry(&mut self, id: Option<&str>) -> Result<usize> {
        let update =
            "UPDATE reports SET state = 'pending', attempts = 0, not_before = 0, result = NULL
                      WHERE state != 'done' AND (?1 IS NULL OR id = ?1)";
        let retry = self.begin()?;
        let retried = retry.execute(update, [id])?;
        retry.execute("UPDATE spool SET retries = retries + 1", [])?;
        retry.commit()?;
        Ok(retried)
    }

    /// How often [`Self::retry`] has been called, by any process.
    pub fn retries(&self) -> Result<i64> {
        let mut query = self.db.prepare_cached("SELECT retries FROM spool")?;
        Ok(query.query_row([], |row| row.get(0))?)
    }

    /// Deletes the reports that are done and at least so old, and says how many that was.
    /// Pending reports are never deleted.
    pub fn prune(&self, days: u32, includes_aside: bool) -> Result<usize> {
        let age = SignedDuration::from_hours(24 * i64::from(days));
        let newest = now() - i64::try_from(age.as_millis())?;
        let delete = "DELETE FROM reports WHERE received <= ? AND (state = 'done' OR (state = 'aside' AND ?))";
        Ok(self.db.execute(delete, params![newest, includes_aside])?)
    }
}

impl FromSql for State {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::from_str(value.as_str()?, false).map_err(|_| FromSqlError::InvalidType)
    }
}

fn status(row: &Row) -> rusqlite::Result<Status> {
    let result: Option<String> = row.get("result")?;
    Ok(Status {
        id: row.get("id")?,
        state: row.get("state")?,
        received: Timestamp::from_millisecond(row.get("received")?).unwrap_or_default(),
        fingerprint: Fingerprint::new(row.get::<_, String>("fingerprint")?),
        attempts: row.get("attempts")?,
        sender: row.get("sender")?,
        result: result.and_then(|json| serde_json::from_str(&json).ok()),
    })
}
