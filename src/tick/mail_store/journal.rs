//! The mail journal, `mail/journal.jsonl`: when each mail came, why any is held, and the notes for
//! the umpire's digest. The names of the serialised fields and variants are its file format.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::error::{AtPath, Error, Result};
use crate::store::chain::Chain;
use crate::store::chain::Upgrade;
use crate::store::{stamp, write_synced};

/// A mail that waits for the umpire to accept or dismiss it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Held {
    pub id: String,
    pub game: Option<String>,
    pub from: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ArrivalRecord {
    pub time: Timestamp,
    /// Whether the mail was too large to keep whole.
    pub is_cut: bool,
}

/// Something for the umpire's digest.
#[derive(Clone)]
pub struct UmpireNote {
    pub game: Option<String>,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JournalEntry {
    /// The mail with this id was stored.
    Arrived(String, ArrivalRecord),
    Held(Held),
    /// For the umpire's digest. A second note with the same key is not made.
    Note {
        key: String,
        game: Option<String>,
        text: String,
    },
    /// A digest was sent, with all the notes so far.
    Digested,
}

/// An arrival, and how many came before it.
#[derive(Clone, Copy)]
pub struct NumberedArrival {
    pub serial: usize,
    pub record: ArrivalRecord,
}

/// What the journal's entries add up to.
#[derive(Default)]
pub struct Journal {
    /// By the mail's id.
    pub arrivals: HashMap<String, NumberedArrival>,
    /// All mail that has ever been held, by its id.
    pub held: BTreeMap<String, Held>,
    /// When each note was made, by its key.
    pub note_times: HashMap<String, Timestamp>,
    /// The notes that have not been in a digest.
    pub unsent_notes: Vec<UmpireNote>,
    pub digest_times: Vec<Timestamp>,
}

impl Journal {
    fn apply(&mut self, entry: JournalEntry, time: Timestamp) {
        match entry {
            JournalEntry::Arrived(id, record) => {
                let serial = self.arrivals.len();
                self.arrivals
                    .entry(id)
                    .or_insert(NumberedArrival { serial, record });
            }
            JournalEntry::Held(held) => {
                self.held.insert(held.id.clone(), held);
            }
            JournalEntry::Note { key, game, text } => {
                self.note_times.entry(key).or_insert(time);
                self.unsent_notes.push(UmpireNote { game, text });
            }
            JournalEntry::Digested => {
                self.unsent_notes.clear();
                self.digest_times.push(time);
            }
        }
    }
}

/// A journal, with the file that it is kept in.
pub struct JournalFile {
    pub journal: Journal,
    chain: Chain,
    /// The file's stamp, when it was last read or written here.
    stamp: String,
}

impl JournalFile {
    /// Reads the journal, and starts a new one if it is missing or damaged.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            let chain = Chain::create(path)?;
            return Ok(Self {
                journal: Journal::default(),
                chain,
                stamp: stamp(path),
            });
        }
        Self::read(path).or_else(|error| Self::replace_damaged(path, &error))
    }

    /// Writes nothing.
    pub fn read(path: &Path) -> Result<Self> {
        let (chain, commits) = Chain::read::<JournalEntry, ()>(path)?;
        let mut journal = Journal::default();
        for commit in commits {
            for entry in commit.entries {
                journal.apply(entry, commit.time);
            }
        }
        Ok(Self {
            journal,
            chain,
            stamp: stamp(path),
        })
    }

    /// Sets a damaged journal aside, and starts another. No order is in it, so it must not stop
    /// every game.
    fn replace_damaged(path: &Path, error: &Error) -> Result<Self> {
        let bytes = fs::read(path).at("read", path)?;
        let aside = path.with_extension(format!("damaged-{:.8}", Digest::of(&bytes)));
        write_synced(&aside, bytes)?;
        let text = format!(
            "The mail journal was damaged ({}), so it is now {} and a new one has been started. \
             No order is lost, but notes that you had not been sent yet are only in that file.",
            error.cause,
            aside.display()
        );
        let note = JournalEntry::Note {
            key: aside.display().to_string(),
            game: None,
            text,
        };
        Chain::create(path)?.append::<_, ()>(Timestamp::now(), vec![note], None)?;
        Self::read(path)
    }

    /// Whether nobody else has written to the file meanwhile.
    pub fn is_current(&self, path: &Path) -> bool {
        self.stamp == stamp(path)
    }

    pub fn append(&mut self, path: &Path, entry: JournalEntry, now: Timestamp) -> Result<()> {
        let commit = self.chain.append::<_, ()>(now, vec![entry], None)?;
        for entry in commit.entries {
            self.journal.apply(entry, now);
        }
        self.stamp = stamp(path);
        Ok(())
    }
}

/// Its form is the same in every format.
impl Upgrade for JournalEntry {}
