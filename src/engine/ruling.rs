//! Carries out an umpire's ruling. A ruling becomes events as a turn does, so an audit can derive
//! them again.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::act::RulingAct;
use super::battle::Battle;
use super::contract::Rules;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Footing;
use super::unit::Unit;
use super::{arrivals, fog, movement};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::id::{SideId, UnitId};
use crate::model::{Cause, Event, Outcome, Piece, Status, Stragglers};
use crate::scenario::{self, Formation, Kind, MAX_UNITS, Scenario, UnitSpec, UnitType};
use crate::text::count;

/// Carries out a ruling, or says why it cannot be.
pub fn apply_ruling(
    rules: &dyn Rules,
    battle: Battle,
    act: &RulingAct,
) -> Result<(Battle, Vec<Event>)> {
    check_sides(&battle, act)?;
    let mut no_dice = Digest::default();
    let mut play = Play::new(battle, &mut no_dice);
    carry_out(&mut play, rules, act)?;
    Ok((play.battle, play.events))
}

/// The audit carries out rulings from a log, which may have come from anyone.
fn check_sides(battle: &Battle, act: &RulingAct) -> Result<()> {
    let side = match act {
        RulingAct::End { winner, .. } => *winner,
        RulingAct::Add(spec) => Some(spec.side),
        _ => None,
    };
    match side {
        Some(side) if !battle.settings.has_side(side) => Err(Error::new(
            format!("this battle has no side called \"{side}\""),
            "Name one of its two sides.",
        )),
        _ => Ok(()),
    }
}

/// The side that would win if the battle ended now, once these losses were taken. `None` is a draw.
pub fn side_ahead(
    rules: &dyn Rules,
    battle: &Battle,
    losses: &BTreeMap<UnitId, u32>,
) -> Result<Option<SideId>> {
    let end = RulingAct::End {
        winner: None,
        losses: losses.clone(),
        ends_campaign: false,
    };
    let (ended, _) = apply_ruling(rules, battle.clone(), &end)?;
    Ok(rules.victory().outcome(&ended).winner)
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
    let ids_in_use = battle.units.iter().map(Unit::id);
    scenario::recruit(keys, scenario, ids_in_use, &unit_types, traits)
        .map_err(|mistake| Error::new(mistake.cause, mistake.remedy))
}

/// The same ruling, with a unit that it sets down near an edge drawn in until all its bases are on
/// the table.
pub fn drawn_onto_table(battle: &Battle, act: RulingAct) -> RulingAct {
    let RulingAct::Move {
        unit,
        pose,
        formation,
    } = act
    else {
        return act;
    };
    let table = battle.field.grid.bounds();
    if !table.contains(pose.at) {
        return act;
    }
    let Some(Unit { piece, .. }) = battle.unit(unit) else {
        return act;
    };
    let footing = Footing::new(&battle.field, piece.kind(), table, None);
    let at = footing.kept_on_table(&piece.block_as(pose, formation), pose.at);
    RulingAct::Move {
        unit,
        pose: Pose { at, ..pose },
        formation,
    }
}

fn carry_out(play: &mut Play, rules: &dyn Rules, act: &RulingAct) -> Result<()> {
    match act {
        RulingAct::Narrate => return Ok(()),
        RulingAct::End {
            winner,
            losses,
            ends_campaign,
        } => {
            let outcome = Outcome {
                winner: *winner,
                is_ruled: true,
                ends_campaign: *ends_campaign,
                ..Outcome::default()
            };
            return end_battle(play, rules, losses, outcome);
        }
        RulingAct::Move {
            unit,
            pose,
            formation,
        } => move_unit(play, rules, *unit, *pose, *formation)?,
        RulingAct::Damage { unit, losses } => damage(play, *unit, *losses)?,
        RulingAct::Restore { unit, losses } => restore(play, rules, *unit, *losses)?,
        RulingAct::Add(spec) => add_unit(play, rules, spec)?,
        RulingAct::Remove { unit } => remove_unit(play, *unit)?,
    }
    if !play.battle.track.is_deploying() {
        fog::look(play);
    }
    rescore(play, rules);
    Ok(())
}

