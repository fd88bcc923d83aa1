//! Reads whatever an order can be about: some troops, a place, or a part of a place, and the pronouns
//! that stand for them.

use std::ops::Range;

use super::mention::Mention;
use super::party::{Role, can_be, farthest, likelier_role, mention_of_unit, party, party_of};
use super::reader::{Party, Precision, Reader, Spot, Thing};
use super::sense::{Action, Preposition, Sense, Way};
use super::spots::{Wanted, spot_for, spot_of, water};
use super::word::Word;
use crate::error::Mistake;
use crate::geometry::{Cell, Facing, Grid};
use crate::id::UnitId;
use crate::orders::roster::Roster;
use crate::orders::syntax::Place;
use crate::scenario::{Kind, Shape};

/// Troops or a place, with nothing relative about it.
pub fn plain_thing(reader: &mut Reader, wanted: Wanted) -> Option<Thing> {
    let thing = reader.attempt(|reader| {
        skip_articles(reader);
        if let Some(part) = reader.attempt(part_of_place) {
            return Some(Thing::Place(part));
        }
        if let Some(troops) = reader.attempt(|reader| {
            picked_troops(
                reader,
                if wanted == Wanted::Enemy {
                    Role::Enemy
                } else {
                    Role::Friend
                },
            )
        }) {
            return Some(Thing::Troops(troops));
        }
        let picked = reader.attempt(picked_place).or_else(|| reader.attempt(row));
        picked
            .map(Thing::Place)
            .or_else(|| named(reader, wanted))
            .or_else(|| pronoun(reader, wanted))
    })?;
    reader.context.remember(thing.clone());
    Some(thing)
}

/// Which way an adjective points, as "northern", "left" and "leading" do. It must follow "the".
fn way_of_adjective(reader: &mut Reader, front: Facing) -> Option<Facing> {
    reader
        .previous()
        .map_or(Some(()), |word| word.is(Sense::Article).then_some(()))?;
    let forward = reader.roster.forward;
    reader.take(|word| match (word.compass(), word.way()) {
        (Some(degrees), _) if word.text.len() > 2 => Some(Facing::from(degrees)),
        (_, Some(Way::Left)) => Some(forward.turned(-90)),
        (_, Some(Way::Right)) => Some(forward.turned(90)),
        _ if ["lead", "leading", "front", "forward"].contains(&word.text.as_str()) => Some(front),
        _ if word.text == "top" => Some(Facing::NORTH),
        _ if word.text == "bottom" => Some(Facing::SOUTH),
        _ => (word.text == "rear").then_some(front.reversed()),
    })
}

/// "The northern battery", "the leading battalion".
pub fn picked_troops(reader: &mut Reader, role: Role) -> Option<Mention> {
    let forward = reader.roster.forward;
    let way = way_of_adjective(
        reader,
        if role == Role::Enemy {
            forward.reversed()
        } else {
            forward
        },
    )?;
    let troops = reader.take(|word| {
        word.troops
            .as_ref()
            .filter(|troops| troops.is_single || troops.kind == Some(Kind::Artillery))
    })?;
    farthest(troops, role, way, reader.roster)
}

/// "The western ford", of several.
fn picked_place(reader: &mut Reader) -> Option<Spot> {
    let roster = reader.roster;
    let way = way_of_adjective(reader, roster.forward)?;
    let places = reader.take(|word| {
        word.place
            .as_ref()
            .filter(|place| place.candidates.len() > 1)
    })?;
    let spots = places.candidates.iter().map(|place| spot_of(place, roster));
    spots.max_by_key(|spot| spot.at.dot(way.step(Grid::CELL)))
}

/// "Row 5" is the cell of that row in the column where the troops stand.
fn row(reader: &mut Reader) -> Option<Spot> {
    reader.eat(Sense::Row).then_some(())?;
    let number = reader.take(|word| word.number.map(|_| &word.text))?;
    let troops = reader
        .context
        .subject
        .as_ref()
        .filter(|troops| !troops.is_several())?;
    let own = reader.roster.field.grid.cell(troops.at()?).to_string();
    let column = own.trim_end_matches(char::is_numeric);
    let cell = Cell::parse(&format!("{column}{number}"))?;
    Some(spot_of(&Place::Cell(cell), reader.roster))
}

pub fn plain_place(reader: &mut Reader) -> Option<Spot> {
    reader.attempt(|reader| match plain_thing(reader, Wanted::Place)? {
        Thing::Place(spot) => Some(spot),
        Thing::Troops(_) => None,
    })
}

