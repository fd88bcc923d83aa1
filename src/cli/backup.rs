//! `galloper backup`: writes every game, with its secrets and mail, to one zip file.

use std::path::PathBuf;

use jiff::Timestamp;

use super::output::{print_line, print_paragraph};
use crate::error::Result;
use crate::store::Home;
use crate::text::count;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  galloper backup games.zip\n  galloper restore games.zip     (on the \
        other machine)"
)]
pub struct Args {
    /// The zip file to write [default: galloper-DATE.zip]
    file: Option<PathBuf>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let file = args
        .file
        .unwrap_or_else(|| format!("galloper-{}.zip", Timestamp::now().strftime("%F")).into());
    let games = crate::export::back_up(home, &file)?;
    print_line(format_args!(
        "Wrote {}, with {}.",
        file.display(),
        count(games.len(), "game")
    ))?;
    print_paragraph(
        "It holds the dice secrets and everyone's orders, so keep it from the players. \
         `galloper restore` unpacks it.",
    )
}
