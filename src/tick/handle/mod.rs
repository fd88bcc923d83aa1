//! Step 3 of a tick: acts on one mail from a known player. Start at `mail`.
//!
//! What the mail does is gathered in a `Handling`, and then goes into the game's log as one commit.

mod commands;
mod handling;
mod mail;
mod orders;
mod reply_actions;
mod sleeper;
mod surrender;
mod thread;

pub use commands::without_comment;
pub use mail::{Author, Disposal, handle_mail};
