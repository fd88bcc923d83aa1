//! Reads one part of a clause, wherever it stands: a thing with its preposition, an amount, a way, a
//! facing, a pace or a formation.

use super::amounts::amount;
use super::clause::Part;
use super::party::{Role, likelier_role, party};
use super::reader::{Reader, Thing};
use super::relative::{between, relative};
use super::sense::{Action, Link, Measure, Opener, Preposition, Sense, Way};
use super::spots::Wanted;
use super::things::{plain_thing, skip_articles, spot_of_troops};
use super::word::Word;
use crate::geometry::Facing;

/// `action` is the verb of the clause, if that has been read.
pub fn part(reader: &mut Reader, action: Option<Action>) -> Option<Part> {
    let wanted = match action {
        Some(action)
            if action.is_hostile() || action == Action::Face || action == Action::Begin =>
        {
            Wanted::Enemy
        }
        Some(Action::Defend) => Wanted::Place,
        Some(action) if action.is_friendly() => Wanted::Friend,
        _ => Wanted::Place,
    };
    reader
        .attempt(facing)
        .or_else(|| reader.attempt(texted_to))
        .or_else(|| relative(reader).map(Part::Relative))
        .or_else(|| reader.attempt(|reader| after_preposition(reader, wanted)))
        .or_else(|| amount(reader).map(Part::Amount))
        .or_else(|| reader.attempt(|reader| object(reader, wanted, action)))
        .or_else(|| reader.take(|word| word.load).map(Part::Load))
        .or_else(|| reader.take(single_word).map(Part::Word))
}

/// A word that is a part by itself.
fn single_word(word: &Word) -> Option<Sense> {
    if word.is(Sense::Flank) {
        return Some(Sense::Flank);
    }
    word.find(|sense| {
        let is_part = matches!(
            sense,
            Sense::Formation(_)
                | Sense::TwoLines
                | Sense::Abreast
                | Sense::Pace(_)
                | Sense::Haste
                | Sense::FullSpeed
                | Sense::ByRoad
                | Sense::KeepsFacing
                | Sense::InPlace
                | Sense::InCover
                | Sense::OutOfRange
                | Sense::InFlank
                | Sense::InRear
                | Sense::AtWill
                | Sense::UnderFire
                | Sense::Onward
                | Sense::Compass(_)
                | Sense::Way(_)
                | Sense::Flank
                | Sense::Bearing
                | Sense::ThisTurn
                | Sense::AtLeast
                | Sense::OrLess
                | Sense::Preposition(Preposition::InSupportOf)
        );
        is_part.then_some(sense)
    })
}

fn object(reader: &mut Reader, wanted: Wanted, action: Option<Action>) -> Option<Part> {
    let word = reader.peek(0)?;
    // But for a verb of going, "there" is wherever the troops have got to.
    if word.is(Sense::There)
        && !action.is_some_and(|action| action.is_move() || action.is_hostile())
    {
        reader.at += 1;
        return Some(Part::Word(Sense::InPlace));
    }
    // "Out of rifle range" has a kind, but is nobody. "Skirmishers" are a formation before they are troops.
    let starts_part_of_place = reader.peek(1).is_some_and(|next| {
        next.is_any(&[
            Sense::Edge,
            Sense::Bank,
            Sense::Preposition(Preposition::Of),
        ])
    });
    let is_named = word
        .troops
        .as_ref()
        .is_some_and(|troops| troops.candidates.iter().any(|candidate| candidate.is_exact));
    if single_word(word).is_some() && !starts_part_of_place && !is_named {
        return None;
    }
    Some(Part::Thing(None, plain_thing(reader, wanted)?))
}

/// "Guns 2 mill hill", "head 4 the wood".
fn texted_to(reader: &mut Reader) -> Option<Part> {
    let word = reader.take(Some)?;
    let is_bare = !reader.line[word.span.end..].starts_with(['"', '”', '\'']);
    matches!(reader.typed(&word.span), "2" | "4").then_some(())?;
    reader
        .peek(0)
        .filter(|next| is_bare && next.measure().is_none() && next.compass().is_none())?;
    Some(Part::Thing(
        Some(Preposition::To),
        plain_thing(reader, Wanted::Place)?,
    ))
}

