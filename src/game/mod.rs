//! The one place that changes a game.
//!
//! A [`Record`] is a game's log and state, as they were read. A [`Game`] is a record under its
//! lock, and can be appended to. Each is declared in a file of its own, and the other files add
//! methods for one job each. Calls run down this list, never up:
//!
//! 1. `umpire`: the umpire's powers.
//! 2. `create`, `submit`, `delivery` and `play`: a new game, orders, mail and rounds.
//! 3. `issue` and `next_round`: the reports and the next round that follow a change.
//! 4. `locked`: `Game`, and how it commits.
//! 5. `reading`, `messages`, `chapters`, `forms`, `reports` and `high_water`: what a record tells.
//! 6. `record`: `Record`.
//!
//! The remaining files hold functions and types that need no `Game`.

mod chapters;
mod couriers;
mod create;
mod delivery;
mod deputies;
mod forms;
mod high_water;
mod issue;
mod letters;
mod locked;
mod messages;
mod next_round;
mod play;
mod reading;
mod reason;
mod record;
mod render;
mod reports;
mod sleep;
mod source;
mod start;
mod submission;
mod submit;
mod umpire;

pub use chapters::Chapter;
pub use couriers::{SentMessages, send_messages};
pub use create::{COMPUTER, Setup};
pub use delivery::{MailEffects, Presence};
pub use deputies::draft;
pub use letters::copies;
pub use locked::Game;
pub use messages::{Message, ToUmpire, to_umpire};
pub use reading::{MAX_MESSAGES, Reading, numbered, read_back};
pub use record::Record;
pub use render::{Format, page, render, render_close_up};
pub use sleep::{wake_now, why_round_wakes};
pub use source::{GameSource, load_campaign, load_scenario, scenario_source};
pub use start::opening;
pub use submit::EnteredBy;
pub use umpire::{Request, is_in_the_future};
