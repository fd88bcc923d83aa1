//! Brings back a whole home from a backup, or one game.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use jiff::Timestamp;
use tempfile::TempDir;
use zip::ZipArchive;

use super::{Game, Record};
use crate::dice::Digest;
use crate::email::Config;
use crate::error::{AtPath, Error, Result, choose_from};
use crate::store::chain::pieced_together;
use crate::store::{GameDir, Home, write_synced, write_synced_with};

/// The most that a backup may hold once it is unpacked.
const MAX_GIGABYTES: u128 = 20;

/// What bringing one game back came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mended {
    /// Nothing is lost, and the game goes on as it was.
    Whole,
    /// Something may be lost. A game by mail is paused, and any other has new dice.
    FromBackup,
}

/// How a backup's mail settings are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RestoredSettings {
    AsTheyWere,
    /// Without anything that would run a command or read a file, for an umpire who would not think to look.
    Harmless,
}

fn unusable(file: &Path, why: impl std::fmt::Display) -> Error {
    Error::new(
        format!("{} cannot be restored: {why}", file.display()),
        "Nothing was changed. Give a file that `galloper backup` wrote.",
    )
    .on_page("Nothing was changed. Choose a backup that Galloper saved.")
}

fn open(file: &Path) -> Result<ZipArchive<File>> {
    ZipArchive::new(File::open(file).at("read", file)?).map_err(|_| unusable(file, "it is not a whole zip file"))
}

/// Unpacks the files whose names start with `prefix` into a home of their own, inside `home`.
fn unpack(home: &Home, file: &Path, prefix: &str) -> Result<(TempDir, Home)> {
    let mut zip = open(file)?;
    if zip.decompressed_size().is_none_or(|bytes| bytes > MAX_GIGABYTES << 30) {
        return Err(unusable(file, format!("it holds more than {MAX_GIGABYTES} GB")));
    }
    let folder =
        tempfile::Builder::new().prefix(".restoring-").tempdir_in(home.path("")).at("write in", &home.path(""))?;
    let draft = Home::new(Some(folder.path().to_owned()))?;
    for number in 0..zip.len() {
        let mut packed = zip.by_index(number).map_err(|error| unusable(file, error))?;
        if let Some(name) = packed.enclosed_name().filter(|name| packed.is_file() && name.starts_with(prefix)) {
            let size = packed.size();
            write_synced_with(&draft.path(name), |out| {
                std::io::copy(&mut packed.by_ref().take(size + 1), out).map(drop).map_err(|error| unusable(file, error))
            })?;
        }
    }
    if draft.games()?.is_empty() {
        return Err(unusable(file, "it holds no games"));
    }
    Ok((folder, draft))
}

/// The names of the games in a backup.
pub fn games_in(file: &Path) -> Result<Vec<String>> {
    let zip = open(file)?;
    let names = zip.file_names().flatten();
    let games = names.filter_map(|name| Some(name.strip_prefix("games/")?.strip_suffix("/log.jsonl")?.to_owned()));
    let games: Vec<String> = games.collect();
    if games.is_empty() { Err(unusable(file, "it holds no games")) } else { Ok(games) }
}

/// Whether a whole backup can be restored here.
pub fn is_vacant(home: &Home) -> Result<bool> {
    Ok(home.games()?.is_empty() && !home.path("mail").exists())
}

/// Unpacks a backup into a home that has no games, and pauses those that are played by mail. Returns the games' names.
pub fn restore(home: &Home, file: &Path, settings: RestoredSettings, now: Timestamp) -> Result<Vec<String>> {
    let _lock = home.lock()?;
    if !is_vacant(home)? {
        return Err(Error::new(
            format!("{} already has games or mail in it", home.path("").display()),
            "Nothing was changed. Bring back one game with --game NAME, or name a new folder with --home.",
        ));
    }
    let (_folder, draft) = unpack(home, file, "")?;
    let games = draft.games()?;
    for name in &games {
        let mut game = Game::open(&draft, name)?;
        game.record().check_secret()?;
        // This home may have held the game before, and know how far it got.
        game.record.high_water = home.place_for(name).high_water();
        game.note_restored(now)?;
    }
    if let Some(text) = fs::read(draft.path("galloper.toml")).ok().filter(|_| !home.path("galloper.toml").exists()) {
        match settings {
            RestoredSettings::AsTheyWere => write_synced(&home.path("galloper.toml"), text)?,
            RestoredSettings::Harmless => drop(Config::read(&draft).unwrap_or_default().harmless().write(home)?),
        }
    }
    for name in &games {
        home.place_for(name).set_high_water(&Record::read(&draft, name)?.reach());
    }
    for name in ["mail", "games"].into_iter().filter(|name| draft.path(name).exists()) {
        let _ = fs::remove_dir(home.path(name));
        fs::rename(draft.path(name), home.path(name)).at("create", &home.path(name))?;
    }
    games.iter().try_for_each(|name| Record::read(home, name)?.write_reports().map(drop))?;
    Ok(games)
}