fn after_preposition(reader: &mut Reader, wanted: Wanted) -> Option<Part> {
    let word = reader.take(Some)?;
    let is_until = word.is(Sense::Opener(Opener::Until));
    let preposition = word.preposition().or(is_until.then_some(Preposition::To))?;
    // "W" is west, unless troops follow it.
    if word.compass().is_some()
        && reader
            .remaining()
            .iter()
            .take(2)
            .all(|next| next.troops.is_none())
    {
        return None;
    }
    if preposition == Preposition::Between {
        return Some(Part::Thing(
            Some(Preposition::To),
            Thing::Place(between(reader)?),
        ));
    }
    let wanted = match preposition {
        Preposition::With
        | Preposition::LevelWith
        | Preposition::InSupportOf
        | Preposition::Beside => Wanted::Friend,
        Preposition::Against => Wanted::Enemy,
        _ => wanted,
    };
    if matches!(
        preposition,
        Preposition::To | Preposition::At | Preposition::Toward
    ) {
        let found = reader.attempt(|reader| {
            // "To a point 2 north of the ford".
            reader.attempt(|reader| {
                skip_articles(reader);
                reader.eat(Sense::Heart).then_some(())?;
                reader
                    .peek(0)
                    .filter(|word| !word.is(Sense::Preposition(Preposition::Of)))
            });
            relative(reader)
        });
        if let Some(found) = found {
            return Some(Part::Relative(found));
        }
    }
    while reader
        .peek(0)
        .is_some_and(|word| word.is_any(&[Sense::Filler, Sense::Please]) && !word.is_thing())
    {
        reader.at += 1;
    }
    // "Until the square C6".
    if is_until && reader.peek(1).is_some_and(|word| word.measure().is_some()) {
        reader.at += 2;
    }
    if let Some(thing) = plain_thing(reader, wanted) {
        return Some(Part::Thing(Some(preposition), thing));
    }
    skip_articles(reader);
    match preposition {
        Preposition::From
            if reader
                .peek(0)?
                .senses
                .iter()
                .any(|sense| matches!(sense, Sense::Formation(_)))
                && reader.peek(1)?.is(Sense::Preposition(Preposition::To)) =>
        {
            // "From column into line".
            reader.at += 2;
            reader.take(single_word).map(Part::Word)
        }
        Preposition::Of => amount(reader)
            .map(Part::Amount)
            .or_else(|| reader.take(|word| word.load).map(Part::Load)),
        Preposition::From => {
            let side = Facing::from(reader.take(Word::compass)?).compass();
            reader.eat(Sense::Edge);
            Some(Part::Approach(format!("from the {side}")))
        }
        Preposition::To
        | Preposition::At
        | Preposition::Toward
        | Preposition::For
        | Preposition::By => {
            // "Advance on the right" is not to go to the right.
            let is_side = matches!(reader.peek(0)?.way(), Some(Way::Left | Way::Right));
            if preposition == Preposition::At && is_side && wanted != Wanted::Friend {
                reader.at += 1;
                if reader.eat(Sense::Flank) && wanted == Wanted::Enemy {
                    return Some(Part::Word(Sense::InFlank));
                }
                return Some(Part::OnOneSide);
            }
            let sense = reader.take(single_word).map(Part::Word);
            // "To the west side".
            if matches!(sense, Some(Part::Word(Sense::Compass(_))))
                && reader
                    .peek(1)
                    .is_none_or(|next| !next.is(Sense::Preposition(Preposition::Of)))
            {
                reader.take(|word| (word.is(Sense::Edge) && !word.is_verb()).then_some(()));
            }
            let is_bearing = preposition == Preposition::To && sense.is_none();
            match sense.or_else(|| amount(reader).map(Part::Amount))? {
                // "Wheel to 180 degrees".
                Part::Amount(angle) if is_bearing && angle.measure == Some(Measure::Degrees) => {
                    Some(Part::Facing(angle.number()))
                }
                part => Some(part),
            }
        }
        Preposition::With => reader.take(|word| word.load).map(Part::Load),
        _ => None,
    }
}

/// "Facing south", "facing the enemy".
fn facing(reader: &mut Reader) -> Option<Part> {
    reader.eat(Sense::Facing).then_some(())?;
    reader.eat(Sense::Link(Link::Colon));
    reader
        .eat_any(&[Preposition::To, Preposition::Toward, Preposition::At].map(Sense::Preposition));
    reader.skip(&[Sense::Filler]);
    let start = reader.at;
    if let Some(thing) = plain_thing(reader, Wanted::Enemy) {
        let span = reader.span_from(start);
        return Some(Part::Facing(thing_to_face(reader, &thing, &span)?));
    }
    skip_articles(reader);
    if let Some(degrees) = reader.take(Word::compass) {
        return Some(Part::Facing(Facing::from(degrees).compass().to_owned()));
    }
    if reader.eat_any(&[Sense::Way(Way::Forward), Sense::Far]) {
        return Some(Part::Facing(reader.roster.forward.compass().to_owned()));
    }
    let angle =
        amount(reader).filter(|angle| matches!(angle.measure, None | Some(Measure::Degrees)))?;
    Some(Part::Facing(angle.number()))
}

/// In tidy words.
pub fn thing_to_face(
    reader: &mut Reader,
    thing: &Thing,
    span: &std::ops::Range<usize>,
) -> Option<String> {
    match thing {
        Thing::Place(spot) => Some(spot.words.clone()),
        Thing::Troops(troops)
            if likelier_role(troops, Role::Enemy, reader.roster) == Role::Enemy =>
        {
            Some(party(reader, troops, Role::Enemy, span)?.words)
        }
        Thing::Troops(troops) => Some(spot_of_troops(reader, troops, span)?.words),
    }
}
