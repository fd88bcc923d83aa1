//! Where a unit stands once it has been sent to a place, or across one (R18). That depends on the
//! unit: infantry line a wood's edge, and cavalry stop at it.

use super::clearance::is_free;
use super::context::MoveContext;
use super::lining::{line_barrier, line_edge};
use super::measures::BRIDGEHEAD;
use super::place::{self, LINING_INSET, USUAL_GAP, ray};
use super::planner::Planner;
use crate::geometry::{Block, Facing, Grid, INCH, Length, Outline, Path, Point, Pose, Segment};
use crate::orders::{Destination, Direction, Place, Target};
use crate::scenario::{Feature, Kind, Shape, Terrain};

/// How far short of a river or stream a unit halts that is sent to it.
const BANK_GAP: Length = INCH / 2;
/// On a board, how far from an enemy a unit halts that is sent to it: just out of contact.
const CELLS_SHORT_OF_ENEMY: Length = 2 * Grid::CELL;
/// The places by a friend, as turns from its facing: its right, its left and its rear.
const SIDES_OF_FRIEND: [i64; 3] = [90, 270, 180];

/// What a unit is sent to a place for.
#[derive(Clone, Copy)]
pub enum Errand {
    Reach,
    /// It is to face the enemy there.
    Occupy,
}

/// The point that `place` names, seen from where the unit stands.
pub fn locate(planner: &Planner, place: &Place) -> Option<Point> {
    let MoveContext { battle, index, .. } = planner.context;
    place::locate(battle, index, planner.number(), planner.position(), place)
}

/// A destination at which the unit may face any way.
pub fn any_facing(at: Point) -> Destination {
    Destination { at, facing: None }
}

/// `None` if the place is troops that are not on the table.
pub fn destination(planner: &Planner, place: &Place, errand: Errand) -> Option<Destination> {
    match place {
        Place::Feature(number) => {
            let feature = planner.field().terrain.get(*number)?;
            at_feature(planner, place, feature, errand)
        }
        Place::Troops(_) | Place::Group(_) => by_troops(planner, place, errand),
        _ => Some(at_point(planner, locate(planner, place)?, errand)),
    }
}

fn at_point(planner: &Planner, at: Point, errand: Errand) -> Destination {
    match errand {
        Errand::Reach => any_facing(at),
        Errand::Occupy => {
            let toward_enemy = planner.facing().or_along(planner.threat(at) - at);
            Destination {
                at,
                facing: Some(toward_enemy),
            }
        }
    }
}

fn at_feature(
    planner: &Planner,
    place: &Place,
    feature: &Feature,
    errand: Errand,
) -> Option<Destination> {
    let at = match &feature.shape {
        Shape::Outline(area) if feature.kind.is_close() => {
            if planner.unit.kind() == Kind::Infantry {
                return Some(line_edge(planner, area));
            }
            mounted_entry(planner, area)
        }
        Shape::Path(path) if feature.kind.is_barrier() => return Some(line_barrier(planner, path)),
        Shape::Path(path) if feature.kind != Terrain::Road => near_bank(planner, path),
        _ => locate(planner, place)?,
    };
    Some(at_point(planner, at, errand))
}

/// Cavalry and guns make for the middle of a wood or village if they can get there, and otherwise
/// for its nearest edge.
fn mounted_entry(planner: &Planner, area: &Outline) -> Point {
    let centre = area.centre();
    if planner
        .going()
        .is_none_or(|going| going.is_on_road(planner.field(), centre))
    {
        return centre;
    }
    area.edge()
        .nearest(planner.position())
        .toward(centre, LINING_INSET)
}

fn near_bank(planner: &Planner, water: &Path) -> Point {
    let grid = &planner.field().grid;
    let from = planner.position();
    grid.along(
        Segment::new(water.nearest(from), from),
        grid.length_or_one_cell(BANK_GAP),
    )
}

