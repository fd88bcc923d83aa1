//! Seeded random whole battles, checked against what must always be so.

use galloper::dice::Digest;
use galloper::engine::{Battle, Unit};
use galloper::model::{Event, Movement};
use galloper::orders::Pace;
use galloper::scenario::{Formation, Kind, Shape, Terrain};

use crate::generate::{self, Draft};
use crate::table::{Table, id};

/// `GALLOPER_SEEDS=0..2000` makes a longer search of any seeded test, and `7..8` repeats one seed.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("GALLOPER_SEEDS") else {
        return 0..usual;
    };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// Plays to the end, showing `watch` each round: the battle before it, its events, and the battle after.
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
        for side in sides {
            let mut rng =
                generate::rng(seed << 20 | u64::from(round) << 1 | u64::from(side == "north"));
            let orders = generate::orders(
                &mut rng,
                &table.0.view(Some(id(side))),
                if round == 0 { 100 } else { 30 },
            );
            table.order(side, &orders);
        }
        let before = table.0.battle().clone();
        let events = table.play(&mut Digest::of(format!("{seed}/{round}")));
        watch(&before, &events, &table);
    }
    panic!("battle {seed} did not end");
}

/// How deeply two units' ground overlaps, worked out in floats and without the library's geometry.
fn overlap(a: &Unit, b: &Unit) -> f64 {
    let axes = |unit: &Unit| {
        let (sin, cos) = (unit.piece.pose.facing.degrees() as f64)
            .to_radians()
            .sin_cos();
        [(cos, sin), (sin, -cos)]
    };
    let shadow = |unit: &Unit, axis: (f64, f64)| {
        let ([right, ahead], block) = (
            axes(unit).map(|own| own.0 * axis.0 + own.1 * axis.1),
            unit.piece.block(),
        );
        let centre = unit.piece.pose.at.x as f64 * axis.0 + unit.piece.pose.at.y as f64 * axis.1
            - ahead * block.depth as f64 / 2.0;
        (
            centre,
            (right.abs() * block.width as f64 + ahead.abs() * block.depth as f64) / 2.0,
        )
    };
    let depths = axes(a)
        .into_iter()
        .chain(axes(b))
        .map(|axis| (shadow(a, axis), shadow(b, axis)));
    depths
        .map(|(a, b)| a.1 + b.1 - (a.0 - b.0).abs())
        .fold(f64::MAX, f64::min)
}

fn length(movement: &Movement) -> f64 {
    movement
        .path
        .windows(2)
        .map(|leg| ((leg[1].x - leg[0].x) as f64).hypot((leg[1].y - leg[0].y) as f64))
        .sum()
}

fn check_rifle_moves(before: &Battle, events: &[Event], after: &Battle, seed: u64) {
    for unit in &before.units {
        let moves: Vec<&Movement> = events
            .iter()
            .filter_map(|event| {
                if let Event::Moved(movement) = event {
                    Some(movement)
                } else {
                    None
                }
            })
            .filter(|movement| movement.unit == unit.id())
            .collect();
        let allowance = |movement: &&Movement| match (unit.kind(), movement.pace) {
            (Kind::Artillery, _) | (_, Some(Pace::Trot)) => 800.0,
            (Kind::Cavalry, Some(Pace::Charge)) => 1600.0,
            (_, Some(Pace::Gallop)) => 1200.0,
            (_, Some(Pace::Walk)) => 400.0,
            (_, pace) => {
                let road = if unit.piece.formation == Formation::Column {
                    100.0
                } else {
                    0.0
                };
                road + [
                    (Pace::March, 300.0),
                    (Pace::QuickMarch, 400.0),
                    (Pace::ColumnMarch, 500.0),
                    (Pace::Charge, 600.0),
                ]
                .iter()
                .find(|(known, _)| Some(*known) == pace)
                .unwrap()
                .1
            }
        };
        let gone: f64 = moves.iter().map(|movement| length(movement)).sum();
        // Each turning point is rounded to a hundredth.
        let slack = moves
            .iter()
            .map(|movement| movement.path.len() as f64 - 2.0)
            .sum::<f64>();
        assert!(
            gone <= moves.iter().map(allowance).fold(0.0, f64::max) + slack,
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
            for (_, river) in after.field.lines(|kind| kind == Terrain::River) {
                for at in movement.path.windows(2).flat_map(|leg| {
                    river.crossings(galloper::geometry::Segment::new(leg[0], leg[1]))
                }) {
                    let is_bridged = after
                        .field
                        .terrain
                        .iter()
                        .any(|feature| matches!(feature.shape, Shape::At(bridge) if bridge.distance(at) <= 175));
                    assert!(
                        is_bridged,
                        "seed {seed}: {} swam the river at {at}",
                        unit.id()
                    );
                }
            }
        }
    }
}

