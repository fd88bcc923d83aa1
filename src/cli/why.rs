//! `galloper why`: explains what happened to one unit, with the orders, dice and clauses.

use super::lookup::game_or_file;
use super::output::print;
use crate::audit;
use crate::error::Result;
use crate::game::Record;
use crate::store::Home;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper why ford hussars --turn 3")]
pub struct Args {
    #[arg(value_name = "GAME|FILE")]
    game: String,
    unit: String,
    /// [default: every turn]
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
}

pub fn run(home: Result<Home>, args: Args) -> Result<()> {
    let record = Record::at(game_or_file(home, &args.game)?)?;
    print(audit::why(&record.state, &args.unit, args.turn)?)
}
