//! The umpire's powers over the battle: rulings, narration and rollback.

use std::sync::Arc;

use jiff::Timestamp;

use super::Game;
use super::admin::owed;
use super::issue::Occasion;
use crate::engine::{Act, Battle, drawn_onto_table};
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Entry, Letter, Private, Ruling};
use crate::id::{CommanderId, SideId};
use crate::model::Event;
use crate::rules::{self};

const MAX_REASON: usize = 5_000;

/// A reason as it is kept: on one line, and not empty.
pub(super) fn stated(reason: &str) -> Result<String> {
    let words: Vec<&str> =
        reason.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    Some(words.join(" ")).filter(|text| (1..=MAX_REASON).contains(&text.chars().count())).ok_or_else(|| {
        Error::new(
            "the reason or message is empty or too long",
            format!("The players are told it, so write a few words, and at most {MAX_REASON} characters."),
        )
    })
}

impl Game {
    /// Makes a ruling, and returns it. Under fog, the enemy hears of it only if they see the unit before or after.
    pub fn rule(&mut self, act: Act, reason: &str, now: Timestamp) -> Result<Arc<Ruling>> {
        let state = &self.state();
        state.open_round()?;
        let act = drawn_onto_table(&state.battle(), act);
        let (after, events) = rules::rule(state.battle().clone(), &act)?;
        let knows = |side: SideId, battle: &Battle| {
            act.unit().is_none_or(|unit| battle.unit(unit).is_some_and(|unit| unit.side() == side || unit.is_seen))
        };
        // Moving or removing a unit can also change what it sees, which concerns its own side alone.
        let told = state
            .scenario()
            .commanders
            .iter()
            .filter(|seat| knows(seat.side, &state.battle()) || knows(seat.side, &after));
        let told: Vec<CommanderId> = told.map(|seat| seat.id).collect();
        let ruling = self.ruling(act, reason, told.clone(), events)?;
        // While a round is being played again, its report will carry the rulings.
        let is_locked = self.state().open_round()?.is_locked;
        let occasion = Occasion::Correction(told.into_iter().filter(|_| !is_locked).collect());
        self.issue(vec![Entry::Ruled(ruling.clone())], occasion, Private::default(), now)?;
        Ok(ruling)
    }

    fn ruling(&self, act: Act, reason: &str, told: Vec<CommanderId>, events: Vec<Event>) -> Result<Arc<Ruling>> {
        let revision = rules::rule_set(&self.state().battle().settings)?.revision;
        Ok(Arc::new(Ruling { act, reason: stated(reason)?, revision, told, events }))
    }

    /// Tells a commander's own side why the umpire entered their orders.
    pub(super) fn word_to_side_of(&self, commander: CommanderId, reason: &str) -> Result<Entry> {
        let scenario = self.state().scenario();
        let seat = scenario.commander(commander.as_str())?;
        let told = scenario.commanders_called(seat.side.as_str())?;
        let text = format!("The reason for entering the orders of {}: {reason}", seat.name);
        Ok(Entry::Ruled(self.ruling(Act::Narrate, &text, told, Vec::new())?))
    }

    /// Tells some commanders something, by mail now and in their next report. With no names it tells all.
    pub fn narrate(&mut self, names: &[String], text: &str, now: Timestamp) -> Result<Arc<Ruling>> {
        let scenario = self.state().scenario();
        let mut told: Vec<CommanderId> =
            scenario.commanders.iter().filter(|_| names.is_empty()).map(|seat| seat.id).collect();
        for name in names {
            told.extend(scenario.commanders_called(name)?);
        }
        let ruling = self.ruling(Act::Narrate, text, told, Vec::new())?;
        let letter = Letter::Notice(ruling.words(&self.state().battle()));
        // A report that is waiting for approval is written again, with the narration in it.
        let is_held = self.state().mail.unapproved.is_some() && self.state().round.is_some();
        let readers = self.state().correspondents().filter(|to| !is_held && ruling.told.contains(to));
        let entries =
            [Entry::Ruled(ruling.clone())].into_iter().chain(readers.map(|to| owed(to, letter.clone()))).collect();
        match is_held {
            true => self.issue(entries, Occasion::Correction(ruling.told.clone()), Private::default(), now)?,
            false => self.commit(now, entries, Private::default())?,
        }
        Ok(ruling)
    }

    /// If a resignation ended the game, its player has their seat again when that is rolled back.
    fn resignation_taken_back(&self) -> Option<Entry> {
        self.state().battle().outcome.as_ref().filter(|outcome| outcome.conceded)?;
        self.record().commits.iter().rev().flat_map(|commit| &commit.entries).find_map(|entry| match entry {
            Entry::Admin(AdminEvent::Resigned { commander }) => {
                Some(Entry::Admin(AdminEvent::Returned { commander: *commander }))
            }
            _ => None,
        })
    }

    /// Takes back `turn`, or else the latest round or result, and all that followed. Without `reopen` it keeps its orders and dice.
    pub fn roll_back(&mut self, turn: Option<u32>, reopen: bool, reason: &str, now: Timestamp) -> Result<()> {
        let state = &self.state();
        let begins = |event: &Event| matches!(event, Event::Began { turn: begun, .. } if Some(*begun) == turn);
        let began = state.place_of_latest_start();
        let played =
            state.played().rfind(|(place, played)| *place > began && played.resolution.events.iter().any(begins));
        let settled =
            if turn.is_some() { played.map(|(place, played)| (place, &played.round)) } else { state.settled(None) };
        let (place, round) = settled.ok_or_else(|| match (turn, state.battle().track.turn_shown()) {
            (Some(turn), last @ 1..) => {
                Error::new(format!("turn {turn} has not been played"), format!("Give a turn from 1 to {last}."))
            }
            (Some(_), 0) if began > 0 => Error::new(
                "no turn of this battle has been played",
                "Give no turn, to take back how the last one ended.",
            ),
            _ => Error::new("no turn has been played", "There is nothing to roll back."),
        })?;
        let mut entries = vec![Entry::RolledBack { round: round.opening.round, reason: stated(reason)? }];
        // A round that ended the battle unplayed has no dice to keep.
        if reopen || !matches!(state.timeline[place], crate::history::TimelineEntry::Played(_)) {
            entries.push(self.call(&state.table_until(place).battle(), state.last_round + 1)?);
            let text =
                "Orders are open again, with new dice. Those that you gave for this turn stand unless you change them.";
            entries.push(Entry::Announced(text.to_owned()));
        }
        entries.extend(self.resignation_taken_back());
        entries.extend(state.mail.unapproved.map(|_| Entry::Admin(AdminEvent::Approved)));
        self.issue(entries, Occasion::Rollback, Private::default(), now)
    }
}
