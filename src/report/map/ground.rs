//! Terrain, objectives and their names.

use super::labels::{Face, Label, Labels, Plate};
use super::svg::{Dot, Frame, Layer, dot, jitter};
use super::{INKS, PAPER, SEPIA};
use crate::geometry::{INCH, Length, Outline, Path, Point};
use crate::scenario::{Field, Shape, Terrain};
use crate::view::View;

const WATER: &str = "#3f6f96";

pub fn layers(frame: &Frame, field: &Field) -> Vec<Layer> {
    [hills, woods, waters, roads, villages, barriers, crossings]
        .into_iter()
        .flat_map(|draw| draw(frame, field))
        .collect()
}

fn wash(frame: &Frame, field: &Field, kind: Terrain, mut layer: Layer) -> Layer {
    field
        .areas(|other| other == kind)
        .filter(|(_, area)| frame.shows_any(area.edge().bounds()))
        .for_each(|(_, area)| layer.shape(frame.along(area.corners())));
    layer
}

fn trace(frame: &Frame, field: &Field, kind: Terrain, mut layer: Layer) -> Layer {
    field
        .lines(|other| other == kind)
        .filter(|(_, path)| frame.shows_any(path.bounds()))
        .for_each(|(_, path)| layer.line(frame.along(path.points())));
    layer
}

/// Points about `gap` apart along a path, each with the direction there.
fn paces(frame: &Frame, path: &Path, gap: f64) -> Vec<(Point, Dot)> {
    let legs = path
        .legs()
        .filter(|leg| frame.shows_any(leg.bounds()))
        .map(|leg| (leg, (frame.at(leg.to) - frame.at(leg.from)).unit()));
    legs.flat_map(|(leg, way)| leg.samples(frame.length(gap)).skip(1).map(move |point| (point, way))).collect()
}

/// Points inside an area, `gap` pixels apart and `inset` from its edge, in staggered rows if `is_staggered`.
fn scatter(frame: &Frame, area: &Outline, gap: f64, inset: f64, is_staggered: bool) -> Vec<Point> {
    let (bounds, gap, inset) = (area.edge().bounds(), frame.length(gap), frame.length(inset));
    let rows = (bounds.min.y + inset + 1..bounds.max.y).step_by(gap as usize).enumerate();
    let shown = frame.window.grown(2 * INCH);
    let rows = rows.filter(|(_, y)| (shown.min.y..=shown.max.y).contains(y));
    let start = |row: usize| bounds.min.x + inset + 1 + if is_staggered && row % 2 == 1 { gap / 2 } else { 0 };
    let points =
        rows.flat_map(|(row, y)| (start(row)..bounds.max.x).step_by(gap as usize).map(move |x| Point::new(x, y)));
    points
        .filter(|&point| shown.contains(point) && area.contains(point) && !area.edge().is_within(inset, point))
        .collect()
}

/// Hachures run down the slope in rings, heaviest at the crest.
fn hills(frame: &Frame, field: &Field) -> Vec<Layer> {
    let mut rings = [Layer::stroked("#b09868", 0.9), Layer::stroked("#94794a", 1.0)];
    for (_, hill) in field.areas(|kind| kind == Terrain::Hill) {
        let size = hill.edge().bounds().max - hill.edge().bounds().min;
        let summit = frame.at(hill.centre());
        let stroke = (frame.span(size.x.min(size.y)) / 9.0).clamp(4.0, 15.0);
        for (ring, layer) in rings.iter_mut().enumerate() {
            for (point, way) in paces(frame, hill.edge(), 5.5 - ring as f64) {
                // Leaning toward the summit rounds the corners off.
                let uphill = (way.right() + (summit - frame.at(point)).unit() * 0.8).unit();
                let foot = frame.at(point) + uphill * (ring as f64 * (stroke + 1.5) + jitter(point, 1));
                layer.line([foot, foot + uphill * (stroke + jitter(point, 2) * 1.5)]);
            }
        }
    }
    [wash(frame, field, Terrain::Hill, Layer::filled("#e9dab2"))].into_iter().chain(rings).collect()
}

fn woods(frame: &Frame, field: &Field) -> Vec<Layer> {
    let (mut shadows, mut crowns) = (Layer::filled("#6f8452"), Layer::filled("#b7c794"));
    for (_, wood) in field.areas(|kind| kind == Terrain::Wood) {
        for point in scatter(frame, wood, 17.0, 6.0, true) {
            let (centre, radius) =
                (frame.at(point) + dot(jitter(point, 1), jitter(point, 2)) * 3.0, 5.2 + jitter(point, 3));
            shadows.disc(centre + dot(0.7, 0.9), radius + 1.0);
            crowns.disc(centre, radius);
        }
    }
    vec![wash(frame, field, Terrain::Wood, Layer::filled("#d3dcb0").edged("#7d9160", 1.0)), shadows, crowns]
}

