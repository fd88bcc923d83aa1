//! A position among the words of a sentence, with what has been said before it and whatever is in
//! doubt. It knows none of the grammar.
//!
//! A doubt never stops the reading: the likeliest meaning is taken, and the result is offered
//! instead of being stored. To find other offers, the same words are read again as another `variant`.

use std::ops::Range;

use super::mention::Mention;
use super::sense::{Preposition, Sense};
use super::word::Word;
use crate::error::Mistake;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::orders::refusal::Refusal;
use crate::orders::roster::{Roster, RosterUnit};
use crate::orders::syntax::Order;
use crate::scenario::Kind;

/// The most things that a pronoun is tried against.
const MAX_REMEMBERED: usize = 8;

/// What is said of known words that have no place in their sentence.
pub const DOES_NOT_FIT: &str = "does not fit in this order";

/// Whether the rules allow that unit an order.
pub type RuleCheck<'a> = &'a dyn Fn(UnitId, &Order) -> Result<(), Refusal>;

/// Some troops, once it is known which are meant.
#[derive(Debug, Clone)]
pub struct Party<'a> {
    /// In the tidy words of the order language.
    pub words: String,
    /// None are listed for "the nearest enemy".
    pub units: Vec<&'a RosterUnit>,
    pub is_group: bool,
}

impl PartialEq for Party<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl Party<'_> {
    pub fn has(&self, unit: UnitId) -> bool {
        self.units.iter().any(|own| own.id == unit)
    }

    /// The kind that they all are, leaving aside any leaders among them.
    pub fn kind(&self) -> Option<Kind> {
        let mut kinds = self
            .units
            .iter()
            .map(|unit| unit.kind)
            .filter(|&kind| kind != Kind::Leader);
        match kinds.next() {
            None if self.units.is_empty() => None,
            None => Some(Kind::Leader),
            Some(first) => kinds.all(|kind| kind == first).then_some(first),
        }
    }

    /// Where the first of them stands.
    pub fn at(&self) -> Option<Point> {
        self.units.first().map(|unit| unit.pose.at)
    }

    /// Whether they are "everyone else", who are known only once every line has been read.
    pub fn is_rest(&self) -> bool {
        self.words.starts_with("all other")
    }

    pub fn is_several(&self) -> bool {
        self.units.len() > 1
    }
}

/// A place, once it is known which is meant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spot {
    /// In tidy words.
    pub words: String,
    pub at: Point,
    /// The terrain that it is, or is a part of.
    pub feature: Option<usize>,
    pub precision: Precision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Something on the map, as a whole.
    Whole,
    /// A cell or a point.
    Exact,
    /// It is given by way of something else: "north of the ford".
    Relative,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Thing {
    Place(Spot),
    Troops(Mention),
}

/// What earlier words of a line have settled.
#[derive(Clone, Default)]
pub struct Context<'a> {
    /// Who was last ordered, and how they were mentioned.
    pub subject: Option<Party<'a>>,
    /// Who was ordered before them.
    pub earlier_subject: Option<Party<'a>>,
    /// What "it", "them" and "there" may mean, with the latest last.
    pub things: Vec<Thing>,
}

impl<'a> Context<'a> {
    pub fn remember(&mut self, thing: Thing) {
        if self.things.len() == MAX_REMEMBERED {
            self.things.remove(0);
        }
        self.things.push(thing);
    }

    pub fn set_subject(&mut self, subject: Party<'a>) {
        let is_new = self
            .subject
            .as_ref()
            .is_none_or(|last| last.words != subject.words);
        if is_new {
            self.earlier_subject = self.subject.replace(subject);
        }
    }

    /// The last thing that was named, if it is troops.
    pub fn last_troops(&self) -> Option<&Mention> {
        match self.things.last()? {
            Thing::Troops(troops) => Some(troops),
            Thing::Place(_) => None,
        }
    }

    /// The places that have been named, with the latest first.
    pub fn places(&self) -> impl Iterator<Item = &Spot> {
        self.things.iter().rev().filter_map(|thing| match thing {
            Thing::Place(spot) => Some(spot),
            Thing::Troops(_) => None,
        })
    }
}

