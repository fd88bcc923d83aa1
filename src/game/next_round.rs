//! Opens a round: says who owes orders, and commits to its dice before anyone writes them.

use super::record::Record;
use crate::dice::Digest;
use crate::engine::Battle;
use crate::error::Result;
use crate::history::{Entry, Opening, Start};
use crate::store::Secrets;

/// The opening of a round of `battle`, in the game that `start` belongs to.
pub(super) fn new_opening(
    start: &Start,
    battle: &Battle,
    round: u32,
    secrets: &Secrets,
) -> Opening {
    // A seeded game must roll the same dice each time that it is played.
    let nonce = if start.seeded {
        round.to_string()
    } else {
        format!("{round}-{:.32}", Digest::random())
    };
    Opening {
        round,
        commitment: secrets.of_round(&nonce).commitment(),
        nonce,
        owing: battle.owing(),
        continues: None,
    }
}

impl Record {
    /// The opening of the round of that number. Those who have resigned owe no orders.
    pub(super) fn round_opening(&self, battle: &Battle, round: u32) -> Result<Opening> {
        let secrets = self.dir.secrets()?;
        let resigned = self.state.resigned();
        let mut opening = new_opening(self.state.table.start(), battle, round, &secrets);
        opening
            .owing
            .retain(|commander| !resigned.contains(commander));
        Ok(opening)
    }

    /// The entry that opens the next round, with new dice.
    pub(super) fn next_round(&self, battle: &Battle) -> Result<Entry> {
        let opening = self.round_opening(battle, self.state.last_round + 1)?;
        Ok(Entry::Opened(opening))
    }
}
