//! What wakes the worker: a report that has arrived, or the server's end.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The signals that other threads give the worker.
#[derive(Default)]
pub(super) struct Signals {
    flags: Mutex<Flags>,
    changed: Condvar,
}

#[derive(Default)]
struct Flags {
    has_arrival: bool,
    is_stopping: bool,
}

impl Signals {
    /// Tells the worker that the spool has a new report.
    pub(super) fn announce_arrival(&self) {
        let had_arrival = std::mem::replace(&mut self.flags().has_arrival, true);
        if !had_arrival {
            self.changed.notify_all();
        }
    }

    /// Tells the worker to finish.
    pub(super) fn stop(&self) {
        self.flags().is_stopping = true;
        self.changed.notify_all();
    }

    /// Whether the worker has been told to finish.
    pub(super) fn is_stopping(&self) -> bool {
        self.flags().is_stopping
    }

    /// Sleeps for so long, or until the server stops.
    pub(super) fn sleep(&self, duration: Duration) {
        self.wait(duration, |flags| flags.is_stopping);
    }

    /// Sleeps likewise, but only until a report arrives. Says whether one has since the last call.
    pub(super) fn wait_for_arrival(&self, duration: Duration) -> bool {
        self.wait(duration, |flags| flags.is_stopping || flags.has_arrival);
        std::mem::take(&mut self.flags().has_arrival)
    }

    fn wait(&self, duration: Duration, is_over: impl Fn(&Flags) -> bool) {
        drop(
            self.changed
                .wait_timeout_while(self.flags(), duration, |flags| !is_over(flags)),
        );
    }

    fn flags(&self) -> MutexGuard<'_, Flags> {
        self.flags.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
