//! Reads a phrase that says when, for how long, or on what condition.

use super::amounts::{Distance, last_of_turns, turn_number, turns};
use super::clause::Time;
use super::conditions::{Condition, condition};
use super::party::{Role, likelier_role};
use super::reader::Reader;
use super::sense::{Action, Link, Opener, Preposition, Sense, Way};
use super::word::Word;
use crate::geometry::INCH;

/// What is offered in place of a condition that no unit can judge.
const STAND_IN_DISTANCE: i64 = 12 * INCH;

/// One time, or two for "turns 3 to 5". A phrase that cannot be read gives a doubt, and perhaps none.
pub fn times<'a>(reader: &mut Reader<'a>) -> Option<Vec<Time<'a>>> {
    reader
        .attempt(into_range)
        .or_else(|| reader.attempt(by_turn))
        .or_else(|| reader.attempt(by_condition))
        .or_else(|| reader.attempt(inverted))
}

/// "Advance to musket range" ends when the enemy is in range.
fn into_range<'a>(reader: &mut Reader<'a>) -> Option<Vec<Time<'a>>> {
    let until = Time::Until(Condition::of("enemy in range".to_owned()));
    reader.eat(Sense::IntoRange).then(|| vec![until])
}

/// "On turn 4", "from turn 3 on", "turns 1-2", "for two turns", "in 2 turns".
fn by_turn<'a>(reader: &mut Reader<'a>) -> Option<Vec<Time<'a>>> {
    let first = reader.peek(0)?;
    let is_after = first.is(Sense::Opener(Opener::When))
        && reader.typed(&first.span).eq_ignore_ascii_case("after");
    let is_for = first.is(Sense::Preposition(Preposition::For));
    let prepositions = [
        Preposition::At,
        Preposition::From,
        Preposition::For,
        Preposition::Via,
    ]
    .map(Sense::Preposition);
    let has_preposition = is_after || first.is_any(&prepositions);
    reader.at += usize::from(has_preposition);
    if let Some(turns) = turns(reader) {
        // "Advance two moves" is a distance, and "one round at the Jäger" is fire.
        let is_of_time = reader.previous()?.text.starts_with("turn")
            || reader.previous()?.text.ends_with(" turn")
            || (reader.ends_phrase() && !reader.previous()?.does(Action::Move));
        return match (has_preposition, is_for) {
            (true, false) => Some(vec![Time::After(turns)]),
            (true, true) => Some(vec![Time::For(turns)]),
            (false, _) => is_of_time.then(|| vec![Time::For(turns)]),
        };
    }
    let turn = turn_number(reader)? + i64::from(is_after);
    let mut times = Vec::new();
    if turn != i64::from(reader.roster.turn) {
        times.push(Time::When(Condition::of_turn(turn)));
    }
    if let Some(last) = last_of_turns(reader) {
        times.push(Time::Until(Condition::of_turn(last + 1)));
    } else if first.is(Sense::Preposition(Preposition::Via)) {
        // "Through turn 3".
        return Some(vec![Time::Until(Condition::of_turn(turn + 1))]);
    } else if first.is(Sense::Preposition(Preposition::From)) {
        let is_onward = |word: &Word| {
            word.is(Sense::Way(Way::Forward)) || word.is(Sense::Preposition(Preposition::At))
        };
        let is_last = reader.peek(1).is_none_or(|word| word.link().is_some());
        reader.take(|word| (is_onward(word) && is_last).then_some(()));
    }
    Some(times)
}

