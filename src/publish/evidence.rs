//! Later reports of an open draft: how many there were, from how many senders, and their new words.
//!
//! They are kept in one comment on its pull request, or in a Git note on a local draft's commit.

use std::collections::BTreeSet;

use anyhow::Result;

use super::destination::Destination;
use super::drafts::Draft;
use super::thread::Thread;
use crate::github::MAX_BODY_BYTES;
use crate::intake::Observation;
use crate::plan::draft;
use crate::plan::marker::{FirstReport, LaterReports, Marker};
use crate::text;

const MAX_ACCOUNTS: usize = 30;
const MAX_ACCOUNT_BYTES: usize = 6000;
/// Each report that is counted has a key in the marker.
const MAX_COUNTED: usize = 200;
/// Leaves space in the comment for its marker, its heading and its closing line.
const MAX_TEXT_BYTES: usize = MAX_BODY_BYTES - 6000;
const LEFT_OUT: &str = "Still more reports came, and are left out.";

/// How often a draft's problem was reported, the first report included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub reports: usize,
    pub senders: usize,
}

impl Tally {
    /// The tally of a draft, by the text of the comment that gathers its later reports.
    pub fn of<'b>(first: &FirstReport, bodies: impl IntoIterator<Item = &'b str>) -> Self {
        Evidence::read(first, bodies).tally()
    }
}

/// What adding reports came to.
pub(super) struct Added {
    pub tally: Tally,
    pub has_new_wording: bool,
}

/// The later reports of one draft.
struct Evidence<'a> {
    first: &'a FirstReport,
    later: LaterReports,
    /// The code blocks that quote them.
    accounts: String,
}

/// Counts each report that the draft has not counted, and quotes each wording that it lacks.
/// `None` if all of them are the report that it was made from.
pub(super) fn add(
    destination: &Destination,
    draft: &Draft,
    reports: &[&Observation],
) -> Result<Option<Added>> {
    if reports.iter().all(|report| is_first(&draft.first, report)) {
        return Ok(None);
    }
    match (destination, &draft.pull, &draft.commit) {
        (Destination::GitHub(remote), Some(pull), _) => {
            let mut thread = Thread::load(remote.client(), pull.number)?;
            let evidence = Evidence::in_thread(&draft.first, &thread);
            evidence
                .extend(reports, |marker, text| Ok(thread.upsert(marker, text)?))
                .map(Some)
        }
        (Destination::Local { git, .. }, _, Some(commit)) => {
            let note = git.note(commit);
            let evidence = Evidence::read(&draft.first, note.as_deref());
            evidence
                .extend(reports, |marker, text| {
                    git.set_note(commit, &marker.above(text))
                })
                .map(Some)
        }
        _ => Ok(None),
    }
}

/// The first release kept no key of a whole report, so there its wording has to do.
fn is_first(first: &FirstReport, report: &Observation) -> bool {
    if first.report.is_empty() {
        first.seen.contains(&report.wording_key())
    } else {
        first.report == report.report_key()
    }
}

impl<'a> Evidence<'a> {
    fn in_thread(first: &'a FirstReport, thread: &Thread) -> Self {
        Self::read(first, thread.own().iter().map(|own| own.comment.text()))
    }

    /// What these bodies hold. There are several only after a race, and they are folded into one.
    fn read<'b>(first: &'a FirstReport, bodies: impl IntoIterator<Item = &'b str>) -> Self {
        let mut evidence = Self {
            first,
            later: LaterReports::default(),
            accounts: String::new(),
        };
        for body in bodies {
            let Some(Marker::Evidence(later)) = Marker::of(body) else {
                continue;
            };
            if later
                .seen
                .iter()
                .any(|key| !evidence.later.seen.contains(key))
            {
                let accounts = body.find("\n```").map_or("", |start| &body[start..]);
                evidence.accounts += accounts.trim_end().trim_end_matches(LEFT_OUT).trim_end();
                evidence.accounts += "\n";
            }
            evidence.later.is_full |= later.is_full;
            add_new(&mut evidence.later.seen, later.seen);
            add_new(&mut evidence.later.reports, later.reports);
        }
        evidence
    }

    /// Takes in the reports, and has the result saved if they changed it.
    fn extend(
        mut self,
        reports: &[&Observation],
        save: impl FnOnce(Marker, &str) -> Result<()>,
    ) -> Result<Added> {
        let before = self.later.clone();
        for report in reports
            .iter()
            .filter(|report| !is_first(self.first, report))
        {
            self.count(report);
            self.quote(report);
        }
        if self.later != before {
            save(Marker::Evidence(self.later.clone()), &self.text())?;
        }
        Ok(Added {
            tally: self.tally(),
            has_new_wording: self.later.seen.len() > before.seen.len(),
        })
    }

    fn count(&mut self, report: &Observation) {
        // The first release kept only wordings, so there a known wording is a known report.
        let was_counted =
            self.later.reports.is_empty() && self.later.seen.contains(&report.wording_key());
        if !was_counted && self.later.reports.len() + 1 < MAX_COUNTED {
            add_new(&mut self.later.reports, [report.report_key()]);
        }
    }

    fn quote(&mut self, report: &Observation) {
        let key = report.wording_key();
        if self.later.is_full || self.later.seen.contains(&key) || self.first.seen.contains(&key) {
            return;
        }
        let block = text::code_block(&draft::account(report, MAX_ACCOUNT_BYTES), "text");
        if self.later.seen.len() >= MAX_ACCOUNTS
            || self.accounts.len() + block.len() > MAX_TEXT_BYTES
        {
            self.later.is_full = true;
        } else {
            self.accounts += &format!("\n{block}\n");
            self.later.seen.push(key);
        }
    }

    fn tally(&self) -> Tally {
        let keys = self.later.reports.iter().chain([&self.first.report]);
        let senders: BTreeSet<&str> = keys
            .filter_map(|key| Some(key.split_once('.')?.1))
            .collect();
        // The first release kept only wordings, each of which is at least one report.
        let later = self.later.reports.len().max(self.later.seen.len());
        Tally {
            reports: 1 + later,
            senders: senders.len().max(1),
        }
    }

    fn text(&self) -> String {
        let Tally { reports, senders } = self.tally();
        let at_least = if reports >= MAX_COUNTED {
            "at least "
        } else {
            ""
        };
        let senders = text::count(senders, "sender");
        let mut text = format!("### Reported {at_least}{reports} times, by {senders}\n");
        if !self.accounts.is_empty() {
            text += "\nThese reports put it differently. The draft's file was left as it is.\n";
            text += &self.accounts;
        }
        if self.later.is_full {
            text += &format!("\n{LEFT_OUT}\n");
        }
        text
    }
}

fn add_new(keys: &mut Vec<String>, new: impl IntoIterator<Item = String>) {
    for key in new {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
}
