//! Reads the condition of an `if` order: tests, joined by "and" and "or".

use super::cursor::{Cursor, Found, HUNDREDTHS};
use super::distance::distance;
use super::place::required_plain_place;
use super::target::{enemy, expected_enemy};
use super::troops::troops;
use super::unit_name::{match_any_units, one_unit};
use super::verb::sees_verb;
use super::vocabulary::Phrases;
use crate::error::Mistake;
use crate::orders::names::Exactness;
use crate::orders::syntax::{Condition, Losses, Sign, Target, Test};

const EXAMPLES: &str = "Write, say: if enemy within 4, if under fire, if charged, or if losses 2.";
const MAX_TESTS: usize = 8;
const MAX_SIGNS: usize = 8;

/// Words between troops and what is seen of them, which change nothing.
const BEFORE_SIGN: &str = "is|are|come|get|move|has come|have come|appear|still|approach|\
                           advance to|move to";
const BEFORE_PLACE: &str = "at|in|on|near|reach|enter|occupy|occupies|into|onto|has reached|\
                            have reached";
/// In per cent.
const SHARES: Phrases<u32> = &[("half|a half", 50), ("a quarter|quarter", 25)];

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
    if let Some(test) = cursor.attempt(test_of_self)? {
        return Ok(Some(test));
    }
    cursor.attempt(test_of_others)
}

/// "Enemy cavalry within 8 and charging", "no enemy in range", "the guns are not on the hill".
fn test_of_others(cursor: &mut Cursor) -> Found<Test> {
    cursor.eat("there is|there are|theres");
    let says_no = cursor.eat("no");
    let Some(watched) = watched_troops(cursor)? else {
        return Ok(None);
    };
    cursor.skip(BEFORE_SIGN);
    let says_not = cursor.eat("not|isnt|arent");
    let Some(first) = first_sign(cursor)? else {
        return Err(cursor.expected("something that can be seen", EXAMPLES));
    };
    let mut signs = vec![first];
    while signs.len() < MAX_SIGNS
        && let Some(sign) = cursor.attempt(further_sign)?
    {
        signs.push(sign);
    }
    // Two negatives cancel.
    if says_no == says_not {
        Ok(Some(Test::Seen(watched, signs)))
    } else {
        Ok(Some(Test::NotSeen(watched, signs)))
    }
}

/// Who a test is about. A unit of one's own side comes first only when named by its id.
fn watched_troops(cursor: &mut Cursor) -> Found<Target> {
    if let Some(units) = match_any_units(cursor)
        && units.fit.exactness == Exactness::Id
        && !units.candidates[0].is_enemy()
    {
        return Ok(Some(Target::Unit(one_unit(cursor, &units)?.id)));
    }
    troops(cursor)
}

/// Only straight after the troops is "charge" a sign. Later on it starts the order: compare "if
/// enemy within 8 and charging" with "if enemy within 8 charge".
fn first_sign(cursor: &mut Cursor) -> Found<Sign> {
    if cursor.eat("charge|attack") {
        return Ok(Some(charge_sign(cursor)));
    }
    sign(cursor)
}

fn further_sign(cursor: &mut Cursor) -> Found<Sign> {
    cursor.eat("and");
    cursor.skip(BEFORE_SIGN);
    sign(cursor)
}

fn sign(cursor: &mut Cursor) -> Found<Sign> {
    if cursor.eat("in range|within range|into range") {
        return Ok(Some(Sign::InRange));
    }
    if cursor.eat("within|closer than|nearer than|less than|inside|to within") {
        return distance_sign(cursor).map(Some);
    }
    if cursor.eat("charging") {
        return Ok(Some(charge_sign(cursor)));
    }
    if let Some(sign) = cursor.attempt(flank_sign)? {
        return Ok(Some(sign));
    }
    if cursor.eat(BEFORE_PLACE) {
        return Ok(Some(Sign::At(required_plain_place(cursor)?, None)));
    }
    Ok(None)
}

