//! One SVG `<path>`, and the shapes that can be added to it. All but the lettering is drawn so.

use std::f64::consts::TAU;

use super::page_point::{PagePoint, xy};

#[derive(Debug, Clone, Copy)]
pub struct Stroke {
    pub colour: &'static str,
    pub width: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Dashes {
    pub length: f64,
    pub gap: f64,
}

/// Any number of shapes in one style. One long path draws far faster than many short ones.
#[derive(Debug, Clone)]
pub struct Layer {
    pub path: String,
    pub fill: &'static str,
    pub stroke: Option<Stroke>,
    pub dashes: Option<Dashes>,
    /// Whether the ends and corners of its lines are rounded.
    pub is_round: bool,
}

impl Layer {
    pub fn filled(fill: &'static str) -> Self {
        Self {
            path: String::new(),
            fill,
            stroke: None,
            dashes: None,
            is_round: false,
        }
    }

    pub fn stroked(colour: &'static str, width: f64) -> Self {
        Self::filled("none").edged(colour, width)
    }

    pub fn edged(self, colour: &'static str, width: f64) -> Self {
        Self {
            stroke: Some(Stroke { colour, width }),
            ..self
        }
    }

    pub fn dashed(self, length: f64, gap: f64) -> Self {
        Self {
            dashes: Some(Dashes { length, gap }),
            ..self
        }
    }

    pub fn round(self) -> Self {
        Self {
            is_round: true,
            ..self
        }
    }

    /// The same shapes, to be drawn in another style.
    pub fn restyled(&self, style: Self) -> Self {
        Self {
            path: self.path.clone(),
            ..style
        }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = PagePoint>) {
        let mut command = 'M';
        for point in points {
            self.path.push(command);
            self.push_number(point.x);
            self.path.push(' ');
            self.push_number(point.y);
            command = 'L';
        }
    }

    /// Writes it to one decimal place. Whole tenths print several times faster than floats.
    fn push_number(&mut self, value: f64) {
        let tenths = (value * 10.0 + 0.5_f64.copysign(value)) as i64;
        if tenths < 0 {
            self.path.push('-');
        }
        let tenths = tenths.unsigned_abs();
        self.path.push_str(itoa::Buffer::new().format(tenths / 10));
        self.path.push('.');
        self.path.push(char::from(b'0' + (tenths % 10) as u8));
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = PagePoint>) {
        self.line(corners);
        self.path.push('Z');
    }

    /// A rectangle that is square to the page.
    pub fn rectangle(&mut self, top_left: PagePoint, bottom_right: PagePoint) {
        let top_right = xy(bottom_right.x, top_left.y);
        let bottom_left = xy(top_left.x, bottom_right.y);
        self.polygon([top_left, top_right, bottom_right, bottom_left]);
    }

    /// A rectangle at any angle. `to_end` runs from its centre to the middle of one end.
    pub fn bar(&mut self, centre: PagePoint, to_end: PagePoint, half_width: f64) {
        let to_side = to_end.normalised().right() * half_width;
        let start = centre - to_end;
        let end = centre + to_end;
        self.polygon([
            start - to_side,
            end - to_side,
            end + to_side,
            start + to_side,
        ]);
    }

    /// A polygon with enough sides to pass for a circle.
    pub fn disc(&mut self, centre: PagePoint, radius: f64) {
        let sides = match radius {
            ..4.0 => 6,
            ..14.0 => 10,
            _ => 28,
        };
        let angles = (0..sides).map(|side| f64::from(side) * TAU / f64::from(sides));
        self.polygon(angles.map(|angle| centre + xy(angle.cos(), angle.sin()) * radius));
    }

    /// A triangle with its point at `tip`.
    pub fn arrowhead(&mut self, tip: PagePoint, direction: PagePoint, size: f64) {
        let direction = direction.normalised();
        let back = tip - direction * size;
        let to_side = direction.right() * (size * 0.5);
        self.polygon([tip, back + to_side, back - to_side]);
    }
}
