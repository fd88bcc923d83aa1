//! Every command that works on one game, for each rule set and at each size.

use std::fs;
use std::path::Path;
use std::time::Instant;

use galloper::dice::Digest;
use galloper::game::{EnteredBy, Game, Record, numbered};
use jiff::Timestamp;

use crate::generate::{self, GAMES};
use crate::timing::{Cost, figure, home_at, percentile, run as time, typical};

/// Each a name, and how many units, turns and pieces of terrain.
const SIZES: [(&str, usize, u32, usize); 5] = [
    ("ordinary", 40, 30, 5),
    ("10x units", 400, 30, 28),
    ("10x turns", 40, 300, 5),
    ("10x terrain", 40, 30, 50),
    ("1,000 units", 1000, 5, 65),
];

/// Run once the turns have been played, with the next round's orders in `o.txt`.
const AT_THE_END: [(&str, &str); 14] = [
    ("`scenario check`", "scenario check s.toml"),
    ("`check`, last turn", "check g --as north o.txt"),
    ("`suggest`", "suggest g --as north"),
    ("`status`", "status g"),
    ("`show`", "show g --as north"),
    ("`report`, HTML", "report g --as north --format html"),
    ("`report`, PNG", "report g --as north --format png"),
    ("`umpire preview`", "umpire preview g"),
    ("`log`", "log g"),
    ("`why`", "why g blue0"),
    ("`audit`", "audit g"),
    ("`export`", "export g --umpire"),
    ("`replay`", "replay g"),
    ("`backup`", "backup b.zip"),
];

