//! Reads a distance: in inches or yards on a table, and in whole cells on a board.

use super::cursor::{Cursor, Found, HUNDREDTHS};
use super::vocabulary::FORMATIONS;
use crate::error::Mistake;
use crate::geometry::{Grid, INCH, Inches, Length};
use crate::text::lexer::Lexeme;
use crate::text::plural;

/// The order language has one scale: 12 inches to 200 yards.
pub const SCALE_INCHES: i64 = 12;
pub const SCALE_YARDS: i64 = 200;

pub fn distance(cursor: &mut Cursor) -> Found<Length> {
    let start = cursor.at;
    let Some(hundredths) = cursor.number() else {
        return Ok(None);
    };
    if starts_with_one_tick(cursor.typed_after(start)) {
        return Err(cursor.mistake_from(
            start,
            "one tick after a number means feet",
            "Write the distance in inches, as just a number.",
        ));
    }
    let length = if cursor.roster.field.grid.is_board() {
        length_on_board(cursor, start, hundredths)?
    } else {
        length_on_table(cursor, start, hundredths)?
    };
    if !(1..=Inches::MAX).contains(&length) {
        let most = Inches::MAX / INCH;
        let remedy = format!("Give a distance above 0, and no more than {most} inches.");
        return Err(cursor.mistake_from(start, "that distance is out of range", remedy));
    }
    Ok(Some(length))
}

/// Two ticks mean inches.
pub fn starts_with_one_tick(text: &str) -> bool {
    const TICKS: [char; 3] = ['\'', '’', '′'];
    text.strip_prefix(TICKS)
        .is_some_and(|rest| !rest.starts_with(TICKS))
}

/// Reads the unit of measure after the number at `start`.
fn length_on_board(cursor: &mut Cursor, start: usize, hundredths: i64) -> Result<Length, Mistake> {
    cursor.eat("hex|square|cell|space");
    let is_measured = cursor.sees("inch|ins|yard|yd|yds|cm|turns|moves")
        || cursor.typed_after(start).starts_with(['"', '”']);
    if is_measured || hundredths % HUNDREDTHS != 0 {
        let cells = plural(cursor.roster.field.grid.noun());
        let cause = format!("on this board, distances are counted in whole {cells}");
        return Err(cursor.mistake_from(start, cause, "Write just the number, as in advance 2."));
    }
    Ok(hundredths / HUNDREDTHS * Grid::CELL)
}

/// Reads the unit of measure after the number at `start`.
fn length_on_table(cursor: &mut Cursor, start: usize, hundredths: i64) -> Result<Length, Mistake> {
    if cursor.eat("yard|yd|yds|y") {
        return Ok(hundredths * SCALE_INCHES / SCALE_YARDS);
    }
    if sees_unknown_measure(cursor) {
        return Err(cursor.mistake_from(
            start,
            "distances are in inches or yards",
            "Write, say, 6 or 100 yards.",
        ));
    }
    if cursor.eat("inch|ins") || cursor.look_ahead(eat_in_for_inches) {
        cursor.eat("in");
    }
    Ok(hundredths)
}

fn sees_unknown_measure(cursor: &Cursor) -> bool {
    if cursor.sees("turn|move") && !cursor.sees("turns|moves") {
        // With a word after it, it is the verb of a new clause: "advance 3 turn left".
        return !matches!(cursor.peek(1), Some(Lexeme::Word(_)));
    }
    cursor.sees("turns|moves|cm|mm|metre|meter|m|feet|foot|ft|pace|mile|square|hex|cell")
}

/// "3 in" is a distance, but in "3 in line" and "3 in front of" the "in" starts another phrase.
fn eat_in_for_inches(cursor: &mut Cursor) -> bool {
    cursor.eat("in") && !cursor.sees("front|rear|the|a") && !cursor.sees_any(FORMATIONS)
}
