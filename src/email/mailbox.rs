//! Fetches new mail over IMAP, and changes nothing in the mailbox.
//!
//! No message is given up on, and none holds up another: one that cannot be had is asked for again at every pass.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use async_imap::imap_proto::{AttributeValue, MailboxDatum, MailboxListData, NameAttribute, Response, ResponseCode};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::arrival::{Arrival, Collector, MAX_MEGABYTES, Missed};
use super::config::Server;
use super::imap::{Connection, Setback};
use super::password::Login;
use crate::error::{Error, Result};

pub const INBOX: &str = "INBOX";
/// How many messages' headers are asked for at once.
const BATCH: usize = 200;
/// How many times in a pass a connection that has broken is made again.
const RECONNECTIONS: u32 = 2;
/// A whole pass may take as long as this many commands may. The next carries on from where it got to.
const TIMEOUTS_IN_A_PASS: u32 = 40;
/// In bytes a second: a large message is given as long as it would take at this speed.
const SLOWEST_LINE: u64 = 50_000;
const MAX_JUNK_FOLDERS: usize = 10;

/// How far a folder has been read. UIDs mean nothing once its UIDVALIDITY changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    validity: u32,
    uid: u32,
    /// Those up to `uid` that could not be had.
    missed: BTreeSet<u32>,
    /// How many passes have asked for those again.
    retries: usize,
}

/// What the server has said of one message.
#[derive(Default)]
struct Fetched {
    size: u64,
    time: Option<Timestamp>,
    bytes: Option<Vec<u8>>,
}

/// What EXAMINE says of a folder.
#[derive(Default)]
struct Examined {
    validity: u32,
    is_empty: bool,
}

pub struct Mailbox<'a> {
    server: &'a Server,
    login: Login,
    /// `None` once it has broken.
    connection: Option<Connection>,
    timeout: Duration,
    breaks: u32,
    opened: Instant,
    /// The folder that is being read, with its UIDVALIDITY.
    folder: Option<(String, u32)>,
}

impl<'a> Mailbox<'a> {
    pub fn open(server: &'a Server, address: &str) -> Result<Self> {
        let no_password = || {
            Error::new(
                "[mail.imap] gives no password",
                "Add password_file, password_env, password_command or token_command.",
            )
        };
        let login = server.login(address)?.ok_or_else(no_password)?;
        let connection = Connection::open(server, &login)?;
        let timeout = connection.timeout();
        Ok(Self {
            server,
            login,
            connection: Some(connection),
            timeout,
            breaks: 0,
            opened: Instant::now(),
            folder: None,
        })
    }

    /// The folders that mail may have been put in by mistake.
    pub fn junk_folders(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.folder = None;
        let listed = self.ask("LIST \"\" \"*\"", self.timeout, &mut |response| {
            if let Response::MailboxData(MailboxDatum::List(folder)) = response
                && is_junk(folder)
                && names.len() < MAX_JUNK_FOLDERS
            {
                names.push(folder.name.to_string());
            }
        });
        listed.map_err(|setback| self.cannot("list its folders", &setback))?;
        Ok(names)
    }

    /// Offers `collector` each message after `cursor` that came since about `since`, and moves the cursor past it.
    pub fn fetch(
        &mut self,
        folder: &str,
        cursor: &mut Cursor,
        since: Timestamp,
        collector: &mut dyn Collector,
    ) -> Result<Vec<Missed>> {
        self.folder = None;
        let examined = self.examine(folder).map_err(|setback| self.cannot(&format!("open {folder}"), &setback))?;
        self.folder = Some((folder.to_owned(), examined.validity));
        if examined.validity != cursor.validity || examined.validity == 0 {
            *cursor = Cursor { validity: examined.validity, ..Cursor::default() };
        }
        if examined.is_empty {
            return Ok(Vec::new());
        }
        let first = cursor.missed.first().copied().unwrap_or(cursor.uid.saturating_add(1));
        let present =
            self.uids_from(first, since).map_err(|setback| self.cannot(&format!("search {folder}"), &setback))?;
        cursor.missed.retain(|uid| present.contains(uid));
        let mut again: Vec<u32> = cursor.missed.iter().copied().collect();
        if !again.is_empty() {
            // Each has its turn at being asked for first, in case the others break the connection.
            let first = cursor.retries % again.len();
            again.rotate_left(first);
            cursor.retries += 1;
        }
        // `n:*` takes in the last message even when its UID is below n.
        let fresh: Vec<u32> = present.into_iter().filter(|&uid| uid > cursor.uid).collect();

        let mut missed = Vec::new();
        for batch in fresh.chunks(BATCH) {
            let mut heads = if batch.len() > 1 { self.heads(batch).unwrap_or_default() } else { BTreeMap::new() };
            for &uid in batch {
                if let Some(why) = self.reason_to_stop() {
                    return Err(self.server.unreachable(why));
                }
                if let Some(miss) = self.take(uid, heads.remove(&uid), collector)? {
                    missed.push(miss);
                    cursor.missed.insert(uid);
                }
                cursor.uid = uid;
            }
        }
        // These come last, since one that breaks the connection would do so every time.
        for uid in again {
            match self.take(uid, None, collector)? {
                Some(miss) => missed.push(miss),
                None => drop(cursor.missed.remove(&uid)),
            }
        }
        Ok(missed)
    }

