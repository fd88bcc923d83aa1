//! Times every command that works on one game, for each rule set and at each size.

use std::fs;
use std::path::Path;
use std::time::Instant;

use galloper::dice::Digest;
use galloper::game::{EnteredBy, Game, Record, numbered};
use galloper::store::Home;
use galloper::view::View;
use jiff::Timestamp;

use crate::generate::{self, GAMES};
use crate::generate_missions::missions;
use crate::timing::{
    Cost, RUNS, figure, home_at, keepable_folder, least, median, most, time, time_repeatedly,
};

/// Only a game's last turns are fought and timed. Before them the armies just manoeuvre, or nobody
/// would be left by the end.
const FIGHTING_TURNS: u32 = 30;

#[derive(Clone, Copy)]
struct GameSize {
    name: &'static str,
    units: usize,
    turns: u32,
    features: usize,
    /// Whether every unit is given a mission, in place of plain orders.
    has_missions: bool,
}

impl GameSize {
    const fn new(name: &'static str, units: usize, turns: u32, features: usize) -> Self {
        Self {
            name,
            units,
            turns,
            features,
            has_missions: false,
        }
    }

    const fn on_missions(self) -> Self {
        Self {
            has_missions: true,
            ..self
        }
    }

    /// How many times each command is run.
    fn runs(self) -> usize {
        let is_large = self.units > 100 || self.turns > 30;
        if is_large { 3 } else { RUNS }
    }
}

const SIZES: [GameSize; 7] = [
    GameSize::new("ordinary", 40, 30, 5),
    GameSize::new("10x units", 400, 30, 28),
    GameSize::new("10x turns", 40, 300, 5),
    GameSize::new("10x terrain", 40, 30, 50),
    GameSize::new("1,000 units", 1000, 5, 65),
    GameSize::new("40 on missions", 40, 30, 5).on_missions(),
    GameSize::new("1,000 on missions", 1000, 5, 65).on_missions(),
];

/// Each row's name and command. They run once the turns have been played, with the next round's
/// orders in `o.txt`.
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

