use std::path::PathBuf;

use jiff::Timestamp;

use super::{print, say};
use crate::error::{Error, Result};
use crate::game::{Format, Game, Record, Request, render};
use crate::history::Ruling;
use crate::store::Home;
use crate::text::listed;

/// The game, and why.
#[derive(clap::Args)]
pub struct Grounds {
    pub game: String,
    /// Why; the players are told, and the log keeps it
    #[arg(long)]
    pub reason: String,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play the open turn with trial dice, and store nothing
    #[command(after_help = "Example:\n  galloper umpire preview ford --out trial.html")]
    Preview {
        game: String,
        /// Write the report to this .html, .png, .svg or .txt file
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Put a unit somewhere else, turn it, or change its formation
    #[command(
        after_help = "Example:\n  galloper umpire move ford hussars --to K4 --facing south --reason \"I misread the order\""
    )]
    Move {
        #[command(flatten)]
        grounds: Grounds,
        unit: String,
        /// A square, inches such as 24,18, or a name on the map
        #[arg(long, visible_alias = "at", value_name = "PLACE", required_unless_present_any = ["facing", "formation"])]
        to: Option<String>,
        /// Degrees, or a word such as south-east
        #[arg(long)]
        facing: Option<String>,
        #[arg(long)]
        formation: Option<String>,
    },
    /// Take figures, hits or DPs from a unit
    #[command(after_help = "Example:\n  galloper umpire damage ford hussars 2 --reason \"A bridge gave way\"")]
    Damage {
        #[command(flatten)]
        grounds: Grounds,
        unit: String,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        losses: u32,
    },
    /// Give a unit back its losses and stragglers, or bring it back into play
    #[command(after_help = "Example:\n  galloper umpire restore ford hussars --reason \"I misread the dice\"")]
    Restore {
        #[command(flatten)]
        grounds: Grounds,
        unit: String,
        /// [default: all]
        losses: Option<u32>,
    },
    /// Add a unit
    #[command(
        after_help = "Example:\n  galloper umpire add ford uhlans --side prussia --kind cavalry --at K1 --with bases=4 --reason \"They rode to the guns\""
    )]
    Add {
        #[command(flatten)]
        grounds: Grounds,
        /// Its id
        unit: String,
        #[arg(long)]
        side: String,
        #[arg(long, default_value = "infantry")]
        kind: String,
        #[arg(long, value_name = "PLACE")]
        at: String,
        #[arg(long)]
        name: Option<String>,
        /// Any other key of a scenario's unit, such as bases=4, commander=kameke or arrives=6
        #[arg(long = "with", value_name = "KEY=VALUE")]
        more: Vec<String>,
    },
    /// Take a unit off the table, with no points to the enemy
    #[command(after_help = "Example:\n  galloper umpire remove ford hussars --reason \"Recalled by the corps\"")]
    Remove {
        #[command(flatten)]
        grounds: Grounds,
        unit: String,
    },
    /// Tell the players something, now and in their next report
    #[command(after_help = "Example:\n  galloper umpire narrate ford \"It begins to rain.\" --to france")]
    Narrate {
        game: String,
        text: String,
        /// A side or commander; repeat it for more [default: all]
        #[arg(long, value_name = "SIDE")]
        to: Vec<String>,
    },
    /// Take a turn back, to play it again with the same orders and dice
    #[command(
        after_help = "Example:\n  galloper umpire rollback ford --reason \"The hussars were misplaced\"\n  galloper umpire move ...\n  galloper resolve ford"
    )]
    Rollback {
        #[command(flatten)]
        grounds: Grounds,
        /// The first turn to take back [default: the latest]
        #[arg(long, value_name = "N")]
        turn: Option<u32>,
        /// Call for orders again, with new dice
        #[arg(long)]
        reopen: bool,
    },
    /// End the battle now
    #[command(after_help = "Example:\n  galloper umpire end ford --winner draw --reason \"Agreed by both\"")]
    End {
        #[command(flatten)]
        grounds: Grounds,
        /// [default: the side that is ahead]
        #[arg(long, value_name = "SIDE|draw")]
        winner: Option<String>,
    },
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    let now = Timestamp::now();
    let (grounds, request) = match command {
        Command::Preview { game, out } => {
            let view = Record::read(home, &game)?.preview(now)?;
            let bytes = render(&view, out.as_deref().and_then(Format::of_file).unwrap_or(Format::Text))?;
            return out.map_or_else(|| print(&bytes), |out| super::write_out(&out, &bytes));
        }
        Command::Narrate { game, text, to } => {
            let mut game = Game::open(home, &game)?;
            let ruling = game.narrate(&to, &text, now)?;
            return done(&game, Some(&ruling));
        }
        Command::Rollback { grounds, turn, reopen } => {
            let mut game = Game::open(home, &grounds.game)?;
            game.roll_back(turn, reopen, &grounds.reason, now)?;
            let (what, name) = (game.state().table.in_hand(), &grounds.game);
            match game.state().open_round()?.is_locked {
                false => say(format_args!("Orders for {what} are open again, with new dice."))?,
                true => say(format_args!(
                    "The game is back before {what}. Make your rulings; then `galloper resolve {name}` plays it with the same dice."
                ))?,
            }
            return done(&game, None);
        }
        Command::Move { grounds, unit, to, facing, formation } => {
            (grounds, Request::Move { unit, to, facing, formation })
        }
        Command::Damage { grounds, unit, losses } => (grounds, Request::Damage { unit, losses }),
        Command::Restore { grounds, unit, losses } => (grounds, Request::Restore { unit, losses }),
        Command::Add { grounds, unit, side, kind, at, name, more } => {
            let named = [("id", Some(unit)), ("side", Some(side)), ("kind", Some(kind)), ("name", name)];
            let named = named.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
            (grounds, Request::Add { at, named, more })
        }
        Command::Remove { grounds, unit } => (grounds, Request::Remove { unit }),
        Command::End { grounds, winner } => (grounds, Request::End { winner, losses: Vec::new() }),
    };
    make(home, &grounds, &request)
}

pub fn make(home: &Home, grounds: &Grounds, request: &Request) -> Result<()> {
    let mut game = Game::open(home, &grounds.game)?;
    let before = game.state().battle().clone();
    let ruling =
        game.rule(request.act(&game.state())?, &request.reason(&game.state(), &grounds.reason)?, Timestamp::now())?;
    if let Request::End { losses, .. } = request {
        if !losses.is_empty() {
            say(crate::report::wrapped("", ruling.words(&before)))?;
        }
        say(crate::report::wrapped(
            "",
            format!(
                "{}: {} `galloper umpire rollback` takes that back.",
                before.settings.title,
                game.record().headline()
            ),
        ))?;
    }
    done(&game, Some(&ruling))
}

fn done(game: &Game, ruling: Option<&Ruling>) -> Result<()> {
    if let Some(ruling) = ruling {
        say(format_args!(
            "Done, and announced to {}.",
            listed(ruling.told.iter().map(|&id| game.state().table.name_of(id)), "and")
        ))?;
    }
    let folder = game.record().write_reports().map_err(|error| {
        Error::new(error.cause, "The ruling is made and safe. `galloper report` makes the reports again.")
    })?;
    let mail = if game.state().unsent().next().is_some() { " The next `galloper tick` sends the mail." } else { "" };
    say(format_args!("The reports are in {}.{mail}", folder.display()))
}
