//! `galloper umpire`: the umpire's commands for orders, held mail, deadlines and players. Those
//! that change the battle itself are in `rulings`.

use std::path::PathBuf;

use jiff::Timestamp;

use super::orders;
use super::output::print_line;
use super::rulings::{self, GameAndReason};
use crate::email::{Config, Schedule};
use crate::error::Result;
use crate::game::{EnteredBy, Game};
use crate::store::Home;
use crate::tick::TickRunner;

/// The game, and perhaps why.
#[derive(clap::Args)]
pub struct GameAndOptionalReason {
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
        after_help = "Example:\n  galloper umpire orders ford --as france slip.txt --reason \
            \"Given by telephone\""
    )]
    Orders {
        #[command(flatten)]
        target: GameAndReason,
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
    #[command(
        after_help = "Example:\n  galloper umpire extend ford --days 2 --reason \"The bank \
            holiday\""
    )]
    Extend {
        #[command(flatten)]
        target: GameAndOptionalReason,
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=365))]
        days: u16,
    },
    /// Stop the clock; orders are still taken
    #[command(after_help = "Example:\n  galloper umpire pause ford --reason \"Summer\"")]
    Pause(GameAndOptionalReason),
    /// Start the clock again, with a whole turn's time
    #[command(after_help = "Example:\n  galloper umpire resume ford")]
    Resume(GameAndOptionalReason),
    /// Go on from an old backup: call for this turn's orders again, with new dice and keys
    #[command(after_help = "Example:\n  galloper umpire recover ford")]
    Recover(GameAndOptionalReason),
    /// Send a commander the latest report again, as after it has bounced
    #[command(after_help = "Example:\n  galloper umpire resend ford france")]
    Resend {
        game: String,
        #[arg(value_name = "SIDE")]
        commander: String,
    },
    /// Change how often turns fall due, as in "every 7 days at 19:00 Europe/London"
    #[command(after_help = "Example:\n  galloper umpire pace ford \"every 7 days at 19:00\"")]
    Pace { game: String, pace: String },
    /// Give a command to another address, with a briefing; the old keys stop working
    #[command(visible_alias = "replace")]
    #[command(after_help = "Example:\n  galloper umpire player ford france cat@example.org")]
    Player {
        #[command(flatten)]
        target: GameAndOptionalReason,
        #[arg(value_name = "SIDE")]
        commander: String,
        /// An email address; or computer; or person, for someone who plays without mail
        address: String,
    },
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    let now = Timestamp::now();
    match command {
        Command::Ruling(command) => return rulings::run(home, command),
        Command::Orders {
            target,
            commander,
            file,
        } => return enter_orders(home, target, commander, file),
        Command::Dismiss { id } => return dismiss(home, &id),
        Command::Accept {
            id,
            game,
            commander,
            reason,
        } => {
            TickRunner::for_held_mail(home, &Timestamp::now)?.accept(
                &id,
                game,
                commander,
                reason.as_deref(),
            )?;
        }
        Command::Hold { game, off } => Game::open(home, &game)?.set_needs_approval(!off, now)?,
        Command::Approve { game } => Game::open(home, &game)?.approve(now)?,
        Command::Extend { target, days } => {
            Game::open(home, &target.game)?.extend(days, target.reason.as_deref(), now)?
        }
        Command::Pause(target) => {
            Game::open(home, &target.game)?.pause_by_umpire(target.reason.as_deref(), now)?
        }
        Command::Resume(target) => resume(home, &target, now)?,
        Command::Recover(target) => recover(home, &target, now)?,
        Command::Resend { game, commander } => resend(home, &game, &commander, now)?,
        Command::Pace { game, pace } => change_schedule(home, &game, &pace, now)?,
        Command::Player {
            target,
            commander,
            address,
        } => change_player(home, &target, &commander, &address, now)?,
    }
    print_line("Done. The players hear of it with the next `galloper tick`.")
}

fn enter_orders(
    home: &Home,
    target: GameAndReason,
    commander: String,
    file: PathBuf,
) -> Result<()> {
    let GameAndReason { game, reason } = target;
    let args = orders::Args {
        game,
        commander,
        file,
        json: false,
    };
    orders::submit(home, args, EnteredBy::Umpire { reason: &reason })
}

fn dismiss(home: &Home, id: &str) -> Result<()> {
    TickRunner::for_held_mail(home, &Timestamp::now)?.dismiss(id)?;
    print_line("Dismissed.")
}

fn resume(home: &Home, target: &GameAndOptionalReason, now: Timestamp) -> Result<()> {
    let mut game = Game::open_to_recover(home, &target.game)?;
    game.resume(target.reason.as_deref(), now)?;
    game.record().write_reports()?;
    Ok(())
}

fn recover(home: &Home, target: &GameAndOptionalReason, now: Timestamp) -> Result<()> {
    let mut game = Game::open_to_recover(home, &target.game)?;
    game.recover(target.reason.as_deref(), now)?;
    game.record().write_reports()?;
    Ok(())
}

fn resend(home: &Home, name: &str, commander: &str, now: Timestamp) -> Result<()> {
    let mut game = Game::open(home, name)?;
    let commander = game.state().commander(commander)?.id;
    game.resend(commander, now)
}

fn change_schedule(home: &Home, name: &str, text: &str, now: Timestamp) -> Result<()> {
    let mut game = Game::open(home, name)?;
    let schedule = Schedule::parse(Some(text), &Config::read(home)?)?;
    game.set_schedule(schedule, now)
}

fn change_player(
    home: &Home,
    target: &GameAndOptionalReason,
    commander: &str,
    address: &str,
    now: Timestamp,
) -> Result<()> {
    let mut game = Game::open(home, &target.game)?;
    let commander = game.state().commander(commander)?.id;
    let default_schedule = Schedule::parse(None, &Config::read(home)?)?;
    game.seat(
        commander,
        address,
        default_schedule,
        target.reason.as_deref(),
        now,
    )
}
