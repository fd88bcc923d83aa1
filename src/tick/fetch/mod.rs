//! Step 1 of a tick: collects mail from wherever the settings say to look, and stores what belongs
//! to a game.

mod filter;
mod mailboxes;
mod missed;

pub use mailboxes::{fetch_mail, forget_what_was_seen};
pub use missed::AwaitedMail;
