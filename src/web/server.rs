//! Starts the web server, and beside it the loop that handles mail.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;

use super::network::ServerNetwork;
use super::site::Site;
use super::{listener, routes};
use crate::error::Result;
use crate::store::Home;

pub struct WebServer {
    site: Site,
    listeners: UnboundedReceiver<TcpListener>,
}

impl WebServer {
    pub fn bind(home: Home, address: SocketAddr, url: Option<String>) -> Result<Self> {
        let (network, listeners) = ServerNetwork::bind(address, url)?;
        Ok(Self {
            site: Site::new(home, network)?,
            listeners,
        })
    }

    pub fn port(&self) -> u16 {
        self.site.network.port()
    }

    pub fn desk_link(&self) -> String {
        format!(
            "{}/u/{}/",
            self.site.network.local_origin(),
            self.site.desk_key
        )
    }

    /// Where other devices find it, if they can.
    pub fn room(&self) -> Option<String> {
        self.site.network.public_origins().into_iter().next()
    }

    /// Returns only if it cannot go on.
    pub fn run(self, tick_interval: Duration) -> Result<()> {
        let site = Arc::new(self.site);
        let ticking = site.clone();
        std::thread::spawn(move || ticking.tick_loop.run(&ticking.home, tick_interval));
        listener::listen(self.listeners, routes::router(site))
    }
}
