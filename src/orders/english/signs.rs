//! Reads what a condition says of some troops: where they are, what they do, or how they fare.

use super::amounts::{Distance, amount, distance};
use super::party::{Role, likelier_role, party};
use super::reader::{Reader, Spot, Thing};
use super::sense::{Action, Measure, Preposition, Sense, SignWord, Way};
use super::spots::{Wanted, water};
use super::things::{plain_place, plain_thing, skip_articles, spot_of_troops};
use super::word::Word;
use crate::error::Mistake;
use crate::geometry::{Facing, Grid, INCH, Length};

/// What is offered for "near", which could be any distance.
const NEAR: [Length; 2] = [12 * INCH, 6 * INCH];
/// The longest charge.
const CHARGE_REACH: Length = 16 * INCH;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sign {
    /// It can only be said of the troops who are ordered. These are the tidy words of the whole test.
    OfOrdered(String),
    /// It is said of the enemy unless someone else is named. These words follow the name.
    OfEnemy(String),
    /// It may be said of anyone. These words follow the name.
    OfAnyone(String),
    /// These words follow "lost".
    Losses(String),
    /// They get to this place, or to wherever they are going.
    Arrival(Option<Spot>),
    /// They cross this line.
    Crossing(Spot),
}

/// `is_enemy` is whether the troops are known to be the enemy's.
pub fn sign(reader: &mut Reader, is_enemy: bool) -> Option<Sign> {
    let start = reader.at;
    let mut has_moved = false;
    loop {
        for read in [losses, nearness, whereabouts] {
            if let Some(sign) = reader.attempt(read) {
                return Some(sign);
            }
        }
        if let Some(sign) = reader.attempt(|reader| doing(reader, is_enemy)) {
            return Some(sign);
        }
        let Some(word) = reader.take(|word| leads_up(word).then_some(word)) else {
            break;
        };
        has_moved |= word
            .actions()
            .any(|action| matches!(action, Action::Move | Action::Head));
    }
    let is_yet_to_come = reader.context.last_troops().is_some_and(|troops| {
        let mut units = troops
            .candidates
            .iter()
            .flat_map(|candidate| reader.roster.units_of(candidate.who));
        troops.is_named && units.all(|unit| !unit.is_on_table)
    });
    if has_moved && is_yet_to_come {
        return Some(Sign::Arrival(None));
    }
    if has_moved && is_enemy {
        return Some(Sign::OfEnemy(vague_distance(reader, start, &NEAR)));
    }
    reader.at = start;
    None
}

/// "Come", "have got", "try to".
fn leads_up(word: &Word) -> bool {
    let is_light =
        |action: Action| action.is_move() && action != Action::Retire || action == Action::Begin;
    let small = [
        Sense::Copula,
        Sense::Filler,
        Sense::Modal,
        Sense::Remark,
        Sense::InPlace,
        Sense::Sign(SignWord::Loses),
        Sense::Preposition(Preposition::To),
        Sense::Way(Way::Forward),
    ];
    word.is_any(&small) || word.actions().any(is_light)
}

/// Offers some distances for words that give none.
fn vague_distance(reader: &mut Reader, start: usize, lengths: &[Length]) -> String {
    let span = reader.span_from(start);
    let cause = format!("a unit cannot judge \"{:.40}\"", reader.typed(&span));
    let mistake = Mistake::new(span, cause, "Give a distance, as in: if enemy within 12.");
    let length = reader.choose_from(mistake, lengths.to_vec());
    format!(
        "within {}",
        Distance::of(length, &reader.roster.field.grid).words
    )
}

fn sign_word(reader: &mut Reader, wanted: SignWord) -> bool {
    reader.eat(Sense::Sign(wanted))
}

/// "Takes more than 4 casualties", "loses half", "has lost 2 bases".
fn losses(reader: &mut Reader) -> Option<Sign> {
    let is_plain = reader.peek(0)?.measure() == Some(Measure::Figures)
        || reader
            .typed(&reader.span_from(reader.at))
            .to_lowercase()
            .starts_with("los");
    sign_word(reader, SignWord::Loses).then_some(())?;
    reader.skip(&[
        Sense::Copula,
        Sense::Preposition(Preposition::Of),
        Sense::Sign(SignWord::Reaches),
    ]);
    let is_more = reader.eat_any(&[Sense::MoreThan, Sense::Preposition(Preposition::To)]);
    reader.eat(Sense::AtLeast);
    let counted = |reader: &mut Reader| reader.take(Word::measure);
    let how_many = if reader.eat(Sense::Half) {
        reader.skip(&[
            Sense::Article,
            Sense::Troops,
            Sense::Preposition(Preposition::Of),
        ]);
        "half".to_owned()
    } else if let Some(amount) = amount(reader) {
        reader.eat(Sense::OrMore);
        match amount.measure.or_else(|| counted(reader)) {
            Some(Measure::Bases) => format!("{} bases", amount.number()),
            Some(Measure::Percent) => format!("{}%", amount.number()),
            Some(Measure::Figures) => amount.number(),
            None if is_plain => amount.number(),
            _ => return None,
        }
    } else {
        reader.skip(&[Sense::Any, Sense::Article]);
        counted(reader).filter(|measure| *measure == Measure::Figures)?;
        "1".to_owned()
    };
    reader.take(|word| {
        word.measure()
            .filter(|measure| *measure == Measure::Figures)
    });
    reader.eat(Sense::OrMore);
    let comparison = if is_more { "more than " } else { "" };
    Some(Sign::Losses(format!("{comparison}{how_many}")))
}

