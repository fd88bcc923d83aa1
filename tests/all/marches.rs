//! Troops who are sent somewhere get there.

use std::fmt::Write;

use galloper::dice::Digest;
use galloper::geometry::{Block, INCH, Length, Point};
use galloper::model::{Event, Piece};
use galloper::rules::read_scenario;
use galloper::scenario::Kind;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::battles::{check_invariants, seeds};
use crate::generate::rng;
use crate::table::Table;

/// Marches until every order is done, and fails if that takes more than `turns`.
fn march(mut table: Table, orders: &str, turns: u32, seed: u64) -> Table {
    assert_eq!(table.order("blue", orders).faults, []);
    println!("seed {seed}:\n{orders}");
    for _ in 0..turns {
        play_turn(&mut table, seed);
        if table
            .0
            .battle()
            .units
            .iter()
            .all(|unit| unit.command.plain_steps().is_empty())
        {
            return table;
        }
    }
    panic!("seed {seed}: stuck");
}

/// Plays a turn, and prints it in case the test fails.
fn play_turn(table: &mut Table, seed: u64) {
    let before = table.0.battle().clone();
    let events = table.play(&mut Digest::default());
    for unit in before
        .units
        .iter()
        .filter(|unit| !unit.command.plain_steps().is_empty())
    {
        let hindrances = events.iter().filter_map(|event| match event {
            Event::Hindered { unit: hindered, by } if *hindered == unit.id() => Some(by),
            _ => None,
        });
        let hindrances: Vec<_> = hindrances.collect();
        let turn = before.track.turn_in_hand();
        println!(
            "{turn}: {} {} {:?} {} {:?} {hindrances:?}",
            unit.id(),
            unit.kind(),
            unit.piece.formation,
            unit.piece.pose.at,
            unit.piece.pose.facing
        );
    }
    check_invariants(&before, &events, table.0.battle(), seed);
}

const SIDES: &str = "side = [{ id = 'blue', edge = 'north' }, { id = 'red', edge = 'south' }]";

/// A battle needs an enemy. This one is too far off to matter.
const FAR_ENEMY: &str = "[[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = [40, 195]\n";

/// Each unit, from `unit0` on, ends within `tolerance` of its goal and in its first formation.
fn assert_arrived(start: &Table, end: &Table, goals: &[Point], tolerance: Length, seed: u64) {
    for (number, &goal) in goals.iter().enumerate() {
        let unit = format!("unit{number}");
        let before = &start.unit(&unit).piece;
        let after = &end.unit(&unit).piece;
        let at = after.pose.at;
        assert!(
            at.distance(goal) <= tolerance,
            "seed {seed}: {unit} ended at {at}, not {goal}"
        );
        assert_eq!(after.formation, before.formation, "seed {seed}");
    }
}

#[test]
fn troops_of_every_kind_and_formation_get_over_a_river_by_its_bridge() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let is_pike = seed % 5 == 4;
        let rules = if is_pike {
            "rules = 'pike'\nhouse = { terrain = true }"
        } else {
            ""
        };
        let west = rng.random_range(25..45);
        let east = rng.random_range(25..45);
        let bridge = rng.random_range(15..65);
        let mut text = format!(
            "title = 't'\nturns = 200\n{rules}\ntable = {{ width = 80, depth = 200 }}\n{SIDES}\n\
             terrain = [{{ kind = 'river', path = [[0, {west}], [{bridge}, 35], [80, {east}]] }}, \
             {{ kind = 'bridge', at = [{bridge}, 35] }}]\n{FAR_ENEMY}"
        );
        let mut orders = String::new();
        let mut goals = Vec::new();
        for number in 0..1 + seed % 4 {
            let (kind, formation) = TROOPS.choose(&mut rng).unwrap();
            let x = 10 + 20 * number;
            let y = rng.random_range(13..22);
            text += &format!(
                "[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\nat = [{x}, {y}]\n"
            );
            if !is_pike {
                writeln!(text, "formation = '{formation}'").unwrap();
            }
            let goal_x = 10 + 20 * ((number + seed / 4) % 4) as i64;
            let goal_y: i64 = rng.random_range(62..75);
            writeln!(orders, "unit{number}: move to {goal_x},{goal_y}").unwrap();
            goals.push(Point::new(goal_x * INCH, goal_y * INCH));
        }
        let start = Table::new(&text);
        let end = march(Table(start.0.clone()), &orders, 120, seed);
        assert_arrived(&start, &end, &goals, 8 * INCH, seed);
    }
}

/// Kinds, each with a formation.
const TROOPS: [(&str, &str); 7] = [
    ("infantry", "line"),
    ("infantry", "double line"),
    ("infantry", "column"),
    ("infantry", "skirmish"),
    ("cavalry", "line"),
    ("cavalry", "column"),
    ("artillery", "limbered"),
];

const NORTH: i64 = 0;
const SOUTH: i64 = 180;

/// Where a unit should start, in inches, and whether it faces `NORTH` or `SOUTH`.
#[derive(Clone, Copy)]
struct StartPlace {
    x: i64,
    y: i64,
    facing: i64,
}

/// Whether the scenario can be read, and none of its units overlap.
fn has_room_for_all(text: &str) -> bool {
    let Ok(scenario) = read_scenario(text, Some("test.toml")) else {
        return false;
    };
    let blocks: Vec<Block> = scenario
        .units
        .iter()
        .map(|unit| Piece::new(unit.clone()).block())
        .collect();
    let is_alone = |block: &Block| blocks.iter().filter(|other| other.overlaps(block)).count() == 1;
    blocks.iter().all(is_alone)
}

