//! Brings reinforcements onto the table at the start of a turn.

use super::battle::Battle;
use super::fog;
use super::movement::{MovementRules, nearest_spot};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::unit::Unit;
use crate::geometry::{INCH, Length, Pose};
use crate::model::{Event, Hindrance, Status};

/// How far from its own place a unit may come on.
const SEARCH_RADIUS: Length = 14 * INCH;
/// On a board, a point stands for its cell only if it is this near to the centre.
const MAX_SNAP: Length = 2 * INCH;

/// Brings on each unit that is due, at its place or the nearest with room. One that finds none
/// waits a turn.
pub fn bring_on(play: &mut Play, rules: &dyn MovementRules) {
    let turn = play.battle.track.turn_in_hand();
    let is_due =
        |unit: &Unit| unit.piece.status == Status::Waiting && unit.piece.spec.arrives <= turn;
    let due = play.battle.numbers_where(is_due);
    if due.is_empty() {
        return;
    }
    let mut index = SpatialIndex::of(&play.battle);
    for number in play.in_priority_order(due) {
        let unit = play.battle.units[number].id();
        match place_for(&play.battle, &index, rules, number) {
            Some(pose) => {
                play.emit(Event::Arrived { unit, pose });
                index.refresh(&play.battle, number);
            }
            None => play.emit(Event::Hindered {
                unit,
                by: Hindrance::NoRoomToArrive,
            }),
        }
    }
    fog::look(play);
}

/// The unit's own place, or the nearest with room for it.
pub fn place_for(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    number: usize,
) -> Option<Pose> {
    let grid = &battle.field.grid;
    let piece = &battle.units[number].piece;
    let facing = piece.pose.facing;
    let own_block = piece.block_as(piece.pose, piece.formation);
    let footing = rules.footing(&battle.field, piece, own_block.bounds.grown(SEARCH_RADIUS));
    let pose_at = |at| Pose {
        at: grid.snap(at),
        facing,
    };
    let has_room = |at| {
        let block = piece.block_as(pose_at(at), piece.formation);
        grid.bounds().contains(at)
            && footing.allows(&block)
            && grid.snap(at).distance(at) <= MAX_SNAP
            && index.has_room(battle, number, &block)
    };
    let wanted = footing.kept_on_table(&own_block, piece.pose.at);
    let sideways = facing.turned(90);
    nearest_spot(wanted, sideways, SEARCH_RADIUS, has_room).map(pose_at)
}
