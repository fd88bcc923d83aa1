//! Extends the open round's deadline.

use jiff::Timestamp;

use crate::error::Result;
use crate::game::locked::Game;
use crate::game::reason::explained;
use crate::history::{AdminEvent, Entry};

impl Game {
    /// Adds `days` to the deadline, or counts them from today if it has passed.
    pub fn extend(&mut self, days: u16, reason: Option<&str>, now: Timestamp) -> Result<()> {
        let schedule = self.pace()?;
        self.correct_for_wrong_clock(now)?;
        let state = &self.record.state;
        let from = state.deadline().unwrap_or(now).max(now);
        let until = schedule.hour_on(schedule.today(from), days);
        let mut entries = vec![Entry::Admin(AdminEvent::Extended { until })];
        let mut text = "The umpire has extended the deadline.".to_owned();
        if state.open_round()?.missing().is_empty() {
            entries.push(Entry::Admin(AdminEvent::KeptOpen));
            text += " The turn waits for it, unless everyone says \"ready\" again.";
        }
        self.announce(entries, explained(&text, reason)?, now)
    }
}
