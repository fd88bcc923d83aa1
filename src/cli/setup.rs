use std::io::IsTerminal;

use super::{print, say};
use crate::email::Config;
use crate::error::{Error, Result};
use crate::store::Home;
use crate::tick::{Answers, Question, set_up, try_account};

#[derive(clap::Args)]
#[command(
    after_help = "With no options it asks for what it needs. Nothing is saved unless the test passes.\n\nExample:\n  galloper setup --address games@example.org"
)]
pub struct Args {
    /// Only test the account that is already set up
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    answers: Answers,
}

fn ask(question: Question) -> Result<String> {
    let (words, flag) = match question {
        Question::Address => ("The address that players will write to", "--address"),
        Question::Imap => ("The IMAP server, as host or host:port", "--imap"),
        Question::Smtp => ("The SMTP server, as host or host:port", "--smtp"),
        Question::Password => ("Password", "--password-file"),
    };
    print(format!("{words}: "))?;
    let answer = match question == Question::Password && std::io::stdin().is_terminal() {
        true => rpassword::read_password().ok(),
        false => std::io::stdin().lines().next().and_then(Result::ok),
    };
    let answer = answer.map(|answer| answer.trim().to_owned()).filter(|answer| !answer.is_empty());
    answer.ok_or_else(|| Error::new("no answer was given", format!("Answer the question, or use {flag}.")))
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let progress = |step: &str| say(step);
    if args.check {
        return try_account(home, &Config::read(home)?, &progress);
    }
    say(format_args!(
        "Mail works both ways. The settings are in {}.",
        set_up(home, args.answers, &ask, &progress)?.display()
    ))?;
    say("Next, start a game with --player for each side, and have `galloper tick` run every few minutes.")
}
