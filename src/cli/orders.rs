//! `galloper check` and `galloper submit`: both read a file of orders back to its commander, and
//! `submit` stores the lines that are good.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::output::{print, print_json, print_line};
use crate::error::{Error, Fault, Result};
use crate::game::{EnteredBy, Game, Reading, Record, numbered};
use crate::orders::{MAX_MEGABYTES, Sheet};
use crate::report::ReadBack;
use crate::store::{Home, read_text};
use crate::text::{count, listed};

#[derive(clap::Args)]
#[command(
    after_help = "An order file has one order to a line:\n  fus1: march to the ford; face \
        south\n  guns: unlimber\n\nExamples:\n  galloper check ford --as prussia \
        prussia.orders\n  galloper submit ford --as prussia prussia.orders"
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

pub fn check(home: &Home, args: Args) -> Result<()> {
    let text = read_text(&args.file, MAX_MEGABYTES)?;
    let record = Record::read(home, &args.game)?;
    let commander = record.state.commander(&args.commander)?.id;
    let reading = record.check(commander, &numbered(&text))?;
    let closing = if reading.sheet.offers.has_open() {
        "Nothing was stored. Copy an offer's words into the file, or submit it and then send \"yes\"."
    } else {
        "Nothing was stored."
    };
    print_read_back(&args, &reading, closing)
}

pub fn submit(home: &Home, args: Args, hand: EnteredBy) -> Result<()> {
    let text = read_text(&args.file, MAX_MEGABYTES)?;
    let mut game = Game::open(home, &args.game)?;
    let commander = game.state().commander(&args.commander)?.id;
    let reading = game.submit(commander, &numbered(&text), hand, Timestamp::now())?;
    let state = game.release().state;

    let missing = state.open_round()?.missing();
    // This may be handed to the player, who under fog is not told which enemies are in.
    let next = if state.table.is_fogged() {
        format!(
            "`galloper status {}` tells the umpire who is in.",
            args.game
        )
    } else if missing.is_empty() {
        format!(
            "Everyone is in: `galloper resolve {}` runs the turn.",
            args.game
        )
    } else {
        format!("Not yet in: {}.", listed(&missing, "and"))
    };
    let units = count(reading.sheet.orders.len(), "unit");
    let closing = format!(
        "Stored orders for {units}. {next}\nReceipt {}",
        state.receipt
    );
    print_read_back(&args, &reading, &closing)?;
    if reading.is_blank() {
        return Err(no_orders(&file_name(&args.file)));
    }
    Ok(())
}

/// Fails, after printing, if any line could not be read.
fn print_read_back(args: &Args, reading: &Reading, closing: &str) -> Result<()> {
    let file = file_name(&args.file);
    if reading.is_blank() && reading.sheet.passed_over.is_empty() {
        return Err(no_orders(&file));
    }
    let read_back = ReadBack {
        source: Some(file.clone()),
        ..reading.read_back()?
    };
    if args.json {
        print_json(&to_json(&read_back, &reading.sheet))?;
    } else {
        print(read_back.text()?)?;
        print_line(format_args!("\n{closing}"))?;
    }
    fail_if_any(&reading.sheet.faults, &file)
}

fn no_orders(file: &str) -> Error {
    Error::new(
        format!("{file} holds no orders"),
        "Write one order to a line, or \"ready\" to keep the standing orders.",
    )
}

fn file_name(file: &Path) -> String {
    if file.as_os_str() == "-" {
        "standard input".to_owned()
    } else {
        file.display().to_string()
    }
}

fn to_json(read_back: &ReadBack, sheet: &Sheet) -> Value {
    let mut units = Vec::new();
    for unit in &read_back.units {
        let warnings: Vec<_> = unit.cautions().collect();
        units.push(json!({
            "id": unit.id,
            "order": unit.order,
            "forecast": unit.lines,
            "warnings": warnings,
        }));
    }
    let mut unread = Vec::new();
    for fault in &sheet.faults {
        unread.push(json!({
            "line": fault.line,
            "column": fault.column,
            "cause": fault.cause,
            "remedy": fault.remedy,
            "offers": fault.offers.iter().map(|offer| &offer.words).collect::<Vec<_>>(),
            "offer_numbers": fault.offers.iter().map(|offer| offer.number).collect::<Vec<_>>(),
        }));
    }
    json!({ "units": units, "unread": unread, "passed_over": sheet.passed_over, "notes": sheet.notes, "signal": sheet.signal, "sleeps": sheet.alarm.is_some(), "bodies": read_back.bodies })
}

fn fail_if_any(faults: &[Fault], file: &str) -> Result<()> {
    let Some(first) = faults.first() else {
        return Ok(());
    };
    let lines = count(faults.len(), "line");
    Err(Error::new(
        format!(
            "{lines} of {file} could not be read, starting at line {}: {}",
            first.line, first.cause
        ),
        if faults.iter().any(|fault| !fault.offers.is_empty()) {
            "Take an offer with \"yes\" and its number, send the unit's lines again, mended, or send \"ready\" to go on without them."
        } else {
            "Send all the lines of each such unit again, mended, or \"ready\" to go on without them."
        },
    ))
}