/// "Within 12", "in range", "adjacent", "too close".
fn nearness(reader: &mut Reader) -> Option<Sign> {
    let start = reader.at;
    let grid = &reader.roster.field.grid;
    if sign_word(reader, SignWord::InRange) {
        return Some(Sign::OfEnemy("in range".to_owned()));
    }
    if sign_word(reader, SignWord::InChargeReach) {
        let reaches = [CHARGE_REACH, Grid::CELL];
        return Some(Sign::OfEnemy(vague_distance(reader, start, &reaches)));
    }
    if sign_word(reader, SignWord::Adjacent) {
        reader.attempt(to_us);
        let touch = Distance::of(INCH, grid);
        return Some(Sign::OfEnemy(format!("within {}", touch.words)));
    }
    let says_within =
        sign_word(reader, SignWord::Within) || reader.eat(Sense::Preposition(Preposition::At));
    let Some(reach) = distance(reader) else {
        reader.at = start;
        sign_word(reader, SignWord::Near).then_some(())?;
        reader.attempt(to_us);
        if plain_place(reader).is_some()
            || reader
                .peek(0)
                .is_some_and(|next| next.is(Sense::Sign(SignWord::Within)) || next.number.is_some())
        {
            return None;
        }
        return Some(Sign::OfEnemy(vague_distance(reader, start, &NEAR)));
    };
    let says_near = reader.eat_any(&[Sense::OrLess, Sense::Way(Way::Back)]);
    let is_after_preposition = start > 0 && reader.words[start - 1].preposition().is_some();
    (says_within || says_near || is_after_preposition || reader.is_done()).then_some(())?;
    let within = format!("within {}", reach.words);
    let is_enemy_named = reader
        .context
        .last_troops()
        .is_some_and(|troops| likelier_role(troops, Role::Enemy, reader.roster) == Role::Enemy);
    if is_enemy_named && reader.attempt(to_us).is_some() {
        return Some(Sign::OfEnemy(within));
    }
    let of = reader.attempt(|reader| {
        let prepositions = [Preposition::Of, Preposition::From].map(Sense::Preposition);
        reader.eat_any(&prepositions).then_some(())?;
        anywhere(reader)
    });
    match of {
        Some(of) => Some(Sign::OfAnyone(format!("{within} of {}", of.words))),
        None => {
            reader.attempt(to_us);
            Some(Sign::OfEnemy(within))
        }
    }
}

/// "Of us", "to them".
fn to_us(reader: &mut Reader) -> Option<()> {
    reader.take(Word::preposition);
    let is_pronoun = reader.eat_any(&[Sense::We, Sense::It, Sense::They]);
    let is_next_subject = reader
        .peek(0)
        .is_some_and(|word| word.is_verb() || word.is(Sense::Modal));
    let is_object = !reader
        .typed(&reader.previous()?.span)
        .eq_ignore_ascii_case("they");
    (is_pronoun
        && is_object
        && (!is_next_subject || reader.words[reader.at - 2].preposition().is_some()))
    .then_some(())
}

/// The troops who are ordered, by name.
fn at_ordered(reader: &mut Reader) -> Option<()> {
    skip_articles(reader);
    let mention = reader.take(|word| word.troops.as_ref())?;
    let named = party(reader, mention, Role::Own, &reader.previous()?.span)?;
    (reader.context.subject.as_ref() == Some(&named)).then_some(())
}

/// A place, or troops as a place.
fn anywhere(reader: &mut Reader) -> Option<Spot> {
    let start = reader.at;
    match plain_thing(reader, Wanted::Place)? {
        Thing::Place(spot) => Some(spot),
        Thing::Troops(troops) => spot_of_troops(reader, &troops, &reader.span_from(start)),
    }
}

