//! Each stated limit, tried at the limit and past it.

use std::fs;
use std::path::Path;

use galloper::game::Record;

use crate::generate;
use crate::timing::{attempt, figure, home_at, run as time};

/// Runs a command that must end with that exit code.
fn row(home: &Path, name: &str, command: &str, expected: i32) {
    let (code, [_, clock, memory], errors) = attempt(home, command);
    let outcome = match code {
        Some(0) if expected == 0 => "done".to_owned(),
        Some(1) if expected == 1 => "refused".to_owned(),
        _ => format!("**FAILED**: {code:?} {:.200}", errors.replace('\n', " ")),
    };
    println!(
        "| {name} | `{}` | {outcome} | {} | {memory:.0} |",
        command.split(' ').next().unwrap(),
        figure(clock)
    );
}

/// Starts a battle, and has it ordered, played and drafted for.
fn battle(home: &Path, name: &str, game: &str, text: &str) {
    fs::write(home.join("s.toml"), text.replace("\"live\"", "\"sealed\"")).unwrap();
    row(home, name, &format!("new {game} --scenario s.toml"), 0);
    let Ok(record) = Record::read(&home_at(home), game) else {
        return;
    };
    for (number, seat) in record
        .state
        .scenario()
        .commanders
        .iter()
        .enumerate()
        .take(2)
    {
        let view = record.state.view(Some(seat.id));
        fs::write(
            home.join("o.txt"),
            generate::accepted(&view, &generate::orders(&mut generate::rng(1), &view, 100)),
        )
        .unwrap();
        let command = format!("submit {game} --as {} o.txt", seat.id);
        if number == 0 {
            row(home, "", &command, 0)
        } else {
            drop(attempt(home, &command))
        }
    }
    row(home, "", &format!("resolve {game} --force"), 0);
    row(
        home,
        "",
        &format!(
            "suggest {game} --as {}",
            record.state.scenario().commanders[0].id
        ),
        0,
    );
}

fn scenarios(home: &Path) {
    let armies =
        |rules: &str, each: usize| generate::scenario(&mut generate::rng(1), rules, each, 1000);
    battle(
        home,
        "5,000 units under fog, 1,000 turns",
        "units",
        &format!("fog = true\n{}", armies("rifle", 2500).text()),
    );
    let sized = |rules: &str, size: u32| {
        let head = armies(rules, 20).text();
        let lines = head.lines().map(|line| match line.split_once(" = ") {
            Some((key @ ("width" | "depth"), _)) => format!("{key} = {size}\n"),
            _ => format!("{line}\n"),
        });
        lines.collect::<String>()
    };
    battle(
        home,
        "300 hexes each way",
        "hexes",
        &sized("ladder hexes", 300),
    );
    let feature = |number: usize| {
        let (x, y) = (
            200.0 + (number % 32) as f64 * 55.0,
            150.0 + (number / 32) as f64 * 55.0,
        );
        let corner = |step: u32| (f64::from(step) * std::f64::consts::TAU / 200.0).sin_cos();
        let corners: Vec<String> = (0..200)
            .map(corner)
            .map(|(sin, cos)| format!("[{:.1},{:.1}]", x + 25.0 * sin, y + 25.0 * cos))
            .collect();
        format!(
            "[[terrain]]\nkind = \"{}\"\noutline = [{}]\n",
            ["wood", "hill", "village"][number % 3],
            corners.join(",")
        )
    };
    let objectives: String = (0..95)
        .map(|number| {
            format!(
                "[[objective]]\nname = \"Hill {number}\"\nat = [{}, 900]\npoints = 1\n",
                200 + number * 15
            )
        })
        .collect();
    let ground = sized("rifle", 2000) + &(0..985).map(feature).collect::<String>() + &objectives;
    battle(
        home,
        "2,000\" each way, with about 1,000 features of 200 points and 100 objectives",
        "ground",
        &ground,
    );
    let seat = |number: usize| {
        let (side, unit) = [("north", "blue"), ("south", "red")][number % 2];
        format!(
            "[[commander]]\nid = \"chief{number}\"\nside = \"{side}\"\nunits = [\"{unit}{}\"]\n",
            number / 2
        )
    };
    let seats =
        |count: usize| armies("rifle", 25).text() + &(0..count).map(seat).collect::<String>();
    battle(home, "50 commanders", "seats", &seats(50));
    let campaign = |count: usize| {
        let battle = |number: usize| {
            format!(
                "[[battle]]\nid = \"day{number}\"\nscenario = \"ford\"\nnext = \"day{}\"\n",
                number + 1
            )
        };
        let battles = (0..count)
            .map(battle)
            .collect::<String>()
            .replace(&format!("day{count}"), "end");
        format!(
            "title = \"Long\"\nside = [{{ id = \"prussia\" }}, {{ id = \"france\" }}]\n{battles}"
        )
    };
    for (name, text, code) in [
        ("A campaign of 50 battles", campaign(50), 0),
        ("51 battles", campaign(51), 1),
        ("5,002 units", armies("rifle", 2501).text(), 1),
        ("51 commanders", seats(51), 1),
        ("A table of 2,001\"", sized("rifle", 2001), 1),
        (
            "Over 1,000 features",
            ground.clone() + &feature(0).repeat(20),
            1,
        ),
        ("A scenario over 4 MB", "#".repeat(5 << 20), 1),
        (
            "4 MB of nested brackets",
            format!("title = {}", "[".repeat(4_000_000)),
            1,
        ),
    ] {
        fs::write(home.join("s.toml"), text).unwrap();
        row(
            home,
            name,
            &format!("new x{} --scenario s.toml", name.len()),
            code,
        );
    }
}

