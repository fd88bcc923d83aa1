//! Looks into a game's history: verifies it, lists it, and explains it.

mod derive;
mod listing;
mod receipts;
mod verdict;
mod verify;
mod why;

pub use listing::{Filter, KINDS, Row, listing};
pub use receipts::{check_mail, check_receipt};
pub use verdict::{Verdict, examine};
pub use verify::{Findings, Intervention, audit};
pub use why::why;
