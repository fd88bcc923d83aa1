//! Times the release binary, whole process, on generated games. `docs/speed.md` has the results.
//!
//! `cargo bench -- WORD` runs only the measurements whose name has that word in it.

#[path = "../tests/all/generate.rs"]
mod generate;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use galloper::game::{Game, Hand, Record, Setup, load_scenario, numbered};
use galloper::id::Id;
use galloper::office::Office;
use galloper::post::{Config, Incoming, Outgoing, Pace};
use galloper::store::Home;
use jiff::Timestamp;
use tempfile::TempDir;
use wait4::Wait4;

/// Milliseconds of CPU, milliseconds on the clock, and peak megabytes.
type Cost = [f64; 3];

fn run(home: &Path, arguments: &str) -> Cost {
    let mut command = Command::new(env!("CARGO_BIN_EXE_galloper"));
    command.current_dir(home).env("GALLOPER_HOME", home).args(arguments.split(' ')).stdout(Stdio::null());
    let start = Instant::now();
    let used = command.spawn().and_then(|mut child| child.wait4()).unwrap();
    assert!(used.status.success(), "{arguments} failed");
    [
        (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
        start.elapsed().as_secs_f64() * 1e3,
        used.rusage.maxrss as f64 / 1e6,
    ]
}

fn print(name: &str, mut costs: Vec<Cost>) {
    costs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let ([cpu, clock, _], worst) = (costs[costs.len() / 2], costs[costs.len() - 1][0]);
    let memory = costs.iter().map(|cost| cost[2]).fold(0.0, f64::max);
    println!("| {name} | {cpu:.1} | {worst:.1} | {clock:.1} | {memory:.0} | {} |", costs.len());
}

fn home_in(folder: &TempDir) -> Home {
    Home::new(Some(folder.path().to_owned())).unwrap()
}

/// Plays `turns` turns of a generated battle with fresh orders in each, timing each `resolve` and the last `check`.
fn battle(rules: &str, units: usize, turns: u32) {
    let (folder, mut rng) = (TempDir::new().unwrap(), generate::rng(units as u64));
    let (home, path) = (home_in(&folder), folder.path());
    let mut draft = generate::scenario(&mut rng, rules, units / 2, 60);
    draft.head = draft.head.replace("\"live\"", "\"sealed\"").replace("[house]", "[house]\nbreak_percent = 100");
    fs::write(path.join("s.toml"), draft.text()).unwrap();
    run(path, "new g --scenario s.toml --seed bench");
    let (mut resolving, mut checking) = (Vec::new(), Vec::new());
    for turn in 1..=turns {
        if Record::read(&home, "g").unwrap().state.round.is_none() {
            break;
        }
        for side in ["north", "south"].map(Id::from) {
            let record = Record::read(&home, "g").unwrap();
            let orders = generate::orders(&mut rng, &record.state.view(Some(side)), 100);
            let faults = record.check(side, &numbered(&orders)).unwrap().sheet.faults;
            let good: Vec<&str> = numbered(&orders)
                .into_iter()
                .filter(|(n, _)| faults.iter().all(|fault| fault.line != *n))
                .map(|(_, line)| line)
                .collect();
            let orders = good.join("\n") + "\nready";
            fs::write(path.join("o.txt"), &orders).unwrap();
            if turn == 1 || turn == turns {
                checking.push(
                    (0..if units > 100 { 1 } else { 5 })
                        .map(|_| run(path, &format!("check g --as {side} o.txt")))
                        .collect::<Vec<_>>(),
                );
            }
            Game::open(&home, "g").unwrap().submit(side, &numbered(&orders), Hand::Own, Timestamp::now()).unwrap();
        }
        resolving.push(run(path, "resolve g"));
    }
    print(&format!("`resolve`, {rules}, {units} units"), resolving);
    print(&format!("`check`, {rules}, {units} units, turn 1"), checking[..2].concat());
    print(&format!("`check`, {rules}, {units} units, turn {turns}"), checking[2..].concat());
}

/// Starts `games` games by mail, then has half of all the players answer their briefings at once.
fn post(games: usize) {
    let folder = TempDir::new().unwrap();
    let (home, path, scenario) = (home_in(&folder), folder.path(), load_scenario("ford").unwrap());
    for game in 0..games {
        let players = ["prussia", "france"].map(|side| (side.to_owned(), format!("{side}{game}@example.org"))).into();
        let pace = Pace::parse(None, &Config::default()).unwrap();
        let setup = Setup {
            name: format!("g{game}"),
            plan: galloper::game::Plan::Battle(scenario.clone()),
            players,
            zones: Vec::new(),
            pace,
            seed: None,
        };
        Game::create(&home, setup, Timestamp::now()).unwrap();
    }
    Office::open(&home, &Timestamp::now).and_then(Office::tick).unwrap();
    print(&format!("idle `tick`, {games} games"), (0..9).map(|_| run(path, "tick")).collect());
    fs::create_dir_all(path.join("Maildir/new")).unwrap();
    for game in 0..games {
        let raw = fs::read(path.join(format!("outbox/g{game}-0001-prussia-report.eml"))).unwrap();
        let (sent, whole) =
            (Incoming::parse(&raw).unwrap(), mail_parser::MessageParser::default().parse(&raw).unwrap());
        let orders = generate::orders(
            &mut generate::rng(game as u64),
            &Record::read(&home, &format!("g{game}")).unwrap().state.view(Some("prussia".into())),
            100,
        );
        let html = format!("{}<blockquote>{}</blockquote>", orders.replace('\n', "<br>"), whole.body_html(0).unwrap());
        let reply = Outgoing {
            to: Config::default().address().to_owned(),
            subject: sent.subject,
            id: game.to_string(),
            text: orders,
            html: Some(html),
            ..Outgoing::default()
        };
        let reply = reply.as_from_a_person(&format!("prussia{game}@example.org"), Timestamp::now()).unwrap();
        fs::write(path.join(format!("Maildir/new/{game}")), reply.formatted()).unwrap();
    }
    fs::write(path.join("galloper.toml"), "[mail]\nmaildir = \"Maildir\"").unwrap();
    print(&format!("`tick`, {games} order mails read and acknowledged"), vec![run(path, "tick")]);
    assert_eq!(fs::read_dir(path.join("outbox")).unwrap().count(), 3 * games);
}

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!(
        "| Work | Median CPU, ms | Worst CPU, ms | Median clock, ms | Peak MB | Runs |\n|---|--:|--:|--:|--:|--:|"
    );
    for rules in generate::GAMES {
        for (units, turns) in
            [(40, 30), (1000, 5)].into_iter().filter(|(units, _)| format!("{rules}-{units}-battle").contains(&word))
        {
            battle(rules, units, turns);
        }
    }
    [100, 1000].into_iter().filter(|games| format!("{games}-post").contains(&word)).for_each(post);
}
