//! What the log knows of a game's mail: who plays, and what is owed to them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;

use super::entry::{Commit, Letter, Postal};
use super::notices::Lifetime;
use super::round::Round;
use super::state::State;
use crate::dice::Digest;
use crate::email::Schedule;
use crate::id::Id;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MailState {
    pub pace: Option<Schedule>,
    pub players: BTreeMap<Id, Player>,
    /// Every letter there has been. A letter's number is its place here.
    pub letters: Vec<OutboxItem>,
    /// The mail that has been acted on.
    pub received: BTreeSet<Digest>,
    /// Why the clock is stopped.
    pub pause: Option<String>,
    /// The highest round that any player has been seen to hold a key for.
    pub round_seen: u32,
    /// Whether the log has come from a backup since the open round's dice were promised.
    pub is_restored: bool,
    /// The latest time in the log, since the clock was last set back.
    pub latest_time: Timestamp,
    /// Whether each turn's mail waits for the umpire's approval.
    pub is_vetted: bool,
    /// The first commit whose mail is waiting for it.
    pub unapproved: Option<usize>,
    pub sitting: super::RoomClock,
    /// When that was last set, or a turn approved. Either starts the countdown again.
    pub(super) sat: Timestamp,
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
    /// The round that was open when their last mail came.
    pub last_wrote: u32,
    /// The lines of theirs that have been reported as unread.
    pub told_unread: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutboxItem {
    pub to: Id,
    pub letter: Letter,
    /// The commit that owes it, from 0, and its time.
    pub commit: usize,
    pub since: Timestamp,
    /// The round that was open, or else the last.
    pub round: u32,
    /// When it was sent, withdrawn or turned away.
    pub settled: Option<Timestamp>,
    /// The deadline that it gave.
    pub deadline: Option<Timestamp>,
    /// Whether a server has ever taken it.
    pub was_sent: bool,
    /// Whether it was turned away for good, or bounced.
    pub is_undelivered: bool,
}

impl OutboxItem {
    /// As far as is known.
    pub fn is_delivered(&self) -> bool {
        self.was_sent && !self.is_undelivered
    }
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
            let player = players.entry(mail.from).or_default();
            player.told_unread.extend(mail.sheet.faults.iter().map(|fault| fault.excerpt.clone()));
            player.last_wrote = self.last_round;
            if let Some(round) = self.round.as_mut().filter(|_| !mail.messages.is_empty()) {
                round.desks.entry(mail.from).or_default().messages.extend(mail.messages.iter().cloned());
            }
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
                for owing in post.letters.iter_mut().filter(|owing| owing.to == *commander) {
                    owing.settled = owing.settled.or(Some(time));
                    owing.is_undelivered = false;
                }
                if let Some(desk) = self.round.as_mut().and_then(|round| round.desks.get_mut(commander)) {
                    desk.asked = None;
                }
            }
            Postal::Owed { to, letter } => {
                let (commit, round) = (self.commits, self.last_round);
                post.letters.push(OutboxItem {
                    to: *to,
                    letter: letter.clone(),
                    commit,
                    since: time,
                    round,
                    settled: None,
                    deadline: None,
                    was_sent: false,
                    is_undelivered: false,
                });
            }
            Postal::Sent { letter, deadline } => {
                let owing = post.letters.get_mut(*letter as usize)?;
                (owing.settled, owing.deadline) = (Some(time), *deadline);
                owing.was_sent = true;
                let sets_deadline = owing.letter == Letter::Report && deadline.is_some();
                if let Some(round) = self.round.as_mut().filter(|_| sets_deadline) {
                    round.deadline_set = Some(time);
                }
            }
            Postal::Undelivered { letter } => {
                let owing = post.letters.get_mut(*letter as usize)?;
                owing.settled = Some(time);
                owing.is_undelivered = true;
            }
            Postal::Asked { commander, about } => {
                let desk = self.round.as_mut()?.desks.entry(*commander).or_default();
                desk.asked = about.map(|about| (about, self.commits));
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
            Postal::Extended { until } => {
                let round = self.round.as_mut()?;
                round.extended = Some(*until);
                round.deadline_set = Some(time);
            }
            Postal::KeptOpen => {
                let round = self.round.as_mut()?;
                round.is_kept_open = true;
                round.unready(|_| true);
            }
            Postal::ClockSetBack => self.set_clock_back(time),
            Postal::Rescheduled { until } => self.reschedule(*until, time)?,
            Postal::Restored => post.is_restored = true,
            Postal::Paused { reason, round_seen } => {
                post.pause = Some(reason.clone());
                post.round_seen = post.round_seen.max(round_seen.unwrap_or(0));
            }
            Postal::Resumed => {
                post.pause = None;
                self.notices.forget_pause();
            }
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
                        true => self.notices.announce(text, Some(vec![*to]), Lifetime::Lasting),
                        false => self.notices.send_by_courier(text, *to, *due),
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
    pub fn unsent(&self) -> impl Iterator<Item = (u32, &OutboxItem)> {
        let is_free = |owing: &OutboxItem| self.post.unapproved.is_none_or(|commit| owing.commit < commit);
        (0..).zip(&self.post.letters).filter(move |(_, owing)| owing.settled.is_none() && is_free(owing))
    }

    /// The number that a letter shows. Under fog each reader's are counted apart, or the gaps would tell of others' mail.
    pub fn label_of(&self, number: u32) -> u32 {
        let (earlier, later) = self.post.letters.split_at(number as usize);
        if self.battle.has_fog { earlier.iter().filter(|owing| owing.to == later[0].to).count() as u32 } else { number }
    }

    /// Every letter to that commander, each with its number.
    pub fn letters_to(&self, commander: Id) -> impl DoubleEndedIterator<Item = (u32, &OutboxItem)> + Clone {
        let numbered = self.post.letters.iter().enumerate().map(|(number, owing)| (number as u32, owing));
        numbered.filter(move |(_, owing)| owing.to == commander)
    }

    /// The letters of the open round.
    pub fn letters_of(&self, round: &Round) -> impl Iterator<Item = &OutboxItem> {
        let number = round.opening.round;
        self.post.letters.iter().rev().take_while(move |owing| owing.round == number)
    }

    /// The number of the report that this commander must have before the open round can go on without them, if it has
    /// not reached them.
    pub fn report_awaited(&self, round: &Round, commander: Id) -> Option<u32> {
        let numbered = self.post.letters.iter().enumerate().rev();
        let theirs = numbered.take_while(|(_, owing)| owing.round == round.opening.round);
        let mut has_copy = round.desk(commander).heard.is_some();
        for (number, owing) in theirs.filter(|(_, owing)| owing.to == commander) {
            match owing.letter {
                Letter::Report if owing.settled.is_none() || (owing.is_undelivered && !has_copy) => {
                    return Some(number as u32);
                }
                Letter::Report | Letter::Copy | Letter::Correction => has_copy |= owing.is_delivered(),
                _ => {}
            }
        }
        None
    }

    /// Whether that report was turned away or bounced.
    pub fn is_cut_off(&self, round: &Round, commander: Id) -> bool {
        self.report_awaited(round, commander).is_some_and(|letter| self.post.letters[letter as usize].is_undelivered)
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
