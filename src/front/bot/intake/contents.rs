//! What an issue or a dispatch holds, sorted into problems to publish and reports to turn down.

use anyhow::Result;

use crate::front::bot::connection::Connection;
use crate::front::bot::held_report;
use crate::front::bot::issue_report::{Offer, Offered};
use crate::github::{Issue, Login};
use crate::intake::{self, Ground, Item, Observation};
use crate::publish::{Delivery, Outcome};

const KEY_DIGITS: usize = 10;

/// The reports of one issue.
#[derive(Default)]
pub(super) struct Contents {
    /// Whose share of drafts they count against. A dispatched report has nobody's.
    pub sender: Option<Login>,
    pub problems: Vec<Reports>,
    pub turned_down: Vec<TurnedDown>,
}

/// A report that is skipped or invalid.
pub(super) struct TurnedDown {
    /// Its line in the JSON.
    pub line: usize,
    pub delivery: Delivery,
    /// The report and the ground for skipping it, if that can be overruled.
    pub skipped: Option<(Observation, Ground)>,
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
        let held = match &offer.reports {
            Offered::Json(json) => held_report::take(connection, issue, json)?,
            Offered::Written(_) => None,
        };
        let items = match held {
            Some(report) => vec![(1, Item::Accepted(report))],
            None if connection.denies(&issue.author()) => {
                let reason = "this registry does not take reports from this account";
                contents.turn_down(1, Delivery::new(Outcome::Skipped, reason), None);
                return Ok(contents);
            }
            None => {
                contents.sender = Some(issue.author());
                match &offer.reports {
                    Offered::Json(json) => read(connection, json),
                    Offered::Written(report) => {
                        vec![(1, report.to_item(&connection.config.intake))]
                    }
                }
            }
        };
        for (line, mut item) in items {
            item.dispute(&offer.not_entries);
            match item {
                Item::Accepted(report) => drop(contents.accept(report)),
                Item::Skipped {
                    observation,
                    reason,
                    ground,
                } => {
                    let skipped = (ground != Ground::Empty).then_some((observation, ground));
                    contents.turn_down(line, Delivery::new(Outcome::Skipped, reason), skipped);
                }
                Item::Invalid(reason) => {
                    contents.turn_down(line, Delivery::new(Outcome::Invalid, reason), None);
                }
            }
        }
        Ok(contents)
    }

    /// Accepts the reports that were skipped on this ground or a lesser one, and gives their problems' keys.
    pub(super) fn overrule(&mut self, up_to: Ground) -> Vec<String> {
        let mut keys = Vec::new();
        for turned_down in std::mem::take(&mut self.turned_down) {
            match turned_down.skipped {
                Some((report, ground)) if ground <= up_to => keys.push(self.accept(report)),
                _ => self.turned_down.push(turned_down),
            }
        }
        keys
    }

    /// Adds a report to its problem, and gives that problem's key.
    fn accept(&mut self, mut report: Observation) -> String {
        if let Some(sender) = &self.sender {
            report.sender = sender.to_string();
        }
        let key = format!("{:.KEY_DIGITS$}", report.problem_key().hex());
        match self.problems.iter_mut().find(|known| known.key == key) {
            Some(known) => known.others.push(report),
            None => self.problems.push(Reports {
                key: key.clone(),
                first: report,
                others: Vec::new(),
            }),
        }
        key
    }

    fn turn_down(
        &mut self,
        line: usize,
        delivery: Delivery,
        skipped: Option<(Observation, Ground)>,
    ) {
        self.turned_down.push(TurnedDown {
            line,
            delivery,
            skipped,
        });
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
