//! The umpire's hand on the table. A ruling becomes events as a turn does, so an audit can derive them again.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::battle::{Battle, Unit};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Footing;
use super::{Rules, fog, movement};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::id::{SideId, UnitId};
use crate::model::{Cause, Event, Outcome, Status, Stragglers};
use crate::scenario::{self, Formation, Kind, MAX_UNITS, Scenario, UnitSpec, UnitType};
use crate::text::count;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Move {
        unit: UnitId,
        pose: Pose,
        formation: Formation,
    },
    Damage {
        unit: UnitId,
        losses: u32,
    },
    /// It gets back so many of its losses, and all its stragglers. One that had left play returns.
    Restore {
        unit: UnitId,
        losses: u32,
    },
    Add(Arc<UnitSpec>),
    Remove {
        unit: UnitId,
    },
    /// `losses` are taken first, as when a battle was fought on a real table.
    End {
        winner: Option<SideId>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        losses: BTreeMap<UnitId, u32>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ends_campaign: bool,
    },
    /// Words only.
    Narrate,
}

impl Act {
    pub fn unit(&self) -> Option<UnitId> {
        match self {
            Self::Move { unit, .. }
            | Self::Damage { unit, .. }
            | Self::Restore { unit, .. }
            | Self::Remove { unit } => Some(*unit),
            Self::Add(spec) => Some(spec.id),
            Self::End { .. } | Self::Narrate => None,
        }
    }

    /// Every unit that it touches.
    pub fn units(&self) -> Vec<UnitId> {
        match self {
            Self::End { losses, .. } => losses.keys().copied().collect(),
            _ => self.unit().into_iter().collect(),
        }
    }
}

/// A unit to add to `battle`, from the keys that a scenario would give it.
pub fn recruit(
    rules: &dyn Rules,
    scenario: &Scenario,
    battle: &Battle,
    keys: &toml::Table,
    traits: &[&str],
) -> Result<UnitSpec> {
    let unit_types = rules.unit_types();
    scenario::recruit(keys, scenario, battle.units.iter().map(|unit| unit.id()), &unit_types, traits)
        .map_err(|mistake| Error::new(mistake.cause, mistake.remedy))
}

/// Carries out a ruling, or says why it cannot be.
pub fn rule(rules: &dyn Rules, battle: Battle, act: &Act) -> Result<(Battle, Vec<Event>)> {
    let mut no_dice = Digest::default();
    let mut play = Play::new(battle, &mut no_dice);
    match act {
        Act::Narrate => return Ok((play.battle, play.events)),
        Act::End { winner, losses, ends_campaign } => {
            losses.iter().try_for_each(|(unit, losses)| damage(&mut play, *unit, *losses))?;
            if !play.battle.track.is_deploying() {
                rules.victory().settle_objectives(&mut play);
            }
            rescore(&mut play, rules);
            play.emit(Event::Over(Outcome {
                winner: *winner,
                is_ruled: true,
                ends_campaign: *ends_campaign,
                ..Outcome::default()
            }));
            return Ok((play.battle, play.events));
        }
        Act::Move { unit, pose, formation } => {
            let kind = play.battle.units[on_table(&play.battle, *unit)?].kind();
            if let Err(allowed) = UnitType::check_formation(&rules.unit_types(), kind, *formation, "or") {
                return Err(Error::new(format!("{kind} cannot be {}", formation.phrase()), format!("Use {allowed}.")));
            }
            place(&mut play, *unit, *pose, *formation)?;
        }
        Act::Damage { unit, losses } => damage(&mut play, *unit, *losses)?,
        Act::Restore { unit, losses } => restore(&mut play, rules, *unit, *losses)?,
        Act::Add(spec) if play.battle.units.len() >= MAX_UNITS || play.battle.unit(spec.id).is_some() => {
            return Err(Error::new(
                format!("{} cannot be added", spec.id),
                format!("Ids must differ, and the limit is {MAX_UNITS} units."),
            ));
        }
        Act::Add(spec) => play.emit(Event::Joined(spec.clone())),
        Act::Remove { unit } => {
            if play.battle.units[number_of(&play.battle, *unit)?].piece.status.is_gone() {
                return Err(Error::new(format!("{unit} has left play already"), "There is nothing to do."));
            }
            play.emit(Event::Removed { unit: *unit, status: Status::Withdrawn, rule: None });
        }
    }
    if let Some(unit) = act.unit().filter(|_| matches!(act, Act::Move { .. } | Act::Restore { .. } | Act::Add(_))) {
        refuse_crowding(&play.battle, number_of(&play.battle, unit)?)?;
        if rules.has_lasting_melees() && play.battle.unit(unit).is_some_and(|unit| !unit.is_pinned()) {
            movement::note_contacts(&mut play, |other| other == unit);
        }
    }
    if !play.battle.track.is_deploying() {
        fog::look(&mut play);
    }
    rescore(&mut play, rules);
    Ok((play.battle, play.events))
}

