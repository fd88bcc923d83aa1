//! Sets a body of units out about one point: as they stand, in line, in two lines or in column.

use super::cohort::{drill_at_post, next_mission, steps_before_mission};
use super::survey::Survey;
use crate::geometry::{Block, Facing, Grid, INCH, Length, Point, Pose};
use crate::model::Piece;
use crate::orders::{Arrangement, BodyShape, PostInBody, Step, Task};
use crate::scenario::{Formation, Kind};

/// The gaps between units that stand side by side, and one behind another.
pub const INTERVAL: Length = 3 * INCH / 4;
const LINE_DISTANCE: Length = 3 * INCH;
const COLUMN_DISTANCE: Length = INCH;
/// In a body that keeps its arrangement, any wider gap is closed to this.
const WIDEST_GAP: Length = 4 * INCH;

/// One unit of a body, and the room that it needs.
#[derive(Clone, Copy)]
pub struct Member {
    pub number: usize,
    pub width: Length,
    pub depth: Length,
    /// How it will be drawn up when it arrives.
    formation: Formation,
}

impl Member {
    /// It needs room for the formation that it arrives in, and for any that it then takes up.
    pub fn of(survey: &Survey, number: usize) -> Self {
        let unit = &survey.battle.units[number];
        let piece = &unit.piece;
        let (_, progress) = unit.command.in_force();
        let mission = next_mission(unit);
        let before = last_formation(piece, steps_before_mission(unit))
            .or(progress.resume)
            .unwrap_or(piece.formation);
        let formation =
            survey
                .rules
                .formation_for(unit, before, mission.and_then(|mission| mission.pace));
        let is_marching = mission.is_some_and(|mission| matches!(mission.task, Task::March(_)));
        let deploys =
            formation == Formation::Limbered || (formation == Formation::Column && !is_marching);
        let usual = if deploys {
            piece.spec.deployed()
        } else {
            formation
        };
        let after = last_formation(piece, drill_at_post(unit)).unwrap_or(usual);
        let [arriving, staying] =
            [formation, after].map(|formation| piece.block_as(piece.pose, formation));
        if survey.grid.is_board() {
            return Self {
                number,
                width: Grid::CELL,
                depth: Grid::CELL,
                formation,
            };
        }
        Self {
            number,
            width: arriving.width.max(staying.width),
            depth: arriving.depth.max(staying.depth),
            formation,
        }
    }

    /// The same, with a gap kept on each side and behind, so that it can get in among others.
    pub fn with_elbow_room(self) -> Self {
        Self {
            width: self.width + 2 * INTERVAL,
            depth: self.depth + INTERVAL,
            ..self
        }
    }

    /// The ground that it needs at a post.
    pub fn block(&self, survey: &Survey, pose: Pose) -> Block {
        if survey.grid.is_board() {
            survey.piece(self.number).block_as(pose, self.formation)
        } else {
            Block::new(pose, self.width, self.depth)
        }
    }
}

fn last_formation(piece: &Piece, steps: &[Step]) -> Option<Formation> {
    steps.iter().rev().find_map(|step| match step {
        Step::Form(formation) => Some(*formation),
        Step::Deploy => Some(piece.spec.deployed()),
        _ => None,
    })
}

/// A member's place, measured from the middle of the body's front.
#[derive(Clone, Copy)]
pub struct Slot {
    pub member: Member,
    pub right: Length,
    pub back: Length,
}

impl Slot {
    /// Where the member stands when the middle of the body's front is at `anchor`.
    pub fn pose(&self, anchor: Pose) -> Pose {
        Pose {
            at: anchor.offset(self.right, -self.back),
            ..anchor
        }
    }
}

/// The middle of some units, and the way that most of them face.
pub fn mean_pose(survey: &Survey, units: &[usize]) -> Pose {
    let first = survey.piece(units[0]).pose;
    let mut offsets = Point::new(0, 0);
    let mut fronts = Point::new(0, 0);
    for &unit in units {
        let pose = survey.piece(unit).pose;
        offsets = offsets + (pose.at - first.at);
        fronts = fronts + pose.facing.step(INCH);
    }
    Pose {
        at: first.at + offsets.scaled(1, units.len() as i64),
        facing: first.facing.or_along(fronts),
    }
}

/// The members' places as they stand, seen from `frame`.
pub fn as_they_stand(survey: &Survey, members: &[Member], frame: Pose) -> Vec<Slot> {
    let slot_of = |&member: &Member| {
        let (right, ahead) = frame.relative(survey.piece(member.number).pose.at);
        Slot {
            member,
            right,
            back: -ahead,
        }
    };
    members.iter().map(slot_of).collect()
}

/// The slots for an arrangement. `frame` says which way is right, as the members now stand.
pub fn arrange(
    survey: &Survey,
    members: &[Member],
    arrangement: &Arrangement,
    frame: Pose,
) -> Vec<Slot> {
    let mut slots = as_they_stand(survey, members, frame);
    if arrangement.is_as_it_stands() {
        close_up(survey, &mut slots);
        return slots;
    }
    let shape = arrangement.shape.unwrap_or(BodyShape::Line);
    let rows = rows_of(survey, slots, shape, arrangement);
    let distance = if survey.grid.is_board() {
        0
    } else if shape == BodyShape::Column {
        COLUMN_DISTANCE
    } else {
        LINE_DISTANCE
    };
    let mut slots = Vec::new();
    let mut back = 0;
    for row in rows {
        slots.extend(side_by_side(survey, &row, back, frame.facing));
        back += row.iter().map(|member| member.depth).max().unwrap_or(0) + distance;
    }
    slots
}

