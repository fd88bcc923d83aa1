//! `galloper setup`: sets up the mail account that ticks use, and tests it in both directions.

mod account;
mod answers;
mod presets;
mod test_mail;

pub use account::set_up;
pub use answers::{SetupOptions, SetupQuestion};
pub use presets::{PRESETS, Preset};
pub use test_mail::try_account;
