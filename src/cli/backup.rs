use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::say;
use crate::error::Result;
use crate::export::{Mended};
use crate::game::{self, Record};
use crate::report::wrapped;
use crate::store::Home;
use crate::text::count;
use crate::tick::Office;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  galloper backup games.zip\n  galloper restore games.zip     (on the other machine)"
)]
pub struct Backup {
    /// The zip file to write [default: galloper-DATE.zip]
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  galloper restore games.zip\n  galloper restore games.zip --game ford")]
pub struct Restore {
    /// A file that `galloper backup` wrote
    file: PathBuf,
    /// Mend or bring back just this game, and leave the home's others alone
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
}

pub fn back_up(home: &Home, args: Backup) -> Result<()> {
    let file = args.file.unwrap_or_else(|| format!("galloper-{}.zip", Timestamp::now().strftime("%F")).into());
    let games = crate::export::back_up(home, &file)?;
    say(format_args!("Wrote {}, with {}.", file.display(), count(games.len(), "game")))?;
    say(wrapped(
        "",
        "It holds the dice secrets and everyone's orders, so keep it from the players. `galloper restore` unpacks it.",
    ))
}

pub fn restore(home: &Home, args: Restore) -> Result<()> {
    if let Some(name) = &args.game {
        return restore_game(home, &args.file, name);
    }
    let games = crate::export::restore(home, &args.file, crate::export::RestoredSettings::AsTheyWere, Timestamp::now())?;
    say(format_args!("Restored {} to {}.", count(games.len(), "game"), home.path("").display()))?;
    say("Games by mail are paused. Stop `tick` on the old machine, run `galloper setup` here, and then for each of those:
  galloper umpire resume GAME     if nothing has happened since the backup
  galloper umpire recover GAME    if turns or orders may have been lost")
}

fn restore_game(home: &Home, file: &Path, name: &str) -> Result<()> {
    let mended = Office::open(home, &Timestamp::now)?.restore_game(file, name)?;
    let state = Record::read(home, name)?.state;
    let words = match mended {
        Mended::Whole => format!("Mended {name}. Nothing was lost, and it goes on as it was."),
        Mended::FromBackup if state.round.is_none() => format!("Restored {name}."),
        Mended::FromBackup if state.clock.pause.is_some() => format!(
            "Restored {name} to {}, and paused it. Run `galloper tick` to collect any answers. Then \
             `galloper umpire resume {name}` goes on with new dice, since the players may have seen the old ones.",
            state.table.in_hand()
        ),
        Mended::FromBackup => format!(
            "Restored {name} to {}, with new dice. `galloper status {name}` shows whose orders are still wanted.",
            state.table.in_hand()
        ),
    };
    say(wrapped("", words))
}
