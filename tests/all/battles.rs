//! Seeded random whole battles, checked against what must always be so. Other tests borrow the
//! seeds, the loop that plays a battle, and the checks.

mod invariants;

use std::ops::Range;

use galloper::dice::Digest;
use galloper::engine::{Battle, Unit};
use galloper::geometry::Segment;
use galloper::model::{Event, Movement};
use galloper::orders::Pace;
use galloper::scenario::{Formation, Kind, Shape, Terrain};

pub use self::invariants::check_invariants;
use crate::generate::{self, Draft, GAMES, rng};
use crate::host::any_orders;
use crate::table::{Table, id};

/// Lengths are in hundredths of an inch.
const PER_INCH: f64 = 100.0;
/// How far from the middle of a bridge a unit may cross the river.
const BRIDGE_REACH: i64 = 175;

/// `GALLOPER_SEEDS=0..2000` makes a longer search of any seeded test, and `7..8` repeats one seed.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("GALLOPER_SEEDS") else {
        return 0..usual;
    };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// Each of `GAMES` with each of `seeds(usual)`.
pub fn games_and_seeds(usual: u64) -> impl Iterator<Item = (&'static str, u64)> {
    GAMES
        .into_iter()
        .flat_map(move |game| seeds(usual).map(move |seed| (game, seed)))
}

/// Plays to the end, with `sides` giving random orders in that order. `watch` is shown each round:
/// the battle before it, its events, and the table after.
pub fn fight(
    draft: &Draft,
    seed: u64,
    sides: [&str; 2],
    mut watch: impl FnMut(&Battle, &[Event], &Table),
) -> Battle {
    let mut table = Table::new(&draft.text());
    for round in 0..=2 * table.0.battle().settings.turns {
        if table.0.battle().outcome.is_some() {
            return table.0.battle().clone();
        }
        let percent = if round == 0 { 100 } else { 30 };
        for side in sides {
            // Each side has its own numbers, so that it does not matter which goes first.
            let side_bit = if side == "north" { 1 } else { 0 };
            let mut rng = rng(seed << 20 | u64::from(round) << 1 | side_bit);
            let orders = any_orders(&mut rng, &table.0.view(Some(id(side))), percent);
            table.order(side, &orders);
        }
        let before = table.0.battle().clone();
        let events = table.play(&mut Digest::of(format!("{seed}/{round}")));
        watch(&before, &events, &table);
    }
    panic!("battle {seed} did not end");
}

fn length(movement: &Movement) -> f64 {
    let legs = movement.path.array_windows();
    legs.map(|[from, to]| ((to.x - from.x) as f64).hypot((to.y - from.y) as f64))
        .sum()
}

fn moves_of<'a>(unit: &Unit, events: &'a [Event]) -> Vec<&'a Movement> {
    let own_move = |event: &'a Event| match event {
        Event::Moved(movement) if movement.unit == unit.id() => Some(movement),
        _ => None,
    };
    events.iter().filter_map(own_move).collect()
}

/// How far a unit may go in a turn at that pace, under `rifle`.
fn rifle_allowance(unit: &Unit, pace: Option<Pace>) -> f64 {
    let road_bonus = if unit.piece.formation == Formation::Column {
        1.0
    } else {
        0.0
    };
    let inches = match (unit.kind(), pace) {
        (Kind::Artillery, _) | (_, Some(Pace::Trot)) => 8.0,
        (Kind::Cavalry, Some(Pace::Charge)) => 16.0,
        (_, Some(Pace::Gallop)) => 12.0,
        (_, Some(Pace::Walk)) => 4.0,
        (_, Some(Pace::March)) => 3.0 + road_bonus,
        (_, Some(Pace::QuickMarch)) => 4.0 + road_bonus,
        (_, Some(Pace::ColumnMarch)) => 5.0 + road_bonus,
        (_, Some(Pace::Charge)) => 6.0 + road_bonus,
        _ => panic!("{} has no allowance at {pace:?}", unit.id()),
    };
    inches * PER_INCH
}

fn check_rifle_moves(before: &Battle, events: &[Event], after: &Battle, seed: u64) {
    for unit in &before.units {
        let moves = moves_of(unit, events);
        let gone: f64 = moves.iter().map(|movement| length(movement)).sum();
        let allowances = moves
            .iter()
            .map(|movement| rifle_allowance(unit, movement.pace));
        let allowance = allowances.fold(0.0, f64::max);
        // Each turning point is rounded to a hundredth.
        let slack: f64 = moves
            .iter()
            .map(|movement| movement.path.len() as f64 - 2.0)
            .sum();
        assert!(
            gone <= allowance + slack,
            "seed {seed}: {} went {gone}: {moves:?}",
            unit.id()
        );
        for movement in moves {
            let arc = match (unit.kind(), movement.pace) {
                (Kind::Cavalry, Some(Pace::Trot)) => 60,
                (Kind::Cavalry, Some(Pace::Gallop | Pace::Charge)) => 30,
                _ => 180,
            };
            assert!(
                unit.piece.pose.facing.angle_to(movement.facing) <= arc,
                "seed {seed}: {} turned too far: {movement:?}",
                unit.id()
            );
            check_rivers_are_crossed_by_bridges(after, movement, seed);
        }
    }
}

