//! What the umpire's forms have in common. Each does one thing, asks first if it cannot be undone,
//! and says what it did.

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::access::UmpireAccess;
use super::fields::FormFields;
use super::responses::HtmlPage;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::history::State;

/// The fields of one form, and what it does with them.
pub trait UmpireAction: DeserializeOwned + Send + 'static {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome>;
}

pub enum ActionOutcome {
    /// What was done, in words.
    Done(String),
    /// Nothing is done until the umpire says yes to this.
    Question(String),
    /// It leads to another page, at this address.
    Redirect(String),
    /// It leads to this page, which has no address of its own.
    Show(HtmlPage),
}

/// A form as it came: who sent it, when, and all its fields.
pub struct PostedForm {
    pub umpire: UmpireAccess,
    pub fields: FormFields,
    pub now: Timestamp,
}

impl PostedForm {
    pub fn new(umpire: UmpireAccess, fields: FormFields) -> Self {
        Self {
            umpire,
            fields,
            now: Timestamp::now(),
        }
    }

    /// Whether the umpire has said yes to the form's question.
    pub fn is_confirmed(&self) -> bool {
        self.fields.text("sure") == "yes"
    }

    /// A button that is pressed twice must not play two turns, or take the same losses again.
    fn check_edition(&self, state: &State) -> Result<()> {
        if self.fields.text("edition") == state.edition().to_string() {
            return Ok(());
        }
        Err(Error::new(
            "the game has changed since you began that form",
            "Nothing was done. Look at it as it is now, and send the form again if you still \
             mean to.",
        ))
    }

    /// A refused form comes back with the latest edition, so a change to the game must be reported
    /// before any other fault.
    pub fn check_is_fresh(&self) -> Result<()> {
        if self.fields.text("edition").is_empty() {
            return Ok(());
        }
        self.check_edition(&self.umpire.game()?.record.state)
    }

    /// Works on the page's game under its lock.
    pub fn change_game(
        &self,
        work: impl FnOnce(&mut Game) -> Result<ActionOutcome>,
    ) -> Result<ActionOutcome> {
        self.change_game_even_if_stopped(|game| {
            game.record().check_not_gone_back()?;
            work(game)
        })
    }

    /// The same, even if the game is stopped because its log has gone back.
    pub fn change_game_even_if_stopped(
        &self,
        work: impl FnOnce(&mut Game) -> Result<ActionOutcome>,
    ) -> Result<ActionOutcome> {
        let site = &self.umpire.site;
        let mut game = Game::open_to_recover(&site.home, self.umpire.game_name())?;
        self.check_edition(game.state())?;
        let outcome = work(&mut game)?;
        // The change is stored whatever happens next, so the form must not come back as refused.
        if matches!(outcome, ActionOutcome::Done(_))
            && let Err(error) = play_on_and_report(&mut game, self.now)
        {
            site.tick_loop.record_error(error);
        }
        Ok(outcome)
    }
}

/// Plays any round that is due, and writes the reports.
pub fn play_on_and_report(game: &mut Game, now: Timestamp) -> Result<()> {
    game.play_ready_rounds(now)?;
    game.record().write_reports()?;
    Ok(())
}
