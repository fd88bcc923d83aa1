//! The IMAP commands that `Mailbox` needs. The client connects again if the connection breaks, and
//! gives up on a server that is too slow or unreliable to finish in this tick.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use async_imap::imap_proto::{
    AttributeValue, MailboxDatum, MailboxListData, Response, ResponseCode,
};
use jiff::{SignedDuration, Timestamp};

use super::arrival::MAX_BYTES;
use super::imap_connection::{ImapConnection, ImapError};
use crate::email::config::MailServer;
use crate::email::connection::Login;
use crate::error::Result;

/// How many times in a tick a connection that has broken is made again.
const MAX_RECONNECTIONS: u32 = 2;
/// A tick may fetch for as long as this many commands may take. The next carries on from there.
const TIMEOUTS_IN_A_TICK: u32 = 40;
/// A large message is given as long as it would take at this speed.
const SLOWEST_BYTES_PER_SECOND: u64 = 50_000;
/// SINCE is a date in the server's own time zone, so a search starts this much earlier.
const SEARCH_MARGIN: SignedDuration = SignedDuration::from_hours(48);

/// What the server has said of one message.
#[derive(Default)]
pub struct Fetched {
    pub size: Option<u64>,
    pub time: Option<Timestamp>,
    /// Its headers or the whole of it, whichever was asked for.
    pub bytes: Option<Vec<u8>>,
}

/// What EXAMINE says of a folder.
#[derive(Clone)]
pub struct ImapFolder {
    pub name: String,
    /// Its UIDVALIDITY.
    pub validity: u32,
    pub is_empty: bool,
}

pub struct ImapClient<'a> {
    server: &'a MailServer,
    login: Login,
    /// `None` while it is broken.
    connection: Option<ImapConnection>,
    timeout: Duration,
    times_broken: u32,
    started: Instant,
    /// The folder that is being read, which a new connection must open again.
    folder: Option<ImapFolder>,
}

impl<'a> ImapClient<'a> {
    pub fn open(server: &'a MailServer, login: Login) -> Result<Self> {
        let connection = ImapConnection::open(server, &login)?;
        Ok(Self {
            server,
            login,
            timeout: connection.timeout(),
            connection: Some(connection),
            times_broken: 0,
            started: Instant::now(),
            folder: None,
        })
    }

