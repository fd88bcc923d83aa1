//! Decides whether a round wakes a sleeping commander. It goes by their own views alone, so being
//! woken tells them nothing that their report does not.

use std::collections::BTreeSet;

use super::battle::Battle;
use super::condition::ConditionEvaluator;
use super::contract::{Half, Rules};
use super::spatial_index::SpatialIndex;
use crate::id::UnitId;
use crate::model::{Cue, Event, Hindrance, Piece, WakeReason};
use crate::orders::{Alarm, Allegiance};
use crate::scenario::Kind;
use crate::view::{View, VisibleUnit};

/// An enemy who is so many moves from a fight that is going on is a part of it.
const MOVES_FROM_A_FIGHT: i64 = 4;

/// One commander's views, each with the events of its latest turn.
pub struct SleepViews {
    /// When they fell asleep.
    pub began: View,
    /// Before the latest round, and after it.
    pub before: View,
    pub now: View,
}

/// Of several reasons, it gives the one that matters most.
pub fn why_wake(rules: &dyn Rules, alarm: &Alarm, views: &SleepViews) -> Option<WakeReason> {
    let SleepViews { began, before, now } = views;
    if now.outcome.is_some() {
        return Some(WakeReason::BattleOver);
    }
    let broken_before: BTreeSet<UnitId> = broken_units(before).collect();
    if let Some(unit) = broken_units(now).find(|unit| !broken_before.contains(unit)) {
        return Some(WakeReason::Broken(unit));
    }
    let is_lost = |&objective: &usize| {
        before.holders[objective] == now.side() && now.holders[objective] != now.side()
    };
    if let Some(objective) = (0..now.holders.len()).find(is_lost) {
        return Some(WakeReason::ObjectiveLost(objective));
    }
    let battle = Battle::imagined(now);
    let index = SpatialIndex::of(&battle);
    if has_alarm_come(rules, &battle, &index, now, alarm) {
        return Some(WakeReason::Alarm);
    }
    let earlier_battle = Battle::imagined(began);
    // Fighting that was going on when they fell asleep is no news, unless they asked to hear of it.
    let is_old_fight = !alarm.on_contact && has_fighting(&earlier_battle, began);
    let moves = if is_old_fight { MOVES_FROM_A_FIGHT } else { 1 };
    let near_in = |battle: &Battle, view: &View| {
        enemies_within_moves(rules, battle, &SpatialIndex::of(battle), view, moves)
    };
    // One who has gone away and come back is news again.
    let known = &near_in(&earlier_battle, began) & &near_in(&Battle::imagined(before), before);
    if let Some(&enemy) = enemies_within_moves(rules, &battle, &index, now, 1)
        .difference(&known)
        .next()
    {
        return Some(WakeReason::Contact(enemy));
    }
    if has_fighting(&battle, now) && !is_old_fight {
        return Some(WakeReason::Fire);
    }
    if let Some(&unit) = stuck_units(now).difference(&stuck_units(before)).next() {
        return Some(WakeReason::Stuck(unit));
    }
    (now.track.turn.saturating_sub(began.track.turn) >= Alarm::MAX_TURNS)
        .then_some(WakeReason::Rested)
}

fn own_pieces(view: &View) -> impl Iterator<Item = &Piece> {
    view.pieces()
        .filter(|piece| view.allegiance_of(piece) == Allegiance::Mine)
}

fn broken_units(view: &View) -> impl Iterator<Item = UnitId> {
    own_pieces(view)
        .filter(|piece| piece.is_broken())
        .map(Piece::id)
}

/// A condition that speaks of "it" is true if it is true of any of their units.
fn has_alarm_come(
    rules: &dyn Rules,
    battle: &Battle,
    index: &SpatialIndex,
    view: &View,
    alarm: &Alarm,
) -> bool {
    let units = own_pieces(view)
        .filter(|piece| !piece.status.is_gone())
        .filter_map(|piece| battle.find(piece.id()));
    let mut evaluators = units.map(|unit| ConditionEvaluator {
        battle,
        index,
        rules,
        unit,
        half: Half::Second,
    });
    evaluators.any(|evaluator| evaluator.is_true(&alarm.when))
}

/// The enemies in sight who are within so many moves of charging one of the commander's units, or of having
/// one at medium range.
fn enemies_within_moves(
    rules: &dyn Rules,
    battle: &Battle,
    index: &SpatialIndex,
    view: &View,
    moves: i64,
) -> BTreeSet<UnitId> {
    let mut enemies = BTreeSet::new();
    for (number, enemy) in battle.units.iter().enumerate() {
        if Some(enemy.side()) == view.side() || !enemy.stands() || enemy.kind() == Kind::Leader {
            continue;
        }
        let capabilities = rules.capabilities(&enemy.piece);
        let (_, stride) = capabilities.brisk;
        let is_own = |unit: usize| {
            battle.units[unit].stands()
                && view.allegiance_of(&battle.units[unit].piece) == Allegiance::Mine
        };
        let nearest = index.nearest_enemy_to(number, &index.blocks[number], is_own);
        if nearest.is_some_and(|(gap, _)| gap <= capabilities.reach() + moves * stride) {
            enemies.insert(enemy.id());
        }
    }
    enemies
}

/// Whether any of the commander's units fired, fought or was fired on in the latest turn.
fn has_fighting(battle: &Battle, view: &View) -> bool {
    let is_own = |id: UnitId| {
        battle
            .unit(id)
            .is_some_and(|unit| view.allegiance_of(&unit.piece) == Allegiance::Mine)
    };
    view.events.iter().any(|event| {
        let is_fighting = event.shot().is_some()
            || event.is_melee()
            || matches!(event, Event::FiredOn { .. } | Event::Contact(_));
        is_fighting && event.participants().any(is_own)
    })
}

/// A view has these events only for the commander's own units.
fn stuck_units(view: &View) -> BTreeSet<UnitId> {
    let is_standstill = is_at_a_standstill(view);
    let is_failure = |event: &&Event| match event {
        Event::Hindered { unit, by } => match by {
            Hindrance::NoWay | Hindrance::TargetGone => true,
            Hindrance::Friend(_) | Hindrance::Barred(_) | Hindrance::NoRoom => {
                is_standstill && is_under_way(view, *unit)
            }
            _ => false,
        },
        Event::Decided { choice, .. } => choice.reason.is_failure(),
        Event::Staged { cue, .. } => *cue == Some(Cue::TroopsGone),
        _ => false,
    };
    view.events
        .iter()
        .filter(is_failure)
        .filter_map(Event::unit)
        .collect()
}

/// Whether nobody on the commander's side stirred or fired in the latest turn, so that one who is
/// held up is not just waiting for its turn.
fn is_at_a_standstill(view: &View) -> bool {
    let has_acted = |unit: &VisibleUnit| {
        let is_friend = view.allegiance_of(&unit.piece) != Allegiance::Enemy;
        is_friend && (unit.so_far.has_moved_at_all || unit.so_far.has_fired)
    };
    !view.track.is_midway() && !view.units.iter().any(has_acted)
}

fn is_under_way(view: &View, id: UnitId) -> bool {
    let unit = view.units.iter().find(|unit| unit.piece.id() == id);
    unit.and_then(|unit| unit.command.as_ref())
        .is_some_and(|command| !command.has_arrived())
}
