//! `serve`, with 50 players at once.

use std::time::{Duration, Instant};

use galloper::game::{EnteredBy, Game, numbered};
use jiff::Timestamp;
use rand::RngExt;

use crate::generate::{self, GAMES};
use crate::served::{Line, Served, encoded};
use crate::timing::{figure, home_at, percentile, run as time};

const CLIENTS: usize = 50;
const SPELL: Duration = Duration::from_secs(8);

/// Has every client make its request over and over, waiting about `pause` in between. Gives each answer's milliseconds.
fn load(port: u16, requests: &[(&str, String, String)], pause: u64) -> Vec<f64> {
    let client = |(number, (method, path, body)): (usize, &(&str, String, String))| {
        let (mut line, mut rng, mut times, begun) = (
            Line::new(port),
            generate::rng(number as u64),
            Vec::new(),
            Instant::now(),
        );
        while begun.elapsed() < SPELL {
            std::thread::sleep(Duration::from_millis(rng.random_range(0..=2 * pause)));
            let start = Instant::now();
            let answer = line.request(method, path, "", body);
            times.push(start.elapsed().as_secs_f64() * 1e3);
            assert!(
                answer.status == 200
                    && answer.head.contains("no-store")
                    && answer.body.len() > 1000,
                "{path}"
            );
        }
        times
    };
    std::thread::scope(|scope| {
        let clients: Vec<_> = requests
            .iter()
            .enumerate()
            .map(|request| scope.spawn(move || client(request)))
            .collect();
        clients
            .into_iter()
            .flat_map(|client| client.join().unwrap())
            .collect()
    })
}

pub fn run() {
    let folder = tempfile::TempDir::new().unwrap();
    let (home, served) = (home_at(folder.path()), Served::new(folder.path()));
    let mut seats = Vec::new();
    for number in 0..CLIENTS / 2 {
        let (name, mut rng) = (format!("g{number}"), generate::rng(number as u64));
        let text = generate::scenario(&mut rng, GAMES[number % GAMES.len()], 10, 20)
            .text()
            .replace("\"live\"", "\"sealed\"");
        std::fs::write(
            folder.path().join("s.toml"),
            text.replace("[house]", "[house]\nbreak_percent = 100"),
        )
        .unwrap();
        time(
            folder.path(),
            &format!("new {name} --scenario s.toml --seed bench"),
        );
        let mut game = Game::open(&home, &name).unwrap();
        let mut orders = |game: &Game, side: &'static str| {
            let view = game.state().view(Some(side.into()));
            generate::accepted(&view, &generate::orders(&mut rng, &view, 100))
        };
        for _ in 0..3 {
            for side in ["north", "south"] {
                let text = orders(&game, side);
                game.submit(
                    side.into(),
                    &numbered(&text),
                    EnteredBy::Own,
                    Timestamp::now(),
                )
                .unwrap();
            }
            game.resolve(None, false, Timestamp::now()).unwrap();
        }
        seats.extend(
            served
                .links(&name)
                .into_iter()
                .zip(["north", "south"].map(|side| orders(&game, side))),
        );
    }
    println!(
        "\n| 50 clients at once | Pause between requests | Median, ms | 95th percentile, ms | Answers a second |\n|---|---|--:|--:|--:|"
    );
    let kinds = [
        ("The read-back", "POST", "check"),
        ("The player's page", "GET", ""),
        ("The page made afresh, with a read-back", "POST", ""),
    ];
    for (name, method, page) in kinds {
        let request = |(link, orders): &(String, String)| {
            (
                method,
                format!("{link}{page}"),
                if method == "POST" {
                    encoded(&[("orders", orders)])
                } else {
                    String::new()
                },
            )
        };
        let requests: Vec<_> = seats.iter().map(request).collect();
        for (pause, words) in [(200, "0.2 s"), (0, "none")] {
            let times = load(served.port, &requests, pause);
            let [median, tail] =
                [50, 95].map(|percent| figure(percentile(times.iter().copied(), percent)));
            println!(
                "| {name} | {words} | {median} | {tail} | {} |",
                times.len() as u64 / SPELL.as_secs()
            );
        }
    }
}
