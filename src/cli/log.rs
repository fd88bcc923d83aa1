//! `galloper log`: lists a game's history, a line to an entry or event.

use serde_json::json;

use super::lookup::game_or_file;
use super::output::{print, print_json};
use crate::audit::{self, Filter, KINDS, LogRow};
use crate::error::Result;
use crate::game::Record;
use crate::store::Home;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper log ford --turn 3 --unit hussars --kind fire,melee")]
pub struct Args {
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

pub fn run(home: Result<Home>, args: Args) -> Result<()> {
    let record = Record::at(game_or_file(home, &args.game)?)?;
    let filter = Filter {
        turn: args.turn,
        unit: args.unit,
        kinds: args.kinds,
    };
    let rows = audit::listing(&record, &filter)?;
    if args.json {
        print_json(&json!(rows))
    } else {
        print(to_text(&rows))
    }
}

fn to_text(rows: &[LogRow]) -> String {
    if rows.is_empty() {
        return "Nothing in the log matches.\n".to_owned();
    }
    let mut text = "Line Turn  Kind\n".to_owned();
    for row in rows {
        let void = if row.void { "(void) " } else { "" };
        text.push_str(&format!(
            "{:>4} {:>4}  {:<9} {void}{}\n",
            row.line, row.turn, row.kind, row.text
        ));
    }
    text
}