    fn cannot(&self, doing: &str, setback: &Setback) -> Error {
        match setback {
            Setback::Broken(why) => self.server.unreachable(why),
            Setback::Refused(why) => Error::new(
                format!("{} would not {doing}: {why}", self.server.host),
                "Nothing is lost: the next tick tries again. If it goes on, ask whoever runs that server.",
            ),
        }
    }

    fn reason_to_stop(&self) -> Option<&'static str> {
        if self.breaks > RECONNECTIONS {
            Some("the connection keeps breaking")
        } else if self.opened.elapsed() > self.timeout * TIMEOUTS_IN_A_PASS {
            Some("it is too slow to finish in one pass")
        } else {
            None
        }
    }

    fn ask(&mut self, command: &str, limit: Duration, hear: &mut dyn FnMut(&Response)) -> Result<(), Setback> {
        if let Some(why) = self.reason_to_stop() {
            return Err(Setback::Broken(why.to_owned()));
        }
        let asked = self.connected().and_then(|connection| connection.ask(command, limit, hear));
        if let Err(Setback::Broken(_)) = asked {
            self.connection = None;
            self.breaks += 1;
        }
        asked
    }

    /// Connects again if need be, and opens the folder that was being read.
    fn connected(&mut self) -> Result<&mut Connection, Setback> {
        if self.connection.is_none() {
            let connection =
                Connection::open(self.server, &self.login).map_err(|error| Setback::Broken(error.cause))?;
            self.connection = Some(connection);
            if let Some((folder, validity)) = self.folder.clone()
                && !self.examine(&folder).is_ok_and(|examined| examined.validity == validity)
            {
                self.connection = None;
            }
        }
        self.connection.as_mut().ok_or_else(|| Setback::Broken("the folder could not be opened again".to_owned()))
    }

    fn examine(&mut self, folder: &str) -> Result<Examined, Setback> {
        let mut examined = Examined::default();
        let command = format!("EXAMINE \"{}\"", folder.replace('\\', "\\\\").replace('"', "\\\""));
        self.ask(&command, self.timeout, &mut |response| match response {
            Response::MailboxData(MailboxDatum::Exists(count)) => examined.is_empty = *count == 0,
            Response::Data { outcome, .. } => {
                if let Some(ResponseCode::UidValidity(validity)) = outcome.code {
                    examined.validity = validity;
                }
            }
            _ => {}
        })?;
        Ok(examined)
    }

    fn uids_from(&mut self, first: u32, since: Timestamp) -> Result<BTreeSet<u32>, Setback> {
        // SINCE is a date in the server's own zone, so it is given two days' grace.
        let since = since.saturating_sub(SignedDuration::from_hours(48)).unwrap_or(since).strftime("%d-%b-%Y");
        let mut found: Option<BTreeSet<u32>> = None;
        let searched = self.ask(&format!("UID SEARCH UID {first}:* SINCE {since}"), self.timeout, &mut |response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                found.get_or_insert_default().extend(uids);
            }
        });
        match (searched, found) {
            (Ok(()), Some(found)) => Ok(found),
            (Err(Setback::Broken(why)), _) => Err(Setback::Broken(why)),
            // A search that is refused, or not answered, does not show that there is nothing.
            _ => Ok(self.fetch_items(&format!("{first}:*"), "", self.timeout)?.into_keys().collect()),
        }
    }

    fn heads(&mut self, uids: &[u32]) -> Result<BTreeMap<u32, Fetched>, Setback> {
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        self.fetch_items(&set, " RFC822.SIZE INTERNALDATE BODY.PEEK[HEADER]", self.timeout)
    }

    /// What the server gives, by UID. It may answer for one message in several parts, and for others unasked.
    fn fetch_items(&mut self, set: &str, items: &str, limit: Duration) -> Result<BTreeMap<u32, Fetched>, Setback> {
        let mut uids: BTreeMap<u32, u32> = BTreeMap::new();
        let mut by_position: BTreeMap<u32, Fetched> = BTreeMap::new();
        self.ask(&format!("UID FETCH {set} (UID{items})"), limit, &mut |response| {
            let Response::Fetch(position, attributes) = response else { return };
            let fetched = by_position.entry(*position).or_default();
            for attribute in attributes {
                match attribute {
                    AttributeValue::Uid(uid) => drop(uids.insert(*position, *uid)),
                    AttributeValue::Rfc822Size(size) => fetched.size = u64::from(*size),
                    AttributeValue::InternalDate(date) => {
                        fetched.time = Timestamp::strptime("%d-%b-%Y %H:%M:%S %z", date.trim()).ok();
                    }
                    AttributeValue::BodySection { data: Some(bytes), .. } if !bytes.trim_ascii().is_empty() => {
                        fetched.bytes = Some(bytes.to_vec());
                    }
                    _ => {}
                }
            }
        })?;
        Ok(by_position.into_iter().filter_map(|(position, fetched)| Some((*uids.get(&position)?, fetched))).collect())
    }

    /// Looks at one message's headers, and fetches the rest if it is wanted. `known` is what a batch gave for it.
    fn take(&mut self, uid: u32, known: Option<Fetched>, collector: &mut dyn Collector) -> Result<Option<Missed>> {
        let (folder, validity) = self.folder.clone().unwrap_or_default();
        let place = format!("message {validity}/{uid} in {folder}");
        let outline = match known.filter(|known| known.bytes.is_some()) {
            Some(known) => known,
            None => match self.heads(&[uid]) {
                Ok(mut heads) => heads.remove(&uid).unwrap_or_default(),
                Err(Setback::Refused(_)) => Fetched::default(),
                Err(Setback::Broken(why)) => return Ok(Some(Missed { place, head: None, why })),
            },
        };
        let head = outline.bytes.map(|bytes| Arrival::head_of(&bytes, outline.time));
        match head {
            Some(head) if !collector.wants(&head) => return Ok(None),
            Some(head) if outline.size > MAX_MEGABYTES << 20 => return collector.keep(head).map(|()| None),
            _ => {}
        }
        let limit = self.timeout + Duration::from_secs(outline.size.min(MAX_MEGABYTES << 20) / SLOWEST_LINE);
        let whole = match self.fetch_items(&uid.to_string(), " INTERNALDATE BODY.PEEK[]", limit) {
            Ok(mut fetched) => fetched.remove(&uid).unwrap_or_default(),
            Err(setback) => return Ok(Some(Missed { place, head, why: setback.words().to_owned() })),
        };
        let Some(raw) = whole.bytes else {
            return Ok(Some(Missed { place, head, why: "the server gave nothing for it".to_owned() }));
        };
        let time = whole.time.or(outline.time);
        if raw.len() as u64 > MAX_MEGABYTES << 20 {
            collector.keep(Arrival::head_of(&raw, time))?;
        } else {
            collector.keep(Arrival { raw, time, is_cut: false })?;
        }
        Ok(None)
    }
}

impl Drop for Mailbox<'_> {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.close();
        }
    }
}

fn is_junk(folder: &MailboxListData) -> bool {
    const NAMES: [&str; 6] = ["junk", "spam", "junk e-mail", "junk email", "bulk mail", "bulk"];
    let leaf = folder.name.rsplit(folder.delimiter.as_deref().unwrap_or("/")).next().unwrap_or_default().to_lowercase();
    let has = |attribute| folder.name_attributes.contains(&attribute);
    let can_be_opened = !has(NameAttribute::NoSelect) && !folder.name.contains(['\r', '\n']);
    can_be_opened && (has(NameAttribute::Junk) || NAMES.contains(&leaf.as_str()))
}
