//! Folds events into a battle. This uses no dice, tables or judgement, so mending a rule never breaks an old game.

use std::sync::Arc;

use super::battle::{Battle, Unit};
use crate::geometry::Pose;
use crate::id::UnitId;
use crate::model::{
    ActionKind, Activity, Cause, Contact, Event, Hindrance, LastSeen, OrderProgress, Piece, StandingOrders, Status,
    TurnStatus, TurnTrack,
};
use crate::orders::{Orders, Pace};

impl Unit {
    /// F3: the enemy's record of it, while they see it. They count its losses even if it is gone by their next look.
    fn as_watched(&mut self) -> Option<&mut Piece> {
        self.trace.as_mut().filter(|_| self.is_seen).map(|trace| &mut trace.piece)
    }
}

impl Battle {
    fn unit_mut(&mut self, id: UnitId) -> Option<&mut Unit> {
        self.find(id).map(|number| &mut self.units[number])
    }

    /// Replaces a unit's orders. `None` if there is no such unit.
    pub fn order(&mut self, unit: UnitId, orders: Arc<Orders>) -> Option<()> {
        self.unit_mut(unit)?.command = StandingOrders { orders, ..StandingOrders::default() };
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
        match event {
            Event::Began { second, .. } => {
                self.track.status = TurnStatus::Midway;
                for unit in &mut self.units {
                    unit.last = std::mem::replace(&mut unit.now, Activity::starting_at(unit.piece.pose));
                    unit.carried = false;
                }
                for unit in second {
                    self.unit_mut(*unit)?.now.moves_second = true;
                }
            }
            Event::Countered { unit, counter } => {
                self.unit_mut(*unit)?.command.counter =
                    counter.as_ref().map(|(number, _)| (*number, OrderProgress::default()));
            }
            Event::Progressed { unit, progress } => {
                let command = &mut self.unit_mut(*unit)?.command;
                *command.counter.as_mut().map_or(&mut command.plain, |(_, progress)| progress) = *progress;
            }
            Event::Hindered { unit, by: Hindrance::Friend(friend) } => {
                self.unit_mut(*unit)?.now.held_up_by = Some(*friend)
            }
            Event::Carried { unit } => self.unit_mut(*unit)?.carried = true,
            Event::Formed { unit, formation } => {
                let unit = self.unit_mut(*unit)?;
                (unit.piece.formation, unit.now.stirred) = (*formation, true);
            }
            Event::Lay { unit, prone } => {
                let unit = self.unit_mut(*unit)?;
                unit.piece.prone = *prone;
                unit.now.stirred |= !prone;
            }
            Event::Turned { unit, facing, is_free } => {
                let unit = self.unit_mut(*unit)?;
                unit.piece.pose.facing = *facing;
                unit.now.stirred |= !is_free;
            }
            Event::Moved(movement) => {
                let unit = self.unit_mut(movement.unit)?;
                unit.piece.pose = Pose { at: *movement.path.last()?, facing: movement.facing };
                let distance = unit.now.distance.checked_add(movement.distance)?;
                unit.now.distance = distance;
                unit.now.stirred = true;
                unit.now.pace = movement.pace;
                unit.now.charging = movement.charging;
                unit.now.is_seen_charging = movement.charging && unit.is_seen;
            }
            Event::DroppedBack { unit, to, distance } => {
                let unit = self.unit_mut(*unit)?;
                (unit.piece.pose.at, unit.now.distance) = (*to, *distance);
            }
            Event::Placed { unit, pose }
            | Event::SquaredUp { unit, pose, .. }
            | Event::Reformed { unit, pose }
            | Event::Retired { unit, pose, .. } => self.unit_mut(*unit)?.piece.pose = *pose,
            Event::Arrived { unit, pose } => {
                let piece = &mut self.unit_mut(*unit)?.piece;
                (piece.pose, piece.status) = (*pose, Status::Active);
            }
            Event::Marked { unit, marker } => self.unit_mut(*unit)?.now.markers.push(*marker),
            Event::Recovered { unit, figures } => {
                let unit = self.unit_mut(*unit)?;
                let piece = &mut unit.piece;
                (piece.lost, piece.present) = (piece.lost.checked_sub(*figures)?, piece.present.checked_add(*figures)?);
                if let Some(seen) = unit.as_watched() {
                    (seen.lost, seen.present) = (seen.lost.saturating_sub(*figures), seen.present + figures);
                }
            }
            Event::Sighted { unit, .. } => self.unit_mut(*unit)?.is_seen = true,
            Event::Vanished { unit, .. } => {
                let unit = self.unit_mut(*unit)?;
                (unit.is_seen, unit.now.is_seen_charging) = (false, false);
            }
            Event::Deployed => self.track.status = TurnStatus::BetweenTurns,
            Event::Looked => {
                let turn = self.track.turn_shown();
                for unit in self.units.iter_mut().filter(|unit| unit.is_seen) {
                    unit.trace = Some(LastSeen { piece: unit.piece.clone(), turn });
                }
            }
            Event::Learned { side, objective, holder } => {
                *self.beliefs[self.settings.rank(*side)].get_mut(*objective)? = *holder
            }
            Event::Joined(spec) => {
                if self.find(spec.id).is_some() {
                    return None;
                }
                let now = Activity { start: spec.start, ..Activity::default() };
                let unit = Unit::new(Piece::new(spec.clone()), StandingOrders::default(), now);
                self.units.push(Unit { is_seen: !self.has_fog, ..unit });
                self.number_units();
                self.added.push(spec.id);
            }
            Event::Acted(action) if action.kind == ActionKind::Morale => {
                self.unit_mut(action.unit)?.has_untested_losses = false
            }
            Event::Contact(contact) => {
                self.join(contact)?;
                let attacker = self.unit_mut(contact.attacker)?;
                // A charge from the next cell has no move of its own.
                attacker.now.pace = if contact.is_charge && attacker.now.distance == 0 {
                    Some(Pace::Charge)
                } else {
                    attacker.now.pace
                };
            }
            Event::Parted { unit } => self.part(*unit)?,

            Event::Lost { unit, figures, group, cause } => {
                let unit = self.unit_mut(*unit)?;
                let source = match group {
                    Some(number) => {
                        &mut unit.piece.stragglers.iter_mut().find(|group| group.number == *number)?.figures
                    }
                    None => &mut unit.piece.present,
                };
                *source = source.checked_sub(*figures)?;
                unit.piece.stragglers.retain(|group| group.figures > 0);
                (unit.piece.lost, unit.has_untested_losses) = (unit.piece.lost + figures, true);
                unit.now.shot_down += if *cause == Cause::Fire { *figures } else { 0 };
                if let Some(seen) = unit.as_watched() {
                    seen.lost += figures;
                    seen.present = seen.present.saturating_sub(if group.is_none() { *figures } else { 0 });
                }
            }
            Event::Detached { unit, group, .. } => {
                let unit = self.unit_mut(*unit)?;
                unit.piece.present = unit.piece.present.checked_sub(group.figures)?;
                unit.piece.stragglers.push(*group);
                if let Some(seen) = unit.as_watched() {
                    seen.present = seen.present.saturating_sub(group.figures);
                }
            }
            Event::Regrouped { unit, group, .. } => {
                let mut stragglers = self.unit_mut(*unit)?.piece.stragglers.iter_mut();
                *stragglers.find(|known| (known.number, known.figures) == (group.number, group.figures))? = *group;
            }
            Event::Rejoined { unit, group, .. } => {
                let piece = &mut self.unit_mut(*unit)?.piece;
                piece.present +=
                    piece.stragglers.remove(piece.stragglers.iter().position(|known| known.number == *group)?).figures;
            }
            Event::Removed { unit, status, .. } => {
                self.unit_mut(*unit)?.piece.status = *status;
                self.part(*unit)?;
            }
            Event::Held { objective, side } => *self.holders.get_mut(*objective)? = *side,
            Event::Ended { turn, score } => {
                self.track = TurnTrack { turn: *turn, status: TurnStatus::BetweenTurns };
                self.score = *score;
            }
            Event::Scored(score) => self.score = *score,
            Event::Over(outcome) => self.outcome = Some(outcome.clone()),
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

    pub(super) fn join(&mut self, contact: &Contact) -> Option<()> {
        for (unit, opponent) in [(contact.attacker, contact.defender), (contact.defender, contact.attacker)] {
            let unit = self.unit_mut(unit)?;
            unit.is_seen = true;
            unit.opponents.insert(opponent);
        }
        self.contacts.push(*contact);
        Some(())
    }

    fn part(&mut self, unit: UnitId) -> Option<()> {
        let opponents = std::mem::take(&mut self.unit_mut(unit)?.opponents);
        if !opponents.is_empty() {
            self.contacts.retain(|contact| contact.opponent_of(unit).is_none());
        }
        for opponent in opponents {
            self.unit_mut(opponent)?.opponents.remove(&unit);
        }
        Some(())
    }
}
