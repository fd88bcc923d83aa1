//! The forms that run a turn, hold it for the umpire to read, or take it back.

use serde::Deserialize;

use super::wording::commander_names;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::tick::progress;
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::fields::TextField;

const MAX_TURN: u32 = 9999;

/// Says what happened in the round that has just been played, and what comes next.
fn round_played(game: &Game) -> ActionOutcome {
    let headline = game.record().headline();
    ActionOutcome::Done(format!("{headline} {}", progress(game.state())))
}

#[derive(Deserialize)]
pub struct Resolve {}

impl UmpireAction for Resolve {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            game.resolve(None, false, posted.now)?;
            Ok(round_played(game))
        })
    }
}

/// Plays the round without waiting for anyone.
#[derive(Deserialize)]
pub struct ForceResolve {}

impl UmpireAction for ForceResolve {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            let state = game.state();
            let round = state.open_round()?;
            let mut awaited = [round.missing(), round.waiting()].concat();
            awaited.sort();
            awaited.dedup();
            if !awaited.is_empty() && !posted.is_confirmed() {
                let names = commander_names(state, &awaited);
                let question = format!(
                    "Play {} without waiting for {names}? Their standing orders carry on.",
                    state.table.in_hand()
                );
                return Ok(ActionOutcome::Question(question));
            }
            game.resolve(None, true, posted.now)?;
            Ok(round_played(game))
        })
    }
}

#[derive(Deserialize)]
pub struct Approve {}

impl UmpireAction for Approve {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            game.approve(posted.now)?;
            Ok(ActionOutcome::Done(
                "The players can now see the turn.".to_owned(),
            ))
        })
    }
}

/// Has each turn wait for the umpire's approval before the players see it.
#[derive(Deserialize)]
pub struct HoldTurns {}

impl UmpireAction for HoldTurns {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            game.set_needs_approval(true, posted.now)?;
            Ok(ActionOutcome::Done(
                "From now on, each turn waits for you to read it.".to_owned(),
            ))
        })
    }
}

#[derive(Deserialize)]
pub struct StopHoldingTurns {}

impl UmpireAction for StopHoldingTurns {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            if game.state().mail.unapproved.is_some() && !posted.is_confirmed() {
                let question = "A turn is waiting for you. Let the players see it now?";
                return Ok(ActionOutcome::Question(question.to_owned()));
            }
            game.set_needs_approval(false, posted.now)?;
            Ok(ActionOutcome::Done(
                "Turns no longer wait for you.".to_owned(),
            ))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AfterRollback {
    /// The round is played again with the orders and dice that it had.
    Keep,
    /// Orders are called for again, with new dice.
    Reopen,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RollBack {
    /// The first turn to take back. Blank is the latest round.
    turn: TextField,
    then: Option<AfterRollback>,
    reason: TextField,
}

impl UmpireAction for RollBack {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let turn = self.turn.optional_number("a turn", 1..=MAX_TURN)?;
        let Some(then) = self.then else {
            return Err(Error::new(
                "this needs to know what happens next",
                "Nothing was done. Choose one of the two.",
            ));
        };
        let reason = self.reason.required("a reason")?;
        posted.change_game(|game| {
            if !posted.is_confirmed() {
                let what = match turn {
                    Some(turn) => format!("turn {turn}"),
                    None => "the latest round or result".to_owned(),
                };
                let question = format!("Take back {what}, and all that has happened since?");
                return Ok(ActionOutcome::Question(question));
            }
            game.roll_back(turn, then == AfterRollback::Reopen, reason, posted.now)?;
            let next = if game.state().open_round()?.is_locked {
                "Make any rulings, and then press “Play it again”."
            } else {
                "The players are asked for their orders again."
            };
            let stage = game.state().table.in_hand();
            Ok(ActionOutcome::Done(format!(
                "The game is back to before {stage}. {next}"
            )))
        })
    }
}
