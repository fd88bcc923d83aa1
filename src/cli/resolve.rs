//! `galloper resolve`: plays the open turn and writes its reports.

use jiff::Timestamp;

use super::output::print_line;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::report::wrapped;
use crate::store::Home;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper resolve ford --turn 3")]
pub struct Args {
    game: String,
    /// Resolve this turn and no other, so that it is safe to try again
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Go on without those who are not in; their standing orders carry on
    #[arg(long)]
    force: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let mut game = Game::open_to_resolve(home, &args.game)?;
    game.resolve(args.turn, args.force, Timestamp::now())?;
    let folder = game.record().write_reports().map_err(|error| {
        let remedy = format!(
            "The turn is resolved and safe. `galloper report {}` makes its reports again.",
            args.game
        );
        Error::new(error.cause, remedy)
    })?;
    let headline = wrapped("", game.record().headline());
    print_line(format_args!(
        "{headline}\nThe reports are in {}",
        folder.display()
    ))
}
