//! Storing new reports, each with its place in the queue.
//!
//! The queue is ordered by turn. A sender's first pending problem has the current turn, and each
//! further one the next, so a flood from one sender lines up behind everybody else.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, named_params, params};

use super::database::{Spool, now};
use super::record::{Arrival, HELD, READY};

/// What a pending report waits for. A later report of its problem waits with it.
struct Wait {
    not_before: i64,
    /// The stored reason.
    result: Option<String>,
}

impl Spool {
    /// Stores all of the reports or none, with one sync.
    pub fn store<'a>(
        &mut self,
        arrivals: impl Iterator<Item = &'a Arrival>,
        max_bytes: i64,
    ) -> Result<()> {
        let batch = self.begin_within(max_bytes)?;
        let current_turn = current_turn(&batch)?;
        for arrival in arrivals {
            insert(&batch, arrival, current_turn)?;
        }
        Ok(batch.commit()?)
    }
}

fn insert(db: &Connection, arrival: &Arrival, current_turn: i64) -> Result<()> {
    let wait = wait_of_problem(db, arrival)?;
    let turn = match last_turn_of_sender(db, arrival)? {
        None => current_turn,
        // A repeat asks for no further draft, so it costs its sender no turn.
        Some(last) if wait.is_some() => last,
        Some(last) => last + 1,
    };
    let Wait { not_before, result } = wait.unwrap_or(Wait {
        not_before: READY,
        result: None,
    });
    let mut insert = db.prepare_cached(
        "INSERT INTO reports (id, received, fingerprint, problem, sender, wording, report_key, state, turn, not_before, result)
         VALUES (:id, :received, :fingerprint, :problem, :sender, :wording, :report_key, :state, :turn, :not_before, :result)",
    )?;
    let number = insert.insert(named_params! {
        ":id": arrival.id,
        ":received": now(),
        ":fingerprint": arrival.fingerprint.as_str(),
        ":problem": arrival.problem.0,
        ":sender": arrival.sender,
        ":wording": arrival.wording,
        ":report_key": arrival.report_key,
        ":state": arrival.state().name(),
        ":turn": turn,
        ":not_before": not_before,
        ":result": arrival.result.as_ref().or(result.as_ref()),
    })?;
    db.prepare_cached("INSERT INTO observations VALUES (?, ?)")?
        .execute(params![number, arrival.json])?;
    Ok(())
}

/// The turn at the front of the queue.
fn current_turn(db: &Connection) -> Result<i64> {
    let mut query = db.prepare_cached(
        "SELECT coalesce(min(turn), 0) FROM (
             SELECT min(turn) AS turn FROM reports WHERE state = 'pending' AND not_before = ?
             UNION ALL SELECT min(turn) FROM reports WHERE state = 'pending' AND not_before = ?
         )",
    )?;
    Ok(query.query_row([READY, HELD], |row| row.get(0))?)
}

fn last_turn_of_sender(db: &Connection, arrival: &Arrival) -> Result<Option<i64>> {
    let mut query =
        db.prepare_cached("SELECT max(turn) FROM reports WHERE state = 'pending' AND sender = ?")?;
    Ok(query.query_row([&arrival.sender], |row| row.get(0))?)
}

/// The longest wait among the pending reports of the same problem, if there are any.
fn wait_of_problem(db: &Connection, arrival: &Arrival) -> Result<Option<Wait>> {
    let mut query = db.prepare_cached(
        "SELECT not_before, result FROM reports WHERE state = 'pending' AND problem = ? AND not_before >= ?
         ORDER BY not_before DESC LIMIT 1",
    )?;
    let wait = query.query_row(params![arrival.problem.0, READY], |row| {
        Ok(Wait {
            not_before: row.get(0)?,
            result: row.get(1)?,
        })
    });
    Ok(wait.optional()?)
}
