//! Mail in and out, and the calendar that it runs to. Nothing here knows the rules of any game.

mod arrival;
mod config;
mod content;
mod failure;
mod files;
mod html;
mod imap;
mod incoming;
mod mailbox;
mod network;
mod outgoing;
mod pace;
mod password;
mod quoting;
mod sender;
mod smime;
mod smtp;
mod spool;
mod token;
mod trust;
mod zones;

pub use arrival::{Arrival, Collector, MAX_MEGABYTES, Missed};
pub use config::{Account, Config, Security, Server};
pub use content::{Attached, Content, Unreadable};
pub use failure::{Blame, Failure};
pub use files::read_mail;
pub use html::{STRIKE, html_to_text};
pub use incoming::{Incoming, Nature};
pub use mailbox::{Cursor, INBOX, Mailbox};
pub use outgoing::{Outgoing, address, is_same_person};
pub use pace::{Pace, date_ahead, moment, zone};
pub use quoting::{EarlierMail, Origin, Thread, origins};
pub use sender::Sender;
pub use spool::read_spool;
pub use token::Token;
pub use zones::unquoted;
