//! Reads how troops are to be drawn up: a unit's formation, and how several stand to each other.

use super::cursor::{Cursor, Found};
use super::instruction::Instruction;
use super::unit_name::{match_units_preferring, one_unit, skip_articles};
use super::vocabulary::{FORMATIONS, Phrases};
use crate::orders::roster::RosterUnit;
use crate::orders::syntax::{Arrangement, BodyShape, PostInBody, Step};
use crate::scenario::Formation;

const POSTS: Phrases<PostInBody> = &[
    ("on the left|on its left|on their left", PostInBody::Left),
    (
        "on the right|on its right|on their right",
        PostInBody::Right,
    ),
    (
        "leading|in front|in the lead|at the head",
        PostInBody::Leading,
    ),
];

/// For several units, "in line" is both the formation of each and the shape of the whole.
#[derive(Default)]
pub struct DrawnUp {
    pub formation: Option<Formation>,
    shape: Option<BodyShape>,
}

impl DrawnUp {
    /// Reads "in line" or the like. Says whether there was one.
    pub fn read(&mut self, cursor: &mut Cursor) -> bool {
        if !cursor.look_ahead(|cursor| cursor.eat("in|as") && cursor.sees_any(FORMATIONS)) {
            return false;
        }
        cursor.eat("in|as");
        self.read_name(cursor)
    }

    /// The same, without its "in".
    pub fn read_name(&mut self, cursor: &mut Cursor) -> bool {
        if cursor.antecedents.is_for_several && cursor.eat("2 lines") {
            self.shape = Some(BodyShape::TwoLines);
            self.formation = Some(Formation::Line);
        } else if let Some(formation) = cursor.pick(FORMATIONS) {
            self.formation = Some(formation);
            self.shape = match formation {
                Formation::Line if cursor.antecedents.is_for_several => Some(BodyShape::Line),
                Formation::Column if cursor.antecedents.is_for_several => Some(BodyShape::Column),
                _ => self.shape,
            };
        } else {
            return false;
        }
        cursor.eat("formation");
        true
    }

    pub fn arrangement(&self) -> Option<Instruction> {
        Some(Instruction::Arrange(Arrangement {
            shape: Some(self.shape?),
            posts: Vec::new(),
        }))
    }

    /// The steps, with the formation before them and the arrangement after.
    pub fn around(&self, steps: Vec<Step>) -> Vec<Instruction> {
        let steps = self.formation.map(Step::Form).into_iter().chain(steps);
        steps
            .map(Instruction::Step)
            .chain(self.arrangement())
            .collect()
    }
}

/// "1st Battalion on the right", "with the rifles leading".
pub fn post_in_body(cursor: &mut Cursor) -> Found<Instruction> {
    if !cursor.antecedents.is_for_several {
        return Ok(None);
    }
    cursor.attempt(|cursor| {
        cursor.eat("with");
        skip_articles(cursor);
        let Some(units) = match_units_preferring(cursor, RosterUnit::is_mine) else {
            return Ok(None);
        };
        let post = cursor.look_ahead(|cursor| {
            cursor.at += units.fit.tokens;
            cursor.pick(POSTS).filter(|_| !cursor.sees("of"))
        });
        let Some(post) = post else {
            return Ok(None);
        };
        let unit = one_unit(cursor, &units)?.id;
        cursor.pick(POSTS);
        Ok(Some(Instruction::Arrange(Arrangement {
            shape: None,
            posts: vec![(unit, post)],
        })))
    })
}
