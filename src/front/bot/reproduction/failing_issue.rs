//! The one issue that lists the entries whose problem is gone, or whose fix fails.

use anyhow::Result;
use serde::Serialize;

use super::results::{Account, render_within};
use crate::finding::render::github::file_url;
use crate::front::bot::connection::Connection;
use crate::front::bot::list_issue::ListIssue;
use crate::github::MAX_BODY_BYTES;
use crate::plan::marker::Marker;
use crate::registry::Registry;
use crate::reproduce::{Outcome, Trial};
use crate::text::templates::{Template, template};
use crate::{text, view};

const TEMPLATE: Template = template!("unreproduced.md");
const ISSUE: ListIssue = ListIssue {
    marker: Marker::Unreproduced,
    title: "Entries that no longer hold",
    subject: "entries that no longer hold",
};
/// It leaves room for the marker.
const MAX_BYTES: usize = MAX_BODY_BYTES - 100;
const MAX_TITLE_CHARS: usize = 80;

#[derive(Serialize)]
struct Listing<'a> {
    entries: &'a [Row],
    more: usize,
}

#[derive(Serialize)]
struct Row {
    id: String,
    title: String,
    url: String,
    is_gone: bool,
    account: Account,
}

/// Opens, edits or closes the issue, so that it says what this run found.
pub(super) fn update(connection: &Connection, registry: &Registry, trials: &[Trial]) -> Result<()> {
    let files_url = connection.client.files_url("HEAD");
    let mut rows = Vec::new();
    for trial in trials {
        if matches!(trial.outcome, Outcome::Gone | Outcome::FixFails)
            && let Some(entry) = registry.by_path(&trial.path)
        {
            rows.push(Row {
                id: text::one_line(entry.id().as_str()),
                title: text::excerpt(view::label(entry, connection.run.today), MAX_TITLE_CHARS),
                url: file_url(&files_url, entry.path()),
                is_gone: trial.outcome == Outcome::Gone,
                account: Account::of(trial),
            });
        }
    }
    let list = render_within(MAX_BYTES, &rows, |entries, more| {
        TEMPLATE.render(&Listing { entries, more })
    })?;
    let list = (!rows.is_empty()).then_some(list.as_str());
    ISSUE.update(connection, &connection.client.open_issues()?, list)
}
