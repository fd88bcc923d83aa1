//! Stops the clock of a game that is played by mail. `resume.rs` starts it again.

use jiff::Timestamp;

use crate::error::Result;
use crate::game::locked::Game;
use crate::game::reason::checked_reason;
use crate::history::{AdminEvent, Entry};

impl Game {
    /// Stops the clock because the umpire says so.
    pub fn pause_by_umpire(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        self.check_has_schedule()?;
        let reason = reason.unwrap_or("the umpire will say when it goes on.");
        self.pause(reason, None, now)
    }

    /// Stops the clock, and tells the players unless it was stopped already. `round_seen` is a
    /// round that they have seen, but that the log lacks.
    pub fn pause(&mut self, reason: &str, round_seen: Option<u32>, now: Timestamp) -> Result<()> {
        let reason = checked_reason(reason)?;
        let text = format!("The game is paused: {reason}");
        let entries = vec![Entry::Admin(AdminEvent::Paused { reason, round_seen })];
        if self.record.state.clock.pause.is_some() {
            self.commit(entries, now)
        } else {
            self.announce(entries, text, now)
        }
    }
}
