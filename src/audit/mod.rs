//! Looks into a game's history: verifies it, lists it, and explains it.

mod derive;
mod findings;
mod listing;
mod read_backs;
mod receipts;
mod seats;
mod submissions;
mod verdict;
mod verify;
mod why;

pub use findings::{Findings, Intervention};
pub use listing::{Filter, KINDS, Row, listing};
pub use receipts::check_receipt;
pub use verdict::{Reader, Verdict, examine};
pub use verify::audit;
pub use why::why;
