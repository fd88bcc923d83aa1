//! Sets up a mail account, and tests it in both directions.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;

use crate::dice::Digest;
use crate::email::{
    self, Account, Arrival, Collector, Config, Cursor, INBOX, Incoming, Mailbox, Outgoing, Security, Sender, Server,
};
use crate::error::{AtPath, Error, Result};
use crate::store::{Home, write_synced};

pub struct Preset {
    pub name: &'static str,
    pub domains: &'static [&'static str],
    pub imap: (&'static str, u16),
    pub smtp: (&'static str, u16),
    /// Where its app passwords are made.
    pub advice: &'static str,
}

pub const PRESETS: [Preset; 3] = [
    Preset {
        name: "gmail",
        domains: &["gmail.com", "googlemail.com"],
        imap: ("imap.gmail.com", 993),
        smtp: ("smtp.gmail.com", 465),
        advice: "Turn on 2-Step Verification, then make an app password at myaccount.google.com/apppasswords.",
    },
    Preset {
        name: "fastmail",
        domains: &["fastmail.com", "fastmail.fm"],
        imap: ("imap.fastmail.com", 993),
        smtp: ("smtp.fastmail.com", 465),
        advice: "Make an app password under Settings, Privacy & Security.",
    },
    Preset {
        name: "icloud",
        domains: &["icloud.com", "me.com", "mac.com"],
        imap: ("imap.mail.me.com", 993),
        smtp: ("smtp.mail.me.com", 587),
        advice: "Make an app-specific password in your Apple Account, under Sign-In and Security.",
    },
];

/// What is known beforehand.
#[derive(clap::Args, Default)]
pub struct Answers {
    /// The address that players will write to
    #[arg(long)]
    pub address: Option<String>,
    /// [default: as the address suggests]
    #[arg(long, value_parser = ["gmail", "fastmail", "icloud", "other"])]
    pub provider: Option<String>,
    /// The server that mail is read from
    #[arg(long, value_name = "HOST[:PORT]")]
    pub imap: Option<String>,
    /// The server that mail is sent through
    #[arg(long, value_name = "HOST[:PORT]")]
    pub smtp: Option<String>,
    /// [default: starttls on port 143, and otherwise tls]
    #[arg(long, value_name = "HOW")]
    pub imap_security: Option<Security>,
    /// [default: tls on port 465, and otherwise starttls]
    #[arg(long, value_name = "HOW")]
    pub smtp_security: Option<Security>,
    /// The name to sign in with [default: the address]
    #[arg(long)]
    pub user: Option<String>,
    /// Where the umpire's digest goes [default: the address]
    #[arg(long, value_name = "ADDRESS")]
    pub umpire: Option<String>,
    /// Read the password from this file, which only you may be able to read
    #[arg(long, value_name = "FILE", group = "secret")]
    pub password_file: Option<PathBuf>,
    /// Read the password from this environment variable
    #[arg(long, value_name = "NAME", group = "secret")]
    pub password_env: Option<String>,
    /// Get the password from this command
    #[arg(long, value_name = "COMMAND", group = "secret")]
    pub password_command: Option<String>,
    /// Sign in with XOAUTH2, getting the token from this command
    #[arg(long, value_name = "COMMAND", group = "secret")]
    pub token_command: Option<String>,
    /// Also trust the server's own certificate, or its authority's, in this PEM file
    #[arg(long, value_name = "FILE")]
    pub ca_file: Option<PathBuf>,
}

/// What has to be asked if it is not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Address,
    Imap,
    Smtp,
    Password,
}

/// The host and port in `text`, or else in the preset, or else as the user answers.
fn place(
    text: Option<String>,
    preset: Option<(&str, u16)>,
    ask: &dyn Fn() -> Result<String>,
    usual_port: u16,
) -> Result<(String, u16)> {
    let text = match (text, preset) {
        (None, Some((host, port))) => return Ok((host.to_owned(), port)),
        (text, _) => text.map_or_else(ask, Ok)?,
    };
    let Some((host, port)) = text.rsplit_once(':') else { return Ok((text, usual_port)) };
    let port = port.parse().map_err(|_| {
        Error::new(format!("\"{port}\" is not a port"), format!("Write it like mail.example.org:{usual_port}."))
    })?;
    Ok((host.to_owned(), port))
}

