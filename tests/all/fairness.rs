//! Nothing may turn on a unit's name, on the order of a list, or on the compass.

use std::sync::Arc;

use galloper::dice::{Dice, Digest};
use galloper::engine::{Battle, Unit};
use galloper::game::{draft, opening};
use galloper::geometry::{Cell, Facing, Grid, GridKind, Point, Pose};
use galloper::id::UnitId;
use galloper::model::Event;
use galloper::orders::Orders;
use galloper::rules::read_scenario;
use galloper::scenario::Scenario;
use galloper::simulation::simulate;
use serde_json::{Value, json};

use crate::battles::seeds;
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::table::{Table, id};

/// A way of making one battle into another that should play the same.
#[derive(Clone, Copy)]
struct Change {
    grid: Grid,
    /// Clockwise.
    quarter_turns: usize,
    rename: fn(&str) -> String,
    /// How much terrain there is, if its list is turned round.
    reversed_terrain: Option<usize>,
}

/// `blue0` to `blue7` become `zulu7` to `zulu0`, and so come after the reds, and in the opposite order.
fn scrambled(name: &str) -> String {
    for (old, new) in [
        ("blue", "zulu"),
        ("red", "alfa"),
        ("zulu", "blue"),
        ("alfa", "red"),
    ] {
        if let Some(number) = name
            .strip_prefix(old)
            .and_then(|rest| rest.parse::<u32>().ok())
        {
            return format!("{new}{}", 7 - number);
        }
    }
    name.to_owned()
}

fn opposite_number(name: &str) -> String {
    match name {
        "north" => "south".to_owned(),
        "south" => "north".to_owned(),
        _ if name.starts_with("blue") => name.replace("blue", "red"),
        _ if name.starts_with("red") => name.replace("red", "blue"),
        _ => name.to_owned(),
    }
}

impl Change {
    fn point(&self, mut point: Point) -> Point {
        let (mut width, mut depth) = (self.grid.width, self.grid.depth);
        for _ in 0..self.quarter_turns {
            point = Point::new(depth - point.y, point.x);
            (width, depth) = (depth, width);
        }
        point
    }

    fn pose(&self, pose: Pose) -> Pose {
        Pose {
            at: self.point(pose.at),
            facing: pose.facing.turned(90 * self.quarter_turns as i64),
        }
    }

    /// Changes a scenario or an order, as the log writes them. `key` is what the value stands under.
    fn value(&self, key: &str, value: &Value) -> Value {
        let read = |value: &Value| serde_json::from_value::<Point>(value.clone()).ok();
        match (key, value) {
            (_, Value::Array(_)) if read(value).is_some() => {
                json!(self.point(read(value).unwrap()))
            }
            ("facing" | "compass", Value::Number(degrees)) => {
                json!(Facing::from(
                    degrees.as_i64().unwrap() + 90 * self.quarter_turns as i64
                ))
            }
            ("edge", Value::String(edge)) => {
                let edges = ["north", "east", "south", "west"];
                json!(
                    edges[(edges.iter().position(|known| known == edge).unwrap()
                        + self.quarter_turns)
                        % 4]
                )
            }
            ("feature", Value::Number(number)) => {
                json!(
                    self.reversed_terrain
                        .map_or(number.as_u64().unwrap(), |all| all as u64
                            - 1
                            - number.as_u64().unwrap())
                )
            }
            ("grid", _) if self.quarter_turns % 2 == 1 => {
                json!(Grid {
                    width: self.grid.depth,
                    depth: self.grid.width,
                    ..self.grid
                })
            }
            ("house", _) => value.clone(),
            (_, Value::String(text)) => json!((self.rename)(text)),
            (_, Value::Array(items)) => items.iter().map(|item| self.value("", item)).collect(),
            (_, Value::Object(fields)) if fields.contains_key("cell") => {
                let cell: Cell = serde_json::from_value(fields["cell"].clone()).unwrap();
                json!({ "point": self.point(self.grid.centre(cell)) })
            }
            (_, Value::Object(fields)) => fields
                .iter()
                .map(|(key, field)| (key.clone(), self.value(key, field)))
                .collect(),
            _ => value.clone(),
        }
    }

    fn orders(&self, orders: &Orders) -> Arc<Orders> {
        Arc::new(serde_json::from_value(self.value("", &json!(orders))).unwrap())
    }

    fn id(&self, unit: UnitId) -> UnitId {
        id(&(self.rename)(unit.as_str()))
    }

