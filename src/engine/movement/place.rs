//! Works out the point that a place in an order names, such as "2 inches north of the mill".

use crate::engine::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Block, Facing, Grid, INCH, Length, Point, Segment};
use crate::orders::{Direction, Place};
use crate::scenario::{Feature, Shape};

/// How far inside an edge, or behind a wall, a unit stands to line it.
pub const LINING_INSET: Length = INCH / 4;
/// How far from a place "north of" it is, and how far from an enemy a unit halts that was only
/// sent to it.
pub const USUAL_GAP: Length = 2 * INCH;
/// The gap between two units that stand side by side.
const FLANK_GAP: Length = INCH / 2;

/// The point that `place` names, for `unit` standing at `from`. `None` for troops that are not on
/// the table.
pub fn locate(
    battle: &Battle,
    index: &SpatialIndex,
    unit: usize,
    from: Point,
    place: &Place,
) -> Option<Point> {
    Locator {
        battle,
        index,
        unit,
        from,
    }
    .locate(place)
}

/// A line from `from` that is long enough to leave the table.
pub fn ray(grid: &Grid, from: Point, facing: Facing) -> Segment {
    Segment::new(from, from + facing.step(grid.width + grid.depth))
}

/// Reads places from the point of view of one unit.
struct Locator<'a> {
    battle: &'a Battle,
    index: &'a SpatialIndex,
    unit: usize,
    from: Point,
}

/// The edge of a place on one side, and how far beyond it to stand if the order does not say.
struct PlaceEdge {
    at: Point,
    usual_gap: Length,
}

impl Locator<'_> {
    fn locate(&self, place: &Place) -> Option<Point> {
        let field = &self.battle.field;
        let point = match place {
            Place::Point(point) => *point,
            Place::Cell(cell) => field.grid.centre(*cell),
            Place::Objective(number) => field.objectives.get(*number)?.at,
            Place::Troops(_) | Place::Group(_) => self.troops_at(place)?.centre(),
            Place::Feature(number) => match field.terrain.get(*number)? {
                Feature {
                    shape: Shape::Path(path),
                    ..
                } => path.nearest(self.from),
                feature => feature.centre(),
            },
            Place::Near(distance, place) => {
                let nearest = self.nearest_part(place, self.from)?;
                field
                    .grid
                    .along(Segment::new(nearest, self.from), *distance)
            }
            Place::Beside(direction, distance, place) => {
                self.beside(place, direction, *distance)?
            }
        };
        Some(point)
    }

    fn troops_at(&self, place: &Place) -> Option<&Block> {
        let other = self.index.troops_at(self.battle, self.unit, place)?;
        Some(&self.index.blocks[other])
    }

    /// The part of `place` that is nearest to `to`.
    fn nearest_part(&self, place: &Place, to: Point) -> Option<Point> {
        match place {
            Place::Feature(number) => Some(self.battle.field.terrain.get(*number)?.nearest(to)),
            Place::Troops(_) | Place::Group(_) => Some(self.troops_at(place)?.nearest(to)),
            _ => self.locate(place),
        }
    }

    /// The point on one side of `place`. Left and right are those of the troops that it names, or
    /// else of the unit's own side of the table.
    fn beside(
        &self,
        place: &Place,
        direction: &Direction,
        distance: Option<Length>,
    ) -> Option<Point> {
        let troops = if place.is_troops() {
            Some(self.troops_at(place)?)
        } else {
            None
        };
        let forward = match troops {
            Some(troops) => troops.pose.facing,
            None => self
                .battle
                .settings
                .side(self.battle.units[self.unit].side())
                .edge
                .forward(),
        };
        let side = match *direction {
            Direction::Compass(facing) => facing,
            Direction::Relative(turn) => forward.turned(turn),
            Direction::Toward(_) => return None,
        };
        let grid = &self.battle.field.grid;
        let outward = ray(grid, self.locate(place)?, side);
        if grid.is_board() {
            return Some(self.beside_on_board(place, outward, distance.unwrap_or(Grid::CELL)));
        }
        let edge = match troops {
            Some(troops) => self.edge_of_troops(troops, side, outward),
            None => self.edge_of_ground(place, outward),
        };
        Some(edge.at + side.step(distance.unwrap_or(edge.usual_gap)))
    }

    /// Counts cells from the last one along `outward` that is part of `place`.
    fn beside_on_board(&self, place: &Place, outward: Segment, distance: Length) -> Point {
        let grid = &self.battle.field.grid;
        let is_inside = |&point: &Point| self.nearest_part(place, point) == Some(point);
        let last_inside = outward
            .samples(INCH)
            .take_while(is_inside)
            .last()
            .unwrap_or(outward.from);
        grid.along(Segment::new(grid.snap(last_inside), outward.to), distance)
    }

    /// The unit keeps clear of other troops by its own width or depth. On their flank, it stands
    /// level with their front.
    fn edge_of_troops(&self, troops: &Block, side: Facing, outward: Segment) -> PlaceEdge {
        let own = &self.index.blocks[self.unit];
        let off_their_front = troops.pose.facing.angle_to(side);
        if off_their_front == 90 {
            let at = troops.pose.at + side.step((troops.width + own.width) / 2);
            return PlaceEdge {
                at,
                usual_gap: FLANK_GAP,
            };
        }
        let edge = troops
            .edges()
            .iter()
            .find_map(|edge| outward.meeting(*edge));
        let mut at = edge.unwrap_or(outward.from);
        if off_their_front < 90 {
            at = at + side.step(own.depth);
        }
        PlaceEdge {
            at,
            usual_gap: USUAL_GAP,
        }
    }

    fn edge_of_ground(&self, place: &Place, outward: Segment) -> PlaceEdge {
        let mut edge = PlaceEdge {
            at: outward.from,
            usual_gap: USUAL_GAP,
        };
        let Place::Feature(number) = place else {
            return edge;
        };
        let feature = &self.battle.field.terrain[*number];
        if let Shape::Outline(area) = &feature.shape {
            if let Some(last_inside) = area.stretches(outward).last() {
                edge.at = last_inside.to;
            }
        } else if feature.kind.is_barrier() {
            edge.usual_gap = LINING_INSET;
        }
        edge
    }
}