/// The same ruling, with a unit that it sets down near an edge drawn in until all its bases are on the table.
pub fn drawn_onto_table(battle: &Battle, act: Act) -> Act {
    let Act::Move { unit, pose, formation } = act else { return act };
    let table = battle.field.grid.bounds();
    let Some(piece) = battle.unit(unit).filter(|_| table.contains(pose.at)) else { return act };
    let footing = Footing::new(&battle.field, piece.kind(), table, None);
    let at = footing.kept_on_table(&piece.piece.block_as(pose, formation), pose.at);
    Act::Move { unit, pose: Pose { at, ..pose }, formation }
}

fn rescore(play: &mut Play, rules: &dyn Rules) {
    let score = rules.victory().score(&play.battle);
    if score != play.battle.score {
        play.emit(Event::Scored(score));
    }
}

/// The side that would win if the battle ended now, once these losses were taken. `None` is a draw.
pub fn side_ahead(rules: &dyn Rules, battle: &Battle, losses: &BTreeMap<UnitId, u32>) -> Result<Option<SideId>> {
    let (ended, _) =
        rule(rules, battle.clone(), &Act::End { winner: None, losses: losses.clone(), ends_campaign: false })?;
    Ok(rules.victory().outcome(&ended).winner)
}

fn number_of(battle: &Battle, unit: UnitId) -> Result<usize> {
    battle.find(unit).ok_or_else(|| Error::new(format!("there is no unit called \"{unit}\""), "Give its id."))
}

fn on_table(battle: &Battle, unit: UnitId) -> Result<usize> {
    let number = number_of(battle, unit)?;
    match battle.units[number].piece.status {
        Status::Active => Ok(number),
        Status::Waiting => {
            Err(Error::new(format!("{unit} has not come on yet"), "Wait until it has, or remove it and add another."))
        }
        _ => Err(Error::new(format!("{unit} has left play"), "Bring it back first, with `galloper umpire restore`.")
            .on_page("Bring it back first, with “Give losses back”.")),
    }
}

fn place(play: &mut Play, unit: UnitId, pose: Pose, formation: Formation) -> Result<()> {
    let (grid, piece) = (play.battle.field.grid, play.battle.units[number_of(&play.battle, unit)?].clone());
    if !grid.bounds().contains(pose.at) {
        return Err(Error::new(
            format!("{} is off the table", pose.at),
            format!("The table runs from A1 to {}.", grid.last()),
        ));
    }
    let pose = Pose { at: grid.set_down(pose.at), ..pose };
    play.part(|other| other.id() == unit);
    play.emit_all((formation != piece.piece.formation).then_some(Event::Formed { unit, formation }));
    play.emit(Event::Placed { unit, pose });
    // A scattered unit is wherever its men are.
    for group in
        piece.piece.stragglers.iter().filter(|group| piece.piece.is_scattered() && group.at == piece.piece.pose.at)
    {
        play.emit(Event::Regrouped { unit, group: Stragglers { at: pose.at, ..*group }, from: group.at });
    }
    Ok(())
}

