//! Lettering, and finding each label a place where it covers no other.

use std::sync::OnceLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

use super::SEPIA;
use super::svg::{Dot, Frame, Layer, dot};

/// The side of the squares in which the page's use is recorded, in pixels.
const PATCH: f64 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Roman,
    Italic,
    /// For unit ids, which must be read on a phone.
    Bold,
}

impl Face {
    pub const ALL: [Self; 3] = [Self::Roman, Self::Italic, Self::Bold];

    pub fn font(self) -> &'static [u8] {
        match self {
            Self::Roman => dejavu::serif::regular(),
            Self::Italic => dejavu::serif::italic(),
            Self::Bold => dejavu::sans_condensed::bold(),
        }
    }

    pub fn attributes(self) -> &'static str {
        match self {
            Self::Roman => "",
            Self::Italic => " font-style=\"italic\"",
            Self::Bold => {
                " font-weight=\"bold\" font-family=\"'DejaVu Sans Condensed','Arial Narrow',Arial,sans-serif\" font-stretch=\"condensed\""
            }
        }
    }

    fn width(self, text: &str, size: f64) -> f64 {
        type Gauge = Option<(Charmap<'static>, GlyphMetrics<'static>)>;
        static GAUGES: [OnceLock<Gauge>; 3] = [const { OnceLock::new() }; 3];
        let gauge = GAUGES[self as usize].get_or_init(|| {
            let font = FontRef::new(self.font()).ok()?;
            Some((font.charmap(), font.glyph_metrics(Size::new(1024.0), LocationRef::default())))
        });
        let ems = |c: char| gauge.as_ref().and_then(|(glyphs, metrics)| metrics.advance_width(glyphs.map(c)?));
        text.chars().map(|c| size * ems(c).map_or(1.0, |width| f64::from(width) / 1024.0)).sum()
    }
}

/// What a label is written on.
#[derive(Debug, Clone, Copy)]
pub struct Plate {
    pub fill: &'static str,
    pub edge: Option<&'static str>,
    pub rounding: f64,
}

#[derive(Debug, Clone)]
pub struct Label {
    pub text: String,
    pub face: Face,
    pub size: f64,
    pub ink: &'static str,
    pub plate: Option<Plate>,
    pub centre: Dot,
    pub width: f64,
}

impl Label {
    pub fn new(text: impl Into<String>, face: Face, size: f64, ink: &'static str) -> Self {
        let text = text.into();
        Self { width: face.width(&text, size), text, face, size, ink, plate: None, centre: Dot::default() }
    }

    pub fn on(self, plate: Plate) -> Self {
        Self { plate: Some(plate), width: self.width + self.size * 0.5, ..self }
    }

    pub fn at(self, centre: Dot) -> Self {
        Self { centre, ..self }
    }

    /// With its left end at `start`.
    pub fn from(self, start: Dot) -> Self {
        let centre = start + dot(self.width / 2.0, 0.0);
        self.at(centre)
    }

    pub fn height(&self) -> f64 {
        (self.size * 1.16).round()
    }

    pub fn left(&self) -> f64 {
        self.centre.x - self.width / 2.0
    }

    pub fn top(&self) -> f64 {
        self.centre.y - self.height() / 2.0
    }

    pub fn baseline(&self) -> f64 {
        self.centre.y + self.size * 0.33
    }

    fn half(&self) -> Dot {
        dot(self.width, self.height()) * 0.5
    }
}

pub struct Labels {
    frame: Frame,
    /// Whether each patch of the page is taken, row by row.
    taken: Vec<Vec<bool>>,
    placed: Vec<Label>,
    leaders: Layer,
}

impl Labels {
    pub fn new(frame: &Frame) -> Self {
        let taken = vec![vec![false; (frame.width / PATCH) as usize + 1]; (frame.height / PATCH) as usize + 1];
        Self { frame: *frame, taken, placed: Vec::new(), leaders: Layer::stroked(SEPIA, 1.2) }
    }

    fn patches(&self, centre: Dot, half: Dot) -> [std::ops::RangeInclusive<usize>; 2] {
        let span = |middle: f64, half: f64, end: f64| {
            let patch = |pixel: f64| (pixel.clamp(0.0, end) / PATCH) as usize;
            patch(middle - half)..=patch(middle + half)
        };
        [span(centre.x, half.x, self.frame.width), span(centre.y, half.y, self.frame.height)]
    }

    /// Keeps labels off a box.
    pub fn reserve(&mut self, centre: Dot, half: Dot) {
        let [columns, rows] = self.patches(centre, half);
        self.taken[rows].iter_mut().for_each(|row| row[columns.clone()].fill(true));
    }

    fn is_free(&self, centre: Dot, half: Dot) -> bool {
        let [columns, rows] = self.patches(centre, half);
        self.taken[rows].iter().all(|row| !row[columns.clone()].contains(&true))
    }

    pub fn is_clear(&self, label: &Label) -> bool {
        self.is_free(label.centre, label.half())
    }

    /// Puts a label exactly where it says.
    pub fn fix(&mut self, label: Label) {
        self.reserve(label.centre, label.half());
        self.placed.push(label);
    }

    /// Puts a label on the table at the first of `centres` that is free. Otherwise it is handed back.
    pub fn place(&mut self, label: Label, centres: impl IntoIterator<Item = Dot>) -> Result<Dot, Label> {
        let (half, Frame { near, far, .. }) = (label.half(), self.frame);
        let on_table = |Dot { x, y }| {
            dot(
                x.min(far.x - half.x - 2.0).max(near.x + half.x + 2.0),
                y.min(far.y - half.y - 2.0).max(near.y + half.y + 2.0),
            )
        };
        let Some(centre) = centres.into_iter().map(on_table).find(|&centre| self.is_free(centre, half)) else {
            return Err(label);
        };
        self.fix(label.at(centre));
        Ok(centre)
    }

    /// Puts a label as near as it can to the edge of a shape, trying the side toward `liked` first. `reach` gives the
    /// point of that edge in any direction. A label that has to stand off gets a line back.
    pub fn place_beside(&mut self, mut label: Label, liked: Dot, reach: impl Fn(Dot) -> Dot) -> Result<(), Label> {
        let half = label.half();
        for gap in [6.0, 12.0, 22.0, 36.0, 54.0, 76.0, 104.0] {
            for turn in [0.0_f64, 180.0, 90.0, -90.0, 35.0, -35.0, 145.0, -145.0, 60.0, -60.0, 120.0, -120.0] {
                let way = liked * turn.to_radians().cos() + liked.right() * turn.to_radians().sin();
                let clear = (half.x / way.x.abs()).min(half.y / way.y.abs());
                match self.place(label, [reach(way) + way * (gap + clear)]) {
                    Ok(centre) => {
                        self.leaders.line([reach(way), centre]);
                        return Ok(());
                    }
                    Err(back) => label = back,
                }
            }
        }
        Err(label)
    }

    pub fn finish(self) -> (Layer, Vec<Label>) {
        (self.leaders, self.placed)
    }
}
