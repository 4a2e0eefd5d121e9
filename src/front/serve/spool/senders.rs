//! What the spool does for one sender: counting their drafts, and capping or ending their reports.

use anyhow::Result;
use rusqlite::params;

use super::database::Spool;
use super::queue::Queued;
use super::record::{CAPPED, HELD, READY, StoredResult};
use crate::base::date::Date;
use crate::publish::Delivery;

impl Spool {
    /// How many drafts a sender has had on this day.
    pub fn drafts_of(&self, sender: &str, day: Date) -> Result<u32> {
        let query = "SELECT coalesce(sum(count), 0) FROM drafts WHERE sender = ? AND day = ?";
        let mut query = self.db.prepare_cached(query)?;
        Ok(query.query_row([sender, &day.to_string()], |row| row.get(0))?)
    }

    /// Counts one more draft for a sender, and forgets the counts of other days.
    pub fn count_draft(&mut self, sender: &str, day: Date) -> Result<()> {
        let day = day.to_string();
        let count = self.begin()?;
        count.execute("DELETE FROM drafts WHERE day != ?", [&day])?;
        count.execute(
            "INSERT INTO drafts VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            [sender, &day],
        )?;
        Ok(count.commit()?)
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
