//! Step 2 of a tick: decides which game and commander each stored mail is from. Mail that passes
//! goes on to `handle`, and the rest is held for the umpire.

mod queue;
mod sender;

pub use queue::process_waiting_mail;