fn end_battle(
    play: &mut Play,
    rules: &dyn Rules,
    losses: &BTreeMap<UnitId, u32>,
    outcome: Outcome,
) -> Result<()> {
    for (&unit, &figures) in losses {
        damage(play, unit, figures)?;
    }
    if !play.battle.track.is_deploying() {
        rules.victory().settle_objectives(play);
    }
    rescore(play, rules);
    play.emit(Event::Over(outcome));
    Ok(())
}

fn rescore(play: &mut Play, rules: &dyn Rules) {
    let score = rules.victory().score(&play.battle);
    if score != play.battle.score {
        play.emit(Event::Scored(score));
    }
}

fn move_unit(
    play: &mut Play,
    rules: &dyn Rules,
    unit: UnitId,
    pose: Pose,
    formation: Formation,
) -> Result<()> {
    let piece = piece_of(&play.battle, unit)?;
    require_on_table(piece)?;
    let kind = piece.kind();
    if let Err(allowed) = UnitType::check_formation(&rules.unit_types(), kind, formation, "or") {
        let cause = format!("{kind} cannot be {}", formation.phrase());
        return Err(Error::new(cause, format!("Use {allowed}.")));
    }
    place(play, unit, pose, formation)?;
    settle_in_place(play, rules, unit)
}

fn add_unit(play: &mut Play, rules: &dyn Rules, spec: &Arc<UnitSpec>) -> Result<()> {
    if play.battle.units.len() >= MAX_UNITS || play.battle.unit(spec.id).is_some() {
        return Err(Error::new(
            format!("{} cannot be added", spec.id),
            format!("Ids must differ, and the limit is {MAX_UNITS} units."),
        ));
    }
    play.emit(Event::Joined(spec.clone()));
    settle_in_place(play, rules, spec.id)
}

fn remove_unit(play: &mut Play, unit: UnitId) -> Result<()> {
    if piece_of(&play.battle, unit)?.status.is_gone() {
        return Err(Error::new(
            format!("{unit} has left play already"),
            "There is nothing to do.",
        ));
    }
    play.emit(Event::Removed {
        unit,
        status: Status::Withdrawn,
        rule: None,
    });
    Ok(())
}

fn place(play: &mut Play, unit: UnitId, pose: Pose, formation: Formation) -> Result<()> {
    let grid = play.battle.field.grid;
    let before = piece_of(&play.battle, unit)?.clone();
    if !grid.bounds().contains(pose.at) {
        return Err(Error::new(
            format!("{} is off the table", pose.at),
            format!("The table runs from A1 to {}.", grid.last()),
        ));
    }
    let pose = Pose {
        at: grid.set_down(pose.at),
        ..pose
    };
    play.end_contacts(|other| other.id() == unit);
    if formation != before.formation {
        play.emit(Event::Formed { unit, formation });
    }
    play.emit(Event::Placed { unit, pose });
    // A scattered unit is wherever its men are, so they go with it.
    if before.is_scattered() {
        for group in before
            .stragglers
            .iter()
            .filter(|group| group.at == before.pose.at)
        {
            let moved = Stragglers {
                at: pose.at,
                ..*group
            };
            play.emit(Event::Regrouped {
                unit,
                group: moved,
                from: group.at,
            });
        }
    }
    Ok(())
}

/// Takes from the ranks first, and then from the stragglers.
fn damage(play: &mut Play, unit: UnitId, losses: u32) -> Result<()> {
    let before = piece_of(&play.battle, unit)?.clone();
    let can_be_hurt = !before.status.is_gone() && before.kind() != Kind::Leader;
    if !can_be_hurt || losses > before.survivors() {
        let most = if can_be_hurt { before.survivors() } else { 0 };
        let cause = format!(
            "{unit} can lose only {}",
            count(most, before.spec.base.loss_unit.noun())
        );
        let remedy = "Give a smaller number, or use `galloper umpire remove`.";
        return Err(Error::new(cause, remedy).on_page("Give a smaller number, or remove the unit."));
    }
    let ranks = (None, before.present);
    let stragglers = before
        .stragglers
        .iter()
        .map(|group| (Some(group.number), group.figures));
    let mut left_to_take = losses;
    for (group, available) in std::iter::once(ranks).chain(stragglers) {
        let figures = available.min(left_to_take);
        left_to_take -= figures;
        if figures > 0 {
            play.emit(Event::Lost {
                unit,
                figures,
                group,
                cause: Cause::Ruling,
            });
        }
    }
    if losses == before.survivors() {
        play.emit(Event::Removed {
            unit,
            status: Status::Destroyed,
            rule: None,
        });
    }
    play.end_contacts(|other| other.id() == unit && !other.stands());
    Ok(())
}

