//! The `galloper umpire` commands that deal with the battle itself: previews, rulings, narration
//! and rollbacks.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::output::{print, print_line, print_paragraph, write_file};
use crate::error::{Error, Result};
use crate::game::{Format, Game, Record, Request, render};
use crate::history::Ruling;
use crate::store::Home;
use crate::text::listed;

/// The game, and why.
#[derive(clap::Args)]
pub struct GameAndReason {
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
        after_help = "Example:\n  galloper umpire move ford hussars --to K4 --facing south \
            --reason \"I misread the order\""
    )]
    Move {
        #[command(flatten)]
        target: GameAndReason,
        unit: String,
        /// A square, inches such as 24,18, or a name on the map
        #[arg(
            long,
            visible_alias = "at",
            value_name = "PLACE",
            required_unless_present_any = ["facing", "formation"]
        )]
        to: Option<String>,
        /// Degrees, or a word such as south-east
        #[arg(long)]
        facing: Option<String>,
        #[arg(long)]
        formation: Option<String>,
    },
    /// Take figures, hits or DPs from a unit
    #[command(
        after_help = "Example:\n  galloper umpire damage ford hussars 2 --reason \"A bridge gave \
            way\""
    )]
    Damage {
        #[command(flatten)]
        target: GameAndReason,
        unit: String,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        losses: u32,
    },
    /// Give a unit back its losses and stragglers, or bring it back into play
    #[command(
        after_help = "Example:\n  galloper umpire restore ford hussars --reason \"I misread the \
            dice\""
    )]
    Restore {
        #[command(flatten)]
        target: GameAndReason,
        unit: String,
        /// [default: all]
        losses: Option<u32>,
    },
    /// Add a unit
    #[command(
        after_help = "Example:\n  galloper umpire add ford uhlans --side prussia --kind cavalry \
            --at K1 --with bases=4 --reason \"They rode to the guns\""
    )]
    Add {
        #[command(flatten)]
        target: GameAndReason,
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
    #[command(
        after_help = "Example:\n  galloper umpire remove ford hussars --reason \"Recalled by the \
            corps\""
    )]
    Remove {
        #[command(flatten)]
        target: GameAndReason,
        unit: String,
    },
    /// Tell the players something, now and in their next report
    #[command(
        after_help = "Example:\n  galloper umpire narrate ford \"It begins to rain.\" --to france"
    )]
    Narrate {
        game: String,
        text: String,
        /// A side or commander; repeat it for more [default: all]
        #[arg(long, value_name = "SIDE")]
        to: Vec<String>,
    },
    /// Take a turn back, to play it again with the same orders and dice
    #[command(
        after_help = "Example:\n  galloper umpire rollback ford --reason \"The hussars were \
            misplaced\"\n  galloper umpire move ...\n  galloper resolve ford"
    )]
    Rollback {
        #[command(flatten)]
        target: GameAndReason,
        /// The first turn to take back [default: the latest]
        #[arg(long, value_name = "N")]
        turn: Option<u32>,
        /// Call for orders again, with new dice
        #[arg(long)]
        reopen: bool,
    },
    /// End the battle now
    #[command(
        after_help = "Example:\n  galloper umpire end ford --winner draw --reason \"Agreed by \
            both\""
    )]
    End {
        #[command(flatten)]
        target: GameAndReason,
        /// [default: the side that is ahead]
        #[arg(long, value_name = "SIDE|draw")]
        winner: Option<String>,
    },
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    let now = Timestamp::now();
    match command {
        Command::Preview { game, out } => preview(home, &game, out.as_deref(), now),
        Command::Narrate { game, text, to } => narrate(home, &game, &text, &to, now),
        Command::Rollback {
            target,
            turn,
            reopen,
        } => {
            let mut game = Game::open(home, &target.game)?;
            game.roll_back(turn, reopen, &target.reason, now)?;
            confirm_rollback(&game, &target.game)
        }
        Command::Move {
            target,
            unit,
            to,
            facing,
            formation,
        } => make(
            home,
            &target,
            &Request::Move {
                unit,
                to,
                facing,
                formation,
            },
        ),
        Command::Damage {
            target,
            unit,
            losses,
        } => make(home, &target, &Request::Damage { unit, losses }),
        Command::Restore {
            target,
            unit,
            losses,
        } => make(home, &target, &Request::Restore { unit, losses }),
        Command::Add {
            target,
            unit,
            side,
            kind,
            at,
            name,
            more,
        } => {
            let named = unit_keys(unit, side, kind, name);
            make(home, &target, &Request::Add { at, named, more })
        }
        Command::Remove { target, unit } => make(home, &target, &Request::Remove { unit }),
        Command::End { target, winner } => make(
            home,
            &target,
            &Request::End {
                winner,
                losses: Vec::new(),
            },
        ),
    }
}

