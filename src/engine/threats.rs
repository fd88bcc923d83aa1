//! Warns a commander of what the enemies in sight could do in their next move.

use super::battle::Battle;
use super::contract::Rules;
use super::spatial_index::SpatialIndex;
use super::terrain::{aspect, is_way_open};
use super::unit::Unit;
use crate::geometry::{INCH, Length, Segment};
use crate::model::Aspect;
use crate::orders::Allegiance;
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, Threat, View};

/// Fire is named as a threat only if the weapon's nearest band ends within this range.
const DEADLY_RANGE: Length = 18 * INCH;
/// A unit that may turn more degrees than this in a charge is taken to threaten all round.
const WIDEST_CHARGE_ARC: i64 = 90;

/// At most one for each enemy, the worst first. `battle` is imagined from `view`.
pub fn threats(
    view: &View,
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn Rules,
) -> Vec<Threat> {
    let Some(side) = view.side() else {
        return Vec::new();
    };
    if view.outcome.is_some() || view.track.is_deploying() {
        return Vec::new();
    }
    let finder = ThreatFinder {
        view,
        battle,
        index,
        rules,
    };
    let is_free_enemy = |unit: &Unit| {
        unit.side() != side && unit.stands() && !unit.is_pinned() && unit.kind() != Kind::Leader
    };
    let enemies = battle.numbers_where(is_free_enemy).into_iter();
    let mut threats: Vec<Threat> = enemies
        .filter_map(|enemy| finder.threat_from(enemy))
        .collect();
    threats.sort_by_key(Danger::of);
    threats
}

/// The worst sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Danger {
    FlankOrRearCharge,
    Objective,
    FrontalCharge,
    Fire,
}

impl Danger {
    fn of(threat: &Threat) -> Self {
        match threat {
            Threat::Charge { aspect, .. } => match aspect {
                Aspect::Flank | Aspect::Rear => Self::FlankOrRearCharge,
                Aspect::Front => Self::FrontalCharge,
            },
            Threat::Objective { .. } => Self::Objective,
            Threat::Fire { .. } => Self::Fire,
        }
    }
}

struct ThreatFinder<'a> {
    view: &'a View,
    battle: &'a Battle,
    index: &'a SpatialIndex,
    rules: &'a dyn Rules,
}

impl ThreatFinder<'_> {
    fn threat_from(&self, enemy: usize) -> Option<Threat> {
        let unit = &self.battle.units[enemy];
        let capabilities = self.rules.capabilities(&unit.piece);
        // Under fog, nobody is told in which half an enemy moves.
        let may_still_move =
            !self.view.track.is_midway() || self.view.is_fogged || unit.now.moves_second;
        if !may_still_move {
            return self.fire(enemy, &capabilities);
        }
        self.charge(enemy, &capabilities)
            .or_else(|| self.objective(enemy, &capabilities))
            .or_else(|| self.fire(enemy, &capabilities))
    }

    fn charge(&self, enemy: usize, capabilities: &Capabilities) -> Option<Threat> {
        let arc = (capabilities.wheel <= WIDEST_CHARGE_ARC).then_some(capabilities.wheel);
        let target = self.nearest_target(enemy, capabilities.charge?, arc)?;
        let attacker = &self.battle.units[enemy].piece;
        let field = &self.battle.field;
        let line = self.line_to(enemy, target);
        if !is_way_open(field, self.rules.going(), attacker.kind(), line) {
            return None;
        }
        Some(Threat::Charge {
            enemy: attacker.id(),
            unit: self.battle.units[target].id(),
            aspect: aspect(
                &field.grid,
                attacker,
                attacker.pose,
                &self.index.blocks[target],
            ),
        })
    }

    fn objective(&self, enemy: usize, capabilities: &Capabilities) -> Option<Threat> {
        let unit = &self.battle.units[enemy];
        let field = &self.battle.field;
        let mut reach = self.rules.victory().hold_within.0;
        if unit.kind() != Kind::Artillery {
            let (_, brisk_move) = capabilities.brisk;
            reach += brisk_move;
        }
        let is_at_risk = |&number: &usize| {
            self.view.holders[number] == self.view.side()
                && field
                    .grid
                    .gap_to(&self.index.blocks[enemy], field.objectives[number].at)
                    <= reach
        };
        let objective = (0..field.objectives.len()).find(is_at_risk)?;
        Some(Threat::Objective {
            enemy: unit.id(),
            objective,
        })
    }

    fn fire(&self, enemy: usize, capabilities: &Capabilities) -> Option<Threat> {
        let firer = &self.battle.units[enemy];
        let &(band, reach) = capabilities.bands.first()?;
        if firer.piece.formation == Formation::Limbered || reach > DEADLY_RANGE {
            return None;
        }
        let target = self.nearest_target(enemy, reach, capabilities.arc)?;
        let sight = self.rules.sight(self.battle, self.index);
        if !sight.is_clear(self.line_to(enemy, target), [enemy, target]) {
            return None;
        }
        Some(Threat::Fire {
            enemy: firer.id(),
            unit: self.battle.units[target].id(),
            band,
        })
    }

    /// The commander's nearest unit within `reach` of the enemy and `arc` degrees of its facing.
    fn nearest_target(&self, enemy: usize, reach: Length, arc: Option<i64>) -> Option<usize> {
        let grid = &self.battle.field.grid;
        let blocks = &self.index.blocks;
        let enemy_block = &blocks[enemy];
        let is_exposed = |&number: &usize| {
            let unit = &self.battle.units[number];
            unit.stands()
                && self.view.allegiance_of(&unit.piece) == Allegiance::Mine
                && grid.is_within(reach, enemy_block, &blocks[number])
                && arc.is_none_or(|arc| {
                    blocks[number]
                        .nearest_in_arc(enemy_block.pose, arc)
                        .is_some()
                })
        };
        let near = self
            .index
            .enemies_near(enemy, enemy_block.bounds.grown(reach));
        near.into_iter()
            .filter(is_exposed)
            .min_by_key(|&number| grid.gap(enemy_block, &blocks[number]))
    }

    fn line_to(&self, enemy: usize, target: usize) -> Segment {
        let from = self.battle.units[enemy].piece.pose.at;
        let to = self.index.blocks[target].nearest(from);
        Segment::new(from, self.battle.field.grid.snap(to))
    }
}
