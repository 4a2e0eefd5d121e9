//! Later reports of an open draft: how many there were, from how many senders, and their new words.
//!
//! They are kept in one comment on its pull request, or in a Git note on a local draft's commit.

mod record;

use anyhow::Result;

pub use self::record::Tally;
pub(super) use self::record::{Evidence, accounts_in, name_of};
use super::destination::Destination;
use super::drafts::Draft;
use super::thread::Thread;
use crate::intake::Observation;
use crate::plan::draft;
use crate::plan::marker::{FirstReport, Marker};

const MAX_ACCOUNT_BYTES: usize = 6000;

/// What adding reports came to.
pub(super) struct Added {
    pub tally: Tally,
    pub has_new_wording: bool,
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
            let _lock = git.lock_notes()?;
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
    pub(super) fn in_thread(first: &'a FirstReport, thread: &Thread) -> Self {
        Self::read(first, thread.own().iter().map(|own| own.comment.text()))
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
            let wording = report.wording_key();
            // The first release kept only wordings, so there a known wording is a known report.
            let was_counted = self.later.reports.is_empty() && self.later.seen.contains(&wording);
            if !was_counted {
                self.count(&report.report_key(), Some(&wording));
            }
            self.quote(&wording, draft::account(report, MAX_ACCOUNT_BYTES));
        }
        if self.later != before {
            save(self.marker(), &self.text())?;
        }
        Ok(Added {
            tally: self.tally(),
            has_new_wording: self.later.seen.len() > before.seen.len(),
        })
    }
}
