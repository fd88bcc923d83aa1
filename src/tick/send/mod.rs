//! Step 6 of a tick: sends the letters that the games owe, and then the umpire's digest.

mod digest;
mod failures;
mod letters;

pub use digest::pass_to_umpire;
pub use failures::cut_off_advice;
pub use letters::send_mail;
