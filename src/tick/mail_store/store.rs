//! Keeps each game mail in a file, and writes the journal that goes with the files.
//!
//! A mail is stored in `waiting`, and moves to `read` or `held` once what it caused is on record.

use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;

use super::journal::{ArrivalRecord, Held, Journal, JournalEntry, JournalFile};
use super::stored_mail::{StoredMail, time_written};
use crate::dice::Digest;
use crate::email::{Incoming, MailKind, RawMessage};
use crate::error::{AtPath, Result};
use crate::store::{Home, Lock, create_private_folder, write_synced};

/// What the umpire is shown in place of an address.
pub const UNKNOWN_SENDER: &str = "an unknown sender";

/// The folders inside `mail`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MailFolder {
    Waiting,
    Read,
    Held,
}

impl MailFolder {
    const ALL: [Self; 3] = [Self::Waiting, Self::Read, Self::Held];

    fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Read => "read",
            Self::Held => "held",
        }
    }
}

/// What a stored mail's file is called.
pub fn file_id(id: &Digest) -> String {
    format!("{id:.32}")
}

pub struct MailStore {
    home: Home,
    /// Read only when it is needed.
    journal_file: Option<JournalFile>,
}

/// The mail's own files.
impl MailStore {
    pub fn new(home: &Home) -> Self {
        Self {
            home: home.clone(),
            journal_file: None,
        }
    }

    /// The `mail` folder itself.
    pub fn root(&self) -> PathBuf {
        self.home.path("mail")
    }

    fn folder_path(&self, folder: MailFolder) -> PathBuf {
        let mut path = self.root();
        path.push(folder.name());
        path
    }

    fn mail_path(&self, folder: MailFolder, id: &str) -> PathBuf {
        let mut path = self.folder_path(folder);
        path.push(format!("{id}.eml"));
        path
    }

    pub fn has(&self, id: &str) -> bool {
        MailFolder::ALL
            .into_iter()
            .any(|folder| self.mail_path(folder, id).exists())
    }

    pub fn ids_in(&self, folder: MailFolder) -> Vec<String> {
        let Ok(files) = fs::read_dir(self.folder_path(folder)) else {
            return Vec::new();
        };
        let mut ids = Vec::new();
        for file in files.flatten() {
            if let Some(name) = file.file_name().to_str()
                && let Some(id) = name.strip_suffix(".eml")
            {
                ids.push(id.to_owned());
            }
        }
        ids
    }

    pub fn read(&self, folder: MailFolder, id: &str) -> Result<Vec<u8>> {
        let path = self.mail_path(folder, id);
        fs::read(&path).at("read", &path)
    }

    /// The mail that a game's log knows by this id, if its file is still there.
    pub fn read_logged(&self, id: &Digest) -> Option<Vec<u8>> {
        let id = file_id(id);
        let mut folders = [MailFolder::Read, MailFolder::Held].into_iter();
        folders.find_map(|folder| self.read(folder, &id).ok())
    }

    /// Stores a mail as waiting, unless it is known already or is our own. `mail` is the arrival
    /// as parsed, if it can be.
    pub fn store_as_waiting(
        &mut self,
        arrival: &RawMessage,
        mail: Option<&Incoming>,
        now: Timestamp,
    ) -> Result<()> {
        let id = match mail {
            Some(mail) => file_id(&mail.id),
            None => file_id(&Digest::of(&arrival.raw)),
        };
        if self.has(&id) || mail.is_some_and(|mail| mail.kind == MailKind::Ours) {
            return Ok(());
        }
        let record = ArrivalRecord {
            time: arrival.time.map_or(now, |time| time.min(now)),
            is_cut: arrival.is_cut,
        };
        let _lock = self.home.lock_mail()?;
        self.append(JournalEntry::Arrived(id.clone(), record), now)?;
        write_synced(&self.mail_path(MailFolder::Waiting, &id), &arrival.raw)
    }

    pub fn move_mail(&self, id: &str, from: MailFolder, to: MailFolder) -> Result<()> {
        let path = self.mail_path(from, id);
        create_private_folder(&self.folder_path(to))?;
        fs::rename(&path, self.mail_path(to, id)).at("move", &path)
    }

