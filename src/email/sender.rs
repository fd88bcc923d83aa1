//! Hands mail over: to an SMTP server, to sendmail, or to the outbox folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lettre::{Message, SendmailTransport, Transport};

use super::config::Config;
use super::failure::{Blame, Failure};
use super::smtp::Relay;
use crate::error::Error;
use crate::store::{Home, write_synced};

/// If it breaks off for so many recipients in a row, it is the server that is at fault and not the mails.
const MAX_BREAKS: usize = 3;

pub struct Sender<'a> {
    config: &'a Config,
    outbox: PathBuf,
    relay: Option<Relay<'a>>,
    /// Those for whom it has broken off since it last took a mail.
    breaks: BTreeSet<String>,
}

impl<'a> Sender<'a> {
    pub fn new(home: &Home, config: &'a Config) -> Self {
        Self { config, outbox: home.path("outbox"), relay: None, breaks: BTreeSet::new() }
    }

    /// `name` is the file that the mail becomes, where there is no server.
    pub fn send(&mut self, message: &Message, name: &str) -> Result<(), Failure> {
        let down = |error| Failure::for_now(Blame::Server, error);
        let Some(server) = &self.config.mail.smtp else {
            return match &self.config.mail.sendmail {
                Some(program) => by_sendmail(program, message),
                None => write_synced(&self.outbox.join(format!("{name}.eml")), message.formatted()).map_err(down),
            };
        };
        let mut relay = match self.relay.take() {
            Some(relay) => relay,
            None => Relay::open(server, self.config.address()).map_err(down)?,
        };
        match relay.send(message) {
            Ok(()) => {
                self.relay = Some(relay);
                self.breaks.clear();
                Ok(())
            }
            Err(failure) if failure.blame == Blame::Connection => {
                self.breaks.extend(message.envelope().to().iter().map(ToString::to_string));
                Err(if self.breaks.len() < MAX_BREAKS { failure } else { down(failure.error) })
            }
            Err(failure) => Err(failure),
        }
    }
}

/// lettre does not pass on its exit code, so a failure is never known to be final.
fn by_sendmail(program: &Path, message: &Message) -> Result<(), Failure> {
    SendmailTransport::new_with_command(program).send(message).map_err(|error| {
        let to: String = message.envelope().to().iter().map(ToString::to_string).collect();
        let cause = format!("{} did not take the mail to {to}: {error}", program.display());
        let blame = if program.is_absolute() && !program.exists() { Blame::Server } else { Blame::Content };
        Failure::for_now(
            blame,
            Error::new(cause, "It is kept and will be tried again. Check that program and its log."),
        )
    })
}
