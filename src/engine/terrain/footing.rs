//! Where a unit's bases may stand on a measured table: on it, out of any river, and for cavalry
//! out of woods and villages (R18). Rivers and the edges of woods are turned into thin blocks, so
//! that a unit can be tested against them as it is against other units.

use super::going::CROSSING_REACH;
use crate::geometry::{Block, Bounds, INCH, Length, Outline, Point, Pose, Segment};
use crate::scenario::{Field, Kind, Terrain};

/// From the middle of a river to its bank.
const HALF_RIVER: Length = 2 * INCH / 5;
/// Rivers and edges are cut into sections no longer than this, since a block can face only a
/// whole degree.
const LONGEST_SECTION: Length = 12 * INCH;
/// The room that a ford or bridge leaves on each side of troops who cannot get any narrower.
const BRIDGE_MARGIN: Length = 3 * INCH / 4;
/// How thick the edge of a wood or village is taken to be.
const EDGE_THICKNESS: Length = INCH / 10;
/// How far a river's bank gives way to a unit that starts on it.
const BANK_TOLERANCE: Length = INCH / 10;
/// How far bases may hang over the edge of a board, where only the cell counts.
const BOARD_OVERHANG: Length = 12 * INCH;

pub struct Footing {
    table: Bounds,
    /// The rivers nearby, with gaps at their fords and bridges.
    pub water: Vec<Block>,
    /// The edges of the woods and villages nearby, which bar cavalry unless it is in column.
    edges: Vec<(Terrain, Block)>,
    /// The unit's least width. `None` if terrain does not hinder it.
    narrowest: Option<Length>,
}

impl Footing {
    /// For a unit that keeps within `near`, and is `narrowest` wide at the least. With `None` for
    /// that, terrain does not hinder it.
    pub fn new(field: &Field, kind: Kind, near: Bounds, narrowest: Option<Length>) -> Self {
        let table = field.grid.bounds();
        if field.grid.is_board() {
            return Self::without_terrain(table.grown(BOARD_OVERHANG));
        }
        let Some(width) = narrowest else {
            return Self::without_terrain(table);
        };
        let edges = if kind == Kind::Cavalry {
            edges_near(field, near)
        } else {
            Vec::new()
        };
        Self {
            table,
            water: water_near(field, near, width),
            edges,
            narrowest,
        }
    }

    fn without_terrain(table: Bounds) -> Self {
        Self {
            table,
            water: Vec::new(),
            edges: Vec::new(),
            narrowest: None,
        }
    }

    /// Lets a unit that has been set down over the table's edge, a river or a wood stay there,
    /// and move off.
    pub fn excusing(mut self, block: &Block) -> Self {
        self.table = self.table.joined(block.bounds);
        for section in &mut self.water {
            if section.overlaps(block) {
                *section = section.grown(-BANK_TOLERANCE);
            }
        }
        self.water.retain(|section| !section.overlaps(block));
        if self.is_wider_than_column(block) {
            self.edges.retain(|(_, edge)| !edge.overlaps(block));
        }
        self
    }

    fn is_wider_than_column(&self, block: &Block) -> bool {
        self.narrowest
            .is_some_and(|narrowest| block.width > narrowest)
    }

    pub fn is_on_table(&self, block: &Block) -> bool {
        self.table.contains(block.bounds.min) && self.table.contains(block.bounds.max)
    }

    /// All that a unit of this shape may not stand on or cross.
    pub fn obstacles(&self, block: &Block) -> impl Iterator<Item = (Terrain, &Block)> {
        let edges = if self.is_wider_than_column(block) {
            self.edges.as_slice()
        } else {
            &[]
        };
        let water = self.water.iter().map(|section| (Terrain::River, section));
        water.chain(edges.iter().map(|(terrain, edge)| (*terrain, edge)))
    }

