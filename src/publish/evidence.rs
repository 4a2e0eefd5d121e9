//! Later reports of an open draft, kept in one comment. A fingerprint ignores prose, so they may
//! say more than the first did.

use anyhow::Result;

use super::remote::Remote;
use super::thread::Thread;
use crate::base::embed;
use crate::github::{MAX_BODY_BYTES, Pull};
use crate::intake::Observation;
use crate::plan::draft;
use crate::plan::marker::{Marker, PullMarker, Purpose};
use crate::text;

const HEADING: &str = embed!("templates/evidence.md");
const MAX_ACCOUNTS: usize = 30;
const MAX_ACCOUNT_BYTES: usize = 6000;
/// Leaves space in the comment for its marker and its closing line.
const MAX_TEXT_BYTES: usize = MAX_BODY_BYTES - 2000;

/// The comment's contents.
struct Evidence {
    /// The wording keys of the reports that it quotes.
    seen: Vec<String>,
    text: String,
    is_full: bool,
}

/// Quotes each report whose wording the pull request does not have yet, and says whether any was.
pub(super) fn add(remote: &Remote, pull: &Pull, reports: &[&Observation]) -> Result<bool> {
    let mut reports = reports.to_vec();
    if let Some(PullMarker {
        purpose: Purpose::Report { seen, .. },
        ..
    }) = remote.marker_of(pull)
    {
        reports.retain(|report| !seen.contains(&report.wording_key()));
    }
    if reports.is_empty() {
        return Ok(false);
    }
    let mut thread = Thread::load(remote.client(), pull.number)?;
    let mut evidence = Evidence::read(&thread);
    let quoted_before = evidence.seen.len();
    let was_full = evidence.is_full;
    for report in reports {
        evidence.quote(report);
    }
    let has_quoted_more = evidence.seen.len() > quoted_before;
    if has_quoted_more || evidence.is_full != was_full {
        let Evidence {
            seen,
            text,
            is_full,
        } = evidence;
        thread.upsert(Marker::Evidence { seen, is_full }, &text)?;
    }
    Ok(has_quoted_more)
}

impl Evidence {
    /// What the thread's evidence comment holds. There are several only after a race, and they
    /// are then folded into one.
    fn read(thread: &Thread) -> Self {
        let mut evidence = Self {
            seen: Vec::new(),
            text: HEADING.to_owned(),
            is_full: false,
        };
        for own in thread.own() {
            let Marker::Evidence { seen, is_full } = &own.marker else {
                continue;
            };
            evidence.is_full |= is_full;
            if seen.iter().all(|key| evidence.seen.contains(key)) {
                continue;
            }
            evidence.seen.extend_from_slice(seen);
            let body = own.comment.text();
            let accounts = body.find("\n```").map_or("", |start| &body[start..]);
            evidence.text += accounts.trim_end();
            evidence.text += "\n";
        }
        evidence
    }

    fn quote(&mut self, report: &Observation) {
        let key = report.wording_key();
        if self.is_full || self.seen.contains(&key) {
            return;
        }
        let block = text::code_block(&draft::account(report, MAX_ACCOUNT_BYTES), "text");
        if self.seen.len() >= MAX_ACCOUNTS || self.text.len() + block.len() > MAX_TEXT_BYTES {
            self.is_full = true;
            self.text += "\nStill more reports came, and are left out.\n";
        } else {
            self.text += &format!("\n{block}\n");
            self.seen.push(key);
        }
    }
}
