//! An append-only file of hash-chained JSON lines, one for each commit. `docs/log.md` specifies it.

mod commit;
mod errors;
mod line;
mod log_file;
mod raw;

pub use commit::{Commit, FORMAT, RELEASE, Upgrade};
pub use errors::{damage, damaged};
pub use log_file::Chain;
pub use raw::{newer_writer, pieced_together, public_part};
