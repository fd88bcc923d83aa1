//! Parses a raw message: who sent it, whether a person did, and the text in its body and
//! attachments.

mod content;
mod flowed;
mod html;
mod incoming;
mod mail_kind;
mod parts;
mod smime;

pub use content::{Attached, Content, Unreadable};
pub use html::{STRIKE, html_to_text};
pub use incoming::Incoming;
pub use mail_kind::MailKind;
