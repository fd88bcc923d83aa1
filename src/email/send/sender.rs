//! Sends each mail in the way that the settings say: to an SMTP server, to sendmail, or else to the
//! outbox folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lettre::{Message, SendmailTransport, Transport};

use super::failure::{Blame, SendFailure};
use super::smtp::{SmtpConnection, recipients};
use crate::email::config::{Config, MailServer};
use crate::error::Error;
use crate::store::{Home, write_synced};

/// If the connection breaks for so many recipients in a row, the server is at fault, not the mails.
const MAX_INTERRUPTED: usize = 3;

pub struct Sender<'a> {
    config: &'a Config,
    outbox: PathBuf,
    /// Kept open from one mail to the next, until one fails.
    connection: Option<SmtpConnection<'a>>,
    /// The recipients for whom the connection has broken since the server last took a mail.
    interrupted: BTreeSet<String>,
}

impl<'a> Sender<'a> {
    pub fn new(home: &Home, config: &'a Config) -> Self {
        Self {
            config,
            outbox: home.path("outbox"),
            connection: None,
            interrupted: BTreeSet::new(),
        }
    }

    /// `name` names the mail's file, if it goes to the outbox folder.
    pub fn send(&mut self, message: &Message, name: &str) -> Result<(), SendFailure> {
        let account = &self.config.mail;
        if let Some(server) = &account.smtp {
            self.send_by_smtp(server, message)
        } else if let Some(program) = &account.sendmail {
            send_by_sendmail(program, message)
        } else {
            let path = self.outbox.join(format!("{name}.eml"));
            write_synced(&path, message.formatted()).map_err(server_failure)
        }
    }

    fn send_by_smtp(
        &mut self,
        server: &'a MailServer,
        message: &Message,
    ) -> Result<(), SendFailure> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => SmtpConnection::open(server, self.config.address()).map_err(server_failure)?,
        };
        let Err(failure) = connection.send(message) else {
            self.connection = Some(connection);
            self.interrupted.clear();
            return Ok(());
        };
        if failure.blame == Blame::Connection {
            let addresses = message.envelope().to();
            self.interrupted
                .extend(addresses.iter().map(ToString::to_string));
            if self.interrupted.len() >= MAX_INTERRUPTED {
                return Err(server_failure(failure.error));
            }
        }
        Err(failure)
    }
}

fn server_failure(error: Error) -> SendFailure {
    SendFailure::for_now(Blame::MailServer, error)
}

/// lettre does not pass on the program's exit code, so a failure is never known to be final.
fn send_by_sendmail(program: &Path, message: &Message) -> Result<(), SendFailure> {
    let Err(error) = SendmailTransport::new_with_command(program).send(message) else {
        return Ok(());
    };
    let is_missing = program.is_absolute() && !program.exists();
    let blame = if is_missing {
        Blame::MailServer
    } else {
        Blame::Content
    };
    let to = recipients(message);
    let error = Error::new(
        format!(
            "{} did not take the mail to {to}: {error}",
            program.display()
        ),
        "It is kept and will be tried again. Check that program and its log.",
    );
    Err(SendFailure::for_now(blame, error))
}
