//! What a read-back foresees is what happens, so long as the enemy stands still.

use std::collections::BTreeMap;

use galloper::dice::{Dice, Digest};
use galloper::engine::Battle;
use galloper::model::{Event, Phase, Status};
use galloper::rules::forecast;

use crate::battles::seeds;
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::table::{Table, id};

/// The battle once all the moves in `events` are made. `None` if fire or fog, which a
/// forecast cannot know, changed the table before that.
fn after_the_moves(mut battle: Battle, events: &[Event]) -> Option<Battle> {
    let last_moves = events.iter().rposition(|event| {
        matches!(event, Event::Phase(Phase::CounterMoves))
            || matches!(event, Event::Phase(Phase::OfSide(_, name)) if *name == "moves")
    })?;
    let end = last_moves
        + 1
        + events[last_moves + 1..]
            .iter()
            .position(|event| matches!(event, Event::Phase(_)))?;
    for event in &events[..end] {
        if matches!(
            event,
            Event::Lost { .. }
                | Event::Removed { .. }
                | Event::Sighted { .. }
                | Event::Vanished { .. }
        ) {
            return None;
        }
        battle.apply(event).unwrap();
    }
    Some(battle)
}

/// Dice with which fire misses when it can.
struct Harmless;

impl Dice for Harmless {
    fn roll(&mut self, _: &str, count: usize, _: u8) -> Vec<u8> {
        vec![1; count]
    }
}

/// Plays the rest of the turn on a copy, with the enemy of `side` standing still. Returns how many units were compared.
fn compare(table: &Table, side: &str, context: &str) -> usize {
    let mut trial = Table(table.0.clone());
    let enemies: Vec<_> = trial
        .0
        .battle()
        .units
        .iter()
        .filter(|unit| unit.side() != id(side))
        .map(|unit| unit.id())
        .collect();
    for enemy in enemies {
        let battle = &mut trial.0.table.current_mut().battle;
        battle.order(enemy, Default::default());
        // Nor does R12 make it deploy.
        let number = battle.find(enemy).unwrap();
        let unit = &mut battle.units[number];
        for activity in [&mut unit.last, &mut unit.now] {
            activity.markers.retain(|marker| marker.name != "checked");
        }
    }
    // No forecast can allow for an enemy who is hidden, so those leave the table.
    let view = trial.0.view(Some(id(side)));
    for unit in &mut trial.0.table.current_mut().battle.units {
        if view.pieces().all(|piece| piece.id() != unit.id()) {
            unit.piece.status = Status::Withdrawn;
        }
    }
    let before = trial.0.battle().clone();
    let forecasts = forecast(&view, &BTreeMap::new()).unwrap();
    let mut events = trial.play(&mut Harmless);
    if trial.0.battle().track.is_midway() {
        events.extend(trial.play(&mut Harmless));
    }

    let Some(after) = after_the_moves(before, &events) else {
        return 0;
    };
    for forecast in &forecasts {
        let unit = after.unit(forecast.after.id()).unwrap();
        assert_eq!(
            forecast.after, unit.piece,
            "{context}\nforeseen {:?}\nplayed {events:?}",
            forecast.events
        );
        let shot_at = events
            .iter()
            .filter_map(Event::shot)
            .find(|(firer, _)| *firer == unit.id());
        let is_first_half_over = view.track.is_midway()
            && view.settings.rules.as_str() == "pike"
            && !unit.now.moves_second;
        if let Some((_, target)) = shot_at.filter(|_| !is_first_half_over) {
            assert_eq!(
                forecast.fire.target(),
                Some(target),
                "{context}: {} foresaw {:?}\n{:?}\n{events:?}",
                unit.id(),
                forecast.fire,
                forecast.events
            );
        }
    }
    forecasts.len()
}

#[test]
fn the_forecast_is_the_real_move_against_a_standing_enemy_in_every_rule_set_and_mode() {
    for (game, mode) in GAMES
        .into_iter()
        .flat_map(|game| ["sealed", "live"].map(|mode| (game, mode)))
    {
        let (mut compared, mut midway, mut fogged) = (0, 0, 0);
        for seed in seeds(6) {
            let text = generate::scenario(&mut rng(seed), game, 6, 8).text();
            let text = text
                .replace("\"sealed\"", "\"live\"")
                .replace("\"live\"", &format!("\"{mode}\""));
            let mut table = Table::new(&format!("{}{text}", if seed % 3 == 2 { FOG } else { "" }));
            let mut rng = rng(seed);
            for round in 0.. {
                if table.0.battle().outcome.is_some() {
                    break;
                }
                for side in ["north", "south"] {
                    let orders = generate::orders(&mut rng, &table.0.view(Some(id(side))), 50);
                    table.order(side, &orders);
                }
                for side in ["north", "south"] {
                    let count = compare(
                        &table,
                        side,
                        &format!("{game}, {mode}, seed {seed}, round {round}"),
                    );
                    compared += count;
                    fogged += if table.0.battle().has_fog { count } else { 0 };
                    midway += if table.0.battle().track.is_midway() {
                        count
                    } else {
                        0
                    };
                }
                table.play(&mut Digest::of(format!("{seed}/{round}")));
            }
        }
        assert!(fogged > 30, "{game}, {mode}: {fogged} under fog");
        assert!(
            compared > 150 && (mode == "sealed" || midway > 50),
            "{game}, {mode}: {compared}, {midway} midway"
        );
    }
}
