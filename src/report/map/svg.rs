//! From the table to the page, and the strokes that everything is drawn with.

use std::f64::consts::TAU;

use std::ops::{Add, Mul, Sub};

use crate::geometry::{Block, Bounds, Facing, Grid, INCH, Length, Point};

/// A place on the page, in pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Dot {
    pub x: f64,
    pub y: f64,
}

pub fn dot(x: f64, y: f64) -> Dot {
    Dot { x, y }
}

impl Dot {
    pub fn heading(facing: Facing) -> Self {
        let angle = (facing.degrees() as f64).to_radians();
        dot(angle.sin(), -angle.cos())
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// Turned a quarter clockwise.
    pub fn right(self) -> Self {
        dot(-self.y, self.x)
    }
}

impl Add for Dot {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        dot(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Dot {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        dot(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Dot {
    type Output = Self;
    fn mul(self, by: f64) -> Self {
        dot(self.x * by, self.y * by)
    }
}

/// The page, and where the table lies on it.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub width: f64,
    pub height: f64,
    /// The part of the table that is shown.
    pub window: Bounds,
    /// Its north-west and south-east corners.
    pub near: Dot,
    pub far: Dot,
    /// Pixels to an inch.
    pub inch: f64,
    /// Whether there is a title above and a key below.
    pub is_dressed: bool,
    pub is_close_up: bool,
}

impl Frame {
    pub const MARGIN: f64 = 38.0;

    pub fn new(grid: &Grid, is_dressed: bool) -> Self {
        // A page fits a phone. It grows only for a table so large that its bases would be specks.
        let across = grid.width as f64 / INCH as f64;
        let page = if is_dressed { (across * 8.0).clamp(1200.0, 1800.0) } else { 840.0 };
        Self::showing(grid.bounds(), page, is_dressed)
    }

    /// A small page, so that its lettering is large on a phone.
    pub fn close_up(window: Bounds) -> Self {
        Self { is_close_up: true, ..Self::showing(window, 680.0, false) }
    }

    fn showing(window: Bounds, page: f64, is_dressed: bool) -> Self {
        let size = window.max - window.min;
        let (across, down) = (size.x as f64 / INCH as f64, size.y as f64 / INCH as f64);
        let inch = ((page - 2.0 * Self::MARGIN) / across).min(page * 1.1 / down);
        let (above, below) = if is_dressed { (58.0, 132.0) } else { (0.0, 0.0) };
        let near = dot(((page - across * inch) / 2.0).round(), Self::MARGIN + above);
        let far = near + dot(across, down) * inch;
        let height = (far.y + Self::MARGIN + below).round();
        Self { width: page, height, window, near, far, inch, is_dressed, is_close_up: false }
    }

    pub fn at(&self, point: Point) -> Dot {
        let way = point - self.window.min;
        self.near + dot(self.span(way.x), self.span(way.y))
    }

    pub fn shows(&self, point: Point) -> bool {
        !self.is_close_up || self.window.contains(point)
    }

    /// Whether anything drawn within `bounds` could be seen.
    pub fn shows_any(&self, bounds: Bounds) -> bool {
        self.window.grown(2 * INCH).meets(&bounds)
    }

    pub fn span(&self, length: Length) -> f64 {
        length as f64 * self.inch / INCH as f64
    }

    /// The length on the table that so many pixels stand for.
    pub fn length(&self, pixels: f64) -> Length {
        ((pixels / self.inch * INCH as f64) as Length).max(1)
    }

    pub fn corners(&self, block: &Block) -> [Dot; 4] {
        block.corners.map(|corner| self.at(corner))
    }

    pub fn along<'a>(&'a self, points: &'a [Point]) -> impl Iterator<Item = Dot> + 'a {
        points.iter().map(|&point| self.at(point))
    }
}

/// Any number of shapes in one style. One long path draws far faster than many short ones.
#[derive(Debug, Clone)]
pub struct Layer {
    pub path: String,
    pub fill: &'static str,
    pub stroke: &'static str,
    pub width: f64,
    pub dashes: Option<(f64, f64)>,
    pub is_round: bool,
}

impl Layer {
    pub fn filled(fill: &'static str) -> Self {
        Self { path: String::new(), fill, stroke: "none", width: 0.0, dashes: None, is_round: false }
    }

    pub fn stroked(stroke: &'static str, width: f64) -> Self {
        Self::filled("none").edged(stroke, width)
    }

    pub fn edged(self, stroke: &'static str, width: f64) -> Self {
        Self { stroke, width, ..self }
    }

    pub fn dashed(self, on: f64, off: f64) -> Self {
        Self { dashes: Some((on, off)), ..self }
    }

    pub fn round(self) -> Self {
        Self { is_round: true, ..self }
    }

    /// The same shapes, to be drawn in another style.
    pub fn restyled(&self, style: Self) -> Self {
        Self { path: self.path.clone(), ..style }
    }

    fn put(&mut self, command: char, Dot { x, y }: Dot) {
        // Whole tenths print several times faster than floats.
        for (lead, value) in [(command, x), (' ', y)] {
            let tenths = (value * 10.0 + 0.5_f64.copysign(value)) as i64;
            self.path.push(lead);
            self.path.extend((tenths < 0).then_some('-'));
            self.path.push_str(itoa::Buffer::new().format(tenths.unsigned_abs() / 10));
            self.path.extend(['.', char::from(b'0' + (tenths.unsigned_abs() % 10) as u8)]);
        }
    }

    pub fn line(&mut self, dots: impl IntoIterator<Item = Dot>) {
        for (number, dot) in dots.into_iter().enumerate() {
            self.put(if number == 0 { 'M' } else { 'L' }, dot);
        }
    }

    pub fn shape(&mut self, dots: impl IntoIterator<Item = Dot>) {
        self.line(dots);
        self.path.push('Z');
    }

    /// A rectangle about `centre`, with half of one side along `half` and half of the other `breadth` long.
    pub fn bar(&mut self, centre: Dot, half: Dot, breadth: f64) {
        let side = half.unit().right() * breadth;
        self.shape([centre - half - side, centre + half - side, centre + half + side, centre - half + side]);
    }

    pub fn disc(&mut self, centre: Dot, radius: f64) {
        let sides = match radius {
            ..4.0 => 6,
            ..14.0 => 10,
            _ => 28,
        };
        let angles = (0..sides).map(|side| f64::from(side) * TAU / f64::from(sides));
        self.shape(angles.map(|angle| centre + dot(angle.cos(), angle.sin()) * radius));
    }

    /// A triangle with its point at `tip`.
    pub fn arrowhead(&mut self, tip: Dot, way: Dot, size: f64) {
        let (back, side) = (tip - way.unit() * size, way.unit().right() * (size * 0.5));
        self.shape([tip, back + side, back - side]);
    }
}

/// A number from -1 to 1 that looks random but depends only on where it is, so that a wood is the same every turn.
pub fn jitter(at: Point, salt: u64) -> f64 {
    let mixed = (at.x as u64 ^ (at.y as u64) << 24 ^ salt << 48).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed >> 40) as f64 / f64::from(1 << 23) - 1.0
}
