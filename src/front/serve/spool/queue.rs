//! The spool as the worker's queue. Each query is answered by an index, whatever the queue's length.

use std::time::Duration;

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::database::{Spool, now};
use super::record::{CAPPED, HELD, ProblemKey, READY, StoredResult, read_report};
use crate::intake::Observation;

/// A place in the queue. The default is before the first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    turn: i64,
    pub(super) number: i64,
}

/// A pending report.
pub struct Queued {
    pub place: Place,
    pub problem: ProblemKey,
    /// Empty for a report that the first release took.
    pub sender: String,
}

impl Spool {
    /// The first reports that can be taken up now, with or without those that are held.
    pub fn front(&self, includes_held: bool, max_reports: u32) -> Result<Vec<Queued>> {
        let mut front = self.queued(READY, Place::default(), max_reports)?;
        if includes_held {
            front.extend(self.queued(HELD, Place::default(), max_reports)?);
            front.sort_by_key(|queued| queued.place);
            front.truncate(max_reports as usize);
        }
        Ok(front)
    }

    /// The held and the capped reports that come after a place.
    pub fn waiting_after(&self, place: Place, max_reports: u32) -> Result<Vec<Queued>> {
        let mut waiting = self.queued(HELD, place, max_reports)?;
        waiting.extend(self.queued(CAPPED, place, max_reports)?);
        waiting.sort_by_key(|queued| queued.place);
        waiting.truncate(max_reports as usize);
        Ok(waiting)
    }

    /// Whether any report is held.
    pub fn has_held(&self) -> Result<bool> {
        Ok(!self.queued(HELD, Place::default(), 1)?.is_empty())
    }

    /// Whether any report waits for its sender's next day.
    pub fn has_capped(&self) -> Result<bool> {
        Ok(!self.queued(CAPPED, Place::default(), 1)?.is_empty())
    }

    fn queued(&self, not_before: i64, after: Place, max_reports: u32) -> Result<Vec<Queued>> {
        let mut query = self.db.prepare_cached(
            "SELECT turn, number, problem, sender FROM reports INDEXED BY by_turn
             WHERE state = 'pending' AND not_before = ? AND (turn, number) > (?, ?) AND problem IS NOT NULL
             ORDER BY turn, number LIMIT ?",
        )?;
        let arguments = params![not_before, after.turn, after.number, max_reports];
        let queued = query.query_map(arguments, |row| {
            Ok(Queued {
                place: Place {
                    turn: row.get(0)?,
                    number: row.get(1)?,
                },
                problem: ProblemKey(row.get(2)?),
                sender: row.get(3)?,
            })
        })?;
        Ok(queued.collect::<Result<_, _>>()?)
    }

    /// What a queued report says, unless it cannot be read.
    pub fn report(&self, queued: &Queued) -> Result<Option<Observation>> {
        self.observation(queued.place.number)
    }

    fn observation(&self, number: i64) -> Result<Option<Observation>> {
        let mut query = self
            .db
            .prepare_cached("SELECT json FROM observations WHERE number = ?")?;
        let json: Option<String> = query.query_row([number], |row| row.get(0)).optional()?;
        Ok(json.and_then(|json| read_report(&json)))
    }

    /// Holds the reports of these problems until another draft may be opened.
    pub fn hold(&mut self, problems: &[&ProblemKey], reason: &str) -> Result<()> {
        let result = StoredResult::waiting(reason).to_json()?;
        self.move_all(problems, READY, HELD, Some(&result))
    }

    /// Puts the held and the capped reports of these problems back in the queue.
    pub fn release(&mut self, problems: &[&ProblemKey]) -> Result<()> {
        self.move_all(problems, HELD, READY, None)?;
        self.move_all(problems, CAPPED, READY, None)
    }

    fn move_all(
        &mut self,
        problems: &[&ProblemKey],
        from: i64,
        to: i64,
        result: Option<&str>,
    ) -> Result<()> {
        if problems.is_empty() {
            return Ok(());
        }
        let update = "UPDATE reports INDEXED BY by_problem SET not_before = ?, result = ?
                      WHERE state = 'pending' AND problem = ? AND not_before = ?";
        let batch = self.begin()?;
        for problem in problems {
            batch
                .prepare_cached(update)?
                .execute(params![to, result, problem.0, from])?;
        }
        Ok(batch.commit()?)
    }

    /// How long it is until the first postponed report is due, if there is one.
    pub fn next_due(&self) -> Result<Option<Duration>> {
        let mut query = self.db.prepare_cached(
            "SELECT min(not_before) FROM reports WHERE state = 'pending' AND not_before > ? AND not_before < ?",
        )?;
        let due: Option<i64> = query.query_row([READY, HELD], |row| row.get(0))?;
        Ok(due.map(|due| Duration::from_millis((due - now()).try_into().unwrap_or(0))))
    }

    /// Puts the postponed reports whose time has come back in the queue.
    pub fn requeue_due(&self) -> Result<()> {
        if self.next_due()? == Some(Duration::ZERO) {
            let update = "UPDATE reports SET not_before = ?1
                          WHERE state = 'pending' AND not_before > ?1 AND not_before <= ?2";
            self.db.execute(update, [READY, now()])?;
        }
        Ok(())
    }

    /// Gives a problem key to reports that were stored without one, and says whether there were any.
    pub fn fill_in_problems(&mut self, max_reports: u32) -> Result<bool> {
        let query =
            "SELECT number FROM reports WHERE state = 'pending' AND problem IS NULL LIMIT ?";
        let numbers: Vec<i64> = self
            .db
            .prepare_cached(query)?
            .query_map([max_reports], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        if numbers.is_empty() {
            return Ok(false);
        }
        let mut problems = Vec::new();
        for &number in &numbers {
            problems.push(match self.observation(number)? {
                Some(report) => ProblemKey::of(&report),
                None => ProblemKey(format!("unreadable {number}")),
            });
        }
        let batch = self.begin()?;
        for (number, problem) in numbers.iter().zip(problems) {
            batch
                .prepare_cached("UPDATE reports SET problem = ? WHERE number = ?")?
                .execute(params![problem.0, number])?;
        }
        batch.commit()?;
        Ok(true)
    }
}
