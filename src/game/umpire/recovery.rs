//! Goes on with a game whose log is older than what its players have seen.
//!
//! They may have seen the dice of the round that such a log shows as open, so that round is never
//! played. Another is opened in its place.

use jiff::Timestamp;

use crate::error::Result;
use crate::game::issue::Occasion;
use crate::game::locked::Game;
use crate::game::reason::explained;
use crate::history::{AdminEvent, Entry};

/// Round numbers jump by this much, past any whose keys players may still hold.
const LOST_ROUNDS: u32 = 100;

impl Game {
    /// Asks for the open turn's orders afresh, because some may have been lost.
    pub fn recover(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        let state = &self.record.state;
        if state.round.is_none() && self.record.has_gone_back() {
            self.note("The game was restored from a backup.", reason, now)?;
            self.open_next_battle(now)?;
            return Ok(());
        }
        state.open_round()?;
        let turn = state.battle().track.turn_in_hand();
        let text = format!(
            "The game was restored from a backup. Turn {turn} is open again, with new dice: \
             please send your orders afresh."
        );
        self.reopen(None, explained(&text, reason)?, now)
    }

    /// Gives the open round new dice, and keeps its orders and keys.
    pub(super) fn redraw_dice(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        let round = self.record.state.open_round()?.opening.round;
        let text = "The game was restored from a backup, and goes on with new dice. \
                    Your orders stand as this report shows them.";
        self.reopen(Some(round), explained(text, reason)?, now)
    }

    /// Opens a round in place of the open one. `continues` is the round whose orders it keeps.
    fn reopen(&mut self, continues: Option<u32>, text: String, now: Timestamp) -> Result<()> {
        let state = &self.record.state;
        let round = self.record.highest_round().saturating_add(LOST_ROUNDS);
        let mut opening = self.record.round_opening(state.battle(), round)?;
        opening.continues = continues;

        let mut entries = Vec::new();
        if !state.mail.is_restored {
            entries.push(Entry::Admin(AdminEvent::Restored));
        }
        entries.push(Entry::Admin(AdminEvent::Resumed));
        entries.push(Entry::Opened(opening));
        entries.push(Entry::Announced(text));
        self.issue(entries, Occasion::Reopening, now)
    }

    /// Records that the log has come from a backup. A game by mail then waits for the umpire, and
    /// any other goes on with new dice.
    pub(crate) fn note_restored(&mut self, now: Timestamp) -> Result<()> {
        let highest_round = self.record.highest_round();
        let has_lost_rounds = highest_round > self.record.state.last_round;
        self.record_admin(vec![AdminEvent::Restored], now)?;

        let state = &self.record.state;
        let Some(round) = &state.round else {
            return Ok(());
        };
        if state.clock.schedule.is_some() {
            let reason =
                "it has been restored from a backup, and the umpire will say when it goes on.";
            let round_seen = has_lost_rounds.then_some(highest_round);
            self.pause(reason, round_seen, now)
        } else if has_lost_rounds {
            self.recover(None, now)
        } else if !round.is_locked {
            self.redraw_dice(None, now)
        } else {
            Ok(())
        }
    }
}
