//! Times `tick`, over many games and a full mailbox.

use std::fs;
use std::path::Path;

use galloper::email::{Config, Incoming, Outgoing, Schedule};
use galloper::game::{Game, GameSource, Record, Setup};
use galloper::store::Home;
use galloper::tick::TickRunner;
use jiff::Timestamp;

use crate::generate;
use crate::timing::{Cost, RUNS, home_at, time, time_repeatedly};

const ROWS: [&str; 5] = [
    "`tick`: two briefings sent for each game",
    "`tick`: an order mail read and answered for each",
    "`tick`: ten other mails passed over for each",
    "`tick`: nothing new in that mailbox",
    "`status`",
];

fn start_games(home: &Home, games: usize) {
    let source = GameSource::load("ford").unwrap();
    for game in 0..games {
        let player = |side: &str| (side.to_owned(), format!("{side}{game}@example.org"));
        let setup = Setup {
            name: format!("g{game}"),
            plan: source.clone(),
            players: vec![player("prussia"), player("france")],
            zones: Vec::new(),
            pace: Schedule::parse(None, &Config::default()).unwrap(),
            seed: None,
        };
        Game::create(home, setup, Timestamp::now()).unwrap();
    }
}

/// Delivers the Prussian player's orders, with the whole briefing quoted below them.
fn deliver_reply(home: &Home, folder: &Path, game: usize) {
    let raw = fs::read(folder.join(format!("outbox/g{game}-0001-prussia-report.eml"))).unwrap();
    let briefing = mail_parser::MessageParser::default().parse(&raw).unwrap();
    let record = Record::read(home, &format!("g{game}")).unwrap();
    let view = record.state.view(Some("prussia".into()));
    let orders = generate::orders(&mut generate::rng(game as u64), &view, 100);
    let quoted = briefing.body_html(0).unwrap();
    let html = format!(
        "{}<blockquote>{quoted}</blockquote>",
        orders.replace('\n', "<br>")
    );
    let reply = Outgoing {
        to: Config::default().address().to_owned(),
        subject: Incoming::parse(&raw).unwrap().subject,
        id: game.to_string(),
        text: orders,
        html: Some(html),
        ..Outgoing::default()
    };
    let reply = reply
        .as_from_a_person(&format!("prussia{game}@example.org"), Timestamp::now())
        .unwrap();
    fs::write(
        folder.join(format!("Maildir/new/{game}")),
        reply.formatted(),
    )
    .unwrap();
}

fn deliver_other_mail(folder: &Path, count: usize) {
    let text = "Nothing to do with any game.\n".repeat(100);
    for number in 0..count {
        let letter = format!("From: someone@example.org\nSubject: Dinner {number}\n\n{text}");
        fs::write(folder.join(format!("Maildir/new/other{number}")), letter).unwrap();
    }
}

/// Starts games by mail, then has half of all the players answer their briefings at once. Gives a
/// cost for each of [`ROWS`].
fn measure(games: usize) -> [Cost; 5] {
    let temporary = tempfile::TempDir::new().unwrap();
    let folder = temporary.path();
    let home = home_at(folder);
    start_games(&home, games);
    let briefing = time(folder, "tick");

    fs::create_dir_all(folder.join("Maildir/new")).unwrap();
    for game in 0..games {
        deliver_reply(&home, folder, game);
    }
    fs::write(
        folder.join("galloper.toml"),
        "[mail]\nmaildir = \"Maildir\"",
    )
    .unwrap();
    let answering = time(folder, "tick");
    assert_eq!(
        fs::read_dir(folder.join("outbox")).unwrap().count(),
        3 * games
    );

    deliver_other_mail(folder, 10 * games);
    let sifting = time(folder, "tick");
    let tally = TickRunner::open(&home, &Timestamp::now)
        .and_then(TickRunner::tick)
        .unwrap();
    assert_eq!(tally.sent, 0);

    let idle = time_repeatedly(folder, "tick", RUNS);
    let status = time(folder, "status");
    [briefing, answering, sifting, idle, status]
}

pub fn run() {
    let small = measure(100);
    let large = measure(1000);
    println!("\n| ms on the clock / ms of CPU / peak MB | 100 games | 1,000 games |");
    println!("|---|--:|--:|");
    for (row, name) in ROWS.iter().enumerate() {
        println!("| {name} | {} | {} |", small[row], large[row]);
    }
}