struct Measured {
    costs: Vec<(&'static str, Cost)>,
    /// The log's megabytes, its unit-orders a second when read and when audited, and reading over the floor.
    rates: [f64; 4],
    replay_megabytes: f64,
}

/// Fresh orders for every unit. A long game starts with only manoeuvres, or nobody would be left by its end.
fn orders(game: &Record, side: &str, turns_left: u32, seed: u64) -> String {
    let view = game
        .state
        .view(Some(game.state.commander(side).unwrap().id));
    let mut text = generate::orders(&mut generate::rng(seed), &view, 100);
    if turns_left > 30 {
        let is_mine = |piece: &&galloper::model::Piece| {
            Some(piece.side()) == view.side() && !piece.status.is_gone()
        };
        let step = |piece: &galloper::model::Piece| {
            format!(
                "{}: {} 2; hold fire\n",
                piece.id(),
                ["retire", "advance"][view.track.turn as usize % 2]
            )
        };
        text = view.pieces().filter(is_mine).map(step).collect();
    }
    generate::accepted(&view, &text)
}

fn measure(
    folder: &Path,
    rules: &str,
    (_, units, turns, features): (&str, usize, u32, usize),
    seed: u64,
) -> Measured {
    let mut draft =
        generate::scenario_among(&mut generate::rng(seed), rules, units / 2, 1000, features);
    draft.head = draft
        .head
        .replace("\"live\"", "\"sealed\"")
        .replace("[house]", "[house]\nbreak_percent = 100");
    fs::write(folder.join("s.toml"), draft.text()).unwrap();
    let (home, runs) = (
        home_at(folder),
        if units > 100 || turns > 30 { 3 } else { 9 },
    );
    let again =
        |command: &str| typical(&(0..runs).map(|_| time(folder, command)).collect::<Vec<_>>());
    let mut costs = vec![(
        "`new`",
        time(folder, "new g --scenario s.toml --seed bench"),
    )];
    let (mut submitting, mut resolving) = (Vec::new(), Vec::new());
    for turn in 0..turns {
        let (mut game, left) = (Game::open(&home, "g").unwrap(), turns - turn);
        let [north, south] = [("north", 0), ("south", 1)].map(|(side, rank)| {
            orders(
                game.record(),
                side,
                left,
                seed << 20 | u64::from(turn) << 1 | rank,
            )
        });
        game.submit(
            "south".into(),
            &numbered(&south),
            EnteredBy::Own,
            Timestamp::now(),
        )
        .unwrap();
        fs::write(folder.join("o.txt"), &north).unwrap();
        if left > 30 {
            game.submit(
                "north".into(),
                &numbered(&north),
                EnteredBy::Own,
                Timestamp::now(),
            )
            .unwrap();
            game.resolve(None, false, Timestamp::now()).unwrap();
            continue;
        }
        drop(game);
        costs.extend((left == turns.min(30)).then(|| {
            (
                "`check`, first turn of fighting",
                again("check g --as north o.txt"),
            )
        }));
        submitting.push(time(folder, "submit g --as north o.txt"));
        resolving.push(time(folder, "resolve g"));
        if Record::read(&home, "g").unwrap().state.round.is_none() {
            time(folder, "umpire rollback g --reopen --reason over");
            break;
        }
    }
    costs.extend([
        ("`submit`", typical(&submitting)),
        ("`resolve`, with all reports", typical(&resolving)),
    ]);
    let record = Record::read(&home, "g").unwrap();
    fs::write(folder.join("o.txt"), orders(&record, "north", 0, seed)).unwrap();
    costs.extend(AT_THE_END.map(|(name, command)| (name, again(command))));

    let unit_orders = galloper::audit::audit(&record.dir, &record.commits)
        .unwrap()
        .unit_orders as f64;
    let rate = |name: &str| {
        unit_orders / costs.iter().find(|(known, _)| *known == name).unwrap().1[1] * 1e3
    };
    let seconds = |work: &dyn Fn()| {
        let once = |_| {
            let start = Instant::now();
            work();
            start.elapsed().as_secs_f64()
        };
        percentile((0..9).map(once), 50)
    };
    let floor = seconds(&|| {
        assert_ne!(
            Digest::of(fs::read(record.dir.log()).unwrap()),
            Digest::default()
        )
    });
    let ratio = seconds(&|| assert!(Record::read(&home, "g").is_ok())) / floor;
    let rates = [
        record.dir.log().metadata().unwrap().len() as f64 / 1e6,
        rate("`status`"),
        rate("`audit`"),
        ratio,
    ];
    costs.push((
        "`umpire narrate`, with all reports",
        time(folder, "umpire narrate g dusk"),
    ));
    costs.push((
        "`umpire rollback`",
        time(folder, "umpire rollback g --reason bench"),
    ));
    let replay_megabytes = folder.join("g-replay.html").metadata().unwrap().len() as f64 / 1e6;
    Measured {
        costs,
        rates,
        replay_megabytes,
    }
}

pub fn run(word: &str) {
    let seed: u64 = std::env::var("GALLOPER_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut columns: Vec<(&str, Vec<Measured>)> = Vec::new();
    for size in SIZES {
        let wanted = GAMES
            .into_iter()
            .filter(|rules| format!("battles {rules} {}", size.0).contains(word));
        let all = wanted.map(|rules| {
            let mut folder = tempfile::TempDir::new().unwrap();
            folder.disable_cleanup(std::env::var_os("GALLOPER_KEEP").is_some());
            eprintln!("{rules}, {}: {}", size.0, folder.path().display());
            measure(folder.path(), rules, size, seed)
        });
        columns.extend(Some((size.0, all.collect::<Vec<_>>())).filter(|(_, all)| !all.is_empty()));
    }
    let Some((_, first)) = columns.first() else {
        return;
    };
    let row = |name: &str, cell: &dyn Fn(&[Measured]) -> String| {
        println!(
            "| {name} |{}",
            columns
                .iter()
                .map(|(_, all)| format!(" {} |", cell(all)))
                .collect::<String>()
        );
    };
    let range = |all: &[Measured], value: &dyn Fn(&Measured) -> f64| {
        [0, 100]
            .map(|percent| figure(percentile(all.iter().map(value), percent)))
            .join(" to ")
    };
    let heading = |title: &str| {
        let names: String = columns
            .iter()
            .map(|(name, _)| format!(" {name} |"))
            .collect();
        println!(
            "\n| {title} |{names}\n|---|{}",
            "--:|".repeat(columns.len())
        );
    };
    heading("Slowest rule set: ms on the clock / ms of CPU / peak MB");
    for (place, (name, _)) in first[0].costs.iter().enumerate() {
        let worst = |all: &[Measured], part: usize| {
            percentile(
                all.iter().map(|measured| measured.costs[place].1[part]),
                100,
            )
        };
        row(name, &|all| {
            format!(
                "{} / {} / {:.0}",
                figure(worst(all, 1)),
                figure(worst(all, 0)),
                worst(all, 2)
            )
        });
    }
    heading("Least to most, over the rule sets");
    row("The log, MB", &|all| {
        range(all, &|measured| measured.rates[0])
    });
    row("The page that `replay` writes, MB", &|all| {
        range(all, &|measured| measured.replay_megabytes)
    });
    row("Replay (`status`), thousand unit-orders a second", &|all| {
        range(all, &|measured| measured.rates[1] / 1e3)
    });
    row("`audit`, thousand unit-orders a second", &|all| {
        range(all, &|measured| measured.rates[2] / 1e3)
    });
    row("Replay over the floor, in one process", &|all| {
        range(all, &|measured| measured.rates[3])
    });
    row("`check`, last turn, ms", &|all| {
        range(all, &|measured| measured.costs[5].1[1])
    });
}
