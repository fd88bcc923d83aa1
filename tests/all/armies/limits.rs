//! No mission, in any rule set, breaks a limit of its order.

use galloper::dice::Digest;
use galloper::engine::{Battle, Unit};
use galloper::geometry::Segment;
use galloper::model::{Event, Movement};
use galloper::orders::{Limit, Pace};
use galloper::scenario::Shape;

use super::{Drill, FAR_ENEMY, STREAM, targets_of};
use crate::battles::{check_invariants, games_and_seeds};
use crate::generate::{self, rng};
use crate::generate_missions::missions;
use crate::table::{Table, id};

/// Whether a move keeps a limit. `battle` is as it stood just before.
fn keeps_limit(battle: &Battle, unit: &Unit, limit: &Limit, movement: &Movement) -> bool {
    let legs = || {
        movement
            .path
            .array_windows()
            .map(|&[from, to]| Segment::new(from, to))
    };
    let end = *movement.path.last().unwrap();
    match *limit {
        Limit::NoCharge => movement.pace != Some(Pace::Charge),
        Limit::NoCrossing(line) => match &battle.field.terrain[line].shape {
            Shape::Path(line) => legs().all(|leg| line.crossings(leg).is_empty()),
            _ => false,
        },
        Limit::StayIn(area) => {
            let area = &battle.field.terrain[area];
            let start = unit.piece.pose.at;
            area.nearest(end) == end || area.nearest(start) != start
        }
        _ => true,
    }
}

#[test]
fn random_missions_keep_their_limits_and_the_invariants() {
    let mut moves_checked = 0;
    let mut shots_checked = 0;
    for (game, seed) in games_and_seeds(8) {
        let mut rng = rng(seed);
        let text = generate::scenario(&mut rng, game, 8, 14).text();
        let mut table = Table::new(&text.replace("\"live\"", "\"sealed\""));
        for side in ["north", "south"] {
            let orders = missions(&mut rng, &table.0.view(Some(id(side))));
            table.order(side, &orders);
        }
        while table.0.battle().outcome.is_none() {
            let before = table.0.battle().clone();
            let events = table.play(&mut Digest::of(format!("{seed}/{}", before.track.turn)));
            check_invariants(&before, &events, table.0.battle(), seed);
            let mut battle = before;
            for event in &events {
                let actor = event.shot().map(|(firer, _)| firer).or(event.unit());
                if let Some(unit) = actor.and_then(|unit| battle.unit(unit)) {
                    for limit in unit.command.limits() {
                        let context = format!("{game}, seed {seed}: {limit:?}, {event:?}");
                        if let Event::Moved(movement) = event
                            && movement.pace.is_some()
                        {
                            assert!(keeps_limit(&battle, unit, limit, movement), "{context}");
                            moves_checked += 1;
                        }
                        if let (Some((_, target)), Limit::FireWithin(range)) = (event.shot(), limit)
                        {
                            let target = battle.unit(target).unwrap().piece.block();
                            assert!(
                                battle.field.grid.gap(&unit.piece.block(), &target) <= *range,
                                "{context}"
                            );
                            shots_checked += 1;
                        }
                    }
                }
                battle.apply(event).unwrap();
            }
        }
    }
    assert!(
        moves_checked > 200 && shots_checked > 10,
        "{moves_checked}, {shots_checked}"
    );
}

#[test]
fn an_attack_stops_at_a_stream_that_it_must_not_cross() {
    let mut drill = Drill::new(STREAM, &[("bert", "at = [48, 20]"), FAR_ENEMY]);
    drill.order("north", "bert attack rex, but do not cross the stream");
    drill.play(10);
    assert!(
        (2800..=3000).contains(&drill.at("bert").y),
        "{}",
        drill.at("bert")
    );
}

#[test]
fn a_distance_is_kept_both_in_advancing_and_when_the_enemy_comes_on() {
    let mut drill = Drill::new("", &[("hus", "kind = 'cavalry'; at = [48, 30]"), FAR_ENEMY]);
    drill.order("north", "hus attack rex, but keep 40 from enemy infantry");
    for _ in 0..8 {
        drill.play(1);
        assert!(drill.gap("hus", "rex") >= 4000);
    }
    assert!(drill.gap("hus", "rex") < 4300);
    drill.order("south", "rex advance 12; hold fire");
    drill.play(8);
    assert!(drill.gap("hus", "rex") >= 4000);
}

#[test]
fn fire_is_held_until_the_range_that_was_given() {
    let mut drill = Drill::new("", &[("bert", "at = [48, 30]"), ("rex", "at = [48, 50]")]);
    drill.order("north", "bert hold fire until 12");
    drill.order("south", "rex advance 9; hold fire");
    // The gap is 17", 14" and then 11".
    assert!(targets_of("bert", &drill.play(2)).is_empty());
    assert_eq!(targets_of("bert", &drill.play(1)), ["rex"]);
}
