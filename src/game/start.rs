//! Starts a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::admin::owed;
use super::resolve::open_round;
use super::{Game, GameSource};
use crate::campaign::CampaignPosition;
use crate::dice::Digest;
use crate::email::{self, Schedule};
use crate::engine::Battle;
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Commit, Entry, Letter, Private, Start, State};
use crate::rules::{self};
use crate::scenario::Scenario;
use crate::store::chain::Chain;
use crate::store::{Home, Secrets};

/// What stands for an address where the deputy plays.
pub const COMPUTER: &str = "computer";

pub struct Setup {
    pub name: String,
    pub plan: GameSource,
    /// Each commander's name, with their address or the word `computer`.
    pub players: Vec<(String, String)>,
    /// Each commander's name, with their time zone.
    pub zones: Vec<(String, String)>,
    /// It counts only if someone plays by mail.
    pub pace: Schedule,
    pub seed: Option<String>,
}

pub(super) fn start(game: String, scenario: Scenario, seeded: bool) -> Result<(Start, Battle)> {
    let (battle, events) = rules::open(&scenario)?;
    let revision = rules::rule_set(&scenario.settings)?.revision;
    Ok((Start { game, seeded, revision, scenario, campaign: None, eve: None, events }, battle))
}

/// The opening position of a scenario that is not being played.
pub fn opening(name: &str, scenario: Scenario) -> Result<State> {
    let entries = vec![Entry::Started(Arc::new(start(name.to_owned(), scenario, false)?.0))];
    let commit = Commit::unwritten(Digest::default(), Timestamp::UNIX_EPOCH, entries);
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
                    addresses.extend([(commander, email::address(address)?.to_string())])
                }
            }
        }
        let zones = setup.zones.iter().map(|(name, zone)| Ok((scenario.commander(name)?.id, email::zone(zone)?)));
        let zones = zones.collect::<Result<_>>()?;
        let secrets =
            Secrets { dice: setup.seed.as_ref().map_or_else(Digest::random, Digest::of), keys: Digest::random() };
        let (mut started, battle) = start(setup.name.clone(), scenario.clone(), setup.seed.is_some())?;
        if let GameSource::Campaign(campaign) = setup.plan {
            (started.eve, started.campaign) = (Some(CampaignPosition::first(&campaign)), Some(Arc::new(campaign)));
        }
        let first = open_round(&battle, Vec::new(), 1, &secrets, setup.seed.is_some());
        home.create_game(&setup.name, |dir| {
            dir.keep_secrets(&secrets)?;
            let mut entries = vec![Entry::Started(Arc::new(started)), Entry::Opened(first)];
            entries.extend(
                computers.iter().map(|&commander| Entry::Admin(AdminEvent::Deputised { commander, is_computer: true })),
            );
            entries.extend((!addresses.is_empty()).then_some(Entry::Admin(AdminEvent::Paced(setup.pace))));
            entries.extend(addresses.keys().map(|&to| owed(to, Letter::Report)));
            let private =
                Some(Private { addresses, zones, mail: None }).filter(|private| *private != Private::default());
            Chain::create(&dir.log())?.append(now, entries, private).map(drop)
        })?;
        let mut game = Self::open(home, &setup.name)?;
        game.record.raise_high_water();
        Ok(game)
    }
}
