//! Where a unit's bases may stand on a measured table: on it, out of any river, and for horse out of woods (R18).

use super::going::CROSSING;
use crate::geometry::{Block, Bounds, INCH, Length, Outline, Point, Pose, Segment};
use crate::scenario::{Field, Kind, Terrain};

/// From the middle of a river to its bank.
const BANK: Length = 2 * INCH / 5;
/// A river is cut into lengths no longer than this, since a block can face only a whole degree.
const REACH: Length = 12 * INCH;
/// The room that a ford or bridge leaves on each side of troops who cannot make themselves narrower.
const PARAPET: Length = 3 * INCH / 4;

/// How thick the edge of a wood or village is taken to be.
const FENCE: Length = INCH / 10;

pub struct Footing {
    table: Bounds,
    /// The rivers nearby, with gaps at their fords and bridges.
    pub water: Vec<Block>,
    /// The edges of the woods and villages nearby, if they bar the unit when it is wider than `narrowest`.
    fences: Vec<(Terrain, Block)>,
    narrowest: Length,
}

impl Footing {
    /// For a unit that keeps within `near`, and is `narrowest` wide at the least. With none, terrain does not hinder it.
    pub fn new(field: &Field, kind: Kind, near: Bounds, narrowest: Option<Length>) -> Self {
        if field.grid.is_board() {
            return Self {
                table: field.grid.bounds().grown(REACH),
                water: Vec::new(),
                fences: Vec::new(),
                narrowest: 0,
            };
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
        let mut fences = Vec::new();
        for (number, area) in field.areas(|terrain| terrain.is_close() && kind == Kind::Cavalry && narrowest.is_some())
        {
            for leg in area.edge().legs().filter(|leg| leg.bounds().meets(&near)) {
                let fence = |part: Segment| {
                    Block::leading(
                        Pose { at: part.middle(), facing: Outline::outward(leg) },
                        part.length(),
                        FENCE,
                        -FENCE,
                    )
                };
                fences.extend(reaches(leg).into_iter().map(|part| (field.terrain[number].kind, fence(part))));
            }
        }
        Self { table: field.grid.bounds(), water, fences, narrowest: narrowest.unwrap_or(0) }
    }

    /// Lets a unit that has been set down over an edge, a river or a wood stay there, and move off.
    pub fn excusing(mut self, block: &Block) -> Self {
        self.table = self.table.joined(block.bounds);
        for reach in self.water.iter_mut().filter(|reach| reach.overlaps(block)) {
            *reach = reach.grown(-INCH / 10);
        }
        self.water.retain(|reach| !reach.overlaps(block));
        if block.width > self.narrowest {
            self.fences.retain(|(_, fence)| !fence.overlaps(block));
        }
        self
    }

    pub fn is_on_table(&self, block: &Block) -> bool {
        self.table.contains(block.bounds.min) && self.table.contains(block.bounds.max)
    }

    /// All that a unit of this shape may not stand on or cross.
    pub fn bars(&self, block: &Block) -> impl Iterator<Item = (Terrain, &Block)> {
        let fences = if block.width > self.narrowest { &self.fences[..] } else { &[] };
        let water = self.water.iter().map(|reach| (Terrain::River, reach));
        water.chain(fences.iter().map(|(terrain, fence)| (*terrain, fence)))
    }

    pub fn bar_under(&self, block: &Block) -> Option<Terrain> {
        self.bars(block).find(|(_, bar)| block.overlaps(bar)).map(|(terrain, _)| terrain)
    }

    pub fn bears(&self, block: &Block) -> bool {
        self.is_on_table(block) && self.bar_under(block).is_none()
    }

    /// How far toward `to` the block can slide, and what stops it there.
    pub fn free_run(&self, block: &Block, to: Point) -> (Point, Option<Terrain>) {
        let mut run = (to, None);
        for (terrain, bar) in self.bars(block) {
            if block.runs_into(run.0 - block.pose.at, bar) {
                run = (block.free_run(run.0, &[*bar]), Some(terrain));
            }
        }
        run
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
