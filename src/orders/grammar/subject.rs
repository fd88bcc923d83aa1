//! Reads which units an order is for.

use super::cursor::{Cursor, Found};
use super::group_name::{group, match_groups};
use super::unit_name::{UnitMatch, match_units_preferring, one_unit, sees_unit_id, skip_articles};
use super::verb::{expected_verb, sees_verb};
use super::vocabulary::{BEFORE_CONDITION, KINDS};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::orders::names::Exactness;
use crate::orders::roster::{Allegiance, RosterUnit};
use crate::scenario::Kind;
use crate::text::lexer::Lexeme;

const ALL: &str = "all|all of|both|both of|every|everyone|everybody|everything|the whole army|\
                   whole army";
const REST: &str = "everyone else|everybody else|everything else|all other|all remaining|\
                    all the rest|all the other|the rest|rest|the other|other|remaining|\
                    the remaining|the remainder|all else";
const EXCEPT: &str = "except|except for|but|apart from|other than";
/// The most units that are listed in a remedy.
const MAX_IDS_SHOWN: usize = 12;

#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub named: Vec<UnitId>,
    /// Units taken in by `all`, `all infantry` or the name of a group.
    pub swept: Vec<UnitId>,
    pub rest: Option<Remainder>,
    pub except: Vec<UnitId>,
    /// If it has a group in it: that group's name, or the whole list as it was typed.
    pub group: Option<String>,
}

/// `everyone else`, or the rest of one kind. Who they are is known only once every line is read.
#[derive(Debug, Clone, Copy)]
pub struct Remainder {
    /// `None` stands for any kind.
    pub kind: Option<Kind>,
}

impl Subject {
    /// The units that it names or sweeps in, before any exceptions.
    pub fn listed(&self) -> impl Iterator<Item = &UnitId> {
        self.named.iter().chain(&self.swept)
    }

    pub fn lists(&self, unit: UnitId) -> bool {
        self.listed().any(|listed| *listed == unit)
    }
}

/// "Hussars", "fus1, fus2 and the guns", "all infantry except the grenadiers".
pub fn subject(cursor: &mut Cursor) -> Found<Subject> {
    let Some(mut subject) = unit_list(cursor)? else {
        return Ok(None);
    };
    if cursor.look_ahead(eat_except) {
        eat_except(cursor);
        let exceptions = unit_list(cursor)?.ok_or_else(|| expected_subject(cursor))?;
        subject.except = exceptions.listed().copied().collect();
    }
    Ok(Some(subject))
}

/// Consumes a subject, and says whether there was one with no mistake in it.
pub fn eat_subject(cursor: &mut Cursor) -> bool {
    matches!(subject(cursor), Ok(Some(_)))
}

/// Whether a subject starts here and not a clause, where the words could be either. Consumes
/// nothing.
pub fn sees_subject(cursor: &mut Cursor) -> bool {
    let could_be_verb = sees_verb(cursor);
    cursor.look_ahead(|cursor| match subject(cursor) {
        Ok(Some(_)) => !could_be_verb || sees_start_of_order(cursor),
        Ok(None) => false,
        Err(_) => !could_be_verb,
    })
}

/// Whether units are named here and then told something. Consumes nothing.
pub fn sees_subject_and_order(cursor: &mut Cursor) -> bool {
    cursor.look_ahead(|cursor| eat_subject(cursor) && sees_start_of_order(cursor))
}

fn sees_start_of_order(cursor: &mut Cursor) -> bool {
    cursor.sees_mark(":") || cursor.sees(BEFORE_CONDITION) || sees_verb(cursor)
}

pub fn expected_subject(cursor: &mut Cursor) -> Mistake {
    let roster = cursor.roster;
    let ids: Vec<&str> = roster
        .commanded()
        .take(MAX_IDS_SHOWN)
        .map(|unit| unit.id.as_str())
        .collect();
    if sees_verb(cursor) && cursor.peek(1) != Some(&Lexeme::Mark(':')) {
        let example = ids.first().unwrap_or(&"unit");
        let remedy = format!("Start the line with one, as in \"{example}: ...\", or with \"all\".");
        return cursor.mistake("this order names no unit", remedy);
    }
    skip_articles(cursor);
    let remedy = match roster.suggest_unit(cursor.word(), RosterUnit::takes_orders) {
        Some(meant) => format!("Did you mean {meant}?"),
        None => format!("Start the line with a unit: {}.", ids.join(", ")),
    };
    cursor.expected("one of your units", remedy)
}

fn eat_except(cursor: &mut Cursor) -> bool {
    cursor.eat_mark(",");
    cursor.eat(EXCEPT) && !cursor.sees("do not|dont")
}

