use std::path::PathBuf;

use super::say;
use crate::error::{AtPath, Result};
use crate::report::wrapped;
use crate::tick;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper demo spicheren --out battle")]
pub struct Args {
    /// A built-in scenario or campaign, or a file of either kind
    #[arg(default_value = "ford")]
    scenario: String,
    /// A new or empty folder to play in [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let temporary = || {
        Ok(tempfile::Builder::new().prefix("galloper-demo-").tempdir().at("write in", &std::env::temp_dir())?.keep())
    };
    let folder = args.out.map_or_else(temporary, Ok)?;
    let reports = tick::demo(&args.scenario, &folder, &|headline| say(format_args!("{}\n", wrapped("", headline))))?;
    say(format_args!("Open this in a browser to see how it ended:\n  {}", reports.join("umpire.html").display()))?;
    say(format_args!("Or step through it all:\n  {}", folder.join("replay.html").display()))?;
    say(format_args!("The players' mail opens in a mail client:\n  {}", folder.join("outbox").display()))
}
