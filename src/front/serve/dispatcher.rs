//! Deciding what becomes of the reports at the front of the queue: published, held or tried later.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::attempt::{self, Failed};
use super::daily_cap::DailyCap;
use super::failures::{Diagnosis, Failures, Work};
use super::log::Event;
use super::recent::{Advice, Recent};
use super::shared::Shared;
use super::spool::{Group, Place, Queued, Spool};
use super::upstream::Upstream;
use crate::base::backoff::Backoff;
use crate::intake::{self, Observation};
use crate::publish::{Delivery, Outcome};
use crate::receipt::journal::Journal;

/// How many reports one step looks at.
const BATCH: u32 = 500;
/// The wait of a problem that failed.
const RETRY: Backoff = Backoff {
    first: Duration::from_secs(1),
    max: Duration::from_secs(300),
};
/// The wait of a report that the publisher defers although the cap was not known to be reached.
const DEFERRAL: Duration = Duration::from_secs(60);
const AT_CAP: &str = "it is kept until the maintainers have fewer drafts to review";
const DRAFTS_FAIL: &str = "it is kept until drafts can be opened again";
const SENDER_AT_CAP: &str = "it is kept for another day, since its sender has had today's share";

/// Why a report may not be published now.
#[derive(Clone, Copy)]
enum Obstacle {
    /// Its sender has had the day's share.
    Sender,
    /// Too many drafts are open, or have failed.
    Registry,
}

/// Whether a step has left more to do at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    Busy,
    Idle,
}

/// The worker's queue, with what it remembers from one step to the next.
pub(super) struct Dispatcher {
    pub spool: Spool,
    pub failures: Failures,
    shared: Arc<Shared>,
    journal: Journal,
    recent: Recent,
    daily_cap: DailyCap,
    /// The spool's count of retries, when it was last read.
    retries: i64,
    /// How far the waiting reports have been compared with new entries and drafts, while that lasts.
    rechecked: Option<Place>,
}

impl Dispatcher {
    pub(super) fn new(shared: Arc<Shared>, spool: Spool, journal: Journal) -> Self {
        Self {
            spool,
            failures: Failures::default(),
            daily_cap: DailyCap::new(&shared),
            shared,
            journal,
            recent: Recent::default(),
            retries: 0,
            rechecked: None,
        }
    }

    /// Forgets what has failed if an operator has asked for a retry, and says whether one has.
    pub(super) fn notice_retry(&mut self) -> Result<bool> {
        let retries = self.spool.retries()?;
        if retries == self.retries {
            return Ok(false);
        }
        self.retries = retries;
        self.failures = Failures::default();
        self.recent = Recent::default();
        Ok(true)
    }

    /// Does a little of what there is to do. `Err` is a failure that every report would meet.
    pub(super) fn step(&mut self, upstream: &mut Upstream) -> Result<Activity> {
        if self.spool.fill_in_problems(BATCH)? || self.daily_cap.start_day(&self.spool, BATCH)? {
            return Ok(Activity::Busy);
        }
        upstream.poll_if_due(self.has_waiting(upstream)?)?;
        self.spool.requeue_due()?;
        if self.notice_retry()? {
            upstream.expire_list();
        }
        self.recent.forget_old();
        self.note_changes(upstream);
        if self.take_up_front(upstream)? == Activity::Busy {
            return Ok(Activity::Busy);
        }
        self.note_changes(upstream);
        self.recheck_waiting(upstream)
    }

    /// Whether any report waits for a cap, and so for a change in the open drafts.
    fn has_waiting(&self, upstream: &Upstream) -> Result<bool> {
        Ok((upstream.is_at_cap() && self.spool.has_held()?) || self.spool.has_capped()?)
    }

    fn note_changes(&mut self, upstream: &mut Upstream) {
        let changes = upstream.take_changes();
        if changes.has_new_entries || changes.has_closed_drafts {
            self.recent = Recent::default();
        }
        if changes.has_new_entries || changes.has_new_drafts {
            self.rechecked = Some(Place::default());
        }
    }