    /// Moves a waiting mail to `held`, and tells the umpire why.
    pub fn hold(&mut self, held: Held, now: Timestamp) -> Result<()> {
        self.append(JournalEntry::Held(held.clone()), now)?;
        let Held {
            id,
            game,
            from,
            reason,
        } = held;
        let text = format!("Mail {id:.8} from {from} is held: {reason}.");
        self.note_for_umpire(format!("held/{id}"), game.as_deref(), text, now)?;
        self.move_mail(&id, MailFolder::Waiting, MailFolder::Held)
    }
}

/// The journal.
impl MailStore {
    pub fn journal_path(&self) -> PathBuf {
        self.root().join("journal.jsonl")
    }

    /// The umpire may deal with held mail in the middle of a tick, so the journal can have two
    /// writers.
    fn lock_journal(&self) -> Result<Lock> {
        Lock::take(&self.home.path("journal.lock"))
    }

    /// Reads the file again only if someone else has written to it.
    fn open_journal(&mut self, _journal_lock: &Lock) -> Result<&mut JournalFile> {
        let path = self.journal_path();
        let file = match self.journal_file.take() {
            Some(file) if file.is_current(&path) => file,
            _ => JournalFile::open(&path)?,
        };
        Ok(self.journal_file.insert(file))
    }

    pub fn journal(&mut self) -> Result<&Journal> {
        let lock = self.lock_journal()?;
        Ok(&self.open_journal(&lock)?.journal)
    }

    fn append(&mut self, entry: JournalEntry, now: Timestamp) -> Result<()> {
        let lock = self.lock_journal()?;
        let path = self.journal_path();
        self.open_journal(&lock)?.append(&path, entry, now)
    }

    /// What the journal knows of a stored mail. One that it lacks is taken to have just arrived.
    pub fn look_up(
        &mut self,
        id: String,
        mail: Option<&Incoming>,
        now: Timestamp,
    ) -> Result<StoredMail> {
        let arrival = self.journal()?.arrivals.get(&id);
        let arrived = arrival.map_or(now, |arrival| arrival.record.time.min(now));
        Ok(StoredMail {
            id,
            written: mail.map_or(arrived, |mail| time_written(mail, arrived)),
            arrived,
            serial: arrival.map(|arrival| arrival.serial),
            is_cut: arrival.is_some_and(|arrival| arrival.record.is_cut),
        })
    }

    /// Notes something for the umpire's digest, once for each `key`.
    pub fn note_for_umpire(
        &mut self,
        key: String,
        game: Option<&str>,
        text: String,
        now: Timestamp,
    ) -> Result<()> {
        if self.noted_at(&key)?.is_some() {
            return Ok(());
        }
        let game = game.map(str::to_owned);
        self.append(JournalEntry::Note { key, game, text }, now)
    }

    /// When the note with that key was made, if it has been.
    pub fn noted_at(&mut self, key: &str) -> Result<Option<Timestamp>> {
        Ok(self.journal()?.note_times.get(key).copied())
    }

    /// Whether that mail has ever been held.
    pub fn was_held(&mut self, id: &str) -> Result<bool> {
        Ok(self.journal()?.held.contains_key(id))
    }

    pub fn mark_digest_sent(&mut self, now: Timestamp) -> Result<()> {
        self.append(JournalEntry::Digested, now)
    }
}

/// The mail that awaits the umpire, oldest first. This takes no lock and writes nothing.
pub fn held_mail(home: &Home) -> Result<Vec<Held>> {
    let store = MailStore::new(home);
    let ids = store.ids_in(MailFolder::Held);
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let file = JournalFile::read(&store.journal_path());
    let mut journal = file.map(|file| file.journal).unwrap_or_default();
    let mut held: Vec<Held> = ids
        .into_iter()
        .map(|id| {
            journal
                .held
                .remove(&id)
                .unwrap_or_else(|| held_without_record(id))
        })
        .collect();
    held.sort_by_key(|held| journal.arrivals.get(&held.id).map(|arrival| arrival.serial));
    Ok(held)
}

fn held_without_record(id: String) -> Held {
    Held {
        id,
        game: None,
        from: UNKNOWN_SENDER.to_owned(),
        reason: "the note of why has been lost".to_owned(),
    }
}