/// Takes from the ranks first, and then from the stragglers.
fn damage(play: &mut Play, unit: UnitId, losses: u32) -> Result<()> {
    let piece = play.battle.units[number_of(&play.battle, unit)?].piece.clone();
    if losses > piece.survivors() || piece.status.is_gone() || piece.kind() == Kind::Leader {
        let left = if piece.status.is_gone() || piece.kind() == Kind::Leader { 0 } else { piece.survivors() };
        let cause = format!("{unit} can lose only {}", count(left, piece.spec.base.wound.noun()));
        return Err(Error::new(cause, "Give a smaller number, or use `galloper umpire remove`.")
            .on_page("Give a smaller number, or remove the unit."));
    }
    let mut left = losses;
    for (figures, group) in [(piece.present, None)]
        .into_iter()
        .chain(piece.stragglers.iter().map(|group| (group.figures, Some(group.number))))
    {
        let figures = figures.min(left);
        left -= figures;
        play.emit_all((figures > 0).then_some(Event::Lost { unit, figures, group, cause: Cause::Ruling }));
    }
    play.emit_all((losses == piece.survivors()).then_some(Event::Removed {
        unit,
        status: Status::Destroyed,
        rule: None,
    }));
    play.part(|other| other.id() == unit && !other.stands());
    Ok(())
}

fn restore(play: &mut Play, rules: &dyn Rules, unit: UnitId, losses: u32) -> Result<()> {
    let number = number_of(&play.battle, unit)?;
    let piece = play.battle.units[number].piece.clone();
    if (piece.lost > 0 && losses > piece.lost) || losses.saturating_add(piece.survivors()) == 0 {
        let cause = format!("{unit} has lost {}", count(piece.lost, piece.spec.base.wound.noun()));
        return Err(Error::new(cause, "Give a number from 1 to that, or none to restore them all.")
            .on_page("Give a number from 1 to that, or “all”."));
    }
    if losses > piece.lost || (losses == 0 && piece.stragglers.is_empty() && !piece.status.is_gone()) {
        return Err(Error::new(format!("{unit} is whole"), "There is nothing to restore."));
    }
    play.emit_all((losses > 0).then_some(Event::Recovered { unit, figures: losses }));
    play.emit_all(piece.stragglers.iter().map(|group| Event::Rejoined {
        unit,
        group: group.number,
        figures: group.figures,
        rule: None,
    }));
    // It may have grown, or others may have taken its ground.
    let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
    let is_free = !piece.status.is_gone() && crowding(battle, number).is_none();
    let pose = if is_free { None } else { super::arrivals::place_for(battle, &index, rules, number) };
    match (pose, piece.status.is_gone()) {
        (pose, true) => play.emit(Event::Arrived { unit, pose: pose.unwrap_or(piece.pose) }),
        (Some(pose), false) => place(play, unit, pose, piece.formation)?,
        (None, false) => {}
    }
    Ok(())
}

fn refuse_crowding(battle: &Battle, number: usize) -> Result<()> {
    crowding(battle, number).map_or(Ok(()), |other| {
        Err(Error::new(
            format!("{} would stand on top of {other}", battle.units[number].id()),
            "Choose another place, or move that unit first.",
        ))
    })
}

/// Someone whose ground the unit is on. On a measured table, leaders take up no room.
fn crowding(battle: &Battle, number: usize) -> Option<UnitId> {
    let grid = &battle.field.grid;
    let takes_room = |unit: &Unit| unit.stands() && (grid.is_board() || unit.kind() != Kind::Leader);
    let unit = &battle.units[number];
    if !takes_room(unit) {
        return None;
    }
    let footprint = unit.piece.footprint();
    let mut others = battle.units.iter().filter(|other| other.id() != unit.id() && takes_room(other));
    others.find(|other| footprint.crowds(&other.piece.footprint(), grid)).map(Unit::id)
}
