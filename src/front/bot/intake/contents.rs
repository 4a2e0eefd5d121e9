//! What an issue or a dispatch holds, sorted into problems to publish and reports to turn down.

use anyhow::Result;

use crate::front::bot::connection::Connection;
use crate::front::bot::held_report;
use crate::front::bot::issue_report::Offer;
use crate::github::{Issue, Login};
use crate::intake::{self, Item, Observation};
use crate::publish::{Delivery, Outcome};

const KEY_DIGITS: usize = 10;

/// The reports of one issue.
#[derive(Default)]
pub(super) struct Contents {
    /// Whose share of drafts they count against. A dispatched report has nobody's.
    pub sender: Option<Login>,
    pub problems: Vec<Reports>,
    /// What is skipped or invalid, each with its line in the JSON.
    pub turned_down: Vec<(usize, Delivery)>,
}

/// The reports of one problem.
pub(super) struct Reports {
    /// What the answer's marker calls the problem.
    pub key: String,
    pub first: Observation,
    pub others: Vec<Observation>,
}

impl Contents {
    /// Reads what an issue offers.
    pub(super) fn of(connection: &Connection, issue: &Issue, offer: &Offer) -> Result<Self> {
        let mut contents = Self::default();
        let items = match held_report::take(connection, issue, &offer.json)? {
            Some(report) => vec![(1, Item::Accepted(report))],
            None if is_denied(connection, &issue.author()) => {
                let reason = "this registry does not take reports from this account";
                contents.turn_down(1, Outcome::Skipped, reason.to_owned());
                return Ok(contents);
            }
            None => {
                contents.sender = Some(issue.author());
                read(connection, &offer.json)
            }
        };
        for (line, mut item) in items {
            item.dispute(&offer.not_entries);
            match item {
                Item::Accepted(report) => contents.accept(report),
                Item::Skipped { reason, .. } => contents.turn_down(line, Outcome::Skipped, reason),
                Item::Invalid(reason) => contents.turn_down(line, Outcome::Invalid, reason),
            }
        }
        Ok(contents)
    }

    fn accept(&mut self, mut report: Observation) {
        if let Some(sender) = &self.sender {
            report.sender = sender.to_string();
        }
        let key = format!("{:.KEY_DIGITS$}", report.problem_key().hex());
        match self.problems.iter_mut().find(|known| known.key == key) {
            Some(known) => known.others.push(report),
            None => self.problems.push(Reports {
                key,
                first: report,
                others: Vec::new(),
            }),
        }
    }

    fn turn_down(&mut self, line: usize, outcome: Outcome, reason: String) {
        let delivery = Delivery::new(outcome, reason);
        self.turned_down.push((line, delivery));
    }
}

impl Reports {
    /// How many there are.
    pub(super) fn count(&self) -> usize {
        1 + self.others.len()
    }
}

/// The items in some JSON, each with its line.
pub(super) fn read(connection: &Connection, json: &str) -> Vec<(usize, Item)> {
    let mut items = intake::read_all(json, &connection.config.intake);
    for (line, item) in &mut items {
        if let Item::Invalid(reason) = item {
            *reason = format!("at line {line} of the JSON, {reason}");
        }
    }
    items
}

fn is_denied(connection: &Connection, sender: &Login) -> bool {
    let mut denied = connection.config.intake.denied_senders.iter();
    denied.any(|login| Login::from(login.as_str()) == *sender)
}
