//! A ruling as the umpire types it, and what it means on this table.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::StrDeserializer;

use super::rulings::stated;
use crate::engine::{Act, Battle, Unit};
use crate::error::{Error, Result, choose_from};
use crate::geometry::{Cell, Facing, Inches, Point, Pose};
use crate::history::State;
use crate::id::{SideId, UnitId};
use crate::rules::{self};
use crate::scenario::{Field, Formation};
use crate::text::count;
use crate::text::lexer::spelling;

pub enum Request {
    /// Whatever is not given stays as it is.
    Move {
        unit: String,
        to: Option<String>,
        facing: Option<String>,
        formation: Option<String>,
    },
    Damage {
        unit: String,
        losses: u32,
    },
    Restore {
        unit: String,
        losses: Option<u32>,
    },
    /// `named` are keys of a scenario's unit with their text, and `more` are others, written `KEY=VALUE`.
    Add {
        at: String,
        named: Vec<(String, String)>,
        more: Vec<String>,
    },
    Remove {
        unit: String,
    },
    /// `losses` are written `UNIT=NUMBER`, `UNIT=40%` or `UNIT=all`.
    End {
        winner: Option<String>,
        losses: Vec<String>,
    },
    /// `winner` is that of the battle in hand. The campaign then goes by points.
    EndCampaign {
        winner: Option<String>,
    },
}

fn halves<'a>(text: &'a str, example: &str) -> Result<(&'a str, &'a str)> {
    let (key, value) = text
        .split_once('=')
        .ok_or_else(|| Error::new(format!("\"{text}\" has no ="), format!("Write it like {example}.")))?;
    Ok((key.trim(), value.trim()))
}

impl Request {
    pub fn act(&self, state: &State) -> Result<Act> {
        let battle = &state.battle();
        Ok(match self {
            Self::Move { unit, to, facing, formation } => {
                let unit = battle.named(unit)?;
                let at = to.as_deref().map_or(Ok(unit.piece.pose.at), |to| point_named(&battle.field, to))?;
                let pose = Pose { at, facing: facing.as_deref().map_or(Ok(unit.piece.pose.facing), facing_named)? };
                Act::Move {
                    unit: unit.id(),
                    pose,
                    formation: formation.as_deref().map_or(Ok(unit.piece.formation), formation_named)?,
                }
            }
            Self::Damage { unit, losses } => Act::Damage { unit: battle.named(unit)?.id(), losses: *losses },
            Self::Restore { unit, losses } => {
                let unit = battle.named(unit)?;
                Act::Restore { unit: unit.id(), losses: losses.unwrap_or(unit.piece.lost) }
            }
            Self::Add { at, named, more } => {
                let at = point_named(&battle.field, at)?;
                let mut keys: toml::Table =
                    named.iter().map(|(key, text)| (key.clone(), text.clone().into())).collect();
                keys.insert(
                    "at".to_owned(),
                    toml::Value::try_from([Inches(at.x), Inches(at.y)]).map_err(Error::internal)?,
                );
                for pair in more {
                    let (key, text) = halves(pair, "bases=4")?;
                    let value = if key == "facing" {
                        facing_named(text)?.degrees().into()
                    } else {
                        text.parse().unwrap_or_else(|_| text.into())
                    };
                    keys.insert(key.to_owned(), value);
                }
                Act::Add(Arc::new(rules::recruit(state.scenario(), battle, &keys)?))
            }
            Self::Remove { unit } => Act::Remove { unit: battle.named(unit)?.id() },
            Self::End { winner, losses } => {
                let losses = losses.iter().map(|pair| loss(battle, pair).map(|loss| (loss.unit.id(), loss.amount)));
                let losses = losses.collect::<Result<_>>()?;
                Act::End { winner: winner_of(state, winner.as_deref(), &losses)?, losses, ends_campaign: false }
            }
            Self::EndCampaign { .. } if state.table.campaign.is_none() => {
                return Err(Error::new("this game is not a campaign", "End the battle instead."));
            }
            Self::EndCampaign { winner } => {
                let losses = BTreeMap::new();
                Act::End { winner: winner_of(state, winner.as_deref(), &losses)?, losses, ends_campaign: true }
            }
        })
    }

