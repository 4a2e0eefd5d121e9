//! The worker's knowledge of the registry and its open drafts, and when that is renewed.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::shared::Shared;
use crate::base::date;
use crate::github::Client;
use crate::intake::Observation;
use crate::publish::{Delivery, Destination, Outcome, Publisher, PublisherOptions};
use crate::receipt::journal::Journal;

/// The shortest time between two polls, whatever the settings say.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// How long a list of the open drafts is good enough to publish by.
const LIST_LIFETIME: Duration = Duration::from_secs(10);

/// A publisher that is kept up to date with one request in each interval.
pub(super) struct Upstream {
    pub publisher: Publisher,
    shared: Arc<Shared>,
    polled: Instant,
    last_poll: Poll,
    /// When the open drafts were listed, unless that list has been given up.
    listed: Option<Instant>,
    /// Their branches, with those that were opened here since.
    branches: BTreeSet<String>,
    is_at_cap: bool,
    changes: Changes,
}

/// What a poll asks about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Poll {
    Registry,
    OpenDrafts,
}

/// What has been found to be different.
#[derive(Default)]
pub(super) struct Changes {
    pub has_new_entries: bool,
    pub has_new_drafts: bool,
    pub has_closed_drafts: bool,
}

impl Upstream {
    /// Reads the registry and lists the open drafts.
    pub(super) fn connect(
        shared: Arc<Shared>,
        client: Option<Client>,
        journal: Journal,
    ) -> Result<Self> {
        let destination = Destination::open(&shared.settings.root, client, false)?;
        let options = PublisherOptions {
            today: date::today()?,
            is_dry_run: false,
            caps_open_drafts: true,
            journal,
        };
        let publisher = Publisher::new(destination, options)?;
        shared.set_known(publisher.known().clone());
        Ok(Self {
            branches: open_branches(&publisher)?,
            is_at_cap: publisher.quota().reached().is_some(),
            publisher,
            shared,
            polled: Instant::now(),
            last_poll: Poll::Registry,
            listed: Some(Instant::now()),
            changes: Changes {
                has_new_entries: true,
                ..Changes::default()
            },
        })
    }

    /// Whether no draft could be opened when the open ones were last listed.
    pub(super) fn is_at_cap(&self) -> bool {
        self.is_at_cap
    }

    /// Whether a report is, as far as is known, neither an entry's nor an open draft's.
    pub(super) fn needs_new_draft(&self, report: &Observation) -> Result<bool> {
        self.publisher.may_need_new_draft(report)
    }

    /// Whether an entry answers a report, which then costs no request.
    pub(super) fn is_known(&self, report: &Observation) -> bool {
        self.publisher.known().answer(report).is_some()
    }

    /// Takes note of a draft that the publisher has opened or come upon.
    pub(super) fn note(&mut self, delivery: &Delivery) {
        if matches!(delivery.outcome, Outcome::Drafted | Outcome::Duplicate)
            && let Some(branch) = &delivery.branch
        {
            self.changes.has_new_drafts |= self.branches.insert(branch.clone());
        }
    }

    /// What has changed since this was last asked.
    pub(super) fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// How long it is until the next poll.
    pub(super) fn next_poll(&self) -> Duration {
        let interval = self.shared.settings.refresh.max(MIN_POLL_INTERVAL);
        interval.saturating_sub(self.polled.elapsed())
    }

    /// Polls if it is time. While reports wait for a cap, every other poll is of the open drafts.
    pub(super) fn poll_if_due(&mut self, has_waiting: bool) -> Result<()> {
        self.publisher.set_today(date::today()?);
        if !self.next_poll().is_zero() {
            return Ok(());
        }
        if has_waiting && self.last_poll == Poll::Registry {
            self.list_drafts()?;
            self.last_poll = Poll::OpenDrafts;
        } else {
            self.refresh_registry()?;
            self.last_poll = Poll::Registry;
        }
        self.polled = Instant::now();
        Ok(())
    }

    /// Lists the open drafts, unless that was done a moment ago and the quota has lasted.
    pub(super) fn list_drafts_if_stale(&mut self) -> Result<()> {
        let is_recent = self
            .listed
            .is_some_and(|listed| listed.elapsed() < LIST_LIFETIME);
        let has_spent_quota = !self.is_at_cap && self.publisher.quota().reached().is_some();
        if !is_recent || has_spent_quota {
            self.list_drafts()?;
        }
        Ok(())
    }

    /// Has the open drafts listed again before anything more is published.
    pub(super) fn expire_list(&mut self) {
        self.listed = None;
    }

    fn list_drafts(&mut self) -> Result<()> {
        self.expire_list();
        self.publisher.renew_quota()?;
        let branches = open_branches(&self.publisher)?;
        // A draft may have gone by being merged, and then only its entry keeps it from a second draft.
        if !self.branches.is_subset(&branches) {
            self.refresh_registry()?;
            self.changes.has_closed_drafts = true;
        }
        self.changes.has_new_drafts |= !branches.is_subset(&self.branches);
        self.branches = branches;
        self.is_at_cap = self.publisher.quota().reached().is_some();
        self.listed = Some(Instant::now());
        Ok(())
    }

    fn refresh_registry(&mut self) -> Result<()> {
        if self.publisher.refresh_entries()? {
            self.shared.set_known(self.publisher.known().clone());
            self.changes.has_new_entries = true;
        }
        Ok(())
    }
}

fn open_branches(publisher: &Publisher) -> Result<BTreeSet<String>> {
    let drafts = publisher.open_drafts()?;
    Ok(drafts.iter().map(|draft| draft.branch.clone()).collect())
}
