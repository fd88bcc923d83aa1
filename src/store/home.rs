//! The home: the folder that holds all of an umpire's games, mail and settings. This file finds,
//! lists and creates the games in it.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::sync_folder;
use super::game_dir::GameDir;
use super::lock::Lock;
use super::privacy::{close_to_others, create_private_folder};
use crate::error::{AtPath, Error, Result, choose_from};

const MAX_NAME_LENGTH: usize = 40;

#[derive(Debug, Clone)]
pub struct Home {
    root: PathBuf,
}

impl Home {
    /// The given folder, or else Galloper's own in the platform's data directory.
    pub fn new(root: Option<PathBuf>) -> Result<Self> {
        if let Some(root) = root {
            return Ok(Self { root });
        }
        let Some(data) = dirs::data_dir() else {
            let remedy = "Name one with --home or GALLOPER_HOME.";
            return Err(Error::new("there is no data directory for games", remedy).on_page(""));
        };
        Ok(Self {
            root: data.join("galloper"),
        })
    }

    /// Allows one tick or restore at a time. It may be held while waiting for a mail server.
    pub fn lock(&self) -> Result<Lock> {
        Lock::take(&self.path("lock"))
    }

    pub fn is_locked(&self) -> bool {
        Lock::is_taken(&self.path("lock"))
    }

    /// Stops stored mail from being moved. It is never held while waiting for the network, and is
    /// taken before any game's lock.
    pub fn lock_mail(&self) -> Result<Lock> {
        Lock::take(&self.path("mail.lock"))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// The names of all games, in order.
    pub fn games(&self) -> Result<Vec<String>> {
        let folder = self.path("games");
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.at("read", &folder)?,
        };
        let mut names = Vec::new();
        for entry in entries.flatten() {
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            if !is_file
                && let Ok(name) = entry.file_name().into_string()
                && is_game_name(&name)
            {
                names.push(name);
            }
        }
        names.sort();
        Ok(names)
    }

    /// Where that game is kept, or would be.
    pub fn place_for(&self, name: &str) -> GameDir {
        let game = GameDir::at(name, self.path("games").join(name));
        game.with_high_water_at(self.path("marks").join(name))
    }

    pub fn log_of(&self, game: &str) -> PathBuf {
        self.place_for(game).log()
    }

    pub fn game(&self, name: &str) -> Result<GameDir> {
        let game = self.place_for(name);
        if !is_game_name(name) || !game.path.is_dir() {
            return Err(self.no_such_game(name, &self.games()?));
        }
        // Older releases, and copies made by hand, leave reports open to every user of the machine.
        if game.log().exists() {
            close_to_others(&game.path);
        }
        Ok(game)
    }

    fn no_such_game(&self, name: &str, games: &[String]) -> Error {
        let cause = format!(
            "there is no game called \"{name}\" in {}",
            self.root.display()
        );
        if games.is_empty() {
            let remedy = "Start one with `galloper new GAME --scenario ford`, \
                          or name another home with --home.";
            return Error::new(cause, remedy).on_page("");
        }
        Error::new(cause, choose_from(name, games.iter().map(String::as_str)))
    }

    /// Makes a game's folder whole or not at all: `fill` works in a temporary folder, which is then
    /// renamed.
    pub fn create_game(
        &self,
        name: &str,
        fill: impl FnOnce(&GameDir) -> Result<()>,
    ) -> Result<GameDir> {
        if !is_game_name(name) {
            let remedy = format!(
                "Use up to {MAX_NAME_LENGTH} letters (a to z), digits, - and _, \
                 starting with a letter or a digit."
            );
            return Err(Error::new(
                format!("\"{name}\" cannot be a game's name"),
                remedy,
            ));
        }
        let game = self.place_for(name);
        let games = self.path("games");
        let name_taken = || {
            Error::new(
                format!("there is already a game called \"{name}\""),
                "Choose another name.",
            )
        };
        if game.path.exists() {
            return Err(name_taken());
        }
        create_private_folder(&games)?;
        let draft = tempfile::Builder::new()
            .prefix(".new-")
            .tempdir_in(&games)
            .at("write in", &games)?;
        close_to_others(draft.path());
        fill(&GameDir::at(name, draft.path().to_owned()))?;
        match fs::rename(draft.path(), &game.path) {
            Err(_) if game.path.exists() => return Err(name_taken()),
            renamed => renamed.at("create", &game.path)?,
        }
        sync_folder(&games)?;
        Ok(game)
    }
}

fn is_game_name(name: &str) -> bool {
    name.len() <= MAX_NAME_LENGTH
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
