//! Counting the requests of a run, and keeping a piece of work to its share of them.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::error::Cause;

/// How many requests have been sent, retries included, and how many may be.
pub(super) struct Meter {
    sent: AtomicUsize,
    ceiling: AtomicUsize,
}

impl Meter {
    pub(super) fn new() -> Self {
        Self {
            sent: AtomicUsize::new(0),
            ceiling: AtomicUsize::new(usize::MAX),
        }
    }

    pub(super) fn sent(&self) -> usize {
        self.sent.load(Relaxed)
    }

    /// Counts a request that is about to be sent, or refuses it.
    pub(super) fn count_one(&self) -> Result<(), Cause> {
        if self.sent() >= self.ceiling.load(Relaxed) {
            return Err(Cause::OverBudget);
        }
        self.sent.fetch_add(1, Relaxed);
        Ok(())
    }

    pub(super) fn within<T>(&self, max_requests: usize, work: impl FnOnce() -> T) -> T {
        let outer = self.ceiling.fetch_min(self.sent() + max_requests, Relaxed);
        let result = work();
        self.ceiling.store(outer, Relaxed);
        result
    }
}
