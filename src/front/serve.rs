//! The Breadcrumb endpoint. Requests only ever write to the spool; a worker publishes from it.

mod limiter;
mod routes;
pub mod spool;
mod worker;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, RwLock, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, oneshot};

use crate::front::serve::spool::{Arrival, Spool};
use crate::github::{Client, RepoName};
use crate::plan::draft::Covered;
use crate::publish::Destination;
use crate::receipt::journal::Journal;
use crate::registry::Registry;
use crate::registry::policy::Policy;

const HEADER_TIME: Duration = Duration::from_secs(5);
const MAX_HEADERS_BYTES: usize = 16 * 1024;
/// For requests in flight, and then for the worker's current report. Either is safe to cut off.
const SHUTDOWN_TIME: Duration = Duration::from_secs(5);

pub struct Settings {
    pub root: PathBuf,
    pub listen: SocketAddr,
    pub spool: PathBuf,
    pub spool_bytes: i64,
    pub repo: Option<RepoName>,
    pub receipts: Option<PathBuf>,
    pub public_url: Option<url::Url>,
    pub trust_proxy: bool,
    pub connections: usize,
    pub refresh: Duration,
    /// Digests of the bearer tokens. With none, anybody may submit.
    pub tokens: Vec<[u8; 32]>,
}

type Stored = oneshot::Sender<bool>;

/// What the routes and the worker share.
struct Shared {
    settings: Settings,
    policy: Arc<Policy>,
    known: RwLock<(Arc<Registry>, Arc<Covered>)>,
    limiter: Mutex<limiter::Limiter>,
    arrivals: mpsc::Sender<(Arrival, Stored)>,
    reader: Mutex<Spool>,
    can_store: AtomicBool,
    stopping: AtomicBool,
    log: Box<dyn Fn(&Value) + Send + Sync>,
}

impl Shared {
    fn log(&self, event: &str, fields: Value) {
        let mut line = json!({"time": format!("{:.3}", jiff::Timestamp::now()), "event": event});
        fields
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| line[key] = value.clone());
        (self.log)(&line);
    }
}

/// Serves until SIGINT or SIGTERM. GitHub need not be reachable to start.
pub fn run(settings: Settings, log: impl Fn(&Value) + Send + Sync + 'static) -> Result<()> {
    let (policy, journal) = (
        Arc::new(Policy::from_folder(&settings.root)?),
        Journal::default(),
    );
    let client = settings
        .repo
        .clone()
        .map(|repo| Client::connect(repo, &policy.config.github, journal.clone()))
        .transpose()?;
    let registry = Destination::open(&settings.root, policy.clone(), None, client.is_some())?
        .registry()
        .clone();
    let open = || Spool::open(&settings.spool);
    let (writer, reader, workers) = (open()?, open()?, open()?);
    let (arrivals, queue) = mpsc::channel();
    let shared = Arc::new(Shared {
        known: RwLock::new((registry.clone(), Arc::new(Covered::new(&registry)))),
        limiter: Mutex::new(limiter::Limiter::new(
            policy.config.serve.reports_per_minute,
        )),
        reader: Mutex::new(reader),
        can_store: true.into(),
        stopping: false.into(),
        log: Box::new(log),
        settings,
        policy,
        arrivals,
    });
    let runtime = tokio::runtime::Runtime::new()?;
    let address = shared.settings.listen;
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind(address))
        .with_context(|| format!("cannot listen on {address}; choose another --listen"))?;
    let (for_writer, for_worker, (finished, worker_ended)) =
        (shared.clone(), shared.clone(), mpsc::channel::<()>());
    std::thread::spawn(move || store_arrivals(&for_writer, writer, &queue));
    std::thread::spawn(move || {
        worker::run(&for_worker, workers, client, journal);
        drop(finished);
    });
    runtime.block_on(accept(listener, &shared))?;
    let _ = worker_ended.recv_timeout(SHUTDOWN_TIME);
    shared.log("stopped", json!({}));
    Ok(())
}

/// Whatever arrived during the last sync shares the next one.
fn store_arrivals(shared: &Shared, mut spool: Spool, queue: &mpsc::Receiver<(Arrival, Stored)>) {
    while let Ok(first) = queue.recv() {
        let batch: Vec<_> = [first]
            .into_iter()
            .chain(queue.try_iter().take(1000))
            .collect();
        let result = spool.store(
            batch.iter().map(|(arrival, _)| arrival),
            shared.settings.spool_bytes,
        );
        if let Err(error) = &result {
            shared.log("store_failed", json!({"error": format!("{error:#}")}));
        }
        shared.can_store.store(result.is_ok(), Ordering::Relaxed);
        for (_, stored) in batch {
            let _ = stored.send(result.is_ok());
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, shared: &Arc<Shared>) -> Result<()> {
    let (router, graceful, slots) = (
        routes::router(shared.clone()),
        GracefulShutdown::new(),
        Arc::new(Semaphore::new(shared.settings.connections)),
    );
    let mut stop = std::pin::pin!(stop_signal()?);
    shared.log("listening", json!({"address": listener.local_addr()?}));
    loop {
        // With every slot taken, newcomers wait in the kernel's queue.
        let next = async { (slots.clone().acquire_owned().await, listener.accept().await) };
        let (slot, accepted) = tokio::select! {
            next = next => next,
            () = &mut stop => break,
        };
        let Ok((stream, peer)) = accepted else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let routes = TowerToHyperService::new(router.clone());
        let service =
            hyper::service::service_fn(move |mut request: http::Request<hyper::body::Incoming>| {
                request.extensions_mut().insert(peer.ip());
                hyper::service::Service::call(&routes, request)
            });
        let mut http = hyper::server::conn::http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(MAX_HEADERS_BYTES);
        let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service));
        // A client that never reads its answers would otherwise hold its slot for good.
        tokio::spawn(async move {
            (
                tokio::time::timeout(Duration::from_secs(600), connection).await,
                slot,
            )
        });
    }
    drop(listener);
    shared.stopping.store(true, Ordering::Relaxed);
    let _ = tokio::time::timeout(SHUTDOWN_TIME, graceful.shutdown()).await;
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
