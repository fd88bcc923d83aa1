//! Reading and writing English, with no knowledge of any game.

mod english;
pub mod lexer;
pub mod quotes;

pub use english::{capitalised, count, every, is_hex, listed, plural, unspaced};
