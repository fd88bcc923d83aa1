//! `galloper serve`: starts the web server, and says how the umpire and the players can reach it.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use super::output::print_line;
use crate::error::Result;
use crate::store::Home;
use crate::web::WebServer;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  galloper serve                          (this computer only)\n  \
        galloper serve --listen 0.0.0.0:1870    (phones on the same network too)"
)]
pub struct Args {
    /// Where to listen
    #[arg(
        long,
        value_name = "ADDRESS:PORT",
        default_value = "127.0.0.1:1870",
        value_parser = parse_address
    )]
    listen: SocketAddr,
    /// What the players' links start with, behind a proxy [default: this computer's address]
    #[arg(long, value_name = "URL", value_parser = parse_origin)]
    url: Option<String>,
    /// The time between passes of the post
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 60,
        value_parser = clap::value_parser!(u64).range(1..=86_400)
    )]
    every: u64,
}

/// Where a name has both kinds of address, IPv4 is preferred.
fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    const REMEDY: &str = "write an address and a port, as in 0.0.0.0:1870";
    let addresses = text.to_socket_addrs().map_err(|_| REMEDY)?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or(REMEDY)
}

fn parse_origin(text: &str) -> Result<String, &'static str> {
    if !text.starts_with("http://") && !text.starts_with("https://") {
        return Err("write it like https://games.example.org");
    }
    Ok(text.trim_end_matches('/').to_owned())
}

pub fn run(home: Home, args: Args) -> Result<()> {
    let server = WebServer::bind(home, args.listen, args.url)?;
    print_line(format_args!(
        "Open the umpire's desk, and keep this link to yourself:\n  {}",
        server.desk_link()
    ))?;
    print_line(advice_on_phones(&server, args.listen))?;
    print_line("Press Ctrl+C to stop. Nothing is lost.")?;
    server.run(Duration::from_secs(args.every))
}

fn advice_on_phones(server: &WebServer, listen: SocketAddr) -> String {
    if let Some(origin) = server.room() {
        format!(
            "Phones reach this computer at {origin}. The desk has each player's link and QR code."
        )
    } else if listen.ip().is_loopback() {
        format!(
            "Only this computer can reach it until you let phones in, from a game's links. \
             To have them in from the start:\n  galloper serve --listen 0.0.0.0:{}",
            server.port()
        )
    } else {
        "This computer is on no network yet. Join the Wi-Fi or start a hotspot before you hand \
         out links."
            .to_owned()
    }
}