pub fn check_invariants(before: &Battle, events: &[Event], after: &Battle, seed: u64) {
    let mut replayed = before.clone();
    let stored: Vec<Event> = serde_json::from_str(&serde_json::to_string(events).unwrap()).unwrap();
    stored
        .iter()
        .for_each(|event| replayed.apply(event).unwrap());
    assert!(
        replayed == *after,
        "seed {seed}: replay differs from the live state"
    );
    for (number, unit) in after.units.iter().enumerate() {
        let apart: u32 = unit
            .piece
            .stragglers
            .iter()
            .map(|group| group.figures)
            .sum();
        assert_eq!(
            unit.piece.present + apart + unit.piece.lost,
            unit.piece.spec.figures,
            "seed {seed}: {} has not kept its figures",
            unit.id()
        );
        assert!(
            unit.piece.survivors() > 0 || unit.piece.status.is_gone(),
            "seed {seed}: {} plays on with nobody",
            unit.id()
        );
        if unit.kind() == Kind::Leader {
            assert!(
                unit.piece.lost == 0 && !unit.is_pinned(),
                "seed {seed}: a leader was attacked"
            );
            continue;
        }
        let grid = after.field.grid;
        if grid.is_board() && unit.stands() {
            assert_eq!(
                grid.snap(unit.piece.pose.at),
                unit.piece.pose.at,
                "seed {seed}: {} is between cells",
                unit.id()
            );
            assert!(
                after.units[..number]
                    .iter()
                    .all(|other| !other.stands() || other.piece.pose.at != unit.piece.pose.at),
                "seed {seed}: {} shares a cell after {events:?}",
                unit.id()
            );
            continue;
        }
        assert!(
            grid.bounds().contains(unit.piece.pose.at),
            "seed {seed}: {} is off the table",
            unit.id()
        );
        if !unit.stands() {
            continue;
        }
        let story = |other: &Unit| {
            let both = [Some(unit.id()), Some(other.id())];
            events
                .iter()
                .filter(|event| both.contains(&event.unit()))
                .collect::<Vec<_>>()
        };
        if let Some(fault) = footing_fault(after, unit) {
            let was_set_down_so = footing_fault(before, before.unit(unit.id()).unwrap()).is_some();
            assert!(
                was_set_down_so,
                "seed {seed}: {} {fault} after {:?}",
                unit.id(),
                story(unit)
            );
        }
        for other in after.units[..number]
            .iter()
            .filter(|other| other.stands() && other.kind() != Kind::Leader)
        {
            // R3: formed troops may be part of the way through open order, but only if they could not get clear.
            let was_under_way = |unit: &Unit| {
                before.unit(unit.id()).unwrap().command.has_move_to_make()
                    || !unit.command.orders.counters.is_empty()
            };
            let were_mingled = overlap(
                before.unit(unit.id()).unwrap(),
                before.unit(other.id()).unwrap(),
            ) > 0.0;
            let is_passing = unit.piece.formation.is_open() != other.piece.formation.is_open()
                && (was_under_way(unit) || was_under_way(other));
            assert!(
                overlap(unit, other) <= 5.0
                    || (unit.side() == other.side()
                        && (is_passing
                            || (were_mingled
                                && unit.piece.formation.is_open()
                                    != other.piece.formation.is_open()))),
                "seed {seed}: {} overlaps {} after {:?}",
                unit.id(),
                other.id(),
                story(other)
            );
        }
    }
    for unit in before
        .units
        .iter()
        .filter(|unit| unit.piece.formation == Formation::Unlimbered && !unit.stands())
    {
        let now = after.unit(unit.id()).unwrap();
        assert!(
            now.stands() || now.piece.pose == unit.piece.pose,
            "seed {seed}: the gunners of {} carried their guns off",
            unit.id()
        );
    }
}

