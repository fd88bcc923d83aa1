//! A whole home in one zip file, and back.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use jiff::Timestamp;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Game, Record};
use crate::error::{AtPath, Error, Result};
use crate::store::{Home, Lock, write_synced, write_synced_with};

/// The most that a backup may hold once it is unpacked.
const MAX_GIGABYTES: u128 = 20;
/// Besides the games. Reports and the index can be made again, and the mail password stays on its machine.
const KEPT: [&str; 5] = ["galloper.toml", "mail/journal.jsonl", "mail/waiting", "mail/held", "mail/read"];

/// Writes every game, its secret, the mail and the settings to `file`. Returns the games' names.
pub fn back_up(home: &Home, file: &Path) -> Result<Vec<String>> {
    let (_lock, games) = (Lock::take(&home.path("lock"))?, home.games()?);
    if games.is_empty() {
        return Err(Error::new("there are no games to back up", "Name the right home with --home."));
    }
    if file.exists() && File::open(file).ok().and_then(|old| ZipArchive::new(old).ok()).is_none() {
        return Err(Error::new(format!("{} exists, and is not a backup", file.display()), "Choose another name."));
    }
    write_synced_with(file, |out| {
        let mut zip = ZipWriter::new(out);
        let mut add = |name: &str| {
            let bytes = fs::read(home.path(name)).at("read", &home.path(name))?;
            let started = zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o600));
            started.map_err(std::io::Error::from).and_then(|()| zip.write_all(&bytes)).at("write", file)
        };
        for game in &games {
            // A damaged game must not replace a good backup unnoticed.
            let _locked = Game::open(home, game)?;
            ["log.jsonl", "secret"].iter().try_for_each(|name| add(&format!("games/{game}/{name}")))?;
        }
        for name in KEPT.iter().filter(|name| home.path(name).exists()) {
            match fs::read_dir(home.path(name)) {
                Ok(files) => {
                    files.flatten().try_for_each(|file| add(&format!("{name}/{}", file.file_name().display())))?
                }
                Err(_) => add(name)?,
            }
        }
        zip.finish().map_err(std::io::Error::from).at("write", file).map(drop)
    })?;
    Ok(games)
}

/// Unpacks a backup into a home that has no games, and pauses those that are played by mail. Returns the games' names.
pub fn restore(home: &Home, file: &Path, now: Timestamp) -> Result<Vec<String>> {
    let _lock = Lock::take(&home.path("lock"))?;
    if !home.games()?.is_empty() || home.path("mail").exists() {
        let cause = format!("{} already has games or mail in it", home.path("").display());
        return Err(Error::new(cause, "Nothing was changed. Move that folder aside, or name a new one with --home."));
    }
    let unusable = |why: String| {
        Error::new(
            format!("{} cannot be restored: {why}", file.display()),
            "Nothing was changed. Give a file that `galloper backup` wrote.",
        )
    };
    let mut zip = ZipArchive::new(File::open(file).at("read", file)?).map_err(|error| unusable(error.to_string()))?;
    if zip.decompressed_size().is_none_or(|bytes| bytes > MAX_GIGABYTES << 30) {
        return Err(unusable(format!("it holds more than {MAX_GIGABYTES} GB")));
    }
    let folder =
        tempfile::Builder::new().prefix(".restoring-").tempdir_in(home.path("")).at("write in", &home.path(""))?;
    let draft = Home::new(Some(folder.path().to_owned()))?;
    for number in 0..zip.len() {
        let mut packed = zip.by_index(number).map_err(|error| unusable(error.to_string()))?;
        if let Some(name) = packed.enclosed_name().filter(|_| packed.is_file()) {
            let size = packed.size();
            write_synced_with(&draft.path(name), |out| {
                std::io::copy(&mut std::io::Read::take(&mut packed, size + 1), out)
                    .map(drop)
                    .map_err(|error| unusable(error.to_string()))
            })?;
        }
    }
    let games = draft.games()?;
    if games.is_empty() {
        return Err(unusable("it holds no games".to_owned()));
    }
    for name in &games {
        let mut game = Game::open(&draft, name)?;
        game.dir.secrets()?;
        if game.pace().is_ok() {
            game.pause("it has been restored from a backup, and the umpire will say when it goes on.", None, now)?;
        }
    }
    if let Some(settings) = fs::read(draft.path("galloper.toml")).ok().filter(|_| !home.path("galloper.toml").exists())
    {
        write_synced(&home.path("galloper.toml"), settings)?;
    }
    for name in ["mail", "games"].into_iter().filter(|name| draft.path(name).exists()) {
        let _ = fs::remove_dir(home.path(name));
        fs::rename(draft.path(name), home.path(name)).at("create", &home.path(name))?;
    }
    games.iter().try_for_each(|name| Record::read(home, name)?.write_reports().map(drop))?;
    Ok(games)
}

/// Some files, each with its name and media type, as one.
pub fn zipped(files: &[(String, &str, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, _, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).map_err(Error::internal)?;
        zip.write_all(bytes).map_err(Error::internal)?;
    }
    Ok(zip.finish().map_err(Error::internal)?.into_inner())
}
