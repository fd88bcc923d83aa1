//! Between two battles of a campaign: who is left, and what they fight next.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::Battle;
use crate::id::UnitId;
use crate::model::Status;
use crate::scenario::{Campaign, Scenario};

/// The armies on the eve of one battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CampaignPosition {
    pub leg: usize,
    /// Each veteran's, as a percentage of full.
    pub strengths: BTreeMap<UnitId, u32>,
}

impl CampaignPosition {
    pub fn first(campaign: &Campaign) -> Self {
        Self { leg: 0, strengths: campaign.units.iter().map(|unit| (unit.id, 100)).collect() }
    }

    /// Each veteran's strength as `battle` has left it. Of a unit that fled, half the men come back.
    pub fn worn(&self, campaign: &Campaign, battle: &Battle) -> BTreeMap<UnitId, u32> {
        let mut strengths = self.strengths.clone();
        for unit in campaign.legs[self.leg].veterans.iter().filter_map(|&unit| battle.unit(unit)) {
            let halves = match unit.piece.status {
                Status::Destroyed | Status::Captured => 0,
                Status::Fled => 1,
                Status::Waiting | Status::Active | Status::Withdrawn => 2,
            };
            strengths.entry(unit.id()).and_modify(|strength| {
                *strength = *strength * unit.piece.survivors() * halves / (2 * unit.piece.spec.figures.max(1))
            });
        }
        strengths
    }

    /// The eve of the battle that follows this one, if it is over and any does.
    pub fn next(&self, campaign: &Campaign, battle: &Battle) -> Option<Self> {
        let outcome = battle.outcome.as_ref()?;
        let (leg, mut strengths) =
            (campaign.legs[self.leg].next[campaign.rank(outcome.winner)]?, self.worn(campaign, battle));
        for veteran in &campaign.units {
            let recovery =
                if outcome.broken.contains(&veteran.side) { campaign.rout_recovery } else { campaign.recovery };
            let (strength, draft) =
                (strengths.get_mut(&veteran.id)?, campaign.legs[leg].drafts[campaign.rank(Some(veteran.side))]);
            *strength = (*strength + (100 - *strength) * recovery / 100 + draft).min(100);
        }
        Some(Self { leg, strengths })
    }

    /// Its battle, with each veteran at its strength to the nearest figure. One with none stays away, unless its side has no other.
    pub fn scenario(&self, campaign: &Campaign) -> Scenario {
        let leg = &campaign.legs[self.leg];
        let mut scenario = leg.scenario.clone();
        for unit in scenario.units.iter_mut().filter(|unit| leg.veterans.contains(&unit.id)).map(Arc::make_mut) {
            unit.figures = (unit.figures * self.strengths.get(&unit.id).copied().unwrap_or(100) + 50) / 100;
        }
        let has_men =
            campaign.sides().map(|side| scenario.units.iter().any(|unit| unit.side == side && unit.figures > 0));
        scenario.units.retain(|unit| unit.figures > 0 || !has_men[campaign.rank(Some(unit.side))]);
        scenario.units.iter_mut().filter(|unit| unit.figures == 0).for_each(|unit| Arc::make_mut(unit).figures = 1);
        scenario
    }
}
