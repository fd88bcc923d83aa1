//! What every page shares.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::cache::{Shelf, locked};
use super::keys;
use super::network::Network;
use super::tick_loop::TickLoop;
use crate::dice::Digest;
use crate::error::Result;
use crate::store::Home;

const MAX_NEWS: usize = 50;

pub struct Site {
    pub home: Home,
    pub network: Network,
    pub desk_key: String,
    pub shelf: Shelf,
    pub postman: TickLoop,
    /// What the umpire's latest forms did, each with the id by which the next page asks for it.
    news: Mutex<VecDeque<(String, String)>>,
}

impl Site {
    pub fn new(home: Home, network: Network) -> Result<Self> {
        let desk_key = keys::of_desk(&home)?;
        Ok(Self {
            home,
            network,
            desk_key,
            shelf: Shelf::default(),
            postman: TickLoop::default(),
            news: Mutex::default(),
        })
    }

    /// Returns its id.
    pub fn keep_news(&self, words: String) -> String {
        let id = format!("{:.8}", Digest::random());
        let mut news = locked(&self.news);
        news.push_front((id.clone(), words));
        news.truncate(MAX_NEWS);
        id
    }

    pub fn news(&self, id: &str) -> Option<String> {
        locked(&self.news).iter().find(|(known, _)| known == id).map(|(_, words)| words.clone())
    }
}
