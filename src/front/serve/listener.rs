//! Accepting connections. axum's own loop has no limit on their number or on slow headers.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::log::Event;
use super::routes;
use super::shared::Shared;

/// How long to wait for requests in flight, and then for the worker's current report.
pub(super) const SHUTDOWN_TIME: Duration = Duration::from_secs(5);
const HEADER_TIME: Duration = Duration::from_secs(5);
/// A client that never reads its answers would otherwise hold its slot for good.
const CONNECTION_TIME: Duration = Duration::from_secs(600);
/// The pause after a failed accept, as when the process has run out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const MAX_HEADER_BYTES: usize = 16 * 1024;

/// An accepted connection, holding one of the slots.
struct Accepted {
    stream: TcpStream,
    peer: IpAddr,
    slot: OwnedSemaphorePermit,
}

/// Serves the routes until SIGINT or SIGTERM.
pub(super) async fn serve(listener: TcpListener, shared: &Arc<Shared>) -> Result<()> {
    let router = routes::router(shared.clone());
    let connections = GracefulShutdown::new();
    let slots = Arc::new(Semaphore::new(shared.settings.max_connections));
    let mut stop = std::pin::pin!(stop_signal()?);
    shared.log.write(Event::Listening {
        address: listener.local_addr()?,
    });
    loop {
        let accepted = tokio::select! {
            accepted = accept(&listener, &slots) => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok(accepted) => spawn_connection(accepted, router.clone(), &connections),
            Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
        }
    }
    drop(listener);
    shared.signals.stop();
    let _ = tokio::time::timeout(SHUTDOWN_TIME, connections.shutdown()).await;
    Ok(())
}

/// With every slot taken, newcomers wait in the kernel's queue.
async fn accept(listener: &TcpListener, slots: &Arc<Semaphore>) -> Result<Accepted> {
    let slot = slots.clone().acquire_owned().await?;
    let (stream, peer) = listener.accept().await?;
    let _ = stream.set_nodelay(true);
    Ok(Accepted {
        stream,
        peer: peer.ip(),
        slot,
    })
}

fn spawn_connection(accepted: Accepted, router: Router, connections: &GracefulShutdown) {
    let Accepted { stream, peer, slot } = accepted;
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: http::Request<Incoming>| {
        request.extensions_mut().insert(peer);
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(MAX_HEADER_BYTES);
    let connection = connections.watch(http.serve_connection(TokioIo::new(stream), service));
    tokio::spawn(async move {
        let _ = tokio::time::timeout(CONNECTION_TIME, connection).await;
        drop(slot);
    });
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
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
