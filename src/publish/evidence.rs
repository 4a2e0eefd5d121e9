//! Later reports of an open draft, kept in one comment. The fingerprint ignores prose, so they may say more.

use anyhow::Result;
use serde_json::json;

use crate::github::{MAX_BYTES, Pull, Thread};
use crate::intake::Observation;
use crate::plan::draft;
use crate::plan::marker::Marker;
use crate::publish::remote::Remote;
use crate::text;
use crate::text::templates;

const KIND: &str = "evidence";
const MAX_ACCOUNTS: usize = 30;
const MAX_ACCOUNT_LENGTH: usize = 6000;

/// Says whether any of the reports was new.
pub(super) fn add(remote: &Remote, pull: &Pull, reports: &[&Observation]) -> Result<bool> {
    let opening = remote.marker_of(pull);
    let reports: Vec<_> = reports
        .iter()
        .map(|report| (report.wording_key(), report))
        .filter(|(key, _)| opening.list("seen").all(|seen| seen != key))
        .collect();
    if reports.is_empty() {
        return Ok(false);
    }
    let mut thread = Thread::load(&remote.client, pull.number)?;
    let heading = templates::render("evidence.md", &json!({}))?;
    let (mut seen, mut body, mut is_full) = (Vec::<String>::new(), heading, false);
    // There are several only after a race, and `keep` folds them into one.
    for (marker, comment) in thread.own(KIND)? {
        if marker
            .list("seen")
            .any(|key| !seen.iter().any(|known| known == key))
        {
            seen.extend(marker.list("seen").map(str::to_owned));
            body += comment
                .text()
                .find("\n```")
                .map_or("", |at| &comment.text()[at..])
                .trim_end();
            body += "\n";
        }
        is_full |= marker.get("full").is_some();
    }
    let before = (seen.len(), is_full);
    for (key, report) in reports {
        if is_full || seen.contains(&key) {
            continue;
        }
        let block = text::code_block(&draft::account(report, MAX_ACCOUNT_LENGTH), "text");
        is_full = seen.len() >= MAX_ACCOUNTS || body.len() + block.len() > MAX_BYTES - 2000;
        if is_full {
            body += "\nStill more reports came, and are left out.\n";
        } else {
            body += &format!("\n{block}\n");
            seen.push(key);
        }
    }
    if (seen.len(), is_full) != before {
        let marker = Marker::new(KIND).with("seen", seen.join(","));
        thread.keep(
            &if is_full {
                marker.with("full", 1)
            } else {
                marker
            },
            &body,
        )?;
    }
    Ok(seen.len() > before.0)
}
