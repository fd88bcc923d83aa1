//! Reads a number with whatever it counts: a distance, an angle, or turns.

use super::reader::Reader;
use super::sense::{Link, Measure, Preposition, Sense, Way};
use super::word::Word;
use crate::geometry::{Grid, INCH, Inches, Length};
use crate::orders::grammar::cursor::HUNDREDTHS;
use crate::orders::grammar::distance::{SCALE_INCHES, SCALE_YARDS, starts_with_one_tick};
use crate::text::plural;

const CENTIMETRES_IN_100_INCHES: i64 = 254;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Amount {
    pub hundredths: i64,
    /// `None` for a bare number.
    pub measure: Option<Measure>,
}

impl Amount {
    pub fn is_distance(self) -> bool {
        matches!(
            self.measure,
            None | Some(
                Measure::Inches
                    | Measure::Yards
                    | Measure::Cells
                    | Measure::Metres
                    | Measure::Centimetres
                    | Measure::Unknown
            )
        )
    }

    /// In tidy words, without what it counts.
    pub fn number(self) -> String {
        Inches(self.hundredths).to_string()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Distance {
    /// In tidy words.
    pub words: String,
    pub length: Length,
}

impl Distance {
    /// On a board, it is rounded to whole cells.
    pub fn of(length: Length, grid: &Grid) -> Self {
        if !grid.is_board() {
            let words = Inches(length).to_string();
            return Self { words, length };
        }
        let cells = ((length + Grid::CELL / 2) / Grid::CELL).max(1);
        Self {
            words: cells.to_string(),
            length: cells * Grid::CELL,
        }
    }
}

/// "6", "6 inches", "a hex", "two more turns".
pub fn amount(reader: &mut Reader) -> Option<Amount> {
    reader.attempt(|reader| {
        let word = reader.peek(0)?;
        let is_one = matches!(
            reader.typed(&word.span).to_lowercase().as_str(),
            "a" | "an" | "another"
        );
        let hundredths = word.number.or(is_one.then_some(HUNDREDTHS))?;
        reader.at += 1;
        let after = &reader.line[word.span.end..];
        let measure = if starts_with_one_tick(after) {
            Some(Measure::Unknown)
        } else if after.starts_with(['"', '”', '″', '\'', '’']) {
            Some(Measure::Inches)
        } else {
            measure(reader, hundredths)
        };
        let is_counted = word.number.is_some()
            || matches!(
                measure,
                Some(Measure::Cells | Measure::Inches | Measure::Turns | Measure::Bases)
            );
        is_counted.then_some(Amount {
            hundredths,
            measure,
        })
    })
}

fn measure(reader: &mut Reader, hundredths: i64) -> Option<Measure> {
    reader.attempt(|reader| {
        if reader.peek(1).is_some_and(|word| word.measure().is_some()) {
            reader.eat(Sense::Filler);
        }
        let word = reader.take(Some)?;
        // "3 in" is a distance, but for "3 in line" and "3 in the wood".
        if reader.typed(&word.span).eq_ignore_ascii_case("in") {
            let starts_phrase = |next: &Word| {
                let is_formation = next
                    .senses
                    .iter()
                    .any(|sense| matches!(sense, Sense::Formation(_)));
                next.is_thing() || next.is(Sense::Article) || is_formation
            };
            return (!reader.peek(0).is_some_and(starts_phrase)).then_some(Measure::Inches);
        }
        // In "advance 3 turn left", it is the verb of a new clause.
        let is_verb = word.is_verb() && !word.is(Sense::Plural) && hundredths > HUNDREDTHS;
        word.measure().filter(|_| !is_verb)
    })
}

/// Consumes a distance, if one stands here.
pub fn distance(reader: &mut Reader) -> Option<Distance> {
    let start = reader.at;
    let amount = reader.attempt(|reader| amount(reader).filter(|amount| amount.is_distance()))?;
    Some(as_distance(reader, amount, reader.span_from(start)))
}

/// A measure that the game does not use is converted, and so is in doubt.
pub fn as_distance(reader: &mut Reader, amount: Amount, span: std::ops::Range<usize>) -> Distance {
    let grid = &reader.roster.field.grid;
    let Amount {
        hundredths,
        measure,
    } = amount;
    let length = match measure {
        Some(Measure::Yards | Measure::Metres) => hundredths * SCALE_INCHES / SCALE_YARDS,
        Some(Measure::Centimetres) => hundredths * 100 / CENTIMETRES_IN_100_INCHES,
        Some(Measure::Cells) => hundredths * Grid::CELL / INCH,
        None if grid.is_board() => hundredths * Grid::CELL / INCH,
        _ => hundredths,
    };
    let distance = Distance::of(length, grid);
    if hundredths == 0 {
        reader.give_up(
            span,
            "that distance is out of range",
            "Give a distance above 0.",
        );
    } else if grid.is_board() {
        if !matches!(measure, None | Some(Measure::Cells)) || distance.length != length {
            let cause = format!(
                "on this board, distances are counted in whole {}",
                plural(grid.noun())
            );
            reader.doubt(span, cause, "Write just the number, as in advance 2.");
        }
    } else if matches!(
        measure,
        Some(Measure::Metres | Measure::Centimetres | Measure::Unknown)
    ) {
        reader.doubt(
            span,
            "distances are in inches or yards",
            "Write, say, 6 or 100 yards.",
        );
    }
    distance
}

/// "Turn 4", "t4", "the fourth turn", "next turn".
pub fn turn_number(reader: &mut Reader) -> Option<i64> {
    reader.attempt(|reader| {
        reader.eat(Sense::Article);
        // "The end of turn 7" is the start of the next.
        if reader.peek(0)?.text == "end" && reader.peek(1)?.is_of() {
            reader.at += 2;
            return Some(turn_number(reader)? + 1);
        }
        if reader.eat(Sense::NextTurn) {
            return Some(i64::from(reader.roster.turn) + 1);
        }
        if let Some(ordinal) = reader.take(|word| word.ordinal) {
            return reader.eat(Sense::Turn).then_some(ordinal);
        }
        reader.eat(Sense::Turn).then_some(())?;
        let amount = amount(reader).filter(|amount| amount.measure.is_none())?;
        // "Turn 45 left" is a wheel.
        let is_wheel = reader.peek(0).is_some_and(|word| {
            let is_side = word.is_any(&[Sense::Way(Way::Left), Sense::Way(Way::Right)]);
            is_side && word.troops.is_none()
        });
        (amount.hundredths % HUNDREDTHS == 0 && !is_wheel).then_some(amount.hundredths / HUNDREDTHS)
    })
}

/// The end of "turns 1-2" or "turns 1 and 2", whose start has been read.
pub fn last_of_turns(reader: &mut Reader) -> Option<i64> {
    reader.attempt(|reader| {
        let joins = [
            Sense::Weighty,
            Sense::Link(Link::And),
            Sense::Preposition(Preposition::To),
        ];
        reader.eat_any(&joins).then_some(())?;
        let amount = amount(reader).filter(|amount| amount.measure.is_none())?;
        Some(amount.hundredths / HUNDREDTHS)
    })
}

/// "Two turns", in tidy words.
pub fn turns(reader: &mut Reader) -> Option<String> {
    reader.attempt(|reader| {
        if reader
            .peek(1)
            .is_some_and(|word| word.troops.is_some() && word.is(Sense::Nearest))
        {
            // "The next two turns".
            reader.at += 2;
        }
        let amount = amount(reader)?;
        matches!(amount.measure, Some(Measure::Turns | Measure::Moves)).then(|| amount.number())
    })
}