/// R18: bases stay on the table, and out of a river but for its crossings.
fn footing_fault(battle: &Battle, unit: &Unit) -> Option<String> {
    let (field, block) = (&battle.field, unit.piece.block());
    if !unit.stands() {
        return None;
    }
    if !block
        .corners
        .iter()
        .all(|&corner| field.grid.bounds().grown(2).contains(corner))
    {
        return Some(format!("hangs off the table at {:?}", block.corners));
    }
    // Under `pike` a unit cannot form column, and is three bases wide on a bridge.
    let gap = match battle.settings.rules.as_str() {
        "pike" if battle.settings.house["terrain"] == false => return None,
        "pike" => 310,
        _ => 160,
    };
    let rivers = field
        .lines(|kind| kind == Terrain::River)
        .flat_map(|(_, river)| river.legs());
    let mut water = rivers.flat_map(|leg| leg.samples(20));
    let under = water.find(|&at| {
        block.contains(at)
            && field
                .crossings()
                .all(|crossing| crossing.distance(at) > gap)
    });
    under.map(|at| format!("stands in the river at {at}"))
}

#[test]
fn random_rifle_battles_keep_the_invariants_and_end() {
    let (mut melees, mut losses) = (0, 0);
    for seed in seeds(60) {
        let draft = generate::scenario(&mut generate::rng(seed), "rifle", 8, 20);
        fight(&draft, seed, ["north", "south"], |before, events, table| {
            check_invariants(before, events, &table.0.battle(), seed);
            check_rifle_moves(before, events, &table.0.battle(), seed);
            melees += events
                .iter()
                .filter(|event| matches!(event, Event::Fought { .. }))
                .count();
            losses += events
                .iter()
                .filter(|event| matches!(event, Event::Lost { .. }))
                .count();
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
    for seed in seeds(40) {
        let mut draft = generate::scenario(
            &mut generate::rng(seed),
            generate::GAMES[seed as usize % 4],
            8,
            15,
        );
        let one = fight(&draft, seed, ["north", "south"], |_, _, _| {});
        draft.sides.reverse();
        draft.units.reverse();
        let other = fight(&draft, seed, ["south", "north"], |_, _, _| {});
        assert!(one.units == other.units, "seed {seed}");
        assert_eq!(
            (one.outcome.unwrap().winner, one.score[0]),
            (other.outcome.unwrap().winner, other.score[1]),
            "seed {seed}"
        );
    }
}

#[test]
fn random_battles_on_boards_and_under_the_other_rules_keep_the_invariants_and_end() {
    for game in &generate::GAMES[1..] {
        let mut losses = 0;
        for seed in seeds(30) {
            fight(
                &generate::scenario(&mut generate::rng(seed), game, 8, 15),
                seed,
                ["north", "south"],
                |before, events, table| {
                    check_invariants(before, events, &table.0.battle(), seed);
                    losses += events
                        .iter()
                        .filter(|event| matches!(event, Event::Lost { .. }))
                        .count();
                    for unit in &before.units {
                        let moves = events.iter().filter_map(|event| {
                            if let Event::Moved(movement) = event {
                                Some(movement)
                            } else {
                                None
                            }
                        });
                        let gone: f64 = moves
                            .filter(|movement| movement.unit == unit.id())
                            .map(|movement| {
                                if *game == "pike" {
                                    length(movement) / 100.0
                                } else {
                                    movement.path.len() as f64 - 1.0
                                }
                            })
                            .sum();
                        // Infantry, cavalry, guns and leaders: inches in `pike`, and otherwise cells, with any road bonus.
                        let most = match &game[..4] {
                            "pike" => [6.05, 12.05, 2.05, 12.05],
                            "ladd" => [3.0, 5.0, 3.0, 0.0],
                            _ => [2.0, 5.0, 2.0, 0.0],
                        };
                        assert!(
                            gone <= most[unit.kind() as usize],
                            "{game}, seed {seed}: {} went {gone}",
                            unit.id()
                        );
                    }
                },
            );
        }
        assert!(losses > 100, "{game} was too quiet to test anything");
    }
}
