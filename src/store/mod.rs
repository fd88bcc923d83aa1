//! Files on disk: the home folder and its games, the hash-chained log, and the files that users
//! hand in.

pub mod chain;
mod files;
mod game_dir;
mod high_water;
mod home;
mod index;
mod lock;
mod privacy;

pub use files::{
    decode, read_limited, read_text, stamp, write_file, write_private, write_synced,
    write_synced_with,
};
pub use game_dir::{GameDir, Secrets};
pub use high_water::HighWater;
pub use home::Home;
pub use index::{Index, silence_index_panics};
pub use lock::Lock;
pub use privacy::create_private_folder;
