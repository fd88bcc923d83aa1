//! Draws the terrain. Sizes are in pixels, so trees and houses are alike at every scale.

use super::colours::SEPIA;
use super::jitter::jitter;
use super::layer::Layer;
use super::page_point::{PagePoint, xy};
use super::viewport::Viewport;
use crate::geometry::{INCH, Outline, Path, Point};
use crate::scenario::{Field, Shape, Terrain};

const WATER_EDGE: &str = "#3f6f96";
const ROAD_SURFACE: &str = "#f0dfb4";
const MASONRY: &str = "#8a7660";

/// From the bottom up.
pub fn layers(viewport: &Viewport, field: &Field) -> Vec<Layer> {
    let stream_width = (viewport.pixels_per_inch / 4.0).clamp(2.0, 5.0);
    let river_width = viewport.pixels_per_inch.clamp(6.0, 22.0);
    let mut layers = Vec::new();
    layers.extend(hills(viewport, field));
    layers.extend(woods(viewport, field));
    layers.extend(water(viewport, field, Terrain::Stream, stream_width));
    layers.extend(water(viewport, field, Terrain::River, river_width));
    layers.extend(roads(viewport, field));
    layers.extend(villages(viewport, field));
    layers.push(hedges(viewport, field));
    layers.push(trenches(viewport, field));
    layers.extend(walls(viewport, field));
    layers.extend(crossings(viewport, field));
    layers
}

/// Adds every area of one kind to `layer`.
fn areas(viewport: &Viewport, field: &Field, kind: Terrain, mut layer: Layer) -> Layer {
    for (_, area) in field.areas(|other| other == kind) {
        if viewport.shows_any(area.edge().bounds()) {
            layer.polygon(viewport.along(area.corners()));
        }
    }
    layer
}

/// Adds every line of one kind to `layer`.
fn lines(viewport: &Viewport, field: &Field, kind: Terrain, mut layer: Layer) -> Layer {
    for (_, path) in field.lines(|other| other == kind) {
        if viewport.shows_any(path.bounds()) {
            layer.line(viewport.along(path.points()));
        }
    }
    layer
}

/// Points about `gap` pixels apart along a path, each with the path's direction there.
pub fn points_along(viewport: &Viewport, path: &Path, gap: f64) -> Vec<(Point, PagePoint)> {
    let mut points = Vec::new();
    for leg in path.legs().filter(|leg| viewport.shows_any(leg.bounds())) {
        let direction = (viewport.at(leg.to) - viewport.at(leg.from)).normalised();
        let samples = leg.samples(viewport.length(gap)).skip(1);
        points.extend(samples.map(|point| (point, direction)));
    }
    points
}

/// How symbols are spread over an area, in pixels.
struct SymbolSpacing {
    gap: f64,
    /// How far they keep from its edge.
    inset: f64,
    /// Whether every other row is shifted by half a gap.
    is_staggered: bool,
}

fn points_within(viewport: &Viewport, area: &Outline, spacing: &SymbolSpacing) -> Vec<Point> {
    let bounds = area.edge().bounds();
    let gap = viewport.length(spacing.gap);
    let inset = viewport.length(spacing.inset);
    let shown = viewport.padded_window();
    let mut points = Vec::new();
    for (row, y) in (bounds.min.y + inset + 1..bounds.max.y)
        .step_by(gap as usize)
        .enumerate()
    {
        if !(shown.min.y..=shown.max.y).contains(&y) {
            continue;
        }
        let shift = if spacing.is_staggered && row % 2 == 1 {
            gap / 2
        } else {
            0
        };
        for x in (bounds.min.x + inset + 1 + shift..bounds.max.x).step_by(gap as usize) {
            let point = Point::new(x, y);
            if shown.contains(point) && area.contains(point) && !area.edge().is_within(inset, point)
            {
                points.push(point);
            }
        }
    }
    points
}

