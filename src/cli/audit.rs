//! `galloper audit`: verifies a game or an export, and gives the verdict as its exit code too.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Value, json};

use super::lookup::game_or_file;
use super::output::{print_json, print_line};
use crate::audit::{self, Reader, Verdict};
use crate::error::Result;
use crate::store::Home;

/// The exit code of an audit that found no fault, but could not check everything.
const NOT_ALL_CHECKED: u8 = 3;

#[derive(clap::Args)]
#[command(
    after_help = "The exit code is 0 if all is verified, 1 for a fault, and 3 if something could \
        not be checked.\n\nExample:\n  galloper audit ford.jsonl --mail ~/Saved/ford"
)]
pub struct Args {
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

pub fn run(home: Result<Home>, args: Args) -> Result<ExitCode> {
    let dir = game_or_file(home, &args.game)?;
    let verdict = match audit::examine(&dir, &args.receipts, &args.mail) {
        Ok(verdict) => verdict,
        Err(error) => {
            if args.json {
                print_json(&json!({ "ok": false, "verified": false, "fault": error.cause }))?;
            }
            return Err(error);
        }
    };
    if args.json {
        print_json(&to_json(&verdict))?;
    } else {
        print_line(verdict.words(Reader::Terminal))?;
    }
    if verdict.is_whole() {
        Ok(ExitCode::SUCCESS)
    } else {
        Ok(ExitCode::from(NOT_ALL_CHECKED))
    }
}

fn to_json(verdict: &Verdict) -> Value {
    let mut object = json!(verdict.findings);
    object["ok"] = json!(true);
    object["verified"] = json!(verdict.is_whole());
    object["vouched_to_line"] = json!(verdict.vouched.iter().max());
    object["read_backs"] = json!(verdict.read_backs);
    object["torn"] = json!(verdict.is_torn);
    object["needs_release"] = json!(verdict.needs_release);
    object
}
