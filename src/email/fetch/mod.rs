//! Gets raw messages from where they are delivered: an IMAP server, a Maildir, an mbox or a file.

mod arrival;
mod cursor;
mod files;
mod imap_client;
mod imap_connection;
mod mailbox;
mod mbox;
mod spool;
mod spool_folder;
mod spool_mbox;

pub use arrival::{Collector, MAX_MEGABYTES, Missed, RawMessage};
pub use cursor::ImapCursor;
pub use files::read_mail;
pub use mailbox::{INBOX, Mailbox};
pub use spool::read_spool;
