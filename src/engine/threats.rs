//! What the enemy that one commander can see could do in their next move.

use super::Rules;
use super::battle::{Battle, Unit};
use super::spatial_index::SpatialIndex;
use super::terrain::{aspect, is_way_open};
use crate::geometry::{INCH, Length, Segment};
use crate::model::Aspect;
use crate::orders::Allegiance;
use crate::scenario::{Formation, Kind};
use crate::view::{ArmyLosses, Capabilities, Threat, View};

/// Fire is named as a threat only if the weapon's nearest band ends within this range.
const DEADLY: Length = 18 * INCH;

/// For each side, as far as this view tells.
pub fn strains(view: &View, rules: &dyn Rules) -> [Option<ArmyLosses>; 2] {
    view.settings.sides.each_ref().map(|side| {
        if view.is_fogged && view.seat.is_none() {
            return None;
        }
        let pieces = view.pieces().chain(view.traces.iter().map(|trace| &trace.piece));
        let strain = rules.victory().strain(pieces.filter(|piece| piece.side() == side.id));
        Some(ArmyLosses { is_known: !view.is_fogged || view.side() == Some(side.id), ..strain })
    })
}

/// At most one for each enemy, the worst first. `battle` is imagined from `view`.
pub fn threats(view: &View, battle: &Battle, index: &SpatialIndex, rules: &dyn Rules) -> Vec<Threat> {
    let Some(side) = view.side().filter(|_| view.outcome.is_none() && !view.track.is_deploying()) else {
        return Vec::new();
    };
    let watch = Watch { view, battle, index, rules };
    let is_free =
        |unit: &Unit| unit.side() != side && unit.stands() && !unit.is_pinned() && unit.kind() != Kind::Leader;
    let mut threats = Vec::new();
    for enemy in battle.those(is_free) {
        let arms = rules.arms(&battle.units[enemy].piece);
        let has_its_move = !view.track.is_midway() || view.is_fogged || battle.units[enemy].now.moves_second;
        let on_the_move = has_its_move.then(|| watch.charge(enemy, &arms).or_else(|| watch.objective(enemy, &arms)));
        threats.extend(on_the_move.flatten().or_else(|| watch.fire(enemy, &arms)));
    }
    threats.sort_by_key(|threat| match threat {
        Threat::Charge { aspect: Aspect::Flank | Aspect::Rear, .. } => 0,
        Threat::Objective { .. } => 1,
        Threat::Charge { .. } => 2,
        Threat::Fire { .. } => 3,
    });
    threats
}

struct Watch<'a> {
    view: &'a View,
    battle: &'a Battle,
    index: &'a SpatialIndex,
    rules: &'a dyn Rules,
}

impl Watch<'_> {
    /// The seat's nearest unit within `reach` of the enemy and `arc` degrees of its facing.
    fn prey(&self, enemy: usize, reach: Length, arc: Option<i64>) -> Option<usize> {
        let (own, blocks) = (&self.index.blocks[enemy], &self.index.blocks);
        let mut near = self.index.enemies_near(enemy, own.bounds.grown(reach));
        near.retain(|&unit| {
            let piece = &self.battle.units[unit];
            piece.stands()
                && self.view.allegiance_of(&piece.piece) == Allegiance::Mine
                && self.battle.field.grid.is_within(reach, own, &blocks[unit])
                && arc.is_none_or(|arc| blocks[unit].nearest_in_arc(own.pose, arc).is_some())
        });
        near.into_iter().min_by_key(|&unit| self.battle.field.grid.gap(own, &blocks[unit]))
    }

    fn line_to(&self, enemy: usize, unit: usize) -> Segment {
        let from = self.battle.units[enemy].piece.pose.at;
        Segment::new(from, self.battle.field.grid.snap(self.index.blocks[unit].nearest(from)))
    }

    fn charge(&self, enemy: usize, arms: &Capabilities) -> Option<Threat> {
        let unit = self.prey(enemy, arms.charge?, Some(arms.wheel).filter(|&wheel| wheel <= 90))?;
        let (attacker, field) = (&self.battle.units[enemy], &self.battle.field);
        let aspect = aspect(&field.grid, &attacker.piece, attacker.piece.pose, &self.index.blocks[unit]);
        is_way_open(field, self.rules.going(), attacker.kind(), self.line_to(enemy, unit)).then_some(Threat::Charge {
            enemy: attacker.id(),
            unit: self.battle.units[unit].id(),
            aspect,
        })
    }

    fn objective(&self, enemy: usize, arms: &Capabilities) -> Option<Threat> {
        let (unit, field) = (&self.battle.units[enemy], &self.battle.field);
        let reach = self.rules.victory().hold_within.0 + if unit.kind() == Kind::Artillery { 0 } else { arms.brisk.1 };
        let is_at_risk = |&number: &usize| {
            self.view.holders[number] == self.view.side()
                && field.grid.gap_to(&self.index.blocks[enemy], field.objectives[number].at) <= reach
        };
        let objective = (0..field.objectives.len()).find(is_at_risk)?;
        Some(Threat::Objective { enemy: unit.id(), objective })
    }

    fn fire(&self, enemy: usize, arms: &Capabilities) -> Option<Threat> {
        let (firer, &(band, reach)) = (&self.battle.units[enemy], arms.bands.first()?);
        let unit = self
            .prey(enemy, reach, arms.arc)
            .filter(|_| firer.piece.formation != Formation::Limbered && reach <= DEADLY)?;
        let is_clear = self.rules.sight(self.battle, self.index).is_clear(self.line_to(enemy, unit), [enemy, unit]);
        is_clear.then_some(Threat::Fire { enemy: firer.id(), unit: self.battle.units[unit].id(), band })
    }
}
