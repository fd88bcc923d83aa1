//! The secret in each link. There are no cookies, so nothing but knowing a link opens a page or
//! sends its forms.

use super::cached_game::CachedGame;
use crate::dice::Digest;
use crate::error::Result;
use crate::id::CommanderId;
use crate::store::{Home, Lock, read_text, write_synced};
use crate::text::is_hex;

/// Hex digits: 128 bits.
const LENGTH: usize = 32;
const MAX_FILE_MEGABYTES: u64 = 1;

/// It lasts until its file is deleted, so that a bookmark goes on working.
pub fn desk_key(home: &Home) -> Result<String> {
    let _lock = Lock::take(&home.path("desk-key.lock"))?;
    let path = home.path("desk-key");
    if let Ok(key) = read_text(&path, MAX_FILE_MEGABYTES)
        && key.len() == LENGTH
        && is_hex(&key)
    {
        return Ok(key);
    }
    let key = format!("{:.LENGTH$}", Digest::random());
    write_synced(&path, &key)?;
    Ok(key)
}

pub fn projector_key(game: &CachedGame) -> String {
    derived_key(game, "room")
}

/// It changes whenever the seat changes hands.
pub fn player_key(game: &CachedGame, commander: CommanderId) -> String {
    let player = game.record.state.seats.players.get(&commander);
    let tenure = player.map_or(0, |player| player.tenure);
    derived_key(game, &format!("web/{commander}/{tenure}"))
}

/// A player's page, from the root of the site.
pub fn player_path(game: &CachedGame, commander: CommanderId) -> String {
    format!("p/{}/{}/", game.name(), player_key(game, commander))
}

fn derived_key(game: &CachedGame, label: &str) -> String {
    format!("{:.LENGTH$}", game.secrets.keys.derive(label))
}

/// Their hashes are compared, so the time that it takes tells nothing of the key.
pub fn is_match(given: &str, key: &str) -> bool {
    Digest::of(given) == Digest::of(key)
}

pub fn commander_with_key(game: &CachedGame, key: &str) -> Option<CommanderId> {
    let commanders = &game.record.state.scenario().commanders;
    commanders
        .iter()
        .map(|commander| commander.id)
        .find(|&id| is_match(key, &player_key(game, id)))
}
