//! Troops who are sent somewhere get there.

use std::fmt::Write;

use galloper::dice::Digest;
use galloper::geometry::{Block, Point};
use galloper::model::{Event, Piece};
use galloper::scenario::Kind;
use rand::RngExt;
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
        let (turn, hindrances) = (before.track.turn_in_hand(), hindrances.collect::<Vec<_>>());
        println!(
            "{turn}: {} {} {:?} {} {:?} {hindrances:?}",
            unit.id(),
            unit.kind(),
            unit.piece.formation,
            unit.piece.pose.at,
            unit.piece.pose.facing
        );
    }
    check_invariants(&before, &events, &table.0.battle(), seed);
}

const SIDES: &str = "side = [{ id = 'blue', edge = 'north' }, { id = 'red', edge = 'south' }]";

#[test]
fn troops_of_every_kind_and_formation_get_over_a_river_by_its_bridge() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let rules = if seed % 5 == 4 {
            "rules = 'pike'\nhouse = { terrain = true }"
        } else {
            ""
        };
        let (west, east, bridge) = (
            rng.random_range(25..45),
            rng.random_range(25..45),
            rng.random_range(15..65),
        );
        let mut text = format!(
            "title = 't'\nturns = 200\n{rules}\ntable = {{ width = 80, depth = 200 }}\n{SIDES}\n\
             terrain = [{{ kind = 'river', path = [[0, {west}], [{bridge}, 35], [80, {east}]] }}, {{ kind = 'bridge', at = [{bridge}, 35] }}]\n\
             [[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = [40, 195]\n"
        );
        let (mut orders, mut goals) = (String::new(), Vec::new());
        for number in 0..1 + seed % 4 {
            let (kind, formation) = TROOPS.choose(&mut rng).unwrap();
            let formation = if rules.is_empty() {
                format!("formation = '{formation}'")
            } else {
                String::new()
            };
            let (x, y) = (10 + 20 * number, rng.random_range(13..22));
            writeln!(
                text,
                "[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\nat = [{x}, {y}]\n{formation}"
            )
            .unwrap();
            let (x, y) = (
                10 + 20 * ((number + seed / 4) % 4) as i64,
                rng.random_range(62..75),
            );
            writeln!(orders, "unit{number}: move to {x},{y}").unwrap();
            goals.push(Point::new(x * 100, y * 100));
        }
        let start = Table::new(&text);
        let end = march(Table(start.0.clone()), &orders, 120, seed);
        for (number, goal) in goals.into_iter().enumerate() {
            let [before, after] = [&start, &end].map(|table| table.unit(&format!("unit{number}")));
            assert!(
                after.piece.pose.at.distance(goal) <= 800,
                "seed {seed}: unit{number} ended at {}, not {goal}",
                after.piece.pose.at
            );
            assert_eq!(after.piece.formation, before.piece.formation, "seed {seed}");
        }
    }
}

const TROOPS: [(&str, &str); 7] = [
    ("infantry", "line"),
    ("infantry", "double line"),
    ("infantry", "column"),
    ("infantry", "skirmish"),
    ("cavalry", "line"),
    ("cavalry", "column"),
    ("artillery", "limbered"),
];

/// An 80" table with that terrain and, for each place, a blue unit of any kind there or just behind the one before it.
fn crowd(rng: &mut impl RngExt, terrain: &str, places: &[(i64, i64, i64)]) -> Table {
    let mut text = format!(
        "title = 't'\nturns = 200\ntable = {{ width = 80, depth = 200 }}\n{SIDES}\nterrain = [{terrain}]\n\
         [[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = [40, 195]\n"
    );
    for (number, &(x, mut y, facing)) in places.iter().enumerate() {
        let (kind, formation) = TROOPS.choose(rng).unwrap();
        loop {
            let more = format!(
                "{text}[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\nformation = '{formation}'\n\
                 at = [{x}, {y}]\nfacing = {facing}\n"
            );
            let blocks: Vec<Block> = match galloper::rules::read_scenario(&more, Some("test.toml"))
            {
                Ok(scenario) => scenario
                    .units
                    .iter()
                    .map(|unit| Piece::new(unit.clone()).block())
                    .collect(),
                Err(_) => Vec::new(),
            };
            let is_alone =
                |block: &Block| blocks.iter().filter(|other| other.overlaps(block)).count() == 1;
            if !blocks.is_empty() && blocks.iter().all(is_alone) {
                text = more;
                break;
            }
            y += if facing == 0 { 1 } else { -1 };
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
        let (mut places, mut orders, mut goals) = (Vec::new(), String::new(), Vec::new());
        for number in 0..2 + seed % 3 {
            let is_going_south = seed % 2 == 0 || number % 2 == 0;
            let bank = if is_going_south { -1 } else { 1 };
            let x = if rng.random_bool(0.5) {
                40
            } else {
                rng.random_range(25..55)
            };
            places.push((
                x,
                50 + bank * rng.random_range(1..12),
                if is_going_south { 180 } else { 0 },
            ));
            // Some turn sharply off the bridge, to a place by the bank.
            let (x, y) = (
                [12, 68, 30, 50][number as usize],
                50 - bank * rng.random_range(4..30),
            );
            let y = if number < 2 { y } else { 50 - bank * 30 };
            writeln!(orders, "unit{number}: move to {x},{y}").unwrap();
            goals.push(Point::new(x * 100, y * 100));
        }
        let start = crowd(&mut rng, RIVER, &places);
        let end = march(Table(start.0.clone()), &orders, 60, seed);
        for (number, goal) in goals.into_iter().enumerate() {
            let [before, after] = [&start, &end].map(|table| table.unit(&format!("unit{number}")));
            assert!(
                after.piece.pose.at.distance(goal) <= 600,
                "seed {seed}: unit{number} ended at {}",
                after.piece.pose.at
            );
            assert_eq!(after.piece.formation, before.piece.formation, "seed {seed}");
        }
    }
}

#[test]
fn on_a_table_friends_who_are_sent_through_each_other_all_finish_their_march() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let places: Vec<_> = (0..2 + seed % 3)
            .map(|_| (rng.random_range(36..44), 60, 180))
            .collect();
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
        let mut table = crowd(&mut rng, "", &[(40, 60, 180); 3]);
        let order = if table.unit("unit0").kind() == Kind::Infantry {
            orders[seed as usize % 5]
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
        assert!(
            !order.starts_with("retire") || leader.piece.pose.at == Point::new(4000, 5400),
            "seed {seed}"
        );
    }
}

#[test]
fn on_a_board_friends_who_are_sent_through_each_other_all_arrive() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let rules = [
            "'rifle'\ntable.grid = 'squares'",
            "'rifle'\ntable.grid = 'hexes'",
            "'ladder'",
        ][seed as usize % 3];
        let mut text = format!(
            "title = 't'\nturns = 200\nrules = {rules}\ntable.width = 8\ntable.depth = 30\n{SIDES}\n\
             [[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = 'A30'\n"
        );
        let cells: Vec<String> = "CDEF"
            .chars()
            .flat_map(|column| (2..6).map(move |row| format!("{column}{row}")))
            .collect();
        let [starts, goals] =
            [(); 2].map(|()| cells.sample(&mut rng, 6).cloned().collect::<Vec<_>>());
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
            assert_eq!(
                &end.0
                    .battle()
                    .field
                    .grid
                    .cell(end.unit(&format!("unit{number}")).piece.pose.at)
                    .to_string(),
                goal,
                "seed {seed}"
            );
        }
    }
}
