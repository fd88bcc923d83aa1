//! Finds what changed in a turn, as sentences that are ranked by importance. The summary prints
//! the most important.

mod fire;
mod from_event;
mod gather;
mod item;
mod manoeuvres;

pub use gather::gather_news;
pub use item::Importance;