#[derive(Debug, Clone)]
pub struct Doubt {
    pub mistake: Mistake,
    /// How many readings there are to offer. With none, nothing is offered.
    pub options: usize,
}

pub struct Reader<'a> {
    pub line: &'a str,
    pub words: &'a [Word],
    /// The index of the next word.
    pub at: usize,
    pub roster: &'a Roster,
    pub check: RuleCheck<'a>,
    pub context: Context<'a>,
    pub doubts: Vec<Doubt>,
    /// What was understood to be no part of the order, such as a reason.
    pub notes: Vec<Range<usize>>,
    /// Those of the notes that name a place or troops, and so may say what a vague order is for.
    pub reasons_with_names: Vec<Range<usize>>,
    /// The option to take at the first doubt that has several.
    pub variant: usize,
}

impl<'a> Reader<'a> {
    pub fn peek(&self, ahead: usize) -> Option<&'a Word> {
        self.words.get(self.at + ahead)
    }

    pub fn previous(&self) -> Option<&'a Word> {
        self.words[..self.at].last()
    }

    pub fn remaining(&self) -> &'a [Word] {
        &self.words[self.at..]
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.words.len()
    }

    pub fn sees(&self, sense: Sense) -> bool {
        self.peek(0).is_some_and(|word| word.is(sense))
    }

    pub fn sees_preposition(&self, preposition: Preposition) -> bool {
        self.sees(Sense::Preposition(preposition))
    }

    /// Whether nothing follows but a mark, a link or the end.
    pub fn ends_phrase(&self) -> bool {
        self.peek(0).is_none_or(|word| word.link().is_some())
    }

    pub fn eat(&mut self, sense: Sense) -> bool {
        self.eat_any(&[sense])
    }

    pub fn eat_any(&mut self, senses: &[Sense]) -> bool {
        self.take(|word| word.is_any(senses).then_some(()))
            .is_some()
    }

    /// Consumes any number of words with one of these senses.
    pub fn skip(&mut self, senses: &[Sense]) {
        while self.eat_any(senses) {}
    }

    /// Consumes the next word if `pick` makes something of it.
    pub fn take<T>(&mut self, pick: impl FnOnce(&'a Word) -> Option<T>) -> Option<T> {
        let picked = pick(self.peek(0)?)?;
        self.at += 1;
        Some(picked)
    }

    /// Runs `read`, and leaves no trace of it if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (at, doubts, notes) = (self.at, self.doubts.len(), self.notes.len());
        let found = read(self);
        if found.is_none() {
            self.at = at;
            self.doubts.truncate(doubts);
            self.notes.truncate(notes);
        }
        found
    }

    /// The bytes of the words from `start` to here, or of the word at `start` if there are none.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        let last = self.words.len() - 1;
        let first = &self.words[start.min(last)];
        first.span.start
            ..self.words[self.at.saturating_sub(1).max(start).min(last)]
                .span
                .end
    }

    pub fn typed(&self, span: &Range<usize>) -> &'a str {
        &self.line[span.clone()]
    }

    /// Notes a doubt with one likely reading, which the caller goes on to take.
    pub fn doubt(
        &mut self,
        span: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.choose(Mistake::new(span, cause, remedy), 1);
    }

    /// Notes a doubt that leaves nothing fit to offer.
    pub fn give_up(
        &mut self,
        span: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.choose(Mistake::new(span, cause, remedy), 0);
    }

    /// Notes a doubt between so many options, likeliest first, and says which to take.
    pub fn choose(&mut self, mistake: Mistake, options: usize) -> usize {
        let is_first_choice = self.doubts.iter().all(|doubt| doubt.options <= 1);
        self.doubts.push(Doubt { mistake, options });
        if is_first_choice && self.variant < options {
            self.variant
        } else {
            0
        }
    }

    /// Like `choose`, but it gives the option itself. There must be at least one.
    pub fn choose_from<T>(&mut self, mistake: Mistake, mut options: Vec<T>) -> T {
        let chosen = self.choose(mistake, options.len());
        options.swap_remove(chosen)
    }
}
