//! Fits a scenario into a campaign: the campaign's sides and units take the places of the
//! scenario's own, under their own ids and names.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::Spanned;

use super::sides::choose_side;
use super::values::choose;
use crate::error::Mistake;
use crate::id::{SideId, UnitId};
use crate::scenario::campaign::{CampaignBattle, Veteran};
use crate::scenario::campaign_file::BattleSection;
use crate::scenario::definition::Scenario;
use crate::scenario::side::Commander;
use crate::scenario::side_index::{PerSide, SideIndex};
use crate::scenario::troops::{Kind, UnitSpec};
use crate::text::lexer::spelling;

/// Which of the campaign's sides was written.
pub fn campaign_side(
    written: &Spanned<String>,
    commanders: &PerSide<Commander>,
) -> Result<SideIndex, Mistake> {
    let ids = commanders.each_ref().map(|commander| commander.side);
    choose_side(written, "side", ids)
}

/// Gives the scenario the campaign's sides, each under its one commander.
pub fn assign_sides(
    scenario: &mut Scenario,
    battle: &BattleSection,
    commanders: &PerSide<Commander>,
) -> Result<(), Mistake> {
    let old_ids = scenario.settings.sides.each_ref().map(|side| side.id);
    let played_by = match_sides(battle, commanders, old_ids)?;

    for unit in scenario.units.iter_mut().map(Arc::make_mut) {
        let commander = &commanders[played_by[scenario.settings.index_of(unit.side)]];
        unit.side = commander.side;
        unit.commander = commander.id;
    }
    let mut commanders = commanders.clone();
    for index in SideIndex::BOTH {
        let commander = &mut commanders[played_by[index]];
        commander.briefing = shared_briefing(&scenario.commanders, old_ids[index]);
        let side = &mut Arc::make_mut(&mut scenario.settings).sides[index];
        side.id = commander.side;
        side.name = commander.name.clone();
    }
    scenario.commanders = commanders.into();
    Ok(())
}

/// For each of the scenario's sides, the campaign's side that plays it. One pair settles both: the
/// last that the battle's `sides` gives, or else the first that share an id.
fn match_sides(
    battle: &BattleSection,
    commanders: &PerSide<Commander>,
    scenario_ids: PerSide<SideId>,
) -> Result<PerSide<SideIndex>, Mistake> {
    let mut played_by = match_sides_by_id(commanders, scenario_ids);
    for (ours, theirs) in &battle.sides {
        let in_campaign = campaign_side(ours, commanders)?;
        let in_scenario = choose_side(theirs, "side in that scenario called", scenario_ids)?;
        played_by = Some(pairing(in_campaign, in_scenario));
    }
    played_by.ok_or_else(|| {
        let cause = "this scenario's sides are not the campaign's";
        let remedy = format!(
            "Say which is which, as in sides = {{ {} = \"{}\" }}.",
            commanders[SideIndex::First].id,
            scenario_ids[SideIndex::First]
        );
        Mistake::new(battle.id.span(), cause, remedy)
    })
}

fn match_sides_by_id(
    commanders: &PerSide<Commander>,
    scenario_ids: PerSide<SideId>,
) -> Option<PerSide<SideIndex>> {
    for in_campaign in SideIndex::BOTH {
        for in_scenario in SideIndex::BOTH {
            if commanders[in_campaign].side == scenario_ids[in_scenario] {
                return Some(pairing(in_campaign, in_scenario));
            }
        }
    }
    None
}

/// Who plays each of the scenario's sides, given who plays one.
fn pairing(in_campaign: SideIndex, in_scenario: SideIndex) -> PerSide<SideIndex> {
    match in_scenario {
        SideIndex::First => [in_campaign, in_campaign.other()],
        SideIndex::Second => [in_campaign.other(), in_campaign],
    }
}

/// The paragraphs that all of a side's commanders are told, which are the side's own briefing.
fn shared_briefing(commanders: &[Commander], side: SideId) -> String {
    let briefings: Vec<&str> = commanders
        .iter()
        .filter(|commander| commander.side == side)
        .map(|commander| commander.briefing.as_str())
        .collect();
    let shared: Vec<&str> = briefings[0]
        .split("\n\n")
        .filter(|paragraph| {
            briefings
                .iter()
                .all(|briefing| briefing.contains(paragraph))
        })
        .collect();
    shared.join("\n\n")
}

