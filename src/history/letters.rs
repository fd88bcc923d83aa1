//! What the log knows of a game's mail: who plays, what is owed to them, and when the round falls due.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;

use super::entry::{Commit, Letter, Postal};
use super::round::Round;
use super::state::State;
use crate::dice::Digest;
use crate::id::Id;
use crate::post::Pace;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Correspondence {
    pub pace: Option<Pace>,
    pub players: BTreeMap<Id, Player>,
    /// Every letter there has been. A letter's number is its place here.
    pub letters: Vec<Owing>,
    /// The mail that has been acted on.
    pub received: BTreeSet<Digest>,
    /// Why the clock is stopped.
    pub pause: Option<String>,
    /// The highest round that any player has been seen to hold a key for.
    pub round_seen: u32,
    /// Whether each turn's mail waits for the umpire's approval.
    pub is_vetted: bool,
    /// The first commit whose mail is waiting for it.
    pub unapproved: Option<usize>,
    pub sitting: super::Sitting,
    /// When that was last set, or a turn approved. Either starts the countdown again.
    sat: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Player {
    /// `None` in an export, and for someone who plays by file.
    pub address: Option<String>,
    pub zone: Option<String>,
    /// How many people have had this seat. Keys depend on it.
    pub tenure: u32,
    pub away_until: Option<Date>,
    pub has_resigned: bool,
    pub is_computer: bool,
    /// Whether the deputy stands in until they write.
    pub is_absent: bool,
    /// The deadlines that they have missed in a row.
    pub silences: u32,
    /// The lines of theirs that have been reported as unread.
    pub told_unread: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owing {
    pub to: Id,
    pub letter: Letter,
    /// The commit that owes it, from 0, and its time.
    pub commit: usize,
    pub since: Timestamp,
    /// The round that was open, or else the last.
    pub round: u32,
    /// When it was sent or withdrawn.
    pub settled: Option<Timestamp>,
    /// The deadline that it gave.
    pub deadline: Option<Timestamp>,
}

impl State {
    pub(super) fn take_private(&mut self, commit: &Commit) {
        let Some(private) = &commit.private else { return };
        let players = &mut self.post.players;
        private
            .addresses
            .iter()
            .for_each(|(id, address)| players.entry(*id).or_default().address = Some(address.clone()));
        private.zones.iter().for_each(|(id, zone)| players.entry(*id).or_default().zone = Some(zone.clone()));
        if let Some(mail) = &private.mail {
            self.post.received.insert(mail.id);
            players
                .entry(mail.from)
                .or_default()
                .told_unread
                .extend(mail.sheet.faults.iter().map(|fault| fault.excerpt.clone()));
        }
    }

    pub(super) fn enter_postal(&mut self, postal: &Postal, commit: &Commit) -> Option<()> {
        let (post, time) = (&mut self.post, commit.time);
        match postal {
            Postal::Paced(pace) => post.pace = Some(pace.clone()),
            Postal::Seated { commander } => {
                let player = post.players.entry(*commander).or_default();
                let address = commit.private.as_ref().and_then(|private| private.addresses.get(commander)).cloned();
                *player = Player { tenure: player.tenure + 1, address, ..Player::default() };

                // What was owed to the last holder of the seat is not for the next.
                post.letters
                    .iter_mut()
                    .filter(|owing| owing.to == *commander)
                    .for_each(|owing| owing.settled = owing.settled.or(Some(time)));
            }
            Postal::Owed { to, letter } => {
                let (commit, round) = (self.commits, self.last_round);
                post.letters.push(Owing {
                    to: *to,
                    letter: letter.clone(),
                    commit,
                    since: time,
                    round,
                    settled: None,
                    deadline: None,
                });
            }
            Postal::Sent { letter, deadline } => {
                let owing = post.letters.get_mut(*letter as usize)?;
                (owing.settled, owing.deadline) = (Some(time), *deadline);
            }
            Postal::Withdrawn { letter } => post.letters.get_mut(*letter as usize)?.settled = Some(time),
            Postal::Away { commander, until } => post.players.entry(*commander).or_default().away_until = *until,
            Postal::Resigned { commander } => {
                post.players.entry(*commander).or_default().has_resigned = true;
                let round = self.round.as_mut()?;
                round.opening.owing.retain(|owing| owing != commander);
                round.desks.remove(commander);
            }
            Postal::Referred { commander } => self.round.as_mut()?.desks.get_mut(commander)?.is_referred = true,
            Postal::Extended { until } => self.round.as_mut()?.extended = Some(*until),
            Postal::Paused { reason, round_seen } => {
                post.pause = Some(reason.clone());
                post.round_seen = post.round_seen.max(round_seen.unwrap_or(0));
            }
            Postal::Resumed => post.pause = None,
            Postal::Vetting(is_on) => (post.is_vetted, post.unapproved) = (*is_on, post.unapproved.filter(|_| *is_on)),
            Postal::Approved => (post.unapproved, post.sat) = (None, time),
            Postal::Timed(sitting) => (post.sitting, post.sat) = (*sitting, time),
            Postal::Deputised { commander, is_computer } => {
                let player = post.players.entry(*commander).or_default();
                (player.is_computer, player.is_absent, player.away_until) = (*is_computer, !is_computer, None);
            }
            Postal::Returned { commander } => {
                let player = post.players.entry(*commander).or_default();
                (player.is_computer, player.is_absent, player.has_resigned, player.silences) = (false, false, false, 0);
            }
            Postal::Dispatched { from, to, due } => {
                let texts =
                    commit.private.iter().filter_map(|private| private.mail.as_ref()).flat_map(|mail| &mail.messages);
                for (_, text) in texts.filter(|(reader, _)| reader == to) {
                    let (names, turn) = ([from, to].map(|id| self.name_of(*id)), self.battle.turn_in_hand());
                    let text = format!("{} to {}, written before turn {turn}: \"{text}\"", names[0], names[1]);
                    match *due < turn {
                        true => self.notices.announce(text, Some(vec![*to])),
                        false => self.notices.dispatch(text, *to, *due),
                    }
                }
            }
        }
        if let Postal::Seated { commander }
        | Postal::Returned { commander }
        | Postal::Deputised { commander, .. }
        | Postal::Resigned { commander } = postal
        {
            let deputised = self.deputised();
            let is_called = !self.player(*commander).has_resigned && self.battle.owing().contains(commander);
            if let Some(round) = &mut self.round {
                round.deputised = deputised;
                if is_called && !round.opening.owing.contains(commander) {
                    round.opening.owing.push(*commander);
                }
            }
        }
        Some(())
    }

    /// Those for whom the deputy writes.
    pub fn deputised(&self) -> BTreeSet<Id> {
        let players = self
            .post
            .players
            .iter()
            .filter(|(_, player)| player.is_computer || player.is_absent || player.has_resigned);
        players.map(|(id, _)| *id).collect()
    }

    pub fn player(&self, commander: Id) -> Player {
        self.post.players.get(&commander).cloned().unwrap_or_default()
    }

    /// The commanders who get mail.
    pub fn correspondents(&self) -> impl Iterator<Item = Id> {
        self.post.players.iter().filter(|(_, player)| player.address.is_some()).map(|(id, _)| *id)
    }

    /// The letters that can go now, each with its number.
    pub fn unsent(&self) -> impl Iterator<Item = (u32, &Owing)> {
        let is_free = |owing: &Owing| self.post.unapproved.is_none_or(|commit| owing.commit < commit);
        (0..).zip(&self.post.letters).filter(move |(_, owing)| owing.settled.is_none() && is_free(owing))
    }

    /// The letters of the open round.
    pub fn letters_of(&self, round: &Round) -> impl Iterator<Item = &Owing> {
        let number = round.opening.round;
        self.post.letters.iter().rev().take_while(move |owing| owing.round == number)
    }

    /// When the open round's orders are due. There is no deadline until its report has gone to somebody.
    pub fn deadline(&self) -> Option<Timestamp> {
        let round = self.round.as_ref().filter(|_| self.post.pause.is_none())?;
        let reports = self.letters_of(round).filter(|owing| owing.letter == Letter::Report);
        Some(self.put_off(round, reports.filter_map(|owing| owing.deadline).chain(round.extended).max()?))
    }

    /// When the clock on the wall runs out: at the deadline, or so many minutes into the round.
    pub fn countdown(&self) -> Option<Timestamp> {
        let (round, minutes) = (
            self.round.as_ref().filter(|round| !round.is_locked && self.post.unapproved.is_none())?,
            self.post.sitting.minutes,
        );
        if self.post.pace.is_some() || minutes == 0 {
            return self.deadline();
        }
        round.opened.max(self.post.sat).checked_add(jiff::SignedDuration::from_mins(minutes.into())).ok()
    }

    /// `deadline`, or else the day after the last of those who owe orders is back.
    pub fn put_off(&self, round: &Round, deadline: Timestamp) -> Timestamp {
        let returns = round.opening.owing.iter().filter_map(|commander| self.post.players.get(commander)?.away_until);
        returns.filter_map(|until| Some(self.post.pace.as_ref()?.hour_on(until, 1))).fold(deadline, Timestamp::max)
    }

    pub fn resigned(&self) -> Vec<Id> {
        self.post.players.iter().filter(|(_, player)| player.has_resigned).map(|(id, _)| *id).collect()
    }

    /// The zone in which that commander is told the time.
    pub fn zone_of(&self, commander: Option<Id>) -> &str {
        let own = commander.and_then(|commander| self.post.players.get(&commander)?.zone.as_deref());
        own.or(self.post.pace.as_ref().map(|pace| pace.zone.as_str())).unwrap_or("UTC")
    }
}
