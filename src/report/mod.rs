//! Turns a `View` into words and maps. Nothing here can reach the state of a game.

mod letter;
mod luck;
pub mod map;
mod move_sheet;
mod narrative;
mod narrator;
mod news;
mod order_slip;
mod outlook;
mod packing;
mod phrases;
mod readback;
mod replay;
mod shelter;
mod standings;
mod story;
mod summary;
mod taps;
mod text_map;
mod turn_report;
mod unit_list;
mod wording;

pub use letter::{Envelope, HELP, Note, ORDERS_RECEIVED, RESIGNED, SOME_NOT_READ};
pub use move_sheet::MoveSheet;
pub use order_slip::OrderSlip;
pub use readback::{ReadBack, as_read_back, read_back_heading};
pub use replay::{Replay, Snapshot, despatch, score_line};
pub use standings::{campaign_result, standings};
pub use story::{order_words, sentences, step_name, story_by_step, story_html, story_text};
pub use taps::{Mark, loads, offers};
pub use text_map::heat_chart;
pub use turn_report::{Picture, Report, headline, in_hand, position, stage};

use crate::error::{Error, Result};

/// The width of everything in plain text, so that mail clients leave it alone.
const COLUMNS: usize = 72;

/// Wraps a paragraph for plain text. `lead` starts its first line, and the rest are indented as far.
pub fn wrapped(lead: &str, text: impl std::fmt::Display) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(COLUMNS).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(&text.to_string(), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

pub fn rendered(template: &impl askama::Template) -> Result<String> {
    let mut text = template.render().map_err(Error::internal)?;
    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
    Ok(text + "\n")
}
