//! What a game leaves behind: its export.

use super::Record;
use crate::error::Result;
use crate::store::chain::public_part;

impl Record {
    /// The first so many commits, without addresses or the words of mail.
    pub fn export(&self, commits: usize) -> Result<String> {
        public_part(&self.dir.log(), commits)
    }
}
