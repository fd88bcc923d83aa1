//! Arrows, for moves and fire on the table and in the key.

use super::layer::Layer;
use super::page_point::PagePoint;
use crate::scenario::{PerSide, SideIndex};

const MOVE_COLOURS: PerSide<&str> = ["#6f88b5", "#d0827a"];
const FIRE_COLOUR: &str = "#c06a00";
/// How much of its head's length a shaft stops short by, so that it does not blunt the point.
const SHAFT_SETBACK: f64 = 0.8;

/// Any number of arrows in one style.
pub struct Arrows {
    shafts: Layer,
    heads: Layer,
    head_size: f64,
}

impl Arrows {
    pub fn new(colour: &'static str, width: f64) -> Self {
        Self {
            shafts: Layer::stroked(colour, width),
            heads: Layer::filled(colour),
            head_size: width * 2.0 + 6.0,
        }
    }

    pub fn dashed(self, length: f64, gap: f64) -> Self {
        Self {
            shafts: self.shafts.dashed(length, gap),
            ..self
        }
    }

    pub fn for_moves(side: SideIndex) -> Self {
        Self::new(MOVE_COLOURS[side], 3.0)
    }

    pub fn for_fire() -> Self {
        Self::new(FIRE_COLOUR, 1.8).dashed(7.0, 4.0)
    }

    /// Draws an arrow through `points`, unless they are all one place.
    pub fn add(&mut self, mut points: Vec<PagePoint>) {
        points.dedup();
        let [.., last_bend, tip] = points[..] else {
            return;
        };
        let last_leg = tip - last_bend;
        let head_size = self.head_size.min((tip - points[0]).length());
        let setback = (head_size * SHAFT_SETBACK).min(last_leg.length());
        points.pop();
        points.push(tip - last_leg.normalised() * setback);
        self.shafts.line(points);
        self.heads.arrowhead(tip, last_leg, head_size);
    }

    pub fn into_layers(self) -> [Layer; 2] {
        [self.shafts, self.heads]
    }
}
