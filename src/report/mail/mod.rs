//! What mail to players needs besides the turn report: the shorter mails, and the frame around
//! them all.

mod envelope;
mod fixed_words;
mod note;

pub use envelope::Envelope;
pub use fixed_words::{HELP, ORDERS_RECEIVED, RESIGNED, SOME_NOT_READ};
pub use note::Note;
