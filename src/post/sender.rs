//! Hands mail over: to an SMTP server, to sendmail, or to the outbox folder.

use std::path::PathBuf;
use std::time::Duration;

use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{Certificate, SmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use lettre::{Message, SendmailTransport, Transport};

use super::config::{Config, Security, Server};
use crate::error::{AtPath, Error, Result};
use crate::store::{Home, write_synced};

pub(super) const TIMEOUT: Duration = Duration::from_secs(30);

/// Either way the mail stays owed.
pub enum Failure {
    /// This one message was turned away, and others may still go.
    Refused(Error),
    /// Nothing can be sent for now.
    Down(Error),
}

pub struct Sender<'a> {
    config: &'a Config,
    outbox: PathBuf,
    connection: Option<SmtpConnection>,
}

impl<'a> Sender<'a> {
    pub fn new(home: &Home, config: &'a Config) -> Self {
        Self { config, outbox: home.path("outbox"), connection: None }
    }

    /// `name` is the file that the mail becomes, where there is no server.
    pub fn send(&mut self, message: &Message, name: &str) -> Result<(), Failure> {
        let to = || message.envelope().to().iter().map(ToString::to_string).collect::<String>();
        let refused = |why: String| {
            Failure::Refused(Error::new(
                format!("mail to {} was refused: {why}", to()),
                "It is kept and will be tried again. Check the address.",
            ))
        };
        match (&self.config.mail.smtp, &self.config.mail.sendmail) {
            (Some(server), _) => {
                let mut connection = self
                    .connection
                    .take()
                    .map_or_else(|| connect(server, self.config.address()), Ok)
                    .map_err(Failure::Down)?;
                match connection.send(message.envelope(), &message.formatted()) {
                    Ok(_) => self.connection = Some(connection),
                    // lettre hangs up after any error, so the next mail connects afresh.
                    Err(error) if error.status().is_some() || error.is_client() => {
                        return Err(refused(error.to_string()));
                    }
                    Err(error) => return Err(Failure::Down(server.trouble(None, false, error))),
                }
                Ok(())
            }
            (None, Some(program)) => SendmailTransport::new_with_command(program)
                .send(message)
                .map_err(|error| refused(format!("{}: {error}", program.display()))),
            (None, None) => {
                write_synced(&self.outbox.join(format!("{name}.eml")), message.formatted()).map_err(Failure::Down)
            }
        }
    }
}

impl Drop for Sender<'_> {
    fn drop(&mut self) {
        let _ = self.connection.as_mut().map(SmtpConnection::quit);
    }
}

fn connect(server: &Server, address: &str) -> Result<SmtpConnection> {
    let login = server.login(address)?;
    let trouble = |error| server.trouble(login.as_ref(), false, error);
    let mut tls = TlsParameters::builder(server.host.clone());
    if let Some(path) = &server.ca_file {
        tls = tls.add_root_certificate(Certificate::from_pem(&std::fs::read(path).at("read", path)?).map_err(trouble)?);
    }
    let (tls, hello) = (tls.build().map_err(trouble)?, ClientId::default());
    let wrapper = (server.security == Security::Tls).then_some(&tls);
    let mut connection =
        SmtpConnection::connect((server.host.as_str(), server.port), Some(TIMEOUT), &hello, wrapper, None)
            .map_err(trouble)?;
    if server.security == Security::Starttls {
        connection.starttls(&tls, &hello).map_err(trouble)?;
    }
    if let Some(login) = &login {
        let mechanisms: &[Mechanism] =
            if login.is_token { &[Mechanism::Xoauth2] } else { &[Mechanism::Plain, Mechanism::Login] };
        let credentials = Credentials::new(login.user.clone(), login.secret.clone());
        connection.auth(mechanisms, &credentials).map_err(|error| server.trouble(Some(login), true, error))?;
    }
    Ok(connection)
}
