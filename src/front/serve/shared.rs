//! What the routes, the store and the worker share.

use std::net::IpAddr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::oneshot;

use super::limiter::Limiter;
use super::log::Log;
use super::settings::Settings;
use super::signals::Signals;
use super::spool::{Arrival, Spool, Watch};
use crate::base::date;
use crate::publish::Known;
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
    pub signals: Signals,
    /// The salt of the digests that stand for senders.
    pub salt: Vec<u8>,
    known: Mutex<Arc<Known>>,
    limiter: Mutex<Limiter>,
    spool: Mutex<Spool>,
    watch: Mutex<Watch>,
    arrivals: mpsc::Sender<StoreRequest>,
}

impl Shared {
    pub(super) fn new(
        settings: Settings,
        registry: Arc<Registry>,
        spool: Spool,
        arrivals: mpsc::Sender<StoreRequest>,
        log: Log,
    ) -> Result<Self> {
        let salt = spool.salt()?;
        Ok(Self {
            watch: Mutex::new(Watch::start(&settings.spool)?),
            settings,
            policy: registry.policy.clone(),
            log,
            can_store: AtomicBool::new(true),
            signals: Signals::default(),
            salt,
            limiter: Mutex::new(Limiter::new(
                registry.policy.config.serve.reports_per_minute,
            )),
            known: Mutex::new(Arc::new(Known::new(registry, date::today()?))),
            spool: Mutex::new(spool),
            arrivals,
        })
    }

    /// The entries, as the worker last saw them. Searching them blocks.
    pub(super) fn known(&self) -> Arc<Known> {
        lock(&self.known).clone()
    }

    /// Has the routes answer from these entries, once they are indexed.
    pub(super) fn set_known(&self, known: Arc<Known>) {
        known.prepare();
        // The old ones are freed after the lock is, since that takes time.
        let _old = std::mem::replace(&mut *lock(&self.known), known);
    }

    /// Counts a report against its client's rate limit. `Err` is how long to wait.
    pub(super) fn admit(&self, client: IpAddr) -> Result<(), Duration> {
        lock(&self.limiter).admit(client, Instant::now())
    }

    /// The routes' connection to the spool. Using it blocks.
    pub(super) fn spool(&self) -> MutexGuard<'_, Spool> {
        lock(&self.spool)
    }

    /// Fails if the spool has been deleted or damaged. It blocks.
    pub(super) fn ensure_spool_is_intact(&self) -> Result<()> {
        lock(&self.watch).ensure_intact()
    }

    /// Has a report stored, and says whether it has reached the disk.
    pub(super) async fn store(&self, arrival: Arrival) -> bool {
        let (is_stored, answer) = oneshot::channel();
        self.arrivals
            .send(StoreRequest { arrival, is_stored })
            .is_ok()
            && answer.await == Ok(true)
    }
}

/// One request's panic must not take the others down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
