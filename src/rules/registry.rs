//! Finds a rule set by its name.

use super::rule_set::RuleSet;
use super::{ladder, pike, rifle};
use crate::engine::Rules;
use crate::error::{Error, Result};
use crate::scenario::{self, Field, Rulebook, Scenario, Settings};

/// Every rule set. The first is the default.
const RULE_SETS: &[RuleSet] = &[rifle::RULE_SET, ladder::RULE_SET, pike::RULE_SET];

pub fn read_scenario(text: &str, file_name: &str) -> Result<Scenario> {
    scenario::read(text, file_name, &RULE_SETS.iter().map(|set| set as &dyn Rulebook).collect::<Vec<_>>())
}

pub fn rule_set(settings: &Settings) -> Result<&'static RuleSet> {
    RULE_SETS.iter().find(|set| set.name == settings.rules.as_str()).ok_or_else(|| {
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
