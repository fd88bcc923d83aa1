//! Reads and writes `galloper.toml`, which holds the mail account and the default schedule.
//! `docs/mail.md` describes the file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use super::addresses::address;
use crate::error::{Error, Mistake, Result};
use crate::store::{Home, read_text, write_synced};
use crate::text::quotes::straightened;

/// What a web page says when the account's settings are at fault.
pub const SET_UP_AGAIN: &str = "On the desk, set up the mail account again.";
const MAX_FILE_MEGABYTES: u64 = 1;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub time_zone: Option<String>,
    /// The default schedule, such as "every 3 days at 20:00".
    pub pace: Option<String>,
    pub grace_minutes: Option<u16>,
    #[serde(default)]
    pub mail: Account,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Account {
    /// What players write to.
    pub address: Option<String>,
    /// Where the digest goes, if not to `address`.
    pub umpire: Option<String>,
    pub sendmail: Option<PathBuf>,
    pub maildir: Option<PathBuf>,
    pub mbox: Option<PathBuf>,
    pub smtp: Option<MailServer>,
    pub imap: Option<MailServer>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a section with the server's host and user"
)]
pub struct MailServer {
    pub host: String,
    pub port: u16,
    #[serde(default)]
    pub security: Security,
    pub user: Option<String>,
    pub password_file: Option<PathBuf>,
    pub password_env: Option<String>,
    pub password_command: Option<String>,
    /// Prints a token for XOAUTH2.
    pub token_command: Option<String>,
    /// The server's own certificate, or an authority to trust besides the public ones and the
    /// system's.
    pub ca_file: Option<PathBuf>,
    /// How long the server may take over one command.
    pub timeout_seconds: Option<u16>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    #[default]
    Tls,
    Starttls,
    None,
}

impl Config {
    const FILE: &str = "galloper.toml";

    /// The home's settings, with every path expanded. The file is optional.
    pub fn read(home: &Home) -> Result<Self> {
        let path = home.path(Self::FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = straightened(&read_text(&path, MAX_FILE_MEGABYTES)?);
        let mut config: Self =
            toml::from_str(&text).map_err(|error| parse_error(&error, &text, &path))?;
        config.mail.expand_paths(home);
        config.check_addresses(&path)?;
        Ok(config)
    }

    fn check_addresses(&self, path: &Path) -> Result<()> {
        for text in [&self.mail.address, &self.mail.umpire]
            .into_iter()
            .flatten()
        {
            if let Err(error) = address(text) {
                let cause = format!("{}: {}", path.display(), error.cause);
                return Err(error.caused_by(cause));
            }
        }
        if self.mail.address.is_none() && self.can_send() {
            return Err(Error::new(
                format!("{} gives no address to send from", path.display()),
                "Add address = \"...\" under [mail].",
            ));
        }
        Ok(())
    }

    pub fn write(&self, home: &Home) -> Result<PathBuf> {
        let path = home.path(Self::FILE);
        let text = toml::to_string(self).map_err(Error::internal)?;
        write_synced(&path, text)?;
        Ok(path)
    }

    /// The same servers and addresses, but no command to run, and no file to read but the home's
    /// own `password`.
    pub fn harmless(self) -> Self {
        let mail = Account {
            address: self.mail.address,
            umpire: self.mail.umpire,
            smtp: self.mail.smtp.map(MailServer::harmless),
            imap: self.mail.imap.map(MailServer::harmless),
            ..Account::default()
        };
        Self { mail, ..self }
    }

    /// Whether there is a way to send mail. If not, it is written to the outbox folder.
    pub fn can_send(&self) -> bool {
        self.mail.smtp.is_some() || self.mail.sendmail.is_some()
    }

    /// The address that mail is sent from.
    pub fn address(&self) -> &str {
        self.mail
            .address
            .as_deref()
            .unwrap_or("umpire@galloper.invalid")
    }

    /// The address that the umpire's digest goes to.
    pub fn umpire(&self) -> &str {
        self.mail.umpire.as_deref().unwrap_or(self.address())
    }
}

impl Account {
    fn expand_paths(&mut self, home: &Home) {
        expand_path(&mut self.maildir, home);
        expand_path(&mut self.mbox, home);
        for server in [&mut self.smtp, &mut self.imap].into_iter().flatten() {
            expand_path(&mut server.password_file, home);
            expand_path(&mut server.ca_file, home);
        }
    }
}

impl MailServer {
    /// Whether the settings say where to get a password or token.
    pub fn has_secret(&self) -> bool {
        self.password_file.is_some()
            || self.password_env.is_some()
            || self.password_command.is_some()
            || self.token_command.is_some()
    }

    fn harmless(self) -> Self {
        Self {
            host: self.host,
            port: self.port,
            security: self.security,
            user: self.user,
            timeout_seconds: self.timeout_seconds,
            password_file: Some("password".into()),
            ..Self::default()
        }
    }
}

/// `~` stands for the user's own folder. Any other relative path starts from Galloper's home.
fn expand_path(setting: &mut Option<PathBuf>, home: &Home) {
    let Some(path) = setting else { return };
    if let Ok(rest) = path.strip_prefix("~")
        && let Some(user_folder) = dirs::home_dir()
    {
        *path = user_folder.join(rest);
    } else {
        *path = home.path(&path);
    }
}

/// The line is never quoted back, since someone may have put a password on it.
fn parse_error(error: &toml::de::Error, text: &str, path: &Path) -> Error {
    let span = error.span().unwrap_or(0..0);
    let remedy = "Mend that line, or run `galloper setup` again.";
    let fault = Mistake::new(span.clone(), error.message(), remedy).locate(text, 1);
    let place = format!("{}:{}:{}", path.display(), fault.line, fault.column);
    if DeTable::parse(text).is_ok_and(|table| has_password_key_at(table.get_ref(), &span)) {
        return Error::new(
            format!("{place}: a password cannot be kept in this file"),
            "Use password_file, password_env or password_command.",
        );
    }
    Error::new(format!("{place}: {}", fault.cause), fault.remedy).on_page(SET_UP_AGAIN)
}

/// Whether the text at `span` is a key called `password`, in this table or one inside it.
fn has_password_key_at(table: &DeTable, span: &Range<usize>) -> bool {
    table.iter().any(|(key, value)| {
        let is_here = key.get_ref() == "password" && key.span() == *span;
        let inner = value.get_ref().as_table();
        is_here || inner.is_some_and(|inner| has_password_key_at(inner, span))
    })
}
