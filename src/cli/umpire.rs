use std::path::PathBuf;

use jiff::Timestamp;

use super::{orders, rulings, say};
use crate::email::{Config, Schedule};
use crate::error::Result;
use crate::game::{Game, Hand};
use crate::store::Home;
use crate::tick::Office;

/// The game, and perhaps why.
#[derive(clap::Args)]
pub struct Target {
    game: String,
    /// Why; the players are told, and the log keeps it
    #[arg(long)]
    reason: Option<String>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Ruling(rulings::Command),
    /// Enter or restate a commander's orders for them
    #[command(
        after_help = "Example:\n  galloper umpire orders ford --as france slip.txt --reason \"Given by telephone\""
    )]
    Orders {
        #[command(flatten)]
        grounds: rulings::Grounds,
        #[arg(long = "as", value_name = "SIDE")]
        commander: String,
        /// The orders; - is standard input
        file: PathBuf,
    },
    /// Act on a held mail as a commander's own, for the open round
    #[command(after_help = "Example:\n  galloper umpire accept 3f9a12c0 --as france")]
    Accept {
        /// The start of its id, as `status` shows it
        id: String,
        /// [default: the game that the mail names]
        #[arg(long)]
        game: Option<String>,
        /// [default: the commander whose key or address it has]
        #[arg(long = "as", value_name = "SIDE")]
        commander: Option<String>,
        /// Why; the players are told, and the log keeps it
        #[arg(long)]
        reason: Option<String>,
    },
    /// Take a held mail off the list
    #[command(after_help = "Example:\n  galloper umpire dismiss 3f9a12c0")]
    Dismiss { id: String },
    /// Have each turn's reports wait until you approve them
    #[command(after_help = "Example:\n  galloper umpire hold ford")]
    Hold {
        game: String,
        /// Stop holding them, and send any that are waiting
        #[arg(long)]
        off: bool,
    },
    /// Let the reports that are waiting go out
    #[command(after_help = "Example:\n  galloper umpire approve ford")]
    Approve { game: String },
    /// Put the open round's deadline off
    #[command(after_help = "Example:\n  galloper umpire extend ford --days 2 --reason \"The bank holiday\"")]
    Extend {
        #[command(flatten)]
        target: Target,
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=365))]
        days: u16,
    },
    /// Stop the clock; orders are still taken
    #[command(after_help = "Example:\n  galloper umpire pause ford --reason \"Summer\"")]
    Pause(Target),
    /// Start the clock again, with a whole turn's time
    #[command(after_help = "Example:\n  galloper umpire resume ford")]
    Resume(Target),
    /// Go on from an old backup: call for this turn's orders again, with new dice and keys
    #[command(after_help = "Example:\n  galloper umpire recover ford")]
    Recover(Target),
    /// Send a commander the latest report again, as after it has bounced
    #[command(after_help = "Example:\n  galloper umpire resend ford france")]
    Resend {
        game: String,
        #[arg(value_name = "SIDE")]
        commander: String,
    },
    /// Change how often turns fall due, as in "every 7 days at 19:00 Europe/London"
    #[command(after_help = "Example:\n  galloper umpire pace ford \"every 7 days at 19:00\"")]
    Schedule { game: String, pace: String },
    /// Give a command to another address, with a briefing; the old keys stop working
    #[command(visible_alias = "replace")]
    #[command(after_help = "Example:\n  galloper umpire player ford france cat@example.org")]
    Player {
        #[command(flatten)]
        target: Target,
        #[arg(value_name = "SIDE")]
        commander: String,
        /// An email address; or computer; or person, for someone who plays without mail
        address: String,
    },
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    let (now, open) = (Timestamp::now(), |game: &str| Game::open(home, game));
    let pace = |text: Option<&str>| Schedule::parse(text, &Config::read(home)?);
    match command {
        Command::Ruling(command) => return rulings::run(home, command),
        Command::Orders { grounds, commander, file } => {
            let args = orders::Args { game: grounds.game, commander, file, json: false };
            return orders::submit(home, args, Hand::Umpire { reason: &grounds.reason });
        }
        Command::Accept { id, game, commander, reason } => {
            Office::for_held_mail(home, &Timestamp::now)?.accept(&id, game, commander, reason.as_deref()).map(drop)
        }
        Command::Dismiss { id } => {
            return Office::for_held_mail(home, &Timestamp::now)?.dismiss(&id).and_then(|()| say("Dismissed."));
        }
        Command::Hold { game, off } => open(&game)?.set_vetting(!off, now),
        Command::Approve { game } => open(&game)?.approve(now),
        Command::Extend { target, days } => open(&target.game)?.extend(days, target.reason.as_deref(), now),
        Command::Pause(Target { game, reason }) => open(&game)?.hold_clock(reason.as_deref(), now),
        Command::Resume(Target { game, reason }) => {
            let mut game = Game::open_to_recover(home, &game)?;
            game.resume(reason.as_deref(), now).and_then(|()| game.record().write_reports().map(drop))
        }
        Command::Recover(Target { game, reason }) => {
            let mut game = Game::open_to_recover(home, &game)?;
            game.recover(reason.as_deref(), now).and_then(|()| game.record().write_reports().map(drop))
        }
        Command::Resend { game, commander } => {
            let mut game = open(&game)?;
            game.resend(game.state().commander(&commander)?.id, now)
        }
        Command::Schedule { game, pace: text } => open(&game)?.set_pace(pace(Some(&text))?, now),
        Command::Player { target, commander, address } => {
            let mut game = open(&target.game)?;
            game.seat(game.state().commander(&commander)?.id, &address, pace(None)?, target.reason.as_deref(), now)
        }
    }?;
    say("Done. The players hear of it with the next `galloper tick`.")
}
