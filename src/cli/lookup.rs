//! Finds the game or the commander that an argument names, for the commands that share such
//! arguments.

use std::path::Path;

use crate::error::Result;
use crate::history::State;
use crate::id::CommanderId;
use crate::store::{GameDir, Home};

/// The game of that name, or else the log in that file. A file needs no home.
pub fn game_or_file(home: Result<Home>, name: &str) -> Result<GameDir> {
    let path = Path::new(name);
    let could_be_path = path.is_file() || name.contains(['.', '/', '\\']);
    let game = home.and_then(|home| home.game(name));
    if game.is_err() && could_be_path {
        return Ok(GameDir::lone(path));
    }
    game
}

/// The seat that `--as` names. `None` is the umpire's.
pub fn seat(state: &State, name: Option<&str>) -> Result<Option<CommanderId>> {
    match name {
        None | Some("umpire") => Ok(None),
        Some(name) => Ok(Some(state.commander(name)?.id)),
    }
}