/// The members of each row from the front, and in each from the left. Foot take the middle, with
/// guns beside them and horse on the wings. Otherwise they keep their order, so that none cross.
fn rows_of(
    survey: &Survey,
    mut slots: Vec<Slot>,
    shape: BodyShape,
    arrangement: &Arrangement,
) -> Vec<Vec<Member>> {
    let kind_of = |slot: &Slot| survey.piece(slot.member.number).kind();
    let post_of = |slot: &Slot| {
        let id = survey.piece(slot.member.number).id();
        arrangement
            .posts
            .iter()
            .find(|&&(unit, _)| unit == id)
            .map(|&(_, post)| post)
    };
    // Those in front stay in front, but guns never lead.
    slots.sort_by_key(|slot| {
        let is_leading = post_of(slot) == Some(PostInBody::Leading);
        (
            !is_leading,
            kind_of(slot) == Kind::Artillery && shape == BodyShape::Column,
            slot.back,
            slot.right.abs(),
        )
    });
    let most_abreast = match shape {
        BodyShape::Line => slots.len(),
        BodyShape::TwoLines => slots.len().div_ceil(2),
        BodyShape::Column => 1,
    };
    let widest = slots
        .iter()
        .map(|slot| slot.member.width + INTERVAL)
        .max()
        .unwrap_or(1);
    let room_abreast = (survey.grid.width.max(survey.grid.depth) / widest) as usize;
    if shape == BodyShape::TwoLines {
        // Guns cannot fire from a second line.
        slots.sort_by_key(|slot| {
            post_of(slot) != Some(PostInBody::Leading) && kind_of(slot) != Kind::Artillery
        });
    }
    let mut rows = Vec::new();
    for row in slots.chunks_mut(most_abreast.min(room_abreast).max(1)) {
        row.sort_by_key(|slot| {
            let side = if slot.right < 0 { -1 } else { 1 };
            let place = match (post_of(slot), kind_of(slot)) {
                (Some(PostInBody::Left), _) => -3,
                (Some(PostInBody::Right), _) => 3,
                (_, Kind::Cavalry) => 2 * side,
                (_, Kind::Artillery) => side,
                (_, Kind::Infantry | Kind::Leader) => 0,
            };
            (place, slot.right)
        });
        rows.push(row.iter().map(|slot| slot.member).collect());
    }
    rows
}

fn side_by_side(survey: &Survey, row: &[Member], back: Length, facing: Facing) -> Vec<Slot> {
    if survey.grid.is_board() {
        let pitch = cell_pitch(survey.grid, facing);
        let middle = (row.len() as Length - 1) / 2;
        let slots = (0..).zip(row).map(|(file, &member)| Slot {
            member,
            right: (file - middle) * pitch,
            back,
        });
        return slots.collect();
    }
    let frontage: Length = row
        .iter()
        .map(|member| member.width + INTERVAL)
        .sum::<Length>()
        - INTERVAL;
    let mut left_edge = -frontage / 2;
    let mut slots = Vec::new();
    for &member in row {
        slots.push(Slot {
            member,
            right: left_edge + member.width / 2,
            back,
        });
        left_edge += member.width + INTERVAL;
    }
    slots
}

/// How far apart the cells are along a line that faces that way. Columns of hexes interlock.
fn cell_pitch(grid: &Grid, facing: Facing) -> Length {
    let is_across_columns = facing
        .angle_to(Facing::NORTH)
        .min(facing.angle_to(Facing::SOUTH))
        < 15;
    if is_across_columns {
        Grid::pitch(grid.lattice)
    } else {
        Grid::CELL
    }
}

/// Takes out the wide gaps, and measures the slots from the middle of the front.
fn close_up(survey: &Survey, slots: &mut [Slot]) {
    let widest = if survey.grid.is_board() {
        Grid::CELL
    } else {
        WIDEST_GAP
    };
    let across: Vec<(Length, Length)> = slots
        .iter()
        .map(|slot| (slot.right - slot.member.width / 2, slot.member.width))
        .collect();
    let along: Vec<(Length, Length)> = slots
        .iter()
        .map(|slot| (slot.back, slot.member.depth))
        .collect();
    let (lefts, frontage) = closed_up(&across, widest);
    let (backs, _) = closed_up(&along, widest);
    for (position, slot) in slots.iter_mut().enumerate() {
        slot.right = lefts[position] + slot.member.width / 2 - frontage / 2;
        slot.back = backs[position];
    }
}

/// Each span is a start and a length. Returns their starts, from 0, once no gap between them is
/// more than `widest`, and the length of the whole.
fn closed_up(spans: &[(Length, Length)], widest: Length) -> (Vec<Length>, Length) {
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by_key(|&position| spans[position]);
    let mut starts = vec![0; spans.len()];
    let mut removed = order.first().map_or(0, |&first| spans[first].0);
    let mut end = 0;
    for position in order {
        let (start, length) = spans[position];
        removed += (start - removed - end - widest).max(0);
        starts[position] = start - removed;
        end = end.max(starts[position] + length);
    }
    (starts, end)
}