/// An 80" table with that terrain and, for each place, a blue unit of any kind there or just behind
/// the one before it.
fn crowd(rng: &mut StdRng, terrain: &str, places: &[StartPlace]) -> Table {
    let mut text = format!(
        "title = 't'\nturns = 200\ntable = {{ width = 80, depth = 200 }}\n{SIDES}\n\
         terrain = [{terrain}]\n{FAR_ENEMY}"
    );
    for (number, &StartPlace { x, mut y, facing }) in places.iter().enumerate() {
        let (kind, formation) = TROOPS.choose(rng).unwrap();
        loop {
            let with_unit = format!(
                "{text}[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\n\
                 formation = '{formation}'\nat = [{x}, {y}]\nfacing = {facing}\n"
            );
            if has_room_for_all(&with_unit) {
                text = with_unit;
                break;
            }
            y += if facing == NORTH { 1 } else { -1 };
        }
    }
    Table::new(&text)
}

#[test]
fn friends_who_crowd_a_bridge_from_both_banks_all_get_over_it() {
    const RIVER: &str =
        "{ kind = 'river', path = [[0, 50], [80, 50]] }, { kind = 'bridge', at = [40, 50] }";
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let mut places = Vec::new();
        let mut orders = String::new();
        let mut goals = Vec::new();
        for number in 0..2 + seed % 3 {
            let is_going_south = seed % 2 == 0 || number % 2 == 0;
            let bank: i64 = if is_going_south { -1 } else { 1 };
            places.push(StartPlace {
                x: if rng.random_bool(0.5) {
                    40
                } else {
                    rng.random_range(25..55)
                },
                y: 50 + bank * rng.random_range(1..12_i64),
                facing: if is_going_south { SOUTH } else { NORTH },
            });
            // The first two may turn sharply off the bridge, to a place by the bank.
            let any_distance: i64 = rng.random_range(4..30);
            let beyond_river = if number < 2 { any_distance } else { 30 };
            let x = [12, 68, 30, 50][number as usize];
            let y = 50 - bank * beyond_river;
            writeln!(orders, "unit{number}: move to {x},{y}").unwrap();
            goals.push(Point::new(x * INCH, y * INCH));
        }
        let start = crowd(&mut rng, RIVER, &places);
        let end = march(Table(start.0.clone()), &orders, 60, seed);
        assert_arrived(&start, &end, &goals, 6 * INCH, seed);
    }
}

#[test]
fn on_a_table_friends_who_are_sent_through_each_other_all_finish_their_march() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let mut places = Vec::new();
        for _ in 0..2 + seed % 3 {
            places.push(StartPlace {
                x: rng.random_range(36..44),
                y: 60,
                facing: SOUTH,
            });
        }
        let start = crowd(&mut rng, "", &places);
        let mut orders = String::new();
        for number in 0..places.len() {
            let next = start
                .unit(&format!("unit{}", (number + 1) % places.len()))
                .piece
                .pose
                .at;
            let verb = ["move", "move", "retire"].choose(&mut rng).unwrap();
            writeln!(orders, "unit{number}: {verb} to {next}").unwrap();
        }
        march(start, &orders, 40, seed);
    }
}

#[test]
fn a_follower_never_keeps_its_leader_from_its_order() {
    let orders = [
        "retire 6; lie down",
        "column march to 40,90",
        "move to 40,57",
        "move to 40,30",
        "form column",
    ];
    for seed in seeds(40) {
        let mut rng = rng(seed);
        let place = StartPlace {
            x: 40,
            y: 60,
            facing: SOUTH,
        };
        let mut table = crowd(&mut rng, "", &[place; 3]);
        let order = if table.unit("unit0").kind() == Kind::Infantry {
            orders[seed as usize % orders.len()]
        } else {
            "retire 6"
        };
        let sheet = table.order(
            "blue",
            &format!("unit0: {order}\nunit1: follow unit0\nunit2: follow unit1"),
        );
        assert_eq!(sheet.faults, []);
        for _ in 0..20 {
            play_turn(&mut table, seed);
        }
        let leader = table.unit("unit0");
        assert_eq!(leader.command.plain_steps(), [], "seed {seed}: {order}");
        if order.starts_with("retire") {
            assert_eq!(
                leader.piece.pose.at,
                Point::new(40 * INCH, 54 * INCH),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn on_a_board_friends_who_are_sent_through_each_other_all_arrive() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let boards = [
            "'rifle'\ntable.grid = 'squares'",
            "'rifle'\ntable.grid = 'hexes'",
            "'ladder'",
        ];
        let rules = boards[seed as usize % boards.len()];
        let mut text = format!(
            "title = 't'\nturns = 200\nrules = {rules}\n\
             table.width = 8\ntable.depth = 30\n{SIDES}\n\
             [[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = 'A30'\n"
        );
        let cells: Vec<String> = "CDEF"
            .chars()
            .flat_map(|column| (2..6).map(move |row| format!("{column}{row}")))
            .collect();
        let starts: Vec<&String> = cells.sample(&mut rng, 6).collect();
        let goals: Vec<&String> = cells.sample(&mut rng, 6).collect();
        let mut orders = String::new();
        for (number, (start, goal)) in starts.iter().zip(&goals).enumerate() {
            let kind = ["infantry", "infantry", "cavalry"]
                .choose(&mut rng)
                .unwrap();
            writeln!(
                text,
                "[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\nat = '{start}'"
            )
            .unwrap();
            writeln!(orders, "unit{number}: move to {goal}").unwrap();
        }
        let end = march(Table::new(&text), &orders, 20, seed);
        for (number, goal) in goals.iter().enumerate() {
            let at = end.unit(&format!("unit{number}")).piece.pose.at;
            let cell = end.0.battle().field.grid.cell(at);
            assert_eq!(cell.to_string(), **goal, "seed {seed}");
        }
    }
}
