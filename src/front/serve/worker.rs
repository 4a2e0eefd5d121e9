//! Publishing from the spool, a fingerprint at a time, for as long as it takes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;

use super::log::Event;
use super::recent::{Advice, MAX_WORDINGS, Recent};
use super::shared::Shared;
use super::spool::{Group, Spool};
use crate::base::backoff::Backoff;
use crate::base::date;
use crate::github::{self, Client};
use crate::intake::Observation;
use crate::plan::branch;
use crate::publish::{Cap, Delivery, Destination, Outcome, Publisher, PublisherOptions};
use crate::receipt;
use crate::receipt::journal::{Class, Journal};

/// The wait between two passes over the spool.
const PASS_INTERVAL: Duration = Duration::from_millis(200);
/// How soon a waiting worker notices that the server is stopping.
const STOP_INTERVAL: Duration = Duration::from_millis(50);
/// The wait after a failure that every report would meet.
const PAUSE: Backoff = Backoff {
    first: Duration::from_millis(500),
    max: Duration::from_secs(300),
};
/// The wait of the fingerprint that met it. It is longer, so that the others go first should it
/// be this one that GitHub chokes on.
const RETRY: Backoff = Backoff {
    first: Duration::from_secs(1),
    ..PAUSE
};
/// The wait of a report for which there are too many open drafts.
const QUOTA_WAIT: Duration = Duration::from_secs(60);
const MAX_GROUPS_A_PASS: u32 = 100;
/// How often to send a request that GitHub calls wrong, in case it was GitHub that was wrong.
const MAX_REFUSALS: u32 = 3;

/// The thread that publishes.
pub(super) struct Worker {
    shared: Arc<Shared>,
    spool: Spool,
    client: Option<Client>,
    journal: Journal,
    recent: Recent,
    refreshed: Instant,
}

impl Worker {
    pub(super) fn new(
        shared: Arc<Shared>,
        spool: Spool,
        client: Option<Client>,
        journal: Journal,
    ) -> Self {
        Self {
            shared,
            spool,
            client,
            journal,
            recent: Recent::default(),
            refreshed: Instant::now(),
        }
    }

    /// Publishes until the server stops.
    pub(super) fn run(mut self) {
        let mut publisher = None;
        let mut failures = 0;
        while !self.shared.is_stopping() {
            let Err(error) = self.connect_and_pass(&mut publisher) else {
                failures = 0;
                self.sleep(PASS_INTERVAL);
                continue;
            };
            let asked_for = error
                .downcast_ref()
                .and_then(github::Error::wait)
                .unwrap_or_default();
            let wait = PAUSE.delay(failures).max(asked_for);
            failures += 1;
            self.shared.log.write(Event::Paused {
                error: format!("{error:#}"),
                seconds: wait.as_secs_f32(),
            });
            self.sleep(wait);
        }
    }

    fn sleep(&self, duration: Duration) {
        let started = Instant::now();
        while started.elapsed() < duration && !self.shared.is_stopping() {
            std::thread::sleep(STOP_INTERVAL);
        }
    }

    fn connect_and_pass(&mut self, publisher: &mut Option<Publisher>) -> Result<()> {
        let publisher = match publisher {
            Some(publisher) => publisher,
            None => publisher.insert(self.connect()?),
        };
        self.catch_up(publisher)?;
        self.pass(publisher)
    }

    fn connect(&self) -> Result<Publisher> {
        let destination =
            Destination::open(&self.shared.settings.root, self.client.clone(), false)?;
        let options = PublisherOptions {
            today: date::today()?,
            is_dry_run: false,
            caps_open_drafts: true,
            journal: self.journal.clone(),
        };
        let publisher = Publisher::new(destination, options)?;
        self.shared.set_covered(publisher.covered().clone());
        Ok(publisher)
    }

    /// Catches up with the date and, now and then, with newly merged entries.
    fn catch_up(&mut self, publisher: &mut Publisher) -> Result<()> {
        if self.refreshed.elapsed() >= self.shared.settings.refresh {
            if publisher.refresh()? {
                self.shared.set_covered(publisher.covered().clone());
                self.recent = Recent::default();
            }
            self.refreshed = Instant::now();
        }
        publisher.set_today(date::today()?);
        self.recent.forget_old();
        Ok(())
    }

