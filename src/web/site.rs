//! The state that every request shares.

use std::sync::Arc;

use super::cache::GameCache;
use super::cached_game::CachedGame;
use super::flash::FlashMessages;
use super::game_summary::GameSummary;
use super::keys;
use super::network::ServerNetwork;
use super::tick_loop::TickLoop;
use crate::error::Result;
use crate::store::Home;

pub struct Site {
    pub home: Home,
    pub network: ServerNetwork,
    pub desk_key: String,
    pub tick_loop: TickLoop,
    pub flash: FlashMessages,
    cache: GameCache,
}

impl Site {
    pub fn new(home: Home, network: ServerNetwork) -> Result<Self> {
        let desk_key = keys::desk_key(&home)?;
        Ok(Self {
            home,
            network,
            desk_key,
            tick_loop: TickLoop::default(),
            flash: FlashMessages::default(),
            cache: GameCache::default(),
        })
    }

    pub fn game(&self, name: &str) -> Result<Arc<CachedGame>> {
        self.cache.game(&self.home, name)
    }

    pub fn game_summary(&self, name: &str) -> Result<GameSummary> {
        self.cache.summary(&self.home, name)
    }
}
