//! The `mail` folder: each game mail as it came, and a journal of arrivals, held mail and notes for the umpire.
//!
//! A mail is stored in `waiting`, and moves to `read` or `held` once what it caused is on record.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
use crate::store::chain::Chain;
use crate::store::{Home, write_synced};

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
    keys: HashSet<String>,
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

    fn apply(&mut self, jotting: Jotting, time: Timestamp) {
        match jotting {
            Jotting::Arrived(id, arrived) => {
                let serial = self.arrivals.len();
                self.arrivals.entry(id).or_insert(Arrived { serial, ..arrived });
            }
            Jotting::Held(held) => drop(self.held.insert(held.id.clone(), held)),
            Jotting::Note { key, game, text } => {
                self.keys.insert(key);
                self.notes.push((game, text));
            }
            Jotting::Digested => {
                self.notes.clear();
                self.digests.push(time);
            }
        }
    }
}

pub struct Mailroom {
    folder: PathBuf,
    /// Read only when it is needed.
    journal: Option<(Chain, Journal)>,
}

impl Mailroom {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.path("mail"), journal: None }
    }

    pub fn journal_path(&self) -> PathBuf {
        self.folder.join("journal.jsonl")
    }

    fn opened(&mut self) -> Result<&mut (Chain, Journal)> {
        let path = self.journal_path();
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None if path.exists() => Journal::read(&path)?,
            None => (Chain::create(&path)?, Journal::default()),
        };
        Ok(self.journal.insert(journal))
    }

    pub fn journal(&mut self) -> Result<&Journal> {
        Ok(&self.opened()?.1)
    }

    fn jot(&mut self, jotting: Jotting, now: Timestamp) -> Result<()> {
        let (chain, journal) = self.opened()?;
        chain
            .append::<_, ()>(now, vec![jotting], None)?
            .entries
            .into_iter()
            .for_each(|jotting| journal.apply(jotting, now));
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

    pub fn store(&mut self, id: &str, raw: &[u8], arrived: Arrived, now: Timestamp) -> Result<()> {
        self.jot(Jotting::Arrived(id.to_owned(), arrived), now)?;
        write_synced(&self.path(Shelf::Waiting, id), raw)
    }

    pub fn ids_on(&self, shelf: Shelf) -> Vec<String> {
        let names = fs::read_dir(self.shelf(shelf)).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".eml")?.to_owned())).collect()
    }

    pub fn shelve(&self, id: &str, from: Shelf, to: Shelf) -> Result<()> {
        let path = self.path(from, id);
        fs::create_dir_all(self.shelf(to)).and_then(|()| fs::rename(&path, self.path(to, id))).at("move", &path)
    }

    pub fn hold(&mut self, held: Held, now: Timestamp) -> Result<()> {
        let Held { id, game, from, reason } = held.clone();
        self.jot(Jotting::Held(held), now)?;
        self.tell(format!("held/{id}"), game.as_deref(), format!("Mail {id:.8} from {from} is held: {reason}."), now)?;
        self.shelve(&id, Shelf::Waiting, Shelf::Held)
    }

    /// Notes something for the umpire's digest, once for each `key`.
    pub fn tell(&mut self, key: String, game: Option<&str>, text: String, now: Timestamp) -> Result<()> {
        if self.journal()?.keys.contains(&key) {
            Ok(())
        } else {
            self.jot(Jotting::Note { key, game: game.map(str::to_owned), text }, now)
        }
    }

    pub fn mark_digested(&mut self, now: Timestamp) -> Result<()> {
        self.jot(Jotting::Digested, now)
    }
}

/// The mail that awaits the umpire, oldest first. This takes no lock and writes nothing.
pub fn held_mail(home: &Home) -> Result<Vec<Held>> {
    let mailroom = Mailroom::new(home);
    let ids = mailroom.ids_on(Shelf::Held);
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let (_, mut journal) = Journal::read(&mailroom.journal_path())?;
    let mut held: Vec<Held> = ids.iter().filter_map(|id| journal.held.remove(id)).collect();
    held.sort_by_key(|held| journal.arrivals.get(&held.id).map(|arrived| arrived.serial));
    Ok(held)
}

/// The subject of a held mail and the start of its text, for the umpire to judge it by.
pub fn held_text(home: &Home, held: &Held) -> String {
    let raw = fs::read(Mailroom::new(home).path(Shelf::Held, &held.id)).unwrap_or_default();
    crate::post::Incoming::parse(&raw).map_or(String::new(), |mail| {
        let text = mail.content().map(|content| content.text).unwrap_or_default();
        format!("{:.200}\n\n{text:.3000}", mail.subject)
    })
}
