//! Keeps all of a body's posts on the same side of a stream or river.

use super::layout::Slot;
use super::survey::{Survey, is_near};
use crate::geometry::{INCH, Length, Path, Point, Pose, Segment};
use crate::scenario::Terrain;

/// The farthest that a body is shifted from the point that it was sent to, to be clear of a river.
const FARTHEST_OFF_GOAL: Length = 6 * INCH;

/// The rivers that must be crossed at a ford or bridge. Some rules have none.
fn rivers<'a>(survey: &Survey<'a>) -> impl Iterator<Item = &'a Path> {
    let is_terrain_used = survey.rules.going().is_some();
    let rivers = survey.battle.field.lines(|kind| kind == Terrain::River);
    rivers
        .filter(move |_| is_terrain_used)
        .map(|(_, river)| river)
}

pub fn is_on_crossing(survey: &Survey, at: Point) -> bool {
    let mut crossings = survey.battle.field.crossings();
    crossings.any(|crossing| is_near(survey.grid, at, crossing))
}

/// Whether a river parts `at` from a body with its front at `anchor`. One whose front is on a ford
/// or bridge belongs to the bank behind it.
fn is_over_river(survey: &Survey, anchor: Pose, at: Point) -> bool {
    let bank = if is_on_crossing(survey, anchor.at) {
        anchor.offset(0, -survey.grid.length_or_one_cell(2 * INCH))
    } else {
        anchor.at
    };
    rivers(survey).any(|river| river.separates(bank, at)) && !is_on_crossing(survey, at)
}

/// Whether a unit at `at` would be with the body whose front is at `anchor`: on its bank, and not
/// blocking a ford or bridge that it was not sent to.
pub fn is_with_body(survey: &Survey, anchor: Pose, at: Point) -> bool {
    let at = survey.grid.snap(at);
    let is_on_river = rivers(survey).any(|river| river.is_within(INCH, at));
    if is_on_river && is_on_crossing(survey, at) {
        return is_near(survey.grid, at, anchor.at);
    }
    !is_over_river(survey, anchor, at)
}

/// The points that must be dry and on the table, for a body to stand with its front at `anchor`.
pub fn extremes(survey: &Survey, slots: &[Slot], anchor: Pose) -> Vec<Point> {
    let mut points = Vec::new();
    for slot in slots {
        let pose = slot.pose(anchor);
        if survey.grid.is_board() {
            points.push(survey.grid.snap(pose.at));
        } else {
            points.extend(slot.member.block(survey, pose).grown(INCH / 4).corners);
        }
    }
    points
}

/// Whether the body stands on both banks already. It is then left so, as it may be following the river.
pub fn stands_astride(survey: &Survey, slots: &[Slot]) -> bool {
    let mut poses = slots
        .iter()
        .map(|slot| survey.piece(slot.member.number).pose);
    let Some(first) = poses.next() else {
        return false;
    };
    poses.any(|pose| is_over_river(survey, first, pose.at))
}

/// Whether a river would part a body that is now on one bank, with its front at `anchor`.
pub fn is_cut_by_river(survey: &Survey, slots: &[Slot], anchor: Pose) -> bool {
    let mut points = extremes(survey, slots, anchor).into_iter();
    points.any(|at| is_over_river(survey, anchor, at)) && !stands_astride(survey, slots)
}

/// Shifts a body a little, if that keeps a river from running through it.
pub fn on_one_bank(survey: &Survey, slots: &[Slot], mut anchor: Pose) -> Pose {
    for river in rivers(survey) {
        if is_cut_by_river(survey, slots, anchor) && !is_on_crossing(survey, anchor.at) {
            anchor = clear_of_line(survey, slots, anchor, river, FARTHEST_OFF_GOAL);
        }
    }
    anchor
}

/// Draws the body away from a stream until all of it is on the same side as its anchor. It stays
/// where it is if that would take more than `farthest`.
pub fn clear_of_line(
    survey: &Survey,
    slots: &[Slot],
    anchor: Pose,
    line: &Path,
    farthest: Length,
) -> Pose {
    let away = anchor
        .facing
        .reversed()
        .or_along(anchor.at - line.nearest(anchor.at));
    let own_side = line.side_of(anchor.at);
    let is_clear = |&at: &Point| {
        let mut points = extremes(survey, slots, Pose { at, ..anchor }).into_iter();
        points.all(|point| line.side_of(point) == own_side)
    };
    let mut places = Segment::new(anchor.at, anchor.at + away.step(farthest)).samples(INCH / 2);
    Pose {
        at: places.find(is_clear).unwrap_or(anchor.at),
        ..anchor
    }
}
