//! Where everything is kept.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{Lock, sync_folder, write_synced};
use super::privacy::{close_to_others, create_private_folder};
use crate::dice::Digest;
use crate::error::{AtPath, Error, Result, choose_from, without_code};

#[derive(Debug, Clone)]
pub struct Home {
    root: PathBuf,
}

impl Home {
    /// The given folder, or else Galloper's own in the platform's data directory.
    pub fn new(root: Option<PathBuf>) -> Result<Self> {
        let root = root.or_else(|| Some(dirs::data_dir()?.join("galloper")));
        let homeless = || Error::new("there is no data directory for games", "Name one with --home or GALLOPER_HOME.");
        Ok(Self { root: root.ok_or_else(homeless)? })
    }

    /// One pass of the post or restore at a time. It is held while a mail server is waited for.
    pub fn lock(&self) -> Result<Lock> {
        Lock::take(&self.path("lock"))
    }

    pub fn is_locked(&self) -> bool {
        Lock::is_taken(&self.path("lock"))
    }

    /// Keeps stored mail where it is. It never spans the network, and is taken before any game's lock.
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
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.ok().filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_file())))
            .filter_map(|entry| entry.file_name().into_string().ok().filter(|name| is_game_name(name)))
            .collect();
        names.sort();
        Ok(names)
    }

    /// Where that game is kept, or would be.
    pub fn place_for(&self, name: &str) -> GameDir {
        GameDir { mark: Some(self.path("marks").join(name)), ..GameDir::at(name, self.path("games").join(name)) }
    }

    pub fn log_of(&self, game: &str) -> PathBuf {
        self.place_for(game).log()
    }

    pub fn game(&self, name: &str) -> Result<GameDir> {
        let game = self.place_for(name);
        if is_game_name(name) && game.path.is_dir() {
            // Older releases, and copies made by hand, leave the reports open to every user of the machine.
            if game.log.exists() {
                close_to_others(&game.path);
            }
            return Ok(game);
        }
        let games = self.games()?;
        let remedy = match games.is_empty() {
            true => "Start one with `galloper new GAME --scenario ford`, or name another home with --home.".to_owned(),
            false => choose_from(name, games.iter().map(String::as_str)),
        };
        Err(Error::new(format!("there is no game called \"{name}\" in {}", self.root.display()), remedy))
    }

    /// Makes a game's folder whole or not at all: `fill` works in a draft, which then takes the name.
    pub fn create_game(&self, name: &str, fill: impl FnOnce(&GameDir) -> Result<()>) -> Result<GameDir> {
        if !is_game_name(name) {
            let remedy = "Use up to 40 letters (a to z), digits, - and _, starting with a letter or a digit.";
            return Err(Error::new(format!("\"{name}\" cannot be a game's name"), remedy));
        }
        let (game, games) = (self.place_for(name), self.path("games"));
        let taken = || Error::new(format!("there is already a game called \"{name}\""), "Choose another name.");
        if game.path.exists() {
            return Err(taken());
        }
        create_private_folder(&games)?;
        let draft = tempfile::Builder::new().prefix(".new-").tempdir_in(&games).at("write in", &games)?;
        close_to_others(draft.path());
        fill(&GameDir::at(name, draft.path().to_owned()))?;
        match fs::rename(draft.path(), &game.path) {
            Err(_) if game.path.exists() => return Err(taken()),
            renamed => renamed.at("create", &game.path)?,
        }
        sync_folder(&games)?;
        Ok(game)
    }
}

fn is_game_name(name: &str) -> bool {
    name.len() <= 40
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// One game's folder.
#[derive(Debug, Clone)]
pub struct GameDir {
    pub name: String,
    pub path: PathBuf,
    log: PathBuf,
    /// Where its high-water mark is kept, if it is in a home.
    pub(super) mark: Option<PathBuf>,
}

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

impl GameDir {
    fn at(name: &str, path: PathBuf) -> Self {
        Self { name: name.to_owned(), log: path.join("log.jsonl"), path, mark: None }
    }

    /// For a log that is in no home.
    pub fn lone(log: &Path) -> Self {
        Self { name: log.display().to_string(), path: log.to_owned(), log: log.to_owned(), mark: None }
    }

    pub fn log(&self) -> PathBuf {
        self.log.clone()
    }

    /// What the umpire's desk remembers of the game.
    pub fn notebook(&self) -> PathBuf {
        self.path.join("desk.json")
    }

    /// `battle` is its number in a campaign.
    pub fn reports(&self, battle: Option<usize>, turn: u32) -> PathBuf {
        self.path
            .join(battle.map_or("reports".to_owned(), |battle| format!("reports/battle-{battle}")))
            .join(format!("turn-{turn:02}"))
    }

    pub fn lock(&self) -> Result<Lock> {
        Lock::take(&self.path.join("lock"))
    }

    pub fn secrets(&self) -> Result<Secrets> {
        let path = self.path.join("secret");
        let secrets = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        secrets.map_err(|error| {
            let cause = format!("cannot read the game's secret, {}: {}", path.display(), without_code(error));
            Error::new(
                cause,
                format!(
                    "The dice and reply keys come from it. `galloper restore BACKUP --game {}` brings it back.",
                    self.name
                ),
            ).on_page("The dice and reply keys come from it. On the desk, restore your latest backup. That mends the game, and keeps all of it that is still whole.")
        })
    }

    pub fn keep_secrets(&self, secrets: &Secrets) -> Result<()> {
        write_synced(&self.path.join("secret"), serde_json::to_vec(secrets).map_err(Error::internal)?)
    }
}
