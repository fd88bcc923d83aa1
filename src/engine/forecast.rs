//! Foresees a commander's orders by playing them out with the real rules, against an enemy who stands still.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::battle::{Battle, Unit};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::{Half, Rules, deployment};
use crate::dice::Digest;
use crate::id::UnitId;
use crate::model::{Event, Status};
use crate::orders::{Allegiance, Orders};
use crate::view::{FireForecast, Forecast, View};

/// The most turns that are played out to see when a move ends.
const HORIZON: u32 = 30;
/// The most moves that are, besides two for each unit. An army of twenty never runs out.
const EFFORT: usize = 600;

/// Plays the rest of the turn in hand, and says what it comes to for each of `units`.
pub fn this_turn(play: &mut Play, rules: &dyn Rules, units: &[usize]) -> Vec<Forecast> {
    let mut prospects = BTreeMap::new();
    if play.battle.track.is_deploying() {
        deployment::place(play, rules);
        prospects.extend(units.iter().map(|&unit| (unit, FireForecast::Silent)));
    } else {
        if !play.battle.track.is_midway() {
            prospects.extend(rules.foresee(play, Half::First));
        }
        prospects.extend(rules.foresee(play, Half::Second));
    }
    let mut deeds: BTreeMap<Option<UnitId>, Vec<Event>> = BTreeMap::new();
    for event in std::mem::take(&mut play.events) {
        deeds.entry(event.subject()).or_default().push(event);
    }
    let index = SpatialIndex::of(&play.battle);
    let sight = rules.sight(&play.battle, &index);
    let forecast = |&number: &usize| {
        let unit = &play.battle.units[number];
        let defence =
            play.battle.opponents_of(unit).into_iter().find_map(|enemy| match rules.prospect(&sight, enemy) {
                FireForecast::Fires { target, shots, .. } if target == unit.id() => {
                    Some((play.battle.units[enemy].id(), shots))
                }
                _ => None,
            });
        Forecast {
            after: unit.piece.clone(),
            defence,
            events: deeds.remove(&Some(unit.id())).unwrap_or_default(),
            onward: Vec::new(),
            turns: unit.command.plain_steps().is_empty().then_some(1),
            more_than: None,
            snags: Vec::new(),
            prospect: prospects.remove(&number).unwrap_or_else(|| rules.prospect(&sight, number)),
        }
    };
    units.iter().map(forecast).collect()
}

/// One for each of the seat's units on the table, in the view's order, once `fresh` have replaced their orders.
pub fn forecast(rules: &dyn Rules, view: &View, fresh: &BTreeMap<UnitId, Orders>) -> Vec<Forecast> {
    let mut no_dice = Digest::default();
    let mut play = Play::new(Battle::imagined(view), &mut no_dice);
    for (unit, orders) in fresh {
        play.battle.order(*unit, Arc::new(orders.clone()));
    }
    let mine = view.pieces().filter(|piece| view.allegiance_of(piece) == Allegiance::Mine && !piece.status.is_gone());
    let mine: Vec<usize> = mine.filter_map(|piece| play.battle.find(piece.id())).collect();
    let mut forecasts: Vec<(usize, Forecast)> = mine.iter().copied().zip(this_turn(&mut play, rules, &mine)).collect();
    // Nobody can say when an `if` order will be true, so later turns follow the plain orders alone.
    for unit in &mut play.battle.units {
        let command = &mut unit.command;
        if !command.orders.counters.is_empty() {
            Arc::make_mut(&mut command.orders).counters.clear();
            command.counter = None;
        }
    }
    let is_going = |unit: &Unit| {
        (unit.stands() || unit.piece.status == Status::Waiting)
            && !unit.is_pinned()
            && !unit.command.plain_steps().is_empty()
    };
    let mut effort = EFFORT + 2 * forecasts.len();
    let last_turn = HORIZON.min(view.settings.turns.saturating_sub(view.track.turn));
    let is_change = |event: &&Event| {
        matches!(event, Event::Moved(_) | Event::Formed { .. } | Event::Progressed { .. } | Event::Turned { .. })
    };
    let first_turn = forecasts.iter().flat_map(|(_, forecast)| &forecast.events);
    let mut stirring: BTreeSet<UnitId> = first_turn.filter(is_change).filter_map(Event::subject).collect();
    for turns in 2.. {
        let going = play.battle.units.iter().filter(|unit| is_going(unit)).count();
        if going == 0 || going > effort || turns > last_turn {
            let is_under_way = |unit: &Unit| is_going(unit) && (turns <= last_turn || stirring.contains(&unit.id()));
            let unfinished = forecasts.iter_mut().filter(|(number, _)| is_under_way(&play.battle.units[*number]));
            unfinished.for_each(|(_, forecast)| forecast.more_than = Some(turns - 1));
            break;
        }
        effort -= going;
        play.emit(Event::Ended { turn: play.battle.track.turn_in_hand(), score: play.battle.score });
        [Half::First, Half::Second].into_iter().for_each(|half| rules.make_moves(&mut play, half));
        let mut paths: BTreeMap<UnitId, Vec<_>> = BTreeMap::new();
        let mut snags = BTreeMap::new();
        stirring = play.events.iter().filter(is_change).filter_map(Event::subject).collect();
        for event in play.events.drain(..) {
            match event {
                Event::Moved(movement) => {
                    paths.entry(movement.unit).or_default().extend_from_slice(&movement.path[1..])
                }
                Event::Hindered { unit, by } => {
                    snags.entry(unit).or_insert_with(Vec::new).push(by);
                }
                _ => {}
            }
        }
        for (number, forecast) in forecasts.iter_mut().filter(|(_, forecast)| forecast.turns.is_none()) {
            let unit = &play.battle.units[*number];
            forecast.onward.extend(paths.remove(&unit.id()).unwrap_or_default());
            forecast.note_snags(snags.remove(&unit.id()).unwrap_or_default());
            forecast.turns = unit.command.plain_steps().is_empty().then_some(turns);
        }
        let is_awaited = |unit: &Unit| unit.piece.status == Status::Waiting && is_going(unit);
        if stirring.is_empty() && !play.battle.units.iter().any(is_awaited) {
            break;
        }
    }
    forecasts.into_iter().map(|(_, forecast)| forecast).collect()
}
