//! Sorts the text of a player's reply into orders, commands and chat. It changes nothing: `handle`
//! acts on the result. Start at `sorting`.

mod attachments;
mod commands;
mod line_role;
mod new_text;
mod signature;
mod sorted;
mod sorting;
mod unwrapping;

pub use attachments::note_unreadable_parts;
pub use commands::MailCommand;
pub use sorted::SortedReply;
pub use sorting::{ReplyContext, sort_reply};
