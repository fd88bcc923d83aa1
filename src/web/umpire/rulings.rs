//! The forms that correct the table, or end the fighting.

use serde::Deserialize;

use super::wording::{ANNOUNCED_REASON, commander_names};
use crate::engine::{Battle, RulingAct};
use crate::error::{Error, Result};
use crate::game::Request;
use crate::id::SideId;
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::fields::TextField;

const MAX_LOSSES: u32 = 9999;

fn make_ruling(
    posted: &PostedForm,
    request: &Request,
    reason: &TextField,
) -> Result<ActionOutcome> {
    posted.change_game(|game| {
        game.state().open_round()?;
        let before = game.state().battle().clone();
        let act = request.act(game.state())?;
        let reason = request.reason(game.state(), reason.required(ANNOUNCED_REASON)?)?;
        if !posted.is_confirmed()
            && let Some(question) = question_about(&act, &before)
        {
            return Ok(ActionOutcome::Question(question));
        }
        let ruling = game.rule(act, &reason, posted.now)?;
        let told = commander_names(game.state(), &ruling.told);
        let mut message = format!("Announced to {told}: “{}”", ruling.words(&before));
        if let RulingAct::Move {
            pose, formation, ..
        } = &ruling.act
        {
            let cell = before.field.grid.cell(pose.at);
            message += &format!(
                " It is now at {cell} ({}), facing {}, {}.",
                pose.at,
                pose.facing,
                formation.phrase()
            );
        }
        Ok(ActionOutcome::Done(message))
    })
}

/// A ruling that takes a unit off or ends a battle is asked about first.
fn question_about(act: &RulingAct, battle: &Battle) -> Option<String> {
    match act {
        RulingAct::Remove { unit } => Some(format!("Take the whole of {unit} off the table?")),
        RulingAct::End {
            winner,
            ends_campaign,
            ..
        } => {
            let result = result_in_words(*winner, battle);
            Some(if *ends_campaign {
                format!("End this battle {result}, and the whole campaign with it?")
            } else if battle.has_fog {
                format!("End this battle {result}? The fog lifts for good.")
            } else {
                format!("End this battle {result}?")
            })
        }
        _ => None,
    }
}

fn result_in_words(winner: Option<SideId>, battle: &Battle) -> String {
    match winner {
        Some(side) => format!(
            "as a victory for the side “{}”",
            battle.settings.side(side).name
        ),
        None => "as a draw".to_owned(),
    }
}

fn required_unit(unit: &TextField) -> Result<String> {
    unit.required("a unit").map(str::to_owned)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MoveUnit {
    unit: TextField,
    to: TextField,
    facing: TextField,
    formation: TextField,
    reason: TextField,
}

impl UmpireAction for MoveUnit {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let to = self.to.non_blank_owned();
        let facing = self.facing.non_blank_owned();
        let formation = self.formation.non_blank_owned();
        if to.is_none() && facing.is_none() && formation.is_none() {
            return Err(Error::new(
                "nothing was to change",
                "Give a place, a facing or a formation.",
            ));
        }
        let request = Request::Move {
            unit: required_unit(&self.unit)?,
            to,
            facing,
            formation,
        };
        make_ruling(posted, &request, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DamageUnit {
    unit: TextField,
    losses: TextField,
    reason: TextField,
}

impl UmpireAction for DamageUnit {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let losses = self.losses.number("the number of losses", 1..=MAX_LOSSES)?;
        let request = Request::Damage {
            unit: required_unit(&self.unit)?,
            losses,
        };
        make_ruling(posted, &request, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GiveLossesBack {
    unit: TextField,
    /// A number, or "all".
    losses: TextField,
    reason: TextField,
}

impl UmpireAction for GiveLossesBack {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let what = "the number of losses, or “all”";
        let is_all = self.losses.required(what)?.eq_ignore_ascii_case("all");
        let losses = if is_all {
            None
        } else {
            Some(self.losses.number(what, 1..=MAX_LOSSES)?)
        };
        let request = Request::Restore {
            unit: required_unit(&self.unit)?,
            losses,
        };
        make_ruling(posted, &request, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RemoveUnit {
    unit: TextField,
    reason: TextField,
}

impl UmpireAction for RemoveUnit {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let request = Request::Remove {
            unit: required_unit(&self.unit)?,
        };
        make_ruling(posted, &request, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AddUnit {
    id: TextField,
    name: TextField,
    commander: TextField,
    kind: TextField,
    at: TextField,
    /// Other keys of a scenario's unit, as `KEY=VALUE`.
    more: TextField,
    reason: TextField,
}

impl UmpireAction for AddUnit {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let game = posted.umpire.game()?;
        let commander = game
            .record
            .state
            .commander(self.commander.required("a commander")?)?;
        let mut named = vec![
            ("id", self.id.required("a short name")?),
            ("side", commander.side.as_str()),
            ("commander", commander.id.as_str()),
            ("kind", self.kind.required("a kind of troops")?),
        ];
        if let Some(name) = self.name.non_blank() {
            named.push(("name", name));
        }
        let named = named
            .into_iter()
            .map(|(key, text)| (key.to_owned(), text.to_owned()))
            .collect();
        let at = self.at.required("a place")?.to_owned();
        let request = Request::Add {
            at,
            named,
            more: self.more.items(),
        };
        make_ruling(posted, &request, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EndBattle {
    /// Blank is the side that is ahead.
    winner: TextField,
    /// Each unit's losses, if the battle was fought on a real table.
    #[serde(rename = "fallen")]
    losses: TextField,
    reason: TextField,
}

impl UmpireAction for EndBattle {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let request = Request::End {
            winner: self.winner.non_blank_owned(),
            losses: self.losses.items(),
        };
        make_ruling(posted, &request, &self.reason)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EndCampaign {
    winner: TextField,
    reason: TextField,
}

impl UmpireAction for EndCampaign {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let request = Request::EndCampaign {
            winner: self.winner.non_blank_owned(),
        };
        make_ruling(posted, &request, &self.reason)
    }
}
