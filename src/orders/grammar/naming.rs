//! Reads a line that makes a group or does away with one: "call vanguard and rifles the advance
//! guard", "disband the advance guard".

use super::coordinates::cell;
use super::cursor::{Cursor, Found};
use super::subject::{expected_subject, subject};
use super::unit_name::{match_any_units, skip_articles};
use super::vocabulary::{KINDS, VERBS};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::orders::names::Exactness;
use crate::orders::syntax::Group;
use crate::scenario::MAX_GROUP_UNITS;

const MAX_NAME_CHARS: usize = 40;

/// The group that the line makes. One with no units is to be disbanded.
pub fn naming(cursor: &mut Cursor) -> Found<Group> {
    if cursor.eat("disband") {
        return disbanded(cursor).map(Some);
    }
    cursor.attempt(|cursor| {
        // "Call me" and "call it a day" are talk.
        if !cursor.eat("call") || matches!(cursor.look_ahead(subject), Ok(None)) {
            return Ok(None);
        }
        let start = cursor.at;
        let subject = subject(cursor)?.ok_or_else(|| expected_subject(cursor))?;
        let mut units: Vec<UnitId> = Vec::new();
        for &unit in subject
            .listed()
            .filter(|unit| !subject.except.contains(unit))
        {
            if units.len() <= MAX_GROUP_UNITS && !units.contains(&unit) {
                units.push(unit);
            }
        }
        if subject.rest.is_some() || !(1..=MAX_GROUP_UNITS).contains(&units.len()) {
            return Err(cursor.mistake_from(
                start,
                "that cannot be a group",
                format!("Name from 1 to {MAX_GROUP_UNITS} units."),
            ));
        }
        Ok(Some(Group {
            name: new_name(cursor)?,
            units,
        }))
    })
}

/// The rest of the line, which must not mean anything else in an order.
fn new_name(cursor: &mut Cursor) -> Result<String, Mistake> {
    cursor.skip_marks(":,=");
    cursor.eat("as");
    let start = cursor.at;
    cursor.eat("the|my|our");
    let first_word = cursor.at;
    let words = cursor
        .remaining()
        .iter()
        .take_while(|token| token.spelling().is_some())
        .count();
    let is_whole = |tokens: usize| tokens >= words;
    let roster = cursor.roster;
    let is_taken = match_any_units(cursor).is_some_and(|units| is_whole(units.fit.tokens))
        || roster
            .place_names
            .find(cursor.remaining(), |_| true)
            .is_some_and(|places| is_whole(places.fit.tokens))
        || roster
            .groups
            .find(cursor.remaining())
            .is_some_and(|groups| {
                let is_scenarios = |&number: &usize| {
                    roster
                        .groups
                        .known()
                        .get(number)
                        .is_some_and(|group| group.id.is_some())
                };
                is_whole(groups.fit.tokens)
                    && groups.fit.exactness != Exactness::Part
                    && groups.candidates.iter().any(is_scenarios)
            })
        || cursor.look_ahead(|cursor| {
            let is_word = cursor.pick(VERBS).is_some()
                || cursor.pick(KINDS).is_some()
                || cell(cursor).is_some()
                || cursor.number().is_some()
                || cursor.eat("all|rest|enemy|everyone|if|when|and|then|ready|call");
            is_word && is_whole(cursor.at - first_word)
        });
    if words == 0 {
        return Err(cursor.expected(
            "a name for the group",
            "Write, say: call vanguard and rifles the advance guard.",
        ));
    }
    cursor.at += words;
    let name = cursor
        .typed_from(start)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    if is_taken {
        return Err(cursor.mistake_from(
            start,
            format!("\"{name:.40}\" means something else in orders"),
            "Choose another name.",
        ));
    }
    let is_plain = name
        .chars()
        .all(|letter| letter.is_alphanumeric() || " -'’".contains(letter));
    if name.chars().count() > MAX_NAME_CHARS || !is_plain {
        return Err(cursor.mistake_from(
            start,
            "that cannot be the name of a group",
            format!("Use up to {MAX_NAME_CHARS} letters, digits and spaces."),
        ));
    }
    check_line_ends(cursor)?;
    Ok(name)
}

fn disbanded(cursor: &mut Cursor) -> Result<Group, Mistake> {
    skip_articles(cursor);
    let groups = &cursor.roster.groups;
    let found = groups.find(cursor.remaining());
    let own = found.as_ref().and_then(|found| match found.candidates[..] {
        [number] => groups
            .known()
            .get(number)
            .filter(|group| group.id.is_none()),
        _ => None,
    });
    let (Some(found), Some(own)) = (&found, own) else {
        return Err(cursor.expected(
            "a group that you have made",
            "Name it in full. The scenario's groups stay as they are.",
        ));
    };
    cursor.at += found.fit.tokens;
    check_line_ends(cursor)?;
    Ok(Group {
        name: own.name.clone(),
        units: Vec::new(),
    })
}

fn check_line_ends(cursor: &mut Cursor) -> Result<(), Mistake> {
    cursor.skip_marks(".");
    if cursor.is_done() {
        return Ok(());
    }
    Err(cursor.mistake(
        "this follows the name of a group",
        "Put the group's orders on a line of their own.",
    ))
}
