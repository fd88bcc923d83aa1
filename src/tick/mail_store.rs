//! The `mail` folder: each game mail as it came, and a journal of arrivals, held mail and notes for the umpire.
//!
//! A mail is stored in `waiting`, and moves to `read` or `held` once what it caused is on record.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::error::{AtPath, Result};
use crate::store::chain::Chain;
use crate::store::{Home, Lock, create_private_folder, stamp, write_synced};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Waiting,
    Read,
    Held,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Held {
    pub id: String,
    pub game: Option<String>,
    pub from: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Arrived {
    pub time: Timestamp,
    /// Whether it was too large to keep whole.
    pub is_cut: bool,
    /// Its place among all arrivals.
    #[serde(skip)]
    pub serial: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Jotting {
    Arrived(String, Arrived),
    Held(Held),
    /// For the umpire's digest. A second note with the same key is not made.
    Note {
        key: String,
        game: Option<String>,
        text: String,
    },
    Digested,
}

#[derive(Default)]
pub struct Journal {
    pub arrivals: HashMap<String, Arrived>,
    held: BTreeMap<String, Held>,
    /// When each note was made.
    keys: HashMap<String, Timestamp>,
    /// Those that have not been in a digest, each with its game.
    pub notes: Vec<(Option<String>, String)>,
    pub digests: Vec<Timestamp>,
}

impl Journal {
    fn read(path: &std::path::Path) -> Result<(Chain, Self)> {
        let (chain, commits) = Chain::read::<Jotting, ()>(path)?;
        let mut journal = Self::default();
        commits
            .into_iter()
            .for_each(|commit| commit.entries.into_iter().for_each(|jotting| journal.apply(jotting, commit.time)));
        Ok((chain, journal))
    }

    /// Sets a damaged journal aside, and starts another. No order is in it, so it must not stop every game.
    fn replace(path: &std::path::Path, error: &crate::error::Error) -> Result<(Chain, Self)> {
        let bytes = fs::read(path).at("read", path)?;
        let aside = path.with_extension(format!("damaged-{:.8}", Digest::of(&bytes)));
        write_synced(&aside, bytes)?;
        let text = format!(
            "The mail journal was damaged ({}), so it is now {} and a new one has been started. No order is lost, but \
             notes that you had not been sent yet are only in that file.",
            error.cause,
            aside.display()
        );
        let note = Jotting::Note { key: aside.display().to_string(), game: None, text };
        Chain::create(path)?.append::<_, ()>(Timestamp::now(), vec![note], None)?;
        Self::read(path)
    }

    fn apply(&mut self, jotting: Jotting, time: Timestamp) {
        match jotting {
            Jotting::Arrived(id, arrived) => {
                let serial = self.arrivals.len();
                self.arrivals.entry(id).or_insert(Arrived { serial, ..arrived });
            }
            Jotting::Held(held) => drop(self.held.insert(held.id.clone(), held)),
            Jotting::Note { key, game, text } => {
                self.keys.entry(key).or_insert(time);
                self.notes.push((game, text));
            }
            Jotting::Digested => {
                self.notes.clear();
                self.digests.push(time);
            }
        }
    }
}

/// What a stored mail's file is called.
pub fn file_id(id: &Digest) -> String {
    format!("{id:.32}")
}

pub struct MailStore {
    home: Home,
    folder: PathBuf,
    /// Read only when it is needed.
    journal: Option<(Chain, Journal)>,
    /// That of the journal's file, when it was last read or written here.
    stamp: String,
}

impl MailStore {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), folder: home.path("mail"), journal: None, stamp: String::new() }
    }

    pub fn journal_path(&self) -> PathBuf {
        self.folder.join("journal.jsonl")
    }

    /// The umpire may deal with held mail in the middle of a pass, so the journal can have two writers.
    fn lock_journal(&self) -> Result<Lock> {
        Lock::take(&self.home.path("journal.lock"))
    }

    fn opened(&mut self, _: &Lock) -> Result<&mut (Chain, Journal)> {
        let path = self.journal_path();
        let journal = match self.journal.take().filter(|_| self.stamp == stamp(&path)) {
            Some(journal) => journal,
            None if path.exists() => Journal::read(&path).or_else(|error| Journal::replace(&path, &error))?,
            None => (Chain::create(&path)?, Journal::default()),
        };
        self.stamp = stamp(&path);
        Ok(self.journal.insert(journal))
    }

    pub fn journal(&mut self) -> Result<&Journal> {
        let lock = self.lock_journal()?;
        Ok(&self.opened(&lock)?.1)
    }

    fn jot(&mut self, jotting: Jotting, now: Timestamp) -> Result<()> {
        let lock = self.lock_journal()?;
        let (chain, journal) = self.opened(&lock)?;
        chain
            .append::<_, ()>(now, vec![jotting], None)?
            .entries
            .into_iter()
            .for_each(|jotting| journal.apply(jotting, now));
        self.stamp = stamp(&self.journal_path());
        Ok(())
    }

    pub fn path(&self, shelf: Shelf, id: &str) -> PathBuf {
        self.shelf(shelf).join(format!("{id}.eml"))
    }

    fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.folder.join(format!("{shelf:?}").to_lowercase())
    }

    pub fn has(&self, id: &str) -> bool {
        [Shelf::Waiting, Shelf::Read, Shelf::Held].into_iter().any(|shelf| self.path(shelf, id).exists())
    }

    /// The mail that the log knows by this id.
    pub fn stored(&self, id: &Digest) -> Option<Vec<u8>> {
        [Shelf::Read, Shelf::Held].into_iter().find_map(|shelf| fs::read(self.path(shelf, &file_id(id))).ok())
    }

    pub fn store(&mut self, id: &str, raw: &[u8], arrived: Arrived, now: Timestamp) -> Result<()> {
        let _lock = self.home.lock_mail()?;
        self.jot(Jotting::Arrived(id.to_owned(), arrived), now)?;
        write_synced(&self.path(Shelf::Waiting, id), raw)
    }

    pub fn ids_on(&self, shelf: Shelf) -> Vec<String> {
        let names = fs::read_dir(self.shelf(shelf)).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".eml")?.to_owned())).collect()
    }

    pub fn shelve(&self, id: &str, from: Shelf, to: Shelf) -> Result<()> {
        let path = self.path(from, id);
        create_private_folder(&self.shelf(to))?;
        fs::rename(&path, self.path(to, id)).at("move", &path)
    }

    pub fn hold(&mut self, held: Held, now: Timestamp) -> Result<()> {
        let Held { id, game, from, reason } = held.clone();
        self.jot(Jotting::Held(held), now)?;
        self.tell(format!("held/{id}"), game.as_deref(), format!("Mail {id:.8} from {from} is held: {reason}."), now)?;
        self.shelve(&id, Shelf::Waiting, Shelf::Held)
    }

    /// Notes something for the umpire's digest, once for each `key`.
    pub fn tell(&mut self, key: String, game: Option<&str>, text: String, now: Timestamp) -> Result<()> {
        if self.journal()?.keys.contains_key(&key) {
            Ok(())
        } else {
            self.jot(Jotting::Note { key, game: game.map(str::to_owned), text }, now)
        }
    }

    /// When the note with that key was made, if it has been.
    pub fn told_at(&mut self, key: &str) -> Result<Option<Timestamp>> {
        Ok(self.journal()?.keys.get(key).copied())
    }

    /// Whether that mail has ever been held.
    pub fn was_held(&mut self, id: &str) -> Result<bool> {
        Ok(self.journal()?.held.contains_key(id))
    }

    pub fn mark_digested(&mut self, now: Timestamp) -> Result<()> {
        self.jot(Jotting::Digested, now)
    }
}

/// The mail that awaits the umpire, oldest first. This takes no lock and writes nothing.
pub fn held_mail(home: &Home) -> Result<Vec<Held>> {
    let mail_store = MailStore::new(home);
    let ids = mail_store.ids_on(Shelf::Held);
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let mut journal = Journal::read(&mail_store.journal_path()).map(|(_, journal)| journal).unwrap_or_default();
    let unrecorded = |id: String| Held {
        id,
        game: None,
        from: "an unknown sender".to_owned(),
        reason: "the note of why has been lost".to_owned(),
    };
    let mut held: Vec<Held> =
        ids.into_iter().map(|id| journal.held.remove(&id).unwrap_or_else(|| unrecorded(id))).collect();
    held.sort_by_key(|held| journal.arrivals.get(&held.id).map(|arrived| arrived.serial));
    Ok(held)
}

impl crate::store::chain::Upgrade for Jotting {}