fn orders(home: &Path) {
    time(
        home,
        "new ford --scenario ford --player prussia=ann@example.org",
    );
    let steps = "all infantry: march to B7; march to K7\n".repeat(20);
    let counters = format!(
        "all infantry if {}: retire 1\n",
        ["enemy within 9"; 8].join(" and ")
    )
    .repeat(10);
    for (name, text, code) in [
        (
            "40 steps and 10 `if` orders of 8 tests each",
            steps.clone() + &counters,
            0,
        ),
        ("41 steps", steps + "vanguard: advance 1", 1),
        (
            "1 MB of orders, 100,000 of them",
            "guns: hold".to_owned() + &"\nguns hold".repeat(99_999),
            0,
        ),
        ("1 MB of orders to `all`", "all: hold\n".repeat(100_000), 1),
        ("1 MB of nonsense", "lorem ipsum dolor\n".repeat(58_000), 1),
        ("1 MB in one line", "north of ".repeat(110_000), 1),
        ("Over 1 MB", "guns: hold\n".repeat(100_000), 1),
    ] {
        fs::write(home.join("o.txt"), text).unwrap();
        row(home, name, "submit ford --as prussia o.txt", code);
    }
}

/// A mail is never refused by its exit code, since a mail server would bounce it. It is answered or held.
fn mail(home: &Path) {
    time(
        home,
        "new post --scenario ford --player prussia=ann@example.org",
    );
    time(home, "tick");
    let sent = fs::read(home.join("outbox/post-0000-prussia-report.eml")).unwrap();
    let subject = galloper::email::Incoming::parse(&sent).unwrap().subject;
    let picture = |megabytes: usize| {
        format!(
            "Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n{}",
            format!("{}\n", "A".repeat(63)).repeat(megabytes << 14)
        )
    };
    for (name, body) in [
        ("A mail of 24 MB", picture(24)),
        ("A mail of 200 MB, which is held", picture(200)),
        (
            "A mail of 29,000 lines of chat",
            format!(
                "\n{}",
                "We had a lovely weekend, and the children send their love to you all.\n"
                    .repeat(29_000)
            ),
        ),
        (
            "A mail of 19,000 nested tags",
            format!(
                "Content-Type: text/html\n\n{}guns: hold",
                "<blockquote>".repeat(19_000)
            ),
        ),
        (
            "A mail of 10,000 nested parts",
            (0..10_000)
                .map(|part| {
                    format!("Content-Type: multipart/mixed; boundary=b{part}x\n\n--b{part}x\n")
                })
                .collect(),
        ),
        (
            "A mail of 100 messages of 3,000 characters",
            format!(
                "\n{}",
                format!("to france: {}\n", "word ".repeat(600)).repeat(100)
            ),
        ),
    ] {
        fs::write(
            home.join("m.eml"),
            format!("From: ann@example.org\nSubject: Re: {subject}\n{body}"),
        )
        .unwrap();
        row(home, name, "receive m.eml", 0);
    }
    row(home, "Their answers", "tick", 0);
}

pub fn run() {
    println!("\n| Input | Command | Outcome | ms on the clock | Peak MB |\n|---|---|---|--:|--:|");
    for part in [scenarios, orders, mail] {
        let mut folder = tempfile::TempDir::new().unwrap();
        folder.disable_cleanup(std::env::var_os("GALLOPER_KEEP").is_some());
        part(folder.path());
    }
}
