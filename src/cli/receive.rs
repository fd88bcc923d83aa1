//! `galloper receive`: takes in mail from files, or from a mail server's pipe.

use std::path::PathBuf;

use jiff::Timestamp;

use super::mail_summary::{self, SummaryOptions};
use crate::error::Result;
use crate::store::Home;
use crate::tick::TickRunner;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper receive ~/Downloads/orders.eml")]
pub struct Args {
    /// An .eml file, an mbox, a Maildir or a folder of .eml files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    summary: SummaryOptions,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let mut tally = TickRunner::open(home, &Timestamp::now)?.receive(&args.paths)?;
    // If some other game's trouble made this fail, a mail server would bounce a mail that is safely
    // stored.
    tally
        .troubles
        .retain(|trouble| tally.unstored.contains(trouble));
    mail_summary::print(tally, &args.summary)
}
