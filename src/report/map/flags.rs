//! The flags that mark objectives.

use super::colours::{INKS, PALE_RED, PAPER, SEPIA};
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::page_point::{PagePoint, xy};
use super::viewport::Viewport;
use crate::scenario::SideIndex;
use crate::view::View;

// From the foot of the pole.
const POLE_TOP: PagePoint = xy(0.0, -31.0);
const CLOTH: [PagePoint; 3] = [xy(1.0, -31.0), xy(21.0, -24.0), xy(1.0, -17.0)];
pub const CLOTH_CENTRE: PagePoint = xy(9.0, -22.0);
const FLAG_CENTRE: PagePoint = xy(9.0, -16.0);
const FLAG_HALF_SIZE: PagePoint = xy(11.0, 16.0);

/// A flag on each objective, in its holder's colour.
pub fn on_objectives(viewport: &Viewport, view: &View, placer: &mut LabelPlacer) -> Vec<Layer> {
    let mut poles = pole_layer();
    let mut held = SideIndex::BOTH.map(|side| cloth_layer(Some(side)));
    let mut unheld = cloth_layer(None);
    for (objective, holder) in view.field.objectives.iter().zip(&view.holders) {
        if !viewport.shows(objective.at) {
            continue;
        }
        let cloths = match holder {
            Some(side) => &mut held[view.settings.index_of(*side)],
            None => &mut unheld,
        };
        let foot = viewport.at(objective.at);
        draw(&mut poles, cloths, foot);
        placer.reserve(foot + FLAG_CENTRE, FLAG_HALF_SIZE);
    }
    // A border of bare paper keeps a flag apart from the troops that it stands among.
    let border = |layer: &Layer| layer.restyled(Layer::stroked(PAPER, 6.0).round());
    let mut layers: Vec<Layer> = held.iter().chain([&unheld, &poles]).map(border).collect();
    layers.push(poles);
    layers.extend(held);
    layers.push(unheld);
    layers
}

pub fn pole_layer() -> Layer {
    Layer::stroked(SEPIA, 2.0)
}

pub fn cloth_layer(holder: Option<SideIndex>) -> Layer {
    match holder {
        Some(side @ SideIndex::First) => Layer::filled(INKS[side]).edged(INKS[side], 1.5),
        Some(side @ SideIndex::Second) => Layer::filled(PALE_RED).edged(INKS[side], 2.0),
        None => Layer::filled("#e0b93c").edged(SEPIA, 1.2),
    }
}

pub fn draw(poles: &mut Layer, cloths: &mut Layer, foot: PagePoint) {
    poles.line([foot, foot + POLE_TOP]);
    poles.disc(foot, 2.0);
    cloths.polygon(CLOTH.map(|corner| foot + corner));
}