    /// The umpire's reason, with a word on each share that could not be entered as it was given.
    pub fn reason(&self, state: &State, reason: &str) -> Result<String> {
        let mut text = stated(reason)?;
        let Self::End { losses, .. } = self else { return Ok(text) };
        for pair in losses {
            let Loss { unit, amount, percent: Some(percent) } = loss(&state.battle(), pair)? else { continue };
            let entered = amount * 100 / unit.piece.survivors().max(1);
            if entered.abs_diff(percent) > NEAR_ENOUGH || (amount == 0 && percent > 0) {
                let amount = count(amount, unit.piece.spec.base.wound.noun());
                text += &format!(" ({percent}% of {} is rounded to {amount}, or {entered}%.)", unit.id());
            }
        }
        Ok(text)
    }
}

/// The percentage points by which a share may be rounded without remark.
const NEAR_ENOUGH: u32 = 2;

struct Loss<'a> {
    unit: &'a Unit,
    amount: u32,
    /// If it was given as a share.
    percent: Option<u32>,
}

fn loss<'a>(battle: &'a Battle, pair: &str) -> Result<Loss<'a>> {
    let (unit, text) = halves(pair, "hussars=3, hussars=40% or hussars=all")?;
    let unit = battle.named(unit)?;
    let percent =
        text.strip_suffix('%').and_then(|percent| percent.trim().parse().ok()).filter(|&percent| percent <= 100);
    let amount = match percent {
        Some(percent) => Some((unit.piece.survivors() * percent + 50) / 100),
        None if text.eq_ignore_ascii_case("all") => Some(unit.piece.survivors()),
        None => text.parse().ok(),
    };
    let not_a_loss = || Error::new(format!("\"{text}\" is not a loss"), "Give a number, a share such as 40%, or all.");
    Ok(Loss { unit, amount: amount.ok_or_else(not_a_loss)?, percent })
}

/// The side that is named, or else the one that is ahead after these losses. `None` is a draw.
fn winner_of(state: &State, name: Option<&str>, losses: &BTreeMap<UnitId, u32>) -> Result<Option<SideId>> {
    let Some(name) = name else { return rules::side_ahead(&state.battle(), losses) };
    let sides = &state.battle().settings.sides;
    match sides.iter().find(|side| [side.id.as_str(), &side.name].map(spelling).contains(&spelling(name))) {
        None if !name.eq_ignore_ascii_case("draw") => Err(Error::new(
            format!("there is no side called \"{name}\""),
            choose_from(name, [sides[0].id.as_str(), sides[1].id.as_str(), "draw"]),
        )),
        side => Ok(side.map(|side| side.id)),
    }
}

/// A square, inches as `24,18`, or a name on the map.
fn point_named(field: &Field, text: &str) -> Result<Point> {
    let inches = |text: &str| Inches::deserialize(serde_json::from_str::<serde_json::Value>(text).ok()?).ok();
    let is_called = |name: &str| spelling(name) == spelling(text);
    let cell = Cell::parse(text.trim()).map(|cell| field.grid.centre(cell));
    let point = cell
        .or_else(|| text.split_once(',').and_then(|(x, y)| Some(Point::new(inches(x)?.0, inches(y)?.0))))
        .or_else(|| Some(field.objectives.iter().find(|objective| is_called(&objective.name))?.at))
        .or_else(|| {
            Some(field.terrain.iter().find(|feature| feature.name.as_deref().is_some_and(is_called))?.centre())
        });
    point.filter(|&point| field.grid.bounds().contains(point)).ok_or_else(|| {
        let remedy =
            format!("Give a square from A1 to {}, inches such as 24,18, or a name on the map.", field.grid.last());
        Error::new(format!("\"{text}\" is not a place on this table"), remedy)
    })
}

/// Degrees, or a point of the compass.
fn facing_named(text: &str) -> Result<Facing> {
    let mut points = (0..8).map(|eighth| Facing::from(eighth * 45));
    let degrees = text
        .trim()
        .parse()
        .ok()
        .filter(|degrees| (0..=360).contains(degrees))
        .map(|degrees: i64| Facing::from(degrees));
    degrees
        .or_else(|| points.find(|point| spelling(point.compass()).replace(' ', "") == spelling(text).replace(' ', "")))
        .ok_or_else(|| {
            Error::new(
                format!("\"{text}\" is not a facing"),
                "Give degrees from 0 to 360, or a word such as south-east.",
            )
        })
}

fn formation_named(text: &str) -> Result<Formation> {
    Formation::deserialize(StrDeserializer::<serde::de::value::Error>::new(&text.to_lowercase().replace('-', " ")))
        .map_err(|_| {
            Error::new(format!("\"{text}\" is not a formation"), "Give one such as line, column, skirmish or limbered.")
        })
}