fn by_troops(planner: &Planner, troops: &Place, errand: Errand) -> Option<Destination> {
    let MoveContext { battle, index, .. } = planner.context;
    let other = index.troops_at(battle, planner.number(), troops)?;
    if planner.is_on_board() {
        Some(any_facing(by_troops_on_board(planner, other)))
    } else if other == planner.number() {
        Some(any_facing(planner.position()))
    } else if planner.is_friend(other) {
        alongside(planner, other).map(any_facing)
    } else {
        Some(at_point(
            planner,
            short_of_enemy(planner, &index.blocks[other]),
            errand,
        ))
    }
}

fn by_troops_on_board(planner: &Planner, other: usize) -> Point {
    let theirs = planner.context.battle.units[other].piece.pose.at;
    let gap = if planner.is_friend(other) {
        0
    } else {
        CELLS_SHORT_OF_ENEMY
    };
    planner
        .field()
        .grid
        .along(Segment::new(theirs, planner.position()), gap)
}

/// The nearest free place on a friend's left or right, or behind it.
fn alongside(planner: &Planner, friend: usize) -> Option<Point> {
    let friend = &planner.context.battle.units[friend];
    let on_side = |turn: i64| {
        let troops = Box::new(Place::Troops(Target::Unit(friend.id())));
        locate(
            planner,
            &Place::Beside(Box::new(Direction::Relative(turn)), None, troops),
        )
    };
    let facing = friend.piece.pose.facing;
    let is_taken = |at: Point| !is_free(planner, &planner.now.block.placed(Pose { at, facing }));
    let places = SIDES_OF_FRIEND.into_iter().filter_map(on_side);
    places.min_by_key(|&at| (is_taken(at), at.distance_squared(planner.position())))
}

/// An enemy is approached front first, and the corners of that front must stay out of contact too.
fn short_of_enemy(planner: &Planner, enemy: &Block) -> Point {
    let from = planner.position();
    let nearest = enemy.nearest(from);
    let facing = Facing::of(nearest - from);
    let is_clear =
        |&at: &Point| planner.now.block.placed(Pose { at, facing }).gap(enemy) >= USUAL_GAP;
    Segment::new(nearest, from)
        .samples(INCH / 4)
        .find(is_clear)
        .unwrap_or(from)
}

/// Just beyond a place, with the whole unit over.
pub fn far_side(planner: &Planner, place: &Place) -> Option<Point> {
    let field = planner.field();
    let from = planner.position();
    let at = nearest_crossing(planner, place).or_else(|| locate(planner, place))?;
    let beyond = field
        .grid
        .length_or_one_cell(planner.now.block.depth + INCH);
    let onward = planner.facing().or_along(at - from);
    let Place::Feature(number) = place else {
        return Some(at + onward.step(beyond));
    };
    let far_side = match &field.terrain[*number].shape {
        Shape::Path(path) => at + straight_over(path, at, from).step(beyond),
        // A ford or bridge, which is crossed as its water is.
        Shape::At(_) => {
            let (_, water) = field.nearest_water(at)?;
            at + straight_over(water, at, from).step(beyond)
        }
        Shape::Outline(area) => {
            let inside = area.stretches(ray(&field.grid, at, onward));
            let far_edge = inside.last().map_or(at, |part| part.to);
            far_edge + onward.step(beyond)
        }
    };
    Some(far_side)
}

/// The direction that crosses `path` squarely at `at`, away from the side that `from` is on.
pub fn straight_over(path: &Path, at: Point, from: Point) -> Facing {
    let (_, leg) = path.nearest_leg(at);
    let turn = if leg.side(from) > 0 { -90 } else { 90 };
    leg.bearing().turned(turn)
}

/// If `place` is a river: its nearest ford or bridge.
fn nearest_crossing(planner: &Planner, place: &Place) -> Option<Point> {
    let field = planner.field();
    let Place::Feature(number) = place else {
        return None;
    };
    let Feature {
        kind: Terrain::River,
        shape: Shape::Path(river),
        ..
    } = field.terrain.get(*number)?
    else {
        return None;
    };
    let crossings = field
        .crossings()
        .filter(|&at| river.is_within(BRIDGEHEAD, at));
    crossings.min_by_key(|&at| (at.distance_squared(planner.position()), planner.station(at)))
}
