//! Applies events to a battle. This uses no dice, tables or judgement, so fixing a rule never
//! breaks an old game.
//!
//! Each function that returns an `Option` gives `None` if its event names something that does not
//! exist, or takes more than there is.

use std::sync::Arc;

use super::battle::Battle;
use super::unit::Unit;
use crate::geometry::{Facing, Length, Point, Pose};
use crate::id::{SideId, UnitId};
use crate::model::{
    ActionKind, Activity, Cause, Choice, Contact, Cue, Event, Hindrance, LastSeen, Movement, Piece,
    Score, StandingOrders, Status, Stragglers, TurnStatus, TurnTrack,
};
use crate::orders::{IfOrder, OrderProgress, Orders, Pace};
use crate::scenario::{Formation, PerSide, UnitSpec};

impl Battle {
    /// Replaces a unit's orders. `None` if there is no such unit.
    pub fn order(&mut self, unit: UnitId, orders: Arc<Orders>) -> Option<()> {
        self.unit_mut(unit)?.command = StandingOrders::new(orders);
        Some(())
    }

    /// `None` if the event names something that does not exist, or takes more than there is.
    pub fn apply(&mut self, event: &Event) -> Option<()> {
        if !event.names_only_sides(|side| self.settings.has_side(side)) {
            return None;
        }
        if let Some((unit, target)) = event.shot() {
            self.unit_mut(unit)?.now.has_fired = true;
            self.unit_mut(target)?.now.fired_on = true;
        }
        dispatch(self, event)
    }
}

/// A table of what each event does. It has no wildcard, so a new event must be given a line.
fn dispatch(battle: &mut Battle, event: &Event) -> Option<()> {
    match event {
        // The turn and the score
        Event::Deployed => battle.track.status = TurnStatus::BetweenTurns,
        Event::Began { second, .. } => begin_turn(battle, second)?,
        Event::Ended { turn, score } => end_turn(battle, *turn, *score),
        Event::Held { objective, side } => *battle.holders.get_mut(*objective)? = *side,
        Event::Scored(score) => battle.score = *score,
        Event::Over(outcome) => battle.outcome = Some(outcome.clone()),

        // Orders
        Event::Countered { unit, counter } => {
            switch_order(battle.unit_mut(*unit)?, counter.as_ref())
        }
        Event::Progressed { unit, progress } => set_progress(battle.unit_mut(*unit)?, *progress),
        Event::Decided { unit, choice } => take_up(battle.unit_mut(*unit)?, choice),
        Event::Staged {
            unit,
            progress,
            cue,
        } => stage(battle.unit_mut(*unit)?, *progress, cue.as_ref()),
        Event::Carried { unit } => battle.unit_mut(*unit)?.has_reached_goal = true,
        Event::Hindered {
            unit,
            by: Hindrance::Friend(friend),
        } => {
            battle.unit_mut(*unit)?.now.held_up_by = Some(*friend);
        }

        // Movement
        Event::Formed { unit, formation } => change_formation(battle.unit_mut(*unit)?, *formation),
        Event::Lay { unit, prone: true } => battle.unit_mut(*unit)?.piece.prone = true,
        Event::Lay { unit, prone: false } => rise(battle.unit_mut(*unit)?),
        Event::Turned {
            unit,
            facing,
            is_free: true,
        } => battle.unit_mut(*unit)?.piece.pose.facing = *facing,
        Event::Turned {
            unit,
            facing,
            is_free: false,
        } => turn_as_move(battle.unit_mut(*unit)?, *facing),
        Event::Moved(movement) => make_move(battle.unit_mut(movement.unit)?, movement)?,
        Event::DroppedBack { unit, to, distance } => {
            drop_back(battle.unit_mut(*unit)?, *to, *distance)
        }
        Event::Placed { unit, pose }
        | Event::SquaredUp { unit, pose, .. }
        | Event::Reformed { unit, pose }
        | Event::Retired { unit, pose, .. } => battle.unit_mut(*unit)?.piece.pose = *pose,

        // Entering and leaving play
        Event::Joined(spec) => add_unit(battle, spec)?,
        Event::Arrived { unit, pose } => arrive(battle.unit_mut(*unit)?, *pose),
        Event::Removed { unit, status, .. } => remove_unit(battle, *unit, *status)?,

        // Combat
        Event::Contact(contact) => make_contact(battle, contact)?,
        Event::Parted { unit } => end_contacts(battle, *unit)?,
        Event::Marked { unit, marker } => battle.unit_mut(*unit)?.now.markers.push(*marker),
        Event::Acted(action) if action.kind == ActionKind::Morale => {
            battle.unit_mut(action.unit)?.has_untested_losses = false;
        }

        // Losses and stragglers
        Event::Lost {
            unit,
            figures,
            group,
            cause,
        } => lose(battle.unit_mut(*unit)?, *figures, *group, *cause)?,
        Event::Recovered { unit, figures } => recover(battle.unit_mut(*unit)?, *figures)?,
        Event::Detached { unit, group, .. } => detach(battle.unit_mut(*unit)?, *group)?,
        Event::Regrouped { unit, group, .. } => regroup(battle.unit_mut(*unit)?, *group)?,
        Event::Rejoined { unit, group, .. } => rejoin(battle.unit_mut(*unit)?, *group)?,

        // Fog
        Event::Sighted { unit, .. } => battle.unit_mut(*unit)?.is_seen = true,
        Event::Vanished { unit, .. } => vanish(battle.unit_mut(*unit)?),
        Event::Looked => record_sightings(battle),
        Event::Learned {
            side,
            objective,
            holder,
        } => learn(battle, *side, *objective, *holder)?,

        // These are only for the reports.
        Event::Phase(_)
        | Event::Tossed { .. }
        | Event::Balked { .. }
        | Event::Hindered { .. }
        | Event::Acted(_)
        | Event::Fired { .. }
        | Event::FiredOn { .. }
        | Event::Fought { .. }
        | Event::Overrun { .. } => {}
    }
    Some(())
}

