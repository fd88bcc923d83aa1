//! `galloper suggest`: prints the deputy's orders for one commander, as a draft to edit.

use super::output::print;
use crate::error::Result;
use crate::game::{Record, draft};
use crate::report::in_hand;
use crate::store::Home;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper suggest ford --as prussia > prussia.orders")]
pub struct Args {
    game: String,
    #[arg(long = "as", value_name = "SIDE")]
    commander: String,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let state = Record::read(home, &args.game)?.state;
    // This fails, and says why, if the game is not taking orders.
    state.open_round()?;
    let commander = state.commander(&args.commander)?.id;
    let view = state.view(Some(commander));
    let draft = draft(&view)?;
    let orders = if draft.is_empty() { "ready\n" } else { &draft };
    let round = in_hand(&view);
    print(format!(
        "# The deputy's draft for {round}. Change what you like, and submit it.\n{orders}"
    ))
}
