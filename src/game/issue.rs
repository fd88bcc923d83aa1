//! Commits a change that players must hear of, together with the reports that it owes them. If the
//! change ends a campaign's battle, the next one is opened.

use std::sync::Arc;

use jiff::Timestamp;

use super::letters::{queue_for_all, queue_letter};
use super::locked::Game;
use super::record::Record;
use super::sleep::{wake_now, why_round_wakes};
use super::start::start_battle;
use crate::error::Result;
use crate::history::{AdminEvent, Entry, Letter, OutboxItem, Private, State};
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::store::Secrets;

/// Why a report goes out.
pub(super) enum Occasion {
    /// A new round, or the end.
    News,
    /// The latest report is out of date, for these commanders.
    Correction(Vec<CommanderId>),
    /// Every report that has not gone yet is void.
    Rollback,
    /// The open round is opened again, in place of any report of it that has not gone yet.
    Reopening,
}

impl Game {
    /// Issues entries that have no private part.
    pub(super) fn issue(
        &mut self,
        entries: Vec<Entry>,
        occasion: Occasion,
        now: Timestamp,
    ) -> Result<()> {
        self.issue_with(entries, occasion, Private::default(), now)
    }

    pub(super) fn issue_with(
        &mut self,
        entries: Vec<Entry>,
        occasion: Occasion,
        private: Private,
        now: Timestamp,
    ) -> Result<()> {
        self.commit_with_reports(entries, occasion, private, now)?;
        self.open_next_battle(now)?;
        Ok(())
    }

    /// Opens a campaign's next battle if one is due, and says whether it did.
    ///
    /// That has a commit of its own, since a letter is written from the state after its commit and
    /// the last battle's reports must not be about this one. After a crash between the two, `tick`
    /// or `resolve` comes here again.
    pub fn open_next_battle(&mut self, now: Timestamp) -> Result<bool> {
        let mut has_opened = false;
        while let Some(entries) = next_battle(&self.record)? {
            self.commit_with_reports(entries, Occasion::News, Private::default(), now)?;
            has_opened = true;
        }
        Ok(has_opened)
    }

    fn commit_with_reports(
        &mut self,
        mut entries: Vec<Entry>,
        occasion: Occasion,
        private: Private,
        now: Timestamp,
    ) -> Result<()> {
        let before = &self.record.state;
        let after = before.after(&entries, now)?;
        if after.battle().outcome.is_some() && !after.unrevealed.is_empty() {
            entries.push(reveal_secrets(&after, &self.record.dir.secrets()?));
        }
        entries.extend(wake_sleepers(&after, &occasion)?);
        for to in before
            .correspondents()
            .filter(|&to| !after.sleepers.is_asleep(to))
        {
            entries.extend(queue_report(before, &after, &occasion, to));
        }
        if after.table.is_over() {
            entries.extend(queue_for_all(before, &Letter::Archive));
        }
        self.append(entries, private, now)
    }
}

/// The entries that begin a campaign's next battle, if one is due.
fn next_battle(record: &Record) -> Result<Option<Vec<Entry>>> {
    let table = &record.state.table;
    let previous = table.start();
    if let Some(campaign) = &table.campaign
        && let Some(position) = &previous.campaign_position
        && !table.is_over()
        && let Some(next_position) = position.next(campaign, table.battle())
    {
        let scenario = next_position.scenario(campaign);
        let (mut start, battle) = start_battle(previous.game.clone(), scenario)?;
        start.seeded = previous.seeded;
        start.campaign_position = Some(next_position);
        let first_round = record.next_round(&battle)?;
        return Ok(Some(vec![Entry::Started(Arc::new(start)), first_round]));
    }
    Ok(None)
}

/// Wakes the sleepers whom a change concerns, and queues their reports. The rest get none.
fn wake_sleepers(after: &State, occasion: &Occasion) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (commander, sleep) in after.sleepers.asleep() {
        let is_told = match occasion {
            Occasion::Correction(told) => told.contains(&commander),
            Occasion::Reopening | Occasion::Rollback => true,
            Occasion::News => false,
        };
        let why = if is_told && after.battle().outcome.is_none() {
            Some(WakeReason::Ruling)
        } else {
            why_round_wakes(after, commander, sleep)?
        };
        if let Some(why) = why {
            entries.extend(
                wake_now(after, commander, why)
                    .into_iter()
                    .map(Entry::Admin),
            );
        }
    }
    Ok(entries)
}

