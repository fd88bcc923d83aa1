//! Tells what a reply's writer has just typed from the older text that their client put round it.
//!
//! Shape only says where old text may be (`regions`). A line counts as old only if it is found in a
//! mail that we sent or were sent (`origin`), so a heading or an indent that looks like a quotation
//! can never make an order vanish.

mod clues;
mod headers;
mod letters;
mod marks;
mod origin;
mod original;
mod our_mail;
mod regions;
mod reply;
mod thread;

pub use clues::unquoted;
pub use origin::{Origin, origins};
pub use thread::{EarlierMail, Thread};
