//! Reads the condition of an `if` order: tests, joined by "and" and "or".

use super::cursor::{Antecedents, Cursor, Found, HUNDREDTHS};
use super::group_name::{are_enemies, mentioned_group};
use super::place::plain_place;
use super::sign::{BEFORE_SIGN, EXAMPLES, Watched, losses, signs};
use super::target::{enemy, expected_enemy};
use super::troops::troops;
use super::unit_name::{match_any_units, match_units, one_unit, sees_unit_id, skip_articles};
use super::verb::sees_verb;
use super::vocabulary::KINDS;
use crate::error::Mistake;
use crate::geometry::INCH;
use crate::orders::names::Exactness;
use crate::orders::syntax::{Condition, Place, Sign, Target, Test};
use crate::scenario::{Field, MAX_TURNS};
use crate::text::lexer::spelling;
use crate::text::listed;

const MAX_TESTS: usize = 8;

/// What follows "if".
pub fn condition(cursor: &mut Cursor) -> Result<Condition, Mistake> {
    let start = cursor.at;
    let first = test(cursor)?.ok_or_else(|| expected_condition(cursor))?;
    let mut alternatives = Vec::new();
    let mut tests = vec![first];
    for _ in 0..MAX_TESTS {
        let is_alternative = cursor.sees("or");
        let Some(next) = cursor.attempt(further_test)? else {
            alternatives.push(tests);
            return Ok(alternatives);
        };
        if is_alternative {
            alternatives.push(tests);
            tests = Vec::new();
        }
        tests.push(next);
    }
    let remedy = format!("Join at most {MAX_TESTS} tests.");
    Err(cursor.mistake_from(start, "this condition is too long", remedy))
}

fn expected_condition(cursor: &Cursor) -> Mistake {
    match cursor.roster.suggest_unit(cursor.word(), |_| true) {
        Some(meant) => cursor.expected("a condition", format!("Did you mean {meant}?")),
        None => cursor.expected("a condition", EXAMPLES),
    }
}

/// "And" or "or", and another test.
fn further_test(cursor: &mut Cursor) -> Found<Test> {
    if !cursor.eat("and|or|or if|and if") || sees_verb(cursor) {
        return Ok(None);
    }
    test(cursor)
}

fn test(cursor: &mut Cursor) -> Found<Test> {
    for read in [
        test_of_objective,
        test_of_self,
        test_of_time,
        test_of_others,
    ] {
        if let Some(test) = cursor.attempt(read)? {
            return Ok(Some(test));
        }
    }
    Ok(None)
}

/// "Turn 4", "it is turn 4".
fn test_of_time(cursor: &mut Cursor) -> Found<Test> {
    cursor.eat("it is|on");
    if !cursor.eat("turn") {
        return Ok(None);
    }
    Ok(Some(Test::Turn(whole_number(
        cursor,
        "the number of a turn",
    )?)))
}

/// A number from 1 up, as of turns. `wanted` names it.
pub fn whole_number(cursor: &mut Cursor, wanted: &str) -> Result<u32, Mistake> {
    let remedy = format!("Give a whole number from 1 to {MAX_TURNS}.");
    let start = cursor.at;
    let Some(hundredths) = cursor.number() else {
        return Err(cursor.expected(wanted, remedy));
    };
    let number = (hundredths / HUNDREDTHS) as u32;
    if hundredths % HUNDREDTHS != 0 || !(1..=MAX_TURNS).contains(&number) {
        return Err(cursor.mistake_from(start, format!("that cannot be {wanted}"), remedy));
    }
    Ok(number)
}

/// "The ford is taken", "we hold the village", "the hill is not lost".
fn test_of_objective(cursor: &mut Cursor) -> Found<Test> {
    let we_take = cursor.eat("we take|we hold|we have taken|we capture");
    let we_lose = !we_take && cursor.eat("we lose|we have lost");
    let start = cursor.at;
    let place = match plain_place(cursor) {
        Ok(Some(place)) if !place.is_troops() => place,
        _ => return Ok(None),
    };
    let end = cursor.at;
    cursor.skip("is|has|been");
    let says_not = cursor.eat("not|isnt");
    let is_taken = we_take || (!we_lose && cursor.eat("taken|captured|ours|secured|won|held"));
    if !is_taken && !we_lose && !cursor.eat("lost|theirs") {
        return Ok(None);
    }
    let Some(objective) = objective_at(&cursor.roster.field, &place) else {
        cursor.at = end;
        let names = cursor
            .roster
            .field
            .objectives
            .iter()
            .map(|objective| &objective.name);
        let remedy = match cursor.roster.field.objectives.len() {
            0 => "Write, say, when our foot are at that place.".to_owned(),
            _ => format!(
                "Name an objective ({}), or write when a unit is at that place.",
                listed(names.take(MAX_TESTS), "or")
            ),
        };
        return Err(cursor.mistake_from(start, "only an objective can be taken or lost", remedy));
    };
    let test = if is_taken {
        Test::Taken(objective)
    } else {
        Test::Fallen(objective)
    };
    Ok(Some(if says_not {
        Test::Not(Box::new(test))
    } else {
        test
    }))
}

