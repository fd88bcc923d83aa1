//! The umpire's powers, one file for each. Most are methods of `Game`, and are on the record: the
//! players are told, with the umpire's reason.

mod announcements;
mod approval;
mod deadlines;
mod narration;
mod pace;
mod pause;
mod positions;
mod preview;
mod recovery;
mod request;
mod resend;
mod resolve;
mod resume;
mod rollback;
mod rulings;
mod seats;
mod wrong_clock;

pub use request::Request;
pub use wrong_clock::is_in_the_future;