fn check_rivers_are_crossed_by_bridges(battle: &Battle, movement: &Movement, seed: u64) {
    let field = &battle.field;
    for (_, river) in field.lines(|kind| kind == Terrain::River) {
        for &[from, to] in movement.path.array_windows() {
            for at in river.crossings(Segment::new(from, to)) {
                let is_bridged = field.terrain.iter().any(|feature| match feature.shape {
                    Shape::At(bridge) => bridge.distance(at) <= BRIDGE_REACH,
                    _ => false,
                });
                assert!(
                    is_bridged,
                    "seed {seed}: {} swam the river at {at}",
                    movement.unit
                );
            }
        }
    }
}

fn count_losses(events: &[Event]) -> usize {
    events
        .iter()
        .filter(|event| matches!(event, Event::Lost { .. }))
        .count()
}

#[test]
fn random_rifle_battles_keep_the_invariants_and_end() {
    let mut melees = 0;
    let mut losses = 0;
    for seed in seeds(60) {
        let draft = generate::scenario(&mut rng(seed), "rifle", 8, 20);
        fight(&draft, seed, ["north", "south"], |before, events, table| {
            check_invariants(before, events, table.0.battle(), seed);
            check_rifle_moves(before, events, table.0.battle(), seed);
            melees += events
                .iter()
                .filter(|event| matches!(event, Event::Fought { .. }))
                .count();
            losses += count_losses(events);
        });
    }
    assert!(
        melees > 20 && losses > 500,
        "the battles were too quiet to test anything: {melees} melees, {losses} losses"
    );
}

#[test]
fn the_result_does_not_depend_on_who_is_listed_or_submits_first() {
    // In `pike` the side that is listed first has the first half of each turn, by rule.
    let games: Vec<&str> = GAMES.into_iter().filter(|game| *game != "pike").collect();
    for seed in seeds(40) {
        let game = games[seed as usize % games.len()];
        let mut draft = generate::scenario(&mut rng(seed), game, 8, 15);
        let one = fight(&draft, seed, ["north", "south"], |_, _, _| {});
        draft.sides.reverse();
        draft.units.reverse();
        let other = fight(&draft, seed, ["south", "north"], |_, _, _| {});
        assert!(one.units == other.units, "seed {seed}");
        let north_score = |battle: &Battle| battle.score[battle.settings.index_of(id("north"))];
        assert_eq!(north_score(&one), north_score(&other), "seed {seed}");
        assert_eq!(
            one.outcome.unwrap().winner,
            other.outcome.unwrap().winner,
            "seed {seed}"
        );
    }
}

/// In inches under `pike`, and otherwise in cells.
fn distance_moved(game: &str, movement: &Movement) -> f64 {
    if game == "pike" {
        length(movement) / PER_INCH
    } else {
        movement.path.len() as f64 - 1.0
    }
}

/// In inches under `pike`, and otherwise in cells, with any road bonus.
fn longest_move(game: &str, kind: Kind) -> f64 {
    match (game, kind) {
        ("pike", Kind::Infantry) => 6.05,
        ("pike", Kind::Cavalry | Kind::Leader) => 12.05,
        ("pike", Kind::Artillery) => 2.05,
        (_, Kind::Leader) => 0.0,
        (_, Kind::Cavalry) => 5.0,
        ("ladder hexes", _) => 3.0,
        _ => 2.0,
    }
}

#[test]
fn random_battles_on_boards_and_under_the_other_rules_keep_the_invariants_and_end() {
    for game in GAMES.into_iter().filter(|game| *game != "rifle") {
        let mut losses = 0;
        for seed in seeds(30) {
            let draft = generate::scenario(&mut rng(seed), game, 8, 15);
            fight(&draft, seed, ["north", "south"], |before, events, table| {
                check_invariants(before, events, table.0.battle(), seed);
                losses += count_losses(events);
                for unit in &before.units {
                    let moves = moves_of(unit, events);
                    let gone: f64 = moves
                        .iter()
                        .map(|movement| distance_moved(game, movement))
                        .sum();
                    assert!(
                        gone <= longest_move(game, unit.kind()),
                        "{game}, seed {seed}: {} went {gone}",
                        unit.id()
                    );
                }
            });
        }
        assert!(losses > 100, "{game} was too quiet to test anything");
    }
}
