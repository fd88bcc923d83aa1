//! `galloper replay`: writes a game as one web page that can be stepped through.

use std::path::PathBuf;

use super::lookup::game_or_file;
use super::output::write_from_record;
use crate::error::Result;
use crate::game::Record;
use crate::store::Home;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper replay ford --out ford.html")]
pub struct Args {
    #[arg(value_name = "GAME|FILE")]
    game: String,
    /// The page to write; - is standard output [default: GAME-replay.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(home: Result<Home>, args: Args) -> Result<()> {
    let record = Record::at(game_or_file(home, &args.game)?)?;
    let table = &record.state.table;
    let out = args
        .out
        .unwrap_or_else(|| default_file(&table.start().game));
    let page = crate::export::replay(&record.state)?;
    let advice = if table.is_over() {
        "Open it in a browser."
    } else {
        "The game is not over, so keep it from the players."
    };
    write_from_record(&record, &out, &page, advice)
}

/// The name may come from a stranger's log, so only its harmless characters are used.
fn default_file(game: &str) -> PathBuf {
    let name: String = game
        .chars()
        .filter(|&c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
        .collect();
    format!("{name}-replay.html").into()
}
