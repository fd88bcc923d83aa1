//! Follows the units through a turn's events, so that each event can be drawn where it happened.

use std::collections::HashMap;

use crate::geometry::{Block, Pose};
use crate::id::UnitId;
use crate::model::{Event, Piece};
use crate::view::View;

/// An event, with the ground that its unit and that unit's enemy covered just after it.
pub struct LocatedEvent<'a> {
    pub event: &'a Event,
    pub piece: &'a Piece,
    pub block: Block,
    pub enemy: Option<Block>,
}

pub fn pieces_by_id(view: &View) -> HashMap<UnitId, &Piece> {
    view.pieces().map(|piece| (piece.id(), piece)).collect()
}

/// Each event of the turn that is about a unit in view.
pub fn of_turn(view: &View) -> Vec<LocatedEvent<'_>> {
    let mut positions: HashMap<UnitId, (&Piece, Pose)> = HashMap::new();
    for unit in &view.units {
        positions.insert(unit.piece.id(), (&unit.piece, unit.so_far.start));
    }
    let mut located = Vec::new();
    for event in &view.events {
        let Some(unit) = subject_of(event) else {
            continue;
        };
        let Some((piece, pose)) = positions.get_mut(&unit) else {
            continue;
        };
        *pose = pose_after(event, *pose);
        let piece = *piece;
        let block = piece.block_as(*pose, piece.formation);
        let enemy = enemy_in(event)
            .and_then(|enemy| positions.get(&enemy))
            .map(|(enemy, pose)| enemy.block_as(*pose, enemy.formation));
        located.push(LocatedEvent {
            event,
            piece,
            block,
            enemy,
        });
    }
    located
}

fn subject_of(event: &Event) -> Option<UnitId> {
    match event {
        Event::Contact(contact) => Some(contact.attacker),
        Event::Fought {
            sides: [first, _], ..
        } => first.first().map(|fighter| fighter.unit),
        _ => event.unit(),
    }
}

fn enemy_in(event: &Event) -> Option<UnitId> {
    match event {
        Event::Contact(contact) => Some(contact.defender),
        Event::Fought {
            sides: [_, second], ..
        } => second.first().map(|fighter| fighter.unit),
        Event::Fired { target, .. } => Some(*target),
        Event::Overrun { by, .. } => Some(*by),
        Event::Acted(action) => action.target,
        _ => None,
    }
}

fn pose_after(event: &Event, before: Pose) -> Pose {
    match event {
        Event::Moved(movement) => {
            let at = movement.path.last().copied().unwrap_or(before.at);
            Pose {
                at,
                facing: movement.facing,
            }
        }
        Event::DroppedBack { to: at, .. } | Event::Sighted { at, .. } => Pose { at: *at, ..before },
        Event::Turned { facing, .. } => Pose {
            facing: *facing,
            ..before
        },
        Event::Retired { pose, .. }
        | Event::Placed { pose, .. }
        | Event::Arrived { pose, .. }
        | Event::SquaredUp { pose, .. }
        | Event::Reformed { pose, .. } => *pose,
        _ => before,
    }
}
