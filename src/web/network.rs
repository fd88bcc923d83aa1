//! Where the server listens, and where other devices find it.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Mutex;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::mutex::locked;
use crate::error::{Error, Result, without_code};

/// How addresses start, the likeliest to be the room's first. Home routers and hotspots mostly give
/// out 192.168 addresses, and virtual machines 172 ones.
const LIKELY_PREFIXES: [&str; 3] = ["192.168.", "10.", "172."];

pub struct ServerNetwork {
    address: SocketAddr,
    /// What links start with, behind a proxy.
    pub url: Option<String>,
    /// The addresses that the umpire has opened since the start.
    opened: Mutex<BTreeSet<IpAddr>>,
    listeners: UnboundedSender<TcpListener>,
}

impl ServerNetwork {
    /// Each socket that is to be served comes out of the receiver.
    pub fn bind(
        address: SocketAddr,
        url: Option<String>,
    ) -> Result<(Self, UnboundedReceiver<TcpListener>)> {
        let listener = TcpListener::bind(address).map_err(|error| cannot_listen(address, error))?;
        let address = listener
            .local_addr()
            .map_err(|error| cannot_listen(address, error))?;
        let (listeners, receiver) = unbounded_channel();
        listeners.send(listener).map_err(Error::internal)?;
        let network = Self {
            address,
            url,
            opened: Mutex::default(),
            listeners,
        };
        Ok((network, receiver))
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    fn origin(&self, ip: IpAddr) -> String {
        format!("http://{}", SocketAddr::new(ip, self.port()))
    }

    /// Where this computer finds the server.
    pub fn local_origin(&self) -> String {
        let ip = self.address.ip();
        if ip.is_unspecified() {
            self.origin(Ipv4Addr::LOCALHOST.into())
        } else {
            self.origin(ip)
        }
    }

    fn listens_on(&self, ip: IpAddr) -> bool {
        let bound = self.address.ip();
        bound.is_unspecified() || bound == ip || locked(&self.opened).contains(&ip)
    }

    /// Where other devices may find the server, the likeliest first.
    pub fn public_origins(&self) -> Vec<String> {
        if let Some(url) = &self.url {
            return vec![url.clone()];
        }
        let bound = self.address.ip();
        let mut ips = if bound.is_unspecified() || bound.is_loopback() {
            own_addresses()
        } else {
            vec![bound]
        };
        ips.retain(|&ip| self.listens_on(ip));
        ips.sort_by_key(likelihood_rank);
        ips.into_iter().map(|ip| self.origin(ip)).collect()
    }

    /// Listens on each of this computer's networks as well, until the server stops.
    pub fn open_to_room(&self) -> Result<()> {
        let ips = own_addresses();
        if ips.is_empty() {
            return Err(Error::new(
                "this computer is on no network",
                "Join the Wi-Fi or start a hotspot, and try again.",
            ));
        }
        for ip in ips {
            if self.listens_on(ip) {
                continue;
            }
            let address = SocketAddr::new(ip, self.port());
            let listener =
                TcpListener::bind(address).map_err(|error| cannot_listen(address, error))?;
            self.listeners.send(listener).map_err(Error::internal)?;
            locked(&self.opened).insert(ip);
        }
        Ok(())
    }
}

fn cannot_listen(address: SocketAddr, error: std::io::Error) -> Error {
    let cause = format!("cannot listen on {address}: {}", without_code(error));
    let remedy = "Galloper may be running already. Otherwise choose another address or port with \
                  --listen.";
    Error::new(cause, remedy).on_page("Galloper may be running already.")
}

/// This computer's addresses on its networks. A laptop's come and go, so they are never kept.
fn own_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .map(if_addrs::Interface::ip)
        .filter(|ip| ip.is_ipv4() && !ip.is_loopback())
        .collect()
}

/// Lower for an address that is likelier to be on the room's network.
fn likelihood_rank(ip: &IpAddr) -> usize {
    let ip = ip.to_string();
    LIKELY_PREFIXES
        .iter()
        .position(|prefix| ip.starts_with(prefix))
        .unwrap_or(LIKELY_PREFIXES.len())
}
