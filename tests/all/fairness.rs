//! Nothing may turn on a unit's name, on the order of a list, or on the compass.

use std::sync::Arc;

use galloper::dice::{Dice, Digest};
use galloper::engine::{Battle, Unit};
use galloper::game::{draft, opening};
use galloper::geometry::{Cell, Facing, Grid, GridKind, INCH, Point, Pose};
use galloper::id::UnitId;
use galloper::model::{Event, Status};
use galloper::orders::Orders;
use galloper::rules::read_scenario;
use galloper::scenario::{Formation, Scenario};
use galloper::simulation::simulate;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::battles::games_and_seeds;
use crate::generate::{self, rng};
use crate::host::FOG;
use crate::table::{Table, id};

/// A way of making one battle into another that should play the same.
#[derive(Clone, Copy)]
struct Transform {
    grid: Grid,
    /// Clockwise.
    quarter_turns: usize,
    rename: fn(&str) -> String,
    /// How much terrain there is, if its list is turned round.
    reversed_terrain: Option<u64>,
}

/// `blue0` to `blue7` become `zulu7` to `zulu0`, and so come after the reds, and in
/// the opposite order. Doing it twice gives the name back.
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

fn from_json<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

impl Transform {
    fn degrees(&self) -> i64 {
        90 * self.quarter_turns as i64
    }

    fn point(&self, mut point: Point) -> Point {
        for turn in 0..self.quarter_turns {
            // Each quarter turn swaps the table's width and depth.
            let depth = if turn % 2 == 0 {
                self.grid.depth
            } else {
                self.grid.width
            };
            point = Point::new(depth - point.y, point.x);
        }
        point
    }

    fn pose(&self, pose: Pose) -> Pose {
        Pose {
            at: self.point(pose.at),
            facing: pose.facing.turned(self.degrees()),
        }
    }

    fn edge(&self, edge: &str) -> &'static str {
        let edges = ["north", "east", "south", "west"];
        let index = edges.iter().position(|known| *known == edge).unwrap();
        edges[(index + self.quarter_turns) % edges.len()]
    }

    fn terrain_index(&self, index: u64) -> u64 {
        self.reversed_terrain
            .map_or(index, |count| count - 1 - index)
    }

    /// Changes a scenario or an order, as the log writes them.
    fn value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => json!((self.rename)(text)),
            Value::Array(items) => match serde_json::from_value::<Point>(value.clone()) {
                Ok(point) => json!(self.point(point)),
                Err(_) => items.iter().map(|item| self.value(item)).collect(),
            },
            Value::Object(fields) if fields.contains_key("cell") => {
                let cell: Cell = from_json(&fields["cell"]);
                json!({ "point": self.point(self.grid.centre(cell)) })
            }
            Value::Object(fields) => fields
                .iter()
                .map(|(key, field)| (key.clone(), self.field(key, field)))
                .collect(),
            _ => value.clone(),
        }
    }

    /// The same, for a value whose meaning may depend on its key.
    fn field(&self, key: &str, value: &Value) -> Value {
        match (key, value) {
            ("facing" | "compass", Value::Number(degrees)) => {
                json!(Facing::from(degrees.as_i64().unwrap() + self.degrees()))
            }
            ("edge", Value::String(edge)) => json!(self.edge(edge)),
            ("feature", Value::Number(index)) => json!(self.terrain_index(index.as_u64().unwrap())),
            ("grid", _) if self.quarter_turns % 2 == 1 => {
                json!(Grid {
                    width: self.grid.depth,
                    depth: self.grid.width,
                    ..self.grid
                })
            }
            ("house", _) => value.clone(),
            _ => self.value(value),
        }
    }

    fn id(&self, unit: UnitId) -> UnitId {
        id(&(self.rename)(unit.as_str()))
    }

    /// Gives the twin of `unit` on `table` the matching orders.
    fn order_twin(&self, table: &mut Table, unit: UnitId, orders: &Orders) {
        let orders: Orders = from_json(&self.value(&json!(orders)));
        let battle = &mut table.0.table.current_mut().battle;
        battle.order(self.id(unit), Arc::new(orders)).unwrap();
    }

    /// The first unit of `one` that `other` does not have just so.
    fn difference(&self, one: AfterRound, other: AfterRound) -> Option<String> {
        for unit in &one.battle.units {
            let twin = other.battle.unit(self.id(unit.id())).unwrap();
            let mut expected = UnitFacts::of(unit);
            expected.pose = self.pose(expected.pose);
            for at in &mut expected.stragglers {
                *at = self.point(*at);
            }
            let found = UnitFacts::of(twin);
            if expected != found {
                return Some(format!(
                    "{} should be {expected:?}, and is {found:?}\n{}\n{}",
                    twin.id(),
                    one.events_of(unit),
                    other.events_of(twin)
                ));
            }
        }
        None
    }
}

