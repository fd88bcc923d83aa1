//! One game's folder: where its log, reports and secrets are kept.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::write_synced;
use super::lock::Lock;
use crate::dice::Digest;
use crate::error::{Error, Result, without_code};

/// The roots from which a game's dice and reply keys are derived.
#[derive(Serialize, Deserialize)]
pub struct Secrets {
    pub dice: Digest,
    pub keys: Digest,
}

impl Secrets {
    pub fn of_round(&self, nonce: &str) -> Digest {
        self.dice.derive(&format!("round/{nonce}"))
    }
}

/// One game's folder.
#[derive(Debug, Clone)]
pub struct GameDir {
    pub name: String,
    pub path: PathBuf,
    log: PathBuf,
    /// Where its high-water mark is kept, if it is in a home.
    pub(super) high_water_path: Option<PathBuf>,
}

impl GameDir {
    pub(super) fn at(name: &str, path: PathBuf) -> Self {
        Self {
            name: name.to_owned(),
            log: path.join("log.jsonl"),
            path,
            high_water_path: None,
        }
    }

    /// The same folder, with its high-water mark kept at `path`.
    pub(super) fn with_high_water_at(self, path: PathBuf) -> Self {
        Self {
            high_water_path: Some(path),
            ..self
        }
    }

    /// For a log that is in no home.
    pub fn lone(log: &Path) -> Self {
        Self {
            name: log.display().to_string(),
            path: log.to_owned(),
            log: log.to_owned(),
            high_water_path: None,
        }
    }

    pub fn log(&self) -> PathBuf {
        self.log.clone()
    }

    /// What the umpire's desk remembers of the game.
    pub fn notebook(&self) -> PathBuf {
        self.path.join("desk.json")
    }

    /// The folder of a turn's reports. `battle` is the battle's number in a campaign.
    pub fn reports(&self, battle: Option<usize>, turn: u32) -> PathBuf {
        let folder = match battle {
            Some(battle) => self.path.join(format!("reports/battle-{battle}")),
            None => self.path.join("reports"),
        };
        folder.join(format!("turn-{turn:02}"))
    }

    pub fn lock(&self) -> Result<Lock> {
        Lock::take(&self.path.join("lock"))
    }

    pub fn secrets(&self) -> Result<Secrets> {
        let path = self.secrets_path();
        read_secrets(&path).map_err(|error| self.unreadable_secrets(&path, error))
    }

    pub fn save_secrets(&self, secrets: &Secrets) -> Result<()> {
        let bytes = serde_json::to_vec(secrets).map_err(Error::internal)?;
        write_synced(&self.secrets_path(), bytes)
    }

    fn secrets_path(&self) -> PathBuf {
        self.path.join("secret")
    }

    fn unreadable_secrets(&self, path: &Path, error: io::Error) -> Error {
        let cause = format!(
            "cannot read the game's secret, {}: {}",
            path.display(),
            without_code(error)
        );
        let remedy = format!(
            "The dice and reply keys come from it. \
             `galloper restore BACKUP --game {}` brings it back.",
            self.name
        );
        Error::new(cause, remedy).on_page(
            "The dice and reply keys come from it. On the desk, restore your latest backup. \
             That mends the game, and keeps all of it that is still whole.",
        )
    }
}

fn read_secrets(path: &Path) -> io::Result<Secrets> {
    let bytes = fs::read(path)?;
    Ok(serde_json::from_slice(&bytes)?)
}
