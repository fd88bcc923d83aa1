//! Shooting (L5, L8).

use super::actions::{Climb, RESTING, SILENCED};
use super::climb::beside;
use super::modifiers::ShotFacts;
use super::{HEX, Ladders, modifiers};
use crate::engine::battle::Unit;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{Sight, aspect, board};
use crate::engine::{Rules, targeting};
use crate::geometry::{Grid, Length, Segment};
use crate::model::{Action, Aspect, CannotFire, Contact, Event, Piece};
use crate::orders::{Fire, Pace, Target};
use crate::scenario::{Formation, Kind, Terrain};
use crate::view::{FireForecast, Stance};

impl Ladders {
    pub(super) fn range(&self, piece: &Piece) -> Option<i64> {
        let range = match piece.spec.weapon?.as_str() {
            "dreyse" => self.house.dreyse_range,
            "chassepot" => self.house.chassepot_range,
            "mitrailleuse" => self.house.mitrailleuse_range,
            "french" => self.house.french_range,
            _ => self.house.krupp_range,
        };
        Some(range.0.into())
    }

    /// `None` if it is out of range altogether.
    pub(super) fn is_long_range(&self, piece: &Piece, hexes: i64) -> Option<bool> {
        let range = self.range(piece).filter(|&range| hexes <= range)?;
        Some(hexes * 2 > range && piece.spec.weapon != Some("dreyse".into()))
    }

    /// Why the unit cannot shoot at anything this turn.
    fn unready(&self, unit: &Unit) -> Option<CannotFire> {
        match unit.piece.formation {
            _ if unit.now.has_marker(RESTING) => Some(CannotFire::Rallying),
            _ if unit.now.pace == Some(Pace::Charge) => Some(CannotFire::Charging),
            _ if unit.last.has_marker(SILENCED) => Some(CannotFire::special(SILENCED, None)),
            Formation::Limbered => Some(CannotFire::Limbered),
            Formation::Unlimbered if unit.now.stirred => Some(CannotFire::GunsMoved),
            _ => {
                (unit.now.distance > Length::from(self.house.shooting_move.0) * HEX).then_some(CannotFire::MovedTooFar)
            }
        }
    }

    /// Whether the shot is at long range, if it can be made.
    fn bears(&self, sight: &Sight, unit: usize, target: usize) -> Result<bool, CannotFire> {
        let (ours, theirs) = (&sight.battle.units[unit], &sight.battle.units[target]);
        let hexes = sight.battle.field.grid.steps(ours.piece.pose.at, theirs.piece.pose.at);
        let is_long =
            self.is_long_range(&ours.piece, hexes).ok_or(CannotFire::OutOfRange(theirs.id(), hexes * Grid::CELL))?;
        if sight.is_clear(Segment::new(ours.piece.pose.at, theirs.piece.pose.at), [unit, target]) {
            Ok(is_long)
        } else {
            Err(CannotFire::OutOfSight(theirs.id()))
        }
    }

    fn shooting(&self, sight: &Sight, unit: usize, target: usize) -> Result<Action, CannotFire> {
        let is_long = self.bears(sight, unit, target)?;
        let (battle, house) = (sight.battle, &self.house);
        let (ours, theirs) = (&battle.units[unit], &battle.units[target]);
        // L5: guns that are left to themselves leave an enemy alone who is at grips with their friends.
        let is_named = ours.command.fire().and_then(Fire::target) == Some(Target::Unit(theirs.id()));
        let is_charged = |contact: &Contact| contact.is_charge && contact.opponent_of(theirs.id()).is_some();
        if ours.kind() == Kind::Artillery
            && !is_named
            && theirs.is_pinned()
            && !theirs.opponents.contains(&ours.id())
            && battle.contacts.iter().any(is_charged)
        {
            return Err(CannotFire::InMelee(theirs.id()));
        }
        let can_join = |&friend: &usize| {
            let other = &battle.units[friend];
            other.command.fire() != Some(Fire::Hold)
                && self.unready(other).is_none()
                && self.bears(sight, friend, target).is_ok()
        };
        let supports =
            beside(battle, sight.index, unit).into_iter().filter(can_join).take(house.most_supports.0 as usize).count();
        let is_enfiladed =
            aspect(&battle.field.grid, &ours.piece, ours.piece.pose, &sight.index.blocks[target]) == Aspect::Flank;
        let is_in_works = battle.field.in_cell(theirs.piece.pose.at, |kind| kind == Terrain::Trench).is_some();
        let is_covered = board::is_cover(&battle.field, theirs.piece.pose.at);
        let facts = ShotFacts {
            target: Stance { formation: theirs.piece.formation, prone: theirs.piece.prone, is_covered },
            supports: supports as i32,
            is_long_range: is_long,
            is_enfilade: is_enfiladed,
            is_target_in_works: is_in_works,
        };
        let modifiers = modifiers::for_shooting(house, &ours.piece, &facts);
        Ok(Climb::Shooting.attempt(ours.id(), Some(theirs.id()), &modifiers))
    }

    pub(super) fn choose_target(&self, sight: &Sight, number: usize) -> FireForecast {
        let unit = &sight.battle.units[number];
        let fire = unit.command.fire();
        let Some(range) = self
            .range(&unit.piece)
            .filter(|_| unit.stands() && unit.kind() != Kind::Cavalry && fire != Some(Fire::Hold))
        else {
            return FireForecast::Silent;
        };
        let chosen = self.unready(unit).map_or(Ok(()), Err).and_then(|()| {
            targeting::choose(sight, (number, unit), fire, range * Grid::CELL, false, |target| {
                self.shooting(sight, number, target)
            })
        });
        chosen.map_or_else(FireForecast::Balked, |(_, attempt, balked)| FireForecast::Acts { action: attempt, balked })
    }

    pub(super) fn shoot(&self, play: &mut Play) {
        play.emit(Event::phase("fire"));
        let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
        let sight = self.sight(battle, &index);
        let shooters = (0..battle.units.len()).filter(|&unit| self.attack(battle, &index, unit).is_none());
        let prospects: Vec<_> = shooters.map(|unit| (unit, self.choose_target(&sight, unit))).collect();
        let mut attempts = Vec::new();
        for (unit, prospect) in prospects {
            play.emit_all(targeting::excuse(&play.battle.units[unit], &prospect));
            if let FireForecast::Acts { action: attempt, .. } = prospect {
                attempts.push(attempt);
            }
        }
        self.climb_all(play, Climb::Shooting, attempts);
    }
}
