//! The forms that run a turn, hold it for the umpire to read, or take it back.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::text::listed;
use crate::tick::progress;
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::Typed;

fn played(game: &Game) -> Outcome {
    Outcome::Done(format!("{} {}", game.record().headline(), progress(&game.state())))
}

#[derive(Deserialize)]
pub struct Resolve {}

impl Action for Resolve {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            game.resolve(None, false, sent.now)?;
            Ok(played(game))
        })
    }
}

#[derive(Deserialize)]
pub struct Force {}

impl Action for Force {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            let (state, round) = (&game.state(), game.state().open_round()?);
            let mut awaited = [round.missing(), round.waiting()].concat();
            awaited.sort();
            awaited.dedup();
            if !awaited.is_empty() && !sent.is_sure() {
                let names = listed(awaited.iter().map(|&id| state.table.name_of(id)), "and");
                let question = format!(
                    "Play {} without waiting for {names}? Their standing orders carry on.",
                    state.table.in_hand()
                );
                return Ok(Outcome::Question(question));
            }
            game.resolve(None, true, sent.now)?;
            Ok(played(game))
        })
    }
}

#[derive(Deserialize)]
pub struct Approve {}

impl Action for Approve {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            game.approve(sent.now)?;
            Ok(Outcome::Done("The players can now see the turn.".to_owned()))
        })
    }
}

#[derive(Deserialize)]
pub struct Hold {}

impl Action for Hold {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            game.set_vetting(true, sent.now)?;
            Ok(Outcome::Done("From now on, each turn waits for you to read it.".to_owned()))
        })
    }
}

#[derive(Deserialize)]
pub struct Release {}

impl Action for Release {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            if game.state().mail.unapproved.is_some() && !sent.is_sure() {
                return Ok(Outcome::Question("A turn is waiting for you. Let the players see it now?".to_owned()));
            }
            game.set_vetting(false, sent.now)?;
            Ok(Outcome::Done("Turns no longer wait for you.".to_owned()))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Afterwards {
    /// The round is played again with the orders and dice that it had.
    Keep,
    /// Orders are called for again, with new dice.
    Reopen,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RollBack {
    /// The first turn to take back. Blank is the latest round.
    turn: Typed,
    then: Option<Afterwards>,
    reason: Typed,
}

impl Action for RollBack {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let turn = self.turn.given().map(|_| self.turn.number("a turn", 1..=9999)).transpose()?;
        let unsaid = || Error::new("this needs to know what happens next", "Nothing was done. Choose one of the two.");
        let (then, reason) = (self.then.ok_or_else(unsaid)?, self.reason.required("a reason")?);
        sent.change(|game| {
            if !sent.is_sure() {
                let what = turn.map_or("the latest round or result".to_owned(), |turn| format!("turn {turn}"));
                return Ok(Outcome::Question(format!("Take back {what}, and all that has happened since?")));
            }
            game.roll_back(turn, then == Afterwards::Reopen, reason, sent.now)?;
            let next = if game.state().open_round()?.is_locked {
                "Make any rulings, and then press “Play it again”."
            } else {
                "The players are asked for their orders again."
            };
            Ok(Outcome::Done(format!("The game is back to before {}. {next}", game.state().table.in_hand())))
        })
    }
}
