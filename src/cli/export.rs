//! `galloper export`: writes a game as one file that anyone can audit.

use std::path::PathBuf;

use super::output::write_from_record;
use crate::error::{Error, Result};
use crate::game::Record;
use crate::store::Home;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper export ford --out ford.jsonl")]
pub struct Args {
    game: String,
    /// The file to write; - is standard output [default: GAME.jsonl]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Export a game that is not over, with every side's orders and positions
    #[arg(long)]
    umpire: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let record = Record::read(home, &args.game)?;
    if !record.state.table.is_over() && !args.umpire {
        let cause = format!(
            "{} is not over, and an export shows every side's orders and positions",
            args.game
        );
        return Err(Error::new(
            cause,
            "Add --umpire if it is for your own eyes.",
        ));
    }
    let out = args
        .out
        .unwrap_or_else(|| format!("{}.jsonl", args.game).into());
    let text = record.export(record.commits.len())?;
    let advice = format!(
        "`galloper audit {}` checks it on any machine.",
        out.display()
    );
    write_from_record(&record, &out, &text, &advice)
}