/// What must match between a unit and its twin.
#[derive(Debug, PartialEq)]
struct UnitFacts {
    pose: Pose,
    formation: Formation,
    prone: bool,
    present: u32,
    lost: u32,
    status: Status,
    is_pinned: bool,
    stragglers: Vec<Point>,
}

impl UnitFacts {
    fn of(unit: &Unit) -> Self {
        let piece = &unit.piece;
        Self {
            pose: piece.pose,
            formation: piece.formation,
            prone: piece.prone,
            present: piece.present,
            lost: piece.lost,
            status: piece.status,
            is_pinned: unit.is_pinned(),
            stragglers: piece.stragglers.iter().map(|group| group.at).collect(),
        }
    }
}

/// A battle, and the events of the round that it has just played.
#[derive(Clone, Copy)]
struct AfterRound<'a> {
    battle: &'a Battle,
    events: &'a [Event],
}

impl AfterRound<'_> {
    fn events_of(&self, unit: &Unit) -> Value {
        let events = self.events.iter().filter(|event| event.concerns(unit.id()));
        json!(events.collect::<Vec<_>>())
    }
}

/// A round's dice, with each label put into the names that they were first rolled for.
struct RelabelledDice {
    secret: Digest,
    rename: fn(&str) -> String,
}

impl Dice for RelabelledDice {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        let words: Vec<String> = label.split(['/', '-']).map(self.rename).collect();
        self.secret.roll(&words.join("/"), count, sides)
    }
}

/// A random scenario, as the log writes it. On a board each ford is put in the middle of a cell,
/// since a point between two cells is given to one of them by its name.
fn generated(seed: u64, game: &str) -> Value {
    let fog = if seed % 4 == 3 { FOG } else { "" };
    let text = generate::scenario(&mut rng(seed), game, 8, 10).text();
    let scenario = read_scenario(&format!("{fog}{text}"), None).unwrap();
    let mut value = json!(scenario);
    for feature in list_at(&mut value, "/field/terrain") {
        if let Some(at) = feature["shape"].get_mut("at") {
            *at = json!(scenario.field.grid.set_down(from_json(at)));
        }
    }
    value
}

/// The lists in a scenario whose order must not matter.
const LISTS: [&str; 3] = ["/units", "/field/terrain", "/field/objectives"];

fn list_at<'a>(scenario: &'a mut Value, pointer: &str) -> &'a mut Vec<Value> {
    scenario
        .pointer_mut(pointer)
        .unwrap()
        .as_array_mut()
        .unwrap()
}

fn set_out(scenario: &Value) -> Table {
    Table(opening("test", from_json(scenario)).unwrap())
}

fn deputy_orders(table: &mut Table, side: &str) {
    let orders = draft(&table.0.view(Some(id(side)))).unwrap();
    table.order(side, &orders);
}

#[derive(Clone, Copy, PartialEq)]
enum OrderSource {
    Random,
    Deputy,
}

