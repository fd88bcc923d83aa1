//! What the page says of some orders. Whatever needs the player's eye comes first.

use askama::Template;

use crate::error::{Error, Result};
use crate::game::Reading;
use crate::orders::Signal;
use crate::report::{ReadBack, map};

#[derive(Template, Default)]
#[template(path = "web/answer.html")]
pub struct Answer {
    pub refusal: Option<Error>,
    /// Present if they were stored.
    stored: Option<String>,
    /// The answers to `help` and the like, and what became of messages.
    pub remarks: Vec<String>,
    pub has_faults: bool,
    reading: Option<ReadBack>,
    is_withdrawing: bool,
    /// The moves, drawn on a clear sheet.
    plans: String,
}

impl Answer {
    pub fn to(reading: &Reading) -> Result<Self> {
        let mut answer = Self { remarks: reading.remarks.clone(), ..Self::default() };
        if !reading.sheet.is_blank() {
            let back = crate::game::read_back(&reading.view, &reading.sheet)?;
            answer.plans = map::overlay(&reading.view, Some(&back.forecasts))?;
            answer.has_faults = !back.faults.is_empty();
            answer.reading = Some(back);
            answer.is_withdrawing = reading.sheet.signal == Some(Signal::Withdraw);
        }
        Ok(answer)
    }

    pub fn refused(error: Error) -> Self {
        Self { refusal: Some(error), ..Self::default() }
    }

    pub fn stored_as(self, words: String) -> Self {
        Self { stored: Some(words), ..self }
    }
}
