//! `galloper demo`: plays a whole battle by mail in a folder of its own, and says what to look at.

use std::path::PathBuf;

use super::output::print_line;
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
    let folder = match args.out {
        Some(folder) => folder,
        None => temporary_folder()?,
    };
    let reports = tick::demo(&args.scenario, &folder, &|headline| {
        print_line(format_args!("{}\n", wrapped("", headline)))
    })?;
    let things_to_open = [
        (
            "Open this in a browser to see how it ended",
            reports.join("umpire.html"),
        ),
        ("Or step through it all", folder.join("replay.html")),
        (
            "The players' mail opens in a mail client",
            folder.join("outbox"),
        ),
    ];
    for (description, path) in things_to_open {
        print_line(format_args!("{description}:\n  {}", path.display()))?;
    }
    Ok(())
}

/// It is kept after the command ends, for the user to look in.
fn temporary_folder() -> Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix("galloper-demo-")
        .tempdir()
        .at("write in", &std::env::temp_dir())?;
    Ok(folder.keep())
}