/// Skips "the", and with it one adjective that means nothing here: "those confounded guns".
pub fn skip_articles(reader: &mut Reader) {
    let is_article = |word: &Word| word.is(Sense::Article) && !word.is_thing();
    let is_followed = |reader: &Reader| reader.peek(1).is_some_and(|next| next.link().is_none());
    let mut has_article = false;
    while reader.peek(0).is_some_and(is_article) && is_followed(reader) {
        reader.at += 1;
        has_article = true;
    }
    let is_adjective = |word: &Word| {
        let is_only_alias = !word.is_thing()
            && word.number.is_none()
            && word.ordinal.is_none()
            && word.load.is_none()
            && word
                .senses
                .iter()
                .all(|sense| matches!(sense, Sense::Name(_)));
        is_only_alias || word.is(Sense::Title) && !word.is_thing() && !word.is(Sense::Near)
    };
    let is_sure = |word: &Word| {
        word.place.is_some()
            || word.troops.as_ref().is_some_and(|troops| {
                troops.is_named || troops.candidates.len() == 1 && troops.is_single
            })
    };
    if has_article
        && reader.peek(0).is_some_and(is_adjective)
        && reader.peek(1).is_some_and(is_sure)
    {
        let is_capitalised = reader
            .typed(&reader.span_from(reader.at))
            .starts_with(char::is_uppercase);
        reader.at += usize::from(!is_capitalised);
    }
}

fn named(reader: &mut Reader, wanted: Wanted) -> Option<Thing> {
    let word = reader.peek(0)?;
    let thing = match (&word.place, &word.troops) {
        (Some(_), Some(troops)) if wanted != Wanted::Place && troops.is_named => {
            Thing::Troops(troops.clone())
        }
        (Some(place), _) => Thing::Place(spot_for(reader, place, &word.span, wanted)),
        (None, Some(troops)) if is_anyone(troops, reader.roster) => Thing::Troops(troops.clone()),
        // "The men on the hill".
        (None, Some(_)) if wanted == Wanted::Enemy && !word.is_verb() => {
            Thing::Troops(Mention::enemy())
        }
        _ => return None,
    };
    reader.at += 1;
    // "The ford objective".
    let is_suffix = |next: &Word| {
        next.is(Sense::Objective)
            || next.is(Sense::Heart) && !next.is_verb() && next.place.is_none()
    };
    if matches!(thing, Thing::Place(_)) && reader.peek(0).is_some_and(is_suffix) {
        reader.at += 1;
    }
    Some(thing)
}

/// "Men" and "position" are nobody by themselves.
pub fn is_anyone(mention: &Mention, roster: &Roster) -> bool {
    mention.is_named
        || mention.kind.is_some()
        || can_be(mention, Role::Friend, roster)
        || can_be(mention, Role::Enemy, roster)
}

fn pronoun(reader: &mut Reader, wanted: Wanted) -> Option<Thing> {
    let word = reader.peek(0)?;
    let roster = reader.roster;
    let is_person = word.is(Sense::They) || !reader.typed(&word.span).eq_ignore_ascii_case("it");
    let role = if wanted == Wanted::Enemy {
        Role::Enemy
    } else {
        Role::Friend
    };
    let suits = |thing: &&Thing| match thing {
        Thing::Place(_) => word.is(Sense::There) || (!is_person && wanted != Wanted::Friend),
        Thing::Troops(_) if word.is(Sense::There) => false,
        Thing::Troops(troops) => {
            (wanted == Wanted::Place && is_person)
                || likelier_role(troops, role, roster) == role && can_be(troops, role, roster)
        }
    };
    if !word.is_any(&[Sense::It, Sense::They, Sense::There]) {
        return None;
    }
    let thing = match reader.context.things.iter().rev().find(suits) {
        Some(thing) => thing.clone(),
        None if word.is(Sense::There) => return None,
        None if wanted == Wanted::Enemy && is_person => Thing::Troops(Mention::enemy()),
        None if wanted != Wanted::Enemy => Thing::Troops(mention_of(
            reader.context.earlier_subject.as_ref()?,
            roster,
        )?),
        None => return None,
    };
    reader.at += 1;
    Some(thing)
}

/// A mention of the party, if it is one unit.
pub fn mention_of(party: &Party, roster: &Roster) -> Option<Mention> {
    let [unit] = party.units[..] else {
        return None;
    };
    let number = roster.units.iter().position(|other| other.id == unit.id)?;
    Some(mention_of_unit(number))
}

