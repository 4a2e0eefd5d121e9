//! What the spool does for one sender: counting what they have had, and capping or ending their reports.

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::database::Spool;
use super::queue::Queued;
use super::record::{CAPPED, HELD, READY, StoredResult};
use crate::base::date::Date;
use crate::publish::Delivery;

/// What a sender has had done.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Drafts that were opened.
    pub drafts: u32,
    /// Times that reports were taken to a draft that was there already, open or closed.
    pub repeats: u32,
}

impl Spool {
    /// What a sender has had on this day.
    pub fn usage(&self, sender: &str, day: Date) -> Result<Usage> {
        let query = "SELECT drafts, repeats FROM usage WHERE sender = ? AND day = ?";
        let mut query = self.db.prepare_cached(query)?;
        let usage = query.query_row([sender, &day.to_string()], |row| {
            Ok(Usage {
                drafts: row.get(0)?,
                repeats: row.get(1)?,
            })
        });
        Ok(usage.optional()?.unwrap_or_default())
    }

    /// Adds to what a sender has had on this day, and forgets other days.
    pub fn add_usage(&mut self, sender: &str, day: Date, usage: Usage) -> Result<()> {
        let day = day.to_string();
        let batch = self.begin()?;
        batch.execute("DELETE FROM usage WHERE day != ?", [&day])?;
        batch.execute(
            "INSERT INTO usage VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET drafts = drafts + ?3, repeats = repeats + ?4",
            params![sender, day, usage.drafts, usage.repeats],
        )?;
        Ok(batch.commit()?)
    }

    /// Takes these reports out of the queue, each with its sender's others of the same problem.
    pub fn cap(&mut self, reports: &[&Queued], reason: &str) -> Result<()> {
        if reports.is_empty() {
            return Ok(());
        }
        let result = StoredResult::waiting(reason).to_json()?;
        let update = "UPDATE reports INDEXED BY by_problem SET not_before = ?, result = ?
                      WHERE state = 'pending' AND problem = ? AND not_before IN (?, ?) AND sender = ?";
        let batch = self.begin()?;
        for queued in reports {
            let arguments = params![CAPPED, result, queued.problem.0, READY, HELD, queued.sender];
            batch.prepare_cached(update)?.execute(arguments)?;
        }
        Ok(batch.commit()?)
    }

    /// Puts so many capped reports back in the queue, and says whether there were any.
    pub fn uncap(&self, max_reports: u32) -> Result<bool> {
        let update = "UPDATE reports SET not_before = ?, result = NULL WHERE number IN (
                          SELECT number FROM reports WHERE state = 'pending' AND not_before = ? LIMIT ?
                      )";
        Ok(self
            .db
            .execute(update, params![READY, CAPPED, max_reports])?
            > 0)
    }

    /// Gives all of a sender's pending reports this outcome, and says how many that was.
    pub fn settle_sender(&self, sender: &str, delivery: &Delivery) -> Result<usize> {
        let update = "UPDATE reports SET state = 'done', result = ?
                      WHERE state = 'pending' AND sender = ? AND sender != ''";
        let result = StoredResult::of(delivery).to_json()?;
        Ok(self.db.execute(update, [&result, sender])?)
    }
}
