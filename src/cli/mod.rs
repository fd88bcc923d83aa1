//! The command line: a file to a command, with no logic of its own.

mod backup;
mod campaign;
mod demo;
mod history;
mod new;
mod orders;
mod post;
mod report;
mod resolve;
mod rulings;
mod scenario;
mod serve;
mod setup;
mod show;
mod simulate;
mod status;
mod umpire;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Error, Result};
use crate::game::Hand;
use crate::history::State;
use crate::id::CommanderId;
use crate::store::Home;

/// An umpire for miniature wargames, played by email or by file.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  galloper demo     watch a whole battle\n  galloper serve    play one in a browser\n\n`galloper COMMAND --help` has more."
)]
struct Cli {
    /// The folder that holds your games [default: Galloper's own, in your data directory]
    #[arg(long, global = true, env = "GALLOPER_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a whole battle, to see what Galloper does
    Demo(demo::Args),
    /// List, show, check or start writing scenarios
    #[command(subcommand)]
    Scenario(scenario::Command),
    /// Start a game and write the briefings
    New(new::Args),
    /// Read orders back with a forecast, and store nothing
    Check(orders::Args),
    /// Read orders back, and store the lines that are good
    Submit(orders::Args),
    /// Print the orders that the computer deputy would give, as a draft to edit
    Suggest(orders::Suggest),
    /// Resolve the open turn and write the reports
    Resolve(resolve::Args),
    /// Say who owes orders, and by when
    Status(status::Args),
    /// Show the table as it stands, or stood after a turn
    Show(show::Args),
    /// Print a turn's report or map
    Report(report::Args),
    /// Set up a mail account, and test it both ways
    Setup(Box<setup::Args>),
    /// One pass of the post: fetch, acknowledge, remind, resolve what is due, and send
    #[command(after_help = "Example:\n  galloper tick --quiet")]
    Tick(post::Telling),
    /// Run the post on a loop, and serve pages for phones, the umpire and a projector
    Serve(serve::Args),
    /// Take in mail from files, or from a mail server's pipe
    Receive(post::Receive),
    /// Preview, make rulings, roll back, and deal with held mail, deadlines and players
    #[command(subcommand)]
    Umpire(umpire::Command),
    /// Linked battles: list, check, start, see the standings, or enter a result
    #[command(subcommand)]
    Campaign(campaign::Command),
    /// Play a scenario many times, computer against computer, to see how it is balanced
    Simulate(simulate::Args),
    /// List a game's history
    Log(history::Log),
    /// Explain what happened to a unit: the orders, dice and clauses
    Why(history::Why),
    /// Verify every die and result of a game or an export
    Audit(history::Audit),
    /// Write a game as one page that can be stepped through
    Replay(history::Replay),
    /// Write a game as one file that anyone can audit
    Export(history::Export),
    /// Write every game, with its secrets and mail, to one file
    Backup(backup::Backup),
    /// Unpack a backup into an empty home, or mend one game from it
    Restore(backup::Restore),
    /// Print a script that makes your shell complete Galloper's commands
    #[command(
        after_help = "Examples:\n  galloper completions bash > ~/.local/share/bash-completion/completions/galloper\n  galloper completions powershell >> $PROFILE"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the licences of Galloper and of what it is made from
    #[command(after_help = "Example:\n  galloper notices > NOTICES.txt")]
    Notices,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let home = || Home::new(cli.home.clone());
    let done = match cli.command {
        Command::Demo(args) => demo::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut <Cli as clap::CommandFactory>::command(), "galloper", &mut script);
            print(script)
        }
        Command::Notices => print(
            [
                include_str!("../../LICENSE"),
                include_str!("../../docs/notices.md"),
                include_str!("../../docs/dejavu-license.txt"),
            ]
            .join("\n"),
        ),
        Command::Scenario(command) => scenario::run(command),
        Command::New(args) => home().and_then(|home| new::run(&home, args)),
        Command::Check(args) => home().and_then(|home| orders::check(&home, args)),
        Command::Submit(args) => home().and_then(|home| orders::submit(&home, args, Hand::Keyboard)),
        Command::Suggest(args) => home().and_then(|home| orders::suggest(&home, args)),
        Command::Campaign(command) => campaign::run(home(), command),
        Command::Simulate(args) => simulate::run(args),
        Command::Log(args) => history::log(home(), args),
        Command::Why(args) => history::why(home(), args),
        Command::Audit(args) => return history::audit(home(), args).unwrap_or_else(fail),
        Command::Replay(args) => history::replay(home(), args),
        Command::Export(args) => home().and_then(|home| history::export(&home, args)),
        Command::Backup(args) => home().and_then(|home| backup::back_up(&home, args)),
        Command::Restore(args) => home().and_then(|home| backup::restore(&home, args)),
        Command::Resolve(args) => home().and_then(|home| resolve::run(&home, args)),
        Command::Status(args) => home().and_then(|home| status::run(&home, args)),
        Command::Show(args) => home().and_then(|home| show::run(&home, args)),
        Command::Setup(args) => home().and_then(|home| setup::run(&home, *args)),
        Command::Serve(args) => home().and_then(|home| serve::run(home, args)),
        Command::Tick(args) => home().and_then(|home| post::tick(&home, &args)),
        Command::Receive(args) => home().and_then(|home| post::receive(&home, &args)),
        Command::Umpire(command) => home().and_then(|home| umpire::run(&home, command)),
        Command::Report(args) => home().and_then(|home| report::run(&home, args)),
    };
    done.map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(error: Error) -> ExitCode {
    let _ = writeln!(std::io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

/// Writes to standard output. A reader that has gone away, such as `head`, is no error.
fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}"), "Check where it is being sent."))
        }
        _ => Ok(()),
    }
}

/// Writes a file that can be made again, and never over one that cannot.
fn write_out(path: &std::path::Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let is_precious = |path: PathBuf| {
        ["log.jsonl", "journal.jsonl", "secret", "password"].iter().any(|name| path.ends_with(name))
            || path.extension().is_some_and(|kind| {
                ["toml", "orders", "zip", "eml"].iter().any(|known| kind.eq_ignore_ascii_case(known))
            })
    };
    if path.canonicalize().is_ok_and(is_precious) {
        return Err(Error::new(format!("{} exists, and holds something else", path.display()), "Choose another name."));
    }
    crate::store::write_file(path, bytes)
}

fn say(line: impl std::fmt::Display) -> Result<()> {
    print(format!("{line}\n"))
}

fn say_json(value: &serde_json::Value) -> Result<()> {
    say(format_args!("{value:#}"))
}

/// The seat that `--as` names. With none, or `umpire`, it is the umpire's.
fn seat(state: &State, name: Option<&str>) -> Result<Option<CommanderId>> {
    name.filter(|name| *name != "umpire").map(|name| Ok(state.commander(name)?.id)).transpose()
}
