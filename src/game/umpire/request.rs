//! A ruling as the umpire types it, and the `RulingAct` that it means on this table.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::positions::{read_facing, read_formation, read_point};
use crate::engine::{Battle, RulingAct, Unit};
use crate::error::{Error, Result, choose_from};
use crate::game::reason::checked_reason;
use crate::geometry::Inches;
use crate::history::State;
use crate::id::{SideId, UnitId};
use crate::rules;
use crate::text::count;
use crate::text::lexer::spelling;

/// The percentage points by which a share may be rounded without remark.
const ROUNDING_TOLERANCE: u32 = 2;

/// A ruling whose names and places are still text.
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
    /// `named` are keys of a scenario's unit with their text, and `more` are others, written
    /// `KEY=VALUE`.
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
    /// `winner` is that of the current battle. The campaign then goes by points.
    EndCampaign {
        winner: Option<String>,
    },
}

impl Request {
    pub fn act(&self, state: &State) -> Result<RulingAct> {
        let battle = state.battle();
        match self {
            Self::Move {
                unit,
                to,
                facing,
                formation,
            } => {
                let unit = battle.named(unit)?;
                let mut pose = unit.piece.pose;
                if let Some(to) = to {
                    pose.at = read_point(&battle.field, to)?;
                }
                if let Some(facing) = facing {
                    pose.facing = read_facing(facing)?;
                }
                let formation = match formation {
                    Some(formation) => read_formation(formation)?,
                    None => unit.piece.formation,
                };
                Ok(RulingAct::Move {
                    unit: unit.id(),
                    pose,
                    formation,
                })
            }
            Self::Damage { unit, losses } => {
                let unit = battle.named(unit)?.id();
                Ok(RulingAct::Damage {
                    unit,
                    losses: *losses,
                })
            }
            Self::Restore { unit, losses } => {
                let unit = battle.named(unit)?;
                let losses = losses.unwrap_or(unit.piece.lost);
                Ok(RulingAct::Restore {
                    unit: unit.id(),
                    losses,
                })
            }
            Self::Add { at, named, more } => {
                let keys = unit_keys(battle, at, named, more)?;
                let unit = rules::recruit(state.scenario(), battle, &keys)?;
                Ok(RulingAct::Add(Arc::new(unit)))
            }
            Self::Remove { unit } => {
                let unit = battle.named(unit)?.id();
                Ok(RulingAct::Remove { unit })
            }
            Self::End { winner, losses } => end_battle(battle, winner.as_deref(), losses),
            Self::EndCampaign { winner } => end_campaign(state, winner.as_deref()),
        }
    }

    /// The umpire's reason, with a note on each share that could not be entered as it was given.
    pub fn reason(&self, state: &State, reason: &str) -> Result<String> {
        let mut text = checked_reason(reason)?;
        let Self::End { losses, .. } = self else {
            return Ok(text);
        };
        for pair in losses {
            if let Some(note) = UnitLoss::read(state.battle(), pair)?.rounding_note() {
                text += &format!(" ({note})");
            }
        }
        Ok(text)
    }
}

/// Splits `KEY=VALUE`. The error shows `example`.
fn split_pair<'a>(text: &'a str, example: &str) -> Result<(&'a str, &'a str)> {
    let Some((key, value)) = text.split_once('=') else {
        return Err(Error::new(
            format!("\"{text}\" has no ="),
            format!("Write it like {example}."),
        ));
    };
    Ok((key.trim(), value.trim()))
}

/// A new unit, as a scenario file would describe it.
fn unit_keys(
    battle: &Battle,
    at: &str,
    named: &[(String, String)],
    more: &[String],
) -> Result<toml::Table> {
    let at = read_point(&battle.field, at)?;
    let mut keys = toml::Table::new();
    for (key, text) in named {
        keys.insert(key.clone(), text.clone().into());
    }
    let at = toml::Value::try_from([Inches(at.x), Inches(at.y)]).map_err(Error::internal)?;
    keys.insert("at".to_owned(), at);
    for pair in more {
        let (key, text) = split_pair(pair, "bases=4")?;
        let value = if key == "facing" {
            read_facing(text)?.degrees().into()
        } else {
            // What is not valid TOML is a string without its quotes.
            text.parse().unwrap_or_else(|_| text.into())
        };
        keys.insert(key.to_owned(), value);
    }
    Ok(keys)
}

