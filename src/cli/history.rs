use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::{print, say, say_json};
use crate::audit::{self, Filter, KINDS, Verdict};
use crate::error::{Error, Result};
use crate::game::{self, Record};
use crate::store::{GameDir, Home};

/// The exit code of an audit that found no fault, but could not check everything.
const NOT_ALL_CHECKED: u8 = 3;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper log ford --turn 3 --unit hussars --kind fire,melee")]
pub struct Log {
    #[arg(value_name = "GAME|FILE")]
    game: String,
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    #[arg(long)]
    unit: Option<String>,
    /// [default: all but post]
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = KINDS)]
    kinds: Vec<String>,
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper why ford hussars --turn 3")]
pub struct Why {
    #[arg(value_name = "GAME|FILE")]
    game: String,
    unit: String,
    /// [default: every turn]
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
}

#[derive(clap::Args)]
#[command(
    after_help = "The exit code is 0 if all is verified, 1 for a fault, and 3 if something could not be checked.\n\nExample:\n  galloper audit ford.jsonl --mail ~/Saved/ford"
)]
pub struct Audit {
    #[arg(value_name = "GAME|FILE")]
    game: String,
    /// A receipt from the foot of a report, which the log must contain; repeat it for more
    #[arg(long = "receipt", value_name = "HASH")]
    receipts: Vec<String>,
    /// Mail that a player was sent: a folder of .eml files, an mbox or a Maildir
    #[arg(long, value_name = "FOLDER")]
    mail: Vec<PathBuf>,
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper export ford --out ford.jsonl")]
pub struct Export {
    game: String,
    /// The file to write; - is standard output [default: GAME.jsonl]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Export a game that is not over, with every side's orders and positions
    #[arg(long)]
    umpire: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper replay ford --out ford.html")]
pub struct Replay {
    #[arg(value_name = "GAME|FILE")]
    game: String,
    /// The page to write; - is standard output [default: GAME-replay.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The game of that name, or else the log in that file. A file needs no home.
fn find(home: Result<Home>, name: &str) -> Result<GameDir> {
    let is_path = Path::new(name).is_file() || name.contains(['.', '/', '\\']);
    home.and_then(|home| home.game(name))
        .or_else(|error| if is_path { Ok(GameDir::lone(Path::new(name))) } else { Err(error) })
}

pub fn log(home: Result<Home>, args: Log) -> Result<()> {
    let filter = Filter { turn: args.turn, unit: args.unit, kinds: args.kinds };
    let rows = audit::listing(&Record::at(find(home, &args.game)?)?, &filter)?;
    if args.json {
        return say_json(&json!(rows));
    }
    let lines = rows.iter().map(|row| {
        format!(
            "{:>4} {:>4}  {:<9} {}{}\n",
            row.line,
            row.turn,
            row.kind,
            if row.void { "(void) " } else { "" },
            row.text
        )
    });
    print(if rows.is_empty() {
        "Nothing in the log matches.\n".to_owned()
    } else {
        "Line Turn  Kind\n".to_owned() + &lines.collect::<String>()
    })
}

pub fn why(home: Result<Home>, args: Why) -> Result<()> {
    print(audit::why(&Record::at(find(home, &args.game)?)?.state, &args.unit, args.turn)?)
}

pub fn audit(home: Result<Home>, args: Audit) -> Result<ExitCode> {
    let checked = audit::examine(&find(home, &args.game)?, &args.receipts, &args.mail);
    match &checked {
        Ok(verdict) if args.json => say_json(&facts(verdict))?,
        Ok(verdict) => say(verdict.words(audit::Reader::Terminal))?,
        Err(error) if args.json => say_json(&json!({ "ok": false, "verified": false, "fault": error.cause }))?,
        Err(_) => {}
    }
    Ok(if checked?.is_whole() { ExitCode::SUCCESS } else { ExitCode::from(NOT_ALL_CHECKED) })
}

fn facts(verdict: &Verdict) -> Value {
    let mut all = json!(verdict.findings);
    all["ok"] = json!(true);
    all["verified"] = json!(verdict.is_whole());
    all["vouched_to_line"] = json!(verdict.vouched.iter().max());
    all["read_backs"] = json!(verdict.read_backs);
    all["torn"] = json!(verdict.is_torn);
    all["needs_release"] = json!(verdict.needs_release);
    all
}

/// Writes a file that is made from `record`, and never over its log.
fn deliver(record: &Record, out: &Path, text: &str, advice: &str) -> Result<()> {
    if out == Path::new("-") {
        return print(text);
    }
    if out.canonicalize().is_ok_and(|out| record.dir.log().canonicalize().is_ok_and(|log| log == out)) {
        return Err(Error::new(format!("{} is a game's own log", out.display()), "Choose another name with --out."));
    }
    super::write_out(out, text)?;
    say(format_args!("Wrote {}. {advice}", out.display()))
}

pub fn export(home: &Home, args: Export) -> Result<()> {
    let record = Record::read(home, &args.game)?;
    if !record.state.table.is_over() && !args.umpire {
        let cause = format!("{} is not over, and an export shows every side's orders and positions", args.game);
        return Err(Error::new(cause, "Add --umpire if it is for your own eyes."));
    }
    let out = args.out.unwrap_or_else(|| format!("{}.jsonl", args.game).into());
    deliver(
        &record,
        &out,
        &record.export(record.commits.len())?,
        &format!("`galloper audit {}` checks it on any machine.", out.display()),
    )
}

pub fn replay(home: Result<Home>, args: Replay) -> Result<()> {
    let record = Record::at(find(home, &args.game)?)?;
    let name: String =
        record.state.table.start().game.chars().filter(|&c| c.is_ascii_alphanumeric() || "-_".contains(c)).collect();
    let advice = if record.state.table.is_over() {
        "Open it in a browser."
    } else {
        "The game is not over, so keep it from the players."
    };
    deliver(
        &record,
        &args.out.unwrap_or_else(|| format!("{name}-replay.html").into()),
        &crate::export::replay(&record.state)?,
        advice,
    )
}
