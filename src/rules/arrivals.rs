//! Reinforcements.

use super::battle::{Battle, Play};
use super::layout::Layout;
use super::march::nearest_spot;
use crate::geometry::{INCH, Pose};
use crate::view::{Event, Status};

/// Brings on each unit that is due, at its place or the nearest with room. One that finds none waits a turn.
pub fn bring_on(play: &mut Play) {
    let turn = play.battle.turn_in_hand();
    let due = play.battle.those(|unit| unit.status == Status::Waiting && unit.arrives <= turn);
    if due.is_empty() {
        return;
    }
    let mut layout = Layout::of(&play.battle);
    for number in play.in_turn(due) {
        if let Some(pose) = place_for(&play.battle, &layout, number) {
            play.emit(Event::Arrived { unit: play.battle.units[number].id, pose });
            layout.refresh(&play.battle, number);
        }
    }
    super::fog::look(play);
}

/// The unit's own place, or the nearest with room for it.
pub fn place_for(battle: &Battle, layout: &Layout, number: usize) -> Option<Pose> {
    let unit = &battle.units[number];
    let (grid, Pose { at, facing }) = (&battle.field.grid, unit.pose);
    let has_room = |at| {
        let block = unit.block_as(Pose { at: grid.snap(at), facing }, unit.formation);
        grid.bounds().contains(at) && grid.snap(at).distance(at) <= 2 * INCH && layout.has_room(battle, number, &block)
    };
    nearest_spot(at, facing.turned(90), 14 * INCH, has_room).map(|at| Pose { at: grid.snap(at), facing })
}
