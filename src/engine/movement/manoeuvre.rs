//! What a unit does more or less on the spot: standing up, turning and changing formation. It
//! shifts its ground if it needs room.
//!
//! A function here that plans a step of an order returns whether that step is finished. One that
//! is given up for lack of room counts as finished.

use super::clearance::{can_shift, first_in_way, is_free, is_free_now};
use super::measures::{WHOLE_MOVE, percent_of_move, time_for};
use super::planner::Planner;
use super::spots::{nearest_spot, spots_around};
use super::walk::walk;
use crate::geometry::{Block, Facing, INCH, Length, Point, Pose};
use crate::model::{Hindrance, Piece};
use crate::orders::Pace;
use crate::scenario::{Cover, Formation};

/// The farthest that a unit shifts its ground to find room.
const LONGEST_SHIFT: Length = 10 * INCH;
/// How well inside its cover a unit that turns there keeps the middle of each base.
const COVER_MARGIN: Length = 3 * INCH / 10;

/// A turn or a change of formation.
struct Reshaping {
    /// The ground that the unit would then cover, if it stayed where it is.
    block: Block,
    formation: Formation,
    time: i64,
}

/// R1: stands up, if it is lying down and has the time.
pub fn rise(planner: &mut Planner, pace: Option<Pace>) -> bool {
    if !planner.now.prone {
        return true;
    }
    let time = time_for(planner.costs.rising, planner.gait(pace, 0).allowance);
    if !planner.spend(time) {
        return false;
    }
    planner.now.prone = false;
    planner.record();
    true
}

/// Stands up and takes whatever formation the pace needs. Returns whether it can then set off.
pub fn get_ready(planner: &mut Planner, pace: Option<Pace>) -> bool {
    let formation = planner
        .context
        .rules
        .formation_for(planner.unit, planner.now.formation, pace);
    planner.has_time_left()
        && rise(planner, pace)
        && form(planner, formation)
        && planner.now.formation == formation
}

/// R1: changes formation.
pub fn form(planner: &mut Planner, formation: Formation) -> bool {
    if formation == planner.now.formation {
        return true;
    }
    let time = percent_of_move(planner.costs.formation_change_percent);
    if planner.now.time + time > WHOLE_MOVE {
        planner.note(Hindrance::NoTime);
        return false;
    }
    let block = planner.block_in(formation);
    reshape_where_room(
        planner,
        &Reshaping {
            block,
            formation,
            time,
        },
    )
}

/// The column that the unit could change to, if it is not in it and is free to change.
pub fn available_column(planner: &Planner) -> Option<Formation> {
    let column = planner.column()?;
    if column == planner.now.formation
        || planner
            .context
            .rules
            .forced_formation(planner.unit)
            .is_some()
    {
        return None;
    }
    Some(column)
}

/// R3: forms column to pass a gap, and remembers what to go back to. Returns whether it did.
pub fn form_column(planner: &mut Planner) -> bool {
    let Some(column) = available_column(planner) else {
        return false;
    };
    let before = planner.now.formation;
    planner.note(Hindrance::TooWide);
    if !form(planner, column) || planner.now.formation != column {
        return false;
    }
    planner.now.progress.resume = Some(before);
    true
}

/// Goes back to the formation that it left to pass a gap, if the way to `goal` is wide enough.
pub fn leave_column(planner: &mut Planner, goal: Point) {
    let Some(formation) = planner.now.progress.resume else {
        return;
    };
    let block = planner.block_in(formation);
    let is_past_gap = planner.is_ground_open_to(goal)
        && is_free(planner, &block)
        && first_in_way(planner, &block, goal).is_none();
    if is_past_gap && form(planner, formation) {
        planner.now.progress.resume = None;
    }
}

/// A column that has no room to turn at its post, as on a river bank, turns as it goes back to the
/// formation that it left. Returns false if that must wait for the next move.
pub fn leave_column_at_post(planner: &mut Planner, facing: Facing) -> bool {
    let Some(formation) = planner.now.progress.resume else {
        return true;
    };
    let pose = Pose {
        facing,
        ..planner.pose()
    };
    let block = planner.unit.piece.block_as(pose, formation);
    if is_free(planner, &planner.block_facing(facing)) || !is_free(planner, &block) {
        return true;
    }
    let reshaping = Reshaping {
        block,
        formation,
        time: percent_of_move(planner.costs.formation_change_percent),
    };
    if !reshape_at(planner, &reshaping, pose.at) {
        return false;
    }
    planner.now.progress.resume = None;
    true
}

