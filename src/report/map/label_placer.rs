//! Finds each label a place where it covers no other, and no troops. The first to ask is served
//! first, and a label for which there is no room is left off the map.

use std::ops::RangeInclusive;

use super::colours::SEPIA;
use super::label::Label;
use super::layer::Layer;
use super::page_point::{PagePoint, xy};
use super::viewport::Viewport;

/// The side of the squares in which the page's use is recorded, in pixels.
const TILE: f64 = 4.0;
/// The least space between a label and the table's edge.
const EDGE_GAP: f64 = 2.0;
/// How far from its subject a label is tried, in pixels.
const GAPS: [f64; 7] = [6.0, 12.0, 22.0, 36.0, 54.0, 76.0, 104.0];
/// At each gap, how many degrees from the preferred side it is tried.
const ANGLES: [f64; 12] = [
    0.0, 180.0, 90.0, -90.0, 35.0, -35.0, 145.0, -145.0, 60.0, -60.0, 120.0, -120.0,
];

pub struct LabelPlacer {
    viewport: Viewport,
    /// Whether each tile of the page is taken, row by row.
    taken: Vec<Vec<bool>>,
    placed: Vec<Label>,
    /// The lines from labels back to their subjects.
    pointers: Layer,
}

impl LabelPlacer {
    pub fn new(viewport: &Viewport) -> Self {
        let columns = (viewport.width / TILE) as usize + 1;
        let rows = (viewport.height / TILE) as usize + 1;
        Self {
            viewport: *viewport,
            taken: vec![vec![false; columns]; rows],
            placed: Vec::new(),
            pointers: Layer::stroked(SEPIA, 1.2),
        }
    }

    /// Keeps labels off a box.
    pub fn reserve(&mut self, centre: PagePoint, half_size: PagePoint) {
        let columns = tiles(centre.x, half_size.x, self.viewport.width);
        let rows = tiles(centre.y, half_size.y, self.viewport.height);
        for row in &mut self.taken[rows] {
            row[columns.clone()].fill(true);
        }
    }

    fn is_free(&self, centre: PagePoint, half_size: PagePoint) -> bool {
        let columns = tiles(centre.x, half_size.x, self.viewport.width);
        let rows = tiles(centre.y, half_size.y, self.viewport.height);
        self.taken[rows]
            .iter()
            .all(|row| !row[columns.clone()].contains(&true))
    }

    pub fn has_room_for(&self, label: &Label) -> bool {
        self.is_free(label.centre, label.half_size())
    }

    /// Puts a label exactly where it says, whatever is there.
    pub fn put(&mut self, label: Label) {
        self.reserve(label.centre, label.half_size());
        self.placed.push(label);
    }

    /// Puts a label on the table at the first of `centres` that is free, if any is.
    pub fn place(&mut self, label: Label, centres: impl IntoIterator<Item = PagePoint>) {
        let half_size = label.half_size();
        let mut centres = centres.into_iter();
        if let Some(centre) = centres.find_map(|centre| self.free_spot(centre, half_size)) {
            self.put(label.centred_at(centre));
        }
    }

    /// Puts a label as near as it can to the edge of a shape, with a line back to it, and says
    /// whether there was room. `edge_toward` gives the point of that edge in any direction.
    pub fn place_beside(
        &mut self,
        label: Label,
        preferred: PagePoint,
        edge_toward: impl Fn(PagePoint) -> PagePoint,
    ) -> bool {
        let half_size = label.half_size();
        for gap in GAPS {
            for angle in ANGLES {
                let angle = angle.to_radians();
                let direction = preferred * angle.cos() + preferred.right() * angle.sin();
                let to_own_edge =
                    (half_size.x / direction.x.abs()).min(half_size.y / direction.y.abs());
                let edge = edge_toward(direction);
                let wanted = edge + direction * (gap + to_own_edge);
                if let Some(centre) = self.free_spot(wanted, half_size) {
                    self.put(label.centred_at(centre));
                    self.pointers.line([edge, centre]);
                    return true;
                }
            }
        }
        false
    }

    /// Moves a box onto the table, and gives its centre there if that place is free.
    fn free_spot(&self, wanted: PagePoint, half_size: PagePoint) -> Option<PagePoint> {
        let min = self.viewport.top_left + half_size + xy(EDGE_GAP, EDGE_GAP);
        let max = self.viewport.bottom_right - half_size - xy(EDGE_GAP, EDGE_GAP);
        // Not `clamp`, which panics for a label that is wider than the table.
        let centre = xy(
            wanted.x.min(max.x).max(min.x),
            wanted.y.min(max.y).max(min.y),
        );
        self.is_free(centre, half_size).then_some(centre)
    }

    /// The lines back to the labels' subjects, and the labels.
    pub fn finish(self) -> (Layer, Vec<Label>) {
        (self.pointers, self.placed)
    }
}

/// The tiles that a box covers, along a side of the page that is `page_size` long.
fn tiles(middle: f64, half_size: f64, page_size: f64) -> RangeInclusive<usize> {
    let tile = |pixel: f64| (pixel.clamp(0.0, page_size) / TILE) as usize;
    tile(middle - half_size)..=tile(middle + half_size)
}
