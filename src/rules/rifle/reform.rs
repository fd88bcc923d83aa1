//! The last step of the turn: a unit with nobody in its ranks forms again on its stragglers, once
//! they are steady and there is room (R14, R17).

use std::collections::BTreeSet;

use super::house::Rifle;
use super::stragglers::{is_at_hand, rejoin};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::movement::{MovementRules, nearest_spot};
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{INCH, Length, Obstacles, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::{Event, Mood, Stragglers};

/// How far from its men a unit looks for room.
const ROOM_WITHIN: Length = 4 * INCH;

pub fn scattered_units(rules: &Rifle, play: &mut Play, index: &mut SpatialIndex) {
    let beaten = beaten_in_melee(&play.events);
    let scattered = play
        .battle
        .numbers_where(|unit| unit.piece.is_scattered() && !beaten.contains(&unit.id()));
    for number in play.in_priority_order(scattered) {
        let unit = &play.battle.units[number];
        let Some(group) = rallying_group(rules, unit) else {
            continue;
        };
        let Some(wanted) = wanted_pose(&play.battle, index, number, group) else {
            continue;
        };
        let Some(pose) = find_room(rules, &play.battle, index, number, wanted) else {
            continue;
        };
        play.emit_all([
            Event::Reformed {
                unit: unit.id(),
                pose,
            },
            rejoin(unit, group, "R14"),
        ]);
        index.refresh(&play.battle, number);
    }
}

fn beaten_in_melee(events: &[Event]) -> BTreeSet<UnitId> {
    let mut beaten = BTreeSet::new();
    for event in events {
        if let Event::Detached { unit, rule, .. } = event
            && rule.as_str() == "R16"
        {
            beaten.insert(*unit);
        }
    }
    beaten
}

/// The men that the unit would form on: its largest group, or the steady gunners at their guns.
fn rallying_group<'a>(rules: &Rifle, unit: &'a Unit) -> Option<&'a Stragglers> {
    if !unit.piece.is_unmanned() {
        return unit.piece.largest_group();
    }
    let guns = unit.piece.block();
    // Reversed, so that the first of equals is chosen.
    let groups = unit.piece.stragglers.iter().rev();
    groups
        .filter(|group| group.mood != Mood::Fleeing && is_at_hand(rules, &guns, group.at))
        .max_by_key(|group| group.figures)
}

/// Where the unit would form if there were room. `None` if the group is not yet steady.
fn wanted_pose(
    battle: &Battle,
    index: &SpatialIndex,
    number: usize,
    group: &Stragglers,
) -> Option<Pose> {
    let unit = &battle.units[number];
    let is_steady = match group.mood {
        Mood::Rallied => true,
        Mood::GoneToGround | Mood::Heartened => unit.now.lost_to_fire == 0,
        Mood::Fleeing => false,
    };
    if !is_steady {
        return None;
    }
    if unit.piece.is_unmanned() {
        return Some(unit.piece.pose);
    }
    let mut facing = unit.piece.pose.facing;
    if group.mood == Mood::Rallied {
        let threat = index.threat(battle, number, group.at);
        facing = facing.or_along(threat - group.at);
    }
    Some(Pose {
        at: group.at,
        facing,
    })
}

fn find_room(
    rules: &Rifle,
    battle: &Battle,
    index: &SpatialIndex,
    number: usize,
    wanted: Pose,
) -> Option<Pose> {
    let piece = &battle.units[number].piece;
    let grid = &rules.grid;
    let block = piece.block_as(wanted, piece.formation);
    let reach = grid.length_or_one_cell(ROOM_WITHIN);
    let searched = block.bounds.grown(block.width + block.depth + reach);
    let footing = rules.footing(&battle.field, piece, searched);
    let ground = rules.going.ground(&battle.field, piece.kind(), wanted.at);
    let has_room = |at: Point| {
        let moved = block.moved_to(grid.snap(at));
        grid.bounds().contains(at)
            && footing.allows(&moved)
            && index.has_room(battle, number, &moved)
            && ground.blocking(Segment::new(wanted.at, at)).is_none()
    };
    let start = footing.kept_on_table(&block, wanted.at);
    let at = nearest_spot(start, wanted.facing.reversed(), reach, has_room)?;
    Some(Pose {
        at: grid.snap(at),
        ..wanted
    })
}
