//! Writes the names of objectives and terrain on the map, and finds a place again by its label.

use super::colours::{NEAR_BLACK, SEPIA};
use super::flags::CLOTH_CENTRE;
use super::label::{Label, LabelBackground};
use super::label_placer::LabelPlacer;
use super::page_point::{PagePoint, xy};
use super::terrain::points_along;
use super::typeface::Typeface;
use super::viewport::Viewport;
use crate::geometry::{Path, Point};
use crate::scenario::{Feature, Field, Objective, Shape, Terrain};

const BACKGROUND: LabelBackground = LabelBackground {
    fill: "#f4ecd6cc",
    edge: None,
    corner_radius: 8.0,
};
/// Where a name is tried: in lines below its place, and in steps to the right of it.
const ROWS: [f64; 11] = [0.0, 1.0, -1.0, 1.5, -1.5, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0];
const COLUMNS: [f64; 7] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.3, -1.3];

/// The objective, ford or bridge whose label this is. Such a label stands beside its place, and
/// not on it.
pub fn place_labelled(field: &Field, label: &str) -> Option<Point> {
    if let Some(objective) = field
        .objectives
        .iter()
        .find(|objective| objective_text(objective) == label)
    {
        return Some(objective.at);
    }
    let feature = field
        .terrain
        .iter()
        .find(|feature| feature.name.as_deref() == Some(label))?;
    let Shape::At(point) = feature.shape else {
        return None;
    };
    Some(point)
}

fn objective_text(objective: &Objective) -> String {
    format!("{} ({})", objective.name, objective.points)
}

/// Each objective's name and worth, beside its flag or on a line to it.
pub fn name_objectives(viewport: &Viewport, field: &Field, placer: &mut LabelPlacer) {
    const CLOTH_RADIUS: f64 = 9.0;
    for objective in field
        .objectives
        .iter()
        .filter(|objective| viewport.shows(objective.at))
    {
        let label = place_label(
            viewport,
            objective_text(objective),
            Typeface::Roman,
            NEAR_BLACK,
        );
        let cloth = viewport.at(objective.at) + CLOTH_CENTRE;
        placer.place_beside(label, PagePoint::EAST, |direction| {
            cloth + direction * CLOTH_RADIUS
        });
    }
}

/// The terrain that has a name of its own, unless an objective's label gives it already.
pub fn name_terrain(viewport: &Viewport, field: &Field, placer: &mut LabelPlacer) {
    let mut named: Vec<(&str, &Feature)> = Vec::new();
    for feature in &field.terrain {
        let Some(name) = feature.name.as_deref() else {
            continue;
        };
        let mut objectives = field.objectives.iter();
        if !objectives.any(|objective| objective.name == name && viewport.shows(objective.at)) {
            named.push((name, feature));
        }
    }
    // Roads and rivers go last, as they have the most places to choose from.
    named.sort_by_key(|(_, feature)| matches!(feature.shape, Shape::Path(_)));
    for (name, feature) in named {
        let centre = feature.centre();
        let label = terrain_label(viewport, name, feature.kind);
        if let Shape::Path(path) = &feature.shape {
            let spots = spots_beside(viewport, path, centre, &label);
            placer.place(label, spots);
        } else if viewport.shows(centre) {
            // The first row would hide a bridge or a ford.
            let rows = if matches!(feature.shape, Shape::At(_)) {
                &ROWS[1..]
            } else {
                &ROWS[..]
            };
            let spots = spots_around(viewport.at(centre), rows, &label);
            placer.place(label, spots);
        }
    }
}

fn spots_around(centre: PagePoint, rows: &[f64], label: &Label) -> Vec<PagePoint> {
    let column_width = label.width / 2.0 + 14.0;
    let row_height = label.height();
    let mut spots = Vec::with_capacity(rows.len() * COLUMNS.len());
    for row in rows {
        for column in COLUMNS {
            spots.push(centre + xy(column * column_width, row * row_height));
        }
    }
    spots
}

/// Places on both sides of a path, beginning a quarter of the way along it.
fn spots_beside(viewport: &Viewport, path: &Path, centre: Point, label: &Label) -> Vec<PagePoint> {
    const SPACING: f64 = 30.0;
    const GAP: f64 = 9.0;
    let mut points = points_along(viewport, path, SPACING);
    points.retain(|(point, _)| viewport.shows(*point));
    let preferred = points
        .get(points.len() / 4)
        .map_or(centre, |(point, _)| *point);
    points.sort_by_key(|(point, _)| point.distance(preferred));
    let mut spots = Vec::with_capacity(points.len() * 2);
    for (point, direction) in points {
        let clearance = GAP
            + (direction.y * label.width / 2.0).abs()
            + (direction.x * label.height() / 2.0).abs();
        let offset = direction.right() * clearance;
        spots.push(viewport.at(point) - offset);
        spots.push(viewport.at(point) + offset);
    }
    spots
}

fn terrain_label(viewport: &Viewport, name: &str, kind: Terrain) -> Label {
    let typeface = if kind == Terrain::Village {
        Typeface::Roman
    } else {
        Typeface::Italic
    };
    let ink = match kind {
        Terrain::Village => NEAR_BLACK,
        Terrain::Stream | Terrain::River | Terrain::Ford => "#27557c",
        Terrain::Wood => "#33481f",
        _ => SEPIA,
    };
    place_label(viewport, name.to_owned(), typeface, ink)
}

fn place_label(viewport: &Viewport, text: String, typeface: Typeface, ink: &'static str) -> Label {
    let size = if viewport.has_large_lettering() {
        21.0
    } else {
        17.0
    };
    Label::new(text, typeface, size, ink).on(BACKGROUND)
}