// The turn

fn begin_turn(battle: &mut Battle, second_movers: &[UnitId]) -> Option<()> {
    battle.track.status = TurnStatus::Midway;
    for unit in &mut battle.units {
        unit.last = std::mem::replace(&mut unit.now, Activity::starting_at(unit.piece.pose));
        unit.has_reached_goal = false;
    }
    for &id in second_movers {
        battle.unit_mut(id)?.now.moves_second = true;
    }
    Some(())
}

fn end_turn(battle: &mut Battle, turn: u32, score: PerSide<Score>) {
    battle.track = TurnTrack {
        turn,
        status: TurnStatus::BetweenTurns,
    };
    battle.score = score;
    for unit in &mut battle.units {
        unit.command.today = None;
    }
}

// Orders

/// Starts the numbered `if` order, or with `None` goes back to the plain order.
fn switch_order(unit: &mut Unit, counter: Option<&(usize, IfOrder)>) {
    unit.command.counter = counter.map(|(number, _)| (*number, OrderProgress::default()));
}

/// Progress with what a unit made of its mission counts for its own order too, as far as the steps
/// were that order's.
fn set_progress(unit: &mut Unit, progress: OrderProgress) {
    let command = &mut unit.command;
    let Some((choice, before)) = command.today.take() else {
        *command.progress_in_force_mut() = progress;
        return;
    };
    let own_done = progress
        .done
        .min(choice.own_steps)
        .saturating_sub(before.done);
    let own = command.progress_in_force_mut();
    own.done = own.done.saturating_add(own_done);
    own.aim = if progress.done < choice.own_steps {
        progress.aim
    } else {
        None
    };
    own.resume = progress.resume;
    command.today = Some((choice, progress));
}

fn take_up(unit: &mut Unit, choice: &Arc<Choice>) {
    let (_, own) = unit.command.in_force();
    let progress = OrderProgress {
        aim: if choice.own_steps > 0 { own.aim } else { None },
        resume: own.resume,
        ..OrderProgress::default()
    };
    unit.command.today = Some((choice.clone(), progress));
}

fn stage(unit: &mut Unit, progress: OrderProgress, cue: Option<&Cue>) {
    *unit.command.progress_in_force_mut() = progress;
    if matches!(cue, Some(Cue::OpenFire(_))) {
        unit.command.is_fire_released = true;
    }
}

// Movement

fn change_formation(unit: &mut Unit, formation: Formation) {
    unit.piece.formation = formation;
    unit.now.has_moved_at_all = true;
}

fn rise(unit: &mut Unit) {
    unit.piece.prone = false;
    unit.now.has_moved_at_all = true;
}

fn turn_as_move(unit: &mut Unit, facing: Facing) {
    unit.piece.pose.facing = facing;
    unit.now.has_moved_at_all = true;
}

fn make_move(unit: &mut Unit, movement: &Movement) -> Option<()> {
    unit.piece.pose = Pose {
        at: *movement.path.last()?,
        facing: movement.facing,
    };
    unit.now.distance = unit.now.distance.checked_add(movement.distance)?;
    unit.now.has_moved_at_all = true;
    unit.now.pace = movement.pace;
    unit.now.charging = movement.charging;
    unit.now.is_seen_charging = movement.charging && unit.is_seen;
    Some(())
}

fn drop_back(unit: &mut Unit, to: Point, distance: Length) {
    unit.piece.pose.at = to;
    unit.now.distance = distance;
}

// Entering and leaving play

