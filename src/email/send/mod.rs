//! Builds outgoing mail and sends it, by SMTP, by sendmail or into the outbox folder.

mod failure;
mod outgoing;
mod rejection;
mod sender;
mod smtp;

pub use failure::{Blame, SendFailure};
pub use outgoing::{OWN_HEADER, Outgoing};
pub use sender::Sender;
