//! What a read-back foresees is what happens, so long as the enemy stands still.

use std::collections::BTreeMap;

use galloper::dice::{Dice, Digest};
use galloper::engine::Battle;
use galloper::model::{Event, Phase, Status};
use galloper::rules::forecast;
use galloper::view::View;

use crate::battles::seeds;
use crate::generate::{self, GAMES, rng};
use crate::host::{FOG, any_orders};
use crate::table::{Table, id};

fn opens_last_moves(event: &Event) -> bool {
    match event {
        Event::Phase(Phase::CounterMoves) => true,
        Event::Phase(Phase::OfSide(_, name)) => *name == "moves",
        _ => false,
    }
}

/// The battle once all the moves in `events` are made. `None` if fire or fog, which a
/// forecast cannot know, changed the table before that.
fn after_the_moves(mut battle: Battle, events: &[Event]) -> Option<Battle> {
    let last_moves = events.iter().rposition(opens_last_moves)?;
    let is_phase = |index: &usize| matches!(events[*index], Event::Phase(_));
    let end = (last_moves + 1..events.len()).find(is_phase)?;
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
pub struct Harmless;

impl Dice for Harmless {
    fn roll(&mut self, _: &str, count: usize, _: u8) -> Vec<u8> {
        vec![1; count]
    }
}

fn halt_enemies(battle: &mut Battle, side: &str) {
    let enemies = battle.units.iter().filter(|unit| unit.side() != id(side));
    let enemies: Vec<_> = enemies.map(|unit| unit.id()).collect();
    for enemy in enemies {
        battle.order(enemy, Default::default());
        // Nor does R12 make it deploy.
        let index = battle.find(enemy).unwrap();
        let unit = &mut battle.units[index];
        for activity in [&mut unit.last, &mut unit.now] {
            activity.markers.retain(|marker| marker.name != "checked");
        }
    }
}

/// No forecast can allow for an enemy who is hidden, so those leave the table.
fn withdraw_hidden_units(battle: &mut Battle, view: &View) {
    for unit in &mut battle.units {
        if view.pieces().all(|piece| piece.id() != unit.id()) {
            unit.piece.status = Status::Withdrawn;
        }
    }
}

/// Plays the rest of the turn on a copy, with the enemy of `side` standing still. Returns how many
/// units were compared with their forecasts.
fn compare(table: &Table, side: &str, context: &str) -> usize {
    let mut trial = Table(table.0.clone());
    halt_enemies(&mut trial.0.table.current_mut().battle, side);
    let view = trial.0.view(Some(id(side)));
    withdraw_hidden_units(&mut trial.0.table.current_mut().battle, &view);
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
        if !is_first_half_over && let Some((_, target)) = shot_at {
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

/// How many forecasts have been compared.
#[derive(Debug, Default)]
struct Coverage {
    all: usize,
    midway: usize,
    under_fog: usize,
}

/// Plays a random battle, and compares both sides' forecasts before every round.
fn compare_through_battle(game: &str, mode: &str, seed: u64, coverage: &mut Coverage) {
    let text = generate::scenario(&mut rng(seed), game, 6, 8).text();
    let setting = |mode: &str| format!("counter_moves = \"{mode}\"");
    let text = text
        .replace(&setting("sealed"), &setting(mode))
        .replace(&setting("live"), &setting(mode));
    assert!(text.contains(&setting(mode)));
    let fog = if seed % 3 == 2 { FOG } else { "" };
    let mut table = Table::new(&format!("{fog}{text}"));
    let mut rng = rng(seed);
    let mut round = 0;
    while table.0.battle().outcome.is_none() {
        for side in ["north", "south"] {
            let orders = any_orders(&mut rng, &table.0.view(Some(id(side))), 50);
            table.order(side, &orders);
        }
        let context = format!("{game}, {mode}, seed {seed}, round {round}");
        for side in ["north", "south"] {
            let count = compare(&table, side, &context);
            coverage.all += count;
            if table.0.battle().has_fog {
                coverage.under_fog += count;
            }
            if table.0.battle().track.is_midway() {
                coverage.midway += count;
            }
        }
        table.play_on_record(&mut Digest::of(format!("{seed}/{round}")));
        round += 1;
    }
}

#[test]
fn the_forecast_is_the_real_move_against_a_standing_enemy_in_every_rule_set_and_mode() {
    for game in GAMES {
        for mode in ["sealed", "live"] {
            let mut coverage = Coverage::default();
            for seed in seeds(6) {
                compare_through_battle(game, mode, seed, &mut coverage);
            }
            let context = format!("{game}, {mode}: {coverage:?}");
            assert!(coverage.under_fog > 30, "{context}");
            assert!(coverage.all > 150, "{context}");
            if mode == "live" {
                assert!(coverage.midway > 50, "{context}");
            }
        }
    }
}
