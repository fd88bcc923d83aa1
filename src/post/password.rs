//! Gets a server's password or token, and keeps it out of errors and off open lines.

use std::net::IpAddr;
use std::process::{Command, Stdio};

use super::config::{Security, Server};
use crate::error::{Error, Result};
use crate::store::read_text;

/// Has no `Debug` or `Display`, so it cannot be printed by mistake.
pub struct Login {
    pub user: String,
    pub secret: String,
    pub is_token: bool,
}

impl Server {
    pub fn has_secret(&self) -> bool {
        self.password_file.is_some()
            || self.password_env.is_some()
            || self.password_command.is_some()
            || self.token_command.is_some()
    }

    /// `None` if the server needs no login.
    pub(super) fn login(&self, address: &str) -> Result<Option<Login>> {
        let is_loopback =
            self.host == "localhost" || self.host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        if !self.has_secret() {
            return Ok(None);
        }
        if self.security == Security::None && !is_loopback {
            let cause = format!("the password would cross the network to {} unencrypted", self.host);
            return Err(Error::new(cause, "Set security = \"tls\" or \"starttls\" in galloper.toml."));
        }
        let text = match (
            self.token_command.as_ref().or(self.password_command.as_ref()),
            &self.password_env,
            &self.password_file,
        ) {
            (Some(command), ..) => output_of(command)?,
            (_, Some(name), _) => std::env::var(name).map_err(|_| {
                Error::new(
                    "the environment variable that password_env names is not set",
                    "Set it where `galloper tick` runs: cron does not read your profile.",
                )
            })?,
            (.., path) => path.as_deref().map(private_text).transpose()?.unwrap_or_default(),
        };
        let secret = text.lines().next().unwrap_or_default().to_owned();
        if secret.is_empty() {
            return Err(Error::new(format!("the password for {} is empty", self.host), "Run `galloper setup` again."));
        }
        Ok(Some(Login {
            user: self.user.clone().unwrap_or_else(|| address.to_owned()),
            secret,
            is_token: self.token_command.is_some(),
        }))
    }

    /// Puts a failure in plain words. Whatever the server said is cleared of the secret.
    pub(super) fn trouble(&self, login: Option<&Login>, is_login: bool, error: impl std::fmt::Display) -> Error {
        let said = login.map_or(error.to_string(), |login| error.to_string().replace(&login.secret, "(hidden)"));
        let (place, lower) = (format!("{}:{}", self.host, self.port), said.to_lowercase());
        let (cause, remedy) = if is_login {
            // A refusal may quote the login back in base64, so only its first words are kept.
            let said: Vec<&str> =
                said.split_whitespace().take_while(|word| word.len() < 20 && !word.ends_with('=')).take(12).collect();
            let remedy = "Check the user name and password. Gmail, Fastmail and iCloud need an app password, not your usual one.";
            (format!("{place} refused the login: {}", said.join(" ")), remedy)
        } else if lower.contains("certificate") {
            (
                format!("{place} has a certificate that cannot be trusted: {said}"),
                "Check the host's name. For a private server, name its authority with ca_file.",
            )
        } else if ["starttls", "corrupt message", "incomplete response", "temporarily unavailable"]
            .iter()
            .any(|sign| lower.contains(sign))
        {
            (
                format!("{place} did not answer as expected: {said}"),
                "Check the port and security: 993 and 465 use \"tls\", and 143 and 587 use \"starttls\".",
            )
        } else {
            (
                format!("cannot talk to {place}: {said}"),
                "Check the host, the port and your connection. Nothing is lost: the next tick tries again.",
            )
        };
        Error::new(cause, remedy)
    }
}

fn private_text(path: &std::path::Path) -> Result<String> {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o077 != 0) {
        let shown = path.display();
        return Err(Error::new(
            format!("other users can read the password in {shown}"),
            format!("Run: chmod 600 {shown}"),
        ));
    }
    read_text(path, 1)
}

/// Neither the command nor what it prints goes into an error: either may hold the secret.
fn output_of(command: &str) -> Result<String> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let output = Command::new(shell).args([flag, command]).stdin(Stdio::null()).output();
    let failed = |why: String| {
        Error::new(format!("the command for the password or token failed: {why}"), "Run it yourself to see why.")
    };
    match output.map_err(|error| failed(error.to_string()))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        output => Err(failed(output.status.to_string())),
    }
}
