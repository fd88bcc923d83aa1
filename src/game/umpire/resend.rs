//! Mails a player their latest report again.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::game::letters::{copies, queue_letter};
use crate::game::locked::Game;
use crate::id::CommanderId;

impl Game {
    /// Queues the latest report for a commander, and the replay and record if the game is over.
    pub fn resend(&mut self, commander: CommanderId, now: Timestamp) -> Result<()> {
        let state = &self.record.state;
        if state.player(commander).address.is_none() {
            let name = &self.record.dir.name;
            let remedy =
                format!("Give one with `galloper umpire player {name} {commander} ADDRESS`.");
            return Err(Error::new(format!("{commander} has no address"), remedy)
                .on_page("Give the seat an address first, under “Give a seat to someone else”."));
        }
        let letters = copies(state, commander).into_iter();
        let entries = letters
            .map(|letter| queue_letter(commander, letter))
            .collect();
        self.commit(entries, now)
    }
}
