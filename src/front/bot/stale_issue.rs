//! The one issue that lists the entries to verify again.

use anyhow::Result;
use serde::Serialize;

use super::connection::Connection;
use crate::entry::Status;
use crate::finding::render::github::file_url;
use crate::github::Issue;
use crate::plan::marker::Marker;
use crate::registry::{Registry, standing};
use crate::text::templates::{Template, template};
use crate::{text, view};

const TEMPLATE: Template = template!("stale.md");
const TITLE: &str = "Entries to verify again";
const MAX_LISTED: usize = 100;
const MAX_TITLE_CHARS: usize = 80;

#[derive(Serialize)]
struct Listing {
    entries: Vec<Row>,
    /// How many entries are left out.
    more: usize,
    /// Whether no entry is fresh, as on the day that an older registry moves in.
    may_have_moved_in: bool,
}

#[derive(Serialize)]
struct Row {
    id: String,
    title: String,
    url: String,
    why: String,
}

/// Opens, edits or closes the issue, so that it says what is stale today.
pub(super) fn update(
    connection: &Connection,
    registry: &Registry,
    open_issues: &[Issue],
) -> Result<()> {
    let Connection {
        run,
        client,
        config,
        ..
    } = connection;
    let listing = listing(connection, registry);
    let body = Marker::Stale.above(&TEMPLATE.render(&listing)?);
    match connection.own_issue(open_issues, &Marker::Stale)? {
        None if listing.entries.is_empty() => {}
        None => {
            run.write("opened the issue of stale entries", || {
                client.create_issue(TITLE, &body, &[&config.labels.stale])
            })?;
        }
        Some(issue) if listing.entries.is_empty() => {
            run.write("closed the issue of stale entries", || {
                client.close_issue(issue.number)
            })?;
        }
        Some(issue) if issue.text().trim() == body.trim() => {}
        Some(issue) => {
            run.write("updated the issue of stale entries", || {
                client.edit_issue(issue.number, &body)
            })?;
        }
    }
    Ok(())
}

fn listing(connection: &Connection, registry: &Registry) -> Listing {
    let today = connection.run.today;
    let stale = standing::stale_entries(registry, &connection.config.stale, today);
    let files_url = connection.client.files_url("HEAD");
    let rows = stale.iter().take(MAX_LISTED).map(|(entry, staleness)| Row {
        id: entry.id().short().to_owned(),
        title: text::excerpt(view::label(*entry, today), MAX_TITLE_CHARS),
        url: file_url(&files_url, entry.path()),
        why: staleness.to_string(),
    });
    let live = registry
        .entries()
        .filter(|entry| matches!(entry.status(), Status::Active | Status::Stale));
    Listing {
        may_have_moved_in: connection.config.stale.since.is_none() && stale.len() == live.count(),
        entries: rows.collect(),
        more: stale.len().saturating_sub(MAX_LISTED),
    }
}
