use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use super::say;
use crate::error::Result;
use crate::store::Home;
use crate::web::Server;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  galloper serve                          (this computer only)\n  galloper serve --listen 0.0.0.0:1870    (phones on the same network too)"
)]
pub struct Args {
    /// Where to listen
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:1870", value_parser = place)]
    listen: SocketAddr,
    /// What the players' links start with, behind a proxy [default: this computer's address]
    #[arg(long, value_name = "URL", value_parser = origin)]
    url: Option<String>,
    /// The time between passes of the post
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    every: u64,
}

fn place(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|places| places.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("write an address and a port, as in 0.0.0.0:1870")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let is_whole = ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme));
    is_whole.then(|| text.trim_end_matches('/').to_owned()).ok_or("write it like https://games.example.org")
}

pub fn run(home: Home, args: Args) -> Result<()> {
    let server = Server::bind(home, args.listen, args.url)?;
    say(format_args!("Open the umpire's desk, and keep this link to yourself:\n  {}", server.desk_link()))?;
    say(match server.room() {
        Some(origin) => format!("Phones reach this computer at {origin}. The desk has each player's link and QR code."),
        None if args.listen.ip().is_loopback() => format!(
            "Only this computer can reach it until you let phones in, from a game's links. To have them in from the start:\n  galloper serve --listen 0.0.0.0:{}",
            server.port()
        ),
        None => "This computer is on no network yet. Join the Wi-Fi or start a hotspot before you hand out links."
            .to_owned(),
    })?;
    say("Press Ctrl+C to stop. Nothing is lost.")?;
    server.run(Duration::from_secs(args.every))
}
