//! The forms that change only the desk's notes on a game: which messages are read, and whether it
//! is put away.

use jiff::Timestamp;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::desk_notes::DeskNotes;

#[derive(Deserialize)]
pub struct MarkRead {
    /// The time of the latest that the page showed, so that one which has just come stays unread.
    until: Timestamp,
}

impl UmpireAction for MarkRead {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let game = posted.umpire.game()?;
        DeskNotes::change(&game.record.dir, |notes| {
            notes.read_until = Some(self.until);
            Ok(())
        })?;
        Ok(ActionOutcome::Done(
            "The messages are marked as read.".to_owned(),
        ))
    }
}

#[derive(Deserialize)]
pub struct PutAway {}

impl UmpireAction for PutAway {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let game = posted.umpire.game()?;
        if !game.record.state.table.is_over() {
            return Err(Error::new(
                "this game is not over",
                "End it first, and then put it away.",
            ));
        }
        DeskNotes::change(&game.record.dir, |notes| {
            notes.is_put_away = true;
            notes.read_until = Some(posted.now);
            Ok(())
        })?;
        let message = format!(
            "{} is put away. Nothing is deleted, and it is still in backups.",
            game.name()
        );
        let flash = posted.umpire.site.flash.add(message);
        Ok(ActionOutcome::Redirect(format!("../?done={flash}")))
    }
}

#[derive(Deserialize)]
pub struct BringBack {}

impl UmpireAction for BringBack {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let game = posted.umpire.game()?;
        DeskNotes::change(&game.record.dir, |notes| {
            notes.is_put_away = false;
            Ok(())
        })?;
        let message = "The game is back among the others on the desk.";
        Ok(ActionOutcome::Done(message.to_owned()))
    }
}
