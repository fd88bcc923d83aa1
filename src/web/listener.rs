//! Takes connections, and keeps any one of them from holding up the rest.

use std::collections::HashMap;
use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::http::{self, Answer, Visit};
use crate::error::{Error, Result};

const MAX_CONNECTIONS: usize = 500;
/// A browser opens six.
const MAX_FROM_ONE_DEVICE: usize = 32;
const MAX_HEAD: usize = 16 << 10;
const HEAD_TIME: Duration = Duration::from_secs(10);
/// A connection takes new requests for this long, and then has as long again to finish.
const LIFE: Duration = Duration::from_secs(150);

type Pages = Arc<dyn Fn(Visit) -> Answer + Send + Sync>;

pub fn listen(listener: std::net::TcpListener, pages: impl Fn(Visit) -> Answer + Send + Sync + 'static) -> Result<()> {
    let failed = |error| Error::new(format!("cannot serve: {error}"), "Close some other programs, and try again.");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    runtime.block_on(accept(listener, Arc::new(pages))).map_err(failed)
}

async fn accept(listener: std::net::TcpListener, pages: Pages) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    // Each connection holds a copy of its device's ticket, so the copies count them.
    let mut tickets: HashMap<IpAddr, Arc<()>> = HashMap::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        tickets.retain(|_, ticket| Arc::strong_count(ticket) > 1);
        let all: usize = tickets.values().map(|ticket| Arc::strong_count(ticket) - 1).sum();
        let is_local = peer.ip().is_loopback() || stream.local_addr().is_ok_and(|own| own.ip() == peer.ip());
        let ticket = tickets.entry(peer.ip()).or_default().clone();
        // The room can never crowd the umpire's own browser out.
        let others = Arc::strong_count(&ticket) - 2;
        if if is_local { others < MAX_CONNECTIONS } else { others < MAX_FROM_ONE_DEVICE && all < MAX_CONNECTIONS } {
            let pages = pages.clone();
            tokio::spawn(async move { (converse(stream, is_local, pages).await, ticket) });
        }
    }
}

async fn converse(stream: TcpStream, is_local: bool, pages: Pages) {
    let _ = stream.set_nodelay(true);
    let service = hyper::service::service_fn(|request| {
        let (pages, visit) = (pages.clone(), Visit::new(request, is_local));
        async move {
            let answer = tokio::task::spawn_blocking(move || pages(visit)).await;
            let stopped = |_| http::refusal(&Error::internal("this page could not be made"));
            Ok::<_, Infallible>(answer.unwrap_or_else(stopped).map(Full::new))
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_header_size(MAX_HEAD);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service));
    if timeout(LIFE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LIFE, connection).await;
    }
}
