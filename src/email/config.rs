//! `galloper.toml`. `docs/mail.md` describes it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Mistake, Result};
use crate::store::{Home, read_text, write_synced};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub time_zone: Option<String>,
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
    pub smtp: Option<Server>,
    pub imap: Option<Server>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Server {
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
    /// The server's own certificate, or an authority to trust besides the public ones and the system's.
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

    /// The home's settings, with every path made whole. A home needs none.
    pub fn read(home: &Home) -> Result<Self> {
        let path = home.path(Self::FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = crate::text::quotes::straightened(&read_text(&path, 1)?);
        // The line is never quoted back, since someone may have put a password on it.
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            let fault = Mistake::new(error.span().unwrap_or(0..0), "", "").locate(&text, 1);
            let place = format!("{}:{}:{}", path.display(), fault.line, fault.column);
            match error.message().starts_with("unknown field `password`") {
                true => Error::new(
                    format!("{place}: a password cannot be kept in this file"),
                    "Use password_file, password_env or password_command.",
                ),
                false => Error::new(
                    format!("{place}: {}", error.message()),
                    "Mend that line, or run `galloper setup` again.",
                )
                .on_page("On the desk, set up the mail account again."),
            }
        })?;
        let Account { maildir, mbox, smtp, imap, .. } = &mut config.mail;
        let of_servers =
            [smtp, imap].into_iter().flatten().flat_map(|server| [&mut server.password_file, &mut server.ca_file]);
        for path in [maildir, mbox].into_iter().chain(of_servers).flatten() {
            *path = path
                .strip_prefix("~")
                .ok()
                .zip(dirs::home_dir())
                .map_or_else(|| home.path(&path), |(rest, own)| own.join(rest));
        }
        for address in [&config.mail.address, &config.mail.umpire].into_iter().flatten() {
            super::address(address)
                .map_err(|error| Error::new(format!("{}: {}", path.display(), error.cause), error.remedy))?;
        }
        if config.mail.address.is_none() && config.can_send() {
            return Err(Error::new(
                format!("{} gives no address to send from", path.display()),
                "Add address = \"...\" under [mail].",
            ));
        }
        Ok(config)
    }

    pub fn write(&self, home: &Home) -> Result<PathBuf> {
        let path = home.path(Self::FILE);
        write_synced(&path, toml::to_string(self).map_err(Error::internal)?)?;
        Ok(path)
    }

    /// The same servers and addresses, but no command to run, and no file to read but the home's own `password`.
    pub fn harmless(self) -> Self {
        let plain = |Server { host, port, security, user, timeout_seconds, .. }| Server {
            host,
            port,
            security,
            user,
            timeout_seconds,
            password_file: Some("password".into()),
            ..Server::default()
        };
        let Account { address, umpire, smtp, imap, .. } = self.mail;
        let mail = Account { address, umpire, smtp: smtp.map(plain), imap: imap.map(plain), ..Account::default() };
        Self { mail, ..self }
    }

    /// Otherwise mail is written to the outbox.
    pub fn can_send(&self) -> bool {
        self.mail.smtp.is_some() || self.mail.sendmail.is_some()
    }

    /// The address that mail is sent from.
    pub fn address(&self) -> &str {
        self.mail.address.as_deref().unwrap_or("umpire@galloper.invalid")
    }

    pub fn umpire(&self) -> &str {
        self.mail.umpire.as_deref().unwrap_or(self.address())
    }
}
