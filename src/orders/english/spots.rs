//! Settles which place on the table a name means, and where that is.

use std::ops::Range;

use super::place_names::PlaceMention;
use super::reader::{Party, Precision, Reader, Spot, Thing};
use super::sense::{Link, Sense};
use super::word::Word;
use crate::error::Mistake;
use crate::geometry::{Grid, Length, Point};
use crate::orders::roster::Roster;
use crate::orders::syntax::Place;
use crate::scenario::{Shape, Terrain};
use crate::text::listed;

/// Two things that are no farther apart than this are in the same place.
pub const SAME_PLACE: Length = 3 * Grid::CELL / 2;
const MAX_CHOICES: usize = 6;

/// What a pronoun, or a word that could be a place or troops, had best mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Place,
    Enemy,
    Friend,
}

/// The stream or river that was last named, or else the only one.
pub fn water(reader: &Reader) -> Option<Spot> {
    let field = &reader.roster.field;
    let is_water = |number: &usize| field.terrain[*number].kind.is_water();
    let named = reader
        .context
        .places()
        .filter_map(|spot| spot.feature)
        .find(is_water);
    let all: Vec<usize> = field
        .lines(Terrain::is_water)
        .map(|(number, _)| number)
        .collect();
    let only = all.first().copied().filter(|_| all.len() == 1);
    Some(spot_of(&Place::Feature(named.or(only)?), reader.roster))
}

/// Of several places that fit, the one meant is where the words round it point.
pub fn spot_for(
    reader: &mut Reader,
    mention: &PlaceMention,
    span: &Range<usize>,
    wanted: Wanted,
) -> Spot {
    let roster = reader.roster;
    let mut spots: Vec<Spot> = mention
        .candidates
        .iter()
        .map(|place| spot_of(place, roster))
        .collect();
    let typed = reader.typed(span);
    if mention.is_guess {
        let cause = format!("\"{typed:.40}\" is not a place that you know of");
        reader.doubt(
            span.clone(),
            cause,
            format!("Did you mean {}?", spots[0].words),
        );
    }
    let is_road = |spot: &Spot| spot.kind(roster) == Some(Terrain::Road);
    if spots.iter().all(is_road)
        && let Some(from) = reader.context.subject.as_ref().and_then(Party::at)
    {
        spots.sort_by_key(|spot| spot.distance_to(from, roster));
    }
    if spots.len() == 1 || spots.iter().all(is_road) {
        return spots.swap_remove(0);
    }
    let from = reader.context.subject.as_ref().and_then(Party::at);
    let is_area = spots[0].is_area(roster);
    for hint in hints(reader, is_area) {
        if let Some(position) = clearly_nearest(&spots, hint, SAME_PLACE, roster) {
            return spots.swap_remove(position);
        }
    }
    let has_enemy = |spot: &Spot| {
        let mut enemies = roster
            .units
            .iter()
            .filter(|unit| unit.is_enemy() && unit.is_on_table);
        enemies.any(|unit| spot.distance_to(unit.pose.at, roster) == 0)
    };
    if wanted == Wanted::Enemy && spots.iter().filter(|spot| has_enemy(spot)).count() == 1 {
        spots.retain(has_enemy);
        return spots.swap_remove(0);
    }
    if let Some(from) = from {
        // Troops are sent to "the wood" that they are in, and to "the ford" that is much the nearest.
        let reach = if is_area { 0 } else { Length::MAX };
        if let Some(position) =
            clearly_nearest(&spots, from, reach, roster).filter(|_| wanted != Wanted::Enemy)
        {
            return spots.swap_remove(position);
        }
        spots.sort_by_key(|spot| spot.distance_to(from, roster));
    }
    let objectives = &roster.field.objectives;
    spots.sort_by_key(|spot| {
        objectives
            .iter()
            .all(|objective| objective.name != spot.words)
    });
    spots.sort_by_key(|spot| wanted == Wanted::Enemy && !has_enemy(spot));
    spots.truncate(MAX_CHOICES);
    let remedy = format!(
        "Say which: {}.",
        listed(spots.iter().map(|spot| &spot.words), "or")
    );
    let cause = format!("\"{typed:.40}\" fits more than one");
    reader.choose_from(Mistake::new(span.clone(), cause, remedy), spots)
}

