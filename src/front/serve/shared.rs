//! What the routes, the store and the worker share.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::limiter::Limiter;
use super::log::Log;
use super::settings::Settings;
use super::spool::{Arrival, Spool};
use crate::plan::Covered;
use crate::registry::Registry;
use crate::registry::policy::Policy;

/// A report to store, and where to say whether it was.
pub(super) struct StoreRequest {
    pub arrival: Arrival,
    pub is_stored: oneshot::Sender<bool>,
}

/// The endpoint's state.
pub(super) struct Shared {
    pub settings: Settings,
    /// The policy at the start, which holds until the end.
    pub policy: Arc<Policy>,
    pub log: Log,
    /// Whether the last attempt to store succeeded.
    pub can_store: AtomicBool,
    is_stopping: AtomicBool,
    covered: Mutex<Arc<Covered>>,
    limiter: Mutex<Limiter>,
    spool: Mutex<Spool>,
    arrivals: mpsc::Sender<StoreRequest>,
}

impl Shared {
    pub(super) fn new(
        settings: Settings,
        registry: Arc<Registry>,
        spool: Spool,
        arrivals: mpsc::Sender<StoreRequest>,
        log: Log,
    ) -> Self {
        Self {
            settings,
            policy: registry.policy.clone(),
            log,
            can_store: AtomicBool::new(true),
            is_stopping: AtomicBool::new(false),
            limiter: Mutex::new(Limiter::new(
                registry.policy.config.serve.reports_per_minute,
            )),
            covered: Mutex::new(Arc::new(Covered::new(registry))),
            spool: Mutex::new(spool),
            arrivals,
        }
    }

    /// The entries that reports have become, as the worker last saw them.
    pub(super) fn covered(&self) -> Arc<Covered> {
        lock(&self.covered).clone()
    }

    pub(super) fn set_covered(&self, covered: Arc<Covered>) {
        *lock(&self.covered) = covered;
    }

    /// Counts a report against its client's rate limit. `Err` is how long to wait.
    pub(super) fn admit(&self, client: IpAddr) -> Result<(), Duration> {
        lock(&self.limiter).admit(client, Instant::now())
    }

    /// The routes' connection to the spool. Using it blocks.
    pub(super) fn spool(&self) -> MutexGuard<'_, Spool> {
        lock(&self.spool)
    }

    /// Has a report stored, and says whether it has reached the disk.
    pub(super) async fn store(&self, arrival: Arrival) -> bool {
        let (is_stored, answer) = oneshot::channel();
        self.arrivals
            .send(StoreRequest { arrival, is_stored })
            .is_ok()
            && answer.await == Ok(true)
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::Relaxed)
    }

    /// Tells the worker to finish.
    pub(super) fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
    }
}

/// One request's panic must not take the others down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
