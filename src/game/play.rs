//! Plays the open round with its real dice, and opens the next.

use std::sync::Arc;

use jiff::Timestamp;

use super::deputies::{deputy_orders, lapsed_players};
use super::issue::Occasion;
use super::locked::Game;
use crate::dice::Digest;
use crate::engine::Battle;
use crate::error::Result;
use crate::history::{Entry, Resolution, State};
use crate::model::Event;
use crate::rules;

impl Game {
    /// Plays the open round, and any after it that everyone sleeps through. It is `forced` if the
    /// umpire would not wait for everyone, and then it does not count as a missed deadline.
    pub fn run_round(&mut self, forced: bool, now: Timestamp) -> Result<()> {
        self.run_one_round(forced, now)?;
        while self.record.state.is_everyone_asleep() {
            self.record.write_reports()?;
            self.run_one_round(false, now)?;
        }
        Ok(())
    }

    fn run_one_round(&mut self, forced: bool, now: Timestamp) -> Result<()> {
        let state = &self.record.state;
        let secrets = self.record.dir.secrets()?;
        let round = state.open_round()?;
        self.record.check_secret()?;
        self.record.check_dice_are_unseen()?;
        if let Some(outcome) = round.withdrawal(state.scenario()) {
            let events = vec![Event::Over(outcome)];
            return self.issue(vec![Entry::Closed { events }], Occasion::News, now);
        }

        let mut entries = Vec::new();
        if !round.is_locked {
            let lapsed = if forced {
                Vec::new()
            } else {
                lapsed_players(state, round)
            };
            entries = deputy_orders(state, round, &lapsed)?;
        }
        let secret = secrets.of_round(&round.opening.nonce);
        let (battle, resolution) = resolve_with_secret(&state.after(&entries, now)?, secret)?;
        entries.push(Entry::Resolved(Arc::new(Resolution {
            forced,
            ..resolution
        })));
        if battle.outcome.is_none() {
            entries.push(self.record.next_round(&battle)?);
        }
        self.issue(entries, Occasion::News, now)
    }

    /// If the room's clock says not to wait, plays the open round once all are ready, and any after
    /// it that need no person.
    pub fn play_ready_rounds(&mut self, now: Timestamp) -> Result<()> {
        while runs_by_itself(&self.record.state) {
            self.run_round(false, now)?;
            self.record.write_reports()?;
        }
        Ok(())
    }
}

/// Whether the open round is to be played at once, without the umpire or a deadline.
fn runs_by_itself(state: &State) -> bool {
    let Some(round) = &state.round else {
        return false;
    };
    let is_prompt = state.clock.room.is_prompt && state.clock.schedule.is_none();
    if !is_prompt || state.mail.unapproved.is_some() || round.is_locked || !round.is_ready() {
        return false;
    }
    // A whole turn with no person in it waits for the umpire, or the computer would play to the
    // end unwatched.
    let track = state.battle().track;
    track.is_midway() || track.is_deploying() || round.human_commanders().next().is_some()
}

/// Plays the open round with the dice that `secret` gives. Returns the battle as it then stands,
/// and the log's record of the round.
pub(super) fn resolve_with_secret(state: &State, secret: Digest) -> Result<(Battle, Resolution)> {
    let round = state.open_round()?;
    let mut dice = secret;
    let (battle, events) = rules::play_round(state.battle().clone(), &mut dice)?;
    let resolution = Resolution {
        round: round.opening.round,
        revision: rules::rule_set(&battle.settings)?.revision,
        // Under fog, the secret would let a player work out what was rolled out of their sight.
        secret: if battle.has_fog { None } else { Some(secret) },
        missing: round.missing(),
        forced: false,
        events,
    };
    Ok((battle, resolution))
}
