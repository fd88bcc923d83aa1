//! Repairs one damaged or missing game from a backup, in a home that is in use.

use std::fs;
use std::path::Path;

use jiff::Timestamp;

use super::unpack::{games_in, unpack};
use crate::dice::Digest;
use crate::error::{AtPath, Error, Result, choose_from};
use crate::game::{Game, Record};
use crate::store::chain::pieced_together;
use crate::store::{GameDir, Home, write_synced};

/// The result of restoring one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mended {
    /// Nothing is lost, and the game goes on as it was.
    Whole,
    /// Something may be lost. A game by mail is paused, and any other has new dice.
    FromBackup,
}

/// Mends one game from a backup, and touches no other. Every line of its present log that is whole
/// and follows on is kept. The caller holds the home's lock.
pub fn restore_game(home: &Home, file: &Path, name: &str, now: Timestamp) -> Result<Mended> {
    check_backup_has(file, name)?;
    let backup = unpack(home, file, Some(&format!("games/{name}")))?;
    let saved = Record::read(&backup.home, name)?;
    saved.check_secret()?;
    let dir = home.place_for(name);
    let _lock = dir.lock()?;
    let present = Record::at(dir.clone()).ok();
    if let Some(present) = &present {
        check_same_game(present, &saved)?;
        check_needs_mending(present, &saved)?;
    }

    // All is made ready in the temporary home, so that a crash cannot leave an old log in play with
    // its old dice.
    let old_log = fs::read(dir.log()).unwrap_or_default();
    let saved_log = read_log(&saved)?;
    write_synced(&saved.dir.log(), pieced_together(&[&old_log, &saved_log]))?;
    let mut game = Game::open_to_recover(&backup.home, name)?;
    check_same_game(game.record(), &saved)?;
    let mark = dir
        .high_water()
        .filter(|mark| mark.first == saved.commits[0].hash);
    game.adopt_high_water(mark);

    // With no mark to go by, only a log that was sound and had all that the backup has is known to
    // be the latest.
    let was_latest = present.is_some_and(|present| present.commits.len() >= saved.commits.len());
    let is_whole = !game.record().has_gone_back() && (mark.is_some() || was_latest);
    if !is_whole {
        game.note_restored(now)?;
    }
    keep_replaced_files(game.record(), &dir, &old_log)?;
    put_in_place(game.record(), &dir)?;
    Record::at(dir)?.write_reports()?;
    Ok(if is_whole {
        Mended::Whole
    } else {
        Mended::FromBackup
    })
}

fn read_log(record: &Record) -> Result<Vec<u8>> {
    let path = record.dir.log();
    fs::read(&path).at("read", &path)
}

fn check_backup_has(file: &Path, name: &str) -> Result<()> {
    let games = games_in(file)?;
    if games.iter().any(|game| game == name) {
        return Ok(());
    }
    Err(Error::new(
        format!("{} has no game called \"{name}\"", file.display()),
        choose_from(name, games.iter().map(String::as_str)),
    ))
}

fn check_same_game(record: &Record, saved: &Record) -> Result<()> {
    if record.commits[0].hash == saved.commits[0].hash {
        return Ok(());
    }
    let name = &record.dir.name;
    let cause = format!("the backup's \"{name}\" is another game of the same name");
    let remedy = "Nothing was changed. Restore that backup into a new folder, with --home.";
    Err(Error::new(cause, remedy).on_page(
        "Nothing was changed. It can be restored only on a computer that has no game of that name.",
    ))
}

fn check_needs_mending(present: &Record, saved: &Record) -> Result<()> {
    let is_sound = !present.has_gone_back() && present.check_secret().is_ok();
    if is_sound && present.commits.len() >= saved.commits.len() {
        let name = &present.dir.name;
        let cause = format!("{name} is not damaged, and the backup has nothing that it lacks");
        let remedy = format!(
            "Nothing was changed. To take turns back, use `galloper umpire rollback {name}`."
        );
        return Err(Error::new(cause, remedy).on_page("Nothing was changed."));
    }
    Ok(())
}

/// Saves the log that is about to be replaced beside the new one, and the secret if that differs.
fn keep_replaced_files(mended: &Record, dir: &GameDir, old_log: &[u8]) -> Result<()> {
    if !old_log.is_empty() {
        let extension = format!("replaced-{:.8}", Digest::of(old_log));
        write_synced(&dir.log().with_extension(extension), old_log)?;
    }
    if let Ok(old_secrets) = dir.secrets()
        && let Ok(new_secrets) = mended.dir.secrets()
        && old_secrets.keys != new_secrets.keys
    {
        let bytes = serde_json::to_vec(&old_secrets).map_err(Error::internal)?;
        let name = format!("secret.replaced-{:.8}", Digest::of(&bytes));
        write_synced(&dir.path.join(name), bytes)?;
    }
    Ok(())
}

fn put_in_place(mended: &Record, dir: &GameDir) -> Result<()> {
    dir.save_secrets(&mended.dir.secrets()?)?;
    write_synced(&dir.log(), read_log(mended)?)?;
    dir.set_high_water(&mended.current_mark());
    if let Ok(notebook) = fs::read(mended.dir.notebook())
        && !dir.notebook().exists()
    {
        write_synced(&dir.notebook(), notebook)?;
    }
    Ok(())
}