/// "Crosses the stream", "is north of the mill", "leaves the wood", "reaches the ford".
fn whereabouts(reader: &mut Reader) -> Option<Sign> {
    let word = reader.take(Some)?;
    let does = |action| word.is(Sense::Verb(action));
    let is = |preposition| word.is(Sense::Preposition(preposition));
    if does(Action::Cross) || is(Preposition::Across) || is(Preposition::Beyond) {
        if word.is(Sense::Ongoing)
            && let Some(ford) = reader
                .attempt(|reader| plain_place(reader).filter(|spot| !spot.is_line(reader.roster)))
        {
            return Some(Sign::Arrival(Some(ford)));
        }
        let line = plain_place(reader).or_else(|| water(reader))?;
        return Some(Sign::Crossing(line));
    }
    if does(Action::Leave) || is(Preposition::From) {
        return Some(Sign::OfAnyone(format!(
            "leaves {}",
            plain_place(reader)?.words
        )));
    }
    if let Some(degrees) = word.compass() {
        reader
            .eat(Sense::Preposition(Preposition::Of))
            .then_some(())?;
        let way = Facing::from(degrees).compass();
        return Some(Sign::OfAnyone(format!(
            "is {way} of {}",
            anywhere(reader)?.words
        )));
    }
    let gets_there = word.is(Sense::Sign(SignWord::Reaches))
        || [Action::Occupy, Action::Take, Action::Hold]
            .into_iter()
            .any(does)
        || [Preposition::At, Preposition::To, Preposition::Beside]
            .into_iter()
            .any(is);
    if gets_there && let Some(place) = reader.attempt(anywhere) {
        return Some(Sign::Arrival(Some(place)));
    }
    if word.is(Sense::There) {
        reader.at -= 1;
        let place = plain_place(reader);
        reader.at += usize::from(place.is_none());
        return Some(Sign::Arrival(place));
    }
    if !word.is(Sense::Sign(SignWord::Arrives)) {
        return None;
    }
    let place = reader.attempt(|reader| {
        reader
            .eat_any(&[Preposition::At, Preposition::To].map(Sense::Preposition))
            .then_some(())?;
        plain_place(reader)
    });
    Some(Sign::Arrival(place))
}

/// "Charges", "is charged", "breaks", "comes under fire".
fn doing(reader: &mut Reader, is_enemy: bool) -> Option<Sign> {
    let word = reader.take(Some)?;
    let says = |sign| word.is(Sense::Sign(sign));
    let of_anyone = |words: &str| Some(Sign::OfAnyone(words.to_owned()));
    if says(SignWord::UnderFire) {
        // No unit can tell whose fire it is under.
        let start = reader.at;
        if reader.eat_any(&[Preposition::From, Preposition::By].map(Sense::Preposition))
            && let Some(Thing::Troops(troops)) = plain_thing(reader, Wanted::Enemy)
            && (troops.is_named || troops.kind.is_some())
        {
            reader.doubt(
                reader.span_from(start),
                "a unit can be told what to do under fire, but not under whose",
                "Leave that out.",
            );
        }
        return Some(Sign::OfOrdered("under fire".to_owned()));
    } else if says(SignWord::Flanked) && !is_enemy {
        return Some(Sign::OfOrdered("flanked".to_owned()));
    } else if word.is(Sense::InFlank) && is_enemy {
        return Some(Sign::OfEnemy("on our flank".to_owned()));
    } else if says(SignWord::Silenced) {
        return of_anyone("is silenced");
    } else if says(SignWord::Limbered) {
        return of_anyone("is limbered");
    } else if says(SignWord::Breaks) {
        return of_anyone("breaks");
    } else if says(SignWord::Appears) {
        return Some(Sign::OfAnyone("is sighted".to_owned()));
    }
    let charges = word
        .actions()
        .any(|action| matches!(action, Action::Charge | Action::Attack));
    if !charges {
        return None;
    }
    if !word.is(Sense::Past) || is_enemy {
        let is_at_us = reader.attempt(to_us).is_some() || reader.attempt(at_ordered).is_some();
        return Some(Sign::OfEnemy(
            if is_at_us { "charging us" } else { "charging" }.to_owned(),
        ));
    }
    let attacker = reader.attempt(|reader| {
        reader
            .eat(Sense::Preposition(Preposition::By))
            .then_some(())?;
        let start = reader.at;
        let Thing::Troops(troops) = plain_thing(reader, Wanted::Enemy)? else {
            return None;
        };
        party(reader, &troops, Role::Enemy, &reader.span_from(start))
    });
    Some(Sign::OfOrdered(match attacker {
        Some(attacker) => format!("charged by {}", attacker.words),
        None => "charged".to_owned(),
    }))
}
