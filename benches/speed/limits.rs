//! Tries each stated limit, at the limit and past it, and prints a row for each attempt.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use galloper::game::Record;

use self::Expected::{Done, Refused};
use crate::generate;
use crate::timing::{attempt, figure, home_at, keepable_folder, time};

#[derive(Clone, Copy)]
enum Expected {
    Done,
    Refused,
}

/// Runs a command, and prints its row of the table.
fn row(home: &Path, name: &str, command: &str, expected: Expected) {
    let attempt = attempt(home, command);
    let outcome = match (expected, attempt.exit_code) {
        (Done, Some(0)) => "done".to_owned(),
        (Refused, Some(1)) => "refused".to_owned(),
        (_, code) => format!(
            "**FAILED**: {code:?} {:.200}",
            attempt.stderr.replace('\n', " ")
        ),
    };
    let verb = command.split(' ').next().unwrap();
    let clock = figure(attempt.cost.clock_ms);
    println!(
        "| {name} | `{verb}` | {outcome} | {clock} | {:.0} |",
        attempt.cost.peak_mb
    );
}

/// Starts a battle, and has it ordered, played and drafted for.
fn play_battle(home: &Path, name: &str, game: &str, scenario: &str) {
    fs::write(
        home.join("s.toml"),
        scenario.replace("\"live\"", "\"sealed\""),
    )
    .unwrap();
    row(home, name, &format!("new {game} --scenario s.toml"), Done);
    let Ok(record) = Record::read(&home_at(home), game) else {
        return;
    };
    let commanders = &record.state.scenario().commanders;
    for (number, commander) in commanders.iter().enumerate().take(2) {
        let view = record.state.view(Some(commander.id));
        let orders = generate::orders(&mut generate::rng(1), &view, 100);
        fs::write(home.join("o.txt"), generate::accepted(&view, &orders)).unwrap();
        let command = format!("submit {game} --as {} o.txt", commander.id);
        if number == 0 {
            row(home, "", &command, Done);
        } else {
            attempt(home, &command);
        }
    }
    row(home, "", &format!("resolve {game} --force"), Done);
    row(
        home,
        "",
        &format!("suggest {game} --as {}", commanders[0].id),
        Done,
    );
}

fn with_units(rules: &str, each_side: usize) -> String {
    generate::scenario(&mut generate::rng(1), rules, each_side, 1000).text()
}

fn with_table_size(rules: &str, size: u32) -> String {
    let resize = |line: &str| match line.split_once(" = ") {
        Some((key @ ("width" | "depth"), _)) => format!("{key} = {size}\n"),
        _ => format!("{line}\n"),
    };
    with_units(rules, 20).lines().map(resize).collect()
}

/// A round feature. They are laid out by their numbers, in rows.
fn feature(number: usize) -> String {
    const IN_A_ROW: usize = 32;
    const SPACING: f64 = 55.0;
    const RADIUS: f64 = 25.0;
    const CORNERS: u32 = 200;
    let x = 200.0 + (number % IN_A_ROW) as f64 * SPACING;
    let y = 150.0 + (number / IN_A_ROW) as f64 * SPACING;
    let mut corners = Vec::new();
    for corner in 0..CORNERS {
        let (sin, cos) = (f64::from(corner) * TAU / f64::from(CORNERS)).sin_cos();
        corners.push(format!("[{:.1},{:.1}]", x + RADIUS * sin, y + RADIUS * cos));
    }
    let kind = ["wood", "hill", "village"][number % 3];
    format!(
        "[[terrain]]\nkind = \"{kind}\"\noutline = [{}]\n",
        corners.join(",")
    )
}

fn objective(number: usize) -> String {
    let x = 200 + number * 15;
    format!("[[objective]]\nname = \"Hill {number}\"\nat = [{x}, 900]\npoints = 1\n")
}

/// The largest table. The generated scenario has a few features and objectives of its own.
fn with_most_terrain() -> String {
    let mut scenario = with_table_size("rifle", 2000);
    scenario.extend((0..985).map(feature));
    scenario.extend((0..95).map(objective));
    scenario
}

/// Each commander has one unit, and they join the two sides in turn.
fn with_commanders(count: usize) -> String {
    let mut scenario = with_units("rifle", 25);
    for number in 0..count {
        let (side, colour) = [("north", "blue"), ("south", "red")][number % 2];
        let unit = format!("{colour}{}", number / 2);
        scenario += &format!(
            "[[commander]]\nid = \"chief{number}\"\nside = \"{side}\"\nunits = [\"{unit}\"]\n"
        );
    }
    scenario
}

fn campaign(battles: usize) -> String {
    let mut text =
        "title = \"Long\"\nside = [{ id = \"prussia\" }, { id = \"france\" }]\n".to_owned();
    for day in 0..battles {
        let next = if day + 1 == battles {
            "end".to_owned()
        } else {
            format!("day{}", day + 1)
        };
        text += &format!("[[battle]]\nid = \"day{day}\"\nscenario = \"ford\"\nnext = \"{next}\"\n");
    }
    text
}

