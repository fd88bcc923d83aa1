//! The forms that correct the table, or end the fighting.

use serde::Deserialize;

use crate::engine::Act;
use crate::error::{Error, Result};
use crate::game::Request;
use crate::text::listed;
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::Typed;

const MAX_LOSSES: u32 = 9999;

/// Makes a ruling. One that takes a unit off or ends a battle is asked about first.
fn rule(sent: &Sent, request: &Request, reason: &Typed) -> Result<Outcome> {
    sent.change(|game| {
        game.state().open_round()?;
        let before = game.state().battle().clone();
        let act = request.act(&game.state())?;
        let reason = request.reason(&game.state(), reason.required("a reason, which the players are told")?)?;
        let result = |winner| match winner {
            Some(side) => format!("as a victory for the side “{}”", before.settings.side(side).name),
            None => "as a draw".to_owned(),
        };
        let question = match &act {
            Act::Remove { unit } => Some(format!("Take the whole of {unit} off the table?")),
            Act::End { winner, ends_campaign: true, .. } => {
                Some(format!("End this battle {}, and the whole campaign with it?", result(*winner)))
            }
            Act::End { winner, .. } => {
                let fog = if before.has_fog { " The fog lifts for good." } else { "" };
                Some(format!("End this battle {}?{fog}", result(*winner)))
            }
            _ => None,
        };
        if let Some(question) = question.filter(|_| !sent.is_sure()) {
            return Ok(Outcome::Question(question));
        }
        let ruling = game.rule(act, &reason, sent.now)?;
        let moved = match &ruling.act {
            Act::Move { pose, formation, .. } => {
                let cell = before.field.grid.cell(pose.at);
                format!(" It is now at {cell} ({}), facing {}, {}.", pose.at, pose.facing, formation.phrase())
            }
            _ => String::new(),
        };
        let told = listed(ruling.told.iter().map(|&id| game.state().table.name_of(id)), "and");
        Ok(Outcome::Done(format!("Announced to {told}: “{}”{moved}", ruling.words(&before))))
    })
}

fn unit_named(unit: &Typed) -> Result<String> {
    unit.required("a unit").map(str::to_owned)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Move {
    unit: Typed,
    to: Typed,
    facing: Typed,
    formation: Typed,
    reason: Typed,
}

impl Action for Move {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let (to, facing, formation) = (self.to.owned(), self.facing.owned(), self.formation.owned());
        if to.is_none() && facing.is_none() && formation.is_none() {
            return Err(Error::new("nothing was to change", "Give a place, a facing or a formation."));
        }
        rule(sent, &Request::Move { unit: unit_named(&self.unit)?, to, facing, formation }, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Damage {
    unit: Typed,
    losses: Typed,
    reason: Typed,
}

impl Action for Damage {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let losses = self.losses.number("the number of losses", 1..=MAX_LOSSES)?;
        rule(sent, &Request::Damage { unit: unit_named(&self.unit)?, losses }, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GiveBack {
    unit: Typed,
    /// A number, or "all".
    losses: Typed,
    reason: Typed,
}

impl Action for GiveBack {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let what = "the number of losses, or “all”";
        let is_all = self.losses.required(what)?.eq_ignore_ascii_case("all");
        let losses = if is_all { None } else { Some(self.losses.number(what, 1..=MAX_LOSSES)?) };
        rule(sent, &Request::Restore { unit: unit_named(&self.unit)?, losses }, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Remove {
    unit: Typed,
    reason: Typed,
}

impl Action for Remove {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        rule(sent, &Request::Remove { unit: unit_named(&self.unit)? }, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Add {
    id: Typed,
    name: Typed,
    commander: Typed,
    kind: Typed,
    at: Typed,
    /// Other keys of a scenario's unit, as `KEY=VALUE`.
    more: Typed,
    reason: Typed,
}

impl Action for Add {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let game = sent.umpire.open()?;
        let commander = game.whole.state.commander(self.commander.required("a commander")?)?;
        let mut named = vec![
            ("id", self.id.required("a short name")?),
            ("side", commander.side.as_str()),
            ("commander", commander.id.as_str()),
            ("kind", self.kind.required("a kind of troops")?),
        ];
        named.extend(self.name.given().map(|name| ("name", name)));
        let named = named.into_iter().map(|(key, text)| (key.to_owned(), text.to_owned())).collect();
        let at = self.at.required("a place")?.to_owned();
        rule(sent, &Request::Add { at, named, more: self.more.items() }, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EndBattle {
    /// Blank is the side that is ahead.
    winner: Typed,
    fallen: Typed,
    reason: Typed,
}

impl Action for EndBattle {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        rule(sent, &Request::End { winner: self.winner.owned(), losses: self.fallen.items() }, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EndCampaign {
    winner: Typed,
    reason: Typed,
}

impl Action for EndCampaign {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        rule(sent, &Request::EndCampaign { winner: self.winner.owned() }, &self.reason)
    }
}
