//! Turns a `View` into words and maps. Nothing here can reach the state of a game.
//!
//! `text` makes the sentences and `map` draws the pictures. The other modules each put those
//! together into one thing that a player or an umpire reads, laid out by a file in `templates/`.

mod excerpts;
mod mail;
pub mod map;
mod picture;
mod printouts;
mod read_back;
mod render;
mod replay;
mod shelter;
mod taps;
mod text;
mod text_map;
mod turn_report;

pub use excerpts::{despatch, score_line, story_by_step, story_html, story_text};
pub use mail::{Envelope, HELP, Note, ORDERS_RECEIVED, RESIGNED, SOME_NOT_READ};
pub use picture::Picture;
pub use printouts::{MoveSheet, OrderSlip};
pub use read_back::{ReadBack, as_read_back};
use render::COLUMNS;
pub use render::{rendered, wrapped};
pub use replay::{Replay, Snapshot};
pub use taps::{Mark, group_offers, loads, offers};
pub use text::events::sentences;
pub use text::orders::order_words;
pub use text::stage::{in_hand, read_back_heading, stage, step_name};
pub use text::standings::{campaign_result, standings};
pub use text::summary::headline;
pub use text_map::heat_chart;
pub use turn_report::{Report, position};
