//! Logs in to an SMTP server and sends mail through it, one command at a time, so that a rejection
//! can be traced to its step.

use std::error::Error as _;
use std::fmt::Display;

use lettre::Message;
use lettre::transport::smtp::Error as SmtpError;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use lettre::transport::smtp::response::Response;

use super::failure::{Blame, SendFailure};
use super::rejection::{SmtpRejection, SmtpStep};
use crate::email::config::{MailServer, Security};
use crate::email::connection::{
    CertificateVerifier, GOODBYE_TIMEOUT, Login, TimedOut, TimedRuntime, errors,
};
use crate::error::{Error, Result};

/// A server may take this many times as long over a mail as over a command. That comes to the ten
/// minutes of RFC 5321, 4.5.3.2.6: it may have taken the mail already, so to give up sooner makes
/// duplicates.
const TIMEOUTS_FOR_A_MAIL: u32 = 20;

type SmtpOutcome = Result<Result<Response, SmtpError>, TimedOut>;

pub struct SmtpConnection<'a> {
    server: &'a MailServer,
    connection: AsyncSmtpConnection,
    runtime: TimedRuntime,
}

impl<'a> SmtpConnection<'a> {
    pub fn open(server: &'a MailServer, address: &str) -> Result<Self> {
        let login = Login::for_server(server, address)?;
        let runtime = TimedRuntime::new(server)?;
        let connection = match runtime.wait(sign_in(server, login.as_ref())) {
            Ok(signed_in) => signed_in?,
            Err(timed_out) => return Err(errors::unreachable(server, timed_out)),
        };
        Ok(Self {
            server,
            connection,
            runtime,
        })
    }

    /// After a failure the connection is of no more use.
    pub fn send(&mut self, message: &Message) -> Result<(), SendFailure> {
        let to = recipients(message);
        self.name_sender(message, &to)?;
        for recipient in message.envelope().to() {
            let command = Rcpt::new(recipient.clone(), Vec::new());
            self.run(command, SmtpStep::Recipient, &to)?;
        }
        self.run(Data, SmtpStep::Data, &to)?;
        let limit = self.runtime.timeout * TIMEOUTS_FOR_A_MAIL;
        let bytes = message.formatted();
        let outcome = self
            .runtime
            .wait_up_to(limit, self.connection.message(&bytes));
        self.check(outcome, SmtpStep::Data, &to)
    }

    fn name_sender(&mut self, message: &Message, to: &str) -> Result<(), SendFailure> {
        let from = message.envelope().from();
        let is_ascii = to.is_ascii() && from.is_none_or(|from| from.to_string().is_ascii());
        let options = if is_ascii {
            Vec::new()
        } else {
            vec![MailParameter::SmtpUtfEight]
        };
        let command = Mail::new(from.cloned(), options);
        let Err(mut failure) = self.run(command, SmtpStep::Sender, to) else {
            return Ok(());
        };
        // A server that lacks SMTPUTF8 can still send to everyone else.
        if !to.is_ascii() {
            failure.blame = Blame::Recipient;
        }
        Err(failure)
    }

    fn run(&mut self, command: impl Display, step: SmtpStep, to: &str) -> Result<(), SendFailure> {
        let outcome = self.runtime.wait(self.connection.command(command));
        self.check(outcome, step, to)
    }

    fn check(&self, outcome: SmtpOutcome, step: SmtpStep, to: &str) -> Result<(), SendFailure> {
        let error = match outcome {
            Ok(Ok(_)) => return Ok(()),
            Ok(Err(error)) => error,
            Err(timed_out) => return Err(self.connection_failure(timed_out)),
        };
        let Some(code) = error.status() else {
            return Err(self.connection_failure(error));
        };
        let rejection = SmtpRejection {
            step,
            code: code.into(),
            text: &reply_text(&error),
        };
        Err(rejection.failure(to))
    }

    fn connection_failure(&self, why: impl Display) -> SendFailure {
        SendFailure::for_now(Blame::Connection, errors::unreachable(self.server, why))
    }
}

impl Drop for SmtpConnection<'_> {
    fn drop(&mut self) {
        let _ = self
            .runtime
            .wait_up_to(GOODBYE_TIMEOUT, self.connection.quit());
    }
}

/// Whom a mail is for, as an error names them. Each mail of ours has one recipient.
pub fn recipients(message: &Message) -> String {
    message
        .envelope()
        .to()
        .iter()
        .map(ToString::to_string)
        .collect()
}

/// What the server said after its reply code.
fn reply_text(error: &SmtpError) -> String {
    error.source().map(ToString::to_string).unwrap_or_default()
}

async fn sign_in(server: &MailServer, login: Option<&Login>) -> Result<AsyncSmtpConnection> {
    let mut connection = connect(server).await?;
    if let Some(login) = login {
        let mechanisms: &[Mechanism] = if login.is_token {
            &[Mechanism::Xoauth2]
        } else {
            &[Mechanism::Plain, Mechanism::Login]
        };
        let credentials = Credentials::new(login.user.clone(), login.secret.clone());
        connection
            .auth(mechanisms, &credentials)
            .await
            .map_err(|error| login_error(server, login, &error))?;
    }
    Ok(connection)
}

async fn connect(server: &MailServer) -> Result<AsyncSmtpConnection> {
    let failed = |error| connect_error(server, &error);
    // lettre cannot be given a verifier. It still checks that the server holds its certificate's
    // key, and the certificate is checked below, before anything but a greeting has been sent.
    let tls = TlsParameters::builder(server.host.clone())
        .dangerous_accept_invalid_certs(true)
        .dangerous_accept_invalid_hostnames(true)
        .build()
        .map_err(Error::internal)?;
    let tls_from_start = if server.security == Security::Tls {
        Some(tls.clone())
    } else {
        None
    };
    let hello = ClientId::default();
    let address = (server.host.as_str(), server.port);
    let mut connection =
        AsyncSmtpConnection::connect_tokio1(address, None, &hello, tls_from_start, None)
            .await
            .map_err(failed)?;
    if server.security == Security::Starttls {
        connection.starttls(tls, &hello).await.map_err(failed)?;
    }
    if server.security != Security::None {
        let chain = connection.certificate_chain().map_err(failed)?;
        CertificateVerifier::new(server)?
            .check(chain)
            .map_err(|error| errors::untrusted(server, &error))?;
    }
    Ok(connection)
}

fn connect_error(server: &MailServer, error: &SmtpError) -> Error {
    if let Some(code) = error.status() {
        errors::unreachable(server, format!("{code} {}", reply_text(error)))
    } else if error.is_tls() || error.is_response() || error.is_client() {
        errors::unexpected_answer(server, error)
    } else {
        errors::unreachable(server, error)
    }
}

fn login_error(server: &MailServer, login: &Login, error: &SmtpError) -> Error {
    if let Some(code) = error.status()
        && error.is_permanent()
    {
        return errors::login_refused(server, login, &format!("{code} {}", reply_text(error)));
    }
    errors::unreachable(server, login.redact(&error.to_string()))
}
