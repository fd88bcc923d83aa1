//! Commits a change that players must hear of, together with the mail that it owes them.

use std::sync::Arc;

use jiff::Timestamp;

use super::Game;
use super::admin::owed;
use crate::error::Result;
use crate::history::{AdminEvent, Entry, Letter, OutboxItem, Private, Start, State};
use crate::id::CommanderId;

/// Why a report goes out.
pub(super) enum Occasion {
    /// A new round, or the end.
    News,
    /// The latest report has been overtaken, for these commanders.
    Correction(Vec<CommanderId>),
    /// Every report that has not gone yet is void.
    Rollback,
    /// The open round is called again, in place of any report of it that has not gone yet.
    Reopening,
}

impl Game {
    /// Opens a campaign's next battle if one is due, and says whether it did.
    ///
    /// It has a commit of its own, since a letter is written from the state after its commit and the last battle's reports
    /// must not be about this one. After a crash between the two, `tick` or `resolve` comes here again.
    pub fn march_on(&mut self, now: Timestamp) -> Result<bool> {
        let state = &self.state();
        let next =
            state.table.campaign.as_ref().zip(state.table.start().eve.as_ref()).filter(|_| !state.table.is_over());
        let Some((campaign, eve)) =
            next.and_then(|(campaign, eve)| Some((campaign, eve.next(campaign, &state.battle())?)))
        else {
            return Ok(false);
        };
        let (start, battle) =
            super::start::start(state.table.start().game.clone(), eve.scenario(campaign), state.table.start().seeded)?;
        let entries = vec![
            Entry::Started(Arc::new(Start { eve: Some(eve), ..start })),
            self.call(&battle, state.last_round + 1)?,
        ];
        self.issue(entries, Occasion::News, Private::default(), now).map(|()| true)
    }

    pub(super) fn issue(
        &mut self,
        mut entries: Vec<Entry>,
        occasion: Occasion,
        private: Private,
        now: Timestamp,
    ) -> Result<()> {
        let after = self.state().after(&entries, now)?;
        let is_over = after.battle().outcome.is_some();
        if is_over && !after.sealed.is_empty() {
            let secrets = self.record().dir.secrets()?;
            entries.push(Entry::Revealed(
                after.sealed.iter().map(|(round, opening)| (*round, secrets.of_round(&opening.nonce))).collect(),
            ));
        }
        for to in self.state().correspondents() {
            let (overtaken, letter) = match &occasion {
                Occasion::Correction(told) if !is_over && !told.contains(&to) => continue,
                Occasion::Correction(_) if !is_over => {
                    let overtaken = unsent_reports(&self.state(), to, self.state().last_round);
                    // If the report that starts the clock never went, this one takes its place.
                    let is_first = overtaken
                        .iter()
                        .any(|&letter| self.state().mail.outbox[letter as usize].letter == Letter::Report);
                    (overtaken, if is_first { Letter::Report } else { Letter::Correction })
                }
                Occasion::Rollback => {
                    let round = after.played().next_back().map_or(0, |(_, played)| played.resolution.round + 1);
                    entries.extend(void_answers(&self.state(), to));
                    (unsent_reports(&self.state(), to, round), Letter::Report)
                }
                Occasion::Reopening => (unsent_reports(&self.state(), to, self.state().last_round), Letter::Report),
                _ => (Vec::new(), Letter::Report),
            };
            entries.extend(overtaken.into_iter().map(|letter| Entry::Admin(AdminEvent::Withdrawn { letter })));
            entries.push(owed(to, letter));
        }
        entries.extend(self.owed_to_all(&Letter::Archive).into_iter().filter(|_| after.table.is_over()));
        self.append(now, entries, private)?;
        self.march_on(now).map(drop)
    }
}

/// The reports for that commander, from round `since` on, that are still to go.
fn unsent_reports(state: &State, to: CommanderId, since: u32) -> Vec<u32> {
    let letters = (0..)
        .zip(&state.mail.outbox)
        .filter(|(_, owing)| owing.to == to && owing.settled.is_none() && owing.round >= since);
    let is_of_held_battle = |owing: &OutboxItem| {
        state.mail.unapproved.is_some_and(|held| owing.commit > held) && state.battle().track.turn == 0
    };
    let reports = letters.filter(|(_, owing)| match owing.letter {
        Letter::Report | Letter::Correction | Letter::Copy | Letter::Archive => true,
        Letter::Briefing => is_of_held_battle(owing),
        _ => false,
    });
    reports.map(|(number, _)| number).collect()
}

/// Takes back the answers that have waited behind a held turn. They would tell how that turn went.
fn void_answers(state: &State, to: CommanderId) -> Vec<Entry> {
    let Some(held) = state.mail.unapproved else { return Vec::new() };
    let mut entries = Vec::new();
    for (letter, owing) in state.letters_to(to) {
        if owing.commit > held && matches!(owing.letter, Letter::Answer { .. }) {
            entries.push(Entry::Admin(AdminEvent::Withdrawn { letter }));
        }
    }
    if !entries.is_empty() {
        let text = "Your last mail came while the umpire was looking over a turn that has now been taken back. \
                    No orders in it were stored.";
        entries.push(owed(to, Letter::Notice(text.to_owned())));
    }
    entries
}
