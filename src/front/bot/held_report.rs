//! Keeping a dispatched report in an issue of the bot's own, until a draft can be opened for it.

use anyhow::Result;

use super::connection::Connection;
use crate::github::{Issue, MAX_BODY_BYTES};
use crate::intake::Observation;
use crate::plan::marker::Marker;
use crate::text;

const MAX_TITLE_CHARS: usize = 120;
/// The lengths that facts are cut to in turn, until the report fits in an issue.
const FACT_LENGTHS: [usize; 2] = [300, 40];
const LINKS_KEPT: usize = 2;

/// Opens the issue for a report, unless it has one.
pub(super) fn add(connection: &Connection, report: &Observation) -> Result<()> {
    let client = &connection.client;
    let marker = Marker::Queued {
        fingerprint: report.fingerprint.to_string(),
        seen: report.wording_key(),
    };
    if connection
        .own_issue(&client.open_issues()?, &marker)?
        .is_some()
    {
        return Ok(());
    }
    let json = text::code_block(&json_that_fits(report.clone())?, "json");
    let body = marker.above(&format!(
        "This report waits here until a draft can be opened for it.\n\n{json}"
    ));
    let title = text::plain(&text::shorten(&report.title, MAX_TITLE_CHARS));
    let title = text::without_directives(&format!("Waiting report: {title}"));
    connection.run.write("kept the report in an issue", || {
        client.create_issue(&title, &body, &[])
    })?;
    Ok(())
}

/// The report that waits in this issue as `json`. It has been validated and redacted already, so
/// only an issue that the bot opened counts.
pub(super) fn take(
    connection: &Connection,
    issue: &Issue,
    json: &str,
) -> Result<Option<Observation>> {
    if let Some(Marker::Queued { .. }) = Marker::of(issue.text())
        && let Ok(report) = serde_json::from_str(json)
        && connection.client.is_self(issue.user.as_ref())?
    {
        return Ok(Some(report));
    }
    Ok(None)
}

/// The facts repeat the symptoms, so they are what gives way to GitHub's limit.
fn json_that_fits(mut report: Observation) -> Result<String> {
    for max_chars in FACT_LENGTHS {
        if serde_json::to_string(&report)?.len() <= MAX_BODY_BYTES {
            break;
        }
        for (_, value) in &mut report.facts {
            *value = text::shorten(value, max_chars);
        }
        report.links.truncate(LINKS_KEPT);
    }
    Ok(serde_json::to_string(&report)?)
}
