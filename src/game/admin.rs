//! Records what happens to a game in the post.

use std::sync::Arc;

use jiff::Timestamp;

use super::Game;
use super::deputies::{hand_back, hand_over};
use super::issue::Occasion;
use super::submit::submission;
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Entry, Letter, Mail, Private, State, Submission};
use crate::id::CommanderId;
use crate::model::{Event, Outcome};
use crate::orders::Line;

/// Everything that one mail asks for, besides what is in its `Mail`.
#[derive(Default)]
pub struct Delivery {
    /// The order lines, if they are to be stored.
    pub lines: Option<Vec<(usize, String)>>,
    pub written: Timestamp,
    /// Whether it has orders in a place where they cannot be read.
    pub has_stray: bool,
    pub zone: Option<String>,
    pub changes: Vec<AdminEvent>,
    pub presence: Presence,
    /// Each with who it is for.
    pub letters: Vec<(CommanderId, Letter)>,
}

/// What a mail shows of whether its writer is playing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Unknown,
    Here,
    /// They hand over to the deputy.
    Leaving,
}

pub(super) fn owed(to: CommanderId, letter: Letter) -> Entry {
    Entry::Admin(AdminEvent::Owed { to, letter })
}

/// What a commander who asks for the latest report is sent.
pub fn copies(state: &State, commander: CommanderId) -> Vec<Letter> {
    match &state.round {
        // One that never arrived starts their time afresh.
        Some(round) if state.is_cut_off(round, commander) => vec![Letter::Report],
        _ if state.table.is_over() => vec![Letter::Copy, Letter::Archive],
        _ => vec![Letter::Copy],
    }
}

impl Game {
    /// That letter, for each commander who gets mail.
    pub(super) fn owed_to_all(&self, letter: &Letter) -> Vec<Entry> {
        self.state().correspondents().map(|to| owed(to, letter.clone())).collect()
    }

    pub fn record_admin(&mut self, admin: Vec<AdminEvent>, now: Timestamp) -> Result<()> {
        self.commit(now, admin.into_iter().map(Entry::Admin).collect(), Private::default())
    }

    /// Owes a commander the latest report again, and the replay and record if the game is over.
    pub fn resend(&mut self, commander: CommanderId, now: Timestamp) -> Result<()> {
        if self.state().player(commander).address.is_none() {
            let remedy =
                format!("Give one with `galloper umpire player {} {commander} ADDRESS`.", self.record().dir.name);
            return Err(Error::new(format!("{commander} has no address"), remedy)
                .on_page("Give the seat an address first, under “Give a seat to someone else”."));
        }
        let letters = copies(&self.state(), commander).into_iter().map(|letter| owed(commander, letter));
        self.commit(now, letters.collect(), Private::default())
    }

    /// Commits a mail, what it changes and the answers that it is owed, all at once.
    pub fn take_mail(&mut self, mail: Mail, delivery: Delivery, now: Timestamp) -> Result<()> {
        let from = mail.from;
        let stored = delivery.lines.filter(|_| !mail.sheet.is_blank()).map(|lines| {
            let lines: Vec<Line> = lines.iter().map(|(number, line)| (*number, line.as_str())).collect();
            submission(&self.state(), from, &lines, &mail.sheet)
        });
        let mut entries: Vec<Entry> = stored
            .map(|stored| {
                Entry::Submitted(Arc::new(Submission {
                    written: Some(delivery.written),
                    has_stray: delivery.has_stray,
                    ..stored
                }))
            })
            .into_iter()
            .collect();
        let is_resigning = delivery.changes.contains(&AdminEvent::Resigned { commander: from });
        match delivery.presence {
            Presence::Here if !is_resigning => entries.extend(hand_back(&self.state(), from)),
            Presence::Leaving => entries.extend(hand_over(&self.state(), from, "is away")),
            _ => {}
        }
        entries.extend(delivery.changes.into_iter().map(Entry::Admin));
        entries.extend(delivery.letters.into_iter().map(|(to, letter)| owed(to, letter)));
        let scenario = self.state().scenario();
        let side = scenario.commander(from.as_str())?.side;
        let mut allies = scenario.commanders.iter().filter(|other| other.side == side && other.id != from);
        let is_conceded = is_resigning && allies.all(|ally| self.state().player(ally.id).has_resigned);
        let winner = Some(scenario.settings.enemy_of(side).id);
        let zones = delivery.zone.map(|zone| (from, zone)).into_iter().collect();
        let private = Private { zones, mail: Some(mail), ..Private::default() };
        if !is_conceded {
            return self.commit(now, entries, private);
        }
        entries.push(Entry::Closed {
            events: vec![Event::Over(Outcome { winner, conceded: true, ..Outcome::default() })],
        });
        self.issue(entries, Occasion::News, private, now)
    }
}