fn by_condition<'a>(reader: &mut Reader<'a>) -> Option<Vec<Time<'a>>> {
    let start = reader.at;
    let opener = reader.take(Word::opener)?;
    let time = |condition| match opener {
        Opener::If | Opener::AsLongAs => Time::If(condition),
        Opener::Unless => Time::Unless(condition),
        Opener::When => Time::When(condition),
        Opener::Until => Time::Until(condition),
        Opener::Before => Time::Before(condition),
    };
    if let Some(condition) =
        reader.attempt(|reader| condition(reader).filter(|_| is_whole(reader, start)))
    {
        return Some(vec![time(condition)]);
    }
    // "March until the ford" says where to stop.
    let mut after = reader
        .remaining()
        .iter()
        .skip_while(|word| word.is(Sense::Article) || word.measure().is_some() && !word.is_thing());
    let names_place = after
        .next()
        .is_some_and(|word| word.place.is_some() || word.number.is_some())
        && after.next().is_none_or(|word| {
            !word.is_verb() && !word.is_any(&[Sense::Copula, Sense::Remark]) && !word.is_unknown()
        });
    if opener == Opener::Until && names_place {
        return None;
    }
    while reader.peek(0).is_some_and(|word| word.link().is_none()) {
        reader.at += 1;
    }
    let span = reader.span_from(start);
    let cause = format!(
        "\"{:.60}\" is not a condition that a unit can judge",
        reader.typed(&span)
    );
    let remedy =
        "Write, say: if enemy within 12, if under fire, when vanguard arrives, or on turn 4.";
    let is_if = matches!(opener, Opener::If | Opener::Unless);
    let is_of_enemy = |word: &Word| {
        word.is(Sense::They)
            || word.troops.as_ref().is_some_and(|troops| {
                likelier_role(troops, Role::Friend, reader.roster) == Role::Enemy
            })
    };
    // The enemy's coming near is offered only in place of something else about the enemy.
    if is_if && !reader.words[start..reader.at].iter().any(is_of_enemy) {
        reader.give_up(span, cause, remedy);
        return Some(Vec::new());
    }
    reader.doubt(span, cause, remedy);
    if !is_if {
        return Some(Vec::new());
    }
    let near = Distance::of(STAND_IN_DISTANCE, &reader.roster.field.grid);
    Some(vec![time(Condition::of(format!(
        "enemy within {}",
        near.words
    )))])
}

/// Whether the condition that has been read, from `start`, leaves none of its words over. Those would
/// be taken for a part of the order.
fn is_whole(reader: &Reader, start: usize) -> bool {
    let is_leading = reader.words[..start].iter().all(|word| !word.is_verb());
    let rest = reader.remaining();
    let end = rest
        .iter()
        .position(|word| word.link().is_some())
        .unwrap_or(rest.len());
    let has_verb = rest[..end]
        .iter()
        .any(|word| word.is_verb() || word.is(Sense::Modal));
    let has_thing = rest[..end]
        .iter()
        .any(|word| word.is_thing() || word.number.is_some());
    let has_main_clause = rest
        .get(end)
        .is_some_and(|word| matches!(word.link(), Some(Link::Comma | Link::Colon | Link::Then)));
    // "When the French from Roncourt attack, ...": a verb with nobody to do it is a part of the condition.
    let names_someone = |words: &[Word]| {
        words
            .iter()
            .any(|word| word.troops.is_some() || word.is_any(&[Sense::It, Sense::They]))
    };
    if is_leading
        && has_main_clause
        && end > 0
        && !names_someone(&reader.words[..start])
        && !names_someone(&rest[..end])
    {
        return rest[..end].iter().all(|word| {
            word.is_any(&[Sense::Filler, Sense::Please, Sense::Manner, Sense::Selves])
        });
    }
    !has_thing || has_verb || (is_leading && !has_main_clause)
}

/// "Should the dragoons charge, ...".
fn inverted<'a>(reader: &mut Reader<'a>) -> Option<Vec<Time<'a>>> {
    let word = reader.take(Some)?;
    if !reader.typed(&word.span).eq_ignore_ascii_case("should") {
        return None;
    }
    let mut after = reader
        .remaining()
        .iter()
        .skip_while(|word| word.is(Sense::Article));
    after
        .next()
        .filter(|word| word.is_thing() || word.is_any(&[Sense::It, Sense::They]))?;
    let condition = condition(reader)?;
    let is_whole = reader.peek(0).is_none_or(|word| {
        word.link().is_some_and(|link| link != Link::And) || word.is(Sense::Article)
    });
    is_whole.then(|| vec![Time::If(condition)])
}
