//! Holds each turn's reports back until the umpire has read and approved them.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::game::locked::Game;
use crate::history::{AdminEvent, Entry};

impl Game {
    /// Sets whether each turn's mail waits for `approve`. Turning it off sends what is waiting.
    pub fn set_needs_approval(&mut self, is_on: bool, now: Timestamp) -> Result<()> {
        let text = if is_on {
            "From now on the umpire reads each report before it is sent."
        } else {
            "Reports no longer wait for the umpire."
        };
        let entries = vec![
            Entry::Admin(AdminEvent::Vetting(is_on)),
            Entry::Announced(text.to_owned()),
        ];
        self.commit(entries, now)
    }

    /// Releases the reports that are waiting.
    pub fn approve(&mut self, now: Timestamp) -> Result<()> {
        if self.record.state.mail.unapproved.is_none() {
            let name = &self.record.dir.name;
            let remedy = format!("`galloper umpire hold {name}` makes them wait.");
            return Err(Error::new("no reports are waiting for approval", remedy)
                .on_page("The players have the latest turn already."));
        }
        self.record_admin(vec![AdminEvent::Approved], now)
    }
}