    pub fn reason_to_stop(&self) -> Option<&'static str> {
        if self.times_broken > MAX_RECONNECTIONS {
            Some("the connection keeps breaking")
        } else if self.started.elapsed() > self.timeout * TIMEOUTS_IN_A_TICK {
            Some("it is too slow to finish in one pass")
        } else {
            None
        }
    }

    pub fn list_folders(
        &mut self,
        on_folder: &mut dyn FnMut(&MailboxListData),
    ) -> Result<(), ImapError> {
        self.folder = None;
        self.run("LIST \"\" \"*\"", self.timeout, &mut |response| {
            if let Response::MailboxData(MailboxDatum::List(folder)) = response {
                on_folder(folder);
            }
        })
    }

    /// Opens a folder, read-only, for the searches and fetches that follow.
    pub fn open_folder(&mut self, name: &str) -> Result<ImapFolder, ImapError> {
        self.folder = None;
        let folder = self.examine(name)?;
        self.folder = Some(folder.clone());
        Ok(folder)
    }

    /// The UIDs, from `first` on, of the messages that came since about `since`.
    pub fn search(&mut self, first: u32, since: Timestamp) -> Result<BTreeSet<u32>, ImapError> {
        let date = since
            .saturating_sub(SEARCH_MARGIN)
            .unwrap_or(since)
            .strftime("%d-%b-%Y");
        let command = format!("UID SEARCH UID {first}:* SINCE {date}");
        let mut found: Option<BTreeSet<u32>> = None;
        let outcome = self.run(&command, self.timeout, &mut |response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                found.get_or_insert_default().extend(uids);
            }
        });
        match (outcome, found) {
            (Ok(()), Some(found)) => Ok(found),
            (Err(ImapError::Broken(why)), _) => Err(ImapError::Broken(why)),
            // A search that is refused, or not answered, does not show that there is nothing.
            (Ok(()), None) | (Err(ImapError::Refused(_)), _) => {
                let messages = self.fetch(&format!("{first}:*"), "UID", self.timeout)?;
                Ok(messages.into_keys().collect())
            }
        }
    }

    pub fn fetch_headers(&mut self, uids: &[u32]) -> Result<BTreeMap<u32, Fetched>, ImapError> {
        let uids: Vec<String> = uids.iter().map(u32::to_string).collect();
        let items = "UID RFC822.SIZE INTERNALDATE BODY.PEEK[HEADER]";
        self.fetch(&uids.join(","), items, self.timeout)
    }

    pub fn fetch_whole(&mut self, uid: u32, size: Option<u64>) -> Result<Fetched, ImapError> {
        let extra_seconds = size.map_or(0, |size| size.min(MAX_BYTES) / SLOWEST_BYTES_PER_SECOND);
        let limit = self.timeout + Duration::from_secs(extra_seconds);
        let mut messages = self.fetch(&uid.to_string(), "UID INTERNALDATE BODY.PEEK[]", limit)?;
        Ok(messages.remove(&uid).unwrap_or_default())
    }

    /// What the server gives, by UID. It may answer for one message in several parts, and for
    /// others unasked.
    fn fetch(
        &mut self,
        uids: &str,
        items: &str,
        limit: Duration,
    ) -> Result<BTreeMap<u32, Fetched>, ImapError> {
        let mut by_position: BTreeMap<u32, FetchResponse> = BTreeMap::new();
        let command = format!("UID FETCH {uids} ({items})");
        self.run(&command, limit, &mut |response| {
            if let Response::Fetch(position, attributes) = response {
                by_position.entry(*position).or_default().add(attributes);
            }
        })?;
        let by_uid = by_position
            .into_values()
            .filter_map(|response| Some((response.uid?, response.message)));
        Ok(by_uid.collect())
    }

    fn examine(&mut self, name: &str) -> Result<ImapFolder, ImapError> {
        let mut folder = ImapFolder {
            name: name.to_owned(),
            validity: 0,
            is_empty: false,
        };
        let escaped = name.replace('\\', "\\\\").replace('"', "\\\"");
        let command = format!("EXAMINE \"{escaped}\"");
        self.run(&command, self.timeout, &mut |response| match response {
            Response::MailboxData(MailboxDatum::Exists(count)) => folder.is_empty = *count == 0,
            Response::Data { outcome, .. } => {
                if let Some(ResponseCode::UidValidity(validity)) = outcome.code {
                    folder.validity = validity;
                }
            }
            _ => {}
        })?;
        Ok(folder)
    }

    fn run(
        &mut self,
        command: &str,
        limit: Duration,
        on_response: &mut dyn FnMut(&Response),
    ) -> Result<(), ImapError> {
        if let Some(why) = self.reason_to_stop() {
            return Err(ImapError::Broken(why.to_owned()));
        }
        let outcome = self
            .connection()
            .and_then(|connection| connection.run(command, limit, on_response));
        if let Err(ImapError::Broken(_)) = outcome {
            self.connection = None;
            self.times_broken += 1;
        }
        outcome
    }

    fn connection(&mut self) -> Result<&mut ImapConnection, ImapError> {
        if self.connection.is_none() {
            self.reconnect()?;
        }
        self.connection
            .as_mut()
            .ok_or_else(|| ImapError::Broken("the folder could not be opened again".to_owned()))
    }

    /// Leaves no connection unless the folder that was being read opens with the same UIDs.
    fn reconnect(&mut self) -> Result<(), ImapError> {
        let connection = ImapConnection::open(self.server, &self.login)
            .map_err(|error| ImapError::Broken(error.cause))?;
        self.connection = Some(connection);
        let Some(before) = self.folder.clone() else {
            return Ok(());
        };
        let reopened = self.examine(&before.name);
        if !reopened.is_ok_and(|folder| folder.validity == before.validity) {
            self.connection = None;
        }
        Ok(())
    }
}

impl Drop for ImapClient<'_> {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.close();
        }
    }
}

/// The parts of the server's answer for one message, so far.
#[derive(Default)]
struct FetchResponse {
    uid: Option<u32>,
    message: Fetched,
}

impl FetchResponse {
    fn add(&mut self, attributes: &[AttributeValue]) {
        for attribute in attributes {
            match attribute {
                AttributeValue::Uid(uid) => self.uid = Some(*uid),
                AttributeValue::Rfc822Size(size) => self.message.size = Some(u64::from(*size)),
                AttributeValue::InternalDate(date) => {
                    self.message.time =
                        Timestamp::strptime("%d-%b-%Y %H:%M:%S %z", date.trim()).ok();
                }
                AttributeValue::BodySection {
                    data: Some(bytes), ..
                } if !bytes.trim_ascii().is_empty() => {
                    self.message.bytes = Some(bytes.to_vec());
                }
                _ => {}
            }
        }
    }
}
