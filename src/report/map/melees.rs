//! The crossed swords that mark a melee.

use super::colours::NEAR_BLACK;
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::located_events::{LocatedEvent, pieces_by_id};
use super::page_point::{PagePoint, xy};
use super::viewport::Viewport;
use crate::geometry::{Block, Point};
use crate::view::View;

/// Any number of crossed swords, each pair on a disc.
pub struct Swords {
    discs: Layer,
    blades: Layer,
}

impl Swords {
    pub fn new() -> Self {
        Self {
            discs: Layer::filled("#f7d65a").edged(NEAR_BLACK, 1.2),
            blades: Layer::stroked(NEAR_BLACK, 2.0).round(),
        }
    }

    pub fn add(&mut self, centre: PagePoint, radius: f64) {
        self.discs.disc(centre, radius);
        for blade in [xy(0.45, -0.45) * radius, xy(-0.45, -0.45) * radius] {
            self.blades
                .line([centre - blade * 1.1, centre + blade * 1.1]);
            let hilt = centre - blade * 0.55;
            let guard = blade.right() * 0.4;
            self.blades.line([hilt - guard, hilt + guard]);
        }
    }

    pub fn into_layers(self) -> [Layer; 2] {
        [self.discs, self.blades]
    }
}

/// Marks every melee that goes on, and each that is among `events`. No two marks overlap.
pub fn layers(
    viewport: &Viewport,
    view: &View,
    events: &[LocatedEvent],
    placer: &mut LabelPlacer,
) -> [Layer; 2] {
    let radius = viewport.pixels_per_inch.clamp(5.0, 12.0);
    let mut swords = Swords::new();
    let mut marked: Vec<PagePoint> = Vec::new();
    for place in melee_places(view, events) {
        let centre = viewport.at(place);
        let is_apart = |&other: &PagePoint| (other - centre).length() > 2.0 * radius;
        if viewport.shows(place) && marked.iter().all(is_apart) {
            marked.push(centre);
            swords.add(centre, radius);
            placer.reserve(centre, xy(radius, radius));
        }
    }
    swords.into_layers()
}

fn melee_places(view: &View, events: &[LocatedEvent]) -> Vec<Point> {
    let pieces = pieces_by_id(view);
    let mut places = Vec::new();
    for contact in &view.contacts {
        if let Some(attacker) = pieces.get(&contact.attacker)
            && let Some(defender) = pieces.get(&contact.defender)
        {
            places.push(between(&attacker.block(), &defender.block()));
        }
    }
    for located in events {
        if located.event.is_melee()
            && let Some(enemy) = &located.enemy
        {
            places.push(between(&located.block, enemy));
        }
    }
    places
}

fn between(one: &Block, other: &Block) -> Point {
    let middle = one.centre().midway(other.centre());
    one.nearest(middle).midway(other.nearest(middle))
}
