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
use crate::rules::{self, Battle};
use crate::scenario::{self, BUILT_IN, Scenario};
use crate::store::chain::Chain;
use crate::store::{Home, Secrets, read_text};

pub struct Setup {
    pub name: String,
    pub scenario: Scenario,
    /// Each commander's name, with their address.
    pub players: Vec<(String, String)>,
    /// Each commander's name, with their time zone.
    pub zones: Vec<(String, String)>,
    /// It counts only if someone plays by mail.
    pub pace: Pace,
    pub seed: Option<String>,
}

/// The text of a built-in scenario, or of a file.
pub fn scenario_source(name: &str) -> Result<String> {
    match BUILT_IN.iter().find(|built_in| built_in.name == name) {
        Some(built_in) => Ok(built_in.text.to_owned()),
        None if Path::new(name).exists() || name == "-" || name.contains(['.', '/', '\\']) => {
            read_text(Path::new(name), scenario::MAX_MEGABYTES)
        }
        None => Err(Error::new(
            format!("\"{name}\" is neither a built-in scenario nor a file"),
            choose_from(name, BUILT_IN.iter().map(|built_in| built_in.name)),
        )),
    }
}

pub fn load_scenario(name: &str) -> Result<Scenario> {
    rules::read_scenario(&scenario_source(name)?, name)
}

fn start(game: String, scenario: Scenario, seeded: bool) -> Result<(Entry, Battle)> {
    let (battle, events) = rules::open(&scenario)?;
    let revision = rules::rule_set(&scenario.terms)?.revision;
    Ok((Entry::Started(Arc::new(Start { game, seeded, revision, scenario, events })), battle))
}

/// The opening position of a scenario that is not being played.
pub fn opening(name: &str, scenario: Scenario) -> Result<State> {
    let entries = vec![start(name.to_owned(), scenario, false)?.0];
    let commit = Commit { hash: Digest::default(), time: Timestamp::UNIX_EPOCH, entries, private: None };
    State::fold(&[commit]).map_err(|(_, error)| error)
}

impl Game {
    pub fn create(home: &Home, setup: Setup, now: Timestamp) -> Result<Self> {
        let mut addresses = BTreeMap::new();
        for (name, address) in &setup.players {
            let commander = setup.scenario.commander(name)?.id;
            if addresses.insert(commander, post::address(address)?.to_string()).is_some() {
                return Err(Error::new(format!("{commander} is given two addresses"), "Give each commander one."));
            }
        }
        let zones = setup.zones.iter().map(|(name, zone)| Ok((setup.scenario.commander(name)?.id, post::zone(zone)?)));
        let zones = zones.collect::<Result<_>>()?;
        let secrets =
            Secrets { dice: setup.seed.as_ref().map_or_else(Digest::random, Digest::of), keys: Digest::random() };
        let (started, battle) = start(setup.name.clone(), setup.scenario, setup.seed.is_some())?;
        let first = open_round(&battle, Vec::new(), 1, &secrets, setup.seed.is_some());
        home.create_game(&setup.name, |dir| {
            dir.keep_secrets(&secrets)?;
            let mut entries = vec![started, Entry::Opened(first)];
            entries.extend((!addresses.is_empty()).then_some(Entry::Post(Postal::Paced(setup.pace))));
            entries.extend(addresses.keys().map(|&to| owed(to, Letter::Report)));
            let private =
                Some(Private { addresses, zones, mail: None }).filter(|private| *private != Private::default());
            Chain::create(&dir.log())?.append(now, entries, private).map(drop)
        })?;
        Self::open(home, &setup.name)
    }
}
