//! Climbing a ladder, and what its rungs do to units (L2, L3).

use std::collections::BTreeMap;

use super::Ladders;
use super::actions::{CORNERED, Climb, SILENCED, height_reached};
use super::rungs::Effect;
use crate::engine::battle::Battle;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::board::{Hop, bars};
use crate::geometry::{Facing, Grid, Point, Pose, Segment};
use crate::model::{Action, ActionKind, Cause, Event, Marker};
use crate::scenario::Kind;

/// The friends in the hexes next to a unit.
pub fn beside(battle: &Battle, index: &SpatialIndex, unit: usize) -> Vec<usize> {
    let mut friends = index.friends_near(unit, index.blocks[unit].bounds.grown(Grid::CELL));
    friends.retain(|&friend| {
        battle.field.grid.steps(battle.units[unit].piece.pose.at, battle.units[friend].piece.pose.at) == 1
    });
    friends
}

impl Ladders {
    /// Rolls for every attempt, and only then applies the results.
    pub(super) fn climb_all(&self, play: &mut Play, climb: Climb, attempts: Vec<Action>) {
        // For each unit: what befalls it, and where the enemy who did it stands.
        let mut fates: BTreeMap<usize, Vec<(Effect, Point)>> = BTreeMap::new();
        let ladder = match climb {
            Climb::Shooting => &self.house.shooting,
            Climb::Melee => &self.house.melee,
            Climb::Rallying => &self.house.rallying,
        };
        if attempts.is_empty() {
            return;
        }
        for mut attempt in attempts {
            attempt.rolls = ["own", "opposing"].map(|whose| play.roll(climb.name(), attempt.unit, whose, 1, 3)).into();
            let height = height_reached(&attempt).expect("both dice have been rolled");
            let rung = ladder.rungs()[ladder.place(height)];
            let [active, target] = [Some(attempt.unit), attempt.target].map(|unit| play.battle.find(unit?));
            for (unit, effect, other) in [(active, rung.active, target), (target, rung.target, active)] {
                if let Some(unit) = unit.filter(|_| effect != Effect::default()) {
                    let (pose, other) =
                        (play.battle.units[unit].piece.pose, other.map(|other| play.battle.units[other].piece.pose.at));
                    fates.entry(unit).or_default().push((effect, other.unwrap_or(pose.offset(0, Grid::CELL))));
                }
            }
            play.emit(attempt.into());
        }
        let cause = if climb == Climb::Melee { Cause::Melee } else { Cause::Fire };
        for (&unit, effects) in &fates {
            let dps =
                effects.iter().map(|(effect, _)| if effect.removed { super::LIVES } else { effect.dp.into() }).sum();
            play.wound(unit, dps, cause, "L3");
        }
        let mut index = SpatialIndex::of(&play.battle);
        for unit in play.in_turn(fates.keys().copied().collect()) {
            self.shake(play, &mut index, unit, &fates[&unit], cause);
        }
        crate::engine::fog::look(play);
    }

    /// Everything but DPs.
    fn shake(
        &self,
        play: &mut Play,
        index: &mut SpatialIndex,
        number: usize,
        effects: &[(Effect, Point)],
        cause: Cause,
    ) {
        let piece = &play.battle.units[number];
        let (unit, kind, was_prone, lost) = (piece.id(), piece.kind(), piece.piece.prone, piece.piece.lost);
        let any = |test: fn(&Effect) -> bool| effects.iter().any(|(effect, _)| test(effect));
        // L5: cavalry retire, and guns lose their next shot, where infantry would go prone.
        let retiring = effects.iter().find(|(effect, _)| effect.retire || (effect.prone && kind == Kind::Cavalry));
        if let Some(&(_, enemy)) = retiring.filter(|_| piece.stands()) {
            match self.hex_to_retire_to(&play.battle, index, number, enemy) {
                Some(at) => {
                    play.emit(Event::Retired { unit, from: piece.piece.pose.at, pose: Pose { at, ..piece.piece.pose } })
                }
                None if cause == Cause::Melee => {
                    play.emit(Action::new(CORNERED, ActionKind::Melee, unit, "L6").into());
                    play.wound(number, 1, cause, "L3");
                }
                None => {}
            }
            index.refresh(&play.battle, number);
        }
        if !play.battle.units[number].stands() {
            return;
        }
        match (any(|effect| effect.prone), kind) {
            (true, Kind::Infantry) if !was_prone => play.emit(Event::Lay { unit, prone: true }),
            (true, Kind::Artillery) => play.emit(Event::Marked { unit, marker: Marker::new(SILENCED) }),
            (false, _) if was_prone && any(|effect| effect.rise) => play.emit(Event::Lay { unit, prone: false }),
            _ => {}
        }
        let figures = effects.iter().map(|(effect, _)| u32::from(effect.recover)).sum::<u32>().min(lost);
        play.emit_all((figures > 0).then_some(Event::Recovered { unit, figures }));
    }

    /// An empty hex that is farther from the enemy: the most directly away, and then the most toward home.
    fn hex_to_retire_to(&self, battle: &Battle, index: &SpatialIndex, number: usize, enemy: Point) -> Option<Point> {
        let (field, unit) = (&battle.field, &battle.units[number]);
        let (from, home) = (unit.piece.pose.at, battle.settings.side(unit.side()).edge.forward().reversed());
        let is_empty = |at: Point| index.occupant(at).is_none();
        (field.grid.neighbours(from))
            .filter(|&to| field.grid.steps(to, enemy) > field.grid.steps(from, enemy) && is_empty(to))
            .filter(|&to| {
                bars(field.lie(to), unit.kind()).is_none() && !Hop::new(field, Segment::new(from, to)).swims()
            })
            .min_by_key(|&to| {
                let way = Facing::of(to - from);
                (Facing::of(from - enemy).angle_to(way), home.angle_to(way), home.turn_to(way))
            })
    }
}
