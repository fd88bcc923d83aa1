//! Goes through the words of an order and gathers them into clauses. Each word must find a place:
//! as who is ordered, a verb, a part, a time, a link or a note. Any other is a doubt.

use super::asides::{aside, reason};
use super::clause::{Clause, Part};
use super::gatherer::Gatherer;
use super::reader::{DOES_NOT_FIT, Reader};
use super::sense::{Action, Link, Preposition, Sense};
use super::word::Word;

pub fn clauses<'a>(reader: &mut Reader<'a>) -> Vec<Clause<'a>> {
    let mut gatherer = Gatherer::new(reader);
    while !gatherer.reader.is_done() {
        gatherer.read_next();
    }
    gatherer.close();
    gatherer.done
}

impl Gatherer<'_, '_> {
    /// Reads at least one word. What a word is tried as first comes first.
    fn read_next(&mut self) {
        let start = self.reader.at;
        let is_read = self.read_more_of_subject()
            || self.read_link()
            || self.read_note()
            || self.read_time()
            || self.read_post()
            || self.read_pronoun()
            || self.read_subject()
            || self.read_denial()
            || self.read_verb()
            || self.read_part()
            || self.read_run_on_verb()
            || self.skip_small_word();
        if !is_read {
            self.doubt_word();
        }
        if !self.has_link() && (self.open.has_content() || self.open.is_denied) {
            self.open.extend_over(self.reader.span_from(start));
        }
    }

    fn read_link(&mut self) -> bool {
        let word = &self.reader.words[self.reader.at];
        // "N" is north, unless another order follows.
        let starts_order = |next: &Word| {
            next.is_verb()
                || next.is_thing()
                || next.way().is_some()
                || next.is_any(&[Sense::Not, Sense::Link(Link::Then)])
        };
        let is_north = word.compass().is_some() && !self.reader.peek(1).is_some_and(starts_order);
        // "Next" may be "the next battalion".
        let is_after_article = self.reader.previous().is_some_and(|word| {
            word.is(Sense::Article) && !word.is_any(&[Sense::They, Sense::Relative])
        });
        let Some(link) = word
            .link()
            .filter(|_| !is_north && !(is_after_article && word.troops.is_some()))
        else {
            return false;
        };
        self.reader.at += 1;
        let mut sequel = self
            .reader
            .remaining()
            .iter()
            .take_while(|word| word.opener().is_none());
        if link == Link::Otherwise
            && !sequel.any(|word| {
                word.is_thing() || word.is_verb() && !word.is_any(&[Sense::Modal, Sense::Wish])
            })
        {
            self.reader.doubt(
                word.span.clone(),
                "this does not say what is to be done otherwise",
                "Add an order.",
            );
        }
        self.link = self.link.max(link);
        self.starts_sentence |= link == Link::Stop;
        true
    }

    fn read_note(&mut self) -> bool {
        let is_mark = |word: &Word| {
            matches!(
                word.link(),
                Some(Link::Comma | Link::Semicolon | Link::Stop)
            )
        };
        let starts_phrase = self.reader.previous().is_none_or(is_mark);
        let leads_to_order = self.open.subject.is_none()
            && self
                .reader
                .remaining()
                .iter()
                .any(|word| word.link() == Some(Link::Comma));
        let is_beside_order = self.has_order()
            || leads_to_order
            || self.reader.words[self.reader.at].text == "having";
        let is_meanwhile = self
            .reader
            .previous()
            .is_some_and(|word| word.link() == Some(Link::While))
            && self
                .reader
                .peek(0)
                .is_some_and(|word| word.is_any(&[Sense::It, Sense::They, Sense::Copula]));
        ((starts_phrase || is_meanwhile) && is_beside_order && aside(self.reader))
            || (self.has_order() && reason(self.reader))
    }

