//! `galloper report`: makes any turn's report or map again, for one commander or the umpire.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::lookup::seat;
use super::output::{print, write_file};
use crate::error::{Error, Result};
use crate::game::{Format, Record, render, render_close_up};
use crate::store::Home;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  galloper report ford --as prussia --format html --out report.html"
)]
pub struct Args {
    game: String,
    /// Whose report [default: the umpire's]
    #[arg(long = "as", value_name = "SIDE")]
    commander: Option<String>,
    /// Which turn; 0 is the briefing [default: the latest]
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Which battle of a campaign, from 1 [default: the latest]
    #[arg(long, value_name = "N")]
    battle: Option<usize>,
    /// [default: as the name of --out suggests, or text]
    #[arg(long)]
    format: Option<Format>,
    /// Draw only the thick of the fighting, as a PNG or SVG
    #[arg(long)]
    close_up: bool,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let state = Record::read(home, &args.game)?.state_after(args.battle, args.turn)?;
    let view = state.view(seat(&state, args.commander.as_deref())?);
    let format_of_file = args.out.as_deref().and_then(Format::of_file);
    let format = args.format.or(format_of_file).unwrap_or(Format::Text);
    let bytes = if args.close_up {
        render_close_up(&view, format)?
    } else {
        render(&view, format)?
    };
    if let Some(out) = args.out {
        return write_file(&out, bytes);
    }
    if format == Format::Png && std::io::stdout().is_terminal() {
        return Err(Error::new(
            "a picture cannot be shown in the terminal",
            "Add --out map.png.",
        ));
    }
    print(bytes)
}
