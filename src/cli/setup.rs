//! `galloper setup`: sets up a mail account and tests it, asking for what the options leave out.

use std::io::{IsTerminal, stdin};

use super::output::{print, print_line};
use crate::email::Config;
use crate::error::{Error, Result};
use crate::store::Home;
use crate::tick::{SetupOptions, SetupQuestion, set_up, try_account};

#[derive(clap::Args)]
#[command(
    after_help = "With no options it asks for what it needs. Nothing is saved unless the test \
        passes.\n\nExample:\n  galloper setup --address games@example.org"
)]
pub struct Args {
    /// Only test the account that is already set up
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    answers: SetupOptions,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let progress = |step: &str| print_line(step);
    if args.check {
        return try_account(home, &Config::read(home)?, &progress);
    }
    let settings_file = set_up(home, args.answers, &ask, &progress)?;
    print_line(format_args!(
        "Mail works both ways. The settings are in {}.",
        settings_file.display()
    ))?;
    print_line(
        "Next, start a game with --player for each side, and have `galloper tick` run every few \
         minutes.",
    )
}

fn ask(question: SetupQuestion) -> Result<String> {
    let (prompt, option) = match question {
        SetupQuestion::Address => ("The address that players will write to", "--address"),
        SetupQuestion::Imap => ("The IMAP server, as host or host:port", "--imap"),
        SetupQuestion::Smtp => ("The SMTP server, as host or host:port", "--smtp"),
        SetupQuestion::Password => ("Password", "--password-file"),
    };
    print(format!("{prompt}: "))?;
    let line = if question == SetupQuestion::Password && stdin().is_terminal() {
        rpassword::read_password().ok()
    } else {
        stdin().lines().next().and_then(Result::ok)
    };
    match line.as_deref().map(str::trim) {
        None | Some("") => Err(Error::new(
            "no answer was given",
            format!("Answer the question, or use {option}."),
        )),
        Some(answer) => Ok(answer.to_owned()),
    }
}
