//! Reads which units an order is for.

use super::cursor::{Cursor, Found};
use super::names::{Allegiance, Exactness, Listed};
use super::vocabulary::{IF, KINDS};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::scenario::Kind;
use crate::text::lexer::Lexeme;

const EXCEPT: &str = "except|except for|but|apart from|other than";

#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub named: Vec<UnitId>,
    /// Units taken in by `all`, or `all infantry`.
    pub swept: Vec<UnitId>,
    /// `everyone else`, or the rest of one kind: known only once every line is read.
    pub rest: Option<Option<Kind>>,
    pub except: Vec<UnitId>,
}

impl Cursor<'_> {
    pub fn no_subject(&mut self) -> Mistake {
        let mine = |unit: &Listed| unit.standing == Allegiance::Mine && unit.in_play;
        let ids = self.roster.units.iter().filter(|unit| mine(unit)).map(|unit| unit.id.as_str());
        let ids: Vec<&str> = ids.take(12).collect();
        if self.sees_verb() && self.peek(1) != Some(&Lexeme::Mark(':')) {
            let remedy =
                format!("Start the line with one, as in \"{}: ...\", or with \"all\".", ids.first().unwrap_or(&"unit"));
            return self.mistake("this order names no unit", remedy);
        }
        self.skip_articles();
        let remedy = match self.roster.likeliest(self.word(), mine, false) {
            Some(near) => format!("Did you mean {near}?"),
            None => format!("Start the line with a unit: {}.", ids.join(", ")),
        };
        self.expected("one of your units", remedy)
    }

    pub fn subject(&mut self) -> Found<Subject> {
        let mut subject = Subject::default();
        if !self.add_units(&mut subject)? {
            return Ok(None);
        }
        self.add_more_units(&mut subject)?;
        let excepting = |cursor: &mut Self| {
            cursor.mark(",");
            cursor.eat(EXCEPT)
        };
        if self.would(excepting) {
            excepting(self);
            let mut except = Subject::default();
            if !self.add_units(&mut except)? {
                return Err(self.no_subject());
            }
            self.add_more_units(&mut except)?;
            subject.except = [except.named, except.swept].concat();
        }
        Ok(Some(subject))
    }

    fn add_more_units(&mut self, subject: &mut Subject) -> Result<(), Mistake> {
        loop {
            let start = self.at;
            let is_joined = self.mark(",&+/") | self.eat("and");
            if is_joined && self.sees_subject_or_no_verb() && !self.sees(IF) && !self.sees(EXCEPT) {
                if !self.add_units(subject)? {
                    let is_list = self.tokens[start].lexeme != Lexeme::Mark(',')
                        || self.line[self.word_span().end..].contains(':');
                    return Err(if is_list { self.no_subject() } else { self.no_verb() });
                }
            } else {
                self.at = start;
                return Ok(());
            }
        }
    }

    /// After a comma in a list of units, a verb ends the list, unless it is a unit's id as well.
    fn sees_subject_or_no_verb(&mut self) -> bool {
        !self.sees_verb() || self.units_here(|_| true).is_some_and(|(fit, _)| fit.exactness == Exactness::Id)
    }

    /// Adds one unit, or one class of them.
    fn add_units(&mut self, subject: &mut Subject) -> Result<bool, Mistake> {
        const REST: &str = "everyone else|everybody else|everything else|all other|all remaining|all the rest|\
             all the other|the rest|rest|the other|other|remaining|the remaining|the remainder|all else";
        let start = self.at;
        let is_mine = |unit: &Listed| unit.standing == Allegiance::Mine;
        if self.eat(REST) {
            self.eat("of the|of my|of our");
            subject.rest = Some(self.pick(KINDS));
            self.eat("unit|troops|army");
            return Ok(true);
        }
        let is_all = self.eat("all|all of|both|both of|every|everyone|everybody|everything|the whole army|whole army");
        self.skip_articles();
        let named = self.units_preferring(is_mine);
        let before = self.at;
        let kind = self.pick(KINDS);
        let is_better_named = |tokens: usize, exactness: Exactness, units: &[&Listed]| match kind {
            Some(_) => before + tokens > self.at || (!is_all && exactness != Exactness::Part && is_mine(units[0])),
            None => !is_all || is_mine(units[0]),
        };
        let named = named.filter(|(fit, units)| is_better_named(fit.tokens, fit.exactness, units));
        let commanded = self.roster.units.iter().filter(|unit| is_mine(unit) && unit.in_play);
        match named {
            Some((fit, units))
                if is_all
                    && !self.would(|cursor| {
                        cursor.at = before;
                        cursor.sees_verb()
                    }) =>
            {
                self.at = before + fit.tokens;
                subject.named.extend(units.iter().filter(|unit| unit.in_play && is_mine(unit)).map(|unit| unit.id));
            }
            Some((fit, units)) if !is_all => {
                self.at = before;
                let unit = self.just_one(fit, &units)?;
                if !is_mine(unit) {
                    let whose = if unit.standing == Allegiance::Enemy { "the enemy's" } else { "another commander's" };
                    return Err(self.mistake_from(
                        before,
                        format!("{} is {whose}", unit.id),
                        "Order only your own units.",
                    ));
                }
                subject.named.push(unit.id);
            }
            _ if is_all || kind.is_some() => {
                self.eat("unit|troops");
                let swept: Vec<UnitId> =
                    commanded.filter(|unit| kind.is_none_or(|kind| unit.kind == kind)).map(|unit| unit.id).collect();
                if swept.is_empty() {
                    return Err(self.mistake_from(start, "you have no such units left", "Remove this line."));
                }
                subject.swept.extend(swept);
            }
            _ => {
                self.at = start;
                return Ok(false);
            }
        }
        Ok(true)
    }
}
