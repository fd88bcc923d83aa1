//! Takes connections, and keeps any one of them from holding up the rest.
//!
//! `axum::serve` has no limits on connections or on slow headers, so this hands hyper the router
//! itself.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use super::access::Peer;
use super::mutex::locked;
use crate::error::{Error, Result};

const MAX_CONNECTIONS: usize = 500;
/// A browser opens six.
const MAX_FROM_ONE_DEVICE: usize = 32;
const MAX_HEADER_BYTES: usize = 16 * 1024;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// A connection takes new requests for this long, and then has as long again to finish.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(150);
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// Each open connection holds a clone of its device's permit, so the clones count the connections.
#[derive(Default, Clone)]
struct ConnectionPermit(Arc<()>);

impl ConnectionPermit {
    fn connections(&self) -> usize {
        // The limiter's own clone is not a connection.
        Arc::strong_count(&self.0) - 1
    }
}

#[derive(Default)]
struct ConnectionLimiter(Mutex<HashMap<IpAddr, ConnectionPermit>>);

impl ConnectionLimiter {
    /// `None` if there is no room for another connection from this device.
    fn try_admit(&self, device: IpAddr, peer: Peer) -> Option<ConnectionPermit> {
        let mut permits = locked(&self.0);
        permits.retain(|_, permit| permit.connections() > 0);
        let total: usize = permits.values().map(ConnectionPermit::connections).sum();
        let permit = permits.entry(device).or_default();
        // The room can never crowd the umpire's own browser out.
        let has_room = match peer {
            Peer::ThisComputer => permit.connections() < MAX_CONNECTIONS,
            Peer::Elsewhere => {
                permit.connections() < MAX_FROM_ONE_DEVICE && total < MAX_CONNECTIONS
            }
        };
        if has_room { Some(permit.clone()) } else { None }
    }
}

/// Serves each socket that comes out of `listeners`.
pub fn listen(
    mut listeners: UnboundedReceiver<std::net::TcpListener>,
    router: Router,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(cannot_serve)?;
    let limiter = Arc::new(ConnectionLimiter::default());
    let serve = async {
        while let Some(listener) = listeners.recv().await {
            listener.set_nonblocking(true)?;
            let listener = TcpListener::from_std(listener)?;
            tokio::spawn(accept(listener, router.clone(), limiter.clone()));
        }
        Ok(())
    };
    runtime.block_on(serve).map_err(cannot_serve)
}

fn cannot_serve(error: std::io::Error) -> Error {
    Error::new(
        format!("cannot serve: {error}"),
        "Close some other programs, and try again.",
    )
}

async fn accept(listener: TcpListener, router: Router, limiter: Arc<ConnectionLimiter>) {
    let local_router = router.clone().layer(Extension(Peer::ThisComputer));
    let remote_router = router.layer(Extension(Peer::Elsewhere));
    loop {
        let Ok((stream, device)) = listener.accept().await else {
            sleep(ACCEPT_RETRY_DELAY).await;
            continue;
        };
        let peer = peer_of(&stream, device.ip());
        let router = match peer {
            Peer::ThisComputer => &local_router,
            Peer::Elsewhere => &remote_router,
        };
        if let Some(permit) = limiter.try_admit(device.ip(), peer) {
            tokio::spawn(serve_connection(stream, router.clone(), permit));
        }
    }
}

fn peer_of(stream: &TcpStream, device: IpAddr) -> Peer {
    if device.is_loopback() || stream.local_addr().is_ok_and(|own| own.ip() == device) {
        Peer::ThisComputer
    } else {
        Peer::Elsewhere
    }
}

async fn serve_connection(stream: TcpStream, router: Router, _permit: ConnectionPermit) {
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_header_size(MAX_HEADER_BYTES);
    let connection =
        builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut connection = std::pin::pin!(connection);
    if timeout(CONNECTION_LIFETIME, connection.as_mut())
        .await
        .is_err()
    {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(CONNECTION_LIFETIME, connection).await;
    }
}