/// Units and classes of units, joined by commas or "and".
fn unit_list(cursor: &mut Cursor) -> Found<Subject> {
    let mut subject = Subject::default();
    let start = cursor.at;
    if !read_list_item(cursor, &mut subject)? {
        return Ok(None);
    }
    loop {
        let separator = cursor.at;
        if !cursor.eat_list_separator(",&+/") || sees_end_of_list(cursor) {
            cursor.at = separator;
            return Ok(Some(subject));
        }
        if !read_list_item(cursor, &mut subject)? {
            // In "hussars, chrage" the comma stands for a colon, and the bad word is the verb.
            let follows_comma = cursor.tokens[separator].lexeme == Lexeme::Mark(',');
            let precedes_colon = cursor.line[cursor.word_span().end..].contains(':');
            if follows_comma && !precedes_colon {
                return Err(expected_verb(cursor));
            }
            return Err(expected_subject(cursor));
        }
        if subject.group.is_some() {
            subject.group = Some(cursor.typed_from(start).to_owned());
        }
    }
}

/// After a comma, a verb ends a list of units, unless it is a unit's id as well.
fn sees_end_of_list(cursor: &mut Cursor) -> bool {
    (sees_verb(cursor) && !sees_unit_id(cursor) && match_groups(cursor).is_none())
        || cursor.sees(BEFORE_CONDITION)
        || cursor.sees(EXCEPT)
}

/// Adds one unit, or one class of them, to `subject`. Says whether there was one.
fn read_list_item(cursor: &mut Cursor, subject: &mut Subject) -> Result<bool, Mistake> {
    let start = cursor.at;
    if cursor.eat(REST) {
        cursor.eat("of the|of my|of our");
        subject.rest = Some(Remainder {
            kind: cursor.pick(KINDS),
        });
        cursor.eat("unit|troops|army");
        return Ok(true);
    }

    let says_all = cursor.eat(ALL);
    skip_articles(cursor);
    let group_start = cursor.at;
    if let Some(group) = group(cursor)? {
        let is_commanded = |id: &&UnitId| {
            cursor
                .roster
                .unit(**id)
                .is_some_and(RosterUnit::takes_orders)
        };
        let own: Vec<UnitId> = group.units.iter().filter(is_commanded).copied().collect();
        if own.is_empty() {
            return Err(cursor.mistake_from(
                group_start,
                format!("you command none of {}", group.name),
                "Order only your own units.",
            ));
        }
        subject.swept.extend(own);
        subject.group = Some(group.name);
        return Ok(true);
    }
    if says_all {
        if let Some(units) = name_after_all(cursor) {
            cursor.at += units.fit.tokens;
            let commanded = units.candidates.iter().filter(|unit| unit.takes_orders());
            subject.named.extend(commanded.map(|unit| unit.id));
            return Ok(true);
        }
    } else if let Some(units) = name_alone(cursor) {
        subject.named.push(own_unit(cursor, &units)?);
        return Ok(true);
    }

    let kind = cursor.pick(KINDS);
    if !says_all && kind.is_none() {
        cursor.at = start;
        return Ok(false);
    }
    cursor.eat("unit|troops");
    let of_kind = cursor
        .roster
        .commanded()
        .filter(|unit| unit.is_of_kind(kind));
    let swept: Vec<UnitId> = of_kind.map(|unit| unit.id).collect();
    if swept.is_empty() {
        return Err(cursor.mistake_from(start, "you have no such units left", "Remove this line."));
    }
    subject.swept.extend(swept);
    Ok(true)
}

/// The units in "all fusiliers", unless the words are better read as a kind or a verb. Consumes
/// nothing.
fn name_after_all<'a>(cursor: &mut Cursor<'a>) -> Option<UnitMatch<'a>> {
    let units = match_units_preferring(cursor, RosterUnit::is_mine)?;
    let is_name = match tokens_in_kind(cursor) {
        Some(kind_tokens) => units.fit.tokens > kind_tokens,
        None => units.candidates[0].is_mine(),
    };
    if !is_name || sees_verb(cursor) {
        return None;
    }
    Some(units)
}

/// The units that are named here, unless the words are better read as a kind. Consumes nothing.
fn name_alone<'a>(cursor: &mut Cursor<'a>) -> Option<UnitMatch<'a>> {
    let units = match_units_preferring(cursor, RosterUnit::is_mine)?;
    let is_exactly_mine = units.fit.exactness != Exactness::Part && units.candidates[0].is_mine();
    if let Some(kind_tokens) = tokens_in_kind(cursor)
        && kind_tokens >= units.fit.tokens
        && !is_exactly_mine
    {
        return None;
    }
    Some(units)
}

/// The length of the kind of troops, such as "cavalry", that stands here. Consumes nothing.
fn tokens_in_kind(cursor: &mut Cursor) -> Option<usize> {
    cursor.look_ahead(|cursor| {
        let start = cursor.at;
        cursor.pick(KINDS)?;
        Some(cursor.at - start)
    })
}

/// Consumes a name that was matched here. It must fit just one unit, which is the writer's.
fn own_unit(cursor: &mut Cursor, units: &UnitMatch) -> Result<UnitId, Mistake> {
    let start = cursor.at;
    let unit = one_unit(cursor, units)?;
    let owner = match unit.standing {
        Allegiance::Mine => return Ok(unit.id),
        Allegiance::Allied => "another commander's",
        Allegiance::Enemy => "the enemy's",
    };
    let cause = format!("{} is {owner}", unit.id);
    Err(cursor.mistake_from(start, cause, "Order only your own units."))
}