    pub fn obstacle_under(&self, block: &Block) -> Option<Terrain> {
        let (terrain, _) = self
            .obstacles(block)
            .find(|(_, obstacle)| block.overlaps(obstacle))?;
        Some(terrain)
    }

    /// Whether the unit may stand so.
    pub fn allows(&self, block: &Block) -> bool {
        self.is_on_table(block) && self.obstacle_under(block).is_none()
    }

    /// How far toward `to` the block can slide, and what stops it there.
    pub fn free_run(&self, block: &Block, to: Point) -> (Point, Option<Terrain>) {
        let mut end = to;
        let mut stopped_by = None;
        for (terrain, obstacle) in self.obstacles(block) {
            if block.runs_into(end - block.pose.at, obstacle) {
                end = block.free_run(end, &[*obstacle]);
                stopped_by = Some(terrain);
            }
        }
        (end, stopped_by)
    }

    /// The point nearest to `to` at which the whole block would be on the table.
    pub fn kept_on_table(&self, block: &Block, to: Point) -> Point {
        let at = block.pose.at;
        let room = Bounds {
            min: self.table.min + at - block.bounds.min,
            max: self.table.max + at - block.bounds.max,
        };
        room.clamp(to)
    }
}

/// The rivers within `near`, with a gap at each ford or bridge for a unit that is `width` wide.
fn water_near(field: &Field, near: Bounds, width: Length) -> Vec<Block> {
    let half_gap = CROSSING_REACH.max(width / 2 + BRIDGE_MARGIN);
    let mut water = Vec::new();
    for (_, river) in field.lines(|kind| kind == Terrain::River) {
        if !river.bounds().meets(&near) {
            continue;
        }
        for leg in river.legs().filter(|leg| leg.bounds().meets(&near)) {
            let parts = between_crossings(field, leg, half_gap);
            for section in parts.into_iter().flat_map(sections) {
                if section.bounds().meets(&near) {
                    water.push(with_banks(section));
                }
            }
        }
    }
    water
}

/// The edges of the woods and villages within `near`.
fn edges_near(field: &Field, near: Bounds) -> Vec<(Terrain, Block)> {
    let mut edges = Vec::new();
    for (number, area) in field.areas(Terrain::is_close) {
        for leg in area.edge().legs().filter(|leg| leg.bounds().meets(&near)) {
            for section in sections(leg) {
                let pose = Pose {
                    at: section.middle(),
                    facing: Outline::outward(leg),
                };
                let edge = Block::leading(pose, section.length(), EDGE_THICKNESS, -EDGE_THICKNESS);
                edges.push((field.terrain[number].kind, edge));
            }
        }
    }
    edges
}

/// What is left of `leg` once `half_gap` is cut out on each side of every ford and bridge.
fn between_crossings(field: &Field, leg: Segment, half_gap: Length) -> Vec<Segment> {
    let mut cuts: Vec<Length> = field
        .crossings()
        .filter(|&at| leg.nearest(at).distance(at) <= CROSSING_REACH)
        .map(|at| leg.from.distance(leg.nearest(at)))
        .collect();
    cuts.sort_unstable();
    let point_at = |length: Length| leg.from.toward(leg.to, length);
    // A last cut, just beyond the end, closes the last part.
    let beyond_end = leg.length() + half_gap;
    let mut parts = Vec::new();
    let mut start = 0;
    for cut in cuts.into_iter().chain([beyond_end]) {
        let end = cut - half_gap;
        if end > start {
            parts.push(Segment::new(point_at(start), point_at(end)));
        }
        start = cut + half_gap;
    }
    parts
}

fn sections(line: Segment) -> Vec<Segment> {
    let points: Vec<Point> = line.samples(LONGEST_SECTION).collect();
    Segment::legs(line.from, &points[1..]).collect()
}

fn with_banks(section: Segment) -> Block {
    let pose = Pose {
        at: section.middle(),
        facing: section.bearing().turned(90),
    };
    Block::leading(pose, section.length(), 2 * HALF_RIVER, HALF_RIVER)
}
