//! The errors that the tick loop has met, as the umpire's pages show them, and the form that clears
//! them.

use serde::Deserialize;

use super::action::{ActionOutcome, PostedForm, UmpireAction};
use super::site::Site;
use crate::email::{Config, Schedule, format_time};
use crate::error::{Error, Result};

pub struct DatedError {
    pub when: String,
    pub error: Error,
}

pub fn list(site: &Site) -> Vec<DatedError> {
    let errors = site.tick_loop.errors();
    // The umpire's pages ask every second, so the settings are read only when there is a time to
    // show.
    if errors.is_empty() {
        return Vec::new();
    }
    let schedule = Config::read(&site.home).and_then(|config| Schedule::parse(None, &config));
    let zone = schedule.map_or("UTC".to_owned(), |schedule| schedule.zone);
    let mut dated = Vec::new();
    for recorded in errors {
        let time = format_time(recorded.since, &zone);
        let when = if recorded.is_current {
            format!("Since {time}")
        } else {
            format!("Earlier, on {time}")
        };
        dated.push(DatedError {
            when,
            error: recorded.error,
        });
    }
    dated
}

#[derive(Deserialize)]
pub struct ClearErrors {}

impl UmpireAction for ClearErrors {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.umpire.site.tick_loop.clear_errors();
        let message = "The errors are cleared. Any that happens again will come back.";
        Ok(ActionOutcome::Done(message.to_owned()))
    }
}
