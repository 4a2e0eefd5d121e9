//! One attempt to publish a group, and its receipt.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use jiff::Timestamp;

use super::log::Event;
use super::shared::Shared;
use super::spool::Group;
use crate::intake::Observation;
use crate::publish::{Delivery, Outcome, Publisher};
use crate::receipt::journal::{Journal, Record, StepResult};
use crate::{github, receipt};

/// An attempt that failed.
pub(super) struct Failed {
    pub error: anyhow::Error,
    /// Whether a write succeeded first, so that something may be left half made.
    pub has_written: bool,
}

/// Publishes a group, and writes a receipt of it if the settings ask for one.
pub(super) fn publish(
    shared: &Shared,
    publisher: &mut Publisher,
    journal: &Journal,
    group: &Group,
) -> Result<Delivery, Failed> {
    let started = Timestamp::now();
    let result = submit(publisher, &group.reports);
    if let Err(error) = &result {
        github::record_failure(journal, error);
    }
    let record = journal.take();
    save_receipt(shared, &record, group, started);
    let has_written = record
        .steps
        .iter()
        .any(|step| matches!(step.result, StepResult::Done(_)));
    result.map_err(|error| Failed { error, has_written })
}

/// A report that makes pitfall panic is set aside, and the server goes on.
fn submit(publisher: &mut Publisher, reports: &[Observation]) -> Result<Delivery> {
    let Some((first, others)) = reports.split_first() else {
        return Ok(Delivery::new(
            Outcome::Invalid,
            "the stored report cannot be read",
        ));
    };
    let others: Vec<&Observation> = others.iter().collect();
    match catch_unwind(AssertUnwindSafe(|| publisher.submit(first, &others))) {
        Ok(result) => result,
        Err(_) => Ok(Delivery::new(
            Outcome::Invalid,
            "a bug in pitfall stopped this report; please report it",
        )),
    }
}

fn save_receipt(shared: &Shared, record: &Record, group: &Group, started: Timestamp) {
    let Some(folder) = &shared.settings.receipts else {
        return;
    };
    if record.steps.is_empty() {
        return;
    }
    let name = format!(
        "{}-{:.12}.json",
        started.as_millisecond(),
        group.fingerprint.hex()
    );
    if let Err(error) = receipt::save(&folder.join(name), record, started) {
        shared.log.write(Event::ReceiptFailed {
            error: format!("{error:#}"),
        });
    }
}
