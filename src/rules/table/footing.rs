//! Where a unit's bases may stand on a measured table: on it, and out of any river (R18).

use super::going::CROSSING;
use crate::geometry::{Block, Bounds, INCH, Length, Point, Pose, Segment};
use crate::scenario::{Field, Terrain};

/// From the middle of a river to its bank.
const BANK: Length = 2 * INCH / 5;
/// A river is cut into lengths no longer than this, since a block can face only a whole degree.
const REACH: Length = 12 * INCH;
/// The room that a ford or bridge leaves on each side of troops who cannot make themselves narrower.
const PARAPET: Length = 3 * INCH / 4;

pub struct Footing {
    table: Bounds,
    /// The rivers nearby, with gaps at their fords and bridges.
    pub water: Vec<Block>,
}

impl Footing {
    /// For a unit that keeps within `near`, and is `narrowest` wide at the least. With none, rivers do not hinder it.
    pub fn new(field: &Field, near: Bounds, narrowest: Option<Length>) -> Self {
        if field.grid.is_board() {
            return Self { table: field.grid.bounds().grown(REACH), water: Vec::new() };
        }
        let mut water = Vec::new();
        if let Some(width) = narrowest {
            let gap = CROSSING.max(width / 2 + PARAPET);
            let rivers = field.lines(|kind| kind == Terrain::River).filter(|(_, river)| river.bounds().meets(&near));
            for leg in rivers.flat_map(|(_, river)| river.legs()).filter(|leg| leg.bounds().meets(&near)) {
                let reaches = between_crossings(field, leg, gap).into_iter().flat_map(reaches);
                water.extend(reaches.filter(|reach| reach.bounds().meets(&near)).map(with_banks));
            }
        }
        Self { table: field.grid.bounds(), water }
    }

    /// Lets a unit that has been set down over an edge or a river stay there, and move off.
    pub fn excusing(mut self, block: &Block) -> Self {
        self.table = self.table.joined(block.bounds);
        for reach in self.water.iter_mut().filter(|reach| reach.overlaps(block)) {
            *reach = reach.grown(-INCH / 10);
        }
        self.water.retain(|reach| !reach.overlaps(block));
        self
    }

    pub fn is_on_table(&self, block: &Block) -> bool {
        self.table.contains(block.bounds.min) && self.table.contains(block.bounds.max)
    }

    pub fn is_dry(&self, block: &Block) -> bool {
        !self.water.iter().any(|reach| block.overlaps(reach))
    }

    pub fn bears(&self, block: &Block) -> bool {
        self.is_on_table(block) && self.is_dry(block)
    }

    /// The point nearest to `to` at which the whole block would be on the table.
    pub fn kept_on_table(&self, block: &Block, to: Point) -> Point {
        let at = block.pose.at;
        let room = Bounds { min: self.table.min + at - block.bounds.min, max: self.table.max + at - block.bounds.max };
        room.clamp(to)
    }
}

/// What is left of `leg` once `gap` is cut out on each side of every ford and bridge.
fn between_crossings(field: &Field, leg: Segment, gap: Length) -> Vec<Segment> {
    let crossings = field.crossings().filter(|&at| leg.nearest(at).distance(at) <= CROSSING);
    let mut cuts: Vec<Length> = crossings.map(|at| leg.from.distance(leg.nearest(at))).collect();
    cuts.sort_unstable();
    let mut parts = Vec::new();
    let mut start = 0;
    for cut in cuts.into_iter().chain([leg.length() + gap]) {
        if cut - gap > start {
            parts.push(Segment::new(leg.from.toward(leg.to, start), leg.from.toward(leg.to, cut - gap)));
        }
        start = cut + gap;
    }
    parts
}

fn reaches(part: Segment) -> Vec<Segment> {
    let points: Vec<Point> = part.samples(REACH).collect();
    Segment::legs(part.from, &points[1..]).collect()
}

fn with_banks(reach: Segment) -> Block {
    let pose = Pose { at: reach.middle(), facing: reach.bearing().turned(90) };
    Block::leading(pose, reach.length(), 2 * BANK, BANK)
}
