//! Errors in the two shapes that users meet: an `Error` says what went wrong and what to do next,
//! and a `Mistake` or `Fault` also points at a place in text that they wrote.

mod general;
mod mistake;
mod suggestion;

pub use general::{AtPath, Error, Result, without_code};
pub use mistake::{Fault, Mistake, Offer};
pub use suggestion::{choose_from, likeliest};