/// Publishes the secrets of the rounds that were played under fog, so that they can be audited.
fn reveal_secrets(state: &State, secrets: &Secrets) -> Entry {
    let unrevealed = state.unrevealed.iter();
    let revealed = unrevealed.map(|(&round, opening)| (round, secrets.of_round(&opening.nonce)));
    Entry::Revealed(revealed.collect())
}

/// Queues one commander's report of a change, and withdraws the letters that it makes out of date.
fn queue_report(before: &State, after: &State, occasion: &Occasion, to: CommanderId) -> Vec<Entry> {
    match occasion {
        Occasion::News => vec![queue_letter(to, Letter::Report)],
        Occasion::Correction(told) => {
            if after.battle().outcome.is_some() {
                vec![queue_letter(to, Letter::Report)]
            } else if told.contains(&to) {
                queue_correction(before, to)
            } else {
                Vec::new()
            }
        }
        Occasion::Rollback => {
            let last_played = after.played().next_back();
            let first_void_round = last_played.map_or(0, |(_, played)| played.resolution.round + 1);
            let unsent = unsent_reports(before, to, first_void_round);
            let mut entries = withdraw_held_answers(before, to);
            entries.extend(replace_letters(&unsent, to, Letter::Report));
            entries
        }
        Occasion::Reopening => {
            let unsent = unsent_reports(before, to, before.last_round);
            replace_letters(&unsent, to, Letter::Report)
        }
    }
}

fn queue_correction(state: &State, to: CommanderId) -> Vec<Entry> {
    let unsent = unsent_reports(state, to, state.last_round);
    // If the report that starts the clock never went, this one takes its place.
    let starts_clock = |&number: &u32| state.mail.outbox[number as usize].letter == Letter::Report;
    let letter = if unsent.iter().any(starts_clock) {
        Letter::Report
    } else {
        Letter::Correction
    };
    replace_letters(&unsent, to, letter)
}

/// Withdraws the letters with these numbers, and queues another in their place.
fn replace_letters(numbers: &[u32], to: CommanderId, replacement: Letter) -> Vec<Entry> {
    let mut entries: Vec<Entry> = numbers.iter().copied().map(withdraw).collect();
    entries.push(queue_letter(to, replacement));
    entries
}

fn withdraw(letter: u32) -> Entry {
    Entry::Admin(AdminEvent::Withdrawn { letter })
}

/// The numbers of that commander's reports, from round `since` on, that are still to go.
fn unsent_reports(state: &State, to: CommanderId, since: u32) -> Vec<u32> {
    let mut numbers = Vec::new();
    for (number, item) in (0..).zip(&state.mail.outbox) {
        let is_unsent = item.to == to && item.settled.is_none();
        if is_unsent && item.round >= since && is_report(state, item) {
            numbers.push(number);
        }
    }
    numbers
}

fn is_report(state: &State, item: &OutboxItem) -> bool {
    match item.letter {
        Letter::Report | Letter::Correction | Letter::Copy | Letter::Archive => true,
        // A briefing counts if its battle began with the turn that waits for approval.
        Letter::Briefing => is_behind_held_turn(state, item) && state.battle().track.turn == 0,
        _ => false,
    }
}

/// Whether a letter was queued after the turn that waits for the umpire's approval.
fn is_behind_held_turn(state: &State, item: &OutboxItem) -> bool {
    state.mail.unapproved.is_some_and(|held| item.commit > held)
}

/// Withdraws the answers that have waited behind a held turn. They would tell how that turn went.
fn withdraw_held_answers(state: &State, to: CommanderId) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (number, item) in state.letters_to(to) {
        if is_behind_held_turn(state, item) && matches!(item.letter, Letter::Answer { .. }) {
            entries.push(withdraw(number));
        }
    }
    if !entries.is_empty() {
        let text = "Your last mail came while the umpire was looking over a turn \
                    that has now been taken back. No orders in it were stored.";
        entries.push(queue_letter(to, Letter::Notice(text.to_owned())));
    }
    entries
}
