//! Reads a place: a point, a cell, something on the map, some troops, or a spot beside or near
//! one of those.

use super::coordinates::{TOKENS_IN_CELL, cell, compass, point};
use super::cursor::{Cursor, Found};
use super::distance::distance;
use super::group_name::{match_groups, mentioned_group};
use super::troops::troops;
use super::unit_name::{ambiguous_name, match_any_units, one_unit, skip_articles};
use super::vocabulary::{KINDS, SIDES, TERRAINS};
use crate::error::Mistake;
use crate::geometry::{Inches, Length};
use crate::orders::names::{Exactness, NameMatch};
use crate::orders::syntax::{Direction, Place, Target};
use crate::scenario::{Shape, Terrain};

/// Any place, including "within 3 of D4" and "north of the ford".
pub fn place(cursor: &mut Cursor) -> Found<Place> {
    if cursor.eat("within") {
        return near(cursor).map(Some);
    }
    if let Some(place) = cursor.attempt(beside)? {
        return Ok(Some(place));
    }
    plain_place(cursor)
}

/// A place that is not given by way of another.
pub fn plain_place(cursor: &mut Cursor) -> Found<Place> {
    cursor.attempt(|cursor| {
        skip_articles(cursor);
        if cursor.eat(
            "edge of|top of|crest of|centre of|center of|middle of|square|grid|grid square|hex",
        ) {
            skip_articles(cursor);
        }
        plain_place_after_articles(cursor)
    })
}

pub fn required_place(cursor: &mut Cursor) -> Result<Place, Mistake> {
    place(cursor)?.ok_or_else(|| expected_place(cursor))
}

pub fn required_plain_place(cursor: &mut Cursor) -> Result<Place, Mistake> {
    plain_place(cursor)?.ok_or_else(|| expected_place(cursor))
}

/// Whether a place starts here, even one with a mistake in it. Consumes nothing.
pub fn sees_start_of_place(cursor: &mut Cursor) -> bool {
    !matches!(cursor.look_ahead(place), Ok(None))
}

/// Whether a place such as "behind the wall" stands here. Consumes nothing.
pub fn sees_place_beside(cursor: &mut Cursor) -> bool {
    matches!(cursor.look_ahead(place), Ok(Some(Place::Beside(..))))
}

fn expected_place(cursor: &mut Cursor) -> Mistake {
    skip_articles(cursor);
    let roster = cursor.roster;
    let remedy = match roster.suggest_unit_or_place(cursor.word()) {
        Some(meant) => format!("Did you mean {meant}?"),
        None => format!(
            "Use a name from the map, or {}.",
            roster.field.grid.example_places()
        ),
    };
    cursor.expected("a place or unit that you know of", remedy)
}

/// What follows "within": "3 of D4".
fn near(cursor: &mut Cursor) -> Result<Place, Mistake> {
    let Some(distance) = distance(cursor)? else {
        let example = cursor.roster.field.grid.middle();
        let remedy = format!("Write, say, within 3 of {example}.");
        return Err(cursor.expected("a distance", remedy));
    };
    cursor.eat("of|from");
    let place = required_plain_place(cursor)?;
    Ok(Place::Near(distance, Box::new(place)))
}

/// "North of the ford", "3 behind fus1", "the east edge of the wood".
fn beside(cursor: &mut Cursor) -> Found<Place> {
    if cursor.look_ahead(point).is_some() {
        return Ok(None);
    }
    cursor.eat("just");
    let distance = distance(cursor)?;
    if let Some(degrees) = cursor.pick(SIDES) {
        return on_side_of(cursor, Direction::Relative(degrees), distance);
    }
    if let Some(edge) = cursor.attempt(its_edge)? {
        return Ok(Some(edge));
    }
    let Some(facing) = compass(cursor) else {
        return Ok(None);
    };
    if distance.is_none() && cursor.eat("edge of|side of") {
        return on_side_of(cursor, Direction::Compass(facing), Some(Place::EDGE));
    }
    if cursor.eat("of") {
        return on_side_of(cursor, Direction::Compass(facing), distance);
    }
    Ok(None)
}

/// "Its southern edge", of the place that was last named.
fn its_edge(cursor: &mut Cursor) -> Found<Place> {
    if cursor.eat("its")
        && let Some(facing) = compass(cursor)
        && cursor.eat("edge|side")
        && let Some(place) = cursor.antecedents.place.clone()
    {
        let side = Box::new(Direction::Compass(facing));
        return Ok(Some(Place::Beside(
            side,
            Some(Place::EDGE),
            Box::new(place),
        )));
    }
    Ok(None)
}

fn on_side_of(cursor: &mut Cursor, side: Direction, distance: Option<Length>) -> Found<Place> {
    let place = required_plain_place(cursor)?;
    Ok(Some(Place::Beside(
        Box::new(side),
        distance,
        Box::new(place),
    )))
}

