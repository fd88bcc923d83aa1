//! Fetches, parses and sends mail, and works out when turns fall due. Nothing here knows the rules
//! of any game: `tick` decides what to do with a message.

mod addresses;
mod config;
mod connection;
mod dates;
mod fetch;
mod parse;
mod quotes;
mod reply_key;
mod schedule;
mod send;

pub use addresses::{address, is_same_person, mailbox_and_tag};
pub use config::{Account, Config, MailServer, SET_UP_AGAIN, Security};
pub use dates::{date_ahead, format_time, zone};
pub use fetch::{
    Collector, INBOX, ImapCursor, MAX_MEGABYTES, Mailbox, Missed, RawMessage, read_mail, read_spool,
};
pub use parse::{Attached, Content, Incoming, MailKind, STRIKE, Unreadable, html_to_text};
pub use quotes::{EarlierMail, Origin, Thread, origins, unquoted};
pub use reply_key::ReplyKey;
pub use schedule::Schedule;
pub use send::{Blame, Outgoing, SendFailure, Sender};
