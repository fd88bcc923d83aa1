//! One game as the server keeps it in memory, with the pages that have been made from it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use axum::response::Response;

use super::mutex::locked;
use super::responses::{HtmlPage, download};
use crate::error::Result;
use crate::game::Record;
use crate::store::{GameDir, Secrets};

/// Worked out by whoever asks first, while the others wait.
pub type SharedOnce<T> = Arc<OnceLock<Result<T>>>;

pub struct CachedGame {
    /// The whole game, which only the umpire may see.
    pub record: Record,
    /// The game without a turn that waits for the umpire's approval, if one does.
    approved: Option<Record>,
    pub secrets: Secrets,
    pages: Mutex<HashMap<String, SharedOnce<HtmlPage>>>,
}

impl CachedGame {
    pub fn read(dir: GameDir) -> Result<Self> {
        let secrets = dir.secrets()?;
        let record = Record::at(dir)?;
        let approved = record.approved()?;
        Ok(Self {
            record,
            approved,
            secrets,
            pages: Mutex::default(),
        })
    }

    pub fn name(&self) -> &str {
        &self.record.dir.name
    }

    /// What players and the room may be shown.
    pub fn public(&self) -> &Record {
        self.approved.as_ref().unwrap_or(&self.record)
    }

    pub fn awaits_approval(&self) -> bool {
        self.approved.is_some()
    }

    /// Makes each page once. It must depend on nothing but the log and its key.
    pub fn page(&self, key: String, make: impl FnOnce() -> Result<HtmlPage>) -> Result<HtmlPage> {
        let page = locked(&self.pages).entry(key).or_default().clone();
        page.get_or_init(make).clone()
    }

    /// `record` is the whole game, or its public part.
    pub fn replay(&self, record: &Record) -> Result<Response> {
        let key = format!("replay {}", record.commits.len());
        let page = self.page(key, || {
            crate::export::replay(&record.state).map(HtmlPage::new)
        })?;
        Ok(page.into_replay())
    }
}

/// A game's log, as a file to save.
pub fn download_export(record: &Record) -> Result<Response> {
    let export = record.export(record.commits.len())?;
    Ok(download(&format!("{}.jsonl", record.dir.name), export))
}
