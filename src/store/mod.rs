//! Files on disk: the home, the hash-chained log, and users' text.

pub mod chain;
mod files;
mod home;
mod index;

pub use files::{Lock, decode, read_limited, read_text, write_file, write_synced, write_synced_with};
pub use home::{GameDir, Home, Secrets};
pub use index::{Index, stamp};
