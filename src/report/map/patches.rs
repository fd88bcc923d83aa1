//! The ground that this turn's actions covered, in the styles that the rule set gives.

use super::layer::Layer;
use super::viewport::Viewport;
use crate::model::Event;
use crate::view::{PatchStyle, View};

/// One layer for each style.
pub fn layers(viewport: &Viewport, view: &View) -> Vec<Layer> {
    let styles = view.wording.patch_styles();
    let mut layers: Vec<Layer> = styles.iter().map(empty_layer).collect();
    let table = view.field.grid.bounds();
    for event in &view.events {
        let Event::Acted(action) = event else {
            continue;
        };
        for patch in &action.patches {
            let Some(index) = styles.iter().position(|style| patch.style == style.name) else {
                continue;
            };
            let is_on_table = patch.corners.iter().all(|&corner| table.contains(corner));
            if is_on_table || styles[index].may_overhang {
                layers[index].polygon(viewport.along(&patch.corners));
            }
        }
    }
    layers
}

fn empty_layer(style: &PatchStyle) -> Layer {
    let layer = Layer::filled(style.fill);
    if style.edge_width == 0 {
        return layer;
    }
    layer.edged(style.edge, f64::from(style.edge_width) / 10.0)
}