    /// The first unit of `one` that `other` does not have just so.
    fn difference(&self, one: &Battle, other: &Battle, events: [&[Event]; 2]) -> Option<String> {
        let facts = |unit: &Unit| {
            (
                unit.piece.formation,
                unit.piece.prone,
                unit.piece.present,
                unit.piece.lost,
                unit.piece.status,
                unit.is_pinned(),
            )
        };
        let story = |events: &[Event], unit: UnitId| {
            json!(
                events
                    .iter()
                    .filter(|event| event.concerns(unit))
                    .collect::<Vec<_>>()
            )
        };
        one.units.iter().find_map(|unit| {
            let twin = other.unit(self.id(unit.id())).unwrap();
            let expected = (
                self.pose(unit.piece.pose),
                facts(unit),
                unit.piece
                    .stragglers
                    .iter()
                    .map(|group| self.point(group.at))
                    .collect(),
            );
            let found: (_, _, Vec<Point>) = (
                twin.piece.pose,
                facts(twin),
                twin.piece.stragglers.iter().map(|group| group.at).collect(),
            );
            let stories = || {
                format!(
                    "{}\n{}",
                    story(events[0], unit.id()),
                    story(events[1], twin.id())
                )
            };
            (expected != found).then(|| {
                format!(
                    "{} should be {expected:?}, and is {found:?}\n{}",
                    twin.id(),
                    stories()
                )
            })
        })
    }
}

/// A round's dice, with each label put into the names that they were first rolled for.
struct Relabelled(Digest, fn(&str) -> String);

impl Dice for Relabelled {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        let words: Vec<String> = label.split(['/', '-']).map(self.1).collect();
        self.0.roll(&words.join("/"), count, sides)
    }
}

/// With each ford in the middle of a cell, where it is on a board, since a point between two is given to one by its name.
fn generated(seed: u64, game: &str) -> Value {
    let fog = if seed % 4 == 3 { FOG } else { "" };
    let scenario = read_scenario(
        &format!(
            "{fog}{}",
            generate::scenario(&mut rng(seed), game, 8, 10).text()
        ),
        None,
    )
    .unwrap();
    let mut value = json!(scenario);
    for feature in value["field"]["terrain"].as_array_mut().unwrap() {
        if let Some(at) = feature["shape"].get_mut("at") {
            *at = json!(
                scenario
                    .field
                    .grid
                    .set_down(serde_json::from_value(at.clone()).unwrap())
            );
        }
    }
    value
}

fn set_out(scenario: Value) -> Table {
    Table(opening("test", serde_json::from_value(scenario).unwrap()).unwrap())
}

fn turned_renamed_and_reordered(seed: u64, game: &str, by_deputy: bool) {
    let scenario = generated(seed, game);
    let mut one = set_out(scenario.clone());
    let (grid, terrain) = (
        one.0.battle().field.grid,
        one.0.battle().field.terrain.len(),
    );
    let quarter_turns = if grid.lattice == GridKind::Hexes {
        2
    } else {
        1 + seed as usize % 3
    };
    let change = Change {
        grid,
        quarter_turns,
        rename: scrambled,
        reversed_terrain: Some(terrain),
    };
    let mut changed = change.value("", &scenario);
    for list in ["/units", "/field/terrain", "/field/objectives"] {
        changed
            .pointer_mut(list)
            .unwrap()
            .as_array_mut()
            .unwrap()
            .reverse();
    }
    let mut other = set_out(changed);
    let mut rng = rng(seed);
    for round in 0.. {
        if one.0.battle().outcome.is_some() {
            break;
        }
        for side in ["north", "south"] {
            let view = one.0.view(Some(id(side)));
            if by_deputy {
                one.order(side, &draft(&view).unwrap());
                other.order(side, &draft(&other.0.view(Some(id(side)))).unwrap());
                continue;
            }
            for (unit, orders) in one
                .order(
                    side,
                    &generate::orders(&mut rng, &view, if round == 0 { 100 } else { 30 }),
                )
                .orders
            {
                other
                    .0
                    .table
                    .current_mut()
                    .battle
                    .order(change.id(unit), change.orders(&orders))
                    .unwrap();
            }
        }
        let secret = Digest::of(format!("{seed}/{round}"));
        let events = [
            one.play(&mut Relabelled(secret, str::to_owned)),
            other.play(&mut Relabelled(secret, scrambled)),
        ];
        if let Some(difference) =
            change.difference(&one.0.battle(), &other.0.battle(), [&events[0], &events[1]])
        {
            panic!("{game}, seed {seed}, round {round}: {difference}");
        }
    }
    assert_eq!(
        (&one.0.battle().outcome, one.0.battle().score),
        (&other.0.battle().outcome, other.0.battle().score)
    );
}