/// The objective that a place stands for: one of its name, or else one that lies in it.
fn objective_at(field: &Field, place: &Place) -> Option<usize> {
    let mut objectives = field.objectives.iter();
    match *place {
        Place::Objective(number) => Some(number),
        Place::Cell(cell) => objectives.position(|objective| field.grid.cell(objective.at) == cell),
        Place::Feature(number) => {
            let feature = &field.terrain[number];
            let by_name = objectives
                .clone()
                .position(|objective| spelling(&objective.name) == spelling(&feature.title()));
            by_name.or_else(|| {
                objectives.position(|objective| {
                    feature.nearest(objective.at).distance(objective.at) <= INCH
                })
            })
        }
        _ => None,
    }
}

/// "Enemy cavalry within 8 and charging", "no enemy in range", "the guns are not on the hill".
fn test_of_others(cursor: &mut Cursor) -> Found<Test> {
    cursor.eat("there is|there are|theres");
    let says_no = cursor.eat("no");
    let start = cursor.at;
    let says_ours = cursor.sees("our|my")
        || cursor.look_ahead(|cursor| {
            skip_articles(cursor);
            sees_unit_id(cursor)
        });
    let Some(watched) = watched_troops(cursor)? else {
        return Ok(None);
    };
    cursor.skip(BEFORE_SIGN);
    let says_not = cursor.eat("not|isnt|arent|hasnt|havent");
    let signs = signs(cursor, &watched)?;
    // The guns that a player waits to see silenced are the enemy's, even if those are out of sight.
    if let Watched::Troops(Target::Unit(id)) = watched
        && !says_ours
        && !are_enemies(cursor, &[id])
        && signs.contains(&Sign::Silenced)
    {
        let remedy = format!("Name enemy guns that are in sight, or write {id} for your own.");
        return Err(cursor.mistake_from(start, "the only such guns in sight are your own", remedy));
    }
    // Two negatives cancel.
    let is_denied = says_no != says_not;
    let test = match watched {
        Watched::Troops(target) if is_denied => return Ok(Some(Test::NotSeen(target, signs))),
        Watched::Troops(target) => Test::Seen(target, signs),
        Watched::Group(group) => Test::Group(group, signs),
        Watched::Ours(kind) => Test::Ours(kind, signs),
    };
    Ok(Some(if is_denied {
        Test::Not(Box::new(test))
    } else {
        test
    }))
}

/// Who a test is about. A unit of one's own side comes first only when it is named by its id, or
/// after "our".
fn watched_troops(cursor: &mut Cursor) -> Found<Watched> {
    if let Some(enemy) = cursor.antecedents.enemy
        && cursor.eat("they|it")
    {
        return Ok(Some(Watched::Troops(enemy)));
    }
    let start = cursor.at;
    let says_ours = cursor.sees("our|my");
    skip_articles(cursor);
    if let Some(group) = mentioned_group(cursor)? {
        return Ok(Some(Watched::Group(group)));
    }
    let units = if says_ours {
        match_units(cursor, |unit| !unit.is_enemy())
    } else {
        match_any_units(cursor)
    };
    if let Some(units) = units
        && !units.candidates[0].is_enemy()
        && (units.fit.exactness == Exactness::Id || (says_ours && !cursor.sees_any(KINDS)))
    {
        return Ok(Some(Watched::Troops(Target::Unit(
            one_unit(cursor, &units)?.id,
        ))));
    }
    if says_ours {
        let kind = cursor.pick(KINDS);
        if cursor.eat("troops|men|unit") || kind.is_some() {
            return Ok(Some(Watched::Ours(kind)));
        }
    }
    cursor.at = start;
    let target = troops(cursor)?;
    if let Some(target) = target
        && !matches!(target, Target::Unit(id) if !are_enemies(cursor, &[id]))
    {
        cursor.antecedents.enemy = Some(target);
    }
    Ok(target.map(Watched::Troops))
}

/// "Charged", "under fire", "losses over 6", "we lose half".
fn test_of_self(cursor: &mut Cursor) -> Found<Test> {
    let start = cursor.at;
    let Antecedents {
        enemy: last_enemy,
        has_friend,
        ..
    } = cursor.antecedents;
    let may_be_others = cursor.sees("it|they|its|their")
        && (has_friend || matches!(last_enemy, Some(Target::Unit(_))));
    cursor.eat("we|i|it|they|you|own|my|our|its|their");
    cursor.skip("is|are|am|has|have|get|come|been|being");
    if cursor.eat("charged|attacked") {
        let attacker = if cursor.eat("by") {
            enemy(cursor)?.ok_or_else(|| expected_enemy(cursor))?
        } else {
            Target::Enemy(None)
        };
        return Ok(Some(Test::Seen(attacker, vec![Sign::ChargingUs])));
    }
    if cursor.eat("flanked|outflanked") {
        return Ok(Some(Test::Seen(Target::Enemy(None), vec![Sign::OnFlank])));
    }
    if cursor.eat("under fire|fired on|fired upon|fired at|shot at") {
        return Ok(Some(Test::UnderFire));
    }
    if cursor.eat("losses|loss|casualties|lost|lose|take|taken|suffer|suffered") {
        let losses = losses(cursor)?;
        if may_be_others {
            let remedy = "Name the unit, or write \"we lose\" for the one that is ordered.";
            return Err(cursor.mistake_from(
                start,
                "it is not clear whose losses these are",
                remedy,
            ));
        }
        return Ok(Some(Test::Lost(losses)));
    }
    Ok(None)
}
