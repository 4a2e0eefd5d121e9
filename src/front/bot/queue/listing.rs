//! The text of the queue's issue.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use super::standing::{OpenDraft, Standing};
use crate::front::bot::connection::Connection;
use crate::github::{Login, MAX_BODY_BYTES};
use crate::plan::marker::{Ledger, Marker};
use crate::publish::Publisher;
use crate::text::templates::{Template, template};
use crate::{text, view};

const TEMPLATE: Template = template!("queue.md");
const MAX_DRAFTS: usize = 100;
const MAX_REGRESSIONS: usize = 20;
const MAX_SENDERS: usize = 20;
const MAX_ISSUES_OF_SENDER: usize = 5;
const MAX_TWINS: usize = 3;
const MAX_TITLE_CHARS: usize = 80;
/// The most records of each kind in the marker.
const MAX_RECORDS: usize = 700;

#[derive(Serialize)]
struct Listing {
    regressions: Vec<Regression>,
    drafts: Vec<Row>,
    /// How many drafts are open, listed or not.
    open: usize,
    waiting: Vec<Waiting>,
    /// How many senders with waiting reports are left out.
    more_senders: usize,
    is_full: bool,
    twin_label: String,
}

#[derive(Serialize)]
struct Regression {
    number: u64,
    title: String,
    /// The short id of the entry that calls it fixed.
    entry: String,
}

/// One line of the table. Its texts are Markdown.
#[derive(Serialize)]
struct Row {
    number: u64,
    title: String,
    reports: u64,
    senders: u64,
    first_sender: String,
    twins: String,
}

/// The reports of one sender that wait.
#[derive(Serialize)]
struct Waiting {
    sender: Login,
    reports: u64,
    issues: Vec<u64>,
    more_issues: usize,
}

/// The issue's whole body, within GitHub's limit.
pub(super) fn body(
    connection: &Connection,
    publisher: &Publisher,
    standing: &Standing,
) -> Result<String> {
    let config = &connection.config;
    let mut waiting = waiting(standing);
    let more_senders = waiting.len().saturating_sub(MAX_SENDERS);
    waiting.truncate(MAX_SENDERS);
    let mut listing = Listing {
        regressions: regressions(standing),
        drafts: rows(connection, publisher, standing),
        open: standing.drafts.len(),
        waiting,
        more_senders,
        is_full: standing.drafts.len() >= config.intake.max_open_drafts,
        twin_label: config.labels.twin.clone(),
    };
    let marker = Marker::Queue(oldest_records(&standing.ledger));
    loop {
        let body = marker.above(&TEMPLATE.render(&listing)?);
        if body.len() <= MAX_BODY_BYTES || listing.drafts.pop().is_none() {
            return Ok(body);
        }
    }
}

/// Whatever has no record is read again from its start, which is shortest for the newest.
fn oldest_records(ledger: &Ledger) -> Ledger {
    let Ledger {
        read_until,
        drafts,
        waiting,
    } = ledger.clone();
    Ledger {
        read_until,
        drafts: drafts.into_iter().take(MAX_RECORDS).collect(),
        waiting: waiting.into_iter().take(MAX_RECORDS).collect(),
    }
}

fn regressions(standing: &Standing) -> Vec<Regression> {
    let regressions = standing.drafts.iter().filter_map(|open| {
        Some(Regression {
            entry: open.draft.first.regression_of.as_ref()?.short().to_owned(),
            number: open.pull.number.0,
            title: text::excerpt(open.draft.subject(), MAX_TITLE_CHARS),
        })
    });
    regressions.take(MAX_REGRESSIONS).collect()
}

/// The most reported drafts. Among equals, that of more senders comes first, and then the oldest.
fn rows(connection: &Connection, publisher: &Publisher, standing: &Standing) -> Vec<Row> {
    let record = |open: &OpenDraft| &standing.ledger.drafts[&open.pull.number.0];
    let mut drafts: Vec<&OpenDraft> = standing.drafts.iter().collect();
    drafts.sort_by_key(|open| Reverse((record(open).reports, record(open).senders)));
    let rows = drafts.into_iter().take(MAX_DRAFTS).map(|open| Row {
        number: open.pull.number.0,
        title: cell(open.draft.subject()),
        reports: record(open).reports,
        senders: record(open).senders,
        first_sender: cell(&open.draft.first.sender),
        twins: twins(connection, publisher, standing, open).join(", "),
    });
    rows.collect()
}

/// What a labelled draft may be the same as: drafts with its error, entries, and then close drafts.
fn twins(
    connection: &Connection,
    publisher: &Publisher,
    standing: &Standing,
    open: &OpenDraft,
) -> Vec<String> {
    if !open.is_twin {
        return Vec::new();
    }
    let linked = &standing.ledger.drafts[&open.pull.number.0].twins;
    let others = standing.drafts.iter();
    let (same, rest): (Vec<_>, Vec<_>) = others
        .filter(|other| other.pull.number != open.pull.number)
        .partition(|other| linked.contains(&other.pull.number.0));
    let close = rest
        .into_iter()
        .filter(|other| open.draft.problem.is_close_to(&other.draft.problem));
    let entries = publisher.known().close_to(&open.draft.first.symptoms);
    let entries = entries
        .into_iter()
        .filter_map(|entry| view::reference(entry, connection.run.today))
        .map(|entry| format!("entry {}", cell(entry.id.short())));
    let link = |other: &OpenDraft| format!("#{}", other.pull.number);
    let twins = same.into_iter().map(link).chain(entries);
    let twins: Vec<String> = twins.chain(close.map(link)).take(MAX_TWINS).collect();
    if twins.is_empty() {
        // An entry that is near by its words alone takes the whole report to find.
        return vec!["see the draft".to_owned()];
    }
    twins
}

/// Each sender's waiting reports, with whoever has the most first.
fn waiting(standing: &Standing) -> Vec<Waiting> {
    let mut senders: Vec<Waiting> = Vec::new();
    for (issue, reports) in standing.waiting() {
        let sender = issue.author();
        let Some(waiting) = senders.iter_mut().find(|known| known.sender == sender) else {
            senders.push(Waiting {
                sender,
                reports,
                issues: vec![issue.number.0],
                more_issues: 0,
            });
            continue;
        };
        waiting.reports += reports;
        if waiting.issues.len() < MAX_ISSUES_OF_SENDER {
            waiting.issues.push(issue.number.0);
        } else {
            waiting.more_issues += 1;
        }
    }
    senders.sort_by_key(|waiting| Reverse(waiting.reports));
    senders
}

/// Somebody's text in a table, where a bar would end the cell even inside a code span.
fn cell(words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    text::code_span(&text::excerpt(words, MAX_TITLE_CHARS)).replace('|', "\\|")
}
