//! Writes games out, as a backup, a replay or a public log, and reads backups in again.

mod backup;
mod mend;
mod public_log;
mod replay;
mod restore;
mod unpack;
mod zipped;

pub use backup::back_up;
pub use mend::{Mended, restore_game};
pub use replay::replay;
pub use restore::{RestoredSettings, is_vacant, restore};
pub use unpack::games_in;
pub use zipped::zipped;
