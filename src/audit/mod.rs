//! Looks into a game's log: verifies it (`examine`), lists it (`listing`), and explains what
//! happened to a unit (`why`).

mod auditor;
mod claims;
mod entries;
mod event_kind;
mod examine;
mod findings;
mod listing;
mod read_backs;
mod receipts;
mod rounds;
mod seats;
mod submissions;
mod verdict;
mod verify;
mod why;

pub use examine::examine;
pub use findings::{Finding, FindingKind, Findings};
pub use listing::{Filter, KINDS, LogRow, listing};
pub use receipts::check_receipt;
pub use verdict::{Reader, Verdict};
pub use verify::audit;
pub use why::why;
