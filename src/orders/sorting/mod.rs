//! Tells an order, and an attempt at one, from the chat around it in a mail.
//!
//! A line that the grammar cannot read may still be meant as an order. To judge that, `tagging`
//! gives each word a class from the `dictionary`, and `intent` tries each sentence against the
//! shapes in `questions`, `commands` and `indirect`. Those are built on `predicate`, `own_troops`
//! and `words`.

mod commands;
mod dictionary;
mod indirect;
mod intent;
mod likeness;
mod own_troops;
mod predicate;
mod questions;
mod tagging;
mod words;

pub use intent::names_own_troops;
pub use likeness::Likeness;
