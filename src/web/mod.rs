//! `galloper serve`: web pages over the same code that the commands call. `docs/club.md` describes them.
//!
//! `routes` lists every address. `player`, `projector`, `desk` and `umpire` make the pages and take their forms.

mod access;
mod action;
mod cache;
mod desk;
mod forms;
mod keys;
mod listener;
mod network;
mod notebook;
mod player;
mod projector;
mod responses;
mod routes;
mod site;
mod tick_loop;
mod umpire;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;

use crate::error::Result;
use crate::store::Home;
use network::Network;
use site::Site;

pub struct Server {
    site: Site,
    listeners: UnboundedReceiver<std::net::TcpListener>,
}

impl Server {
    pub fn bind(home: Home, address: SocketAddr, url: Option<String>) -> Result<Self> {
        let (network, listeners) = Network::bind(address, url)?;
        Ok(Self { site: Site::new(home, network)?, listeners })
    }

    pub fn port(&self) -> u16 {
        self.site.network.port()
    }

    pub fn desk_link(&self) -> String {
        format!("{}/u/{}/", self.site.network.own_origin(), self.site.desk_key)
    }

    /// Where other devices find it, if they can.
    pub fn room(&self) -> Option<String> {
        self.site.network.origins().into_iter().next()
    }

    /// Returns only if it cannot go on.
    pub fn run(self, every: Duration) -> Result<()> {
        let site = Arc::new(self.site);
        let post = site.clone();
        std::thread::spawn(move || post.postman.make_rounds(&post.home, every));
        listener::listen(self.listeners, routes::router(site))
    }
}
