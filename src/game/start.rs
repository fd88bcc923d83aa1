//! Starts a game.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::Game;
use super::postal::owed;
use super::resolve::open_round;
use crate::dice::Digest;
use crate::error::{Error, Result, choose_from};
use crate::history::{Commit, Entry, Letter, Postal, Private, Start, State};
use crate::post::{self, Pace};
use crate::rules::campaign::Eve;
use crate::rules::{self, Battle};
use crate::scenario::{self, BUILT_IN, BUILT_IN_CAMPAIGNS, Campaign, Scenario};
use crate::store::chain::Chain;
use crate::store::{Home, Secrets, read_text};
use crate::words::count;

/// What stands for an address where the deputy plays.
pub const COMPUTER: &str = "computer";

/// What a game is of.
#[derive(Clone)]
pub enum Plan {
    Battle(Scenario),
    Campaign(Campaign),
}

impl Plan {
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
            )),
        })
    }

    fn read(text: &str, name: &str, load: &dyn Fn(&str) -> Result<Scenario>) -> Result<Self> {
        let file = toml::from_str::<toml::Table>(&crate::quotes::straightened(text));
        match file.is_ok_and(|file| file.contains_key("battle")) {
            true => scenario::read_campaign(text, name, load).map(Self::Campaign),
            false => rules::read_scenario(text, name).map(Self::Battle),
        }
    }

    /// Overrules what its scenarios say.
    pub fn vary(&mut self, counter_moves: Option<scenario::CounterMoves>, fog: Option<bool>) {
        for terms in self.scenarios().into_iter().map(|scenario| Arc::make_mut(&mut scenario.terms)) {
            (terms.counter_moves, terms.fog) = (counter_moves.unwrap_or(terms.counter_moves), fog.unwrap_or(terms.fog));
        }
    }

    /// Its title and size, in a line.
    pub fn outline(&self) -> String {
        match self {
            Self::Battle(Scenario { terms, units, .. }) => {
                format!(
                    "{} ({} rules, {}, {})",
                    terms.title,
                    terms.rules,
                    count(units.len(), "unit"),
                    count(terms.turns, "turn")
                )
            }
            Self::Campaign(Campaign { title, legs, units, .. }) => {
                format!("{title} ({}, {})", count(legs.len(), "battle"), count(units.len(), "named unit"))
            }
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

pub struct Setup {
    pub name: String,
    pub plan: Plan,
    /// Each commander's name, with their address or the word `computer`.
    pub players: Vec<(String, String)>,
    /// Each commander's name, with their time zone.
    pub zones: Vec<(String, String)>,
    /// It counts only if someone plays by mail.
    pub pace: Pace,
    pub seed: Option<String>,
}

/// The text of a built-in scenario, or of a file.
pub fn scenario_source(name: &str) -> Result<String> {
    let built_in = BUILT_IN.iter().chain(BUILT_IN_CAMPAIGNS);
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
    BUILT_IN.iter().any(|built_in| built_in.name == scenario)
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

pub(super) fn start(game: String, scenario: Scenario, seeded: bool) -> Result<(Start, Battle)> {
    let (battle, events) = rules::open(&scenario)?;
    let revision = rules::rule_set(&scenario.terms)?.revision;
    Ok((Start { game, seeded, revision, scenario, campaign: None, eve: None, events }, battle))
}

/// The opening position of a scenario that is not being played.
pub fn opening(name: &str, scenario: Scenario) -> Result<State> {
    let entries = vec![Entry::Started(Arc::new(start(name.to_owned(), scenario, false)?.0))];
    let commit = Commit { hash: Digest::default(), time: Timestamp::UNIX_EPOCH, entries, private: None };
    State::fold(&[commit]).map_err(|(_, error)| error)
}

impl Game {
    pub fn create(home: &Home, setup: Setup, now: Timestamp) -> Result<Self> {
        let (scenario, mut addresses, mut computers) = (setup.plan.first(), BTreeMap::new(), Vec::new());
        for (name, address) in &setup.players {
            let is_computer = address.eq_ignore_ascii_case(COMPUTER);
            // The computer can take a whole side at once.
            for commander in
                if is_computer { scenario.commanders_called(name)? } else { vec![scenario.commander(name)?.id] }
            {
                if addresses.contains_key(&commander) || computers.contains(&commander) {
                    return Err(Error::new(format!("{commander} is given two addresses"), "Give each commander one."));
                }
                if is_computer {
                    computers.push(commander)
                } else {
                    addresses.extend([(commander, post::address(address)?.to_string())])
                }
            }
        }
        let zones = setup.zones.iter().map(|(name, zone)| Ok((scenario.commander(name)?.id, post::zone(zone)?)));
        let zones = zones.collect::<Result<_>>()?;
        let secrets =
            Secrets { dice: setup.seed.as_ref().map_or_else(Digest::random, Digest::of), keys: Digest::random() };
        let (mut started, battle) = start(setup.name.clone(), scenario.clone(), setup.seed.is_some())?;
        if let Plan::Campaign(campaign) = setup.plan {
            (started.eve, started.campaign) = (Some(Eve::first(&campaign)), Some(Arc::new(campaign)));
        }
        let first = open_round(&battle, Vec::new(), 1, &secrets, setup.seed.is_some());
        home.create_game(&setup.name, |dir| {
            dir.keep_secrets(&secrets)?;
            let mut entries = vec![Entry::Started(Arc::new(started)), Entry::Opened(first)];
            entries.extend(
                computers.iter().map(|&commander| Entry::Post(Postal::Deputised { commander, is_computer: true })),
            );
            entries.extend((!addresses.is_empty()).then_some(Entry::Post(Postal::Paced(setup.pace))));
            entries.extend(addresses.keys().map(|&to| owed(to, Letter::Report)));
            let private =
                Some(Private { addresses, zones, mail: None }).filter(|private| *private != Private::default());
            Chain::create(&dir.log())?.append(now, entries, private).map(drop)
        })?;
        Self::open(home, &setup.name)
    }
}
