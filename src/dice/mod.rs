//! Dice that are fixed before orders open and can be checked afterwards. `docs/log.md` specifies
//! them.

mod digest;
mod roll;

pub use digest::Digest;
pub use roll::{Dice, Roll};
