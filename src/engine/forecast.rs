//! Forecasts a commander's orders by playing them out with the real rules, against an enemy who
//! stands still. Read-backs are made from the result.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::battle::Battle;
use super::contract::{Half, Rules};
use super::deployment;
use super::missions;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Sight;
use super::unit::Unit;
use crate::dice::Digest;
use crate::geometry::{Block, Point};
use crate::id::UnitId;
use crate::model::{Event, Hindrance, Shot, Status};
use crate::orders::{Allegiance, Ending, Orders, Step, Task, Test, current_until};
use crate::scenario::Formation;
use crate::view::{FireForecast, Forecast, View};

/// The most turns that are played out to see when a move ends.
const MAX_TURNS: u32 = 30;
/// The most moves that are played out in later turns. An army of twenty never runs out.
const MOVE_BUDGET: usize = 600;
/// What each unit adds to that budget.
const MOVE_BUDGET_PER_UNIT: usize = 2;

/// One for each of the commander's units in play, in the view's order, once `fresh` have replaced
/// their orders.
pub fn forecast(rules: &dyn Rules, view: &View, fresh: &BTreeMap<UnitId, Orders>) -> Vec<Forecast> {
    let mut no_dice = Digest::default();
    let mut play = Play::new(Battle::imagined(view), &mut no_dice);
    for (unit, orders) in fresh {
        play.battle.order(*unit, Arc::new(orders.clone()));
    }
    let units: Vec<usize> = view
        .pieces()
        .filter(|piece| view.allegiance_of(piece) == Allegiance::Mine && !piece.status.is_gone())
        .filter_map(|piece| play.battle.find(piece.id()))
        .collect();
    let mut forecasts = this_turn(&mut play, rules, &units);
    drop_if_orders(&mut play.battle);
    let turns_left = view.settings.turns.saturating_sub(view.track.turn);
    add_later_turns(
        &mut play,
        rules,
        &units,
        &mut forecasts,
        turns_left.min(MAX_TURNS),
    );
    forecasts
}

/// Plays the rest of the current turn, and says what it comes to for each of `units`.
pub fn this_turn(play: &mut Play, rules: &dyn Rules, units: &[usize]) -> Vec<Forecast> {
    let mut settled_fire = finish_moves(play, rules, units);
    let posts: Vec<Option<Block>> = units
        .iter()
        .map(|&unit| post_of(&play.battle.units[unit]))
        .collect();
    missions::review(play);
    let mut events_by_unit: BTreeMap<UnitId, Vec<Event>> = BTreeMap::new();
    for event in std::mem::take(&mut play.events) {
        if let Some(unit) = event.subject() {
            events_by_unit.entry(unit).or_default().push(event);
        }
    }
    let index = SpatialIndex::of(&play.battle);
    let sight = rules.sight(&play.battle, &index);
    let mut forecasts = Vec::with_capacity(units.len());
    for (&number, post) in units.iter().zip(posts) {
        let unit = &play.battle.units[number];
        forecasts.push(Forecast {
            post,
            orders_after: unit.command.clone(),
            after: unit.piece.clone(),
            defensive_fire: defensive_fire(rules, &sight, unit),
            events: events_by_unit.remove(&unit.id()).unwrap_or_default(),
            later_path: Vec::new(),
            turns: has_finished_order(unit).then_some(1),
            unfinished_after: None,
            later_hindrances: Vec::new(),
            fire: settled_fire
                .remove(&number)
                .unwrap_or_else(|| rules.forecast_fire(&sight, number)),
        });
    }
    forecasts
}

/// The ground that the unit will cover at the post that its mission sends it to.
fn post_of(unit: &Unit) -> Option<Block> {
    let (_, progress) = unit.command.in_force();
    let goes_for_troops =
        |task: &Task| matches!(task, Task::Attack(attack) if attack.target.is_troops());
    if unit
        .command
        .steps_in_force()
        .iter()
        .find_map(Step::task)
        .is_some_and(goes_for_troops)
    {
        return None;
    }
    let piece = &unit.piece;
    let formation = match progress.resume.unwrap_or(piece.formation) {
        Formation::Limbered => Formation::Unlimbered,
        formation => formation,
    };
    Some(piece.block_as(progress.post?, formation))
}

/// Makes the moves that are left of this turn. Returns the fire that is settled before they end, by
/// unit number.
fn finish_moves(
    play: &mut Play,
    rules: &dyn Rules,
    units: &[usize],
) -> BTreeMap<usize, FireForecast> {
    if play.battle.track.is_deploying() {
        deployment::place_units(play, rules);
        return units
            .iter()
            .map(|&unit| (unit, FireForecast::Silent))
            .collect();
    }
    let mut fire = BTreeMap::new();
    if !play.battle.track.is_midway() {
        fire.extend(rules.foresee(play, Half::First));
    }
    fire.extend(rules.foresee(play, Half::Second));
    fire
}

/// The first enemy in contact with the unit that can fire at it, and the shots.
fn defensive_fire(rules: &dyn Rules, sight: &Sight, unit: &Unit) -> Option<(UnitId, Vec<Shot>)> {
    for enemy in sight.battle.opponents_of(unit) {
        if let FireForecast::Fires { target, shots, .. } = rules.forecast_fire(sight, enemy)
            && target == unit.id()
        {
            return Some((sight.battle.units[enemy].id(), shots));
        }
    }
    None
}

/// Nobody can say when an `if` order will be true, so later turns follow the plain orders alone.
fn drop_if_orders(battle: &mut Battle) {
    for unit in &mut battle.units {
        let command = &mut unit.command;
        if !command.orders.counters.is_empty() {
            Arc::make_mut(&mut command.orders).counters.clear();
            command.counter = None;
        }
    }
}

