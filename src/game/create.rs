//! Creates a game: its folder, its secrets and the first line of its log.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::letters::queue_letter;
use super::locked::{Game, unless_empty};
use super::next_round::new_opening;
use super::source::GameSource;
use super::start::start_battle;
use crate::campaign::CampaignPosition;
use crate::dice::Digest;
use crate::email::{self, Schedule};
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Entry, Letter, Private};
use crate::id::CommanderId;
use crate::scenario::Scenario;
use crate::store::chain::Chain;
use crate::store::{Home, Secrets};

/// The word to give in place of an address, for a seat that the deputy plays.
pub const COMPUTER: &str = "computer";

/// All that the umpire chooses for a new game.
pub struct Setup {
    pub name: String,
    pub plan: GameSource,
    /// Each commander's name, with their address or the word `computer`.
    pub players: Vec<(String, String)>,
    /// Each commander's name, with their time zone.
    pub zones: Vec<(String, String)>,
    /// Used only if someone plays by mail.
    pub pace: Schedule,
    pub seed: Option<String>,
}

impl Game {
    pub fn create(home: &Home, setup: Setup, now: Timestamp) -> Result<Self> {
        let scenario = setup.plan.first();
        let seating = Seating::read(scenario, &setup.players)?;
        let zones = read_zones(scenario, &setup.zones)?;
        let secrets = Secrets {
            dice: setup.seed.as_ref().map_or_else(Digest::random, Digest::of),
            keys: Digest::random(),
        };

        let (mut start, battle) = start_battle(setup.name.clone(), scenario.clone())?;
        start.seeded = setup.seed.is_some();
        if let GameSource::Campaign(campaign) = setup.plan {
            start.campaign_position = Some(CampaignPosition::first(&campaign));
            start.campaign = Some(Arc::new(campaign));
        }
        let first_round = new_opening(&start, &battle, 1, &secrets);
        let mut entries = vec![Entry::Started(Arc::new(start)), Entry::Opened(first_round)];
        entries.extend(seating.entries(setup.pace));
        let private = Private {
            addresses: seating.addresses,
            zones,
            mail: None,
        };

        home.create_game(&setup.name, |dir| {
            dir.save_secrets(&secrets)?;
            Chain::create(&dir.log())?.append(now, entries, unless_empty(private))?;
            Ok(())
        })?;
        let mut game = Self::open(home, &setup.name)?;
        game.record.raise_high_water();
        Ok(game)
    }
}

/// Who plays by mail, and whom the computer plays. Any other commander plays by file or on a page.
#[derive(Default)]
struct Seating {
    addresses: BTreeMap<CommanderId, String>,
    computers: Vec<CommanderId>,
}

impl Seating {
    fn read(scenario: &Scenario, players: &[(String, String)]) -> Result<Self> {
        let mut seating = Self::default();
        for (name, address) in players {
            if address.eq_ignore_ascii_case(COMPUTER) {
                // The computer can take a whole side at once.
                for commander in scenario.commanders_called(name)? {
                    seating.check_is_free(commander)?;
                    seating.computers.push(commander);
                }
            } else {
                let commander = scenario.commander(name)?.id;
                seating.check_is_free(commander)?;
                let address = email::address(address)?.to_string();
                seating.addresses.insert(commander, address);
            }
        }
        Ok(seating)
    }

    fn check_is_free(&self, commander: CommanderId) -> Result<()> {
        if self.addresses.contains_key(&commander) || self.computers.contains(&commander) {
            return Err(Error::new(
                format!("{commander} is given two addresses"),
                "Give each commander one.",
            ));
        }
        Ok(())
    }

    /// Hands the computer its seats, and queues the first report for those who play by mail.
    fn entries(&self, schedule: Schedule) -> Vec<Entry> {
        let mut entries = Vec::new();
        for &commander in &self.computers {
            entries.push(Entry::Admin(AdminEvent::Deputised {
                commander,
                is_computer: true,
            }));
        }
        if !self.addresses.is_empty() {
            entries.push(Entry::Admin(AdminEvent::Paced(schedule)));
        }
        for &commander in self.addresses.keys() {
            entries.push(queue_letter(commander, Letter::Report));
        }
        entries
    }
}

fn read_zones(
    scenario: &Scenario,
    given: &[(String, String)],
) -> Result<BTreeMap<CommanderId, String>> {
    let mut zones = BTreeMap::new();
    for (name, zone) in given {
        zones.insert(scenario.commander(name)?.id, email::zone(zone)?);
    }
    Ok(zones)
}
