//! What a player's page says of the orders in the box: their read-back, and whether they were
//! stored. Whatever needs the player's attention comes first.

use askama::Template;

use crate::error::{Error, Result};
use crate::game::{self, Reading};
use crate::orders::Signal;
use crate::report::{ReadBack, map};

#[derive(Template, Default)]
#[template(path = "web/feedback.html")]
pub struct Feedback {
    pub refusal: Option<Error>,
    /// Present if they were stored.
    confirmation: Option<String>,
    /// The answers to `help` and the like, and what became of messages.
    pub remarks: Vec<String>,
    pub has_faults: bool,
    read_back: Option<ReadBack>,
    is_withdrawing: bool,
    /// The moves, drawn as SVG to lay over the map.
    moves_overlay: String,
}

impl Feedback {
    pub fn of(reading: &Reading) -> Result<Self> {
        let mut feedback = Self {
            remarks: reading.remarks.clone(),
            ..Self::default()
        };
        if !reading.sheet.is_blank() || !reading.sheet.passed_over.is_empty() {
            let read_back = game::read_back(&reading.view, &reading.sheet)?;
            feedback.moves_overlay = map::overlay(&reading.view, Some(&read_back.forecasts))?;
            feedback.has_faults = !read_back.faults.is_empty();
            feedback.read_back = Some(read_back);
            feedback.is_withdrawing = reading.sheet.signal == Some(Signal::Withdraw);
        }
        Ok(feedback)
    }

    pub fn refused(error: Error) -> Self {
        Self {
            refusal: Some(error),
            ..Self::default()
        }
    }

    pub fn with_confirmation(self, confirmation: String) -> Self {
        Self {
            confirmation: Some(confirmation),
            ..self
        }
    }
}
