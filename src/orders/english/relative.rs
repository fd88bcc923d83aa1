//! Reads a place that is given by way of something else: "2 north of the ford", "behind the guns",
//! "on Feilding's left", "between the wood and the road".

use super::amounts::{Distance, distance};
use super::reader::{Precision, Reader, Spot, Thing};
use super::sense::{Link, Preposition, Sense, Way};
use super::spots::{Wanted, spot_of};
use super::things::{plain_thing, skip_articles, spot_of_troops};
use super::word::Word;
use crate::error::Mistake;
use crate::geometry::{Facing, Grid};
use crate::orders::syntax::Place;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Compass(Facing),
    Way(Way),
    /// As soon as it is so near.
    Within,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Relative {
    pub side: Side,
    pub distance: Option<Distance>,
    /// What it goes by.
    pub of: Spot,
    pub is_of_troops: bool,
}

impl Relative {
    pub fn spot(&self) -> Spot {
        let distance = match &self.distance {
            Some(distance) => format!("{} ", distance.words),
            None => String::new(),
        };
        let of = &self.of.words;
        let words = match self.side {
            Side::Compass(facing) => format!("{distance}{} of {of}", facing.compass()),
            Side::Way(Way::Forward) => format!("{distance}in front of {of}"),
            Side::Way(Way::Back) => format!("{distance}behind {of}"),
            Side::Way(way) => format!("{distance}{} of {of}", way.name()),
            Side::Within => format!("within {distance}of {of}"),
        };
        Spot {
            words,
            precision: Precision::Relative,
            ..self.of.clone()
        }
    }
}

pub fn relative(reader: &mut Reader) -> Option<Relative> {
    let relative = reader
        .attempt(by_side)
        .or_else(|| reader.attempt(by_flank))?;
    if !relative.is_of_troops {
        reader.context.remember(Thing::Place(relative.spot()));
    }
    Some(relative)
}

fn by_side(reader: &mut Reader) -> Option<Relative> {
    let start = reader.at;
    // "Close to 4 of the enemy".
    let says_close = reader.peek(1).is_some_and(|word| word.number.is_some())
        && reader.eat(Sense::Preposition(Preposition::Beside));
    let says_within = says_close || reader.eat(Sense::Preposition(Preposition::Within));
    let distance = distance(reader);
    reader.skip(&[Sense::Filler]);
    let of = Sense::Preposition(Preposition::Of);
    let is_after_to = start > 0 && reader.words[start - 1].is(Sense::Preposition(Preposition::To));
    let is_short = reader.eat(Sense::Preposition(Preposition::ShortOf));
    let side = if distance.is_some()
        && (is_short
            || (says_within || is_after_to)
                && reader.eat_any(&[of, Sense::Preposition(Preposition::From)]))
    {
        Side::Within
    } else if is_short {
        Side::Way(Way::Back)
    } else if let Some(way) = reader.take(way_of_preposition) {
        Side::Way(way)
    } else {
        reader.attempt(|reader| {
            reader
                .eat(Sense::Preposition(Preposition::To))
                .then_some(())?;
            reader.eat(Sense::Article).then_some(())
        });
        let degrees = reader.take(Word::compass)?;
        reader
            .eat(of)
            .then_some(Side::Compass(Facing::from(degrees)))?
    };
    if says_within && side != Side::Within {
        return None;
    }
    let (of, is_of_troops) = landmark(reader)?;
    let mut relative = Relative {
        side,
        distance,
        of,
        is_of_troops,
    };
    if side == Side::Way(Way::Back) && !is_short && is_held_by_enemy(reader, &relative) {
        let forward = reader.roster.forward;
        let cause = format!(
            "the enemy is at {}, so \"behind\" could be either side of it",
            relative.of.words
        );
        let mistake = Mistake::new(
            reader.span_from(start),
            cause,
            "Give a point of the compass.",
        );
        relative.side =
            Side::Compass(reader.choose_from(mistake, vec![forward, forward.reversed()]));
    }
    Some(relative)
}

fn way_of_preposition(word: &Word) -> Option<Way> {
    match word.preposition()? {
        Preposition::InFrontOf => Some(Way::Forward),
        Preposition::Behind => Some(Way::Back),
        Preposition::LeftOf => Some(Way::Left),
        Preposition::RightOf => Some(Way::Right),
        _ => None,
    }
}

fn is_held_by_enemy(reader: &Reader, relative: &Relative) -> bool {
    let roster = reader.roster;
    let mut enemies = roster
        .units
        .iter()
        .filter(|unit| unit.is_enemy() && unit.is_on_table);
    relative.of.is_area(roster)
        && enemies.any(|unit| relative.of.distance_to(unit.pose.at, roster) == 0)
}

/// "Feilding's left", "its right flank", "the vanguard's rear".
fn by_flank(reader: &mut Reader) -> Option<Relative> {
    let is_pronoun = |word: &Word| {
        matches!(
            reader.typed(&word.span).to_lowercase().as_str(),
            "its" | "their" | "his"
        )
    };
    let friend = reader
        .context
        .things
        .iter()
        .rev()
        .find_map(|thing| match thing {
            Thing::Troops(troops) => Some(troops.clone()),
            Thing::Place(_) => None,
        });
    let start = reader.at;
    let (of, is_of_troops) = if reader.peek(0).is_some_and(is_pronoun) {
        reader.at += 1;
        (
            spot_of_troops(reader, &friend?, &reader.span_from(start))?,
            true,
        )
    } else {
        skip_articles(reader);
        let word = reader.peek(0)?;
        let is_owner =
            word.is_possessive || reader.peek(2).is_some_and(|word| word.is(Sense::Flank));
        word.troops
            .as_ref()
            .filter(|troops| is_owner && troops.is_named)?;
        landmark(reader)?
    };
    let way = reader.take(|word| {
        let sides = [Way::Left, Way::Right];
        let side = sides.into_iter().find(|way| word.is(Sense::Way(*way)));
        side.or((word.is(Sense::Near) && word.troops.is_none()).then_some(Way::Back))
    })?;
    reader.eat_any(&[Sense::Flank, Sense::Edge]);
    Some(Relative {
        side: Side::Way(way),
        distance: None,
        of,
        is_of_troops,
    })
}

/// A place, or troops as a place, and whether it is troops.
fn landmark(reader: &mut Reader) -> Option<(Spot, bool)> {
    let start = reader.at;
    match plain_thing(reader, Wanted::Place)? {
        Thing::Place(spot) => (spot.precision != Precision::Relative).then_some((spot, false)),
        Thing::Troops(troops) => Some((
            spot_of_troops(reader, &troops, &reader.span_from(start))?,
            true,
        )),
    }
}

/// What follows "between": the point half way.
pub fn between(reader: &mut Reader) -> Option<Spot> {
    reader.attempt(|reader| {
        let (one, _) = landmark(reader)?;
        reader.eat(Sense::Link(Link::And)).then_some(())?;
        let (other, _) = landmark(reader)?;
        let roster = reader.roster;
        let nearest = |spot: &Spot, to: &Spot| match spot.feature {
            Some(number) => roster.field.terrain[number].nearest(to.at),
            None => spot.at,
        };
        // "The enemy" is nowhere in particular.
        if one.words.starts_with("enemy") || other.words.starts_with("enemy") {
            return None;
        }
        let midway = nearest(&one, &other).midway(nearest(&other, &one));
        let grid: &Grid = &roster.field.grid;
        let place = if grid.is_board() {
            Place::Cell(grid.nearest_cell(midway))
        } else {
            Place::Point(grid.set_down(midway))
        };
        Some(spot_of(&place, roster))
    })
}
