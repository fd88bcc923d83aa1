//! Takes connections, and keeps any one of them from holding up the rest.
//!
//! `axum::serve` has no limits on connections or on slow headers, so this hands hyper the router itself.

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
use super::cache::locked;
use crate::error::{Error, Result};

const MAX_CONNECTIONS: usize = 500;
/// A browser opens six.
const MAX_FROM_ONE_DEVICE: usize = 32;
const MAX_HEAD: usize = 16 << 10;
const HEAD_TIME: Duration = Duration::from_secs(10);
/// A connection takes new requests for this long, and then has as long again to finish.
const LIFE: Duration = Duration::from_secs(150);

/// Each connection holds a copy of its device's ticket, so the copies count them.
#[derive(Default)]
struct Tickets(Mutex<HashMap<IpAddr, Arc<()>>>);

impl Tickets {
    fn issue(&self, device: IpAddr, peer: Peer) -> Option<Arc<()>> {
        let mut tickets = locked(&self.0);
        let connections = |ticket: &Arc<()>| Arc::strong_count(ticket) - 1;
        tickets.retain(|_, ticket| connections(ticket) > 0);
        let all: usize = tickets.values().map(connections).sum();
        let ticket = tickets.entry(device).or_default();
        // The room can never crowd the umpire's own browser out.
        let has_room = match peer {
            Peer::ThisComputer => connections(ticket) < MAX_CONNECTIONS,
            Peer::Elsewhere => connections(ticket) < MAX_FROM_ONE_DEVICE && all < MAX_CONNECTIONS,
        };
        has_room.then(|| ticket.clone())
    }
}

pub fn listen(mut listeners: UnboundedReceiver<std::net::TcpListener>, router: Router) -> Result<()> {
    let failed = |error| Error::new(format!("cannot serve: {error}"), "Close some other programs, and try again.");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let tickets = Arc::new(Tickets::default());
    let serve = async {
        while let Some(listener) = listeners.recv().await {
            listener.set_nonblocking(true)?;
            tokio::spawn(accept(TcpListener::from_std(listener)?, router.clone(), tickets.clone()));
        }
        Ok(())
    };
    runtime.block_on(serve).map_err(failed)
}

async fn accept(listener: TcpListener, router: Router, tickets: Arc<Tickets>) {
    let [local, remote] = [Peer::ThisComputer, Peer::Elsewhere].map(|peer| router.clone().layer(Extension(peer)));
    loop {
        let Ok((stream, device)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let is_local = device.ip().is_loopback() || stream.local_addr().is_ok_and(|own| own.ip() == device.ip());
        let (peer, router) = if is_local { (Peer::ThisComputer, &local) } else { (Peer::Elsewhere, &remote) };
        if let Some(ticket) = tickets.issue(device.ip(), peer) {
            tokio::spawn(converse(stream, router.clone(), ticket));
        }
    }
}

async fn converse(stream: TcpStream, router: Router, _ticket: Arc<()>) {
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_header_size(MAX_HEAD);
    let connection = builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut connection = std::pin::pin!(connection);
    if timeout(LIFE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LIFE, connection).await;
    }
}
