//! Reads the places, facings and formations that the umpire types in a ruling.

use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use crate::error::{Error, Result};
use crate::geometry::{Cell, Facing, Inches, Point};
use crate::scenario::{Field, Formation};
use crate::text::lexer::spelling;

/// The points of the compass, in degrees.
const COMPASS_POINTS: [i64; 8] = [0, 45, 90, 135, 180, 225, 270, 315];

/// A square, inches as `24,18`, or a name on the map.
pub(super) fn read_point(field: &Field, text: &str) -> Result<Point> {
    let point = match Cell::parse(text.trim()) {
        Some(cell) => Some(field.grid.centre(cell)),
        None => read_coordinates(text).or_else(|| place_called(field, text)),
    };
    if let Some(point) = point
        && field.grid.bounds().contains(point)
    {
        return Ok(point);
    }
    let last = field.grid.last();
    Err(Error::new(
        format!("\"{text}\" is not a place on this table"),
        format!("Give a square from A1 to {last}, inches such as 24,18, or a name on the map."),
    ))
}

fn read_coordinates(text: &str) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    Some(Point::new(read_inches(x)?.0, read_inches(y)?.0))
}

fn read_inches(text: &str) -> Option<Inches> {
    let value: serde_json::Value = serde_json::from_str(text).ok()?;
    Inches::deserialize(value).ok()
}

/// An objective of that name, or else a terrain feature.
fn place_called(field: &Field, text: &str) -> Option<Point> {
    let wanted = spelling(text);
    let is_wanted = |name: &str| spelling(name) == wanted;
    if let Some(objective) = field
        .objectives
        .iter()
        .find(|objective| is_wanted(&objective.name))
    {
        return Some(objective.at);
    }
    let feature = field
        .terrain
        .iter()
        .find(|feature| feature.name.as_deref().is_some_and(is_wanted))?;
    Some(feature.centre())
}

/// Degrees, or a point of the compass.
pub(super) fn read_facing(text: &str) -> Result<Facing> {
    if let Ok(degrees @ 0..=360) = text.trim().parse::<i64>() {
        return Ok(Facing::from(degrees));
    }
    let as_one_word = |name: &str| spelling(name).replace(' ', "");
    let wanted = as_one_word(text);
    for facing in COMPASS_POINTS.map(Facing::from) {
        if as_one_word(facing.compass()) == wanted {
            return Ok(facing);
        }
    }
    Err(Error::new(
        format!("\"{text}\" is not a facing"),
        "Give degrees from 0 to 360, or a word such as south-east.",
    ))
}

/// A formation, by the name that a scenario file gives it.
pub(super) fn read_formation(text: &str) -> Result<Formation> {
    let name = text.to_lowercase().replace('-', " ");
    Formation::deserialize(StrDeserializer::<ValueError>::new(&name)).map_err(|_| {
        Error::new(
            format!("\"{text}\" is not a formation"),
            "Give one such as line, column, skirmish or limbered.",
        )
    })
}