/// Turns on the spot, unless that would take it into a river, off the table or into anyone, even
/// a friend who is about to move off.
pub fn turn_if_room(planner: &mut Planner, facing: Facing) {
    if facing == planner.facing() || !planner.may_turn_to(facing) {
        return;
    }
    let turned = planner.block_facing(facing);
    if is_free_now(planner, &turned) {
        planner.now.block = turned;
        planner.record();
    }
}

/// Turns where it stands, shifting its ground if it needs room or would otherwise leave its cover.
pub fn turn_to(planner: &mut Planner, facing: Facing) -> bool {
    if facing == planner.facing() {
        return true;
    }
    let turn = Reshaping {
        block: planner.block_facing(facing),
        formation: planner.now.formation,
        time: 0,
    };
    let Some(at) = place_in_cover(planner, &turn.block) else {
        return reshape_where_room(planner, &turn);
    };
    planner.note(Hindrance::KeepingCover);
    reshape_at(planner, &turn, at)
}

/// R18: the nearest place where it could stand `turned` and keep its cover, or else most of it.
/// `None` if it does no better than by staying where it is.
fn place_in_cover(planner: &Planner, turned: &Block) -> Option<Point> {
    let lining = planner.going()?.lining_within.0;
    if planner.is_on_board() || !planner.is_mobile() {
        return None;
    }
    let wanted = bases_in_cover(planner, lining, &planner.now.block);
    if wanted == 0 {
        return None;
    }
    let mut most = bases_in_cover(planner, lining, turned);
    if most >= wanted {
        return None;
    }
    let mut best = None;
    let reach = turned.width.max(turned.depth) / 2 + INCH;
    for at in spots_around(planner.position(), planner.facing().reversed(), reach) {
        let count = bases_in_cover(planner, lining, &turned.moved_to(at));
        if count > most && can_shift(planner, turned, at) {
            most = count;
            best = Some(at);
        }
        if most >= wanted {
            break;
        }
    }
    best
}

/// How many of its bases, standing as `block`, would have cover from the way that it faces now.
fn bases_in_cover(planner: &Planner, lining: Length, block: &Block) -> usize {
    let is_attacking = false;
    let cover =
        Cover::at(planner.field(), lining, block).for_troops(planner.unit.kind(), is_attacking);
    if cover.is_none() {
        return 0;
    }
    let toward_enemy = planner.facing();
    let piece = Piece {
        pose: Pose {
            at: block.pose.at + toward_enemy.step(COVER_MARGIN),
            ..block.pose
        },
        formation: planner.now.formation,
        ..planner.unit.piece.clone()
    };
    piece
        .manned_bases()
        .filter(|base| cover.shelter_toward(base, toward_enemy).is_some())
        .count()
}

/// Takes up a new shape at the nearest place that has room for it.
fn reshape_where_room(planner: &mut Planner, reshaping: &Reshaping) -> bool {
    let from = planner.pose();
    let reach = if planner.is_on_board() {
        0
    } else if planner.is_mobile() {
        LONGEST_SHIFT
    } else {
        reshaping.block.depth
    };
    let has_room = |at| can_shift(planner, &reshaping.block, at);
    let Some(at) = nearest_spot(from.at, from.facing.reversed(), reach, has_room) else {
        planner.note(Hindrance::NoRoom);
        return true;
    };
    if at != from.at {
        planner.note(Hindrance::MakingRoom);
    }
    reshape_at(planner, reshaping, at)
}

fn reshape_at(planner: &mut Planner, reshaping: &Reshaping, at: Point) -> bool {
    // Guns in action are run up by hand, as part of the change. Others must march there.
    if at != planner.position() && planner.is_mobile() && !shift_to(planner, at) {
        return false;
    }
    if !planner.may_turn_to(reshaping.block.pose.facing) {
        return false;
    }
    if !planner.spend(reshaping.time) {
        planner.note(Hindrance::NoTime);
        return false;
    }
    planner.record();
    planner.now.block = reshaping.block.moved_to(at);
    planner.now.formation = reshaping.formation;
    planner.record();
    true
}

/// Marches to where it has room. Returns whether it got there.
fn shift_to(planner: &mut Planner, at: Point) -> bool {
    // A march that ended here ends there instead, or the next move would bring the unit back.
    let here = planner.position();
    if let Some(aim) = &mut planner.now.progress.aim
        && aim.at == here
    {
        aim.at = at;
    }
    planner.has_time_left() && rise(planner, None) && walk(planner, at, None)
}
