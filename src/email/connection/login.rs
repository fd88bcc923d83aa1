//! Gets a server's password or token, and keeps it out of errors and off unencrypted connections.

use std::fmt::Display;
use std::net::IpAddr;
use std::path::Path;
use std::process::{Command, Stdio};

use mail_parser::Encoding;

use crate::email::config::{MailServer, SET_UP_AGAIN, Security};
use crate::error::{Error, Result};
use crate::store::read_text;

const REDACTED: &str = "(hidden)";
/// The most characters of a server's reply that go into an error.
const MAX_REPLY: usize = 400;
/// Base64 writes each three bytes as four characters.
const BASE64_GROUP_BYTES: usize = 3;
const BASE64_GROUP_CHARACTERS: usize = 4;
const MAX_FILE_MEGABYTES: u64 = 1;

/// Has no `Debug` or `Display`, so it cannot be printed by mistake.
pub struct Login {
    pub user: String,
    pub secret: String,
    /// Whether the secret is a token for XOAUTH2, and not a password.
    pub is_token: bool,
}

impl Login {
    /// `None` if the server needs no login. The user is `address` unless the settings name another.
    pub fn for_server(server: &MailServer, address: &str) -> Result<Option<Self>> {
        if !server.has_secret() {
            return Ok(None);
        }
        let host = &server.host;
        if server.security == Security::None && !is_loopback(host) {
            return Err(Error::new(
                format!("the password would cross the network to {host} unencrypted"),
                "Set security = \"tls\" or \"starttls\" in galloper.toml.",
            ));
        }
        let text = read_secret(server)?.unwrap_or_default();
        let secret = text.lines().next().unwrap_or_default();
        if secret.is_empty() {
            let cause = format!("the password for {host} is empty");
            return Err(Error::new(cause, "Run `galloper setup` again.").on_page(SET_UP_AGAIN));
        }
        Ok(Some(Self {
            user: server.user.as_deref().unwrap_or(address).to_owned(),
            secret: secret.to_owned(),
            is_token: server.token_command.is_some(),
        }))
    }

    /// A server's reply without the secret. A refusal may quote the login, as typed or in base64.
    pub fn redact(&self, reply: &str) -> String {
        let reply = reply.replace(&self.secret, REDACTED);
        let words: Vec<&str> = reply
            .split_whitespace()
            .map(|word| {
                if self.is_encoded_in(word) {
                    REDACTED
                } else {
                    word
                }
            })
            .collect();
        format!("{:.MAX_REPLY$}", words.join(" "))
    }

    /// Whether `word`, read as base64, holds the start of the secret or of the user's name.
    fn is_encoded_in(&self, word: &str) -> bool {
        let encoded = word.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        if encoded.len() < BASE64_GROUP_CHARACTERS {
            return false;
        }
        let decoded = Encoding::Base64.decode(encoded.as_bytes());
        [&self.secret, &self.user].iter().any(|text| {
            let start = &text.as_bytes()[..text.len().min(BASE64_GROUP_BYTES)];
            memchr::memmem::find(&decoded, start).is_some()
        })
    }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

/// The text from the first source that the settings name: a command, a variable or a file.
fn read_secret(server: &MailServer) -> Result<Option<String>> {
    let command = server
        .token_command
        .as_ref()
        .or(server.password_command.as_ref());
    let text = if let Some(command) = command {
        run_command(command)?
    } else if let Some(name) = &server.password_env {
        read_variable(name)?
    } else if let Some(path) = &server.password_file {
        read_private_file(path)?
    } else {
        return Ok(None);
    };
    Ok(Some(text))
}

fn read_variable(name: &str) -> Result<String> {
    std::env::var(name).map_err(|_| {
        Error::new(
            "the environment variable that password_env names is not set",
            "Set it where `galloper tick` runs: cron does not read your profile.",
        )
        .on_page(SET_UP_AGAIN)
    })
}

fn read_private_file(path: &Path) -> Result<String> {
    let shown = path.display();
    if !path.exists() {
        let cause = format!("the mail password is not on this computer, in {shown}");
        let error = Error::new(
            cause,
            "A backup never holds it. Run `galloper setup` again.",
        )
        .on_page("A backup never holds it. On the desk, set up the mail account again.");
        return Err(error);
    }
    if is_open_to_others(path) {
        let cause = format!("other users can read the password in {shown}");
        return Err(Error::new(cause, format!("Run: chmod 600 {shown}")).on_page(SET_UP_AGAIN));
    }
    read_text(path, MAX_FILE_MEGABYTES)
}

#[cfg(unix)]
fn is_open_to_others(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    const GROUP_AND_OTHERS: u32 = 0o077;
    path.metadata()
        .is_ok_and(|file| file.permissions().mode() & GROUP_AND_OTHERS != 0)
}

#[cfg(not(unix))]
fn is_open_to_others(_path: &Path) -> bool {
    false
}

/// Neither the command nor what it prints goes into an error: either may hold the secret.
fn run_command(command: &str) -> Result<String> {
    let shell = if cfg!(windows) { "cmd" } else { "sh" };
    let flag = if cfg!(windows) { "/C" } else { "-c" };
    let output = Command::new(shell)
        .args([flag, command])
        .stdin(Stdio::null())
        .output()
        .map_err(command_failed)?;
    if !output.status.success() {
        return Err(command_failed(output.status));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn command_failed(why: impl Display) -> Error {
    let cause = format!("the command for the password or token failed: {why}");
    Error::new(cause, "Run it yourself to see why.").on_page(SET_UP_AGAIN)
}
