//! The secret in each link. There are no cookies, so nothing but knowing a link opens a page or sends its forms.

use super::cache::Open;
use crate::dice::Digest;
use crate::error::Result;
use crate::id::CommanderId;
use crate::store::{Home, Lock, read_text, write_synced};
use crate::text::is_hex;

/// Hex digits: 128 bits.
const LENGTH: usize = 32;

/// It lasts until its file is deleted, so that a bookmark goes on working.
pub fn of_desk(home: &Home) -> Result<String> {
    let (path, _lock) = (home.path("desk-key"), Lock::take(&home.path("desk-key.lock"))?);
    let is_whole = |key: &String| key.len() == LENGTH && is_hex(key);
    if let Some(key) = read_text(&path, 1).ok().filter(is_whole) {
        return Ok(key);
    }
    let key = format!("{:.LENGTH$}", Digest::random());
    write_synced(&path, &key).map(|()| key)
}

pub fn of_room(game: &Open) -> String {
    format!("{:.LENGTH$}", game.secrets.keys.derive("room"))
}

/// It changes whenever the seat changes hands.
pub fn of_seat(game: &Open, commander: CommanderId) -> String {
    let tenure = game.whole.state.seats.players.get(&commander).map_or(0, |player| player.tenure);
    format!("{:.LENGTH$}", game.secrets.keys.derive(&format!("web/{commander}/{tenure}")))
}

/// Their hashes are compared, so the time that it takes tells nothing of the key.
pub fn fits(given: &str, key: &str) -> bool {
    Digest::of(given) == Digest::of(key)
}

pub fn holder(game: &Open, key: &str) -> Option<CommanderId> {
    game.whole.state.scenario().commanders.iter().map(|seat| seat.id).find(|&seat| fits(key, &of_seat(game, seat)))
}
