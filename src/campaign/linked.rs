//! A linked campaign between two battles: how strong each veteran unit is, and what it fights next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::Battle;
use crate::id::{SideId, UnitId};
use crate::model::{Piece, Status};
use crate::scenario::{Campaign, Scenario};

/// Strengths are percentages of this.
const FULL_STRENGTH: u32 = 100;

/// Where a campaign stands as one of its battles begins.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CampaignPosition {
    /// The index of that battle among the campaign's.
    #[serde(rename = "leg")]
    pub battle_index: usize,
    /// Each veteran's strength, as a percentage of full.
    pub strengths: BTreeMap<UnitId, u32>,
}

impl CampaignPosition {
    pub fn first(campaign: &Campaign) -> Self {
        let at_full_strength = campaign
            .units
            .iter()
            .map(|veteran| (veteran.id, FULL_STRENGTH));
        Self {
            battle_index: 0,
            strengths: at_full_strength.collect(),
        }
    }

    /// Whether it is possible in a campaign of so many battles.
    pub fn is_sound(&self, battles: usize) -> bool {
        self.battle_index < battles
            && self
                .strengths
                .values()
                .all(|&strength| strength <= FULL_STRENGTH)
    }

    /// Each veteran's strength as `battle` has left it.
    pub fn strengths_after(&self, campaign: &Campaign, battle: &Battle) -> BTreeMap<UnitId, u32> {
        let mut strengths = self.strengths.clone();
        for &veteran in &campaign.battles[self.battle_index].veterans {
            if let Some(unit) = battle.unit(veteran)
                && let Some(strength) = strengths.get_mut(&veteran)
            {
                *strength = strength_left(*strength, &unit.piece);
            }
        }
        strengths
    }

    /// The position before the battle that follows `battle`, if that is over and any does. Each
    /// veteran makes good part of its losses, and takes in fresh men.
    pub fn next(&self, campaign: &Campaign, battle: &Battle) -> Option<Self> {
        let outcome = battle.outcome.as_ref()?;
        let battle_index = campaign.next_battle(self.battle_index, outcome.winner)?;
        let mut strengths = self.strengths_after(campaign, battle);
        for veteran in &campaign.units {
            let recovery = if outcome.broken.contains(&veteran.side) {
                campaign.rout_recovery
            } else {
                campaign.recovery
            };
            let strength = strengths.get_mut(&veteran.id)?;
            let recovered = (FULL_STRENGTH - *strength) * recovery / 100;
            let drafted = campaign.battles[battle_index].drafts[campaign.index_of(veteran.side)?];
            *strength = (*strength + recovered + drafted).min(FULL_STRENGTH);
        }
        Some(Self {
            battle_index,
            strengths,
        })
    }

    /// The scenario of its battle, with each veteran at its strength to the nearest figure.
    pub fn scenario(&self, campaign: &Campaign) -> Scenario {
        let battle = &campaign.battles[self.battle_index];
        let mut scenario = battle.scenario.clone();
        for unit in &mut scenario.units {
            if battle.veterans.contains(&unit.id) {
                let strength = self
                    .strengths
                    .get(&unit.id)
                    .copied()
                    .unwrap_or(FULL_STRENGTH);
                let figures = (unit.figures * strength + FULL_STRENGTH / 2) / FULL_STRENGTH;
                Arc::make_mut(unit).figures = figures;
            }
        }
        remove_empty_units(&mut scenario);
        scenario
    }
}

/// The strength of a unit that began its battle at `before`. Of one that fled, half the survivors
/// come back.
fn strength_left(before: u32, piece: &Piece) -> u32 {
    let figures = piece.spec.figures.max(1);
    match piece.status {
        Status::Destroyed | Status::Captured => 0,
        Status::Fled => before * piece.survivors() / (2 * figures),
        Status::Waiting | Status::Active | Status::Withdrawn => {
            before * piece.survivors() / figures
        }
    }
}

/// A unit with no figures stays away. If that would leave its side with nothing, it has one figure.
fn remove_empty_units(scenario: &mut Scenario) {
    let units = &mut scenario.units;
    let sides_with_figures: BTreeSet<SideId> = units
        .iter()
        .filter(|unit| unit.figures > 0)
        .map(|unit| unit.side)
        .collect();
    units.retain(|unit| unit.figures > 0 || !sides_with_figures.contains(&unit.side));
    for unit in units {
        if unit.figures == 0 {
            Arc::make_mut(unit).figures = 1;
        }
    }
}
