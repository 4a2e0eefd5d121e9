//! How the open drafts and the waiting reports stand.
//!
//! The counts are in the bot's comments, one on each draft and issue. GitHub lists a repository's
//! comments by when they changed, so only those since the ledger was written are read.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use crate::front::bot::connection::Connection;
use crate::front::bot::issue_report;
use crate::github::{Comment, Issue, IssueNumber, Pull};
use crate::plan::marker::{Ledger, Marker};
use crate::publish::{Draft, Publisher, Tally};

/// How far before the ledger's time reading starts, since GitHub's lists lag behind its writes.
const OVERLAP: SignedDuration = SignedDuration::from_mins(5);

/// Everything that the queue shows.
pub(super) struct Standing<'a> {
    /// Oldest first.
    pub drafts: Vec<OpenDraft<'a>>,
    /// The open issues that hold reports, oldest first.
    issues: Vec<&'a Issue>,
    /// It has a record of each of `drafts`.
    pub ledger: Ledger,
    pub comments_read: usize,
    /// The drafts whose counts this run has read from a comment.
    recounted: BTreeSet<u64>,
}

/// A draft with its pull request.
pub(super) struct OpenDraft<'a> {
    pub draft: &'a Draft,
    pub pull: &'a Pull,
    /// Whether it has the label of a likely twin.
    pub is_twin: bool,
}

impl<'a> Standing<'a> {
    /// Brings an earlier ledger up to date, or makes the first.
    pub(super) fn read(
        connection: &Connection,
        publisher: &'a Publisher,
        open_issues: &'a [Issue],
        earlier: Option<&Ledger>,
    ) -> Result<Self> {
        let mut drafts = Vec::new();
        for draft in publisher.open_drafts()? {
            drafts.extend(draft.pull.as_ref().map(|pull| OpenDraft {
                draft,
                pull,
                is_twin: pull.has_label(&connection.config.labels.twin),
            }));
        }
        let issues = open_issues.iter();
        let mut standing = Self {
            drafts,
            issues: issues
                .filter(|issue| issue_report::find(issue).is_some())
                .collect(),
            ledger: Ledger::default(),
            comments_read: 0,
            recounted: BTreeSet::new(),
        };
        let Some(since) = standing.carry_over(earlier.unwrap_or(&Ledger::default())) else {
            return Ok(standing);
        };
        for comment in connection.client.comments_since(since - OVERLAP)? {
            standing.comments_read += 1;
            standing.ledger.read_until = standing.ledger.read_until.max(comment.updated_at);
            if let Some(marker) = Marker::of(comment.text())
                && let Some(number) = comment.issue_number()
                && connection.client.is_self(comment.user.as_ref())?
            {
                standing.take_in(number, marker, &comment);
            }
        }
        Ok(standing)
    }

    /// Whether there is no draft, and no report waits.
    pub(super) fn is_empty(&self) -> bool {
        self.drafts.is_empty() && self.waiting().next().is_none()
    }

    /// The issues in which reports wait, and how many. One that has no answer yet counts as one.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (&'a Issue, u64)> {
        self.issues.iter().filter_map(|issue| {
            let reports = self.ledger.waiting.get(&issue.number.0).unwrap_or(&1);
            (*reports > 0).then_some((*issue, *reports))
        })
    }

    /// Keeps the records of what is still open, and gives the time from which comments are to be read.
    fn carry_over(&mut self, earlier: &Ledger) -> Option<Timestamp> {
        self.ledger.read_until = earlier.read_until;
        let mut times = Vec::new();
        for OpenDraft { pull, .. } in &self.drafts {
            let record = earlier.drafts.get(&pull.number.0);
            times.push(record.map_or(pull.created_at, |_| earlier.read_until.max(pull.created_at)));
            let record = record.cloned().unwrap_or_default();
            self.ledger.drafts.insert(pull.number.0, record);
        }
        for issue in &self.issues {
            match earlier.waiting.get(&issue.number.0) {
                Some(reports) => {
                    self.ledger.waiting.insert(issue.number.0, *reports);
                    times.push(earlier.read_until);
                }
                None => times.push(issue.created_at),
            }
        }
        times.into_iter().min()
    }

    fn take_in(&mut self, number: IssueNumber, marker: Marker, comment: &Comment) {
        let draft = self.drafts.iter().find(|open| open.pull.number == number);
        match (marker, draft.zip(self.ledger.drafts.get_mut(&number.0))) {
            (Marker::Evidence(_), Some((open, record))) => {
                // A split lowers the counts, so the comment overrules the ledger. After a race
                // there are two such comments, until the next report folds them.
                if self.recounted.insert(number.0) {
                    (record.reports, record.senders) = (0, 0);
                }
                let tally = Tally::of(&open.draft.first, [comment.text()]);
                record.reports = record.reports.max(tally.reports as u64);
                record.senders = record.senders.max(tally.senders as u64);
            }
            (Marker::Twins(twins), Some((_, record))) => record.twins = twins,
            (Marker::Intake(state), _) if self.issues.iter().any(|open| open.number == number) => {
                self.ledger.waiting.insert(number.0, state.waiting as u64);
            }
            _ => {}
        }
    }
}