/// Plays on until every order is finished or stuck, or the turns or the budget run out. There is
/// one of `forecasts` for each of `units`. The turn that they cover already counts as turn 1.
fn add_later_turns(
    play: &mut Play,
    rules: &dyn Rules,
    units: &[usize],
    forecasts: &mut [Forecast],
    max_turns: u32,
) {
    let mut budget = MOVE_BUDGET + MOVE_BUDGET_PER_UNIT * forecasts.len();
    let mut progressing =
        units_making_progress(forecasts.iter().flat_map(|forecast| &forecast.events));
    for turn in 2.. {
        let moves = play
            .battle
            .units
            .iter()
            .filter(|unit| is_under_way(unit))
            .count();
        if turn > max_turns {
            // One that has stopped making progress is stuck, and would not finish in any number of turns.
            let is_unfinished =
                |unit: &Unit| is_under_way(unit) && progressing.contains(&unit.id());
            mark_unfinished(&play.battle, units, forecasts, turn - 1, is_unfinished);
            return;
        }
        if moves == 0 || moves > budget {
            mark_unfinished(&play.battle, units, forecasts, turn - 1, is_under_way);
            return;
        }
        budget -= moves;
        play.emit(Event::Ended {
            turn: play.battle.track.turn_in_hand(),
            score: play.battle.score,
        });
        rules.make_moves(play, Half::First);
        rules.make_moves(play, Half::Second);
        missions::review(play);
        progressing = units_making_progress(play.events.iter());
        record_turn(play, units, forecasts, turn);
        let is_biding = |unit: &Unit| is_yet_to_arrive(unit) || is_waiting_for_time(unit);
        if progressing.is_empty() && !play.battle.units.iter().any(is_biding) {
            return;
        }
    }
}

/// Notes of each unit that passes `is_unfinished` that its order takes more than so many turns.
fn mark_unfinished(
    battle: &Battle,
    units: &[usize],
    forecasts: &mut [Forecast],
    turns: u32,
    is_unfinished: impl Fn(&Unit) -> bool,
) {
    for (&number, forecast) in units.iter().zip(forecasts) {
        if is_unfinished(&battle.units[number]) {
            forecast.unfinished_after = Some(turns);
        }
    }
}

/// Moves the events of one later turn into the forecasts that are unfinished.
fn record_turn(play: &mut Play, units: &[usize], forecasts: &mut [Forecast], turn: u32) {
    let mut paths: BTreeMap<UnitId, Vec<Point>> = BTreeMap::new();
    let mut hindrances: BTreeMap<UnitId, Vec<Hindrance>> = BTreeMap::new();
    for event in play.events.drain(..) {
        match event {
            Event::Moved(movement) => {
                let path = paths.entry(movement.unit).or_default();
                path.extend_from_slice(&movement.path[1..]);
            }
            Event::Hindered { unit, by } => hindrances.entry(unit).or_default().push(by),
            _ => {}
        }
    }
    for (&number, forecast) in units.iter().zip(forecasts) {
        if forecast.turns.is_some() {
            continue;
        }
        let unit = &play.battle.units[number];
        forecast
            .later_path
            .extend(paths.remove(&unit.id()).unwrap_or_default());
        forecast.note_hindrances(hindrances.remove(&unit.id()).unwrap_or_default());
        if has_finished_order(unit) {
            forecast.turns = Some(turn);
        }
    }
}

fn units_making_progress<'a>(events: impl Iterator<Item = &'a Event>) -> BTreeSet<UnitId> {
    let is_progress = |event: &&Event| {
        matches!(
            event,
            Event::Moved(_)
                | Event::Formed { .. }
                | Event::Staged { cue: Some(_), .. }
                | Event::Turned { .. }
        )
    };
    // A mission's steps are new each turn, so to finish them is no sign of getting anywhere.
    let mut with_missions = BTreeSet::new();
    let mut progressing = BTreeSet::new();
    for event in events {
        match event {
            Event::Decided { unit, .. } => {
                with_missions.insert(*unit);
            }
            Event::Progressed { unit, .. } if !with_missions.contains(unit) => {
                progressing.insert(*unit);
            }
            _ if is_progress(&event) => progressing.extend(event.subject()),
            _ => {}
        }
    }
    progressing
}

/// A mission with no end counts as finished once the unit is in place.
fn has_finished_order(unit: &Unit) -> bool {
    let steps = unit.command.plain_steps();
    match steps.split_first() {
        Some((Step::Mission(mission), later)) if later.iter().all(Step::is_drill) => {
            unit.command.plain.is_there || mission.task.is_fire()
        }
        Some(_) => false,
        None => true,
    }
}

/// Whether its order goes on at some turn, whatever anyone does.
fn is_waiting_for_time(unit: &Unit) -> bool {
    let names_turn = |tests: &Vec<Test>| tests.iter().all(|test| matches!(test, Test::Turn(_)));
    let Some((_, until)) = current_until(unit.command.plain_steps()) else {
        return false;
    };
    is_under_way(unit)
        && match &until.ending {
            Ending::Turns(_) => true,
            Ending::When(condition) => condition.iter().any(names_turn),
        }
}

/// Whether it has more of its order to carry out, and is free to.
fn is_under_way(unit: &Unit) -> bool {
    let can_move = unit.stands() || unit.piece.status == Status::Waiting;
    can_move && !unit.is_pinned() && !has_finished_order(unit)
}

/// Whether it is a reinforcement with an order that it has still to start on.
fn is_yet_to_arrive(unit: &Unit) -> bool {
    unit.piece.status == Status::Waiting && is_under_way(unit)
}