/// Tests an account, saves it only if it works, and returns the file that it is saved in.
pub fn set_up(
    home: &Home,
    args: Answers,
    ask: &dyn Fn(Question) -> Result<String>,
    progress: &dyn Fn(&str) -> Result<()>,
) -> Result<PathBuf> {
    let address = args.address.map_or_else(|| ask(Question::Address), Ok)?;
    let address = email::address(&address)?;
    let domain = address.domain().to_lowercase();
    let preset = PRESETS.iter().find(|preset| {
        args.provider.as_ref().map_or(preset.domains.contains(&domain.as_str()), |name| name == preset.name)
    });
    let (imap, smtp) = (
        place(args.imap, preset.map(|preset| preset.imap), &|| ask(Question::Imap), 993)?,
        place(args.smtp, preset.map(|preset| preset.smtp), &|| ask(Question::Smtp), 587)?,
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
        preset.iter().try_for_each(|preset| progress(preset.advice))?;
        write_synced(&trial, ask(Question::Password)?)?;
        login.password_file = Some(trial.clone());
    }
    let server =
        |(host, port): (String, u16), security: Security| Some(Server { host, port, security, ..login.clone() });
    let imap_security = args.imap_security.unwrap_or(if imap.1 == 143 { Security::Starttls } else { Security::Tls });
    let smtp_security = args.smtp_security.unwrap_or(if smtp.1 == 465 { Security::Tls } else { Security::Starttls });
    let umpire = args.umpire.map(|umpire| email::address(&umpire)).transpose()?.map(|umpire| umpire.to_string());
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
    let mut tested = try_account(home, &config, progress);
    // iCloud's IMAP server takes the whole address for some accounts, and only the name before the @ for others.
    if tested.is_err() && login.user.is_none() && preset.is_some_and(|preset| preset.name == "icloud") {
        config.mail.imap.iter_mut().for_each(|server| server.user = Some(address.user().to_owned()));
        tested = try_account(home, &config, progress).or(tested);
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
    config.write(home)
}

/// Looks out for the test mail, and fetches no other.
struct TestMail {
    code: String,
    has_come: bool,
}

impl Collector for TestMail {
    fn wants(&self, head: &Arrival) -> bool {
        Incoming::parse(&head.raw).is_some_and(|mail| mail.subject.contains(&self.code))
    }

    fn keep(&mut self, arrival: Arrival) -> Result<()> {
        self.has_come |= self.wants(&arrival);
        Ok(())
    }
}

/// Sends the account a mail and waits for it to arrive, telling `progress` of each step.
pub fn try_account(home: &Home, config: &Config, progress: &dyn Fn(&str) -> Result<()>) -> Result<()> {
    let (address, now) = (config.address(), Timestamp::now());
    if !config.can_send() {
        return Err(Error::new(
            "no mail account is set up, so mail is written to the outbox folder",
            "Run `galloper setup`.",
        )
        .on_page("On the desk, set up the mail account again."));
    }
    let mut mailbox = config.mail.imap.as_ref().map(|server| Mailbox::open(server, address)).transpose()?;
    mailbox.iter().try_for_each(|_| progress("Signed in to read mail."))?;
    // A relay may replace the Message-ID, but it leaves the subject alone.
    let mut test = TestMail { code: format!("{:.12}", Digest::random()), has_come: false };
    let mail = Outgoing {
        to: address.to_owned(),
        subject: format!("Galloper: a test ({})", test.code),
        id: format!("galloper.test.{}", test.code),
        text: "Galloper can send mail from this account. You can delete this message.".to_owned(),
        ..Outgoing::default()
    };
    Sender::new(home, config).send(&mail.message(address, now)?, "test").map_err(|failure| failure.error)?;
    progress(&format!("Sent a test mail to {address}."))?;
    let Some(mailbox) = &mut mailbox else { return Ok(()) };
    let names = [vec![INBOX.to_owned()], mailbox.junk_folders().unwrap_or_default()].concat();
    let mut folders: Vec<(String, Cursor)> = names.into_iter().map(|folder| (folder, Cursor::default())).collect();
    for _ in 0..60 {
        for (folder, cursor) in &mut folders {
            let fetched = mailbox.fetch(folder, cursor, now, &mut test);
            if test.has_come {
                return progress(&format!("It arrived in {folder}."));
            }
            if folder == INBOX {
                fetched?;
            }
        }
        std::thread::sleep(Duration::from_secs(1));
    }
    let remedy = format!(
        "Check that the IMAP account is the one that receives {address}, and that no filter moves mail out of its inbox."
    );
    Err(Error::new("the test mail was sent, but did not arrive within a minute", remedy))
}
