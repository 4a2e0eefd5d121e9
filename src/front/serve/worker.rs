//! Publishing from the spool, a fingerprint at a time, for as long as it takes.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use super::Shared;
use crate::base::date;
use crate::front::serve::spool::{Group, Spool};
use crate::github::{self, Client};
use crate::intake::Observation;
use crate::plan::draft;
use crate::publish::{Delivery, Destination, Outcome, Publisher};
use crate::receipt;
use crate::receipt::journal::{Class, Journal};

const IDLE: Duration = Duration::from_millis(200);
const MAX_WAIT: Duration = Duration::from_secs(300);
const NO_ROOM_WAIT: Duration = Duration::from_secs(60);
const GROUPS_A_PASS: u32 = 100;
/// More than a draft's evidence comment takes.
const WORDINGS_A_GROUP: u32 = 40;
/// For a request that GitHub calls wrong, in case it was GitHub that was wrong.
const MAX_REFUSALS: u32 = 3;

/// A fingerprint that was published a moment ago. A flood of it is answered from here.
struct Recent {
    delivery: Delivery,
    wordings: Vec<String>,
    at: Instant,
    rounds: u32,
}

struct Worker<'a> {
    shared: &'a Shared,
    spool: Spool,
    journal: Journal,
    recent: HashMap<String, Recent>,
    refreshed: Instant,
}

fn back_off(failures: u32) -> Duration {
    (Duration::from_millis(250) * 2_u32.pow(failures.min(12))).min(MAX_WAIT)
}

pub(super) fn run(shared: &Shared, spool: Spool, client: Option<Client>, journal: Journal) {
    let mut worker = Worker {
        shared,
        spool,
        journal,
        recent: HashMap::new(),
        refreshed: Instant::now(),
    };
    let (mut publisher, mut failures, mut resume) = (None, 0, Instant::now());
    while !shared.stopping.load(Ordering::Relaxed) {
        if Instant::now() < resume {
            std::thread::sleep(IDLE / 4);
            continue;
        }
        let connected = publisher
            .take()
            .map_or_else(|| worker.connect(client.clone()), Ok);
        let wait = match connected.and_then(|connected| worker.pass(publisher.insert(connected))) {
            Ok(()) => {
                failures = 0;
                IDLE
            }
            Err(error) => {
                failures += 1;
                let wait = error
                    .downcast_ref()
                    .and_then(github::Error::wait)
                    .unwrap_or_default()
                    .max(back_off(failures));
                shared.log(
                    "paused",
                    json!({"error": format!("{error:#}"), "seconds": wait.as_secs_f32()}),
                );
                wait
            }
        };
        resume = Instant::now() + wait;
    }
}

