//! The one issue that lists the open drafts and the reports that wait.
//!
//! Only the sweep opens it, so racing runs cannot make two. Other runs bring it up to date.

mod listing;
mod standing;
mod twins;

use anyhow::Result;

use self::standing::Standing;
use super::connection::{Connection, OpenDrafts};
use super::failures::Failures;
use crate::github::Issue;
use crate::plan::marker::{Ledger, Marker};
use crate::publish::Publisher;

const TITLE: &str = "Drafts to review";
/// With fewer requests left than an update takes, it is not started.
const MIN_REQUESTS: usize = 3;
/// The most that an update may add to a command, which has to load the default branch for it.
const MAX_COMMAND_REQUESTS: usize = 40;
/// Once this many comments have been read, noting that is worth a write of its own.
const MANY_COMMENTS: usize = 100;

/// The queue's issue, with the ledger in its marker.
type Queue<'i> = (&'i Issue, Ledger);

/// Links the drafts that have one error, and opens or updates the queue.
pub(super) fn tend(
    connection: &Connection,
    publisher: &Publisher,
    open_issues: &[Issue],
    failures: &mut Failures,
) -> Result<()> {
    let queue = find(connection, open_issues)?;
    let ledger = queue.as_ref().map(|(_, ledger)| ledger);
    let mut standing = Standing::read(connection, publisher, open_issues, ledger)?;
    twins::link(connection, &mut standing, failures);
    match queue {
        _ if failures.is_stopped() => Ok(()),
        Some((issue, _)) => update(connection, publisher, issue, &standing),
        None if standing.is_empty() => Ok(()),
        None => {
            let body = listing::body(connection, publisher, &standing)?;
            let labels = [connection.config.labels.queue.as_str()];
            connection.run.write("opened the queue", || {
                connection.client.create_issue(TITLE, &body, &labels)
            })?;
            Ok(())
        }
    }
}

/// Updates the queue after reports were published, if there is one and so many requests will do.
pub(super) fn refresh(connection: &Connection, publisher: &Publisher, max_requests: usize) {
    try_within(connection, max_requests, |issues, queue| {
        read_and_update(connection, publisher, issues, queue)
    });
}

/// Updates the queue after a command closed or merged drafts, if there is one.
pub(super) fn refresh_after_command(connection: &Connection) {
    try_within(connection, MAX_COMMAND_REQUESTS, |issues, queue| {
        let publisher = connection.publisher(&connection.remote()?, OpenDrafts::Capped)?;
        read_and_update(connection, &publisher, issues, queue)
    });
}

/// A failure here spoils nothing, since the next sweep catches up.
fn try_within(
    connection: &Connection,
    max_requests: usize,
    work: impl FnOnce(&[Issue], Queue) -> Result<()>,
) {
    if max_requests < MIN_REQUESTS {
        return;
    }
    let result = connection.client.within(max_requests, || {
        let issues = connection.client.open_issues()?;
        match find(connection, &issues)? {
            Some(queue) => work(&issues, queue),
            None => Ok(()),
        }
    });
    if let Err(error) = result {
        let error = error.context("the queue is left for the next sweep");
        connection.run.warn(&error);
    }
}

fn read_and_update(
    connection: &Connection,
    publisher: &Publisher,
    open_issues: &[Issue],
    (issue, ledger): Queue,
) -> Result<()> {
    let standing = Standing::read(connection, publisher, open_issues, Some(&ledger))?;
    update(connection, publisher, issue, &standing)
}

fn update(
    connection: &Connection,
    publisher: &Publisher,
    issue: &Issue,
    standing: &Standing,
) -> Result<()> {
    let body = listing::body(connection, publisher, standing)?;
    let is_current = if standing.comments_read >= MANY_COMMENTS {
        issue.text().trim() == body.trim()
    } else {
        visible(issue.text()) == visible(&body)
    };
    if !is_current {
        connection.run.write("updated the queue", || {
            connection.client.edit_issue(issue.number, &body)
        })?;
    }
    Ok(())
}

fn visible(body: &str) -> Option<&str> {
    Marker::split(body).map(|(_, text)| text.trim())
}

fn find<'i>(connection: &Connection, issues: &'i [Issue]) -> Result<Option<Queue<'i>>> {
    for issue in issues {
        if let Some(Marker::Queue(ledger)) = Marker::of(issue.text())
            && connection.client.is_self(issue.user.as_ref())?
        {
            return Ok(Some((issue, ledger)));
        }
    }
    Ok(None)
}
