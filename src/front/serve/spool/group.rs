//! The pending reports of one problem, which are published together.

use std::time::Duration;

use anyhow::Result;
use rusqlite::{named_params, params};

use super::database::{Spool, now};
use super::record::{ProblemKey, State, StoredResult};
use crate::intake::{Fingerprint, Observation};
use crate::publish::{Delivery, Outcome};

/// The pending reports of one problem. Those that arrive later are another group.
pub struct Group {
    pub problem: ProblemKey,
    /// The fingerprint of its first report.
    pub fingerprint: Fingerprint,
    /// How often publishing it has failed.
    pub attempts: u32,
    /// The first report of each wording, leaving out any that cannot be read.
    pub reports: Vec<Observation>,
    /// The number of its oldest report.
    first: i64,
    /// The number of its newest report.
    last: i64,
}

impl Spool {
    /// The pending reports of a problem that has some.
    pub fn group(&self, problem: &ProblemKey, max_reports: u32) -> Result<Group> {
        let mut query = self.db.prepare_cached(
            "SELECT fingerprint, most_attempts, first, last FROM (
                 SELECT max(attempts) AS most_attempts, min(number) AS first, max(number) AS last
                 FROM reports WHERE state = 'pending' AND problem = ?
             ) JOIN reports ON number = first",
        )?;
        let mut group = query.query_row([&problem.0], |row| {
            Ok(Group {
                problem: problem.clone(),
                fingerprint: Fingerprint::new(row.get::<_, String>(0)?),
                attempts: row.get(1)?,
                reports: Vec::new(),
                first: row.get(2)?,
                last: row.get(3)?,
            })
        })?;
        group.reports = self.reports(&group, max_reports)?;
        Ok(group)
    }

    fn reports(&self, group: &Group, max_reports: u32) -> Result<Vec<Observation>> {
        let mut query = self.db.prepare_cached(
            "SELECT json FROM observations WHERE number IN (
                 SELECT min(number) FROM reports WHERE state = 'pending' AND problem = ? AND number <= ?
                 GROUP BY wording ORDER BY 1 LIMIT ?
             ) ORDER BY number",
        )?;
        let arguments = params![group.problem.0, group.last, max_reports];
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
        let state = match delivery.outcome {
            Outcome::Invalid | Outcome::Failed => State::Aside,
            _ => State::Done,
        };
        self.db.execute(
            "UPDATE reports SET state = :state, result = iif(number = :first, :result, :repeat)
             WHERE state = 'pending' AND problem = :problem AND number <= :last
                 AND (NOT :is_invalid OR wording = (SELECT wording FROM reports WHERE number = :first))",
            named_params! {
                ":problem": group.problem.0,
                ":first": group.first,
                ":last": group.last,
                ":state": state.name(),
                ":is_invalid": delivery.outcome == Outcome::Invalid,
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
