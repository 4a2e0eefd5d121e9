//! The thread that writes arriving reports to the spool.

use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;

use super::log::Event;
use super::shared::{Shared, StoreRequest};
use super::spool::Spool;

const MAX_BATCH: usize = 1000;

/// Stores reports until the process ends. Whatever arrives during one sync shares the next.
pub(super) fn run(shared: &Shared, mut spool: Spool, queue: &Receiver<StoreRequest>) {
    while let Ok(first) = queue.recv() {
        let mut batch = vec![first];
        batch.extend(queue.try_iter().take(MAX_BATCH));
        let arrivals = batch.iter().map(|request| &request.arrival);
        let result = spool
            .store(arrivals, shared.settings.max_spool_bytes)
            .and_then(|()| shared.ensure_spool_is_intact());
        if let Err(error) = &result {
            shared.log.write(Event::StoreFailed {
                error: format!("{error:#}"),
            });
        }
        shared.can_store.store(result.is_ok(), Ordering::Relaxed);
        shared.signals.announce_arrival();
        for request in batch {
            // The sender may have hung up.
            let _ = request.is_stored.send(result.is_ok());
        }
    }
}
