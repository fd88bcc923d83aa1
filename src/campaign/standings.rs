//! Sums up a campaign for its reports: the battles fought, the one to come, and the armies' state.

use std::collections::BTreeMap;

use crate::id::{SideId, UnitId};
use crate::scenario::Campaign;
use crate::view::Standings;

/// A battle of a campaign that is over.
pub struct FoughtBattle {
    /// Its index among the campaign's battles.
    pub battle_index: usize,
    /// `None` for a draw.
    pub winner: Option<SideId>,
}

/// The standings, with the veterans of `side` or else of both. `current_battle` is the battle that is
/// being fought or comes next, if any is. `strengths` are percentages of full.
pub fn standings(
    campaign: &Campaign,
    fought: impl Iterator<Item = FoughtBattle>,
    current_battle: Option<usize>,
    strengths: &BTreeMap<UnitId, u32>,
    side: Option<SideId>,
) -> Standings {
    let mut results = Vec::new();
    for battle in fought {
        if let Some((title, points)) = title_and_points(campaign, battle.battle_index) {
            results.push((title, battle.winner, points));
        }
    }
    let mut army = Vec::new();
    for veteran in &campaign.units {
        if side.is_none_or(|side| side == veteran.side) {
            let strength = strengths.get(&veteran.id).copied().unwrap_or(0);
            army.push((veteran.name.clone(), strength));
        }
    }
    Standings {
        title: campaign.title.clone(),
        situation: campaign.situation.clone(),
        fought: results,
        current: current_battle.and_then(|battle_index| title_and_points(campaign, battle_index)),
        army,
        recovery: [campaign.recovery, campaign.rout_recovery],
    }
}

fn title_and_points(campaign: &Campaign, battle_index: usize) -> Option<(String, u32)> {
    let battle = campaign.battles.get(battle_index)?;
    Some((battle.scenario.settings.title.clone(), battle.points))
}
