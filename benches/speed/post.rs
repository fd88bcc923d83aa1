//! `tick`, over many games and a full mailbox.

use std::fs;

use galloper::email::{Config, Incoming, Outgoing, Schedule};
use galloper::game::{Game, GameSource, Record, Setup};
use galloper::tick::TickRunner;
use jiff::Timestamp;

use crate::generate;
use crate::timing::{Cost, figure, home_at, run as time, typical};

/// Starts `games` games by mail, then has half of all the players answer their briefings at once.
fn measure(games: usize) -> [Cost; 5] {
    let folder = tempfile::TempDir::new().unwrap();
    let (home, path, plan) = (
        home_at(folder.path()),
        folder.path(),
        GameSource::load("ford").unwrap(),
    );
    for game in 0..games {
        let players = ["prussia", "france"]
            .map(|side| (side.to_owned(), format!("{side}{game}@example.org")))
            .into();
        let pace = Schedule::parse(None, &Config::default()).unwrap();
        let setup = Setup {
            name: format!("g{game}"),
            plan: plan.clone(),
            players,
            zones: Vec::new(),
            pace,
            seed: None,
        };
        Game::create(&home, setup, Timestamp::now()).unwrap();
    }
    let briefing = time(path, "tick");
    fs::create_dir_all(path.join("Maildir/new")).unwrap();
    for game in 0..games {
        let raw = fs::read(path.join(format!("outbox/g{game}-0001-prussia-report.eml"))).unwrap();
        let (sent, whole) = (
            Incoming::parse(&raw).unwrap(),
            mail_parser::MessageParser::default().parse(&raw).unwrap(),
        );
        let view = Record::read(&home, &format!("g{game}"))
            .unwrap()
            .state
            .view(Some("prussia".into()));
        let orders = generate::orders(&mut generate::rng(game as u64), &view, 100);
        let html = format!(
            "{}<blockquote>{}</blockquote>",
            orders.replace('\n', "<br>"),
            whole.body_html(0).unwrap()
        );
        let to = Config::default().address().to_owned();
        let reply = Outgoing {
            to,
            subject: sent.subject,
            id: game.to_string(),
            text: orders,
            html: Some(html),
            ..Outgoing::default()
        };
        let reply = reply
            .as_from_a_person(&format!("prussia{game}@example.org"), Timestamp::now())
            .unwrap();
        fs::write(path.join(format!("Maildir/new/{game}")), reply.formatted()).unwrap();
    }
    fs::write(path.join("galloper.toml"), "[mail]\nmaildir = \"Maildir\"").unwrap();
    let answering = time(path, "tick");
    assert_eq!(
        fs::read_dir(path.join("outbox")).unwrap().count(),
        3 * games
    );
    for number in 0..10 * games {
        let letter = format!(
            "From: someone@example.org\nSubject: Dinner {number}\n\n{}",
            "Nothing to do with any game.\n".repeat(100)
        );
        fs::write(path.join(format!("Maildir/new/other{number}")), letter).unwrap();
    }
    let sifting = time(path, "tick");
    assert_eq!(
        TickRunner::open(&home, &Timestamp::now)
            .and_then(TickRunner::tick)
            .unwrap()
            .sent,
        0
    );
    let idle: Vec<Cost> = (0..9).map(|_| time(path, "tick")).collect();
    [
        briefing,
        answering,
        sifting,
        typical(&idle),
        time(path, "status"),
    ]
}

pub fn run() {
    let sizes = [100, 1000].map(measure);
    println!(
        "\n| ms on the clock / ms of CPU / peak MB | 100 games | 1,000 games |\n|---|--:|--:|"
    );
    let names = [
        "`tick`: two briefings sent for each game",
        "`tick`: an order mail read and answered for each",
        "`tick`: ten other mails passed over for each",
        "`tick`: nothing new in that mailbox",
        "`status`",
    ];
    for (place, name) in names.iter().enumerate() {
        let [small, large] = sizes.map(|costs| costs[place]).map(|[cpu, clock, memory]| {
            format!("{} / {} / {memory:.0}", figure(clock), figure(cpu))
        });
        println!("| {name} | {small} | {large} |");
    }
}
