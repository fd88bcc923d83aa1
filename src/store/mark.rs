//! How far each game's log has ever got. It is kept outside the game's folder and out of backups, so it shows when an
//! old copy has been put in the log's place.

use serde::{Deserialize, Serialize};

use super::GameDir;
use super::files::write_private;
use crate::dice::Digest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct HighWater {
    /// The hash of the first line, which tells this game from any other of the same name.
    pub first: Digest,
    pub lines: usize,
    /// The hash of the last.
    pub head: Digest,
    pub last_round: u32,
    /// Whether reports were written from the last line.
    pub has_reports: bool,
}

impl GameDir {
    pub fn high_water(&self) -> Option<HighWater> {
        serde_json::from_slice(&std::fs::read(self.mark.as_ref()?).ok()?).ok()
    }

    /// Called once the line is safe. A mark that lags or is lost accuses nobody, so a failure is not reported.
    pub fn set_high_water(&self, mark: &HighWater) {
        if let (Some(path), Ok(bytes)) = (&self.mark, serde_json::to_vec(mark)) {
            let _ = write_private(path, bytes);
        }
    }
}
