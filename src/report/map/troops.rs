//! Draws the units on the table, base by base, and the zones that they may deploy in.

use super::colours::INKS;
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::page_point::{PagePoint, xy};
use super::troop_layers::{BaseShade, MAX_STRAGGLERS, Posture, TroopLayers};
use super::viewport::Viewport;
use crate::geometry::{Block, INCH, Point};
use crate::model::{LastSeen, Piece, Stragglers};
use crate::report::shelter;
use crate::scenario::{Formation, PerSide, SideIndex};
use crate::view::{View, VisibleUnit};

const ZONE_FILLS: PerSide<&str> = ["#1f3f7a1c", "#a828201c"];

/// Whether a unit is on the reader's side, but under another commander.
pub fn is_allied(view: &View, unit: &VisibleUnit) -> bool {
    view.side() == Some(unit.piece.side()) && unit.command.is_none()
}

pub fn has_allies(view: &View) -> bool {
    view.units.iter().any(|unit| is_allied(view, unit))
}

/// A scattered unit is only its men, but guns stay where they were left.
pub fn has_bases(piece: &Piece) -> bool {
    piece.stands() || piece.is_unmanned()
}

/// Where a group is drawn: behind its unit if it would otherwise be hidden by it.
pub fn straggler_place(piece: &Piece, group: &Stragglers) -> Point {
    let block = piece.block();
    let is_hidden = piece.stands() && block.grown(INCH / 2).contains(group.at);
    if !is_hidden {
        return group.at;
    }
    // Groups take turns at the left, the middle and the right.
    let across = (i64::from(group.number % 3) - 1) * 2 * INCH;
    piece.pose.offset(across, -block.depth - INCH)
}

pub fn layers(viewport: &Viewport, view: &View, placer: &mut LabelPlacer) -> Vec<Layer> {
    let in_shade =
        |shade| SideIndex::BOTH.map(|side| TroopLayers::new(side, shade, viewport.pixels_per_inch));
    let mut normal = in_shade(BaseShade::Normal);
    let mut allied = in_shade(BaseShade::Allied);
    for unit in view.units.iter().filter(|unit| unit.piece.is_on_table()) {
        let piece = &unit.piece;
        let side = view.settings.index_of(piece.side());
        let layers = if is_allied(view, unit) {
            &mut allied[side]
        } else {
            &mut normal[side]
        };
        draw_stragglers(viewport, piece, layers, placer);
        if has_bases(piece) && viewport.shows_any(piece.block().bounds) {
            draw_bases(viewport, view, piece, layers, placer);
            if !piece.is_unmanned() {
                draw_front(viewport, piece, layers, placer);
            }
        }
    }
    for LastSeen { piece, .. } in &view.last_seen {
        normal[view.settings.index_of(piece.side())].last_seen(viewport.corners(&piece.block()));
    }
    let mut layers = Vec::new();
    for (normal, allied) in normal.into_iter().zip(allied) {
        layers.extend(normal.into_layers());
        layers.extend(allied.into_layers());
    }
    layers
}

fn draw_stragglers(
    viewport: &Viewport,
    piece: &Piece,
    layers: &mut TroopLayers,
    placer: &mut LabelPlacer,
) {
    const HALF_SIZE_OF_ONE: PagePoint = xy(6.5, 4.5);
    for group in piece
        .stragglers
        .iter()
        .filter(|group| viewport.shows(group.at))
    {
        let centre = viewport.at(straggler_place(piece, group));
        let posture = if group.mood.is_down() {
            Posture::Prone
        } else {
            Posture::Standing
        };
        layers.stragglers(centre, group.figures, posture);
        let spread = f64::from(group.figures.min(MAX_STRAGGLERS)).sqrt();
        placer.reserve(centre, HALF_SIZE_OF_ONE * spread);
    }
}

fn draw_bases(
    viewport: &Viewport,
    view: &View,
    piece: &Piece,
    layers: &mut TroopLayers,
    placer: &mut LabelPlacer,
) {
    if piece.formation.is_open() && piece.bases() > 1 {
        layers.open_order(viewport.corners(&piece.block()));
    }
    let shelters = shelter::of_bases(view, piece);
    let posture = if piece.prone {
        Posture::Prone
    } else {
        Posture::Standing
    };
    let solid_bases = if piece.is_unmanned() {
        piece.bases()
    } else {
        piece.spec.base.needed_for(piece.present)
    };
    for (index, front) in piece.fronts().enumerate() {
        let base = Block::new(front, piece.spec.base.width, piece.spec.base.depth);
        let corners = viewport.corners(&base);
        if shelters.get(index).is_some_and(Option::is_some) {
            layers.cover(corners);
        }
        if index < solid_bases as usize {
            layers.base(corners, piece.kind(), posture);
        } else {
            layers.empty_base(corners);
        }
        let size = base.bounds.max - base.bounds.min;
        let half_size = xy(viewport.pixels(size.x), viewport.pixels(size.y)) * 0.5;
        placer.reserve(viewport.at(base.centre()), half_size);
    }
}

fn draw_front(
    viewport: &Viewport,
    piece: &Piece,
    layers: &mut TroopLayers,
    placer: &mut LabelPlacer,
) {
    let [left, right, ..] = viewport.corners(&piece.block());
    let size = (viewport.pixels_per_inch * 0.6).clamp(3.0, 10.0);
    if piece.formation.is_open() || piece.formation == Formation::Limbered {
        // Such a unit has no solid front, so the edge is cut down until only its point shows.
        let inset = (right - left) * 0.5 - (right - left).normalised();
        layers.front(left + inset, right - inset, size);
    } else {
        layers.front(left, right, size);
    }
    let point = left.midway(right) + PagePoint::heading(piece.pose.facing) * (size / 2.0);
    placer.reserve(point, xy(size, size) * 0.5);
}

/// Where each side may deploy, while it may.
pub fn deployment_zones(viewport: &Viewport, view: &View) -> Vec<Layer> {
    if !view.track.is_deploying() {
        return Vec::new();
    }
    let mut layers = Vec::new();
    for index in SideIndex::BOTH {
        let side = &view.settings.sides[index];
        let is_shown = view.side().map_or(!view.is_fogged, |own| own == side.id);
        if is_shown && let Some(zone) = side.zone {
            let mut layer = Layer::filled(ZONE_FILLS[index])
                .edged(INKS[index], 2.0)
                .dashed(10.0, 6.0);
            layer.rectangle(viewport.at(zone.min), viewport.at(zone.max));
            layers.push(layer);
        }
    }
    layers
}
