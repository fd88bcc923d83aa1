use jiff::Timestamp;

use super::say;
use crate::error::Result;
use crate::game::Game;
use crate::office::Office;
use crate::post::{Config, Pace};
use crate::store::Home;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Act on a held mail as a commander's own, for the open round
    Accept {
        /// The start of its id, as `status` shows it
        id: String,
        /// [default: the game that the mail names]
        #[arg(long)]
        game: Option<String>,
        /// [default: the commander whose key or address it has]
        #[arg(long = "as", value_name = "SIDE")]
        commander: Option<String>,
    },
    /// Take a held mail off the list
    Dismiss { id: String },
    /// Put the open round's deadline off
    Extend {
        game: String,
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=365))]
        days: u16,
    },
    /// Stop the clock; orders are still taken
    Pause {
        game: String,
        #[arg(long, default_value = "the umpire will say when it goes on.")]
        reason: String,
    },
    /// Start the clock again, with a whole turn's time
    Resume { game: String },
    /// Change how often turns fall due, as in "every 7 days at 19:00 Europe/London"
    Pace { game: String, pace: String },
    /// Give a command to another address; the old keys stop working
    Player {
        game: String,
        #[arg(value_name = "SIDE")]
        commander: String,
        address: String,
    },
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    let (now, open) = (Timestamp::now(), |game: &str| Game::open(home, game));
    let pace = |text: Option<&str>| Pace::parse(text, &Config::read(home)?);
    match command {
        Command::Accept { id, game, commander } => {
            Office::open(home, &Timestamp::now)?.accept(&id, game, commander).map(drop)
        }
        Command::Dismiss { id } => {
            return Office::open(home, &Timestamp::now)?.dismiss(&id).and_then(|()| say("Dismissed."));
        }
        Command::Extend { game, days } => open(&game)?.extend(days, now),
        Command::Pause { game, reason } => {
            open(&game).and_then(|mut game| game.pace().and_then(|_| game.pause(&reason, None, now)))
        }
        Command::Resume { game } => open(&game)?.resume(now),
        Command::Pace { game, pace: text } => open(&game)?.set_pace(pace(Some(&text))?, now),
        Command::Player { game, commander, address } => {
            let mut game = open(&game)?;
            game.seat(game.state.commander(&commander)?.id, &address, pace(None)?, now)
        }
    }?;
    say("Done. The players hear of it with the next `galloper tick`.")
}
