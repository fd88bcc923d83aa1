//! Times `serve`, with 50 players at once.

use std::path::Path;
use std::time::{Duration, Instant};

use galloper::game::{EnteredBy, Game, numbered};
use jiff::Timestamp;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::generate::{self, GAMES};
use crate::served::{Line, Served, encoded};
use crate::timing::{figure, home_at, median, percentile, time};

const CLIENTS: usize = 50;
/// How long each row of the table is measured for.
const LOAD_TIME: Duration = Duration::from_secs(8);
const SIDES: [&str; 2] = ["north", "south"];

struct Player {
    link: String,
    orders: String,
}

struct Request {
    method: &'static str,
    path: String,
    body: String,
}

impl Player {
    fn request(&self, method: &'static str, page: &str) -> Request {
        let body = if method == "POST" {
            encoded(&[("orders", &self.orders)])
        } else {
            String::new()
        };
        Request {
            method,
            path: format!("{}{page}", self.link),
            body,
        }
    }
}

fn random_orders(rng: &mut StdRng, game: &Game, side: &'static str) -> String {
    let view = game.state().view(Some(side.into()));
    generate::accepted(&view, &generate::orders(rng, &view, 100))
}

/// Starts a game, plays three turns, and gives its players with orders for the fourth.
fn start_game(folder: &Path, served: &Served, number: usize) -> Vec<Player> {
    let name = format!("g{number}");
    let mut rng = generate::rng(number as u64);
    let scenario = generate::scenario(&mut rng, GAMES[number % GAMES.len()], 10, 20)
        .text()
        .replace("\"live\"", "\"sealed\"")
        .replace("[house]", "[house]\nbreak_percent = 100");
    std::fs::write(folder.join("s.toml"), scenario).unwrap();
    time(
        folder,
        &format!("new {name} --scenario s.toml --seed bench"),
    );
    let mut game = Game::open(&home_at(folder), &name).unwrap();
    for _ in 0..3 {
        for side in SIDES {
            let orders = random_orders(&mut rng, &game, side);
            game.submit(
                side.into(),
                &numbered(&orders),
                EnteredBy::Own,
                Timestamp::now(),
            )
            .unwrap();
        }
        game.resolve(None, false, Timestamp::now()).unwrap();
    }
    let mut players = Vec::new();
    for (link, side) in served.links(&name).into_iter().zip(SIDES) {
        let orders = random_orders(&mut rng, &game, side);
        players.push(Player { link, orders });
    }
    players
}

/// Makes a request over and over, waiting about `pause_ms` in between. Gives each answer's
/// milliseconds.
fn run_client(port: u16, request: &Request, pause_ms: u64, seed: u64) -> Vec<f64> {
    let mut connection = Line::new(port);
    let mut rng = generate::rng(seed);
    let mut times = Vec::new();
    let begun = Instant::now();
    while begun.elapsed() < LOAD_TIME {
        std::thread::sleep(Duration::from_millis(rng.random_range(0..=2 * pause_ms)));
        let start = Instant::now();
        let answer = connection.request(request.method, &request.path, "", &request.body);
        times.push(start.elapsed().as_secs_f64() * 1e3);
        assert_eq!(answer.status, 200, "{}", request.path);
        assert!(answer.head.contains("no-store"), "{}", request.path);
        assert!(answer.body.len() > 1000, "{}", request.path);
    }
    times
}

/// Runs a client for each request, all at once.
fn run_clients(port: u16, requests: &[Request], pause_ms: u64) -> Vec<f64> {
    std::thread::scope(|scope| {
        let mut clients = Vec::new();
        for (seed, request) in (0..).zip(requests) {
            clients.push(scope.spawn(move || run_client(port, request, pause_ms, seed)));
        }
        clients
            .into_iter()
            .flat_map(|client| client.join().unwrap())
            .collect()
    })
}

pub fn run() {
    let folder = tempfile::TempDir::new().unwrap();
    let served = Served::new(folder.path());
    let mut players = Vec::new();
    for number in 0..CLIENTS / SIDES.len() {
        players.extend(start_game(folder.path(), &served, number));
    }
    println!(
        "\n| 50 clients at once | Pause between requests | Median, ms | 95th percentile, ms \
         | Answers a second |"
    );
    println!("|---|---|--:|--:|--:|");
    for (name, method, page) in [
        ("The read-back", "POST", "check"),
        ("The player's page", "GET", ""),
        ("The page made afresh, with a read-back", "POST", ""),
    ] {
        let requests: Vec<Request> = players
            .iter()
            .map(|player| player.request(method, page))
            .collect();
        for (pause_ms, pause) in [(200, "0.2 s"), (0, "none")] {
            let times = run_clients(served.port, &requests, pause_ms);
            let median = figure(median(times.iter().copied()));
            let tail = figure(percentile(times.iter().copied(), 95));
            let rate = times.len() as u64 / LOAD_TIME.as_secs();
            println!("| {name} | {pause} | {median} | {tail} | {rate} |");
        }
    }
}
