//! Shooting (L5, L8).

use super::climb::{attempt, beside, when};
use super::{HEX, Ladders};
use crate::engine::battle::{Play, Unit};
use crate::engine::house::Number;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{Sight, aspect, board};
use crate::engine::{Rules, targeting};
use crate::geometry::{Grid, Length, Segment};
use crate::model::{Aspect, Attempt, CannotFire, Contact, Deed, Event, Factor, Phase, Piece};
use crate::orders::{Fire, Pace, Target};
use crate::scenario::{Formation, Kind, Terrain};
use crate::view::FireForecast;

/// L5: skirmishers and long range are together -2.
const ONE: Number<0, 1> = Number(1);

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
            _ if unit.now.is_resting => Some(CannotFire::Rallying),
            _ if unit.now.pace == Some(Pace::Charge) => Some(CannotFire::Charging),
            _ if unit.last.is_silenced => Some(CannotFire::Silenced),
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

    fn shooting(&self, sight: &Sight, unit: usize, target: usize) -> Result<Attempt, CannotFire> {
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
        let factors = [
            (Factor::Supports, supports as i32),
            when(
                is_enfiladed || matches!(theirs.piece.formation, Formation::Column | Formation::Limbered),
                Factor::ExposedTarget,
                house.exposed_target,
                1,
            ),
            (Factor::Disruption, -(ours.piece.lost as i32)),
            when(theirs.piece.formation == Formation::Skirmish, Factor::Skirmishers, ONE, -1),
            when(is_long, Factor::LongRange, ONE, -1),
            when(theirs.piece.prone, Factor::ProneTarget, house.prone_target, -1),
            when(!is_in_works && board::is_cover(&battle.field, theirs.piece.pose.at), Factor::Cover, house.cover, -1),
            when(is_in_works, Factor::Works, house.works, -1),
        ];
        Ok(attempt(battle, unit, Some(target), Deed::Shooting, &factors))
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
        chosen.map_or_else(FireForecast::Balked, |(_, attempt, balked)| FireForecast::Climbs { attempt, balked })
    }

    pub(super) fn shoot(&self, play: &mut Play) {
        play.emit(Event::Phase(Phase::Fire));
        let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
        let sight = self.sight(battle, &index);
        let shooters = (0..battle.units.len()).filter(|&unit| self.attack(battle, &index, unit).is_none());
        let prospects: Vec<_> = shooters.map(|unit| (unit, self.choose_target(&sight, unit))).collect();
        let mut attempts = Vec::new();
        for (unit, prospect) in prospects {
            play.emit_all(targeting::excuse(&play.battle.units[unit], &prospect));
            if let FireForecast::Climbs { attempt, .. } = prospect {
                attempts.push(attempt);
            }
        }
        self.climb_all(play, attempts);
    }
}
