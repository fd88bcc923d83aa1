use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::json;

use super::{print, say, say_json};
use crate::error::{Error, Result};
use crate::game::{Game, Hand, Reading, Record, draft, numbered};
use crate::orders::MAX_MEGABYTES;
use crate::report::{ReadBack, in_hand};
use crate::store::{Home, read_text};

use crate::text::{count, listed};

#[derive(clap::Args)]
#[command(
    after_help = "An order file has one order to a line:\n  fus1: march to the ford; face south\n  guns: unlimber\n\nExamples:\n  galloper check ford --as prussia prussia.orders\n  galloper submit ford --as prussia prussia.orders"
)]
pub struct Args {
    pub game: String,
    /// Whose orders they are
    #[arg(long = "as", value_name = "SIDE")]
    pub commander: String,
    /// The orders; - is standard input
    pub file: PathBuf,
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper suggest ford --as prussia > prussia.orders")]
pub struct Suggest {
    game: String,
    #[arg(long = "as", value_name = "SIDE")]
    commander: String,
}

pub fn suggest(home: &Home, args: Suggest) -> Result<()> {
    let state = Record::read(home, &args.game)?.state;
    state.open_round()?;
    let view = state.view(Some(state.commander(&args.commander)?.id));
    let draft = Some(draft(&view)?).filter(|draft| !draft.is_empty());
    print(format!(
        "# The deputy's draft for {}. Change what you like, and submit it.\n{}",
        in_hand(&view),
        draft.as_deref().unwrap_or("ready\n")
    ))
}

pub fn check(home: &Home, args: Args) -> Result<()> {
    let (text, record) = (read_text(&args.file, MAX_MEGABYTES)?, Record::read(home, &args.game)?);
    answer(&args, &record.check(record.state.commander(&args.commander)?.id, &numbered(&text))?, "Nothing was stored.")
}

pub fn submit(home: &Home, args: Args, hand: Hand) -> Result<()> {
    let text = read_text(&args.file, MAX_MEGABYTES)?;
    let mut game = Game::open(home, &args.game)?;
    let commander = game.state().commander(&args.commander)?.id;
    let reading = game.submit(commander, &numbered(&text), hand, Timestamp::now())?;
    let state = game.release().state;
    let missing = state.open_round()?.missing();
    let next = match &missing[..] {
        [] => format!("Everyone is in: `galloper resolve {}` runs the turn.", args.game),
        _ => format!("Not yet in: {}.", listed(&missing, "and")),
    };
    answer(
        &args,
        &reading,
        &format!("Stored orders for {}. {next}\nReceipt {}", count(reading.sheet.orders.len(), "unit"), state.receipt),
    )
}

fn answer(args: &Args, read: &Reading, closing: &str) -> Result<()> {
    let sheet = &read.sheet;
    let file = if args.file.as_os_str() == "-" { "standard input".to_owned() } else { args.file.display().to_string() };
    if read.is_blank() {
        return Err(Error::new(
            format!("{file} holds no orders"),
            "Write one order to a line, or \"ready\" to keep the standing orders.",
        ));
    }
    let reading = ReadBack { source: Some(file.clone()), ..read.read_back()? };
    if args.json {
        let units = reading.units.iter().map(
            |unit| json!({ "id": unit.id, "order": unit.order, "forecast": unit.lines, "warnings": unit.cautions().collect::<Vec<_>>() }),
        );
        let faults = sheet.faults.iter().map(
            |fault| json!({ "line": fault.line, "column": fault.column, "cause": fault.cause, "remedy": fault.remedy }),
        );
        say_json(
            &json!({ "units": units.collect::<Vec<_>>(), "unread": faults.collect::<Vec<_>>(), "signal": sheet.signal }),
        )?;
    } else {
        print(reading.text()?)?;
        say(format_args!("\n{closing}"))?;
    }
    match &sheet.faults[..] {
        [] => Ok(()),
        faults => Err(Error::new(
            format!(
                "{} of {file} could not be read, starting at line {}: {}",
                count(faults.len(), "line"),
                faults[0].line,
                faults[0].cause
            ),
            "Send all the lines of each such unit again, mended, or \"ready\" to go on without them.",
        )),
    }
}
