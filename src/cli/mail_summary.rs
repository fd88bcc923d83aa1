//! Prints what `tick` or `receive` has done with the mail.

use serde_json::{Value, json};

use super::output::{print_json, print_line, print_paragraph};
use crate::error::{Error, Result};
use crate::text::count;
use crate::tick::TickSummary;

#[derive(clap::Args)]
pub struct SummaryOptions {
    /// Print only errors, as cron wants
    #[arg(long, short, conflicts_with = "json")]
    quiet: bool,
    #[arg(long)]
    json: bool,
}

/// Fails, after printing, if anything went wrong with the mail.
pub fn print(tally: TickSummary, options: &SummaryOptions) -> Result<()> {
    if options.json {
        print_json(&to_json(&tally))?;
    } else if !options.quiet {
        print_text(&tally)?;
    }
    fail_if_any(tally.troubles)
}

fn to_json(tally: &TickSummary) -> Value {
    let games: Vec<_> = tally.resolved.iter().map(|(game, _)| game).collect();
    let causes: Vec<_> = tally
        .troubles
        .iter()
        .map(|trouble| &trouble.cause)
        .collect();
    json!({
        "read": tally.read,
        "held": tally.held,
        "sent": tally.sent,
        "resolved": games,
        "troubles": causes,
    })
}

fn print_text(tally: &TickSummary) -> Result<()> {
    for (game, headline) in &tally.resolved {
        print_paragraph(format!("{game}: {headline}"))?;
    }
    print_line(format_args!(
        "Read {}, held {}, resolved {}, sent {}.",
        count(tally.read, "mail"),
        tally.held,
        count(tally.resolved.len(), "round"),
        count(tally.sent, "mail")
    ))
}

/// Joins the errors into one, which prints as they would one after another.
fn fail_if_any(mut errors: Vec<Error>) -> Result<()> {
    let Some(last) = errors.pop() else {
        return Ok(());
    };
    let mut cause = String::new();
    for error in errors {
        cause.push_str(&format!("{error}\nerror: "));
    }
    cause.push_str(&last.cause);
    Err(Error::new(cause, last.remedy))
}
