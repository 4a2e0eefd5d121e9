//! The Breadcrumb endpoint. Requests only ever write to the spool; a worker publishes from it.

mod attempt;
mod daily_cap;
mod dispatcher;
mod failures;
mod limiter;
mod listener;
mod log;
mod recent;
mod routes;
mod sender;
mod settings;
mod shared;
mod signals;
pub mod spool;
mod store;
mod upstream;
mod worker;

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use tokio::net::TcpListener;

use self::listener::SHUTDOWN_TIME;
use self::log::{Event, Log};
pub use self::settings::{Settings, Tokens};
use self::shared::Shared;
use self::spool::Spool;
use self::worker::Worker;
use crate::github::Client;
use crate::publish::{Delivery, Destination, Outcome};
use crate::receipt::journal::Journal;

/// Threads beyond one for each core, for requests that wait on the spool.
const SPARE_THREADS: usize = 2;

/// Serves until SIGINT or SIGTERM, and gives each line of its log to `write_line`.
pub fn run(settings: Settings, write_line: impl Fn(&str) + Send + Sync + 'static) -> Result<()> {
    // GitHub need not be reachable to start, so the local registry answers until the worker has it.
    let local = Destination::open(&settings.root, None, settings.repo.is_some())?;
    let registry = local.registry().clone();
    let journal = Journal::default();
    let client = match &settings.repo {
        Some(repo) => Some(Client::connect(
            repo.clone(),
            &registry.policy.config.github,
            journal.clone(),
        )?),
        None => None,
    };

    // Each thread has its own connection, so that none waits for another's lock.
    let routes_spool = Spool::open(&settings.spool)?;
    let store_spool = Spool::open(&settings.spool)?;
    let worker_spool = Spool::open(&settings.spool)?;
    for denied in &registry.policy.config.intake.denied_senders {
        let skipped = Delivery::new(Outcome::Skipped, sender::DENIED);
        worker_spool.settle_sender(&denied.to_ascii_lowercase(), &skipped)?;
    }
    let (arrivals, queue) = mpsc::channel();
    let shared = Arc::new(Shared::new(
        settings,
        registry,
        routes_spool,
        arrivals,
        Log::new(write_line),
    )?);

    // Each thread that reads a report keeps its own caches, so a burst must not start one for each.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(cores + SPARE_THREADS)
        .enable_all()
        .build()?;
    let address = shared.settings.listen;
    let listener = runtime
        .block_on(TcpListener::bind(address))
        .with_context(|| format!("cannot listen on {address}; choose another --listen"))?;

    let store_shared = shared.clone();
    std::thread::spawn(move || store::run(&store_shared, store_spool, &queue));
    let worker = Worker::new(shared.clone(), worker_spool, client, journal);
    let (worker_is_running, worker_has_ended) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        worker.run();
        drop(worker_is_running);
    });

    runtime.block_on(listener::serve(listener, &shared))?;
    // A report that is cut off stays pending, so the worker is not waited for long.
    let _ = worker_has_ended.recv_timeout(SHUTDOWN_TIME);
    shared.ensure_spool_is_intact()?;
    shared.spool().checkpoint().with_context(|| {
        let spool = shared.settings.spool.display();
        format!("some reports are only in {spool}-wal; keep that file with the spool")
    })?;
    shared.log.write(Event::Stopped);
    Ok(())
}
