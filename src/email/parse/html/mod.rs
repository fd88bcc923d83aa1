//! Turns an HTML mail into the lines of text that its writer saw.
//!
//! A general converter will not do. It takes an indent for a quotation, marks a heading as a
//! comment is marked, parts a unit from its order in a table, and keeps text that a style has
//! struck out.

mod convert;
mod style;
mod writer;

pub use convert::html_to_text;
pub use writer::STRIKE;
