//! The one issue that lists the entries to verify again.

use anyhow::Result;
use serde::Serialize;

use super::connection::Connection;
use super::list_issue::ListIssue;
use crate::entry::Status;
use crate::finding::render::github::file_url;
use crate::github::Issue;
use crate::plan::marker::Marker;
use crate::registry::{Registry, standing};
use crate::text::templates::{Template, template};
use crate::{text, view};

const TEMPLATE: Template = template!("stale.md");
const ISSUE: ListIssue = ListIssue {
    marker: Marker::Stale,
    title: "Entries to verify again",
    subject: "stale entries",
};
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
    let listing = listing(connection, registry);
    let text = TEMPLATE.render(&listing)?;
    let text = (!listing.entries.is_empty()).then_some(text.as_str());
    ISSUE.update(connection, open_issues, text)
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
