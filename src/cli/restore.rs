//! `galloper restore`: unpacks a backup into an empty home, or mends one game from it.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::output::{print_line, print_paragraph};
use crate::error::Result;
use crate::export::{Mended, RestoredSettings};
use crate::game::Record;
use crate::history::State;
use crate::store::Home;
use crate::text::count;
use crate::tick::TickRunner;

const HOW_TO_RESUME: &str = concat!(
    "Games by mail are paused. Stop `tick` on the old machine, run `galloper setup` here, ",
    "and then for each of those:\n",
    "  galloper umpire resume GAME     if nothing has happened since the backup\n",
    "  galloper umpire recover GAME    if turns or orders may have been lost",
);

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  galloper restore games.zip\n  galloper restore games.zip --game \
        ford"
)]
pub struct Args {
    /// A file that `galloper backup` wrote
    file: PathBuf,
    /// Mend or bring back just this game, and leave the home's others alone
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    match &args.game {
        Some(name) => restore_game(home, &args.file, name),
        None => restore_home(home, &args.file),
    }
}

fn restore_home(home: &Home, file: &Path) -> Result<()> {
    let games = crate::export::restore(home, file, RestoredSettings::AsTheyWere, Timestamp::now())?;
    print_line(format_args!(
        "Restored {} to {}.",
        count(games.len(), "game"),
        home.path("").display()
    ))?;
    print_line(HOW_TO_RESUME)
}

fn restore_game(home: &Home, file: &Path, name: &str) -> Result<()> {
    let mended = TickRunner::open(home, &Timestamp::now)?.restore_game(file, name)?;
    let state = Record::read(home, name)?.state;
    let message = match mended {
        Mended::Whole => format!("Mended {name}. Nothing was lost, and it goes on as it was."),
        Mended::FromBackup => restored_message(name, &state),
    };
    print_paragraph(message)
}

fn restored_message(name: &str, state: &State) -> String {
    if state.round.is_none() {
        return format!("Restored {name}.");
    }
    let round = state.table.in_hand();
    if state.clock.pause.is_some() {
        format!(
            "Restored {name} to {round}, and paused it. Run `galloper tick` to collect any \
             answers. Then `galloper umpire resume {name}` goes on with new dice, since the \
             players may have seen the old ones."
        )
    } else {
        format!(
            "Restored {name} to {round}, with new dice. `galloper status {name}` shows whose \
             orders are still wanted."
        )
    }
}
