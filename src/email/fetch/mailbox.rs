//! Fetches new mail over IMAP, and changes nothing in the mailbox.
//!
//! No message is given up on, and none holds up another: one that cannot be fetched is asked for
//! again at every tick.

use std::collections::BTreeMap;

use async_imap::imap_proto::{MailboxListData, NameAttribute};
use jiff::Timestamp;

use super::arrival::{Collector, MAX_BYTES, Missed, RawMessage};
use super::cursor::ImapCursor;
use super::imap_client::{Fetched, ImapClient, ImapFolder};
use super::imap_connection::ImapError;
use crate::email::config::MailServer;
use crate::email::connection::{Login, errors};
use crate::error::{Error, Result};

pub const INBOX: &str = "INBOX";
/// How many messages' headers are asked for at once.
const BATCH_SIZE: usize = 200;
const MAX_JUNK_FOLDERS: usize = 10;
const JUNK_FOLDER_NAMES: [&str; 6] = [
    "junk",
    "spam",
    "junk e-mail",
    "junk email",
    "bulk mail",
    "bulk",
];

pub struct Mailbox<'a> {
    server: &'a MailServer,
    client: ImapClient<'a>,
}

impl<'a> Mailbox<'a> {
    pub fn open(server: &'a MailServer, address: &str) -> Result<Self> {
        let Some(login) = Login::for_server(server, address)? else {
            return Err(Error::new(
                "[mail.imap] gives no password",
                "Add password_file, password_env, password_command or token_command.",
            ));
        };
        let client = ImapClient::open(server, login)?;
        Ok(Self { server, client })
    }

    /// The folders that mail may have been put in by mistake.
    pub fn junk_folders(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        let listed = self.client.list_folders(&mut |folder| {
            if is_junk(folder) && names.len() < MAX_JUNK_FOLDERS {
                names.push(folder.name.to_string());
            }
        });
        listed.map_err(|error| self.cannot("list its folders", &error))?;
        Ok(names)
    }

    /// Offers `collector` each message after `cursor` that came since about `since`, and moves the
    /// cursor past it.
    pub fn fetch(
        &mut self,
        folder_name: &str,
        cursor: &mut ImapCursor,
        since: Timestamp,
        collector: &mut dyn Collector,
    ) -> Result<Vec<Missed>> {
        let folder = self
            .client
            .open_folder(folder_name)
            .map_err(|error| self.cannot(&format!("open {folder_name}"), &error))?;
        cursor.check_validity(folder.validity);
        if folder.is_empty {
            return Ok(Vec::new());
        }
        let present = self
            .client
            .search(cursor.first_wanted(), since)
            .map_err(|error| self.cannot(&format!("search {folder_name}"), &error))?;
        let retries = cursor.plan_retries(&present);
        // A search for `n:*` takes in the last message even when its UID is below n.
        let new: Vec<u32> = present
            .into_iter()
            .filter(|&uid| cursor.is_new(uid))
            .collect();

        let mut missed = Vec::new();
        for batch in new.chunks(BATCH_SIZE) {
            missed.extend(self.collect_batch(&folder, batch, cursor, collector)?);
        }
        // These come last, since one that breaks the connection would do so every time.
        for uid in retries {
            match self.collect_message(&folder, uid, None, collector)? {
                Some(miss) => missed.push(miss),
                None => cursor.remove_missed(uid),
            }
        }
        Ok(missed)
    }

    fn collect_batch(
        &mut self,
        folder: &ImapFolder,
        uids: &[u32],
        cursor: &mut ImapCursor,
        collector: &mut dyn Collector,
    ) -> Result<Vec<Missed>> {
        // If this fails, each message's headers are asked for on their own.
        let mut headers = if uids.len() > 1 {
            self.client.fetch_headers(uids).unwrap_or_default()
        } else {
            BTreeMap::new()
        };
        let mut missed = Vec::new();
        for &uid in uids {
            if let Some(why) = self.client.reason_to_stop() {
                return Err(errors::unreachable(self.server, why));
            }
            if let Some(miss) =
                self.collect_message(folder, uid, headers.remove(&uid), collector)?
            {
                missed.push(miss);
                cursor.add_missed(uid);
            }
            cursor.advance_to(uid);
        }
        Ok(missed)
    }

    /// Looks at one message's headers, and fetches the rest if it is wanted. Returns `None` if
    /// nothing was missed.
    fn collect_message(
        &mut self,
        folder: &ImapFolder,
        uid: u32,
        from_batch: Option<Fetched>,
        collector: &mut dyn Collector,
    ) -> Result<Option<Missed>> {
        let place = format!("message {}/{uid} in {}", folder.validity, folder.name);
        let headers = match self.headers_of(uid, from_batch) {
            Ok(headers) => headers,
            // The server may still give the whole message.
            Err(ImapError::Refused(_)) => Fetched::default(),
            Err(ImapError::Broken(why)) => return Ok(Some(Missed::without_headers(place, why))),
        };
        let head = headers
            .bytes
            .map(|bytes| RawMessage::headers_only(&bytes, headers.time));
        if head.as_ref().is_some_and(|head| !collector.wants(head)) {
            return Ok(None);
        }
        let is_too_large = headers.size.is_some_and(|size| size > MAX_BYTES);
        if is_too_large && let Some(head) = head {
            collector.keep(head)?;
            return Ok(None);
        }

        let whole = match self.client.fetch_whole(uid, headers.size) {
            Ok(whole) => whole,
            Err(ImapError::Refused(why) | ImapError::Broken(why)) => {
                return Ok(Some(Missed { place, head, why }));
            }
        };
        let Some(raw) = whole.bytes else {
            let why = "the server gave nothing for it".to_owned();
            return Ok(Some(Missed { place, head, why }));
        };
        let time = whole.time.or(headers.time);
        if raw.len() as u64 > MAX_BYTES {
            collector.keep(RawMessage::headers_only(&raw, time))?;
        } else {
            collector.keep(RawMessage::new(raw, time))?;
        }
        Ok(None)
    }

    fn headers_of(&mut self, uid: u32, from_batch: Option<Fetched>) -> Result<Fetched, ImapError> {
        if let Some(headers) = from_batch
            && headers.bytes.is_some()
        {
            return Ok(headers);
        }
        let mut fetched = self.client.fetch_headers(&[uid])?;
        Ok(fetched.remove(&uid).unwrap_or_default())
    }

    fn cannot(&self, action: &str, error: &ImapError) -> Error {
        match error {
            ImapError::Broken(why) => errors::unreachable(self.server, why),
            ImapError::Refused(why) => Error::new(
                format!("{} would not {action}: {why}", self.server.host),
                "Nothing is lost: the next tick tries again. \
                 If it goes on, ask whoever runs that server.",
            ),
        }
    }
}

fn is_junk(folder: &MailboxListData) -> bool {
    let attributes = &folder.name_attributes;
    if attributes.contains(&NameAttribute::NoSelect) || folder.name.contains(['\r', '\n']) {
        return false;
    }
    let delimiter = folder.delimiter.as_deref().unwrap_or("/");
    let last_part = folder.name.rsplit(delimiter).next().unwrap_or_default();
    attributes.contains(&NameAttribute::Junk)
        || JUNK_FOLDER_NAMES.contains(&last_part.to_lowercase().as_str())
}
