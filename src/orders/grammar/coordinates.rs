//! Reads points, grid cells and points of the compass.

use super::cursor::{Cursor, HUNDREDTHS};
use super::vocabulary::COMPASS;
use crate::geometry::{Cell, Facing, Point};
use crate::text::lexer::Lexeme;

/// The letters and the number.
pub const TOKENS_IN_CELL: usize = 2;

/// "12,30".
pub fn point(cursor: &mut Cursor) -> Option<Point> {
    if let Some(&Lexeme::Number(x)) = cursor.peek(0)
        && let Some(Lexeme::Mark(',')) = cursor.peek(1)
        && let Some(&Lexeme::Number(y)) = cursor.peek(2)
    {
        cursor.at += 3;
        return Some(Point::new(x, y));
    }
    None
}

/// "D4", or "D 4". It may be off the table.
pub fn cell(cursor: &mut Cursor) -> Option<Cell> {
    let Lexeme::Word(column) = cursor.peek(0)? else {
        return None;
    };
    let Lexeme::Number(row) = cursor.peek(1)? else {
        return None;
    };
    if row % HUNDREDTHS != 0 {
        return None;
    }
    if column.len() > 1 && !cursor.touches_next(cursor.at) {
        return None;
    }
    let cell = Cell::parse(&format!("{column}{}", row / HUNDREDTHS))?;
    cursor.at += TOKENS_IN_CELL;
    Some(cell)
}

/// The cell that stands here, if it is typed as one word: "D4". Consumes nothing.
pub fn peek_unspaced_cell(cursor: &mut Cursor) -> Option<Cell> {
    let cell = cursor.look_ahead(cell)?;
    cursor.touches_next(cursor.at).then_some(cell)
}

/// "North", "due east", "to the south west".
pub fn compass(cursor: &mut Cursor) -> Option<Facing> {
    let start = cursor.at;
    cursor.eat("due|to the|the");
    let facing = bare_compass(cursor);
    if facing.is_none() {
        cursor.at = start;
    }
    facing
}

fn bare_compass(cursor: &mut Cursor) -> Option<Facing> {
    // A lone letter before a number is a cell.
    if cursor.look_ahead(cell).is_some() {
        return None;
    }
    let start = cursor.at;
    let place = cursor.roster.place_names.find(cursor.remaining(), |_| true);
    let degrees = cursor.pick(COMPASS)?;
    // "North Wood" may be a place.
    if place.is_some_and(|place| place.fit.tokens > cursor.at - start) {
        return None;
    }
    Some(Facing::from(degrees))
}
