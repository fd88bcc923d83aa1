//! The part of a game's log that anyone may have, to audit the game or replay it.

use crate::error::Result;
use crate::game::Record;
use crate::store::chain::public_part;

impl Record {
    /// The first so many commits, without addresses or the words of mail.
    pub fn export(&self, commits: usize) -> Result<String> {
        public_part(&self.dir.log(), commits)
    }
}