fn preview(home: &Home, name: &str, out: Option<&Path>, now: Timestamp) -> Result<()> {
    let view = Record::read(home, name)?.preview(now)?;
    let format = out.and_then(Format::of_file).unwrap_or(Format::Text);
    let bytes = render(&view, format)?;
    match out {
        Some(file) => write_file(file, bytes),
        None => print(bytes),
    }
}

fn narrate(home: &Home, name: &str, text: &str, to: &[String], now: Timestamp) -> Result<()> {
    let mut game = Game::open(home, name)?;
    let ruling = game.narrate(to, text, now)?;
    confirm(&game, &ruling)
}

/// The keys of a scenario's unit that `add` has arguments for, with their values.
fn unit_keys(
    id: String,
    side: String,
    kind: String,
    name: Option<String>,
) -> Vec<(String, String)> {
    let mut keys = vec![
        ("id".to_owned(), id),
        ("side".to_owned(), side),
        ("kind".to_owned(), kind),
    ];
    if let Some(name) = name {
        keys.push(("name".to_owned(), name));
    }
    keys
}

/// Makes a ruling, and says what came of it.
pub fn make(home: &Home, target: &GameAndReason, request: &Request) -> Result<()> {
    let mut game = Game::open(home, &target.game)?;
    let before = game.state().battle().clone();
    let act = request.act(game.state())?;
    let reason = request.reason(game.state(), &target.reason)?;
    let ruling = game.rule(act, &reason, Timestamp::now())?;
    if let Request::End { losses, .. } = request {
        if !losses.is_empty() {
            print_paragraph(ruling.words(&before))?;
        }
        let title = &before.settings.title;
        let headline = game.record().headline();
        print_paragraph(format!(
            "{title}: {headline} `galloper umpire rollback` takes that back."
        ))?;
    }
    confirm(&game, &ruling)
}

fn confirm(game: &Game, ruling: &Ruling) -> Result<()> {
    let told = ruling
        .told
        .iter()
        .map(|&commander| game.state().table.name_of(commander));
    print_line(format_args!(
        "Done, and announced to {}.",
        listed(told, "and")
    ))?;
    write_reports(game)
}

fn confirm_rollback(game: &Game, name: &str) -> Result<()> {
    let round = game.state().table.in_hand();
    if game.state().open_round()?.is_locked {
        print_line(format_args!(
            "The game is back before {round}. Make your rulings; then `galloper resolve {name}` \
             plays it with the same dice."
        ))?;
    } else {
        print_line(format_args!(
            "Orders for {round} are open again, with new dice."
        ))?;
    }
    write_reports(game)
}

fn write_reports(game: &Game) -> Result<()> {
    let folder = game.record().write_reports().map_err(|error| {
        Error::new(
            error.cause,
            "The ruling is made and safe. `galloper report` makes the reports again.",
        )
    })?;
    let has_mail_to_send = game.state().unsent().next().is_some();
    let reminder = if has_mail_to_send {
        " The next `galloper tick` sends the mail."
    } else {
        ""
    };
    print_line(format_args!(
        "The reports are in {}.{reminder}",
        folder.display()
    ))
}
