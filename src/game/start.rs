//! Sets up a battle from its scenario, for a new game, a campaign's next battle or a trial.

use std::sync::Arc;

use jiff::Timestamp;

use crate::dice::Digest;
use crate::engine::Battle;
use crate::error::Result;
use crate::history::{Commit, Entry, Start, State};
use crate::rules;
use crate::scenario::Scenario;

/// The log's record of a battle's start, and the battle as it then stands. The caller fills in
/// whether the dice are seeded, and any campaign.
pub(super) fn start_battle(game: String, scenario: Scenario) -> Result<(Start, Battle)> {
    let (battle, events) = rules::open(&scenario)?;
    let revision = rules::rule_set(&scenario.settings)?.revision;
    let start = Start {
        game,
        seeded: false,
        revision,
        scenario,
        campaign: None,
        campaign_position: None,
        events,
    };
    Ok((start, battle))
}

/// The opening position of a scenario that is not being played.
pub fn opening(name: &str, scenario: Scenario) -> Result<State> {
    let (start, _) = start_battle(name.to_owned(), scenario)?;
    let entries = vec![Entry::Started(Arc::new(start))];
    let commit = Commit::unwritten(Digest::default(), Timestamp::UNIX_EPOCH, entries);
    State::fold(&[commit]).map_err(|(_, error)| error)
}
