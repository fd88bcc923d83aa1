//! The umpire's powers over the post: the pace, the deadline, and who plays.

use jiff::Timestamp;

use super::Game;
use super::postal::owed;
use super::resolve::open_round;
use crate::error::{Error, Result};
use crate::history::{Entry, Letter, Postal, Private};
use crate::id::Id;
use crate::post::{self, Pace};

/// After a backup is restored, round numbers jump by this much, past any whose keys players may still hold.
const LOST_ROUNDS: u32 = 100;

impl Game {
    /// Commits `entries`, and tells every player of it both now and in the next report.
    pub(super) fn announce(&mut self, mut entries: Vec<Entry>, text: String, now: Timestamp) -> Result<()> {
        entries.extend(self.owed_to_all(&Letter::Notice(text.clone())));
        entries.push(Entry::Announced(text));
        self.commit(now, entries, Private::default())
    }

    /// Puts a note in the next report.
    pub fn note(&mut self, text: String, now: Timestamp) -> Result<()> {
        self.commit(now, vec![Entry::Announced(text)], Private::default())
    }

    pub fn pace(&self) -> Result<Pace> {
        self.state.open_round()?;
        let remedy =
            format!("Give a commander an address with `galloper umpire player {} SIDE ADDRESS`.", self.dir.name);
        self.state.post.pace.clone().ok_or_else(|| Error::new("this game is played by file, and has no clock", remedy))
    }

    pub fn set_pace(&mut self, pace: Pace, now: Timestamp) -> Result<()> {
        self.pace()?;
        let text = format!("From the next report, turns fall due {pace}.");
        self.announce(vec![Entry::Post(Postal::Paced(pace))], text, now)
    }

    pub fn extend(&mut self, days: u16, now: Timestamp) -> Result<()> {
        let pace = self.pace()?;
        let until = pace.hour_on(pace.today(self.state.deadline().unwrap_or(now).max(now)), days);
        self.announce(
            vec![Entry::Post(Postal::Extended { until })],
            "The umpire has extended the deadline.".to_owned(),
            now,
        )
    }

    pub fn pause(&mut self, reason: &str, round_seen: Option<u32>, now: Timestamp) -> Result<()> {
        let paused = vec![Entry::Post(Postal::Paused { reason: reason.to_owned(), round_seen })];
        match self.state.post.pause {
            Some(_) => self.commit(now, paused, Private::default()),
            None => self.announce(paused, format!("The game is paused: {reason}"), now),
        }
    }

    /// Starts the clock again with a whole turn's time. After a restored backup it also opens a new round, because
    /// players may have seen the dice of the rounds that were lost.
    pub fn resume(&mut self, now: Timestamp) -> Result<()> {
        let (pace, state) = (self.pace()?, &self.state);
        if state.post.pause.is_none() {
            return Err(Error::new("this game is not paused", "There is nothing to resume."));
        }
        let mut entries = vec![Entry::Post(Postal::Resumed)];
        if state.post.round_seen <= state.last_round {
            entries.push(Entry::Post(Postal::Extended { until: pace.deadline(now) }));
            return self.announce(entries, "The game goes on.".to_owned(), now);
        }
        let round = state.post.round_seen.saturating_add(LOST_ROUNDS);
        let text = format!(
            "The game was restored from a backup. Turn {} is open again, with new dice: please send your orders afresh.",
            state.battle.turn_in_hand()
        );
        entries.extend([
            Entry::Opened(open_round(&state.battle, state.resigned(), round, &self.dir.secrets()?, state.start.seeded)),
            Entry::Announced(text),
        ]);
        entries.extend(self.owed_to_all(&Letter::Report));
        self.commit(now, entries, Private::default())
    }

    /// Gives a seat to this address. The last holder's keys stop working, and the new one is brought up to date.
    pub fn seat(&mut self, commander: Id, address: &str, usual_pace: Pace, now: Timestamp) -> Result<()> {
        self.state.open_round()?;
        let addresses = [(commander, post::address(address)?.to_string())].into();
        let text = format!("{} will be played from a new address.", self.state.name_of(commander));
        let mut entries = vec![Entry::Post(Postal::Seated { commander }), Entry::Announced(text)];
        entries.extend(self.state.post.pace.is_none().then_some(Entry::Post(Postal::Paced(usual_pace))));
        entries.extend(
            (self.state.battle.turn > 0 || self.state.battle.midway).then(|| owed(commander, Letter::Briefing)),
        );
        entries.push(owed(commander, Letter::Report));
        self.commit(now, entries, Private { addresses, ..Private::default() })
    }
}
