//! The thread that publishes from the spool: when it works, sleeps and backs off.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::dispatcher::{Activity, Dispatcher};
use super::log::Event;
use super::shared::Shared;
use super::spool::Spool;
use super::upstream::Upstream;
use crate::base::backoff::Backoff;
use crate::github::{self, Client};
use crate::receipt::journal::Journal;

/// The shortest sleep, so that the reports of a flood are taken up many at a time.
const MIN_SLEEP: Duration = Duration::from_millis(200);
/// How soon a sleeping worker notices `pitfall spool retry`, which cannot wake it.
const RETRY_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// The wait after a failure that every report would meet.
const PAUSE: Backoff = Backoff {
    first: Duration::from_millis(500),
    max: Duration::from_secs(300),
};

/// The thread that publishes.
pub(super) struct Worker {
    shared: Arc<Shared>,
    client: Option<Client>,
    journal: Journal,
    dispatcher: Dispatcher,
    /// Absent until GitHub has answered.
    upstream: Option<Upstream>,
}

/// Why the worker sleeps.
#[derive(Clone, Copy)]
enum Sleep {
    /// There is nothing to do, until a report arrives.
    Idle,
    /// Publishing fails, and a new report does not change that.
    Paused,
}

impl Worker {
    pub(super) fn new(
        shared: Arc<Shared>,
        spool: Spool,
        client: Option<Client>,
        journal: Journal,
    ) -> Self {
        Self {
            dispatcher: Dispatcher::new(shared.clone(), spool, journal.clone()),
            shared,
            client,
            journal,
            upstream: None,
        }
    }

    /// Publishes until the server stops.
    pub(super) fn run(mut self) {
        let mut errors = 0;
        while !self.shared.signals.is_stopping() {
            match self.step() {
                Ok(None) => errors = 0,
                Ok(Some(idle_time)) => {
                    errors = 0;
                    self.sleep(Sleep::Idle, MIN_SLEEP, idle_time);
                }
                Err(error) => {
                    self.pause(&error, errors);
                    errors += 1;
                }
            }
        }
    }

    /// Does a little work. If that was all, gives the time until something is due.
    fn step(&mut self) -> Result<Option<Duration>> {
        let upstream = match &mut self.upstream {
            Some(upstream) => upstream,
            None => self.upstream.insert(Upstream::connect(
                self.shared.clone(),
                self.client.clone(),
                self.journal.clone(),
            )?),
        };
        if self.dispatcher.step(upstream)? == Activity::Busy {
            return Ok(None);
        }
        let next_due = self.dispatcher.spool.next_due()?.unwrap_or(Duration::MAX);
        Ok(Some(next_due.min(upstream.next_poll())))
    }

    fn pause(&mut self, error: &anyhow::Error, earlier_errors: u32) {
        let asked_for = error
            .downcast_ref()
            .and_then(github::Error::wait)
            .unwrap_or_default();
        let failures = earlier_errors.max(self.dispatcher.failures.in_a_row());
        let wait = PAUSE.delay(failures).max(asked_for);
        self.shared.log.write(Event::Paused {
            error: format!("{error:#}"),
            seconds: wait.as_secs_f32(),
        });
        self.sleep(Sleep::Paused, asked_for, wait);
    }

    /// Sleeps for `max`. Once `min` has passed, an operator's retry ends that early.
    fn sleep(&mut self, sleep: Sleep, min: Duration, max: Duration) {
        let started = Instant::now();
        self.shared.signals.sleep(min);
        while !self.shared.signals.is_stopping() {
            // A spool that cannot be read fails the next step, which logs it.
            if self.dispatcher.notice_retry().unwrap_or(false) {
                break;
            }
            let Some(rest) = max.checked_sub(started.elapsed()) else {
                break;
            };
            let slice = rest.min(RETRY_CHECK_INTERVAL);
            match sleep {
                Sleep::Paused => self.shared.signals.sleep(slice),
                Sleep::Idle if self.shared.signals.wait_for_arrival(slice) => break,
                Sleep::Idle => {}
            }
        }
        if let Some(upstream) = &mut self.upstream {
            upstream.expire_list();
        }
    }
}
