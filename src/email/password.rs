//! Gets a server's password or token, and keeps it out of errors and off open lines.

use std::net::IpAddr;
use std::process::{Command, Stdio};

use mail_parser::Encoding;

use super::config::{Security, Server};
use crate::error::{Error, Result};
use crate::store::read_text;

/// Has no `Debug` or `Display`, so it cannot be printed by mistake.
pub struct Login {
    pub user: String,
    pub secret: String,
    pub is_token: bool,
}

impl Login {
    /// What a server said, without the secret. A refusal may quote the login back, as typed or in base64.
    pub(super) fn hidden_in(&self, said: &str) -> String {
        let gives_it_away = |word: &str| {
            let letters = word.trim_matches(|c: char| !c.is_ascii_alphanumeric());
            let decoded = Encoding::Base64.decode(letters.as_bytes());
            let has = |text: &str| memchr::memmem::find(&decoded, &text.as_bytes()[..text.len().min(3)]).is_some();
            letters.len() >= 4 && (has(&self.secret) || has(&self.user))
        };
        let said = said.replace(&self.secret, "(hidden)");
        let words = said.split_whitespace().map(|word| if gives_it_away(word) { "(hidden)" } else { word });
        format!("{:.400}", words.collect::<Vec<_>>().join(" "))
    }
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
                .on_page("On the desk, set up the mail account again.")
            })?,
            (.., path) => path.as_deref().map(private_text).transpose()?.unwrap_or_default(),
        };
        let secret = text.lines().next().unwrap_or_default().to_owned();
        if secret.is_empty() {
            return Err(Error::new(format!("the password for {} is empty", self.host), "Run `galloper setup` again.")
                .on_page("On the desk, set up the mail account again."));
        }
        Ok(Some(Login {
            user: self.user.clone().unwrap_or_else(|| address.to_owned()),
            secret,
            is_token: self.token_command.is_some(),
        }))
    }
}

fn private_text(path: &std::path::Path) -> Result<String> {
    if !path.exists() {
        let cause = format!("the mail password is not on this computer, in {}", path.display());
        return Err(Error::new(cause, "A backup never holds it. Run `galloper setup` again.")
            .on_page("A backup never holds it. On the desk, set up the mail account again."));
    }
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o077 != 0) {
        let shown = path.display();
        return Err(Error::new(
            format!("other users can read the password in {shown}"),
            format!("Run: chmod 600 {shown}"),
        )
        .on_page("On the desk, set up the mail account again."));
    }
    read_text(path, 1)
}

/// Neither the command nor what it prints goes into an error: either may hold the secret.
fn output_of(command: &str) -> Result<String> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let output = Command::new(shell).args([flag, command]).stdin(Stdio::null()).output();
    let failed = |why: String| {
        Error::new(format!("the command for the password or token failed: {why}"), "Run it yourself to see why.")
            .on_page("On the desk, set up the mail account again.")
    };
    match output.map_err(|error| failed(error.to_string()))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        output => Err(failed(output.status.to_string())),
    }
}