/// A line of a battle's `units`: a veteran takes the place of one of the scenario's units.
struct VeteranRole<'a> {
    veteran: &'a Veteran,
    written_veteran: &'a Spanned<String>,
    written_unit: &'a Spanned<String>,
}

impl VeteranRole<'_> {
    /// The veteran must be of the unit's side, and of the same kind in every battle.
    fn check(&self, unit: &UnitSpec, earlier: &[CampaignBattle]) -> Result<(), Mistake> {
        let Self {
            veteran,
            written_veteran,
            written_unit,
        } = self;
        if unit.side != veteran.side {
            return Err(self.mistake(format!(
                "{written_unit} is not on the side of {written_veteran}"
            )));
        }
        if let Some(earlier_kind) = kinds_in(earlier, veteran.id).find(|&kind| kind != unit.kind) {
            let cause = format!(
                "{written_unit} is {}, but {written_veteran} is {earlier_kind}",
                unit.kind
            );
            return Err(self.mistake(cause));
        }
        Ok(())
    }

    fn mistake(&self, cause: String) -> Mistake {
        Mistake::new(
            self.written_unit.span(),
            cause,
            "Choose another of the scenario's units.",
        )
    }

    /// Once the veteran is in the scenario, orders must not confuse its id with another's.
    fn check_id_is_unique(&self, scenario: &Scenario) -> Result<(), Mistake> {
        let own = spelling(self.veteran.id.as_str());
        let namesakes = scenario
            .units
            .iter()
            .filter(|unit| spelling(unit.id.as_str()) == own);
        if namesakes.count() > 1 {
            let cause = format!(
                "that scenario has another unit called {}",
                self.written_veteran
            );
            let remedy = "Give the campaign's unit another id.";
            return Err(Mistake::new(self.written_veteran.span(), cause, remedy));
        }
        Ok(())
    }
}

/// The kind of troops that a veteran is in each of these battles that it fights in.
fn kinds_in(battles: &[CampaignBattle], veteran: UnitId) -> impl Iterator<Item = Kind> {
    battles
        .iter()
        .filter(move |battle| battle.veterans.contains(&veteran))
        .flat_map(|battle| &battle.scenario.units)
        .filter(move |unit| unit.id == veteran)
        .map(|unit| unit.kind)
}

/// Puts veterans in the places of the scenario's units, and returns their ids in its order.
pub fn assign_veterans(
    scenario: &mut Scenario,
    battle: &BattleSection,
    veterans: &[Veteran],
    earlier: &[CampaignBattle],
) -> Result<Vec<UnitId>, Mistake> {
    // By the number of the scenario's unit.
    let mut roles: BTreeMap<usize, VeteranRole> = BTreeMap::new();
    for (written_veteran, written_unit) in &battle.units {
        let veteran_ids = veterans.iter().map(|veteran| veteran.id.as_str());
        let veteran = choose(written_veteran, "unit in this campaign called", veteran_ids)?;
        let unit_ids = scenario.units.iter().map(|unit| unit.id.as_str());
        let number = choose(written_unit, "unit in that scenario called", unit_ids)?;

        let role = VeteranRole {
            veteran: &veterans[veteran],
            written_veteran,
            written_unit,
        };
        role.check(&scenario.units[number], earlier)?;
        if let Some(other) = roles.get(&number) {
            return Err(role.mistake(format!("{} plays {written_unit} already", other.veteran.id)));
        }
        roles.insert(number, role);
    }

    for (&number, role) in &roles {
        let unit = Arc::make_mut(&mut scenario.units[number]);
        unit.id = role.veteran.id;
        unit.name = role.veteran.name.clone();
    }
    for role in roles.values() {
        role.check_id_is_unique(scenario)?;
    }
    Ok(roles.values().map(|role| role.veteran.id).collect())
}
