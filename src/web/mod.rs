//! `galloper serve`: a file to a page, over the same code that the commands call. `docs/club.md` describes it.

mod actions;
mod desk;
mod http;
mod keys;
mod listener;
mod papers;
mod player;
mod postman;
mod projector;
mod shelf;
mod starting;
mod umpire;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::store::Home;
use http::{Answer, Visit};
use postman::Postman;
use shelf::Shelf;

/// What every page shares.
struct Site {
    home: Home,
    address: SocketAddr,
    url: Option<String>,
    desk_key: String,
    shelf: Shelf,
    postman: Postman,
}

pub struct Server {
    site: Site,
    listener: TcpListener,
}

impl Server {
    pub fn bind(home: Home, address: SocketAddr, url: Option<String>) -> Result<Self> {
        let bound = TcpListener::bind(address).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|error| {
            let remedy = "Galloper may be running already. Otherwise choose another address or port with --listen.";
            Error::new(format!("cannot listen on {address}: {error}"), remedy)
        })?;
        let (desk_key, shelf, postman) = (keys::of_desk(&home)?, Shelf::default(), Postman::default());
        Ok(Self { site: Site { home, address, url, desk_key, shelf, postman }, listener })
    }

    pub fn port(&self) -> u16 {
        self.site.address.port()
    }

    pub fn desk_link(&self) -> String {
        format!("{}/u/{}/", self.site.own_origin(), self.site.desk_key)
    }

    /// Where other devices find it, if they can.
    pub fn room(&self) -> Option<String> {
        self.site.origins().into_iter().next()
    }

    /// Returns only if it cannot go on.
    pub fn run(self, every: Duration) -> Result<()> {
        let site = Arc::new(self.site);
        let post = site.clone();
        std::thread::spawn(move || post.postman.make_rounds(&post.home, every));
        listener::listen(self.listener, move |visit| site.route(visit))
    }
}

impl Site {
    /// Where this computer finds it.
    fn own_origin(&self) -> String {
        let ip = Some(self.address.ip()).filter(|ip| !ip.is_unspecified()).unwrap_or(Ipv4Addr::LOCALHOST.into());
        format!("http://{}", SocketAddr::new(ip, self.address.port()))
    }

    /// Where other devices may find it, the likeliest first. A laptop's networks come and go, so it is never kept.
    fn origins(&self) -> Vec<String> {
        let mut ips = match self.address.ip() {
            _ if self.url.is_some() => return self.url.iter().cloned().collect(),
            ip if ip.is_unspecified() => {
                let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
                interfaces.map(|interface| interface.ip()).filter(IpAddr::is_ipv4).collect()
            }
            ip => vec![ip],
        };
        ips.retain(|ip| !ip.is_loopback());
        // Home routers and hotspots mostly give out 192.168 addresses, and virtual machines 172 ones.
        ips.sort_by_key(|ip| {
            ["192.168.", "10.", "172.", ""].iter().position(|start| ip.to_string().starts_with(start))
        });
        ips.into_iter().map(|ip| format!("http://{}", SocketAddr::new(ip, self.address.port()))).collect()
    }

    /// Whoever has no key gets the same answer to everything, and their form is never read.
    fn route(&self, visit: Visit) -> Answer {
        let path: Vec<&str> = visit.path.split('/').skip(1).collect();
        let open = |game: &str| self.shelf.open(&self.home, game).ok();
        let inside = |rest: &[&str], page: &dyn Fn(&str) -> Result<Answer>| match rest {
            [] => http::redirect(&format!("{}/", path[path.len() - 1])),
            [_] if visit.is_forged(self.url.as_deref()) => http::forged(),
            [name] => http::script(name).unwrap_or_else(|| page(name).unwrap_or_else(|error| http::refusal(&error))),
            _ => http::missing(),
        };
        let answer = match path[..] {
            ["p", game, key, ref rest @ ..] => open(game).and_then(|game| {
                let seat = keys::holder(&game, key)?;
                Some(inside(rest, &|page| player::answer(self, &game, seat, page, &visit)))
            }),
            ["r", game, key, ref rest @ ..] => open(game)
                .filter(|game| keys::fits(key, &keys::of_room(game)))
                .map(|game| inside(rest, &|page| projector::answer(&game, page, &visit))),
            ["u", key, ref rest @ ..] if keys::fits(key, &self.desk_key) => Some(match *rest {
                [game, page] => inside(&[page], &|page| umpire::answer(self, game, page, &visit)),
                _ => inside(rest, &|page| desk::answer(self, page, &visit)),
            }),
            _ => None,
        };
        visit.finish(answer.unwrap_or_else(http::missing))
    }
}
