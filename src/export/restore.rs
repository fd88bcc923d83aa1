//! Restores a whole backup into an empty home. `mend.rs` restores one game.

use std::fs;
use std::path::Path;

use jiff::Timestamp;

use super::unpack::unpack;
use crate::email::Config;
use crate::error::{AtPath, Error, Result};
use crate::game::{Game, Record};
use crate::store::{Home, write_synced};

const SETTINGS_FILE: &str = "galloper.toml";

/// How a backup's mail settings are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RestoredSettings {
    AsTheyWere,
    /// Without anything that would run a command or read a file, for an umpire who would not think
    /// to look.
    Harmless,
}

/// Whether a whole backup can be restored here.
pub fn is_vacant(home: &Home) -> Result<bool> {
    Ok(home.games()?.is_empty() && !home.path("mail").exists())
}

/// Unpacks a backup into a home that has no games, and pauses those that are played by mail.
/// Returns the games' names.
pub fn restore(
    home: &Home,
    file: &Path,
    settings: RestoredSettings,
    now: Timestamp,
) -> Result<Vec<String>> {
    let _lock = home.lock()?;
    check_is_vacant(home)?;
    let backup = unpack(home, file, None)?;
    let games = backup.home.games()?;
    for name in &games {
        let mut game = Game::open(&backup.home, name)?;
        game.record().check_secret()?;
        // This home may have held the game before, and know how far it got.
        game.adopt_high_water(home.place_for(name).high_water());
        game.note_restored(now)?;
    }
    restore_settings(&backup.home, home, settings)?;
    for name in &games {
        let mark = Record::read(&backup.home, name)?.current_mark();
        home.place_for(name).set_high_water(&mark);
    }
    move_folder("mail", &backup.home, home)?;
    move_folder("games", &backup.home, home)?;
    for name in &games {
        Record::read(home, name)?.write_reports()?;
    }
    Ok(games)
}

fn check_is_vacant(home: &Home) -> Result<()> {
    if is_vacant(home)? {
        return Ok(());
    }
    let cause = format!(
        "{} already has games or mail in it",
        home.path("").display()
    );
    let remedy = "Nothing was changed. \
                  Bring back one game with --game NAME, or name a new folder with --home.";
    Err(Error::new(cause, remedy).on_page("Nothing was changed."))
}

/// A home that has settings of its own keeps them.
fn restore_settings(backup: &Home, home: &Home, settings: RestoredSettings) -> Result<()> {
    let Ok(text) = fs::read(backup.path(SETTINGS_FILE)) else {
        return Ok(());
    };
    if home.path(SETTINGS_FILE).exists() {
        return Ok(());
    }
    match settings {
        RestoredSettings::AsTheyWere => write_synced(&home.path(SETTINGS_FILE), text),
        RestoredSettings::Harmless => {
            Config::read(backup)
                .unwrap_or_default()
                .harmless()
                .write(home)?;
            Ok(())
        }
    }
}

/// Moves a folder, if the backup has it.
fn move_folder(name: &str, backup: &Home, home: &Home) -> Result<()> {
    let from = backup.path(name);
    let to = home.path(name);
    if !from.exists() {
        return Ok(());
    }
    // An empty folder may be in the way. If it cannot be removed, the rename reports that.
    let _ = fs::remove_dir(&to);
    fs::rename(from, &to).at("create", &to)
}