/// Hachures run down the slope in two rings, heaviest at the crest.
fn hills(viewport: &Viewport, field: &Field) -> [Layer; 3] {
    const OUTER_SPACING: f64 = 5.5;
    const RING_GAP: f64 = 1.5;
    /// Leaning toward the summit rounds the corners off.
    const LEAN: f64 = 0.8;
    let mut rings = [
        Layer::stroked("#b09868", 0.9),
        Layer::stroked("#94794a", 1.0),
    ];
    for (_, hill) in field.areas(|kind| kind == Terrain::Hill) {
        let bounds = hill.edge().bounds();
        let size = bounds.max - bounds.min;
        let summit = viewport.at(hill.centre());
        let length = (viewport.pixels(size.x.min(size.y)) / 9.0).clamp(4.0, 15.0);
        for (ring, layer) in rings.iter_mut().enumerate() {
            let spacing = OUTER_SPACING - ring as f64;
            let inset = ring as f64 * (length + RING_GAP);
            for (point, direction) in points_along(viewport, hill.edge(), spacing) {
                let edge = viewport.at(point);
                let uphill = (direction.right() + (summit - edge).normalised() * LEAN).normalised();
                let foot = edge + uphill * (inset + jitter(point, 1));
                layer.line([foot, foot + uphill * (length + jitter(point, 2) * 1.5)]);
            }
        }
    }
    let [outer, inner] = rings;
    [
        areas(viewport, field, Terrain::Hill, Layer::filled("#e9dab2")),
        outer,
        inner,
    ]
}

fn woods(viewport: &Viewport, field: &Field) -> [Layer; 3] {
    const TREES: SymbolSpacing = SymbolSpacing {
        gap: 17.0,
        inset: 6.0,
        is_staggered: true,
    };
    const TREE_RADIUS: f64 = 5.2;
    const SHADOW_OFFSET: PagePoint = xy(0.7, 0.9);
    let mut shadows = Layer::filled("#6f8452");
    let mut crowns = Layer::filled("#b7c794");
    for (_, wood) in field.areas(|kind| kind == Terrain::Wood) {
        for point in points_within(viewport, wood, &TREES) {
            let centre = viewport.at(point) + xy(jitter(point, 1), jitter(point, 2)) * 3.0;
            let radius = TREE_RADIUS + jitter(point, 3);
            shadows.disc(centre + SHADOW_OFFSET, radius + 1.0);
            crowns.disc(centre, radius);
        }
    }
    let floor = Layer::filled("#d3dcb0").edged("#7d9160", 1.0);
    [
        areas(viewport, field, Terrain::Wood, floor),
        shadows,
        crowns,
    ]
}

fn villages(viewport: &Viewport, field: &Field) -> [Layer; 2] {
    const PLOTS: SymbolSpacing = SymbolSpacing {
        gap: 18.0,
        inset: 9.0,
        is_staggered: false,
    };
    const SETBACK_FROM_ROAD: f64 = 8.0;
    /// This leaves one plot in eight empty.
    const BUILT_BELOW: f64 = 0.75;
    let clearance = viewport.length(SETBACK_FROM_ROAD + road_width(viewport) / 2.0);
    let is_street = |point: Point| {
        field
            .lines(|kind| kind == Terrain::Road)
            .any(|(_, road)| road.is_within(clearance, point))
    };
    let mut houses = Layer::filled(MASONRY);
    for (_, village) in field.areas(|kind| kind == Terrain::Village) {
        for plot in points_within(viewport, village, &PLOTS) {
            if !is_street(plot) && jitter(plot, 4) < BUILT_BELOW {
                draw_house(&mut houses, viewport, plot);
            }
        }
    }
    let yards = Layer::filled("#c9a98033").edged(MASONRY, 1.2);
    [areas(viewport, field, Terrain::Village, yards), houses]
}

fn draw_house(houses: &mut Layer, viewport: &Viewport, plot: Point) {
    const HALF_LENGTH: f64 = 6.0;
    const HALF_WIDTH: f64 = 3.6;
    let skew = jitter(plot, 2) * 0.15;
    let ridge = if jitter(plot, 1) > 0.0 {
        xy(1.0, skew)
    } else {
        xy(skew, 1.0)
    };
    let centre = viewport.at(plot) + xy(jitter(plot, 5), jitter(plot, 6)) * 1.5;
    houses.bar(
        centre,
        ridge * (HALF_LENGTH + jitter(plot, 3) * 1.3),
        HALF_WIDTH,
    );
}

fn water(viewport: &Viewport, field: &Field, kind: Terrain, width: f64) -> [Layer; 2] {
    let banks = lines(
        viewport,
        field,
        kind,
        Layer::stroked(WATER_EDGE, width + 2.2).round(),
    );
    let surface = banks.restyled(Layer::stroked("#b4d0de", width).round());
    [banks, surface]
}

