//! The result of `/pitfall reproduce`, which goes into the pull request's review.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::results::{Account, Results, render_within};
use crate::base::object_id::CommitSha;
use crate::check::Change;
use crate::entry::reproduction::Reproduction;
use crate::front::bot::connection::Connection;
use crate::front::bot::review::Review;
use crate::github::IssueNumber;
use crate::publish::Thread;
use crate::reproduce::Outcome;
use crate::text;
use crate::text::templates::{Template, template};

const TEMPLATE: Template = template!("reproduction.md");
/// The review's marker keeps a copy, in up to three times as many bytes.
const MAX_BYTES: usize = 5000;
const MAX_PATH_CHARS: usize = 100;

#[derive(Default, Serialize)]
struct Section<'a> {
    /// Why there is no result, as a clause.
    failure: Option<String>,
    entries: &'a [Row],
    more: usize,
}

#[derive(Serialize)]
struct Row {
    path: String,
    is_unsafe: bool,
    account: Option<Account>,
    #[serde(skip)]
    holds: bool,
}

/// Puts a result in the review, unless the pull request has left the commit that was run.
pub fn report(
    connection: &Connection,
    number: IssueNumber,
    commit: &CommitSha,
    result: &Path,
) -> Result<()> {
    let pull = connection.client.pull(number)?;
    if !pull.is_open() || pull.head.sha != *commit {
        let void = "The pull request is no longer open at that commit, so the result is void.";
        connection.run.note(void);
        return Ok(());
    }
    let mut review = Review::load(connection.run, connection.remote()?, pull)?;
    let section = match Results::read(result) {
        Ok(results) => render(&review.change, &results)?,
        Err(error) => TEMPLATE.render(&Section {
            failure: Some(error.to_string()),
            ..Section::default()
        })?,
    };
    review.reproduction = Some(section.trim_end().to_owned());
    review.publish(&mut Thread::load(&connection.client, number)?)
}

/// The change says which entries are listed. Those that did not hold come first, to be sure of room.
fn render(change: &Change, results: &Results) -> Result<String> {
    let mut rows = Vec::new();
    for entry in change.entries() {
        if matches!(Reproduction::read(entry.body()), Ok(None)) {
            continue;
        }
        let trial = results.of(&entry);
        rows.push(Row {
            path: text::excerpt(entry.path(), MAX_PATH_CHARS),
            is_unsafe: entry.is_unsafe(),
            account: trial.as_ref().map(Account::of),
            holds: trial.is_some_and(|trial| trial.outcome == Outcome::Holds),
        });
    }
    rows.sort_by_key(|row| row.holds);
    render_within(MAX_BYTES, &rows, |entries, more| {
        TEMPLATE.render(&Section {
            failure: None,
            entries,
            more,
        })
    })
}
