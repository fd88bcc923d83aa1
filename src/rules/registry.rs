//! Finds a rule set by its name, and lists what all the rule sets have between them.

use super::rule_set::RuleSet;
use crate::engine::Rules;
use crate::error::{Error, Result};
use crate::orders::Ammunition;
use crate::scenario::{self, BuiltIn, Field, Rulebook, Scenario, Settings};
use crate::view::{UsualWording, Wording};
use std::sync::LazyLock;

/// Every rule set. Each adds itself with `inventory::submit!`, so only its `mod` line names it.
pub fn rule_sets() -> Vec<&'static RuleSet> {
    let mut sets: Vec<&RuleSet> = inventory::iter::<RuleSet>.into_iter().collect();
    sets.sort_by_key(|set| set.place_in_list);
    sets
}

pub fn built_in_scenarios() -> Vec<&'static BuiltIn> {
    rule_sets()
        .into_iter()
        .flat_map(|set| set.scenarios)
        .collect()
}

/// The scenarios, and then the campaigns.
pub fn built_ins() -> impl Iterator<Item = &'static BuiltIn> + Clone {
    built_in_scenarios()
        .into_iter()
        .chain(scenario::BUILT_IN_CAMPAIGNS)
}

pub fn read_scenario(text: &str, file_name: Option<&str>) -> Result<Scenario> {
    let rulebooks: Vec<&dyn Rulebook> = rule_sets()
        .into_iter()
        .map(|set| set as &dyn Rulebook)
        .collect();
    scenario::read(text, file_name, &rulebooks)
}

pub fn rule_set(settings: &Settings) -> Result<&'static RuleSet> {
    let name = settings.rules.as_str();
    for set in inventory::iter::<RuleSet> {
        if set.name == name {
            return Ok(set);
        }
    }
    Err(Error::new(
        format!("this game uses the rules \"{name}\", which this release lacks"),
        "Upgrade Galloper.",
    ))
}

/// The rules that a game is played under.
pub fn load(settings: &Settings, field: &Field) -> Result<Box<dyn Rules>> {
    let set = rule_set(settings)?;
    (set.load)(&settings.house, field.grid).map_err(|cause| {
        Error::new(
            format!("this game's house values cannot be used: {cause}"),
            "Upgrade Galloper.",
        )
    })
}

/// The words of a game's reports.
pub fn wording(settings: &Settings) -> &'static dyn Wording {
    rule_set(settings).map_or(&UsualWording, |set| set.wording)
}

/// The ammunition of every rule set, so that an order for another's can be understood and refused.
pub fn all_ammunition() -> &'static [Ammunition] {
    static ALL: LazyLock<Vec<Ammunition>> = LazyLock::new(|| {
        rule_sets()
            .iter()
            .flat_map(|set| set.ammunition)
            .copied()
            .collect()
    });
    &ALL
}

/// The keys that any rule set lets a scenario give a unit.
pub fn all_traits() -> Vec<&'static str> {
    rule_sets()
        .iter()
        .flat_map(|set| set.traits)
        .copied()
        .collect()
}
