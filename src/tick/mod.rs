//! One run of `galloper tick`, which fetches, answers and sends the mail of every game.
//!
//! Start at `runner`, which takes these steps in order:
//!
//! 1. `fetch` collects game mail from the mailboxes, and puts it in the `mail_store`.
//! 2. `authenticate` decides whose each stored mail is, or holds it for the umpire.
//! 3. `handle` acts on a player's mail, once `reply` has sorted its lines.
//! 4. `schedule` sends reminders and resolves rounds, at the times that `due_times` works out.
//! 5. `compose` writes each letter that a game owes.
//! 6. `send` delivers those letters, and the umpire's digest.

mod runner;

// The steps.
mod authenticate;
mod compose;
mod fetch;
mod handle;
mod schedule;
mod send;

// What the steps share.
mod context;
mod due_times;
mod hints;
mod identity;
mod keyless;
mod mail_store;
mod reply;
mod tally;

// Other commands and pages that deal with mail.
mod demo;
mod held;
mod lost_mail;
mod progress;
mod setup;

pub use context::Clock;
pub use demo::demo;
pub use due_times::runs_at;
pub use held::{HeldMailPreview, preview_held_mail};
pub use mail_store::{Held, held_mail};
pub use progress::{outlook, progress, standing};
pub use reply::MailCommand;
pub use runner::TickRunner;
pub use send::pass_to_umpire;
pub use setup::{PRESETS, Preset, SetupOptions, SetupQuestion, set_up, try_account};
pub use tally::TickSummary;
