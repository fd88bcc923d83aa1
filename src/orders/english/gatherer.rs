//! The clauses of an order as they are being gathered, and the clause that is still open.

use super::clause::{Clause, Part};
use super::reader::{Party, Reader};
use super::sense::{Action, Link, Sense};
use super::things::is_anyone;
use super::word::Word;
use crate::orders::grammar::instruction::Spanned;

pub struct Gatherer<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub done: Vec<Clause<'a>>,
    pub open: Clause<'a>,
    /// The strongest link since the open clause was last added to.
    pub link: Link,
    /// Whether there has been a full stop since then.
    pub starts_sentence: bool,
    /// Whether there has been a wish or a "be", after which a verb in the past may still be an order.
    pub allows_past: bool,
    /// Whether there has been a "please", a "will" or the like.
    pub asks: bool,
}

impl<'r, 'a> Gatherer<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>) -> Self {
        let mut open = Clause::after(Link::Stop);
        open.is_first = true;
        Self {
            reader,
            done: Vec::new(),
            open,
            link: Link::None,
            starts_sentence: false,
            allows_past: false,
            asks: false,
        }
    }

    /// Ends the open clause, if it has anything in it, so that what comes next starts another.
    pub fn close(&mut self) {
        let is_left_hanging = self.reader.is_done() && !self.open.times.is_empty();
        if self.open.has_content() || is_left_hanging {
            let next = Clause::after(self.link);
            self.done.push(std::mem::replace(&mut self.open, next));
            self.open.is_first = self.starts_sentence;
        } else if self.link > Link::Stop {
            self.open.link = self.link;
        }
        self.stay_in_clause();
    }

    /// Drops the links that have been read, since the open clause goes on past them.
    pub fn stay_in_clause(&mut self) {
        self.link = Link::None;
        self.starts_sentence = false;
    }

    pub fn has_link(&self) -> bool {
        self.link != Link::None
    }

    /// Whether the next word would be the first of a clause.
    pub fn is_between_clauses(&self) -> bool {
        self.has_link() || !self.open.has_content()
    }

    /// Whether anyone has been told anything yet.
    pub fn has_order(&self) -> bool {
        self.open.has_content() || !self.done.is_empty()
    }

    /// Adds a part that was read from `start` to here.
    pub fn add_part(&mut self, value: Part, start: usize) {
        let span = self.reader.span_from(start);
        self.open.parts.push(Spanned { value, span });
        self.stay_in_clause();
    }

    /// The troops that the latest clause with a subject names.
    pub fn subject_mut(&mut self) -> Option<&mut Party<'a>> {
        let mut clauses = std::iter::once(&mut self.open).chain(self.done.iter_mut().rev());
        clauses.find_map(|clause| clause.subject.as_mut())
    }

    pub fn has_subject_in_sentence(&self) -> bool {
        let mut clauses = std::iter::once(&self.open).chain(self.done.iter().rev());
        let found = clauses.find(|clause| clause.subject.is_some() || clause.is_first);
        !self.starts_sentence && found.is_some_and(|clause| clause.subject.is_some())
    }

    /// Whether the open clause's verb only leads up to another: "try to", "keep", "go and", "stop".
    pub fn is_verb_light(&self) -> bool {
        let is_manner = |part: &Part| {
            matches!(
                part,
                Part::Word(Sense::Haste | Sense::ThisTurn | Sense::Pace(_))
            )
        };
        let has_no_goal = self.open.parts.iter().all(|part| is_manner(&part.value));
        self.open.actions.iter().any(|action| match action {
            Action::Begin => {
                !self.has_link()
                    || (has_no_goal && self.link == Link::And && self.open.actions.len() == 1)
            }
            Action::Send | Action::Keep | Action::CarryOn => has_no_goal && !self.has_link(),
            Action::Cancel => has_no_goal && !self.has_link() && self.is_before_thing_cancelled(),
            Action::Head => has_no_goal && self.link <= Link::And,
            _ => false,
        })
    }

    /// "Stop firing", "call off the attack", "cancel the dragoons' charge".
    fn is_before_thing_cancelled(&self) -> bool {
        let is_owner = |word: &Word| word.is(Sense::Article) || word.is_possessive;
        self.reader.sees(Sense::Ongoing) || self.reader.previous().is_some_and(is_owner)
    }

    /// Whether the next word is a verb, as far as the words beside it show.
    pub fn sees_verb(&self) -> bool {
        let reader = &*self.reader;
        let Some(word) = reader
            .peek(0)
            .filter(|word| word.is_verb() && !word.is(Sense::Facing) && !self.sees_named_flank())
        else {
            return false;
        };
        let is_light = self.is_verb_light();
        if !self.open.actions.is_empty() && !self.has_link() && !is_light {
            return false;
        }
        let follows_article = reader
            .previous()
            .is_some_and(|word| word.is(Sense::Article) && !word.is(Sense::Relative));
        if self.could_be_noun(word) {
            return !follows_article && self.has_object_after(word);
        }
        // "Renew the attack."
        !follows_article || is_light
    }

    /// "The left flank" has no verb.
    pub fn sees_named_flank(&self) -> bool {
        self.reader.sees(Sense::Flank)
            && self
                .reader
                .previous()
                .is_some_and(|word| word.way().is_some())
    }

    fn could_be_noun(&self, word: &Word) -> bool {
        let reader = &*self.reader;
        let is_part_of_place = word.is_any(&[Sense::Heart, Sense::Edge])
            && reader
                .peek(1)
                .is_some_and(|next| next.is_of() || next.is_cell());
        // "The Turcos rest" are not "the rest".
        if word.is(Sense::Rest) && self.open.subject.is_some() {
            return false;
        }
        word.place.is_some()
            || word
                .troops
                .as_ref()
                .is_some_and(|troops| is_anyone(troops, reader.roster))
            || is_part_of_place
            || (word.formation().is_some()
                && !word.does(Action::Form)
                && !word.does(Action::Occupy))
            || (word.does(Action::Occupy) && word.formation().is_some())
            || (word.is(Sense::Leading) && word.is(Sense::Ongoing))
    }

    /// "Ford the stream" has a verb, but not "ford, then halt" or "support: halt".
    fn has_object_after(&self, word: &Word) -> bool {
        let Some(next) = self.reader.peek(1) else {
            return false;
        };
        let is_object =
            next.is_thing() && !next.is_verb() && !(word.is(Sense::Heart) && next.is_cell());
        is_object || next.is_any(&[Sense::Article, Sense::It, Sense::They])
    }
}
