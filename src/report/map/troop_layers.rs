//! The symbols that troops are drawn with, on the table and in the key. Wherever four corners are
//! given, they run clockwise from the front left.

use std::ops::Range;

use super::colours::{INKS, PALE_RED, PAPER};
use super::jitter::jitter;
use super::layer::Layer;
use super::page_point::{PagePoint, xy};
use crate::geometry::Point;
use crate::scenario::{Kind, PerSide, SideIndex};

/// The pixels to an inch at which lines have their full weight.
pub const FULL_SCALE: f64 = 15.0;
/// Below this many pixels to an inch there is no room for detail.
const MIN_DETAILED_SCALE: f64 = 7.0;
/// The most men that are drawn for a group of stragglers.
pub const MAX_STRAGGLERS: u32 = 12;
const OPEN_ORDER_FILLS: PerSide<&str> = ["#1f3f7a30", "#a8282030"];

#[derive(Clone, Copy)]
pub enum BaseShade {
    Normal,
    /// Paler, for the troops of another commander on the reader's side.
    Allied,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Posture {
    Standing,
    Prone,
}

/// The layers for one side's troops, or for the reader's allies.
pub struct TroopLayers {
    last_seen: Layer,
    open_order_bands: Layer,
    open_order_lines: Layer,
    cover: Layer,
    empty_bases: Layer,
    bases: Layer,
    emblems: Layer,
    fronts: Layer,
    has_detail: bool,
}

impl TroopLayers {
    pub fn new(side: SideIndex, shade: BaseShade, pixels_per_inch: f64) -> Self {
        const ALLIED_RED: &str = "#c9776c";
        let ink = INKS[side];
        let weight = (pixels_per_inch / FULL_SCALE).clamp(0.4, 1.0);
        let heavy = (1.8 * weight).max(1.0);
        let (bases, emblem_colour) = match (side, shade) {
            (SideIndex::First, BaseShade::Normal) => {
                (Layer::filled(ink).edged(PAPER, weight), "#fff")
            }
            (SideIndex::First, BaseShade::Allied) => {
                (Layer::filled("#93a7cc").edged(ink, weight), ink)
            }
            (SideIndex::Second, BaseShade::Normal) => {
                (Layer::filled(PALE_RED).edged(ink, heavy), ink)
            }
            (SideIndex::Second, BaseShade::Allied) => (
                Layer::filled("#fdf3ee").edged(ALLIED_RED, heavy),
                ALLIED_RED,
            ),
        };
        Self {
            last_seen: Layer::filled("#ffffff66").edged(ink, 1.8).dashed(5.0, 3.0),
            open_order_bands: Layer::filled(OPEN_ORDER_FILLS[side]).edged(ink, 0.8 * weight),
            open_order_lines: Layer::stroked(ink, 2.6 * weight),
            cover: Layer::stroked("#2f9b3a", 9.0 * weight).round(),
            empty_bases: Layer::stroked(ink, 1.0).dashed(2.0, 2.0),
            bases,
            emblems: Layer::filled(emblem_colour),
            fronts: Layer::filled(ink),
            has_detail: pixels_per_inch >= MIN_DETAILED_SCALE,
        }
    }

    /// A dashed outline where a unit was last seen.
    pub fn last_seen(&mut self, corners: [PagePoint; 4]) {
        self.last_seen.polygon(corners);
    }

    /// A band under the bases of a unit in open order, and a line through them.
    pub fn open_order(&mut self, corners: [PagePoint; 4]) {
        let [left, right, right_rear, left_rear] = corners;
        self.open_order_bands.polygon(corners);
        self.open_order_lines
            .line([left.midway(left_rear), right.midway(right_rear)]);
    }

    /// A green border round a base.
    pub fn cover(&mut self, corners: [PagePoint; 4]) {
        self.cover.polygon(corners);
    }

    pub fn empty_base(&mut self, corners: [PagePoint; 4]) {
        self.empty_bases.polygon(corners);
    }

    pub fn base(&mut self, corners: [PagePoint; 4], kind: Kind, posture: Posture) {
        self.bases.polygon(corners);
        if self.has_detail {
            self.emblem(corners, kind, posture);
        }
    }

    /// The mark on a base that says what is on it. Places are shares of its width and its depth.
    fn emblem(&mut self, corners: [PagePoint; 4], kind: Kind, posture: Posture) {
        let [left, right, _, left_rear] = corners;
        let at =
            |across: f64, back: f64| left + (right - left) * across + (left_rear - left) * back;
        let rectangle = |across: Range<f64>, back: Range<f64>| {
            [
                at(across.start, back.start),
                at(across.end, back.start),
                at(across.end, back.end),
                at(across.start, back.end),
            ]
        };
        match kind {
            Kind::Infantry => {
                if posture == Posture::Prone {
                    self.emblems.polygon(rectangle(0.2..0.8, 0.42..0.62));
                }
            }
            Kind::Cavalry => self
                .emblems
                .polygon([at(0.88, 0.1), at(0.88, 0.9), at(0.12, 0.9)]),
            Kind::Artillery => {
                let barrel = rectangle(0.43..0.57, 0.1..0.88);
                let left_wheel = rectangle(0.16..0.28, 0.4..0.8);
                let right_wheel = rectangle(0.72..0.84, 0.4..0.8);
                let axle = rectangle(0.28..0.72, 0.55..0.65);
                for part in [barrel, left_wheel, right_wheel, axle] {
                    self.emblems.polygon(part);
                }
            }
            Kind::Leader => self
                .emblems
                .disc(at(0.5, 0.5), (right - left).length() * 0.28),
        }
    }

    /// A heavy front edge, with a point `size` long in the middle of it.
    pub fn front(&mut self, left: PagePoint, right: PagePoint, size: f64) {
        let middle = left.midway(right);
        let ahead = (left - right).normalised().right();
        self.fronts.bar(
            middle + ahead * (size * 0.06),
            (right - left) * 0.5,
            size * 0.14,
        );
        self.fronts.arrowhead(middle + ahead * size, ahead, size);
    }

    /// Men out of the ranks: dashes where they lie, and dots where they are on their feet.
    pub fn stragglers(&mut self, centre: PagePoint, figures: u32, posture: Posture) {
        /// In radians. It spreads them evenly, like the seeds of a sunflower.
        const GOLDEN_ANGLE: f64 = 2.4;
        const SPACING: f64 = 5.2;
        let drawn = if self.has_detail {
            figures.min(MAX_STRAGGLERS)
        } else {
            1
        };
        for man in 0..drawn {
            let angle = f64::from(man) * GOLDEN_ANGLE;
            let radius = SPACING * f64::from(man).sqrt();
            let wobble = jitter(Point::new(man.into(), 7), 1) * 0.1;
            let at = centre + xy(angle.cos() * 1.3 + wobble, angle.sin() * 0.8) * radius;
            match posture {
                Posture::Prone => self.bases.bar(at, xy(4.2, 0.0), 1.8),
                Posture::Standing => self.bases.disc(at, 3.3),
            }
        }
    }

    pub fn into_layers(self) -> [Layer; 8] {
        [
            self.last_seen,
            self.open_order_bands,
            self.open_order_lines,
            self.cover,
            self.empty_bases,
            self.bases,
            self.emblems,
            self.fronts,
        ]
    }
}
