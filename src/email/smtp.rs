//! One signed-in SMTP connection, and how a mail is handed over it.

use std::error::Error as _;
use std::time::Duration;

use lettre::Message;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use lettre::transport::smtp::response::Response;

use super::config::{Security, Server};
use super::failure::{Blame, Failure, Step, refusal};
use super::network::Network;
use super::password::Login;
use super::trust::Trust;
use crate::error::{Error, Result};

/// A server may take this many times as long over a mail as over a command. That comes to the ten minutes of RFC 5321,
/// 4.5.3.2.6: it may have taken the mail already, so to give up sooner makes duplicates.
const TIMEOUTS_FOR_A_MAIL: u32 = 20;

type SmtpError = lettre::transport::smtp::Error;

pub struct Relay<'a> {
    server: &'a Server,
    connection: AsyncSmtpConnection,
    network: Network,
}

impl<'a> Relay<'a> {
    pub fn open(server: &'a Server, address: &str) -> Result<Self> {
        let (login, network) = (server.login(address)?, Network::new(server)?);
        let connection = network.wait(network.timeout, sign_in(server, login.as_ref()));
        Ok(Self { server, connection: connection.map_err(|why| server.unreachable(why))??, network })
    }

    /// After a failure the connection is of no more use.
    pub fn send(&mut self, message: &Message) -> Result<(), Failure> {
        let (Self { server, connection, network }, envelope) = (self, message.envelope());
        let to = envelope.to().iter().map(ToString::to_string).collect::<String>();
        let heard = |step, answer: Result<Result<Response, SmtpError>, String>| match answer {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(match error.status() {
                Some(code) => refusal(step, code.into(), &servers_words(&error), &to),
                None => Failure::for_now(Blame::Connection, server.unreachable(error)),
            }),
            Err(why) => Err(Failure::for_now(Blame::Connection, server.unreachable(why))),
        };
        let is_ascii = to.is_ascii() && envelope.from().is_none_or(|from| from.to_string().is_ascii());
        let options = if is_ascii { Vec::new() } else { vec![MailParameter::SmtpUtfEight] };
        let sender = Mail::new(envelope.from().cloned(), options);
        heard(Step::Sender, network.wait(network.timeout, connection.command(sender))).map_err(|failure| {
            // A server that lacks SMTPUTF8 can still send to everyone else.
            if to.is_ascii() { failure } else { Failure { blame: Blame::Recipient, ..failure } }
        })?;
        for recipient in envelope.to() {
            let command = Rcpt::new(recipient.clone(), Vec::new());
            heard(Step::Recipient, network.wait(network.timeout, connection.command(command)))?;
        }
        heard(Step::Data, network.wait(network.timeout, connection.command(Data)))?;
        heard(Step::Data, network.wait(network.timeout * TIMEOUTS_FOR_A_MAIL, connection.message(&message.formatted())))
    }
}

impl Drop for Relay<'_> {
    fn drop(&mut self) {
        let _ = self.network.wait(Duration::from_secs(2), self.connection.quit());
    }
}

fn servers_words(error: &SmtpError) -> String {
    error.source().map(ToString::to_string).unwrap_or_default()
}

async fn sign_in(server: &Server, login: Option<&Login>) -> Result<AsyncSmtpConnection> {
    let trouble = |error: SmtpError| match error.status() {
        Some(code) => server.unreachable(format!("{code} {}", servers_words(&error))),
        None if error.is_tls() || error.is_response() || error.is_client() => server.unexpected(error),
        None => server.unreachable(error),
    };
    // lettre cannot be given a verifier. It still checks that the server holds its certificate's key, and the
    // certificate is checked below, before anything but a greeting has been sent.
    let unchecked = TlsParameters::builder(server.host.clone());
    let unchecked = unchecked.dangerous_accept_invalid_certs(true).dangerous_accept_invalid_hostnames(true);
    let (tls, hello) = (unchecked.build().map_err(Error::internal)?, ClientId::default());
    let wrapper = (server.security == Security::Tls).then(|| tls.clone());
    let place = (server.host.as_str(), server.port);
    let mut connection =
        AsyncSmtpConnection::connect_tokio1(place, None, &hello, wrapper, None).await.map_err(trouble)?;
    if server.security == Security::Starttls {
        connection.starttls(tls, &hello).await.map_err(trouble)?;
    }
    if server.security != Security::None {
        let chain = connection.certificate_chain().map_err(trouble)?;
        Trust::new(server)?.check(chain).map_err(|error| server.untrusted(error))?;
    }
    if let Some(login) = login {
        let mechanisms: &[Mechanism] =
            if login.is_token { &[Mechanism::Xoauth2] } else { &[Mechanism::Plain, Mechanism::Login] };
        let credentials = Credentials::new(login.user.clone(), login.secret.clone());
        connection.auth(mechanisms, &credentials).await.map_err(|error| match error.status() {
            Some(code) if error.is_permanent() => {
                server.login_refused(login, &format!("{code} {}", servers_words(&error)))
            }
            _ => server.unreachable(login.hidden_in(&error.to_string())),
        })?;
    }
    Ok(connection)
}