fn road_width(viewport: &Viewport) -> f64 {
    viewport.pixels(INCH).clamp(3.0, 14.0)
}

fn roads(viewport: &Viewport, field: &Field) -> [Layer; 2] {
    let width = road_width(viewport);
    let verges = lines(
        viewport,
        field,
        Terrain::Road,
        Layer::stroked("#8a7350", width + 2.0).round(),
    );
    let surface = verges.restyled(Layer::stroked(ROAD_SURFACE, width).round());
    [verges, surface]
}

fn hedges(viewport: &Viewport, field: &Field) -> Layer {
    const BUSH_SPACING: f64 = 6.0;
    const BUSH_RADIUS: f64 = 3.0;
    let mut bushes = Layer::filled("#5f7a45");
    for (_, hedge) in field.lines(|kind| kind == Terrain::Hedge) {
        for (point, direction) in points_along(viewport, hedge, BUSH_SPACING) {
            let centre = viewport.at(point) + direction.right() * jitter(point, 1);
            bushes.disc(centre, BUSH_RADIUS + jitter(point, 2) * 0.8);
        }
    }
    bushes
}

fn trenches(viewport: &Viewport, field: &Field) -> Layer {
    const BEND_SPACING: f64 = 7.0;
    const SWING: f64 = 3.0;
    let mut zigzags = Layer::stroked("#6b4a2a", 2.2);
    for (_, trench) in field.lines(|kind| kind == Terrain::Trench) {
        let swings = [SWING, -SWING].into_iter().cycle();
        let bends = points_along(viewport, trench, BEND_SPACING)
            .into_iter()
            .zip(swings);
        zigzags.line(
            bends.map(|((point, direction), swing)| viewport.at(point) + direction.right() * swing),
        );
    }
    zigzags
}

fn walls(viewport: &Viewport, field: &Field) -> [Layer; 2] {
    let outlines = lines(viewport, field, Terrain::Wall, Layer::stroked(SEPIA, 5.5));
    let stones = outlines.restyled(Layer::stroked("#d8cdb4", 3.0).dashed(7.0, 1.5));
    [outlines, stones]
}

/// Bridges and fords, each on the nearest stretch of water.
fn crossings(viewport: &Viewport, field: &Field) -> [Layer; 3] {
    let mut decks = Layer::filled(ROAD_SURFACE);
    let mut parapets = Layer::stroked(SEPIA, 2.4);
    let mut ripples = Layer::stroked(WATER_EDGE, 2.0).dashed(3.0, 2.5);
    let size = viewport.pixels_per_inch.clamp(7.0, 18.0);
    for feature in &field.terrain {
        let Shape::At(at) = feature.shape else {
            continue;
        };
        let legs = field
            .lines(Terrain::is_water)
            .map(|(_, water)| water.nearest_leg(at).1);
        let Some(leg) = legs.min_by_key(|leg| leg.nearest(at).distance(at)) else {
            continue;
        };
        let centre = viewport.at(leg.nearest(at));
        let flow = PagePoint::heading(leg.bearing());
        if feature.kind == Terrain::Bridge {
            draw_bridge(&mut decks, &mut parapets, centre, flow, size);
        } else {
            draw_ford(&mut ripples, centre, flow, size);
        }
    }
    [decks, parapets, ripples]
}

fn draw_bridge(
    decks: &mut Layer,
    parapets: &mut Layer,
    centre: PagePoint,
    flow: PagePoint,
    size: f64,
) {
    // How far the parapets' ends splay out and run on, as shares of the deck.
    const SPLAY: f64 = 1.6;
    const OVERRUN: f64 = 1.35;
    let to_bank = flow.right() * size;
    let half_width = size * 0.6;
    decks.bar(centre, to_bank, half_width);
    for to_side in [flow * half_width, flow * -half_width] {
        parapets.line([
            centre + to_side * SPLAY - to_bank * OVERRUN,
            centre + to_side - to_bank,
            centre + to_side + to_bank,
            centre + to_side * SPLAY + to_bank * OVERRUN,
        ]);
    }
}

fn draw_ford(ripples: &mut Layer, centre: PagePoint, flow: PagePoint, size: f64) {
    for offset in [-3.5, 0.0, 3.5] {
        let middle = centre + flow.right() * offset;
        ripples.line([middle - flow * size, middle + flow * size]);
    }
}
