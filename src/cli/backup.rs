use std::path::PathBuf;

use jiff::Timestamp;

use super::say;
use crate::error::Result;
use crate::game;
use crate::report::wrapped;
use crate::store::Home;
use crate::words::count;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  galloper backup games.zip\n  galloper restore games.zip     (on the other machine)"
)]
pub struct Backup {
    /// The zip file to write [default: galloper-DATE.zip]
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper restore games.zip")]
pub struct Restore {
    /// A file that `galloper backup` wrote
    file: PathBuf,
}

pub fn back_up(home: &Home, args: Backup) -> Result<()> {
    let file = args.file.unwrap_or_else(|| format!("galloper-{}.zip", Timestamp::now().strftime("%F")).into());
    let games = game::back_up(home, &file)?;
    say(format_args!("Wrote {}, with {}.", file.display(), count(games.len(), "game")))?;
    say(wrapped(
        "",
        "It holds the dice secrets and everyone's orders, so keep it from the players. `galloper restore` unpacks it.",
    ))
}

pub fn restore(home: &Home, args: Restore) -> Result<()> {
    let games = game::restore(home, &args.file, Timestamp::now())?;
    say(format_args!("Restored {} to {}.", count(games.len(), "game"), home.path("").display()))?;
    say("Games by mail are paused. Stop `tick` on the old machine, run `galloper setup` here, and then for each of those:
  galloper umpire resume GAME     if nothing has happened since the backup
  galloper umpire recover GAME    if turns or orders may have been lost")
}