    /// Takes reports up in their order, and stops after the first that costs requests, since one
    /// that has arrived meanwhile may be next in turn.
    fn take_up_front(&mut self, upstream: &mut Upstream) -> Result<Activity> {
        let may_open_draft = !upstream.is_at_cap() && self.failures.allow_further_draft();
        // The polls keep the list fresh enough to hold more reports by, so a flood costs nothing.
        let is_list_polled = self.has_waiting(upstream)?;
        let mut front = self.spool.front(may_open_draft, BATCH)?;
        // What has failed goes last, in case the fault is its own.
        front.sort_by_key(|queued| self.failures.is_failing(&queued.problem));
        let mut to_hold = Vec::new();
        let mut to_cap = Vec::new();
        let mut to_publish = None;
        let mut activity = if front.len() < BATCH as usize {
            Activity::Idle
        } else {
            Activity::Busy
        };
        for queued in first_of_each_problem(&front) {
            if self.answer_from_memory(queued)? {
                // The answer may have been for this sender alone.
                activity = Activity::Busy;
                continue;
            }
            if !is_list_polled {
                upstream.list_drafts_if_stale()?;
            }
            match self.obstacle(upstream, queued)? {
                Some(Obstacle::Registry) => to_hold.push(&queued.problem),
                Some(Obstacle::Sender) => {
                    to_cap.push(queued);
                    // Another sender may have the same problem.
                    activity = Activity::Busy;
                }
                None => {
                    to_publish = Some(queued);
                    break;
                }
            }
        }
        let reason = if upstream.is_at_cap() {
            AT_CAP
        } else {
            DRAFTS_FAIL
        };
        self.spool.hold(&to_hold, reason)?;
        self.spool.cap(&to_cap, SENDER_AT_CAP)?;
        let Some(queued) = to_publish else {
            return Ok(activity);
        };
        self.publish(upstream, queued)?;
        Ok(Activity::Busy)
    }

    /// Releases the next waiting reports that turn out to need no draft of their own.
    fn recheck_waiting(&mut self, upstream: &Upstream) -> Result<Activity> {
        let Some(place) = self.rechecked else {
            return Ok(Activity::Idle);
        };
        let waiting = self.spool.waiting_after(place, BATCH)?;
        let mut to_release = Vec::new();
        for queued in first_of_each_problem(&waiting) {
            if self.work_for(upstream, queued)? == Work::Existing {
                to_release.push(&queued.problem);
            }
        }
        self.spool.release(&to_release)?;
        self.rechecked = waiting.last().map(|queued| queued.place);
        Ok(Activity::Busy)
    }

    /// What keeps a report waiting, if anything does.
    fn obstacle(&self, upstream: &Upstream, queued: &Queued) -> Result<Option<Obstacle>> {
        let reached = self.daily_cap.reached(&self.spool, &queued.sender)?;
        if reached.repeats
            && let Some(report) = self.spool.report(queued)?
            && !upstream.is_known(&report)
        {
            return Ok(Some(Obstacle::Sender));
        }
        let obstacle = if reached.drafts {
            Obstacle::Sender
        } else if upstream.is_at_cap() || !self.failures.allow_draft_of(&queued.problem) {
            Obstacle::Registry
        } else {
            return Ok(None);
        };
        Ok((self.work_for(upstream, queued)? == Work::NewDraft).then_some(obstacle))
    }

    /// Why a report that was accepted is skipped after all.
    fn objection(&self, report: &Observation) -> Option<String> {
        intake::late_objection(&self.shared.policy.config.intake, report)
    }

    fn work_for(&self, upstream: &Upstream, queued: &Queued) -> Result<Work> {
        if self.recent.contains(&queued.problem, &queued.sender) {
            return Ok(Work::Existing);
        }
        Ok(match self.spool.report(queued)? {
            Some(report) if self.objection(&report).is_some() => Work::Existing,
            Some(report) if upstream.needs_new_draft(&report)? => Work::NewDraft,
            _ => Work::Existing,
        })
    }

