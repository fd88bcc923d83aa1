//! Loads what a game is to be of: a scenario or a campaign, built in or read from a file.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result, choose_from};
use crate::rules::{self, built_in_scenarios, built_ins};
use crate::scenario::{self, Campaign, CounterMoves, MAX_MEGABYTES, Scenario};
use crate::store::{decode, read_text};
use crate::text::count;
use crate::text::quotes::straightened;

const BYTES_PER_MEGABYTE: u64 = 1 << 20;

/// What a game is of.
#[derive(Clone)]
pub enum GameSource {
    Battle(Scenario),
    Campaign(Campaign),
}

impl GameSource {
    /// A built-in scenario or campaign, or a file of either kind.
    pub fn load(name: &str) -> Result<Self> {
        let text = scenario_source(name)?;
        Self::read(&text, Some(name), &|scenario| {
            scenario_beside(name, scenario)
        })
    }

    /// Text that came from no file, so a campaign in it can name only built-in scenarios.
    pub fn pasted(text: &str) -> Result<Self> {
        if text.len() as u64 > MAX_MEGABYTES * BYTES_PER_MEGABYTE {
            let cause = format!("that is larger than the limit of {MAX_MEGABYTES} MB");
            return Err(Error::new(cause, "Check that it is the right text."));
        }
        let text = decode(text.as_bytes(), "the text")?;
        Self::read(&text, None, &load_built_in)
    }

    /// `file` is the name that errors give. `load` finds the scenarios that a campaign names.
    fn read(
        text: &str,
        file: Option<&str>,
        load: &dyn Fn(&str) -> Result<Scenario>,
    ) -> Result<Self> {
        if is_campaign(text) {
            scenario::read_campaign(text, file, load).map(Self::Campaign)
        } else {
            rules::read_scenario(text, file).map(Self::Battle)
        }
    }

    /// Overrides these settings in each of its scenarios.
    pub fn vary(&mut self, counter_moves: Option<CounterMoves>, fog: Option<bool>) {
        for scenario in self.scenarios_mut() {
            let settings = Arc::make_mut(&mut scenario.settings);
            if let Some(counter_moves) = counter_moves {
                settings.counter_moves = counter_moves;
            }
            if let Some(fog) = fog {
                settings.fog = fog;
            }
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
            Self::Battle(scenario) => {
                let units = count(scenario.units.len(), "unit");
                let turns = count(scenario.settings.turns, "turn");
                format!("{} rules, {units}, {turns}", scenario.settings.rules)
            }
            Self::Campaign(campaign) => {
                let battles = count(campaign.battles.len(), "battle");
                let units = count(campaign.units.len(), "named unit");
                format!("{battles}, {units}")
            }
        }
    }

    pub fn situation(&self) -> &str {
        match self {
            Self::Battle(scenario) => &scenario.settings.situation,
            Self::Campaign(campaign) => &campaign.situation,
        }
    }

    fn scenarios_mut(&mut self) -> Vec<&mut Scenario> {
        match self {
            Self::Battle(scenario) => vec![scenario],
            Self::Campaign(campaign) => campaign
                .battles
                .iter_mut()
                .map(|battle| &mut battle.scenario)
                .collect(),
        }
    }

    /// The scenario of its first battle.
    pub fn first(&self) -> &Scenario {
        match self {
            Self::Battle(scenario) => scenario,
            Self::Campaign(campaign) => &campaign.battles[0].scenario,
        }
    }
}

/// Only a campaign's file has a list of battles.
fn is_campaign(text: &str) -> bool {
    let table = toml::from_str::<toml::Table>(&straightened(text));
    table.is_ok_and(|table| table.contains_key("battle"))
}

/// The text of a built-in scenario, of a file, or of standard input for `-`.
pub fn scenario_source(name: &str) -> Result<String> {
    if let Some(built_in) = built_ins().find(|built_in| built_in.name == name) {
        return Ok(built_in.text.to_owned());
    }
    let path = Path::new(name);
    if path.exists() || name == "-" || looks_like_a_path(name) {
        return read_text(path, MAX_MEGABYTES);
    }
    Err(Error::new(
        format!("\"{name}\" is neither a built-in scenario nor a file"),
        choose_from(name, built_ins().map(|built_in| built_in.name)),
    ))
}

pub fn load_scenario(name: &str) -> Result<Scenario> {
    rules::read_scenario(&scenario_source(name)?, Some(name))
}

pub fn load_campaign(name: &str) -> Result<Campaign> {
    let text = scenario_source(name)?;
    scenario::read_campaign(&text, Some(name), &|scenario| {
        scenario_beside(name, scenario)
    })
}

fn looks_like_a_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

fn is_built_in(name: &str) -> bool {
    built_in_scenarios()
        .into_iter()
        .any(|built_in| built_in.name == name)
}

fn load_built_in(name: &str) -> Result<Scenario> {
    if !is_built_in(name) {
        let cause = format!("\"{name}\" is not a built-in scenario");
        let remedy = "Start a campaign of your own scenario files with `galloper campaign new`.";
        return Err(Error::new(cause, remedy)
            .on_page("A campaign that is started here can use only the scenarios on the desk."));
    }
    load_scenario(name)
}

/// Loads a scenario that a campaign names. A file is looked for beside the campaign's own.
fn scenario_beside(campaign: &str, name: &str) -> Result<Scenario> {
    let beside = Path::new(campaign).with_file_name(name);
    let is_file = !is_built_in(name) && (looks_like_a_path(name) || beside.exists());
    if is_file {
        load_scenario(&beside.to_string_lossy())
    } else {
        load_scenario(name)
    }
}