fn plain_place_after_articles(cursor: &mut Cursor) -> Found<Place> {
    let start = cursor.at;
    let grid = &cursor.roster.field.grid;
    if let Some(point) = point(cursor) {
        if !grid.bounds().contains(point) {
            return Err(off_the_table(cursor, start));
        }
        return Ok(Some(Place::Point(point)));
    }

    let places = cursor.roster.place_names.find(cursor.remaining(), |_| true);
    let place_fit = places.as_ref().map(|places| places.fit);
    let unit_fit = match_any_units(cursor).map(|units| units.fit);
    let is_long_name = place_fit
        .max(unit_fit)
        .is_some_and(|fit| fit.tokens > TOKENS_IN_CELL);
    if !is_long_name && let Some(cell) = cell(cursor) {
        if !grid.has(cell) {
            return Err(off_the_table(cursor, start));
        }
        return Ok(Some(Place::Cell(cell)));
    }

    if match_groups(cursor).is_some_and(|groups| Some(groups.fit) > place_fit) {
        return Ok(mentioned_group(cursor)?.map(Place::Group));
    }
    if let Some(places) = places
        && place_fit >= unit_fit
    {
        return named_place(cursor, &places).map(Some);
    }
    let longer_than_unit_name = unit_fit.map_or(1, |fit| fit.tokens + 1);
    if let Some(feature) = feature_by_kind(cursor, longer_than_unit_name)? {
        return Ok(Some(feature));
    }
    Ok(troops_as_place(cursor)?.map(Place::Troops))
}

fn off_the_table(cursor: &Cursor, start: usize) -> Mistake {
    let grid = &cursor.roster.field.grid;
    let cause = format!("{} is off the table", cursor.typed_from(start));
    let remedy = format!(
        "The table runs from A1 to {}, or 0,0 to {},{}.",
        grid.last(),
        Inches(grid.width),
        Inches(grid.depth)
    );
    cursor.mistake_from(start, cause, remedy)
}

/// Consumes a name that was matched here. It must fit just one place.
fn named_place(cursor: &mut Cursor, found: &NameMatch<usize>) -> Result<Place, Mistake> {
    // "The wood" is ambiguous if there are several, even if only one has "Wood" in its name.
    if found.fit.exactness == Exactness::Part
        && let Some(feature) = feature_by_kind(cursor, found.fit.tokens)?
    {
        return Ok(feature);
    }
    let start = cursor.at;
    cursor.at += found.fit.tokens;
    let places = &cursor.roster.places;
    if let [only] = found.candidates[..] {
        return Ok(places[only].place.clone());
    }
    let choices = found
        .candidates
        .iter()
        .map(|&number| places[number].name.clone());
    Err(ambiguous_name(cursor, start, choices))
}

/// "The wall", where the table has just one, if that takes at least `min_tokens`.
fn feature_by_kind(cursor: &mut Cursor, min_tokens: usize) -> Found<Place> {
    cursor.attempt(|cursor| {
        let start = cursor.at;
        let Some(kind) = cursor.pick(TERRAINS) else {
            return Ok(None);
        };
        if cursor.at - start < min_tokens {
            return Ok(None);
        }
        let field = &cursor.roster.field;
        let features: Vec<_> = field
            .terrain
            .iter()
            .enumerate()
            .filter(|(_, feature)| feature.kind == kind)
            .collect();
        match features[..] {
            [] => Ok(None),
            [(number, _)] => Ok(Some(Place::Feature(number))),
            _ => {
                let choices = features.iter().map(|(_, feature)| match &feature.name {
                    Some(name) => name.clone(),
                    None => field.grid.cell(feature.centre()).to_string(),
                });
                Err(ambiguous_name(cursor, start, choices))
            }
        }
    })
}

/// As a place, a unit of either side must be named exactly: "guns" may well be one's own.
fn troops_as_place(cursor: &mut Cursor) -> Found<Target> {
    let is_kind = cursor.sees_any(KINDS);
    if let Some(units) = match_any_units(cursor)
        && (units.fit.exactness != Exactness::Part || units.fit.tokens > 1 || !is_kind)
    {
        return Ok(Some(Target::Unit(one_unit(cursor, &units)?.id)));
    }
    if is_kind {
        return Err(cursor.mistake("whose?", "Name the unit, or say \"enemy\" before its kind."));
    }
    troops(cursor)
}

/// A stream, a wall or the like, by its number among the terrain. A ford or bridge stands for its water.
pub fn required_line(cursor: &mut Cursor) -> Result<usize, Mistake> {
    let start = cursor.at;
    let field = &cursor.roster.field;
    if let Place::Feature(number) = required_plain_place(cursor)? {
        match field.terrain[number].shape {
            Shape::Path(_) => return Ok(number),
            Shape::At(at)
                if let Some((water, _)) = field
                    .lines(Terrain::is_water)
                    .min_by_key(|(_, water)| water.nearest(at).distance(at)) =>
            {
                return Ok(water);
            }
            Shape::At(_) | Shape::Outline(_) => {}
        }
    }
    let remedy = "Name a stream, river, road, wall, hedge or trench.";
    Err(cursor.mistake_from(start, "that is not a line to be crossed", remedy))
}

/// A wood, a village or a hill, by its number among the terrain.
pub fn area(cursor: &mut Cursor) -> Found<usize> {
    cursor.attempt(|cursor| match plain_place(cursor)? {
        Some(Place::Feature(number))
            if matches!(cursor.roster.field.terrain[number].shape, Shape::Outline(_)) =>
        {
            Ok(Some(number))
        }
        _ => Ok(None),
    })
}