fn villages(frame: &Frame, field: &Field) -> Vec<Layer> {
    let mut houses = Layer::filled("#8a7660");
    let is_street = |point: Point| {
        field
            .lines(|kind| kind == Terrain::Road)
            .any(|(_, road)| road.is_within(frame.length(8.0 + road_width(frame) / 2.0), point))
    };
    for (_, village) in field.areas(|kind| kind == Terrain::Village) {
        for point in scatter(frame, village, 18.0, 9.0, false)
            .into_iter()
            .filter(|&point| !is_street(point) && jitter(point, 4) < 0.75)
        {
            let way = if jitter(point, 1) > 0.0 {
                dot(1.0, jitter(point, 2) * 0.15)
            } else {
                dot(jitter(point, 2) * 0.15, 1.0)
            };
            houses.bar(
                frame.at(point) + dot(jitter(point, 5), jitter(point, 6)) * 1.5,
                way * (6.0 + jitter(point, 3) * 1.3),
                3.6,
            );
        }
    }
    vec![wash(frame, field, Terrain::Village, Layer::filled("#c9a98033").edged("#8a7660", 1.2)), houses]
}

fn waters(frame: &Frame, field: &Field) -> Vec<Layer> {
    let both = |(kind, width): (Terrain, f64)| {
        let banks = trace(frame, field, kind, Layer::stroked(WATER, width + 2.2).round());
        [banks.restyled(Layer::stroked("#b4d0de", width).round()), banks]
    };
    [(Terrain::River, frame.inch.clamp(6.0, 22.0)), (Terrain::Stream, (frame.inch / 4.0).clamp(2.0, 5.0))]
        .into_iter()
        .flat_map(both)
        .rev()
        .collect()
}

fn road_width(frame: &Frame) -> f64 {
    frame.span(INCH).clamp(3.0, 14.0)
}

fn roads(frame: &Frame, field: &Field) -> Vec<Layer> {
    let verges = trace(frame, field, Terrain::Road, Layer::stroked("#8a7350", road_width(frame) + 2.0).round());
    let metal = verges.restyled(Layer::stroked("#f0dfb4", road_width(frame)).round());
    vec![verges, metal]
}

fn barriers(frame: &Frame, field: &Field) -> Vec<Layer> {
    let (mut bushes, mut trenches) = (Layer::filled("#5f7a45"), Layer::stroked("#6b4a2a", 2.2));
    for (_, hedge) in field.lines(|kind| kind == Terrain::Hedge) {
        paces(frame, hedge, 6.0).into_iter().for_each(|(point, way)| {
            bushes.disc(frame.at(point) + way.right() * jitter(point, 1), 3.0 + jitter(point, 2) * 0.8)
        });
    }
    for (_, trench) in field.lines(|kind| kind == Terrain::Trench) {
        let bends = paces(frame, trench, 7.0).into_iter().zip([3.0, -3.0].into_iter().cycle());
        trenches.line(bends.map(|((point, way), side)| frame.at(point) + way.right() * side));
    }
    let walls = trace(frame, field, Terrain::Wall, Layer::stroked(SEPIA, 5.5));
    let stones = walls.restyled(Layer::stroked("#d8cdb4", 3.0).dashed(7.0, 1.5));
    vec![bushes, trenches, walls, stones]
}

fn crossings(frame: &Frame, field: &Field) -> Vec<Layer> {
    let (mut decks, mut parapets, mut shallows) =
        (Layer::filled("#f0dfb4"), Layer::stroked(SEPIA, 2.4), Layer::stroked(WATER, 2.0).dashed(3.0, 2.5));
    for feature in &field.terrain {
        let Shape::At(at) = feature.shape else { continue };
        let legs = field.lines(Terrain::is_water).map(|(_, water)| water.nearest_leg(at).1);
        let Some(leg) = legs.min_by_key(|leg| leg.nearest(at).distance(at)) else { continue };
        let (centre, flow, size) =
            (frame.at(leg.nearest(at)), Dot::heading(leg.bearing()), frame.inch.clamp(7.0, 18.0));
        if feature.kind == Terrain::Bridge {
            decks.bar(centre, flow.right() * size, size * 0.6);
            for side in [flow * (size * 0.6), flow * (size * -0.6)] {
                let over = flow.right() * size;
                parapets.line([
                    centre + side * 1.6 - over * 1.35,
                    centre + side - over,
                    centre + side + over,
                    centre + side * 1.6 + over * 1.35,
                ]);
            }
        } else {
            [-3.5, 0.0, 3.5].into_iter().for_each(|off| {
                shallows.line([-1.0, 1.0].map(|end| centre + flow.right() * off + flow * (size * end)))
            });
        }
    }
    vec![decks, parapets, shallows]
}

/// A flag on each objective, in its holder's colour.
pub fn flags(frame: &Frame, view: &View, labels: &mut Labels) -> Vec<Layer> {
    let mut poles = Layer::stroked(SEPIA, 2.0);
    let mut flags = [flag_style(Some(0)), flag_style(Some(1)), flag_style(None)];
    for (objective, holder) in
        view.field.objectives.iter().zip(&view.holders).filter(|(objective, _)| frame.shows(objective.at))
    {
        let foot = frame.at(objective.at);
        flag(&mut poles, &mut flags[holder.map_or(2, |side| view.settings.rank(side))], foot);
        labels.reserve(foot + dot(9.0, -16.0), dot(11.0, 16.0));
    }
    // A border of bare paper keeps a flag apart from the troops that it stands among.
    let border = |layer: &Layer| layer.restyled(Layer::stroked(PAPER, 6.0).round());
    let mut layers: Vec<Layer> = flags.iter().chain([&poles]).map(border).collect();
    layers.push(poles);
    layers.extend(flags);
    layers
}