/// The position of the spot that is nearest to a point, if it is within `reach` and no other is nearly
/// as near.
pub fn clearly_nearest(spots: &[Spot], to: Point, reach: Length, roster: &Roster) -> Option<usize> {
    let mut gaps: Vec<(Length, usize)> = spots
        .iter()
        .map(|spot| spot.distance_to(to, roster))
        .zip(0..)
        .collect();
    gaps.sort_unstable();
    let [(nearest, position), (next, _), ..] = gaps[..] else {
        return None;
    };
    let is_in_it = nearest < Grid::CELL / 2 && next >= Grid::CELL / 2;
    (nearest <= reach && (is_in_it || next > 2 * nearest + Grid::CELL / 2)).then_some(position)
}

/// Where the place that is named next is, as in "the ford at B4", and then the thing named last.
pub fn hints(reader: &Reader, is_area: bool) -> Vec<Point> {
    let roster = reader.roster;
    let mut after = reader.remaining().iter().skip(1);
    let is_small = |word: &&Word| {
        word.preposition().is_some()
            || word.is_any(&[Sense::Article, Sense::Link(Link::Comma)])
            || word.measure().is_some()
    };
    let next = after.find(|word| !is_small(word));
    let mut hints = Vec::new();
    if let Some(place) = next.and_then(|word| word.place.as_ref())
        && let [only] = &place.candidates[..]
    {
        hints.push(spot_of(only, roster).at);
    }
    match reader.context.things.last() {
        Some(Thing::Place(spot)) if !spot.is_line(roster) && !is_area => hints.push(spot.at),
        Some(Thing::Troops(troops)) if troops.is_named => {
            let units = troops
                .candidates
                .iter()
                .flat_map(|candidate| roster.units_of(candidate.who));
            hints.extend(units.take(1).map(|unit| unit.pose.at));
        }
        _ => {}
    }
    hints
}

/// One of several unnamed features of a kind goes by its cell.
pub fn spot_of(place: &Place, roster: &Roster) -> Spot {
    let field = &roster.field;
    let (words, at, precision) = match *place {
        Place::Feature(number) => {
            let feature = &field.terrain[number];
            let alike = field
                .terrain
                .iter()
                .filter(|other| other.kind == feature.kind);
            let words = if feature.name.is_some() || alike.count() == 1 {
                feature.title()
            } else {
                field.grid.cell(feature.centre()).to_string()
            };
            return Spot {
                words,
                at: feature.centre(),
                feature: Some(number),
                precision: Precision::Whole,
            };
        }
        Place::Objective(number) => {
            let objective = &field.objectives[number];
            (objective.name.clone(), objective.at, Precision::Whole)
        }
        Place::Cell(cell) => (cell.to_string(), field.grid.centre(cell), Precision::Exact),
        Place::Point(point) => (point.to_string(), point, Precision::Exact),
        _ => unreachable!("a mention of a place is of something on the map"),
    };
    Spot {
        words,
        at,
        feature: None,
        precision,
    }
}

impl Spot {
    pub fn kind(&self, roster: &Roster) -> Option<Terrain> {
        self.feature.map(|number| roster.field.terrain[number].kind)
    }

    fn shape<'a>(&self, roster: &'a Roster) -> Option<&'a Shape> {
        self.feature
            .map(|number| &roster.field.terrain[number].shape)
    }

    /// Whether it is the whole of a stream, a wall or the like.
    pub fn is_line(&self, roster: &Roster) -> bool {
        self.precision == Precision::Whole && matches!(self.shape(roster), Some(Shape::Path(_)))
    }

    /// Whether it is something to be crossed: a stream, a wall, or a ford or bridge over one.
    pub fn is_barrier(&self, roster: &Roster) -> bool {
        let is_gap = matches!(self.kind(roster), Some(Terrain::Ford | Terrain::Bridge));
        is_gap || (self.is_line(roster) && self.kind(roster) != Some(Terrain::Road))
    }

    /// Whether it is given by way of a wall, a stream or the like.
    pub fn is_beside_line(&self, roster: &Roster) -> bool {
        self.words.starts_with("behind") && matches!(self.shape(roster), Some(Shape::Path(_)))
    }

    /// Whether it is the whole of a wood, a village or a hill.
    pub fn is_area(&self, roster: &Roster) -> bool {
        self.precision == Precision::Whole && matches!(self.shape(roster), Some(Shape::Outline(_)))
    }

    pub fn distance_to(&self, point: Point, roster: &Roster) -> Length {
        match self.feature {
            Some(number) => roster.field.terrain[number].nearest(point).distance(point),
            None => self.at.distance(point),
        }
    }

    /// Whether the two are one place, named in two ways.
    pub fn meets(&self, other: &Self, roster: &Roster) -> bool {
        let gap = self
            .distance_to(other.at, roster)
            .min(other.distance_to(self.at, roster));
        gap <= SAME_PLACE
    }
}
