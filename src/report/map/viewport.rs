//! Lays out the page, and turns places and lengths on the table into pixels.

use super::page_point::{PagePoint, xy};
use crate::geometry::{Block, Bounds, Grid, INCH, Length, Point};

/// The pixels around the table, which hold the grid's letters and numbers.
pub const MARGIN: f64 = 38.0;
const TITLE_HEIGHT: f64 = 58.0;
const KEY_HEIGHT: f64 = 132.0;
/// How tall the table may be drawn, as a share of the page's width.
const MAX_ASPECT: f64 = 1.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MapKind {
    /// The whole table, with a title above and a key below.
    Titled,
    /// The whole table and nothing else.
    Plain,
    /// Part of the table.
    CloseUp,
}

/// The page, and where the table lies on it.
#[derive(Debug, Clone, Copy)]
pub struct Viewport {
    pub kind: MapKind,
    pub width: f64,
    pub height: f64,
    /// The part of the table that is shown.
    pub window: Bounds,
    /// Where the window's corners are on the page.
    pub top_left: PagePoint,
    pub bottom_right: PagePoint,
    pub pixels_per_inch: f64,
}

impl Viewport {
    /// A page fits a phone. It grows only for a table so large that its bases would be specks.
    pub fn titled(grid: &Grid) -> Self {
        const WANTED_PIXELS_PER_INCH: f64 = 8.0;
        const MIN_WIDTH: f64 = 1200.0;
        const MAX_WIDTH: f64 = 1800.0;
        let width = (inches(grid.width) * WANTED_PIXELS_PER_INCH).clamp(MIN_WIDTH, MAX_WIDTH);
        Self::new(MapKind::Titled, grid.bounds(), width)
    }

    pub fn plain(grid: &Grid) -> Self {
        const WIDTH: f64 = 840.0;
        Self::new(MapKind::Plain, grid.bounds(), WIDTH)
    }

    /// A small page, so that its lettering is large on a phone.
    pub fn close_up(window: Bounds) -> Self {
        const WIDTH: f64 = 680.0;
        Self::new(MapKind::CloseUp, window, WIDTH)
    }

    fn new(kind: MapKind, window: Bounds, width: f64) -> Self {
        let size = window.max - window.min;
        let across = inches(size.x);
        let down = inches(size.y);
        let pixels_per_inch = ((width - 2.0 * MARGIN) / across).min(width * MAX_ASPECT / down);
        let above = if kind == MapKind::Titled {
            TITLE_HEIGHT
        } else {
            0.0
        };
        let below = if kind == MapKind::Titled {
            KEY_HEIGHT
        } else {
            0.0
        };
        let left = ((width - across * pixels_per_inch) / 2.0).round();
        let top_left = xy(left, MARGIN + above);
        let bottom_right = top_left + xy(across, down) * pixels_per_inch;
        let height = (bottom_right.y + MARGIN + below).round();
        Self {
            kind,
            width,
            height,
            window,
            top_left,
            bottom_right,
            pixels_per_inch,
        }
    }

    pub fn is_close_up(&self) -> bool {
        self.kind == MapKind::CloseUp
    }

    pub fn has_large_lettering(&self) -> bool {
        self.kind != MapKind::Plain
    }

    pub fn shows(&self, point: Point) -> bool {
        !self.is_close_up() || self.window.contains(point)
    }

    /// The window, and the ground around it from which a drawing could spill into it.
    pub fn padded_window(&self) -> Bounds {
        self.window.grown(2 * INCH)
    }

    /// Whether anything drawn within `bounds` could be seen.
    pub fn shows_any(&self, bounds: Bounds) -> bool {
        self.padded_window().meets(&bounds)
    }

    /// Where a point of the table is on the page.
    pub fn at(&self, point: Point) -> PagePoint {
        let offset = point - self.window.min;
        self.top_left + xy(self.pixels(offset.x), self.pixels(offset.y))
    }

    pub fn pixels(&self, length: Length) -> f64 {
        length as f64 * self.pixels_per_inch / INCH as f64
    }

    /// The length on the table that so many pixels stand for. It is never 0.
    pub fn length(&self, pixels: f64) -> Length {
        ((pixels / self.pixels_per_inch * INCH as f64) as Length).max(1)
    }

    pub fn corners(&self, block: &Block) -> [PagePoint; 4] {
        block.corners.map(|corner| self.at(corner))
    }

    pub fn along<'a>(&'a self, points: &'a [Point]) -> impl Iterator<Item = PagePoint> + 'a {
        points.iter().map(|&point| self.at(point))
    }
}

fn inches(length: Length) -> f64 {
    length as f64 / INCH as f64
}
