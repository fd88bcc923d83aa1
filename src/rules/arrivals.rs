//! Reinforcements.

use super::battle::Play;
use super::layout::Layout;
use super::march::nearest_spot;
use crate::geometry::{INCH, Pose};
use crate::view::{Event, Status};

/// Brings on each unit that is due, at its place or the nearest with room. One that finds none waits a turn.
pub fn bring_on(play: &mut Play) {
    let turn = play.battle.turn_in_hand();
    let due = play.battle.those(|unit| unit.status == Status::Waiting && unit.arrives <= turn);
    let mut layout = None;
    for number in due {
        let layout = layout.get_or_insert_with(|| Layout::of(&play.battle));
        let (battle, unit) = (&play.battle, &play.battle.units[number]);
        let (grid, Pose { at, facing }) = (&battle.field.grid, unit.pose);
        let has_room = |at| {
            let block = unit.block_as(Pose { at: grid.snap(at), facing }, unit.formation);
            grid.bounds().contains(at)
                && grid.snap(at).distance(at) <= 2 * INCH
                && layout.has_room(battle, number, &block)
        };
        if let Some(at) = nearest_spot(at, facing.turned(90), 14 * INCH, has_room) {
            play.emit(Event::Arrived { unit: unit.id, pose: Pose { at: grid.snap(at), facing } });
            layout.refresh(&play.battle, number);
        }
    }
}
