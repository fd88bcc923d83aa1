//! Reads which way a unit is to face, turn or move.

use super::coordinates::{compass, point};
use super::cursor::{Cursor, Found, HUNDREDTHS};
use super::place::{
    plain_place, required_place, required_plain_place, sees_place_beside, sees_start_of_place,
};
use super::vocabulary::{Phrases, RELATIVE};
use crate::error::{Mistake, likeliest};
use crate::geometry::Facing;
use crate::orders::syntax::{Direction, Step};

const FULL_CIRCLE: i64 = 360;
const RIGHT_ANGLE: i64 = 90;
/// The sign of a turn each way.
const HANDS: Phrases<i64> = &[("right|to the right", 1), ("left|to the left", -1)];

/// Which way to face: a compass point, degrees, left or right, or something to look at.
pub fn direction_to_face(cursor: &mut Cursor) -> Result<Direction, Mistake> {
    if let Some(facing) = compass(cursor) {
        return Ok(Direction::Compass(facing));
    }
    if let Some(degrees) = cursor.pick(RELATIVE) {
        return Ok(Direction::Relative(degrees));
    }
    cursor.eat("toward|to|at");
    if let Some(facing) = compass(cursor) {
        return Ok(Direction::Compass(facing));
    }
    // A number may start a point or the name of a unit.
    let starts_place =
        cursor.look_ahead(point).is_some() || !matches!(cursor.look_ahead(plain_place), Ok(None));
    if !starts_place && let Some(degrees) = degrees(cursor)? {
        return Ok(Direction::Compass(Facing::from(degrees)));
    }
    let word = cursor.word();
    match required_plain_place(cursor) {
        Ok(place) => Ok(Direction::Toward(place)),
        Err(mut mistake) => {
            if let Some(meant) = likeliest(word, ["north", "east", "south", "west"]) {
                mistake.remedy = format!("Did you mean \"{meant}\"?");
            }
            Err(mistake)
        }
    }
}

/// What follows "wheel" or "turn": "left 45", "30 degrees right", "south".
pub fn turn(cursor: &mut Cursor) -> Result<Step, Mistake> {
    let start = cursor.at;
    cursor.eat("by");
    let mut angle = degrees(cursor)?;
    let Some(sign) = cursor.pick(HANDS) else {
        if angle.is_some() {
            let remedy = "Add \"left\" or \"right\", or write \"face\" and a bearing.";
            return Err(cursor.mistake_from(start, "which way?", remedy));
        }
        return direction_to_face(cursor).map(Step::Face);
    };
    cursor.eat("by");
    if angle.is_none() {
        angle = degrees(cursor)?;
    }
    Ok(Step::Turn(sign * angle.unwrap_or(RIGHT_ANGLE)))
}

/// Which way to move: "back", "north", "toward the ford".
pub fn direction_to_move(cursor: &mut Cursor) -> Found<Direction> {
    // "To the left of the wood" is a place.
    if cursor.look_ahead(|cursor| cursor.eat("to") && sees_place_beside(cursor)) {
        return Ok(None);
    }
    if let Some(degrees) = cursor.pick(RELATIVE) {
        return Ok(Some(Direction::Relative(degrees)));
    }
    if let Some(facing) = compass(cursor) {
        return Ok(Some(Direction::Compass(facing)));
    }
    if cursor.eat("on a bearing of") {
        let degrees =
            degrees(cursor)?.ok_or_else(|| cursor.expected("a bearing", "Write, say, 135."))?;
        return Ok(Some(Direction::Compass(Facing::from(degrees))));
    }
    if !cursor.eat("toward|on|against|in the direction of") {
        return Ok(None);
    }
    if !sees_start_of_place(cursor)
        && let Some(facing) = compass(cursor)
    {
        return Ok(Some(Direction::Compass(facing)));
    }
    Ok(Some(Direction::Toward(required_place(cursor)?)))
}

fn degrees(cursor: &mut Cursor) -> Found<i64> {
    let start = cursor.at;
    let Some(hundredths) = cursor.number() else {
        return Ok(None);
    };
    cursor.eat("degree|deg");
    if hundredths > FULL_CIRCLE * HUNDREDTHS || hundredths % HUNDREDTHS != 0 {
        let cause = "that is not a whole number of degrees from 0 to 360";
        return Err(cursor.mistake_from(start, cause, "Write, say, 135."));
    }
    Ok(Some(hundredths / HUNDREDTHS))
}
