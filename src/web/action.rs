//! What the umpire's forms have in common. Each does one thing, asks first if it cannot be undone, and says what it did.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::access::Umpire;
use super::forms::Fields;
use super::responses::Page;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::history::State;

pub trait Action: DeserializeOwned + Send + 'static {
    fn carry_out(self, sent: &Sent) -> Result<Outcome>;
}

pub enum Outcome {
    /// What was done, in words.
    Done(String),
    /// Nothing is done until the umpire says yes to this.
    Question(String),
    /// It leads to another page, at this address.
    GoTo(String),
    /// It leads to this page, which has no address of its own.
    Show(Page),
}

/// A form as it came, besides the fields that its action reads.
pub struct Sent {
    pub umpire: Umpire,
    pub fields: Fields,
    pub now: Timestamp,
}

#[derive(Template)]
#[template(path = "web/question.html")]
struct Question<'a> {
    question: String,
    fields: &'a Fields,
}

impl Sent {
    /// Whether the umpire has said yes to the form's question.
    pub fn is_sure(&self) -> bool {
        self.fields.text("sure") == "yes"
    }

    /// A button that is pressed twice must not play two turns, or take the same losses again.
    fn check_edition(&self, state: &State) -> Result<()> {
        if self.fields.text("edition") == state.edition().to_string() {
            return Ok(());
        }
        let remedy = "Nothing was done. Look at it as it is now, and send the form again if you still mean to.";
        Err(Error::new("the game has changed since you began that form", remedy))
    }

    /// A refused form comes back with the latest edition, so a change is told of before any other fault.
    pub fn check_is_fresh(&self) -> Result<()> {
        if self.fields.text("edition").is_empty() {
            Ok(())
        } else {
            self.check_edition(&self.umpire.open()?.whole.state)
        }
    }

    /// Works on the page's game under its lock.
    pub fn change(&self, work: impl FnOnce(&mut Game) -> Result<Outcome>) -> Result<Outcome> {
        self.change_even_if_stopped(|game| {
            game.record().check_not_gone_back()?;
            work(game)
        })
    }

    /// The same, even if its log has gone back.
    pub fn change_even_if_stopped(&self, work: impl FnOnce(&mut Game) -> Result<Outcome>) -> Result<Outcome> {
        let site = &self.umpire.site;
        let mut game = Game::open_to_recover(&site.home, self.umpire.game_name())?;
        self.check_edition(&game.state())?;
        let outcome = work(&mut game)?;
        // It is done and safe whatever happens now, so the form must not come back as refused.
        if matches!(outcome, Outcome::Done(_))
            && let Err(error) = game.play_on(self.now).and_then(|()| game.record().write_reports())
        {
            site.postman.note(error);
        }
        Ok(outcome)
    }

    pub fn answer(&self, outcome: Outcome) -> Result<Response> {
        let site = &self.umpire.site;
        let address = match outcome {
            Outcome::Question(question) => {
                return Ok(Page::of(&Question { question, fields: &self.fields })?.into_response());
            }
            Outcome::Show(page) => return Ok(page.into_response()),
            Outcome::Done(words) => format!("./?done={}", site.keep_news(words)),
            Outcome::GoTo(address) => address,
        };
        site.postman.call();
        Ok(Redirect::to(&address).into_response())
    }
}