    fn skip_small_word(&mut self) -> bool {
        let start = self.reader.at;
        let word = &self.reader.words[start];

        if word.is(Sense::Manner) {
            self.reader.notes.push(word.span.clone());
        } else if word.is_any(&[Sense::Wish, Sense::Modal, Sense::Please]) || word.text == "having"
        {
            self.note_wish(word);
        } else if word.is(Sense::There) {
            self.reader.at += 1;
            self.add_part(Part::Word(Sense::InPlace), start);
            return true;
        } else if word.is(Sense::Copula) && self.is_helping_verb() {
            self.allows_past |= self.asks;
        } else if word.preposition() == Some(Preposition::With)
            && self
                .reader
                .peek(1)
                .is_some_and(|next| next.is_any(&[Sense::It, Sense::They]))
        {
            // "Over the stream with them."
            self.reader.at += 1;
        } else if !self.says_nothing(word) {
            return false;
        }
        self.reader.at += 1;
        true
    }

    fn says_nothing(&self, word: &Word) -> bool {
        let is_last = self.reader.peek(1).is_none_or(|next| next.link().is_some());
        // Whatever "the" led up to is missing.
        if word.is(Sense::Article) && !word.is(Sense::Filler) && is_last {
            return false;
        }
        let small = [Sense::Filler, Sense::Article, Sense::Selves, Sense::Title];
        word.is_any(&small) || self.is_particle(word) || self.is_courtesy(word)
    }

    /// "Thanks for the hussars" is no order, so thanks must stand alone.
    fn is_courtesy(&self, word: &Word) -> bool {
        let is_last = self.reader.peek(1).is_none_or(|next| next.link().is_some());
        let is_floating = word.is_any(&[Sense::Leading, Sense::All]) && self.has_order();
        is_last && (word.is(Sense::Thanks) || is_floating)
    }

    /// Whether an "is" or "be" only helps the verb after it: "are advancing", "is not to", "be sent".
    fn is_helping_verb(&mut self) -> bool {
        let mut after = self.reader.remaining()[1..].iter();
        let Some(next) =
            after.find(|next| !next.is_any(&[Sense::Filler, Sense::Not, Sense::Please]))
        else {
            return false;
        };
        self.asks |= next.preposition() == Some(Preposition::To);
        (next.is_verb() && next.is(Sense::Ongoing))
            || (self.asks && (next.is(Sense::Past) || next.preposition().is_some()))
    }

    /// A preposition with nothing after it, as in "move up" or "follow close behind".
    fn is_particle(&self, word: &Word) -> bool {
        use Preposition::{Across, Along, At, Behind, Beside, From, Round, To, Toward, Via};
        let keeps_near = [Action::Follow, Action::Support, Action::Move, Action::Head]
            .iter()
            .any(|action| self.open.does(*action));
        match word.preposition() {
            // The line may have been cut short.
            Some(To | Toward | Via) if self.reader.peek(1).is_none_or(Word::ends_sentence) => false,
            Some(To | At | Along | Across | Round | From | Via | Toward) => true,
            Some(Behind | Beside) => keeps_near,
            _ => false,
        }
    }

    fn doubt_word(&mut self) {
        let reader = &mut *self.reader;
        let start = reader.at;
        let word = &reader.words[start];
        reader.at += 1;
        while word.is_unknown() && reader.peek(0).is_some_and(Word::is_unknown) {
            reader.at += 1;
        }
        // With nowhere to go, "move to Narnia" has no reading that is worth offering.
        let is_goal_lost = word.is_unknown()
            && start > 0
            && reader.words[start - 1].preposition() == Some(Preposition::To)
            && reader.ends_phrase()
            && !self.open.has_thing();
        let span = reader.span_from(start);
        let typed = reader.typed(&span);
        let remedy = "Say it another way, or put it after # to make it a comment.";
        if word.is(Sense::Retraction) {
            let cause = format!("\"{typed:.40}\" may take this order back");
            reader.give_up(span, cause, "Send just what is to stand.");
        } else if is_goal_lost {
            let cause = format!("\"{typed:.40}\" is not a place or unit that you know of");
            reader.give_up(span, cause, "Use a name from the map, or a square.");
        } else if word.is_unknown() {
            reader.doubt(
                span,
                format!("\"{typed:.40}\" is not known in orders"),
                remedy,
            );
        } else {
            reader.doubt(span, format!("\"{typed:.40}\" {DOES_NOT_FIT}"), remedy);
        }
    }
}