fn scenarios(home: &Path) {
    let fogged = format!("fog = true\n{}", with_units("rifle", 2500));
    play_battle(home, "5,000 units under fog, 1,000 turns", "units", &fogged);
    play_battle(
        home,
        "300 hexes each way",
        "hexes",
        &with_table_size("ladder hexes", 300),
    );
    let ground = with_most_terrain();
    play_battle(
        home,
        "2,000\" each way, with about 1,000 features of 200 points and 100 objectives",
        "ground",
        &ground,
    );
    play_battle(home, "50 commanders", "seats", &with_commanders(50));
    for (name, text, expected) in [
        ("A campaign of 50 battles", campaign(50), Done),
        ("51 battles", campaign(51), Refused),
        ("5,002 units", with_units("rifle", 2501), Refused),
        ("51 commanders", with_commanders(51), Refused),
        (
            "A table of 2,001\"",
            with_table_size("rifle", 2001),
            Refused,
        ),
        (
            "Over 1,000 features",
            ground + &feature(0).repeat(20),
            Refused,
        ),
        ("A scenario over 4 MB", "#".repeat(5 << 20), Refused),
        (
            "4 MB of nested brackets",
            format!("title = {}", "[".repeat(4_000_000)),
            Refused,
        ),
    ] {
        fs::write(home.join("s.toml"), text).unwrap();
        row(
            home,
            name,
            &format!("new x{} --scenario s.toml", name.len()),
            expected,
        );
    }
}

fn orders(home: &Path) {
    time(
        home,
        "new ford --scenario ford --player prussia=ann@example.org",
    );
    let steps = "all infantry: march to B7; march to K7\n".repeat(20);
    let conditions = format!(
        "all infantry if {}: retire 1\n",
        ["enemy within 9"; 8].join(" and ")
    )
    .repeat(10);
    for (name, text, expected) in [
        (
            "40 steps and 10 `if` orders of 8 tests each",
            steps.clone() + &conditions,
            Done,
        ),
        ("41 steps", steps + "all infantry: advance 1", Refused),
        (
            "1 MB of orders, 100,000 of them",
            "guns: hold".to_owned() + &"\nguns hold".repeat(99_999),
            Done,
        ),
        (
            "1 MB of orders to `all`",
            "all: hold\n".repeat(100_000),
            Refused,
        ),
        (
            "1 MB of nonsense",
            "lorem ipsum dolor\n".repeat(58_000),
            Refused,
        ),
        ("1 MB in one line", "north of ".repeat(110_000), Refused),
        ("Over 1 MB", "guns: hold\n".repeat(100_000), Refused),
    ] {
        fs::write(home.join("o.txt"), text).unwrap();
        row(home, name, "submit ford --as prussia o.txt", expected);
    }
}

/// The rest of a mail, from its last headers on, that is a picture of that size.
fn picture(megabytes: usize) -> String {
    let line = format!("{}\n", "A".repeat(63));
    let base64 = line.repeat((megabytes << 20) / line.len());
    format!("Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n{base64}")
}

fn multipart_header(depth: usize) -> String {
    format!("Content-Type: multipart/mixed; boundary=b{depth}x\n\n--b{depth}x\n")
}

/// A mail is never refused by its exit code, since a mail server would bounce it. It is answered or
/// held.
fn mail(home: &Path) {
    time(
        home,
        "new post --scenario ford --player prussia=ann@example.org",
    );
    time(home, "tick");
    let sent = fs::read(home.join("outbox/post-0000-prussia-report.eml")).unwrap();
    let subject = galloper::email::Incoming::parse(&sent).unwrap().subject;
    let chat = "We had a lovely weekend, and the children send their love to you all.\n";
    let tags = "<blockquote>".repeat(19_000);
    let message = format!("to france: {}\n", "word ".repeat(600));
    for (name, body) in [
        ("A mail of 24 MB", picture(24)),
        ("A mail of 200 MB, which is held", picture(200)),
        (
            "A mail of 29,000 lines of chat",
            format!("\n{}", chat.repeat(29_000)),
        ),
        (
            "A mail of 19,000 nested tags",
            format!("Content-Type: text/html\n\n{tags}guns: hold"),
        ),
        (
            "A mail of 10,000 nested parts",
            (0..10_000).map(multipart_header).collect(),
        ),
        (
            "A mail of 100 messages of 3,000 characters",
            format!("\n{}", message.repeat(100)),
        ),
    ] {
        let raw = format!("From: ann@example.org\nSubject: Re: {subject}\n{body}");
        fs::write(home.join("m.eml"), raw).unwrap();
        row(home, name, "receive m.eml", Done);
    }
    row(home, "Their answers", "tick", Done);
}

pub fn run() {
    println!("\n| Input | Command | Outcome | ms on the clock | Peak MB |");
    println!("|---|---|---|--:|--:|");
    for part in [scenarios, orders, mail] {
        part(keepable_folder().path());
    }
}