fn assert_plays_the_same_turned_renamed_and_reordered(seed: u64, game: &str, source: OrderSource) {
    let scenario = generated(seed, game);
    let mut one = set_out(&scenario);
    let field = &one.0.battle().field;
    let transform = Transform {
        grid: field.grid,
        quarter_turns: if field.grid.lattice == GridKind::Hexes {
            2
        } else {
            1 + seed as usize % 3
        },
        rename: scrambled,
        reversed_terrain: Some(field.terrain.len() as u64),
    };
    let mut changed = transform.value(&scenario);
    for list in LISTS {
        list_at(&mut changed, list).reverse();
    }
    let mut other = set_out(&changed);
    let mut rng = rng(seed);
    let mut round = 0;
    while one.0.battle().outcome.is_none() {
        for side in ["north", "south"] {
            if source == OrderSource::Deputy {
                deputy_orders(&mut one, side);
                deputy_orders(&mut other, side);
                continue;
            }
            let percent = if round == 0 { 100 } else { 30 };
            let text = generate::orders(&mut rng, &one.0.view(Some(id(side))), percent);
            for (unit, orders) in one.order(side, &text).orders {
                transform.order_twin(&mut other, unit, &orders);
            }
        }
        let secret = Digest::of(format!("{seed}/{round}"));
        let events = one.play(&mut RelabelledDice {
            secret,
            rename: str::to_owned,
        });
        let other_events = other.play(&mut RelabelledDice {
            secret,
            rename: scrambled,
        });
        let original = AfterRound {
            battle: one.0.battle(),
            events: &events,
        };
        let twin = AfterRound {
            battle: other.0.battle(),
            events: &other_events,
        };
        if let Some(difference) = transform.difference(original, twin) {
            panic!("{game}, seed {seed}, round {round}: {difference}");
        }
        round += 1;
    }
    assert_eq!(one.0.battle().outcome, other.0.battle().outcome);
    assert_eq!(one.0.battle().score, other.0.battle().score);
}

#[test]
fn turning_renaming_and_reordering_a_battle_changes_nothing() {
    for (game, seed) in games_and_seeds(12) {
        assert_plays_the_same_turned_renamed_and_reordered(seed, game, OrderSource::Random);
    }
}

#[test]
fn nor_does_it_change_what_the_deputy_does() {
    for (game, seed) in games_and_seeds(8) {
        assert_plays_the_same_turned_renamed_and_reordered(seed, game, OrderSource::Deputy);
    }
}

/// The north's troops, and the terrain other than water, with the same again turned round.
fn symmetric(seed: u64, game: &str) -> (Value, Transform) {
    let mut scenario = generated(seed, game);
    let grid: Grid = from_json(&scenario["field"]["grid"]);
    let mut transform = Transform {
        grid,
        quarter_turns: 2,
        rename: opposite_number,
        reversed_terrain: None,
    };
    let is_water = |item: &Value| {
        ["stream", "river", "ford", "bridge"]
            .iter()
            .any(|kind| item["kind"] == *kind)
    };
    for list in LISTS {
        let items = list_at(&mut scenario, list);
        items.retain(|item| item["side"] != "south" && !is_water(item));
        if list == "/units" {
            // So that no two are set down in one place.
            let limit = grid.depth / 2 - 4 * INCH;
            items.retain(|unit| unit["start"]["at"][1].as_i64().unwrap() < limit);
        }
        let copies: Vec<Value> = items
            .iter()
            .rev()
            .map(|item| transform.value(item))
            .collect();
        items.extend(copies);
    }
    transform.reversed_terrain = Some(list_at(&mut scenario, "/field/terrain").len() as u64);
    (scenario, transform)
}

/// Under `pike` one side has the first half of every turn, as its source says.
const SIMULTANEOUS: [&str; 4] = ["rifle", "rifle squares", "rifle hexes", "ladder hexes"];

#[test]
fn a_symmetric_battle_with_the_same_luck_stays_symmetric_until_a_toss_parts_the_sides() {
    let mut rounds = 0;
    for (game, seed) in games_and_seeds(12).filter(|(game, _)| SIMULTANEOUS.contains(game)) {
        let (scenario, transform) = symmetric(seed, game);
        let mut table = set_out(&scenario);
        let mut rng = rng(seed);
        while table.0.battle().outcome.is_none() {
            let [north, south] = ["north", "south"].map(|side| table.0.view(Some(id(side))));
            if seed % 2 == 0 {
                table.order("north", &draft(&north).unwrap());
                table.order("south", &draft(&south).unwrap());
            } else {
                let text = generate::orders(&mut rng, &north, 60);
                for (unit, orders) in table.order("north", &text).orders {
                    transform.order_twin(&mut table, unit, &orders);
                }
            }
            // A unit and its opposite number roll the same dice.
            let events = table.play(&mut RelabelledDice {
                secret: Digest::of(format!("{rounds}")),
                rename: |word| word.replace("red", "blue"),
            });
            rounds += 1;
            let after = AfterRound {
                battle: table.0.battle(),
                events: &events,
            };
            if let Some(difference) = transform.difference(after, after) {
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
        let (scenario, _) = symmetric(1, game);
        let scenario: Scenario = from_json(&scenario);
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
