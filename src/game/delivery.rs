//! Commits a player's mail, once the tick has read it and decided what it asks for.

use std::sync::Arc;

use jiff::Timestamp;

use super::deputies::{hand_back, hand_over};
use super::issue::Occasion;
use super::letters::queue_letter;
use super::locked::Game;
use super::submission::new_submission;
use crate::error::Result;
use crate::history::{AdminEvent, Entry, Letter, Mail, Private, State};
use crate::id::CommanderId;
use crate::model::{Event, Outcome};
use crate::orders::Line;
use crate::scenario::Commander;

/// Everything that one mail asks for, besides what is in its `Mail`.
#[derive(Default)]
pub struct MailEffects {
    /// The order lines, if they are to be stored.
    pub lines: Option<Vec<(usize, String)>>,
    pub written: Timestamp,
    /// Whether it has orders in a place where they cannot be read.
    pub has_stray: bool,
    pub zone: Option<String>,
    pub changes: Vec<AdminEvent>,
    pub presence: Presence,
    /// The letters to queue, each with who it is for.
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

impl Game {
    /// Commits a mail, what it changes and the answers that it is owed, all at once.
    pub fn take_mail(&mut self, mail: Mail, delivery: MailEffects, now: Timestamp) -> Result<()> {
        let state = &self.record.state;
        let from = mail.from;
        let is_resigning = delivery
            .changes
            .contains(&AdminEvent::Resigned { commander: from });

        let mut entries = Vec::new();
        entries.extend(orders_to_store(state, &mail, &delivery));
        match delivery.presence {
            Presence::Here if !is_resigning => entries.extend(hand_back(state, from)),
            Presence::Leaving => entries.extend(hand_over(state, from, "is away")),
            Presence::Here | Presence::Unknown => {}
        }
        entries.extend(delivery.changes.into_iter().map(Entry::Admin));
        for (to, letter) in delivery.letters {
            entries.push(queue_letter(to, letter));
        }

        let mut private = Private {
            mail: Some(mail),
            ..Private::default()
        };
        if let Some(zone) = delivery.zone {
            private.zones.insert(from, zone);
        }

        let writer = state.commander(from.as_str())?;
        if is_resigning && have_allies_resigned(state, writer) {
            entries.push(concession(state, writer));
            self.issue_with(entries, Occasion::News, private, now)
        } else {
            self.commit_with(entries, private, now)
        }
    }
}

fn orders_to_store(state: &State, mail: &Mail, delivery: &MailEffects) -> Option<Entry> {
    let lines = delivery.lines.as_ref()?;
    if mail.sheet.is_blank() {
        return None;
    }
    let lines: Vec<Line> = lines
        .iter()
        .map(|(number, line)| (*number, line.as_str()))
        .collect();
    let mut submission = new_submission(state, mail.from, &lines, &mail.sheet);
    submission.written = Some(delivery.written);
    submission.has_stray = delivery.has_stray;
    Some(Entry::Submitted(Arc::new(submission)))
}

fn have_allies_resigned(state: &State, commander: &Commander) -> bool {
    let is_ally = |other: &&Commander| other.side == commander.side && other.id != commander.id;
    let mut allies = state.scenario().commanders.iter().filter(is_ally);
    allies.all(|ally| state.player(ally.id).has_resigned)
}

/// Ends the game, because the last commander of a side has resigned.
fn concession(state: &State, loser: &Commander) -> Entry {
    let winner = state.scenario().settings.enemy_of(loser.side).id;
    let outcome = Outcome {
        winner: Some(winner),
        conceded: true,
        ..Outcome::default()
    };
    Entry::Closed {
        events: vec![Event::Over(outcome)],
    }
}
