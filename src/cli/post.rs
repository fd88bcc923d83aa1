use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::json;

use super::{say, say_json};
use crate::error::{Error, Result};
use crate::report::wrapped;
use crate::store::Home;
use crate::text::count;
use crate::tick::{Office, Tally};

#[derive(clap::Args)]
pub struct Telling {
    /// Print only errors, as cron wants
    #[arg(long, short, conflicts_with = "json")]
    quiet: bool,
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper receive ~/Downloads/orders.eml")]
pub struct Receive {
    /// An .eml file, an mbox, a Maildir or a folder of .eml files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    telling: Telling,
}

pub fn tick(home: &Home, telling: &Telling) -> Result<()> {
    tell(Office::open(home, &Timestamp::now)?.tick()?, telling)
}

pub fn receive(home: &Home, args: &Receive) -> Result<()> {
    let tally = Office::open(home, &Timestamp::now)?.receive(&args.paths)?;
    // A mail server would bounce a mail that is safely stored if some other game's trouble made this fail.
    let troubles = tally.troubles.into_iter().filter(|trouble| tally.unstored.contains(trouble)).collect();
    tell(Tally { troubles, ..tally }, &args.telling)
}

fn tell(tally: Tally, telling: &Telling) -> Result<()> {
    let Tally { read, held, sent, resolved, mut troubles, .. } = tally;
    if telling.json {
        let (games, causes): (Vec<_>, Vec<_>) =
            (resolved.iter().map(|(game, _)| game).collect(), troubles.iter().map(|trouble| &trouble.cause).collect());
        say_json(&json!({ "read": read, "held": held, "sent": sent, "resolved": games, "troubles": causes }))?;
    } else if !telling.quiet {
        resolved.iter().try_for_each(|(game, headline)| say(wrapped("", format!("{game}: {headline}"))))?;
        say(format_args!(
            "Read {}, held {held}, resolved {}, sent {}.",
            count(read, "mail"),
            count(resolved.len(), "round"),
            count(sent, "mail")
        ))?;
    }
    let Some(last) = troubles.pop() else { return Ok(()) };
    Err(Error::new(
        troubles.iter().map(|trouble| format!("{trouble}\nerror: ")).collect::<String>() + &last.cause,
        last.remedy,
    ))
}