    /// Takes up the groups that are due. `Err` is a failure that every report would meet.
    fn pass(&mut self, publisher: &mut Publisher) -> Result<()> {
        // Renewing it costs a request, which a pass with nothing to publish can do without.
        let mut has_quota_of_its_own = false;
        for group in self.spool.due(MAX_GROUPS_A_PASS)? {
            if self.shared.is_stopping() {
                break;
            }
            let reports = self.spool.reports(&group, MAX_WORDINGS)?;
            if self.answer_from_memory(&group, &reports)? {
                continue;
            }
            if !has_quota_of_its_own {
                publisher.renew_quota()?;
                has_quota_of_its_own = true;
            }
            match cap_in_the_way(publisher, &group) {
                None => self.publish(publisher, &group, &reports)?,
                // The next pass may open more.
                Some(Cap::NewDrafts) => break,
                Some(cap @ Cap::OpenDrafts) => {
                    let reason = format!("waiting for room (`{}`)", cap.setting());
                    self.spool.postpone(&group, QUOTA_WAIT, &reason)?;
                }
            }
        }
        Ok(())
    }

    /// Deals with a group that needs no request now, and says whether it did.
    fn answer_from_memory(&self, group: &Group, reports: &[Observation]) -> Result<bool> {
        match self.recent.advice(&group.fingerprint, reports) {
            Advice::Publish => return Ok(false),
            Advice::Settle(delivery) => self.spool.settle(group, delivery)?,
            Advice::Gather(wait) => {
                self.spool
                    .postpone(group, wait, "gathering more evidence for its draft")?
            }
        }
        Ok(true)
    }

    fn publish(
        &mut self,
        publisher: &mut Publisher,
        group: &Group,
        reports: &[Observation],
    ) -> Result<()> {
        let started = Timestamp::now();
        let result = submit(publisher, reports);
        if let Err(error) = &result {
            github::record_failure(&self.journal, error);
        }
        self.save_receipt(group, started);
        match result {
            Ok(delivery) if delivery.deferred => {
                self.spool.postpone(group, QUOTA_WAIT, &delivery.reason)
            }
            Ok(delivery) => self.settle(group, reports, &delivery),
            Err(error) => self.retry_later(group, error),
        }
    }

    /// Has a group that failed tried again, or sets it aside if GitHub keeps refusing it.
    fn retry_later(&mut self, group: &Group, error: anyhow::Error) -> Result<()> {
        let reason = format!("{error:#}");
        let is_refused =
            error.downcast_ref().map(github::Error::class) == Some(Class::Deterministic);
        if is_refused && group.attempts + 1 >= MAX_REFUSALS {
            return self.settle(group, &[], &Delivery::new(Outcome::Failed, reason));
        }
        self.spool
            .record_failed_attempt(group, RETRY.delay(group.attempts), &reason)?;
        if is_refused { Ok(()) } else { Err(error) }
    }

    fn settle(
        &mut self,
        group: &Group,
        reports: &[Observation],
        delivery: &Delivery,
    ) -> Result<()> {
        self.spool.settle(group, delivery)?;
        self.shared.log.write(Event::Settled {
            fingerprint: &group.fingerprint,
            outcome: delivery.outcome,
            pull_request: delivery.pull_request.as_deref(),
            branch: delivery.branch.as_deref(),
        });
        if !matches!(delivery.outcome, Outcome::Invalid | Outcome::Failed) {
            self.recent.add(&group.fingerprint, reports, delivery);
        }
        Ok(())
    }

    fn save_receipt(&self, group: &Group, started: Timestamp) {
        let record = self.journal.take();
        let Some(folder) = &self.shared.settings.receipts else {
            return;
        };
        if record.steps.is_empty() {
            return;
        }
        let name = format!(
            "{}-{:.12}.json",
            started.as_millisecond(),
            group.fingerprint.hex()
        );
        if let Err(error) = receipt::save(&folder.join(name), &record, started) {
            self.shared.log.write(Event::ReceiptFailed {
                error: format!("{error:#}"),
            });
        }
    }
}

/// The cap that keeps a group from being published, if it would need a new draft.
fn cap_in_the_way(publisher: &Publisher, group: &Group) -> Option<Cap> {
    let has_draft = publisher
        .quota()
        .is_open_draft(&branch::of_report(&group.fingerprint));
    let has_entry = publisher.covered().entry(&group.fingerprint).is_some();
    if has_draft || has_entry {
        None
    } else {
        publisher.quota().reached()
    }
}

/// Publishes a group. A report that makes pitfall panic is set aside, and the server goes on.
fn submit(publisher: &mut Publisher, reports: &[Observation]) -> Result<Delivery> {
    let Some((first, others)) = reports.split_first() else {
        return Ok(Delivery::new(
            Outcome::Invalid,
            "the stored report cannot be read",
        ));
    };
    let others: Vec<&Observation> = others.iter().collect();
    match catch_unwind(AssertUnwindSafe(|| publisher.submit(first, &others))) {
        Ok(result) => result,
        Err(_) => Ok(Delivery::new(
            Outcome::Invalid,
            "a bug in pitfall stopped this report; please report it",
        )),
    }
}
