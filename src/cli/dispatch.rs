//! Lists the commands, and runs the one that was asked for.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::output::print;
use super::{
    audit, backup, campaign, demo, export, log, mail_summary, new, notices, orders, receive,
    replay, report, resolve, restore, scenario, serve, setup, show, simulate, status, suggest,
    tick, umpire, why,
};
use crate::error::Result;
use crate::game::EnteredBy;
use crate::store::Home;

/// An umpire for miniature wargames, played by email or by file.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  galloper demo     watch a whole battle\n  galloper serve    play \
        one in a browser\n\n`galloper COMMAND --help` has more."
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
    Suggest(suggest::Args),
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
    Tick(mail_summary::SummaryOptions),
    /// Run the post on a loop, and serve pages for phones, the umpire and a projector
    Serve(serve::Args),
    /// Take in mail from files, or from a mail server's pipe
    Receive(receive::Args),
    /// Preview, make rulings, roll back, and deal with held mail, deadlines and players
    #[command(subcommand)]
    Umpire(umpire::Command),
    /// Linked battles: list, check, start, see the standings, or enter a result
    #[command(subcommand)]
    Campaign(campaign::Command),
    /// Play a scenario many times, computer against computer, to see how it is balanced
    Simulate(simulate::Args),
    /// List a game's history
    Log(log::Args),
    /// Explain what happened to a unit: the orders, dice and clauses
    Why(why::Args),
    /// Verify every die and result of a game or an export
    Audit(audit::Args),
    /// Write a game as one page that can be stepped through
    Replay(replay::Args),
    /// Write a game as one file that anyone can audit
    Export(export::Args),
    /// Write every game, with its secrets and mail, to one file
    Backup(backup::Args),
    /// Unpack a backup into an empty home, or mend one game from it
    Restore(restore::Args),
    /// Print a script that makes your shell complete Galloper's commands
    #[command(after_help = "Examples:\n  galloper completions bash > \
            ~/.local/share/bash-completion/completions/galloper\n  galloper completions \
            powershell >> $PROFILE")]
    Completions { shell: clap_complete::Shell },
    /// Print the licences of Galloper and of what it is made from
    #[command(after_help = "Example:\n  galloper notices > NOTICES.txt")]
    Notices,
}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(code) => code,
        Err(error) => {
            // If standard error is closed too, there is nowhere left to say so.
            let _ = writeln!(std::io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<ExitCode> {
    // Some commands need no home. Those that only sometimes do are given the `Result`.
    let home = || Home::new(cli.home);
    match cli.command {
        Command::Demo(args) => demo::run(args)?,
        Command::Scenario(command) => scenario::run(command)?,
        Command::New(args) => new::run(&home()?, args)?,
        Command::Check(args) => orders::check(&home()?, args)?,
        Command::Submit(args) => orders::submit(&home()?, args, EnteredBy::Keyboard)?,
        Command::Suggest(args) => suggest::run(&home()?, args)?,
        Command::Resolve(args) => resolve::run(&home()?, args)?,
        Command::Status(args) => status::run(&home()?, args)?,
        Command::Show(args) => show::run(&home()?, args)?,
        Command::Report(args) => report::run(&home()?, args)?,
        Command::Setup(args) => setup::run(&home()?, *args)?,
        Command::Tick(options) => tick::run(&home()?, &options)?,
        Command::Serve(args) => serve::run(home()?, args)?,
        Command::Receive(args) => receive::run(&home()?, &args)?,
        Command::Umpire(command) => umpire::run(&home()?, command)?,
        Command::Campaign(command) => campaign::run(home(), command)?,
        Command::Simulate(args) => simulate::run(args)?,
        Command::Log(args) => log::run(home(), args)?,
        Command::Why(args) => why::run(home(), args)?,
        Command::Audit(args) => return audit::run(home(), args),
        Command::Replay(args) => replay::run(home(), args)?,
        Command::Export(args) => export::run(&home()?, args)?,
        Command::Backup(args) => backup::run(&home()?, args)?,
        Command::Restore(args) => restore::run(&home()?, args)?,
        Command::Completions { shell } => print_completions(shell)?,
        Command::Notices => notices::run()?,
    }
    Ok(ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "galloper", &mut script);
    print(script)
}