    /// Deals with a problem that needs no request now, and says whether it did.
    fn answer_from_memory(&self, queued: &Queued) -> Result<bool> {
        if !self.recent.contains(&queued.problem, &queued.sender) {
            return Ok(false);
        }
        let group = self.spool.group(queued)?;
        match self.recent.advice(&group.problem, &group.reports) {
            Advice::Publish => return Ok(false),
            Advice::Settle(delivery) => self.spool.settle(&group, delivery)?,
            Advice::Gather(wait) => {
                self.spool
                    .postpone(&group, wait, "gathering more evidence for its draft")?
            }
        }
        Ok(true)
    }

    fn publish(&mut self, upstream: &mut Upstream, queued: &Queued) -> Result<()> {
        upstream.list_drafts_if_stale()?;
        self.note_changes(upstream);
        // The fresh list may lack the draft that the report was to join.
        if self.obstacle(upstream, queued)?.is_some() {
            return Ok(());
        }
        let work = self.work_for(upstream, queued)?;
        let group = self.spool.group(queued)?;
        if let Some(reason) = group
            .reports
            .first()
            .and_then(|first| self.objection(first))
        {
            return self.settle(&group, &Delivery::new(Outcome::Skipped, reason));
        }
        match attempt::publish(&self.shared, &mut upstream.publisher, &self.journal, &group) {
            Ok(delivery) if delivery.deferred && upstream.is_at_cap() => {
                self.spool.hold(&[&group.problem], AT_CAP)
            }
            Ok(delivery) if delivery.deferred => {
                self.spool.postpone(&group, DEFERRAL, &delivery.reason)
            }
            Ok(delivery) => {
                upstream.note(&delivery);
                self.daily_cap
                    .count(&mut self.spool, &queued.sender, &delivery)?;
                self.settle(&group, &delivery)
            }
            Err(failed) => {
                upstream.expire_list();
                self.retry_later(&group, work, failed)
            }
        }
    }

    /// Has a group that failed tried again, or sets it aside if GitHub keeps refusing it.
    fn retry_later(&mut self, group: &Group, work: Work, failed: Failed) -> Result<()> {
        let reason = format!("{:#}", failed.error);
        let diagnosis = self.failures.record(&group.problem, work, &failed);
        if diagnosis == Diagnosis::Hopeless {
            let delivery = Delivery::new(Outcome::Failed, reason);
            // Repeats sent to a locked draft would each be refused in their turn.
            if work == Work::Existing {
                self.recent.add(&group.problem, &group.reports, &delivery);
            }
            return self.settle(group, &delivery);
        }
        self.spool
            .record_failed_attempt(group, RETRY.delay(group.attempts), &reason)?;
        if diagnosis == Diagnosis::Outage {
            return Err(failed.error);
        }
        Ok(())
    }

    fn settle(&mut self, group: &Group, delivery: &Delivery) -> Result<()> {
        self.spool.settle(group, delivery)?;
        self.shared.log.write(Event::Settled {
            fingerprint: &group.fingerprint,
            outcome: delivery.outcome,
            pull_request: delivery.pull_request.as_deref(),
            branch: delivery.branch.as_deref(),
        });
        if !matches!(delivery.outcome, Outcome::Invalid | Outcome::Failed) {
            self.recent.add(&group.problem, &group.reports, delivery);
            self.failures
                .record_success(&group.problem, delivery.outcome == Outcome::Drafted);
        }
        Ok(())
    }
}

fn first_of_each_problem(reports: &[Queued]) -> Vec<&Queued> {
    let mut problems = HashSet::new();
    let mut firsts = Vec::new();
    for queued in reports {
        if problems.insert(&queued.problem) {
            firsts.push(queued);
        }
    }
    firsts
}
