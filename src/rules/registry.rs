//! Finds a rule set by its name.

use super::rule_set::RuleSet;
use crate::engine::Rules;
use crate::error::{Error, Result};
use crate::scenario::BuiltIn;
use crate::scenario::{self, Field, Rulebook, Scenario, Settings};

/// Every rule set. Each adds itself with `inventory::submit!`, so its `mod` line is all that names it.
pub fn rule_sets() -> Vec<&'static RuleSet> {
    let mut sets: Vec<&RuleSet> = inventory::iter::<RuleSet>.into_iter().collect();
    sets.sort_by_key(|set| set.place_in_list);
    sets
}

pub fn built_in_scenarios() -> Vec<&'static BuiltIn> {
    rule_sets().into_iter().flat_map(|set| set.scenarios).collect()
}

/// The scenarios, and then the campaigns.
pub fn built_ins() -> impl Iterator<Item = &'static BuiltIn> + Clone {
    built_in_scenarios().into_iter().chain(scenario::BUILT_IN_CAMPAIGNS)
}

pub fn read_scenario(text: &str, file_name: &str) -> Result<Scenario> {
    scenario::read(text, file_name, &rule_sets().into_iter().map(|set| set as &dyn Rulebook).collect::<Vec<_>>())
}

pub fn rule_set(settings: &Settings) -> Result<&'static RuleSet> {
    rule_sets().into_iter().find(|set| set.name == settings.rules.as_str()).ok_or_else(|| {
        Error::new(
            format!("this game uses the rules \"{}\", which this release lacks", settings.rules),
            "Upgrade Galloper.",
        )
    })
}

/// The rules that a game is played under.
pub fn load(settings: &Settings, field: &Field) -> Result<Box<dyn Rules>> {
    (rule_set(settings)?.load)(&settings.house, field.grid)
        .map_err(|cause| Error::new(format!("this game's house values cannot be used: {cause}"), "Upgrade Galloper."))
}