impl Worker<'_> {
    fn connect(&self, client: Option<Client>) -> Result<Publisher> {
        let destination = Destination::open(
            &self.shared.settings.root,
            self.shared.policy.clone(),
            client,
            false,
        )?;
        let publisher = Publisher::new(destination, self.journal.clone(), date::today()?);
        self.share(&publisher);
        Ok(publisher)
    }

    fn share(&self, publisher: &Publisher) {
        *self
            .shared
            .known
            .write()
            .unwrap_or_else(PoisonError::into_inner) = (
            publisher.destination.registry().clone(),
            publisher.covered.clone(),
        );
    }

    /// `Err` is a failure that every report would meet, so everything waits.
    fn pass(&mut self, publisher: &mut Publisher) -> Result<()> {
        if self.refreshed.elapsed() >= self.shared.settings.refresh {
            if publisher.refresh(&self.shared.settings.root)? {
                self.share(publisher);
                self.recent.clear();
            }
            self.refreshed = Instant::now();
        }
        publisher.today = date::today()?;
        self.recent
            .retain(|_, recent| recent.at.elapsed() < MAX_WAIT);
        let mut open_drafts = None;
        for group in self
            .spool
            .due(GROUPS_A_PASS)?
            .iter()
            .take_while(|_| !self.shared.stopping.load(Ordering::Relaxed))
        {
            let stored = self.spool.reports(group, WORDINGS_A_GROUP)?;
            let reports: Vec<Observation> = stored
                .iter()
                .filter_map(|json| serde_json::from_str(json).ok())
                .collect();
            if self.answer_from_memory(group, &reports)? {
                continue;
            }
            let open = match &open_drafts {
                Some(open) => open,
                None => open_drafts.insert(publisher.cap_open_drafts()?),
            };
            let is_new = !open.contains(&draft::branch(&group.fingerprint))
                && publisher
                    .covered
                    .entry(publisher.destination.registry(), &group.fingerprint)
                    .is_none();
            match publisher.room {
                (0, "intake.max_new_drafts") if is_new => return Ok(()),
                (0, setting) if is_new => self.spool.postpone(
                    group,
                    NO_ROOM_WAIT,
                    &format!("waiting for room (`{setting}`)"),
                    false,
                )?,
                _ => self.publish(publisher, group, &reports)?,
            }
        }
        Ok(())
    }

    /// New wordings are gathered for longer each round, so that a flood costs few requests.
    fn answer_from_memory(&self, group: &Group, reports: &[Observation]) -> Result<bool> {
        let Some(recent) = self.recent.get(&group.fingerprint) else {
            return Ok(false);
        };
        let takes_evidence = matches!(
            recent.delivery.outcome,
            Outcome::Drafted | Outcome::Duplicate
        ) && recent.delivery.pull_request.is_some();
        let rest = back_off(recent.rounds + 2).saturating_sub(recent.at.elapsed());
        if !takes_evidence
            || recent.wordings.len() >= WORDINGS_A_GROUP as usize
            || reports
                .iter()
                .all(|report| recent.wordings.contains(&report.wording_key()))
        {
            self.spool.settle(group, &recent.delivery.repeated())?;
        } else if rest.is_zero() {
            return Ok(false);
        } else {
            self.spool
                .postpone(group, rest, "gathering more evidence for its draft", false)?;
        }
        Ok(true)
    }

    fn publish(
        &mut self,
        publisher: &mut Publisher,
        group: &Group,
        reports: &[Observation],
    ) -> Result<()> {
        let started = jiff::Timestamp::now();
        let broken = |why: &str| Ok(Delivery::new(Outcome::Invalid, why));
        let result = match reports.split_first() {
            None => broken("the stored report cannot be read"),
            Some((first, more)) => catch_unwind(AssertUnwindSafe(|| {
                publisher.submit(first, &more.iter().collect::<Vec<_>>())
            }))
            .unwrap_or_else(|_| broken("a bug in pitfall stopped this report; please report it")),
        };
        if let Err(error) = &result {
            github::record_failure(&self.journal, error);
        }
        self.leave_receipt(group, started);
        let delivery = match result {
            Ok(delivery) if delivery.deferred => {
                return self
                    .spool
                    .postpone(group, NO_ROOM_WAIT, &delivery.reason, false);
            }
            Ok(delivery) => delivery,
            Err(error) => {
                let cause = error.downcast_ref::<github::Error>();
                let is_refused = cause.is_some_and(|cause| cause.class() == Class::Deterministic);
                if !is_refused || group.attempts + 1 < MAX_REFUSALS {
                    // Its own wait lets the others go first, should it be this report that GitHub chokes on.
                    self.spool.postpone(
                        group,
                        back_off(group.attempts + 2),
                        &format!("{error:#}"),
                        true,
                    )?;
                    return if is_refused { Ok(()) } else { Err(error) };
                }
                Delivery::new(Outcome::Failed, format!("{error:#}"))
            }
        };
        self.spool.settle(group, &delivery)?;
        let Delivery {
            outcome,
            pull_request,
            branch,
            ..
        } = &delivery;
        self.shared
            .log("settled", json!({"fingerprint": group.fingerprint, "outcome": outcome, "pull_request": pull_request, "branch": branch}));
        if !matches!(outcome, Outcome::Invalid | Outcome::Failed) {
            let (mut wordings, rounds) = self
                .recent
                .remove(&group.fingerprint)
                .map_or((Vec::new(), 0), |old| (old.wordings, old.rounds + 1));
            wordings.extend(reports.iter().map(Observation::wording_key));
            wordings.sort();
            wordings.dedup();
            self.recent.insert(
                group.fingerprint.clone(),
                Recent {
                    delivery: Delivery {
                        markdown: None,
                        opened: None,
                        ..delivery
                    },
                    wordings,
                    at: Instant::now(),
                    rounds,
                },
            );
        }
        Ok(())
    }

    fn leave_receipt(&self, group: &Group, started: jiff::Timestamp) {
        let record = self.journal.take();
        if let Some(folder) = self
            .shared
            .settings
            .receipts
            .as_ref()
            .filter(|_| !record.steps.is_empty())
        {
            let name = format!(
                "{}-{}.json",
                started.as_millisecond(),
                group
                    .fingerprint
                    .trim_start_matches("sha256:")
                    .chars()
                    .take(12)
                    .collect::<String>()
            );
            if let Err(error) = receipt::save(&folder.join(name), &record, started) {
                self.shared
                    .log("receipt_failed", json!({"error": format!("{error:#}")}));
            }
        }
    }
}
