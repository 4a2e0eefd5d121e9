//! The run that a dispatched report starts. Only somebody with write access can send one.

use anyhow::{Result, anyhow};

use super::contents;
use super::publishing::Intake;
use super::report_issue::MAX_REQUESTS;
use crate::front::bot::connection::Connection;
use crate::front::bot::{held_report, queue};
use crate::intake::Item;
use crate::publish::{Delivery, Outcome, Publisher};
use crate::receipt::journal::Recorded;

/// Publishes a dispatched report. A dispatch leaves nothing behind, so whatever cannot be
/// published now is held for the sweep.
pub(in crate::front::bot) fn take_dispatch(
    connection: &Connection,
    json: &str,
) -> Result<Vec<Delivery>> {
    let read = contents::read(connection, json);
    let items: Vec<Item> = read.into_iter().map(|(_, item)| item).collect();
    let mut intake = Intake::open(connection);
    let deliveries = match &mut intake {
        Ok(intake) => intake.submit_all(&items),
        Err(error) => Publisher::fail_all(&items, &connection.run.journal, error),
    };
    let held = hold_pending(connection, &items, &deliveries);
    require_no_failure(&deliveries)?;
    held?;
    if let Ok(intake) = &intake {
        queue::refresh(connection, &intake.publisher, MAX_REQUESTS);
    }
    Ok(deliveries)
}

fn hold_pending(connection: &Connection, items: &[Item], deliveries: &[Delivery]) -> Result<()> {
    for (item, delivery) in items.iter().zip(deliveries) {
        if let Item::Accepted(report) = item
            && delivery.is_pending()
        {
            held_report::add(connection, report)?;
        }
    }
    Ok(())
}

fn require_no_failure(deliveries: &[Delivery]) -> Result<()> {
    match deliveries
        .iter()
        .find(|delivery| delivery.outcome == Outcome::Failed)
    {
        Some(failed) => Err(Recorded(anyhow!("{}", failed.reason)).into()),
        None => Ok(()),
    }
}
