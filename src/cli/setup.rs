use std::io::IsTerminal;
use std::path::PathBuf;

use super::{print, say};
use crate::error::{AtPath, Error, Result};
use crate::office::{PRESETS, try_account};
use crate::post::{self, Account, Config, Security, Server};
use crate::store::{Home, write_synced};

#[derive(clap::Args)]
#[command(after_help = "With no options it asks for what it needs. Nothing is saved unless the test passes.")]
pub struct Args {
    /// Only test the account that is already set up
    #[arg(long)]
    check: bool,
    /// The address that players will write to
    #[arg(long)]
    address: Option<String>,
    /// [default: as the address suggests]
    #[arg(long, value_parser = ["gmail", "fastmail", "icloud", "other"])]
    provider: Option<String>,
    /// The server that mail is read from
    #[arg(long, value_name = "HOST[:PORT]")]
    imap: Option<String>,
    /// The server that mail is sent through
    #[arg(long, value_name = "HOST[:PORT]")]
    smtp: Option<String>,
    /// [default: starttls on port 143, and otherwise tls]
    #[arg(long, value_name = "HOW")]
    imap_security: Option<Security>,
    /// [default: tls on port 465, and otherwise starttls]
    #[arg(long, value_name = "HOW")]
    smtp_security: Option<Security>,
    /// The name to sign in with [default: the address]
    #[arg(long)]
    user: Option<String>,
    /// Where the umpire's digest goes [default: the address]
    #[arg(long, value_name = "ADDRESS")]
    umpire: Option<String>,
    /// Read the password from this file, which only you may be able to read
    #[arg(long, value_name = "FILE", group = "secret")]
    password_file: Option<PathBuf>,
    /// Read the password from this environment variable
    #[arg(long, value_name = "NAME", group = "secret")]
    password_env: Option<String>,
    /// Get the password from this command
    #[arg(long, value_name = "COMMAND", group = "secret")]
    password_command: Option<String>,
    /// Sign in with XOAUTH2, getting the token from this command
    #[arg(long, value_name = "COMMAND", group = "secret")]
    token_command: Option<String>,
    /// Also trust the certificate authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
}

fn ask(question: &str, flag: &str, is_secret: bool) -> Result<String> {
    print(format!("{question}: "))?;
    let answer = match is_secret && std::io::stdin().is_terminal() {
        true => rpassword::read_password().ok(),
        false => std::io::stdin().lines().next().and_then(Result::ok),
    };
    let answer = answer.map(|answer| answer.trim().to_owned()).filter(|answer| !answer.is_empty());
    answer.ok_or_else(|| Error::new("no answer was given", format!("Answer the question, or use {flag}.")))
}

/// The host and port in `text`, or else in the preset, or else as the user answers.
fn place(text: Option<String>, preset: Option<(&str, u16)>, (kind, usual_port): (&str, u16)) -> Result<(String, u16)> {
    let text = match (text, preset) {
        (None, Some((host, port))) => return Ok((host.to_owned(), port)),
        (text, _) => text.map_or_else(
            || ask(&format!("The {kind} server, as host or host:port"), &format!("--{}", kind.to_lowercase()), false),
            Ok,
        )?,
    };
    let Some((host, port)) = text.rsplit_once(':') else { return Ok((text, usual_port)) };
    let port = port.parse().map_err(|_| {
        Error::new(format!("\"{port}\" is not a port"), format!("Write it like mail.example.org:{usual_port}."))
    })?;
    Ok((host.to_owned(), port))
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let progress = |step: &str| say(step);
    if args.check {
        return try_account(home, &Config::read(home)?, &progress);
    }
    let address = args.address.map_or_else(|| ask("The address that players will write to", "--address", false), Ok)?;
    let address = post::address(&address)?;
    let domain = address.domain().to_lowercase();
    let preset = PRESETS.iter().find(|preset| {
        args.provider.as_ref().map_or(preset.domains.contains(&domain.as_str()), |name| name == preset.name)
    });
    let (imap, smtp) = (
        place(args.imap, preset.map(|preset| preset.imap), ("IMAP", 993))?,
        place(args.smtp, preset.map(|preset| preset.smtp), ("SMTP", 587))?,
    );
    let whole = |path: Option<PathBuf>| path.map(|path| std::path::absolute(&path).at("find", &path)).transpose();
    let mut login = Server {
        user: args.user,
        password_file: whole(args.password_file)?,
        password_env: args.password_env,
        password_command: args.password_command,
        token_command: args.token_command,
        ca_file: whole(args.ca_file)?,
        ..Server::default()
    };
    // A typed password is tried from a file of its own, so that a wrong one cannot replace one that works.
    let (trial, kept) = (home.path("password.new"), PathBuf::from("password"));
    let is_typed = !login.has_secret();
    if is_typed {
        preset.iter().try_for_each(|preset| say(preset.advice))?;
        write_synced(&trial, ask("Password", "--password-file", true)?)?;
        login.password_file = Some(trial.clone());
    }
    let server =
        |(host, port): (String, u16), security: Security| Some(Server { host, port, security, ..login.clone() });
    let imap_security = args.imap_security.unwrap_or(if imap.1 == 143 { Security::Starttls } else { Security::Tls });
    let smtp_security = args.smtp_security.unwrap_or(if smtp.1 == 465 { Security::Tls } else { Security::Starttls });
    let umpire = args.umpire.map(|umpire| post::address(&umpire)).transpose()?.map(|umpire| umpire.to_string());
    // Settings that cannot be read are what this is here to replace.
    let old = Config::read(home).unwrap_or_default();
    let (imap, smtp) = (server(imap, imap_security), server(smtp, smtp_security));
    let mail = Account {
        address: Some(address.to_string()),
        umpire: umpire.or(old.mail.umpire),
        imap,
        smtp,
        ..Account::default()
    };
    let mut config = Config { mail, ..old };
    let mut tested = try_account(home, &config, &progress);
    // iCloud's IMAP server takes the whole address for some accounts, and only the name before the @ for others.
    if tested.is_err() && login.user.is_none() && preset.is_some_and(|preset| preset.name == "icloud") {
        config.mail.imap.iter_mut().for_each(|server| server.user = Some(address.user().to_owned()));
        tested = try_account(home, &config, &progress).or(tested);
    }
    if is_typed {
        if tested.is_ok() { std::fs::rename(&trial, home.path(&kept)) } else { std::fs::remove_file(&trial) }
            .at("move", &trial)?;
        [&mut config.mail.imap, &mut config.mail.smtp]
            .into_iter()
            .flatten()
            .for_each(|server| server.password_file = Some(kept.clone()));
    }
    tested?;
    say(format_args!("Mail works both ways. The settings are in {}.", config.write(home)?.display()))?;
    say("Next, start a game with --player for each side, and have `galloper tick` run every few minutes.")
}