fn restore(play: &mut Play, rules: &dyn Rules, unit: UnitId, losses: u32) -> Result<()> {
    let number = number_of(&play.battle, unit)?;
    let before = play.battle.units[number].piece.clone();
    require_restorable(&before, losses)?;
    if losses > 0 {
        play.emit(Event::Recovered {
            unit,
            figures: losses,
        });
    }
    for group in &before.stragglers {
        play.emit(Event::Rejoined {
            unit,
            group: group.number,
            figures: group.figures,
            rule: None,
        });
    }
    // It may have grown, or others may have taken its ground.
    let has_left_play = before.status.is_gone();
    if has_left_play || unit_underneath(&play.battle, number).is_some() {
        let index = SpatialIndex::of(&play.battle);
        let free_place = arrivals::place_for(&play.battle, &index, rules, number);
        if has_left_play {
            play.emit(Event::Arrived {
                unit,
                pose: free_place.unwrap_or(before.pose),
            });
        } else if let Some(pose) = free_place {
            place(play, unit, pose, before.formation)?;
        }
    }
    settle_in_place(play, rules, unit)
}

fn require_restorable(piece: &Piece, losses: u32) -> Result<()> {
    let unit = piece.id();
    let is_too_many = losses > piece.lost;
    let would_have_nobody = losses == 0 && piece.survivors() == 0;
    if (is_too_many && piece.lost > 0) || would_have_nobody {
        let cause = format!(
            "{unit} has lost {}",
            count(piece.lost, piece.spec.base.loss_unit.noun())
        );
        let remedy = "Give a number from 1 to that, or none to restore them all.";
        return Err(Error::new(cause, remedy).on_page("Give a number from 1 to that, or “all”."));
    }
    let changes_nothing = losses == 0 && piece.stragglers.is_empty() && !piece.status.is_gone();
    if is_too_many || changes_nothing {
        return Err(Error::new(
            format!("{unit} is whole"),
            "There is nothing to restore.",
        ));
    }
    Ok(())
}

/// For a unit that has just been set down: refuses a place that is taken, and starts any melee.
fn settle_in_place(play: &mut Play, rules: &dyn Rules, unit: UnitId) -> Result<()> {
    let number = number_of(&play.battle, unit)?;
    if let Some(other) = unit_underneath(&play.battle, number) {
        return Err(Error::new(
            format!("{unit} would stand on top of {other}"),
            "Choose another place, or move that unit first.",
        ));
    }
    if rules.has_lasting_melees() && !play.battle.units[number].is_pinned() {
        movement::note_contacts(play, |other| other == unit);
    }
    Ok(())
}

/// Someone whose ground the unit is on. On a measured table, leaders take up no room.
fn unit_underneath(battle: &Battle, number: usize) -> Option<UnitId> {
    let grid = &battle.field.grid;
    let takes_room =
        |unit: &Unit| unit.stands() && (grid.is_board() || unit.kind() != Kind::Leader);
    let unit = &battle.units[number];
    if !takes_room(unit) {
        return None;
    }
    let footprint = unit.piece.footprint();
    battle
        .units
        .iter()
        .filter(|other| other.id() != unit.id() && takes_room(other))
        .find(|other| footprint.crowds(&other.piece.footprint(), grid))
        .map(Unit::id)
}

fn number_of(battle: &Battle, unit: UnitId) -> Result<usize> {
    battle.find(unit).ok_or_else(|| {
        Error::new(
            format!("there is no unit called \"{unit}\""),
            "Give its id.",
        )
    })
}

fn piece_of(battle: &Battle, unit: UnitId) -> Result<&Piece> {
    let number = number_of(battle, unit)?;
    Ok(&battle.units[number].piece)
}

fn require_on_table(piece: &Piece) -> Result<()> {
    let unit = piece.id();
    match piece.status {
        Status::Active => Ok(()),
        Status::Waiting => Err(Error::new(
            format!("{unit} has not come on yet"),
            "Wait until it has, or remove it and add another.",
        )),
        _ => Err(Error::new(
            format!("{unit} has left play"),
            "Bring it back first, with `galloper umpire restore`.",
        )
        .on_page("Bring it back first, with “Give losses back”.")),
    }
}
