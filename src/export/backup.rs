//! Writes a whole home to one zip file. `restore.rs` and `mend.rs` read it back.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::de::IgnoredAny;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{AtPath, Error, Result};
use crate::game::Game;
use crate::store::chain::Chain;
use crate::store::{Home, write_synced_with};

const JOURNAL: &str = "mail/journal.jsonl";

/// The files and folders that are saved besides the games. Reports and the index can be made again,
/// and the mail password stays on its machine.
const OTHER_PATHS: [&str; 5] = [
    "galloper.toml",
    JOURNAL,
    "mail/waiting",
    "mail/held",
    "mail/read",
];

/// Unix permissions that let only a file's owner read and write it.
const OWNER_ONLY: u32 = 0o600;

/// Writes every game, its secret, the mail and the settings to `file`. Returns the games' names.
pub fn back_up(home: &Home, file: &Path) -> Result<Vec<String>> {
    let _lock = home.lock_mail()?;
    let games = home.games()?;
    if games.is_empty() {
        return Err(Error::new(
            "there are no games to back up",
            "Name the right home with --home.",
        )
        .on_page("Start one first."));
    }
    if file.exists() && !is_zip(file) {
        return Err(Error::new(
            format!("{} exists, and is not a backup", file.display()),
            "Choose another name.",
        ));
    }
    check_journal(home)?;
    write_synced_with(file, |out| {
        let mut writer = BackupWriter {
            home,
            file,
            zip: ZipWriter::new(out),
        };
        for game in &games {
            writer.add_game(game)?;
        }
        for name in OTHER_PATHS {
            writer.add_if_present(name)?;
        }
        writer.finish()
    })?;
    Ok(games)
}

fn is_zip(file: &Path) -> bool {
    File::open(file).is_ok_and(|file| ZipArchive::new(file).is_ok())
}

fn check_journal(home: &Home) -> Result<()> {
    let path = home.path(JOURNAL);
    if path.exists()
        && let Err(error) = Chain::read::<IgnoredAny, IgnoredAny>(&path)
    {
        let remedy = "No backup was written. `galloper tick` sets a damaged journal aside \
                      and starts another; no order is in it.";
        return Err(Error::new(error.cause, remedy).on_page(
            "No backup was written. The journal is mended when the next mail comes, \
             and no order is in it.",
        ));
    }
    Ok(())
}

/// Copies files from a home into a backup, each under its path within the home.
struct BackupWriter<'a> {
    home: &'a Home,
    /// The backup's own path, for errors.
    file: &'a Path,
    zip: ZipWriter<&'a mut File>,
}

impl BackupWriter<'_> {
    fn add_game(&mut self, name: &str) -> Result<()> {
        // A damaged game must not replace a good backup unnoticed.
        let game = Game::open(self.home, name)?;
        game.record().check_secret()?;
        self.add_file(&format!("games/{name}/log.jsonl"))?;
        self.add_file(&format!("games/{name}/secret"))?;
        if game.record().dir.notebook().exists() {
            self.add_file(&format!("games/{name}/desk.json"))?;
        }
        Ok(())
    }

    /// Adds a file, or each file in a folder.
    fn add_if_present(&mut self, name: &str) -> Result<()> {
        let path = self.home.path(name);
        if !path.exists() {
            return Ok(());
        }
        let Ok(folder) = fs::read_dir(path) else {
            return self.add_file(name);
        };
        for entry in folder.flatten() {
            self.add_file(&format!("{name}/{}", entry.file_name().display()))?;
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str) -> Result<()> {
        let path = self.home.path(name);
        let bytes = fs::read(&path).at("read", &path)?;
        let options = SimpleFileOptions::default().unix_permissions(OWNER_ONLY);
        self.zip
            .start_file(name, options)
            .map_err(io::Error::from)
            .at("write", self.file)?;
        self.zip.write_all(&bytes).at("write", self.file)
    }

    fn finish(self) -> Result<()> {
        self.zip
            .finish()
            .map_err(io::Error::from)
            .at("write", self.file)?;
        Ok(())
    }
}