/// Each row's name and cost, in the table's order.
type Costs = Vec<(&'static str, Cost)>;

/// The results for one rule set at one size.
struct Measured {
    costs: Costs,
    unit_orders: usize,
    log_megabytes: f64,
    replay_megabytes: f64,
    /// How many times longer it takes to read the game than just to read and hash its log.
    read_over_floor: f64,
}

impl Measured {
    fn cost(&self, row: &str) -> Cost {
        self.costs.iter().find(|(name, _)| *name == row).unwrap().1
    }

    /// In thousands a second, which is the same as in each millisecond.
    fn unit_order_rate(&self, row: &str) -> f64 {
        self.unit_orders as f64 / self.cost(row).clock_ms
    }
}

/// The results for every rule set at one size.
struct Column {
    name: &'static str,
    rule_sets: Vec<Measured>,
}

/// Every unit retires on one turn and advances on the next.
fn manoeuvres(view: &View) -> String {
    let verb = if view.track.turn.is_multiple_of(2) {
        "retire"
    } else {
        "advance"
    };
    view.pieces()
        .filter(|piece| Some(piece.side()) == view.side() && !piece.status.is_gone())
        .map(|piece| format!("{}: {verb} 2; hold fire\n", piece.id()))
        .collect()
}

/// Fresh orders for every unit of a side.
fn orders(record: &Record, side: &str, size: GameSize, turns_left: u32, seed: u64) -> String {
    let commander = record.state.commander(side).unwrap().id;
    let view = record.state.view(Some(commander));
    let text = if turns_left > FIGHTING_TURNS {
        manoeuvres(&view)
    } else if size.has_missions {
        missions(&mut generate::rng(seed), &view)
    } else {
        generate::orders(&mut generate::rng(seed), &view, 100)
    };
    generate::accepted(&view, &text)
}

/// Writes `s.toml`: a long battle with one round to a turn, in which neither army breaks.
fn write_scenario(folder: &Path, rules: &str, size: GameSize, seed: u64) {
    let mut rng = generate::rng(seed);
    let mut draft = generate::scenario_among(&mut rng, rules, size.units / 2, 1000, size.features);
    draft.head = draft
        .head
        .replace("\"live\"", "\"sealed\"")
        .replace("[house]", "[house]\nbreak_percent = 100");
    fs::write(folder.join("s.toml"), draft.text()).unwrap();
}

/// Plays the game, and times the commands that play it.
fn play_turns(folder: &Path, size: GameSize, seed: u64) -> Costs {
    let home = home_at(folder);
    let mut costs = Costs::new();
    let mut submitting = Vec::new();
    let mut resolving = Vec::new();
    for turn in 0..size.turns {
        let mut game = Game::open(&home, "g").unwrap();
        let turns_left = size.turns - turn;
        let turn_seed = seed << 20 | u64::from(turn) << 1;
        let north = orders(game.record(), "north", size, turns_left, turn_seed);
        let south = orders(game.record(), "south", size, turns_left, turn_seed + 1);
        game.submit(
            "south".into(),
            &numbered(&south),
            EnteredBy::Own,
            Timestamp::now(),
        )
        .unwrap();
        fs::write(folder.join("o.txt"), &north).unwrap();
        if turns_left > FIGHTING_TURNS {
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
        // The commands need the game's lock.
        drop(game);
        if turns_left == size.turns.min(FIGHTING_TURNS) {
            let cost = time_repeatedly(folder, "check g --as north o.txt", size.runs());
            costs.push(("`check`, first turn of fighting", cost));
        }
        submitting.push(time(folder, "submit g --as north o.txt"));
        resolving.push(time(folder, "resolve g"));
        if Record::read(&home, "g").unwrap().state.round.is_none() {
            time(folder, "umpire rollback g --reopen --reason over");
            break;
        }
    }
    costs.push(("`submit`", Cost::typical(&submitting)));
    costs.push(("`resolve`, with all reports", Cost::typical(&resolving)));
    costs
}

fn median_seconds(work: impl Fn()) -> f64 {
    let mut seconds = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        work();
        seconds.push(start.elapsed().as_secs_f64());
    }
    median(seconds)
}

fn read_over_floor(home: &Home, record: &Record) -> f64 {
    let floor = median_seconds(|| {
        let log = fs::read(record.dir.log()).unwrap();
        assert_ne!(Digest::of(log), Digest::default());
    });
    let reading = median_seconds(|| assert!(Record::read(home, "g").is_ok()));
    reading / floor
}

fn megabytes(file: &Path) -> f64 {
    file.metadata().unwrap().len() as f64 / 1e6
}

fn measure(folder: &Path, rules: &str, size: GameSize, seed: u64) -> Measured {
    write_scenario(folder, rules, size, seed);
    let home = home_at(folder);
    let mut costs = vec![(
        "`new`",
        time(folder, "new g --scenario s.toml --seed bench"),
    )];
    costs.extend(play_turns(folder, size, seed));

    let record = Record::read(&home, "g").unwrap();
    fs::write(
        folder.join("o.txt"),
        orders(&record, "north", size, 0, seed),
    )
    .unwrap();
    for (name, command) in AT_THE_END {
        costs.push((name, time_repeatedly(folder, command, size.runs())));
    }
    let findings = galloper::audit::audit(&record.dir, &record.commits).unwrap();
    let read_over_floor = read_over_floor(&home, &record);
    let log_megabytes = megabytes(&record.dir.log());

    // These change the game, so they come last.
    costs.push((
        "`umpire narrate`, with all reports",
        time(folder, "umpire narrate g dusk"),
    ));
    costs.push((
        "`umpire rollback`",
        time(folder, "umpire rollback g --reason bench"),
    ));
    Measured {
        costs,
        unit_orders: findings.unit_orders,
        log_megabytes,
        replay_megabytes: megabytes(&folder.join("g-replay.html")),
        read_over_floor,
    }
}

fn print_row(name: &str, columns: &[Column], cell: impl Fn(&Column) -> String) {
    print!("| {name} |");
    for column in columns {
        print!(" {} |", cell(column));
    }
    println!();
}

fn print_heading(title: &str, columns: &[Column]) {
    println!();
    print_row(title, columns, |column| column.name.to_owned());
    println!("|---|{}", "--:|".repeat(columns.len()));
}

fn print_costs(columns: &[Column]) {
    print_heading(
        "Slowest rule set: ms on the clock / ms of CPU / peak MB",
        columns,
    );
    for (row, _) in &columns[0].rule_sets[0].costs {
        print_row(row, columns, |column| {
            let costs: Vec<Cost> = column
                .rule_sets
                .iter()
                .map(|measured| measured.cost(row))
                .collect();
            Cost::worst(&costs).to_string()
        });
    }
}

fn print_range(name: &str, columns: &[Column], value: fn(&Measured) -> f64) {
    print_row(name, columns, |column| {
        let values = column.rule_sets.iter().map(value);
        format!(
            "{} to {}",
            figure(least(values.clone())),
            figure(most(values))
        )
    });
}

fn print_ranges(columns: &[Column]) {
    print_heading("Least to most, over the rule sets", columns);
    print_range("The log, MB", columns, |measured| measured.log_megabytes);
    print_range("The page that `replay` writes, MB", columns, |measured| {
        measured.replay_megabytes
    });
    print_range(
        "Replay (`status`), thousand unit-orders a second",
        columns,
        |measured| measured.unit_order_rate("`status`"),
    );
    print_range(
        "`audit`, thousand unit-orders a second",
        columns,
        |measured| measured.unit_order_rate("`audit`"),
    );
    print_range(
        "Replay over the floor, in one process",
        columns,
        |measured| measured.read_over_floor,
    );
    print_range("`check`, last turn, ms", columns, |measured| {
        measured.cost("`check`, last turn").clock_ms
    });
}

/// Runs each rule set and size whose name has `word` in it.
pub fn run(word: &str) {
    let seed: u64 = std::env::var("GALLOPER_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut columns = Vec::new();
    for size in SIZES {
        let mut rule_sets = Vec::new();
        for rules in GAMES {
            if format!("battles {rules} {}", size.name).contains(word) {
                let folder = keepable_folder();
                eprintln!("{rules}, {}: {}", size.name, folder.path().display());
                rule_sets.push(measure(folder.path(), rules, size, seed));
            }
        }
        if !rule_sets.is_empty() {
            columns.push(Column {
                name: size.name,
                rule_sets,
            });
        }
    }
    if !columns.is_empty() {
        print_costs(&columns);
        print_ranges(&columns);
    }
}
