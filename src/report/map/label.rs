//! A piece of lettering, and the box that it takes up.

use super::page_point::{PagePoint, xy};
use super::typeface::Typeface;

// As shares of the font's size.
const LINE_HEIGHT: f64 = 1.16;
const CENTRE_TO_BASELINE: f64 = 0.33;
const BACKGROUND_PADDING: f64 = 0.5;

#[derive(Debug, Clone, Copy)]
pub struct LabelBackground {
    pub fill: &'static str,
    pub edge: Option<&'static str>,
    pub corner_radius: f64,
}

#[derive(Debug, Clone)]
pub struct Label {
    pub text: String,
    pub typeface: Typeface,
    pub size: f64,
    pub ink: &'static str,
    pub background: Option<LabelBackground>,
    pub centre: PagePoint,
    pub width: f64,
}

impl Label {
    pub fn new(text: impl Into<String>, typeface: Typeface, size: f64, ink: &'static str) -> Self {
        let text = text.into();
        let width = typeface.text_width(&text, size);
        Self {
            text,
            typeface,
            size,
            ink,
            background: None,
            centre: PagePoint::default(),
            width,
        }
    }

    pub fn on(self, background: LabelBackground) -> Self {
        let width = self.width + self.size * BACKGROUND_PADDING;
        Self {
            background: Some(background),
            width,
            ..self
        }
    }

    pub fn centred_at(self, centre: PagePoint) -> Self {
        Self { centre, ..self }
    }

    /// With the middle of its left end at `start`.
    pub fn starting_at(self, start: PagePoint) -> Self {
        let centre = start + xy(self.width / 2.0, 0.0);
        self.centred_at(centre)
    }

    pub fn height(&self) -> f64 {
        (self.size * LINE_HEIGHT).round()
    }

    pub fn left(&self) -> f64 {
        self.centre.x - self.width / 2.0
    }

    pub fn top(&self) -> f64 {
        self.centre.y - self.height() / 2.0
    }

    pub fn baseline(&self) -> f64 {
        self.centre.y + self.size * CENTRE_TO_BASELINE
    }

    pub fn half_size(&self) -> PagePoint {
        xy(self.width, self.height()) * 0.5
    }
}
