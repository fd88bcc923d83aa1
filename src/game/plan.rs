//! What a game is to be of: a scenario or a campaign, built in or read from a file.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result, choose_from};
use crate::rules::{self, built_in_scenarios, built_ins};
use crate::scenario::{self, Campaign, Scenario};
use crate::store::read_text;
use crate::text::count;

/// What a game is of.
#[derive(Clone)]
pub enum GameSource {
    Battle(Scenario),
    Campaign(Campaign),
}

impl GameSource {
    /// A built-in scenario or campaign, or a file of either kind.
    pub fn load(name: &str) -> Result<Self> {
        Self::read(&scenario_source(name)?, name, &|scenario| scenario_beside(name, scenario))
    }

    /// Text that came from no file, so a campaign in it can name only built-in scenarios.
    pub fn pasted(text: &str) -> Result<Self> {
        if text.len() as u64 > scenario::MAX_MEGABYTES << 20 {
            let cause = format!("that is larger than the limit of {} MB", scenario::MAX_MEGABYTES);
            return Err(Error::new(cause, "Check that it is the right text."));
        }
        Self::read(&crate::store::decode(text.as_bytes(), "the text")?, "", &|scenario| match is_built_in(scenario) {
            true => load_scenario(scenario),
            false => Err(Error::new(
                format!("\"{scenario}\" is not a built-in scenario"),
                "Start a campaign of your own scenario files with `galloper campaign new`.",
            )
            .on_page("A campaign that is started here can use only the scenarios on the desk.")),
        })
    }

    fn read(text: &str, name: &str, load: &dyn Fn(&str) -> Result<Scenario>) -> Result<Self> {
        let file = toml::from_str::<toml::Table>(&crate::text::quotes::straightened(text));
        match file.is_ok_and(|file| file.contains_key("battle")) {
            true => scenario::read_campaign(text, name, load).map(Self::Campaign),
            false => rules::read_scenario(text, name).map(Self::Battle),
        }
    }

    /// Overrules what its scenarios say.
    pub fn vary(&mut self, counter_moves: Option<scenario::CounterMoves>, fog: Option<bool>) {
        for settings in self.scenarios().into_iter().map(|scenario| Arc::make_mut(&mut scenario.settings)) {
            (settings.counter_moves, settings.fog) =
                (counter_moves.unwrap_or(settings.counter_moves), fog.unwrap_or(settings.fog));
        }
    }

    /// Its title and size, in a line.
    pub fn outline(&self) -> String {
        format!("{} ({})", self.title(), self.size())
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Battle(scenario) => &scenario.settings.title,
            Self::Campaign(campaign) => &campaign.title,
        }
    }

    pub fn size(&self) -> String {
        match self {
            Self::Battle(Scenario { settings, units, .. }) => {
                format!("{} rules, {}, {}", settings.rules, count(units.len(), "unit"), count(settings.turns, "turn"))
            }
            Self::Campaign(Campaign { legs, units, .. }) => {
                format!("{}, {}", count(legs.len(), "battle"), count(units.len(), "named unit"))
            }
        }
    }

    pub fn situation(&self) -> &str {
        match self {
            Self::Battle(scenario) => &scenario.settings.situation,
            Self::Campaign(campaign) => &campaign.situation,
        }
    }

    fn scenarios(&mut self) -> Vec<&mut Scenario> {
        match self {
            Self::Battle(scenario) => vec![scenario],
            Self::Campaign(campaign) => campaign.legs.iter_mut().map(|leg| &mut leg.scenario).collect(),
        }
    }

    pub fn first(&self) -> &Scenario {
        match self {
            Self::Battle(scenario) => scenario,
            Self::Campaign(campaign) => &campaign.legs[0].scenario,
        }
    }
}

/// The text of a built-in scenario, or of a file.
pub fn scenario_source(name: &str) -> Result<String> {
    let built_in = built_ins();
    match built_in.clone().find(|built_in| built_in.name == name) {
        Some(built_in) => Ok(built_in.text.to_owned()),
        None if Path::new(name).exists() || name == "-" || name.contains(['.', '/', '\\']) => {
            read_text(Path::new(name), scenario::MAX_MEGABYTES)
        }
        None => Err(Error::new(
            format!("\"{name}\" is neither a built-in scenario nor a file"),
            choose_from(name, built_in.map(|built_in| built_in.name)),
        )),
    }
}

pub fn load_scenario(name: &str) -> Result<Scenario> {
    rules::read_scenario(&scenario_source(name)?, name)
}

pub fn load_campaign(name: &str) -> Result<Campaign> {
    scenario::read_campaign(&scenario_source(name)?, name, &|scenario| scenario_beside(name, scenario))
}

fn is_built_in(scenario: &str) -> bool {
    built_in_scenarios().into_iter().any(|built_in| built_in.name == scenario)
}

/// A scenario file is looked for beside the campaign's own.
fn scenario_beside(campaign: &str, scenario: &str) -> Result<Scenario> {
    let beside = Path::new(campaign).with_file_name(scenario);
    if is_built_in(scenario) || !(scenario.contains(['.', '/', '\\']) || beside.exists()) {
        load_scenario(scenario)
    } else {
        load_scenario(&beside.to_string_lossy())
    }
}
