//! Commits a change that players must hear of, together with the mail that it owes them.

use jiff::Timestamp;

use super::Game;
use super::postal::owed;
use crate::error::Result;
use crate::history::{Entry, Letter, Postal, Private, State};
use crate::id::Id;

/// Why a report goes out.
pub(super) enum Occasion {
    /// A new round, or the end.
    News,
    /// The latest report has been overtaken, for these commanders.
    Correction(Vec<Id>),
    /// Every report that has not gone yet is void.
    Rollback,
}

impl Game {
    pub(super) fn issue(
        &mut self,
        mut entries: Vec<Entry>,
        occasion: Occasion,
        private: Private,
        now: Timestamp,
    ) -> Result<()> {
        let after = self.state.after(&entries, now)?;
        let is_over = after.battle.outcome.is_some();
        if is_over && !after.sealed.is_empty() {
            let secrets = self.dir.secrets()?;
            entries.push(Entry::Revealed(
                after.sealed.iter().map(|(round, opening)| (*round, secrets.of_round(&opening.nonce))).collect(),
            ));
        }
        for to in self.state.correspondents() {
            let (overtaken, letter) = match &occasion {
                Occasion::Correction(told) if !is_over && !told.contains(&to) => continue,
                Occasion::Correction(_) if !is_over => {
                    let overtaken = unsent_reports(&self.state, to, self.state.last_round);
                    // If the report that starts the clock never went, this one takes its place.
                    let is_first = overtaken
                        .iter()
                        .any(|&letter| self.state.post.letters[letter as usize].letter == Letter::Report);
                    (overtaken, if is_first { Letter::Report } else { Letter::Correction })
                }
                Occasion::Rollback => {
                    let round = after.played().next_back().map_or(0, |(_, played)| played.resolution.round + 1);
                    (unsent_reports(&self.state, to, round), Letter::Report)
                }
                _ => (Vec::new(), Letter::Report),
            };
            entries.extend(overtaken.into_iter().map(|letter| Entry::Post(Postal::Withdrawn { letter })));
            entries.push(owed(to, letter));
        }
        entries.extend(self.owed_to_all(&Letter::Archive).into_iter().filter(|_| is_over));
        self.commit(now, entries, private)
    }
}

/// The reports for that commander, from round `since` on, that are still to go.
fn unsent_reports(state: &State, to: Id, since: u32) -> Vec<u32> {
    let letters = (0..)
        .zip(&state.post.letters)
        .filter(|(_, owing)| owing.to == to && owing.settled.is_none() && owing.round >= since);
    let reports = letters.filter(|(_, owing)| {
        matches!(owing.letter, Letter::Report | Letter::Correction | Letter::Copy | Letter::Archive)
    });
    reports.map(|(number, _)| number).collect()
}
