//! A record of the furthest that each game's log has got. It is kept outside the game's folder and
//! out of backups, so it shows when an old copy has been put in the log's place.

use serde::{Deserialize, Serialize};

use super::files::write_private;
use super::game_dir::GameDir;
use crate::dice::Digest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct HighWater {
    /// The hash of the first line, which tells this game from any other of the same name.
    pub first: Digest,
    pub lines: usize,
    /// The hash of the last line.
    pub head: Digest,
    pub last_round: u32,
    /// Whether reports were written from the last line.
    pub has_reports: bool,
}

impl GameDir {
    pub fn high_water(&self) -> Option<HighWater> {
        let path = self.high_water_path.as_ref()?;
        let bytes = std::fs::read(path).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    /// Call this once the line is safely on disk. A record that lags or is lost raises no false
    /// alarm, so a failure is not reported.
    pub fn set_high_water(&self, high_water: &HighWater) {
        if let Some(path) = &self.high_water_path
            && let Ok(bytes) = serde_json::to_vec(high_water)
        {
            let _ = write_private(path, bytes);
        }
    }
}
