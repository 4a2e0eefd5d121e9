//! The pending reports of one problem, which are published together.

use std::time::Duration;

use anyhow::Result;
use rusqlite::{named_params, params};

use super::database::{Spool, now};
use super::queue::Queued;
use super::record::{ProblemKey, State, StoredResult, read_report};
use crate::intake::{Fingerprint, Observation};
use crate::publish::{Delivery, Outcome};

/// The most wordings of one problem that are worth publishing. It is more than a draft quotes.
pub const MAX_WORDINGS: u32 = 40;
/// The most reports of one problem that are worth publishing, which is as far as a draft counts.
pub const MAX_COUNTED: u32 = 200;

/// The pending reports of one problem. Those that arrive later are another group.
pub struct Group {
    pub problem: ProblemKey,
    /// The fingerprint of its first report.
    pub fingerprint: Fingerprint,
    /// How often publishing it has failed.
    pub attempts: u32,
    /// Its first report, and then those that a draft would count or quote. It is empty if the first
    /// cannot be read.
    pub reports: Vec<Observation>,
    /// The number of the report whose turn it is.
    first: i64,
    /// The number of its newest report.
    last: i64,
}

impl Spool {
    /// A queued report, with the others of its problem.
    pub fn group(&self, queued: &Queued) -> Result<Group> {
        let first = queued.place.number;
        let mut query = self.db.prepare_cached(
            "SELECT (SELECT fingerprint FROM reports WHERE number = ?), max(attempts), max(number)
             FROM reports WHERE state = 'pending' AND problem = ?",
        )?;
        let mut group = query.query_row(params![first, queued.problem.0], |row| {
            Ok(Group {
                problem: queued.problem.clone(),
                fingerprint: Fingerprint::new(row.get::<_, String>(0)?),
                attempts: row.get(1)?,
                reports: Vec::new(),
                first,
                last: row.get(2)?,
            })
        })?;
        if let Some(report) = self.report(queued)? {
            group.reports.push(report);
            group.reports.extend(self.others(&group)?);
        }
        Ok(group)
    }

    fn others(&self, group: &Group) -> Result<Vec<Observation>> {
        let mut query = self.db.prepare_cached(
            "WITH pending AS (
                 SELECT number, wording, report_key FROM reports
                 WHERE state = 'pending' AND problem = :problem AND number <= :last
             ),
             quoted AS (SELECT min(number) FROM pending GROUP BY wording ORDER BY 1 LIMIT :max_wordings),
             counted AS (SELECT min(number) FROM pending GROUP BY report_key ORDER BY 1 LIMIT :max_counted)
             SELECT json FROM observations
             WHERE number IN (SELECT * FROM quoted UNION SELECT * FROM counted) AND number != :first
             ORDER BY number",
        )?;
        let arguments = named_params! {
            ":problem": group.problem.0,
            ":first": group.first,
            ":last": group.last,
            ":max_wordings": MAX_WORDINGS,
            ":max_counted": MAX_COUNTED,
        };
        let mut reports = Vec::new();
        for json in query.query_map(arguments, |row| row.get::<_, String>(0))? {
            reports.extend(read_report(&json?));
        }
        Ok(reports)
    }

    /// Records what became of a group, whose first report gets `delivery` itself.
    ///
    /// A wording that gave no draft is set aside alone, since another may give one. Likewise, a
    /// decision about one sender leaves the reports of others pending.
    pub fn settle(&self, group: &Group, delivery: &Delivery) -> Result<()> {
        let state = match delivery.outcome {
            Outcome::Invalid | Outcome::Failed => State::Aside,
            _ => State::Done,
        };
        self.db.execute(
            "UPDATE reports SET state = :state, result = iif(number = :first, :result, :repeat)
             WHERE state = 'pending' AND problem = :problem AND number <= :last
                 AND (NOT :is_invalid OR wording = (SELECT wording FROM reports WHERE number = :first))
                 AND (NOT :is_personal OR sender = (SELECT sender FROM reports WHERE number = :first))",
            named_params! {
                ":problem": group.problem.0,
                ":first": group.first,
                ":last": group.last,
                ":state": state.name(),
                ":is_invalid": delivery.outcome == Outcome::Invalid,
                ":is_personal": delivery.is_personal,
                ":result": StoredResult::of(delivery).to_json()?,
                ":repeat": StoredResult::of(&delivery.repeated()).to_json()?,
            },
        )?;
        Ok(())
    }

    /// Has a group's problem wait, for a reason that is no failure.
    pub fn postpone(&self, group: &Group, delay: Duration, reason: &str) -> Result<()> {
        self.reschedule(group, delay, reason, 0)
    }

    /// Has a group's problem wait after publishing it failed.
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
        let result = StoredResult::waiting(reason).to_json()?;
        self.db.execute(
            "UPDATE reports SET not_before = ?, attempts = attempts + ?, result = ?
             WHERE state = 'pending' AND problem = ?",
            params![not_before, attempts, result, group.problem.0],
        )?;
        Ok(())
    }
}