fn end_battle(battle: &Battle, winner: Option<&str>, pairs: &[String]) -> Result<RulingAct> {
    let mut losses = BTreeMap::new();
    for pair in pairs {
        let loss = UnitLoss::read(battle, pair)?;
        losses.insert(loss.unit.id(), loss.amount);
    }
    let winner = winner_of(battle, winner, &losses)?;
    Ok(RulingAct::End {
        winner,
        losses,
        ends_campaign: false,
    })
}

fn end_campaign(state: &State, winner: Option<&str>) -> Result<RulingAct> {
    if state.table.campaign.is_none() {
        return Err(Error::new(
            "this game is not a campaign",
            "End the battle instead.",
        ));
    }
    let losses = BTreeMap::new();
    let winner = winner_of(state.battle(), winner, &losses)?;
    Ok(RulingAct::End {
        winner,
        losses,
        ends_campaign: true,
    })
}

/// The side that is named, or else the one that is ahead after these losses. `None` is a draw.
fn winner_of(
    battle: &Battle,
    name: Option<&str>,
    losses: &BTreeMap<UnitId, u32>,
) -> Result<Option<SideId>> {
    let Some(name) = name else {
        return rules::side_ahead(battle, losses);
    };
    let wanted = spelling(name);
    for side in &battle.settings.sides {
        if spelling(side.id.as_str()) == wanted || spelling(&side.name) == wanted {
            return Ok(Some(side.id));
        }
    }
    if name.eq_ignore_ascii_case("draw") {
        return Ok(None);
    }
    let [first, second] = &battle.settings.sides;
    Err(Error::new(
        format!("there is no side called \"{name}\""),
        choose_from(name, [first.id.as_str(), second.id.as_str(), "draw"]),
    ))
}

/// What one unit loses when the umpire ends a battle.
struct UnitLoss<'a> {
    unit: &'a Unit,
    amount: u32,
    /// The share of its survivors, if that is how it was given.
    percent: Option<u32>,
}

impl<'a> UnitLoss<'a> {
    fn read(battle: &'a Battle, pair: &str) -> Result<Self> {
        let (name, text) = split_pair(pair, "hussars=3, hussars=40% or hussars=all")?;
        let unit = battle.named(name)?;
        let survivors = unit.piece.survivors();
        let percent = read_percent(text);
        let amount = if let Some(percent) = percent {
            rounded_share(survivors, percent)
        } else if text.eq_ignore_ascii_case("all") {
            survivors
        } else if let Ok(amount) = text.parse() {
            amount
        } else {
            return Err(Error::new(
                format!("\"{text}\" is not a loss"),
                "Give a number, a share such as 40%, or all.",
            ));
        };
        Ok(Self {
            unit,
            amount,
            percent,
        })
    }

    /// Says how a share was rounded, if that changed it by much or made it nothing.
    fn rounding_note(&self) -> Option<String> {
        let given = self.percent?;
        let piece = &self.unit.piece;
        let entered = self.amount * 100 / piece.survivors().max(1);
        let has_vanished = self.amount == 0 && given > 0;
        if entered.abs_diff(given) <= ROUNDING_TOLERANCE && !has_vanished {
            return None;
        }
        let unit = self.unit.id();
        let amount = count(self.amount, piece.spec.base.loss_unit.noun());
        Some(format!(
            "{given}% of {unit} is rounded to {amount}, or {entered}%."
        ))
    }
}

fn read_percent(text: &str) -> Option<u32> {
    let percent = text.strip_suffix('%')?.trim().parse().ok()?;
    (percent <= 100).then_some(percent)
}

/// To the nearest whole number, with a half rounded up.
fn rounded_share(whole: u32, percent: u32) -> u32 {
    (whole * percent + 50) / 100
}