/// Mends one game from a backup, and touches no other. Every line of its present log that is whole and follows on is
/// kept. The caller holds the home's lock.
pub fn restore_game(home: &Home, file: &Path, name: &str, now: Timestamp) -> Result<Mended> {
    let games = games_in(file)?;
    if !games.iter().any(|game| game == name) {
        let cause = format!("{} has no game called \"{name}\"", file.display());
        return Err(Error::new(cause, choose_from(name, games.iter().map(String::as_str))));
    }
    let (_folder, draft) = unpack(home, file, &format!("games/{name}"))?;
    let (saved, dir) = (Record::read(&draft, name)?, home.place_for(name));
    saved.check_secret()?;
    let _lock = dir.lock()?;
    let present = Record::at(dir.clone()).ok();
    if let Some(present) = &present {
        check_needs_mending(present, &saved)?;
    }

    // All is made ready in the draft, so that a crash cannot leave an old log in play with its old dice.
    let old_log = fs::read(dir.log()).unwrap_or_default();
    let saved_log = fs::read(saved.dir.log()).at("read", &saved.dir.log())?;
    write_synced(&saved.dir.log(), pieced_together(&[&old_log, &saved_log]))?;
    let mut game = Game::open_to_recover(&draft, name)?;
    if game.record().commits[0].hash != saved.commits[0].hash {
        return Err(another_game(name));
    }
    game.record.high_water = dir.high_water().filter(|mark| mark.first == saved.commits[0].hash);
    // With no mark to go by, only a log that was sound and had all that the backup has is known to be the latest.
    let was_latest = present.is_some_and(|present| present.commits.len() >= saved.commits.len());
    let is_whole = game.record().gone_back_from().is_none() && (game.record().high_water.is_some() || was_latest);
    if !is_whole {
        game.note_restored(now)?;
    }
    put_in_place(game.record(), &dir, &old_log)?;
    Record::at(dir)?.write_reports()?;
    Ok(if is_whole { Mended::Whole } else { Mended::FromBackup })
}

fn another_game(name: &str) -> Error {
    Error::new(
        format!("the backup's \"{name}\" is another game of the same name"),
        "Nothing was changed. Restore that backup into a new folder, with --home.",
    )
    .on_page("Nothing was changed. It can be restored only on a computer that has no game of that name.")
}

fn check_needs_mending(present: &Record, saved: &Record) -> Result<()> {
    let name = &present.dir.name;
    if present.commits[0].hash != saved.commits[0].hash {
        return Err(another_game(name));
    }
    let is_sound = present.gone_back_from().is_none() && present.check_secret().is_ok();
    if is_sound && present.commits.len() >= saved.commits.len() {
        return Err(Error::new(
            format!("{name} is not damaged, and the backup has nothing that it lacks"),
            format!("Nothing was changed. To take turns back, use `galloper umpire rollback {name}`."),
        ));
    }
    Ok(())
}

/// The log that is replaced stays beside the new one.
fn put_in_place(mended: &Record, dir: &GameDir, old_log: &[u8]) -> Result<()> {
    if !old_log.is_empty() {
        write_synced(&dir.log().with_extension(format!("replaced-{:.8}", Digest::of(old_log))), old_log)?;
    }
    if let Some(secrets) = dir.secrets().ok().filter(|old| mended.dir.secrets().is_ok_and(|new| new.keys != old.keys)) {
        let bytes = serde_json::to_vec(&secrets).map_err(Error::internal)?;
        write_synced(&dir.path.join(format!("secret.replaced-{:.8}", Digest::of(&bytes))), bytes)?;
    }
    dir.keep_secrets(&mended.dir.secrets()?)?;
    write_synced(&dir.log(), fs::read(mended.dir.log()).at("read", &mended.dir.log())?)?;
    dir.set_high_water(&mended.reach());
    if let Some(notebook) = fs::read(mended.dir.notebook()).ok().filter(|_| !dir.notebook().exists()) {
        write_synced(&dir.notebook(), notebook)?;
    }
    Ok(())
}