pub fn flag_style(rank: Option<usize>) -> Layer {
    match rank {
        Some(0) => Layer::filled(INKS[0]).edged(INKS[0], 1.5),
        Some(_) => Layer::filled("#f0a99a").edged(INKS[1], 2.0),
        None => Layer::filled("#e0b93c").edged(SEPIA, 1.2),
    }
}

pub fn flag(poles: &mut Layer, flags: &mut Layer, foot: Dot) {
    poles.line([foot, foot + dot(0.0, -31.0)]);
    poles.disc(foot, 2.0);
    flags.shape([dot(1.0, -31.0), dot(21.0, -24.0), dot(1.0, -17.0)].map(|corner| foot + corner));
}

fn place_label(frame: &Frame, text: String, kind: Option<Terrain>) -> Label {
    let (face, ink) = match kind {
        Some(Terrain::Village) | None => (Face::Roman, "#2b2118"),
        Some(Terrain::Stream | Terrain::River | Terrain::Ford) => (Face::Italic, "#27557c"),
        Some(Terrain::Wood) => (Face::Italic, "#33481f"),
        Some(_) => (Face::Italic, SEPIA),
    };
    let size = if frame.is_dressed || frame.is_close_up { 21.0 } else { 17.0 };
    Label::new(text, face, size, ink).on(Plate { fill: "#f4ecd6cc", edge: None, rounding: 8.0 })
}

pub fn objective_label(objective: &crate::scenario::Objective) -> String {
    format!("{} ({})", objective.name, objective.points)
}

/// Each objective's name and worth, beside its flag or on a line to it.
pub fn name_objectives(frame: &Frame, field: &Field, labels: &mut Labels) {
    for objective in field.objectives.iter().filter(|objective| frame.shows(objective.at)) {
        let label = place_label(frame, objective_label(objective), None);
        let cloth = frame.at(objective.at) + dot(9.0, -22.0);
        let _ = labels.place_beside(label, dot(1.0, 0.0), |way| cloth + way * 9.0);
    }
}

/// The terrain that has a name of its own.
pub fn name(frame: &Frame, field: &Field, labels: &mut Labels) {
    let around = |centre: Dot, label: &Label| {
        let (across, down) = (label.width / 2.0 + 14.0, label.height());
        let rows = [0.0, 1.0, -1.0, 1.5, -1.5, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0].into_iter();
        rows.flat_map(move |row| {
            [0.0, 0.5, -0.5, 1.0, -1.0, 1.3, -1.3].map(|column| centre + dot(column * across, row * down))
        })
    };
    let is_flagged =
        |name: &str| field.objectives.iter().any(|objective| objective.name == name && frame.shows(objective.at));
    let features = field.terrain.iter().filter_map(|feature| Some((feature.name.as_deref()?, feature)));
    let mut named: Vec<_> = features.filter(|(name, _)| !is_flagged(name)).collect();
    named.sort_by_key(|(_, feature)| matches!(feature.shape, Shape::Path(_)));
    for (name, feature) in named {
        let centre = feature.centre();
        let label = place_label(frame, name.to_owned(), Some(feature.kind));
        let centres: Vec<Dot> = match &feature.shape {
            Shape::Path(path) => {
                let mut along = paces(frame, path, 30.0);
                along.retain(|(point, _)| frame.shows(*point));
                let liked = along.get(along.len() / 4).map_or(centre, |(point, _)| *point);
                along.sort_by_key(|(point, _)| -> Length { point.distance(liked) });
                let clear = |way: Dot| 9.0 + (way.y * label.width / 2.0).abs() + (way.x * label.height() / 2.0).abs();
                along
                    .into_iter()
                    .flat_map(|(point, way)| {
                        [-1.0, 1.0].map(|side| frame.at(point) + way.right() * (side * clear(way)))
                    })
                    .collect()
            }
            _ if !frame.shows(centre) => continue,
            Shape::At(_) => around(frame.at(centre), &label).skip(7).collect(),
            _ => around(frame.at(centre), &label).collect(),
        };
        let _ = labels.place(label, centres);
    }
}

/// Paper over whatever has been drawn past the table's edge.
pub fn mount(frame: &Frame) -> Layer {
    let (mut paper, Frame { near, far, width, height, .. }) = (Layer::filled(PAPER), *frame);
    let strips = [
        (dot(0.0, 0.0), dot(width, near.y)),
        (dot(0.0, far.y), dot(width, height)),
        (dot(0.0, 0.0), dot(near.x, height)),
        (dot(far.x, 0.0), dot(width, height)),
    ];
    strips.into_iter().for_each(|(a, b)| paper.shape([a, dot(b.x, a.y), b, dot(a.x, b.y)]));
    paper
}
