//! Files on disk: the home, the hash-chained log, and users' text.

pub mod chain;
mod files;
mod home;
mod index;
mod mark;
mod privacy;

pub use files::{Lock, decode, read_limited, read_text, write_file, write_private, write_synced, write_synced_with};
pub use home::{GameDir, Home, Secrets};
pub use index::{Index, stamp};
pub use mark::HighWater;
pub use privacy::create_private_folder;
