//! Mail in and out, and the calendar that it runs to. Nothing here knows the rules of any game.

mod config;
mod folders;
mod imap;
mod incoming;
mod outgoing;
mod pace;
mod password;
mod quoting;
mod sender;
mod token;

pub use config::{Account, Config, Security, Server};
pub use folders::{Arrival, MAX_MEGABYTES, read_mail};
pub use imap::{Cursor, Mailbox};
pub use incoming::{Content, Incoming, Nature, html_to_text};
pub use outgoing::{Outgoing, address};
pub use pace::{Pace, date_ahead, moment, zone};
pub use quoting::{Zone, foreign_lines, zones};
pub use sender::{Failure, Sender};
pub use token::Token;