/// What follows "within": "4", "4 of us", "4 of the ford".
fn distance_sign(cursor: &mut Cursor) -> Result<Sign, Mistake> {
    let Some(distance) = distance(cursor)? else {
        return Err(cursor.expected("a distance", "Write, say, within 4."));
    };
    cursor.eat("away");
    if cursor.eat("of|from") && !cursor.eat("us|me|it|them|you") {
        return Ok(Sign::At(required_plain_place(cursor)?, Some(distance)));
    }
    Ok(Sign::Within(distance))
}

/// What follows "charging".
fn charge_sign(cursor: &mut Cursor) -> Sign {
    if cursor.eat("us|me|it|them|you|at us") {
        Sign::ChargingUs
    } else {
        Sign::Charging
    }
}

/// "On our flank", "flanking us".
fn flank_sign(cursor: &mut Cursor) -> Found<Sign> {
    cursor.eat("on|in|at|to|round|threaten");
    cursor.eat("a|the|my|our|its|their|your|either");
    if !cursor.eat("flank|flanking|flank or rear|outflank") {
        return Ok(None);
    }
    cursor.eat("us|me");
    Ok(Some(Sign::OnFlank))
}

/// "Charged", "under fire", "losses over 6", "we lose half".
fn test_of_self(cursor: &mut Cursor) -> Found<Test> {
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
        return Ok(Some(Test::Lost(losses(cursor)?)));
    }
    Ok(None)
}

/// How the losses must compare with the number that is written.
#[derive(Clone, Copy)]
enum LossComparison {
    AtLeast,
    MoreThan,
}

impl LossComparison {
    /// The least that passes.
    fn threshold(self, written: u32) -> u32 {
        match self {
            Self::AtLeast => written,
            Self::MoreThan => written + 1,
        }
    }
}

fn comparison(cursor: &mut Cursor) -> LossComparison {
    let says_more = cursor.eat("over|above|exceed|more than|greater than") || cursor.eat_mark(">");
    let says_equal = cursor.eat_mark("=");
    cursor.eat("reach|at least");
    if says_more && !says_equal {
        LossComparison::MoreThan
    } else {
        LossComparison::AtLeast
    }
}

/// What follows "losses" or "lose".
fn losses(cursor: &mut Cursor) -> Result<Losses, Mistake> {
    cursor.skip("is|are|of");
    let comparison = comparison(cursor);
    let losses = if let Some(percent) = cursor.pick(SHARES) {
        cursor.eat("strength|its strength|their strength|our strength");
        Losses::Percent(comparison.threshold(percent))
    } else if cursor.eat("a base") {
        Losses::Bases(comparison.threshold(1))
    } else if cursor.eat("any|a casualty") || cursor.sees("casualties|losses") {
        Losses::Figures(1)
    } else {
        numbered_losses(cursor, comparison)?
    };
    cursor.eat("figure|men|casualties|losses|hit|dp|dps");
    cursor.eat("or more");
    Ok(losses)
}

/// "6", "2 bases", "25%".
fn numbered_losses(cursor: &mut Cursor, comparison: LossComparison) -> Result<Losses, Mistake> {
    let start = cursor.at;
    let Some(hundredths) = cursor.number() else {
        return Err(cursor.expected("a number of losses", EXAMPLES));
    };
    if hundredths % HUNDREDTHS != 0 {
        return Err(cursor.mistake_from(start, "losses are whole numbers", EXAMPLES));
    }
    let threshold = comparison.threshold((hundredths / HUNDREDTHS) as u32);
    cursor.eat("or more");
    let says_percent = cursor.eat_mark("%") || cursor.eat("percent|per cent");
    let says_bases = cursor.eat("base");
    if says_percent {
        Ok(Losses::Percent(threshold))
    } else if says_bases {
        Ok(Losses::Bases(threshold))
    } else {
        Ok(Losses::Figures(threshold))
    }
}
