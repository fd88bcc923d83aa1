//! Reinforcements.

use super::battle::Battle;
use super::movement::{MovementRules, nearest_spot};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use crate::geometry::{INCH, Length, Pose};
use crate::model::{Event, Hindrance, Status};

/// How far from its own place a unit may come on.
const SEARCH: Length = 14 * INCH;

/// Brings on each unit that is due, at its place or the nearest with room. One that finds none waits a turn.
pub fn bring_on(play: &mut Play, drill: &dyn MovementRules) {
    let turn = play.battle.track.turn_in_hand();
    let due = play.battle.those(|unit| unit.piece.status == Status::Waiting && unit.piece.spec.arrives <= turn);
    if due.is_empty() {
        return;
    }
    let mut index = SpatialIndex::of(&play.battle);
    for number in play.in_turn(due) {
        let unit = play.battle.units[number].id();
        match place_for(&play.battle, &index, drill, number) {
            Some(pose) => {
                play.emit(Event::Arrived { unit, pose });
                index.refresh(&play.battle, number);
            }
            None => play.emit(Event::Hindered { unit, by: Hindrance::NoRoomToArrive }),
        }
    }
    super::fog::look(play);
}

/// The unit's own place, or the nearest with room for it.
pub fn place_for(battle: &Battle, index: &SpatialIndex, drill: &dyn MovementRules, number: usize) -> Option<Pose> {
    let unit = &battle.units[number];
    let (grid, Pose { at, facing }) = (&battle.field.grid, unit.piece.pose);
    let own = unit.piece.block_as(unit.piece.pose, unit.piece.formation);
    let footing = drill.footing(&battle.field, &unit.piece, own.bounds.grown(SEARCH));
    let at = footing.kept_on_table(&own, at);
    let has_room = |at| {
        let block = unit.piece.block_as(Pose { at: grid.snap(at), facing }, unit.piece.formation);
        grid.bounds().contains(at)
            && footing.bears(&block)
            && grid.snap(at).distance(at) <= 2 * INCH
            && index.has_room(battle, number, &block)
    };
    nearest_spot(at, facing.turned(90), SEARCH, has_room).map(|at| Pose { at: grid.snap(at), facing })
}
