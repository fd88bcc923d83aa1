//! A whole home in one zip file.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde::de::IgnoredAny;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Game;
use crate::error::{AtPath, Error, Result};
use crate::store::chain::Chain;
use crate::store::{Home, write_synced_with};

/// Besides the games. Reports and the index can be made again, and the mail password stays on its machine.
const KEPT: [&str; 5] = ["galloper.toml", "mail/journal.jsonl", "mail/waiting", "mail/held", "mail/read"];

/// Writes every game, its secret, the mail and the settings to `file`. Returns the games' names.
pub fn back_up(home: &Home, file: &Path) -> Result<Vec<String>> {
    let (_lock, games) = (home.lock_mail()?, home.games()?);
    if games.is_empty() {
        return Err(
            Error::new("there are no games to back up", "Name the right home with --home.").on_page("Start one first.")
        );
    }
    if file.exists() && File::open(file).ok().and_then(|old| ZipArchive::new(old).ok()).is_none() {
        return Err(Error::new(format!("{} exists, and is not a backup", file.display()), "Choose another name."));
    }
    check_journal(home)?;
    write_synced_with(file, |out| {
        let mut zip = ZipWriter::new(out);
        let mut add = |name: &str| {
            let bytes = fs::read(home.path(name)).at("read", &home.path(name))?;
            let started = zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o600));
            started.map_err(std::io::Error::from).and_then(|()| zip.write_all(&bytes)).at("write", file)
        };
        for game in &games {
            // A damaged game must not replace a good backup unnoticed.
            let locked = Game::open(home, game)?;
            locked.record().check_secret()?;
            ["log.jsonl", "secret"].iter().try_for_each(|name| add(&format!("games/{game}/{name}")))?;
            if locked.record().dir.notebook().exists() {
                add(&format!("games/{game}/desk.json"))?;
            }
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

fn check_journal(home: &Home) -> Result<()> {
    let path = home.path("mail/journal.jsonl");
    if !path.exists() {
        return Ok(());
    }
    let remedy =
        "No backup was written. `galloper tick` sets a damaged journal aside and starts another; no order is in it.";
    Chain::read::<IgnoredAny, IgnoredAny>(&path).map(drop).map_err(|error| {
        Error::new(error.cause, remedy)
            .on_page("No backup was written. The journal is mended when the next mail comes, and no order is in it.")
    })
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
