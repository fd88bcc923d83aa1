//! Troops who are sent somewhere get there.

use std::fmt::Write;

use galloper::dice::Digest;
use galloper::geometry::Point;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::battles::{check_invariants, seeds};
use crate::generate::rng;
use crate::table::Table;

/// Marches until every order is done, and fails if that takes more than `turns`.
fn march(mut table: Table, orders: &str, turns: u32, seed: u64) -> Table {
    assert_eq!(table.order("blue", orders).faults, []);
    let mut events = Vec::new();
    for _ in 0..turns {
        let before = table.0.battle.clone();
        events = table.play(&mut Digest::default());
        check_invariants(&before, &events, &table.0.battle, seed);
        if table.0.battle.units.iter().all(|unit| unit.command.plain_steps().is_empty()) {
            return table;
        }
    }
    let stuck = table.0.battle.units.iter().filter(|unit| !unit.command.plain_steps().is_empty());
    let stuck: Vec<_> = stuck.map(|unit| (unit.id, unit.formation, unit.pose)).collect();
    panic!("seed {seed}: stuck {stuck:?}\n{orders}{:?}\n{events:?}", table.0.battle.field.terrain);
}

const SIDES: &str = "side = [{ id = 'blue', edge = 'north' }, { id = 'red', edge = 'south' }]";

#[test]
fn troops_of_every_kind_and_formation_get_over_a_river_by_its_bridge() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let rules = if seed % 5 == 4 { "rules = 'pike'\nhouse = { terrain = true }" } else { "" };
        let (west, east, bridge) = (rng.random_range(25..45), rng.random_range(25..45), rng.random_range(15..65));
        let mut text = format!(
            "title = 't'\nturns = 200\n{rules}\ntable = {{ width = 80, depth = 200 }}\n{SIDES}\n\
             terrain = [{{ kind = 'river', path = [[0, {west}], [{bridge}, 35], [80, {east}]] }}, {{ kind = 'bridge', at = [{bridge}, 35] }}]\n\
             [[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = [40, 195]\n"
        );
        let (mut orders, mut goals) = (String::new(), Vec::new());
        for number in 0..1 + seed % 4 {
            let kinds = [
                ("infantry", "line"),
                ("infantry", "double line"),
                ("infantry", "column"),
                ("infantry", "skirmish"),
                ("cavalry", "line"),
                ("cavalry", "column"),
                ("artillery", "limbered"),
            ];
            let (kind, formation) = kinds.choose(&mut rng).unwrap();
            let formation = if rules.is_empty() { format!("formation = '{formation}'") } else { String::new() };
            let (x, y) = (10 + 20 * number, rng.random_range(13..22));
            writeln!(
                text,
                "[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\nat = [{x}, {y}]\n{formation}"
            )
            .unwrap();
            let (x, y) = (10 + 20 * ((number + seed / 4) % 4) as i64, rng.random_range(62..75));
            writeln!(orders, "unit{number}: move to {x},{y}").unwrap();
            goals.push(Point::new(x * 100, y * 100));
        }
        let start = Table::new(&text);
        let end = march(Table(start.0.clone()), &orders, 120, seed);
        for (number, goal) in goals.into_iter().enumerate() {
            let [before, after] = [&start, &end].map(|table| table.unit(&format!("unit{number}")));
            assert!(
                after.pose.at.distance(goal) <= 800,
                "seed {seed}: unit{number} ended at {}, not {goal}",
                after.pose.at
            );
            assert_eq!(after.formation, before.formation, "seed {seed}");
        }
    }
}

#[test]
fn on_a_board_friends_who_are_sent_through_each_other_all_arrive() {
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let rules = ["'rifle'\ntable.grid = 'squares'", "'rifle'\ntable.grid = 'hexes'", "'ladder'"][seed as usize % 3];
        let mut text = format!(
            "title = 't'\nturns = 200\nrules = {rules}\ntable.width = 8\ntable.depth = 30\n{SIDES}\n\
             [[unit]]\nid = 'far'\nside = 'red'\nkind = 'cavalry'\nat = 'A30'\n"
        );
        let cells: Vec<String> =
            "CDEF".chars().flat_map(|column| (2..6).map(move |row| format!("{column}{row}"))).collect();
        let [starts, goals] = [(); 2].map(|()| cells.sample(&mut rng, 6).cloned().collect::<Vec<_>>());
        let mut orders = String::new();
        for (number, (start, goal)) in starts.iter().zip(&goals).enumerate() {
            let kind = ["infantry", "infantry", "cavalry"].choose(&mut rng).unwrap();
            writeln!(text, "[[unit]]\nid = 'unit{number}'\nside = 'blue'\nkind = '{kind}'\nat = '{start}'").unwrap();
            writeln!(orders, "unit{number}: move to {goal}").unwrap();
        }
        let end = march(Table::new(&text), &orders, 20, seed);
        for (number, goal) in goals.iter().enumerate() {
            assert_eq!(
                &end.0.battle.field.grid.cell(end.unit(&format!("unit{number}")).pose.at).to_string(),
                goal,
                "seed {seed}"
            );
        }
    }
}