#[test]
fn turning_renaming_and_reordering_a_battle_changes_nothing() {
    for game in GAMES {
        seeds(12).for_each(|seed| turned_renamed_and_reordered(seed, game, false));
    }
}

#[test]
fn nor_does_it_change_what_the_deputy_does() {
    for game in GAMES {
        seeds(8).for_each(|seed| turned_renamed_and_reordered(seed, game, true));
    }
}

/// The north's troops, and the terrain other than water, with the same again turned round.
fn symmetric(seed: u64, game: &str) -> (Value, Change) {
    let mut scenario = generated(seed, game);
    let grid = serde_json::from_value(scenario["field"]["grid"].clone()).unwrap();
    let change = Change {
        grid,
        quarter_turns: 2,
        rename: opposite_number,
        reversed_terrain: None,
    };
    let is_kept = |item: &Value| {
        item["side"] != "south"
            && !["stream", "river", "ford", "bridge"]
                .iter()
                .any(|kind| item["kind"] == *kind)
    };
    for list in ["/units", "/field/terrain", "/field/objectives"] {
        let items = scenario.pointer_mut(list).unwrap().as_array_mut().unwrap();
        items.retain(is_kept);
        if list == "/units" {
            // So that no two are set down in one place.
            items.retain(|unit| {
                unit["start"]["at"][1].as_i64().unwrap() + 400 < change.grid.depth / 2
            });
        }
        let copies: Vec<Value> = items
            .iter()
            .rev()
            .map(|item| change.value("", item))
            .collect();
        items.extend(copies);
    }
    let terrain = scenario["field"]["terrain"].as_array().unwrap().len();
    (
        scenario,
        Change {
            reversed_terrain: Some(terrain),
            ..change
        },
    )
}

/// Under `pike` one side has the first half of every turn, as its source says.
const SIMULTANEOUS: [&str; 4] = ["rifle", "rifle squares", "rifle hexes", "ladder hexes"];

#[test]
fn a_symmetric_battle_with_the_same_luck_stays_symmetric_until_a_toss_parts_the_sides() {
    let mut rounds = 0;
    for (game, seed) in SIMULTANEOUS
        .into_iter()
        .flat_map(|game| seeds(12).map(move |seed| (game, seed)))
    {
        let (scenario, change) = symmetric(seed, game);
        let (mut table, mut rng) = (set_out(scenario), rng(seed));
        while table.0.battle().outcome.is_none() {
            let [north, south] = ["north", "south"].map(|side| table.0.view(Some(id(side))));
            if seed % 2 == 0 {
                table.order("north", &draft(&north).unwrap());
                table.order("south", &draft(&south).unwrap());
            } else {
                for (unit, orders) in table
                    .order("north", &generate::orders(&mut rng, &north, 60))
                    .orders
                {
                    table
                        .0
                        .table
                        .current_mut()
                        .battle
                        .order(change.id(unit), change.orders(&orders))
                        .unwrap();
                }
            }
            // A unit and its opposite number roll the same dice.
            let events = table.play(&mut Relabelled(Digest::of(format!("{rounds}")), |word| {
                word.replace("red", "blue")
            }));
            rounds += 1;
            if let Some(difference) =
                change.difference(&table.0.battle(), &table.0.battle(), [&events; 2])
            {
                let was_tossed = events
                    .iter()
                    .any(|event| matches!(event, Event::Tossed { .. }));
                assert!(was_tossed, "{game}, seed {seed}: {difference}");
                break;
            }
        }
    }
    assert!(rounds > 300, "only {rounds} rounds were compared");
}

#[test]
fn symmetric_battles_come_out_even() {
    for game in SIMULTANEOUS {
        let scenario: Scenario = serde_json::from_value(symmetric(1, game).0).unwrap();
        let [north, south] = simulate(scenario, 200, Digest::of(game), || {})
            .unwrap()
            .wins;
        // Three and a half standard deviations of a fair coin.
        let allowed = 3.5 * f64::from(north + south).sqrt();
        assert!(
            north + south >= 60 && f64::from(north.abs_diff(south)) <= allowed,
            "{game}: {north} to {south}"
        );
    }
}