/// "The southern edge of the wood", "its far side", "the north bank", "the top of the hill".
fn part_of_place(reader: &mut Reader) -> Option<Spot> {
    let forward = reader.roster.forward;
    let side_of = |word: &Word| match word.compass() {
        Some(degrees) => Some(Facing::from(degrees)),
        None if word.is(Sense::Far) => Some(forward),
        None if word.is(Sense::Near) => Some(forward.reversed()),
        None if word.is(Sense::Way(Way::Left)) => Some(forward.turned(-90)),
        None if word.is(Sense::Way(Way::Right)) => Some(forward.turned(90)),
        None => None,
    };
    let first = reader.peek(0)?;
    let side = reader.take(side_of);
    let is_foot = first.is(Sense::Near) && reader.sees(Sense::Preposition(Preposition::Of));
    let is_bank = reader.sees(Sense::Bank);
    if !reader.eat_any(&[Sense::Edge, Sense::Bank, Sense::Heart]) && !is_foot {
        return None;
    }
    let whole = if reader.eat(Sense::Preposition(Preposition::Of)) {
        plain_place(reader)?
    } else if side.is_none() && reader.peek(0).is_some_and(|word| word.place.is_some()) {
        // "Square G5". "Line the wall" has a verb.
        plain_place(reader).filter(|spot| spot.precision == Precision::Exact)?
    } else if is_bank {
        water(reader)?
    } else if side.is_some() && !first.is_thing() && reader.previous()?.is(Sense::Edge)
        || first.is(Sense::Edge) && first.place.is_none() && !first.is(Sense::Verb(Action::Face))
    {
        last_area(reader)?
    } else {
        return None;
    };
    let (Some(side), Some(feature), Precision::Whole) = (side, whole.feature, whole.precision)
    else {
        return Some(whole);
    };
    let part = match reader.roster.field.terrain[feature].shape {
        Shape::Outline(_) => "edge of",
        _ => "of",
    };
    let article = if part == "of" { "" } else { "the " };
    Some(Spot {
        words: format!("{article}{} {part} {}", side.compass(), whole.words),
        precision: Precision::Relative,
        ..whole
    })
}

/// The wood, village or hill that was last named, or else the one that the troops are in.
fn last_area(reader: &Reader) -> Option<Spot> {
    let terrain = &reader.roster.field.terrain;
    let is_area = |number: &usize| matches!(terrain[*number].shape, Shape::Outline(_));
    let named = reader
        .context
        .places()
        .filter_map(|spot| spot.feature)
        .find(is_area);
    let at = reader.context.subject.as_ref().and_then(Party::at);
    let around = (0..terrain.len())
        .filter(is_area)
        .find(|&number| at.is_some_and(|at| terrain[number].nearest(at) == at));
    Some(spot_of(&Place::Feature(named.or(around)?), reader.roster))
}

/// Troops as a place to go to, or to go by. They are of whichever side fits.
pub fn spot_of_troops(reader: &mut Reader, mention: &Mention, span: &Range<usize>) -> Option<Spot> {
    let role = likelier_role(mention, Role::Friend, reader.roster);
    let troops = party(reader, mention, role, span)?;
    let troops = one_or_group(reader, troops, span);
    Some(Spot {
        at: troops.at().unwrap_or_default(),
        words: troops.words,
        feature: None,
        precision: Precision::Whole,
    })
}

/// An order can go by a unit or a group, but not by a list of units.
pub fn one_or_group<'a>(
    reader: &mut Reader<'a>,
    troops: Party<'a>,
    span: &Range<usize>,
) -> Party<'a> {
    if troops.is_group || !troops.is_several() {
        return troops;
    }
    let roster = reader.roster;
    let is_same = |units: &[UnitId]| {
        let in_play = units.iter().filter_map(|&id| roster.unit(id));
        let fighting: Vec<_> = in_play
            .filter(|unit| unit.in_play && unit.kind == troops.units[0].kind)
            .collect();
        fighting.len() == troops.units.len()
            && troops.units.iter().all(|unit| units.contains(&unit.id))
    };
    if let Some(group) = roster
        .groups
        .known()
        .iter()
        .find(|group| is_same(&group.units))
    {
        return Party {
            words: group.handle().to_owned(),
            is_group: true,
            ..troops
        };
    }
    let mut units = troops.units;
    if let Some(from) = reader.context.subject.as_ref().and_then(Party::at) {
        units.sort_by_key(|unit| unit.pose.at.distance(from));
    }
    let cause = format!("\"{:.40}\" is several units", reader.typed(span));
    let mistake = Mistake::new(span.clone(), cause, "Name one, or a group.");
    party_of(vec![reader.choose_from(mistake, units)])
}
