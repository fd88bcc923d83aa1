//! Reads the `yes` that takes offers.

use super::cursor::{Cursor, HUNDREDTHS};
use crate::orders::offers::Answer;

/// What may stand among the numbers, and changes nothing.
const BETWEEN: &str = "and|to|number|numbers|offer|offers|option|please|pls|thanks|thank you";
/// A line that has one of these may take back a part of a `yes`.
const OBJECTIONS: &str = "forget|ignore|except|scrap|skip|wrong";
/// The most numbers in one range, such as "1-3".
const MAX_RANGE: u32 = 1000;

/// "Yes", "yes 2, 3", "yes to all but 2", "no to 1, yes to 2", if that is the whole line.
pub fn answer(cursor: &mut Cursor) -> Option<Answer> {
    cursor.look_ahead(|cursor| {
        let (mut taken, mut refused) = (Vec::new(), Vec::new());
        let mut has_yes = false;
        // What the latest "yes" or "no" says of the numbers after it.
        let mut is_taking = None;
        // A "no" with no number after it is not clear.
        let mut is_refusal_open = false;
        while !cursor.is_done() {
            if cursor.eat("yes") {
                has_yes = true;
                is_taking = Some(true);
            } else if cursor.eat("no|not|but|except") {
                is_refusal_open = true;
                is_taking = Some(false);
            } else if cursor.look_ahead(Cursor::number).is_some() {
                let numbers = if is_taking? { &mut taken } else { &mut refused };
                numbers.extend(numbers_here(cursor)?);
                is_refusal_open = false;
            } else if is_taking == Some(true) && cursor.eat("all|both") {
                continue;
            } else if !cursor.eat_mark(",.:;&+") && !cursor.eat(BETWEEN) {
                return None;
            }
        }
        if !has_yes || is_refusal_open {
            return None;
        }
        if taken.is_empty() {
            return Some(Answer::AllBut(refused));
        }
        taken.retain(|number| !refused.contains(number));
        Some(Answer::Numbers(taken))
    })
}

/// "2", "1-3" or "1 to 3".
fn numbers_here(cursor: &mut Cursor) -> Option<Vec<u32>> {
    let first = whole_number(cursor)?;
    if !cursor.eat_mark("-") && !cursor.eat("to") {
        return Some(vec![first]);
    }
    let last = whole_number(cursor)?;
    (first < last && last - first < MAX_RANGE).then(|| (first..=last).collect())
}

fn whole_number(cursor: &mut Cursor) -> Option<u32> {
    let hundredths = cursor.number().filter(|number| number % HUNDREDTHS == 0)?;
    u32::try_from(hundredths / HUNDREDTHS).ok()
}

/// Whether words that are no order may be about the offers: "no", "2 is wrong", "yes, but not that".
pub fn may_be_answer(cursor: &mut Cursor) -> bool {
    if cursor.sees("yes") || cursor.sees("but not") {
        return true;
    }
    let is_only_word = cursor.look_ahead(|cursor| {
        let is_reply = cursor.eat("no|ok|okay|yeah|yep");
        cursor.skip(BETWEEN);
        is_reply && (cursor.is_done() || cursor.sees_mark(".") || cursor.number().is_some())
    });
    let is_number = cursor.look_ahead(|cursor| {
        cursor.skip("number|offer|not");
        cursor.number().is_some() && (cursor.is_done() || cursor.sees("is|was|and|please"))
    });
    let has_objection = (0..cursor.tokens.len()).any(|at| {
        cursor.at = at;
        cursor.sees(OBJECTIONS)
    });
    is_only_word || is_number || has_objection
}
