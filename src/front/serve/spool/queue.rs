//! The spool as the worker's queue.

use std::time::Duration;

use anyhow::Result;
use rusqlite::{named_params, params};

use super::database::{Spool, now};
use super::record::{State, StoredResult};
use crate::intake::{Fingerprint, Observation};
use crate::publish::{Delivery, Outcome};

/// The pending reports of one fingerprint. Those that arrive later are another group.
pub struct Group {
    pub fingerprint: Fingerprint,
    /// How often publishing it has failed.
    pub attempts: u32,
    /// The number of its newest report.
    last: i64,
}

impl Spool {
    /// The groups to publish now, oldest first. A group waits as long as any of its reports does.
    pub fn due(&self, max_groups: u32) -> Result<Vec<Group>> {
        let mut query = self.db.prepare_cached(
            "SELECT fingerprint, max(attempts), max(number) FROM reports WHERE state = 'pending'
             GROUP BY fingerprint HAVING max(not_before) <= ? ORDER BY min(number) LIMIT ?",
        )?;
        let groups = query.query_map(params![now(), max_groups], |row| {
            Ok(Group {
                fingerprint: Fingerprint::new(row.get::<_, String>(0)?),
                attempts: row.get(1)?,
                last: row.get(2)?,
            })
        })?;
        Ok(groups.collect::<Result<_, _>>()?)
    }

    /// The group's first report of each wording, leaving out any that cannot be read.
    pub fn reports(&self, group: &Group, max_reports: u32) -> Result<Vec<Observation>> {
        let mut query = self.db.prepare_cached(
            "SELECT json FROM observations WHERE number IN (
                 SELECT min(number) FROM reports WHERE state = 'pending' AND fingerprint = ? AND number <= ?
                 GROUP BY wording ORDER BY 1 LIMIT ?
             ) ORDER BY number",
        )?;
        let arguments = params![group.fingerprint.as_str(), group.last, max_reports];
        let mut reports = Vec::new();
        for json in query.query_map(arguments, |row| row.get::<_, String>(0))? {
            reports.extend(serde_json::from_str::<Observation>(&json?).ok());
        }
        Ok(reports)
    }

    /// Records what became of a group, whose first report gets `delivery` itself.
    ///
    /// A wording that gave no draft is set aside alone, since another may give one.
    pub fn settle(&self, group: &Group, delivery: &Delivery) -> Result<()> {
        let has_failed = matches!(delivery.outcome, Outcome::Invalid | Outcome::Failed);
        let state = if has_failed {
            State::Aside
        } else {
            State::Done
        };
        self.db.execute(
            "WITH first AS MATERIALIZED (
                 SELECT number, wording FROM reports WHERE state = 'pending' AND fingerprint = :fingerprint
                 ORDER BY number LIMIT 1
             )
             UPDATE reports
             SET state = :state, result = iif(number = (SELECT number FROM first), :result, :repeat)
             WHERE state = 'pending' AND fingerprint = :fingerprint AND number <= :last
                 AND (NOT :has_failed OR wording = (SELECT wording FROM first))",
            named_params! {
                ":fingerprint": group.fingerprint.as_str(),
                ":last": group.last,
                ":state": state.name(),
                ":has_failed": has_failed,
                ":result": StoredResult::of(delivery).to_json()?,
                ":repeat": StoredResult::of(&delivery.repeated()).to_json()?,
            },
        )?;
        Ok(())
    }

    /// Has a group wait, for a reason that is no failure.
    pub fn postpone(&self, group: &Group, delay: Duration, reason: &str) -> Result<()> {
        self.reschedule(group, delay, reason, 0)
    }

    /// Has a group wait after publishing it failed.
    pub fn record_failed_attempt(
        &self,
        group: &Group,
        delay: Duration,
        reason: &str,
    ) -> Result<()> {
        self.reschedule(group, delay, reason, 1)
    }

    fn reschedule(
        &self,
        group: &Group,
        delay: Duration,
        reason: &str,
        attempts: u32,
    ) -> Result<()> {
        let not_before = now() + i64::try_from(delay.as_millis())?;
        let result = StoredResult::Waiting {
            reason: reason.to_owned(),
        }
        .to_json()?;
        self.db.execute(
            "UPDATE reports SET not_before = ?, attempts = attempts + ?, result = ?
             WHERE state = 'pending' AND fingerprint = ? AND number <= ?",
            params![
                not_before,
                attempts,
                result,
                group.fingerprint.as_str(),
                group.last
            ],
        )?;
        Ok(())
    }
}