fn add_unit(battle: &mut Battle, spec: &Arc<UnitSpec>) -> Option<()> {
    if battle.find(spec.id).is_some() {
        return None;
    }
    let piece = Piece::new(spec.clone());
    let mut unit = Unit::new(
        piece,
        StandingOrders::default(),
        Activity::starting_at(spec.start),
    );
    unit.is_seen = !battle.has_fog;
    battle.units.push(unit);
    battle.number_units();
    battle.added.push(spec.id);
    Some(())
}

fn arrive(unit: &mut Unit, pose: Pose) {
    unit.piece.pose = pose;
    unit.piece.status = Status::Active;
}

fn remove_unit(battle: &mut Battle, id: UnitId, status: Status) -> Option<()> {
    battle.unit_mut(id)?.piece.status = status;
    end_contacts(battle, id)
}

// Combat

fn make_contact(battle: &mut Battle, contact: &Contact) -> Option<()> {
    battle.add_contact(contact)?;
    let attacker = battle.unit_mut(contact.attacker)?;
    // A charge from the next cell has no move of its own.
    if contact.is_charge && attacker.now.distance == 0 {
        attacker.now.pace = Some(Pace::Charge);
    }
    Some(())
}

fn end_contacts(battle: &mut Battle, id: UnitId) -> Option<()> {
    let opponents = std::mem::take(&mut battle.unit_mut(id)?.opponents);
    if !opponents.is_empty() {
        battle
            .contacts
            .retain(|contact| contact.opponent_of(id).is_none());
    }
    for opponent in opponents {
        battle.unit_mut(opponent)?.opponents.remove(&id);
    }
    Some(())
}

// Losses and stragglers

/// Takes figures from the numbered group of stragglers, or with `None` from the ranks.
fn lose(unit: &mut Unit, figures: u32, group: Option<u32>, cause: Cause) -> Option<()> {
    let piece = &mut unit.piece;
    let source = match group {
        Some(number) => &mut stragglers_numbered(piece, number)?.figures,
        None => &mut piece.present,
    };
    *source = source.checked_sub(figures)?;
    piece.stragglers.retain(|group| group.figures > 0);
    piece.lost += figures;
    unit.has_untested_losses = true;
    if cause == Cause::Fire {
        unit.now.lost_to_fire += figures;
    }
    if let Some(record) = enemy_record(unit) {
        record.lost += figures;
        if group.is_none() {
            record.present = record.present.saturating_sub(figures);
        }
    }
    Some(())
}

fn stragglers_numbered(piece: &mut Piece, number: u32) -> Option<&mut Stragglers> {
    piece
        .stragglers
        .iter_mut()
        .find(|group| group.number == number)
}

fn recover(unit: &mut Unit, figures: u32) -> Option<()> {
    let lost = unit.piece.lost.checked_sub(figures)?;
    let present = unit.piece.present.checked_add(figures)?;
    unit.piece.lost = lost;
    unit.piece.present = present;
    if let Some(record) = enemy_record(unit) {
        record.lost = record.lost.saturating_sub(figures);
        record.present += figures;
    }
    Some(())
}

fn detach(unit: &mut Unit, group: Stragglers) -> Option<()> {
    unit.piece.present = unit.piece.present.checked_sub(group.figures)?;
    unit.piece.stragglers.push(group);
    if let Some(record) = enemy_record(unit) {
        record.present = record.present.saturating_sub(group.figures);
    }
    Some(())
}

fn regroup(unit: &mut Unit, changed: Stragglers) -> Option<()> {
    let mut groups = unit.piece.stragglers.iter_mut();
    let group =
        groups.find(|group| group.number == changed.number && group.figures == changed.figures)?;
    *group = changed;
    Some(())
}

fn rejoin(unit: &mut Unit, number: u32) -> Option<()> {
    let piece = &mut unit.piece;
    let position = piece
        .stragglers
        .iter()
        .position(|group| group.number == number)?;
    let group = piece.stragglers.remove(position);
    piece.present += group.figures;
    Some(())
}

// Fog

/// F3: the enemy's record of a unit, while they see it. They count its losses even if it is gone by
/// their next look.
fn enemy_record(unit: &mut Unit) -> Option<&mut Piece> {
    if !unit.is_seen {
        return None;
    }
    unit.last_seen
        .as_mut()
        .map(|last_seen| &mut last_seen.piece)
}

fn vanish(unit: &mut Unit) {
    unit.is_seen = false;
    unit.now.is_seen_charging = false;
}

fn record_sightings(battle: &mut Battle) {
    let turn = battle.track.turn_shown();
    for unit in battle.units.iter_mut().filter(|unit| unit.is_seen) {
        unit.last_seen = Some(LastSeen {
            piece: unit.piece.clone(),
            turn,
        });
    }
}

fn learn(
    battle: &mut Battle,
    side: SideId,
    objective: usize,
    holder: Option<SideId>,
) -> Option<()> {
    let beliefs = &mut battle.beliefs[battle.settings.index_of(side)];
    *beliefs.get_mut(objective)? = holder;
    Some(())
}
