//! What the log knows of a game's mail: who plays, and what is owed to them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;

use super::entry::{AdminEvent, Commit, Letter, Recipient};
use super::notices::Lifetime;
use super::round::Round;
use super::state::State;
use crate::dice::Digest;
use crate::email::Schedule;
use crate::id::CommanderId;

/// Who plays each commander.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Seats {
    pub players: BTreeMap<CommanderId, Player>,
}

/// The mail that has come in, and the mail that is owed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MailState {
    /// Every letter there has been. A letter's number is its place here.
    pub outbox: Vec<OutboxItem>,
    /// The mail that has been acted on.
    pub received: BTreeSet<Digest>,
    /// The highest round that any player has been seen to hold a key for.
    pub round_seen: u32,
    /// Whether the log has come from a backup since the open round's dice were promised.
    pub is_restored: bool,
    /// Whether each turn's mail waits for the umpire's approval.
    pub needs_approval: bool,
    /// The first commit whose mail is waiting for it.
    pub unapproved: Option<usize>,
}

/// What decides when a round falls due.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClockState {
    /// `None` in a game that is not played by mail.
    pub schedule: Option<Schedule>,
    /// Why the clock is stopped.
    pub pause: Option<String>,
    /// The latest time in the log, since the clock was last set back.
    pub latest_time: Timestamp,
    pub room: super::RoomClock,
    /// When that was last set, or a turn approved. Either starts the countdown again.
    pub(super) countdown_from: Timestamp,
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
    pub to: CommanderId,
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
        let players = &mut self.seats.players;
        private
            .addresses
            .iter()
            .for_each(|(id, address)| players.entry(*id).or_default().address = Some(address.clone()));
        private.zones.iter().for_each(|(id, zone)| players.entry(*id).or_default().zone = Some(zone.clone()));
        if let Some(mail) = &private.mail {
            self.mail.received.insert(mail.id);
            let player = players.entry(mail.from).or_default();
            player.told_unread.extend(mail.sheet.faults.iter().map(|fault| fault.excerpt.clone()));
            player.last_wrote = self.last_round;
            if let Some(round) = self.round.as_mut().filter(|_| !mail.messages.is_empty()) {
                round.desks.entry(mail.from).or_default().messages.extend(mail.messages.iter().cloned());
            }
        }
    }

    pub(super) fn apply_admin(&mut self, admin: &AdminEvent, commit: &Commit) -> Option<()> {
        let time = commit.time;
        match admin {
            AdminEvent::Paced(pace) => self.clock.schedule = Some(pace.clone()),
            AdminEvent::Seated { commander } => {
                let player = self.seats.players.entry(*commander).or_default();
                let address = commit.private.as_ref().and_then(|private| private.addresses.get(commander)).cloned();
                *player = Player { tenure: player.tenure + 1, address, ..Player::default() };

                // What was owed to the last holder of the seat is not for the next.
                for owing in self.mail.outbox.iter_mut().filter(|owing| owing.to == *commander) {
                    owing.settled = owing.settled.or(Some(time));
                    owing.is_undelivered = false;
                }
                if let Some(desk) = self.round.as_mut().and_then(|round| round.desks.get_mut(commander)) {
                    desk.asked = None;
                }
            }
            AdminEvent::Owed { to, letter } => {
                let (commit, round) = (self.commits, self.last_round);
                self.mail.outbox.push(OutboxItem {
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
            AdminEvent::Sent { letter, deadline } => {
                let owing = self.mail.outbox.get_mut(*letter as usize)?;
                (owing.settled, owing.deadline) = (Some(time), *deadline);
                owing.was_sent = true;
                let sets_deadline = owing.letter == Letter::Report && deadline.is_some();
                if let Some(round) = self.round.as_mut().filter(|_| sets_deadline) {
                    round.deadline_set = Some(time);
                }
            }
            AdminEvent::Undelivered { letter } => {
                let owing = self.mail.outbox.get_mut(*letter as usize)?;
                owing.settled = Some(time);
                owing.is_undelivered = true;
            }
            AdminEvent::Asked { commander, about } => {
                let desk = self.round.as_mut()?.desks.entry(*commander).or_default();
                desk.asked = about.map(|about| (about, self.commits));
            }
            AdminEvent::Withdrawn { letter } => self.mail.outbox.get_mut(*letter as usize)?.settled = Some(time),
            AdminEvent::Away { commander, until } => {
                self.seats.players.entry(*commander).or_default().away_until = *until
            }
            AdminEvent::Resigned { commander } => {
                self.seats.players.entry(*commander).or_default().has_resigned = true;
                let round = self.round.as_mut()?;
                round.opening.owing.retain(|owing| owing != commander);
                round.desks.remove(commander);
            }
            AdminEvent::Referred { commander } => self.round.as_mut()?.desks.get_mut(commander)?.is_referred = true,
            AdminEvent::Extended { until } => {
                let round = self.round.as_mut()?;
                round.extended = Some(*until);
                round.deadline_set = Some(time);
            }
            AdminEvent::KeptOpen => {
                let round = self.round.as_mut()?;
                round.is_kept_open = true;
                round.unready(|_| true);
            }
            AdminEvent::ClockSetBack => self.set_clock_back(time),
            AdminEvent::Rescheduled { until } => self.reschedule(*until, time)?,
            AdminEvent::Restored => self.mail.is_restored = true,
            AdminEvent::Paused { reason, round_seen } => {
                self.clock.pause = Some(reason.clone());
                self.mail.round_seen = self.mail.round_seen.max(round_seen.unwrap_or(0));
            }
            AdminEvent::Resumed => {
                self.clock.pause = None;
                self.notices.forget_pause();
            }
            AdminEvent::Vetting(is_on) => {
                (self.mail.needs_approval, self.mail.unapproved) = (*is_on, self.mail.unapproved.filter(|_| *is_on))
            }
            AdminEvent::Approved => (self.mail.unapproved, self.clock.countdown_from) = (None, time),
            AdminEvent::Timed(sitting) => (self.clock.room, self.clock.countdown_from) = (*sitting, time),
            AdminEvent::Deputised { commander, is_computer } => {
                let player = self.seats.players.entry(*commander).or_default();
                (player.is_computer, player.is_absent, player.away_until) = (*is_computer, !is_computer, None);
            }
            AdminEvent::Returned { commander } => {
                let player = self.seats.players.entry(*commander).or_default();
                (player.is_computer, player.is_absent, player.has_resigned, player.silences) = (false, false, false, 0);
            }
            AdminEvent::Dispatched { from, to, due } => {
                let texts =
                    commit.private.iter().filter_map(|private| private.mail.as_ref()).flat_map(|mail| &mail.messages);
                for (_, text) in texts.filter(|(reader, _)| *reader == Recipient::Commander(*to)) {
                    let (names, turn) =
                        ([from, to].map(|id| self.table.name_of(*id)), self.battle().track.turn_in_hand());
                    let text = format!("{} to {}, written before turn {turn}: \"{text}\"", names[0], names[1]);
                    match *due < turn {
                        true => self.notices.announce(text, Some(vec![*to]), Lifetime::Lasting),
                        false => self.notices.send_by_courier(text, *to, *due),
                    }
                }
            }
        }
        if let AdminEvent::Seated { commander }
        | AdminEvent::Returned { commander }
        | AdminEvent::Deputised { commander, .. }
        | AdminEvent::Resigned { commander } = admin
        {
            let deputised = self.deputised();
            let is_called = !self.player(*commander).has_resigned && self.battle().owing().contains(commander);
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
    pub fn deputised(&self) -> BTreeSet<CommanderId> {
        let players = self
            .seats
            .players
            .iter()
            .filter(|(_, player)| player.is_computer || player.is_absent || player.has_resigned);
        players.map(|(id, _)| *id).collect()
    }

    pub fn player(&self, commander: CommanderId) -> Player {
        self.seats.players.get(&commander).cloned().unwrap_or_default()
    }

    /// The commanders who get mail.
    pub fn correspondents(&self) -> impl Iterator<Item = CommanderId> {
        self.seats.players.iter().filter(|(_, player)| player.address.is_some()).map(|(id, _)| *id)
    }

    /// The letters that can go now, each with its number.
    pub fn unsent(&self) -> impl Iterator<Item = (u32, &OutboxItem)> {
        let is_free = |owing: &OutboxItem| self.mail.unapproved.is_none_or(|commit| owing.commit < commit);
        (0..).zip(&self.mail.outbox).filter(move |(_, owing)| owing.settled.is_none() && is_free(owing))
    }

    /// The number that a letter shows. Under fog each reader's are counted apart, or the gaps would tell of others' mail.
    pub fn label_of(&self, number: u32) -> u32 {
        let (earlier, later) = self.mail.outbox.split_at(number as usize);
        if self.battle().has_fog {
            earlier.iter().filter(|owing| owing.to == later[0].to).count() as u32
        } else {
            number
        }
    }

    /// Every letter to that commander, each with its number.
    pub fn letters_to(&self, commander: CommanderId) -> impl DoubleEndedIterator<Item = (u32, &OutboxItem)> + Clone {
        let numbered = self.mail.outbox.iter().enumerate().map(|(number, owing)| (number as u32, owing));
        numbered.filter(move |(_, owing)| owing.to == commander)
    }

    /// The letters of the open round.
    pub fn letters_of(&self, round: &Round) -> impl Iterator<Item = &OutboxItem> {
        let number = round.opening.round;
        self.mail.outbox.iter().rev().take_while(move |owing| owing.round == number)
    }

    /// The number of the report that this commander must have before the open round can go on without them, if it has
    /// not reached them.
    pub fn report_awaited(&self, round: &Round, commander: CommanderId) -> Option<u32> {
        let numbered = self.mail.outbox.iter().enumerate().rev();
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
    pub fn is_cut_off(&self, round: &Round, commander: CommanderId) -> bool {
        self.report_awaited(round, commander).is_some_and(|letter| self.mail.outbox[letter as usize].is_undelivered)
    }

    pub fn resigned(&self) -> Vec<CommanderId> {
        self.seats.players.iter().filter(|(_, player)| player.has_resigned).map(|(id, _)| *id).collect()
    }

    /// The zone in which that commander is told the time.
    pub fn zone_of(&self, commander: Option<CommanderId>) -> &str {
        let own = commander.and_then(|commander| self.seats.players.get(&commander)?.zone.as_deref());
        own.or(self.clock.schedule.as_ref().map(|pace| pace.zone.as_str())).unwrap_or("UTC")
    }
}
