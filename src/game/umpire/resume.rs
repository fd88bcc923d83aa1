//! Starts a paused game again, by way of `recovery.rs` if it has come from a backup.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::game::locked::Game;
use crate::game::reason::explained;
use crate::history::{AdminEvent, Entry};

impl Game {
    /// Starts the clock again with a whole turn's time. A game that has come from a backup gets new
    /// dice, and if anything is known to have been lost, it recovers.
    pub fn resume(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        if self.record.has_gone_back() || self.record.is_behind_a_player() {
            return self.recover(reason, now);
        }
        let schedule = self.pace()?;
        if self.record.state.clock.pause.is_none() {
            return Err(Error::new(
                "this game is not paused",
                "There is nothing to resume.",
            ));
        }
        if self.record.check_dice_are_unseen().is_err() {
            return self.redraw_dice(reason, now);
        }
        self.correct_for_wrong_clock(now)?;

        let round = self.record.state.open_round()?;
        let is_everyone_in = round.is_everyone_in();
        let text = if is_everyone_in && !round.is_kept_open {
            "The game goes on. Everyone is in, so the turn will not wait for its deadline."
        } else {
            "The game goes on."
        };
        let until = schedule.deadline(now);
        let entries = vec![
            Entry::Admin(AdminEvent::Resumed),
            Entry::Admin(AdminEvent::Extended { until }),
        ];
        self.announce(entries, explained(text, reason)?, now)
    }
}
