//! Decides whether the writer's own troops, where they are named, are the ones who are ordered.

use super::clause::Part;
use super::gatherer::Gatherer;
use super::party::{Role, likelier_role, party};
use super::reader::{Party, Reader};
use super::sense::{Action, Link, Preposition, Sense};
use super::subject::{everyone, exception, subject, with_his};
use super::word::Word;
use crate::scenario::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SubjectOf {
    OpenClause,
    NewClause,
    /// A new clause, with no link before it.
    RunOn,
}

impl Gatherer<'_, '_> {
    pub fn read_subject(&mut self) -> bool {
        let start = self.reader.at;
        let (doubts, things) = (self.reader.doubts.len(), self.reader.context.things.len());
        let preposition = self.reader.take(Word::preposition);
        if self.may_start_subject(preposition)
            && let Some(troops) = subject(self.reader)
            && let Some(position) = self.subject_position(preposition, start)
        {
            if position == SubjectOf::RunOn {
                let span = self.reader.span_from(start);
                self.reader.doubt(
                    span,
                    "this may start another order",
                    "Put a full stop between two orders.",
                );
            }
            // In "one gunner left" and "the three front brigades", what went before is no part of an order.
            let follows_number = position == SubjectOf::OpenClause
                && preposition.is_none()
                && self.open.has(|part| matches!(part, Part::Amount(_)));
            if follows_number {
                let span = self.reader.span_from(start);
                self.reader.give_up(
                    span,
                    "a number does not say which troops are meant",
                    "Name them.",
                );
            }
            // "The horse charge, and so disengage the Lifeguard."
            let is_object = position == SubjectOf::OpenClause
                && !self.open.actions.is_empty()
                && !self.open.does(Action::Send);
            if is_object && self.open.link == Link::And && self.has_subject_in_sentence() {
                let span = self.reader.span_from(start);
                self.reader.doubt(
                    span,
                    "it is not clear who this part is for",
                    "Give each unit a sentence of its own.",
                );
            }
            if position != SubjectOf::OpenClause {
                self.close();
            }
            self.reader.context.set_subject(troops.clone());
            self.open.subject = Some(troops);
            return true;
        }
        self.reader.at = start;
        self.reader.doubts.truncate(doubts);
        self.reader.context.things.truncate(things);
        false
    }

    fn may_start_subject(&self, preposition: Option<Preposition>) -> bool {
        let reader = &*self.reader;
        let mut words = reader.remaining().iter();
        let Some(first) = words.find(|word| !word.is(Sense::Article) || word.is_thing()) else {
            return false;
        };
        if preposition.is_none() && self.sees_verb() {
            return false;
        }
        match &first.troops {
            // In "the guns all fire", "all" is nobody new.
            None => !self.has_subject_in_sentence() && !self.open.has_content(),
            Some(troops) => {
                self.is_between_clauses()
                    || likelier_role(troops, Role::Friend, reader.roster) == Role::Friend
            }
        }
    }

    /// For own troops that have just been read, from `start`.
    fn subject_position(
        &self,
        preposition: Option<Preposition>,
        start: usize,
    ) -> Option<SubjectOf> {
        let is_particle = matches!(
            preposition,
            Some(Preposition::Along | Preposition::At | Preposition::From)
        );
        match preposition {
            // "Bring up the reserve."
            Some(_)
                if is_particle
                    && self.open.parts.is_empty()
                    && self.open.actions.contains(&Action::Send) =>
            {
                self.position_after_verb()
            }
            Some(preposition) => self.position_after_preposition(preposition),
            None if !self.open.has_content() => {
                let is_under_title = self.link == Link::Colon && self.is_told_something();
                (self.open.subject.is_none() || is_under_title).then_some(SubjectOf::NewClause)
            }
            None if self.has_link() => self.position_after_link(start),
            None => self.position_after_verb(),
        }
    }

    /// The next word that says anything.
    fn next_word(&self) -> Option<&Word> {
        let mut words = self.reader.remaining().iter();
        words.find(|word| !word.is(Sense::Filler) || word.preposition().is_some())
    }

    fn is_told_something(&self) -> bool {
        let leads_to_order = [
            Sense::Modal,
            Sense::Link(Link::Colon),
            Sense::Preposition(Preposition::InSupportOf),
        ];
        self.next_word()
            .is_some_and(|word| word.is_sure_verb() || word.is_any(&leads_to_order))
    }

    /// "Shell the village with the guns", "no change for the guns", "with the 74th in support".
    fn position_after_preposition(&self, preposition: Preposition) -> Option<SubjectOf> {
        let can_order = match preposition {
            Preposition::With | Preposition::By => true,
            Preposition::For => self.asks || self.open.actions.contains(&Action::CarryOn),
            _ => false,
        };
        let is_in_open_clause = self.link < Link::Semicolon || !self.open.has_content();
        if can_order && is_in_open_clause && !self.has_subject_in_sentence() {
            return Some(SubjectOf::OpenClause);
        }
        let has_own_verb = self.next_word().is_some_and(|word| {
            word.is(Sense::Ongoing) || word.preposition() == Some(Preposition::InSupportOf)
        });
        (preposition == Preposition::With && has_own_verb).then_some(SubjectOf::NewClause)
    }

    /// With nothing after them, troops are more of a list, as in "support Gerard and Byron".
    fn position_after_link(&self, start: usize) -> Option<SubjectOf> {
        let has_more = self.next_word().is_some_and(|word| match word.link() {
            None | Some(Link::Colon) => true,
            Some(link) => link == Link::Comma && self.starts_sentence,
        });
        if has_more || self.reader.words[start - 1].is(Sense::Wish) {
            return Some(SubjectOf::NewClause);
        }
        // "Forward, hussars!"
        let is_addressed = self.open.is_first
            && !self.open.is_personal
            && !self.starts_sentence
            && !self.has_subject_in_sentence();
        is_addressed.then_some(SubjectOf::OpenClause)
    }

    /// "Halt the reserve" orders the reserve, but "support the reserve" does not.
    fn position_after_verb(&self) -> Option<SubjectOf> {
        let open = &self.open;
        let earlier_subject = self.reader.context.subject.as_ref();
        let takes_troops = open
            .action()
            .is_some_and(|action| action.is_friendly() || action.is_hostile());
        if open.subject.is_some() {
            return (!takes_troops && self.is_told_something()).then_some(SubjectOf::RunOn);
        }
        let goes_on = self
            .next_word()
            .is_some_and(|word| word.preposition().is_some());
        let is_by_leader =
            earlier_subject.is_some_and(|subject| subject.kind() == Some(Kind::Leader));
        let is_object = takes_troops
            || (open.actions.contains(&Action::Take) && !goes_on)
            || (open.actions.contains(&Action::Rally) && is_by_leader);
        // "Attach Rupert to the cavaliers", "aim the guns at the wall".
        let is_imperative =
            earlier_subject.is_none() && goes_on && open.action() != Some(Action::Support);
        (!is_object || is_imperative).then_some(SubjectOf::OpenClause)
    }

    /// "They" or "it" for the troops who were last ordered, "nobody", and "I" or "you" for the writer
    /// or the umpire.
    pub fn read_pronoun(&mut self) -> bool {
        let Some(word) = self.reader.peek(0) else {
            return false;
        };
        let is_article = word.is(Sense::Article)
            && self
                .reader
                .peek(1)
                .is_some_and(|next| next.is_thing() && !next.is_verb());
        let is_pronoun = word.is_any(&[Sense::It, Sense::They]) && !is_article;
        if word.is(Sense::We) && (self.is_between_clauses() || self.open.parts.is_empty()) {
            self.open.is_personal = true;
        } else if is_pronoun && (self.is_between_clauses() || self.is_object_ordered()) {
            if self.has_link() {
                self.close();
            }
            self.open.has_pronoun = true;
            self.open
                .things_before
                .clone_from(&self.reader.context.things);
        } else if word.is(Sense::Nobody) && self.is_between_clauses() {
            self.close();
            self.open.is_denied = true;
            self.open.subject = party(self.reader, &everyone(), Role::Own, &word.span);
        } else {
            return false;
        }
        self.reader.at += 1;
        true
    }

    /// Whether the "them" after the open clause's verb are the troops who are ordered: "pull them back".
    fn is_object_ordered(&self) -> bool {
        let goes_on = self.reader.peek(1).is_some_and(|word| {
            word.link().is_none() && !word.is_any(&[Sense::InFlank, Sense::InRear, Sense::Manner])
        });
        let takes_own_troops = |action: &Action| match action {
            Action::Take | Action::Leave | Action::Keep | Action::Head => goes_on,
            Action::Send
            | Action::Move
            | Action::Retire
            | Action::Sidestep
            | Action::Begin
            | Action::Turn => true,
            Action::Limber | Action::Unlimber | Action::Deploy | Action::Form | Action::Face => {
                true
            }
            _ => false,
        };
        let is_imperative = self.open.subject.is_none() && self.open.parts.is_empty();
        let is_hostile = self.open.actions.iter().any(|action| action.is_hostile())
            || self.open.does(Action::Face) && !goes_on;
        is_imperative && !is_hostile && self.open.actions.iter().any(takes_own_troops)
    }

    /// What says more of the subject, after its verb: "but the guns", "with his infantry".
    pub fn read_more_of_subject(&mut self) -> bool {
        let Some(troops) = self.subject_mut().cloned() else {
            return false;
        };
        let has_with = self.reader.sees(Sense::Preposition(Preposition::With));
        let narrower = self.reader.attempt(|reader| {
            if has_with
                || reader
                    .peek(0)?
                    .troops
                    .as_ref()
                    .is_some_and(|troops| troops.says_theirs)
            {
                return with_his(reader, &troops);
            }
            without_exception(reader, &troops)
        });
        let (Some(narrower), Some(subject)) = (narrower, self.subject_mut()) else {
            return false;
        };
        *subject = narrower.clone();
        self.reader.context.subject = Some(narrower);
        true
    }
}

/// "General advance, everything but the guns."
fn without_exception<'a>(reader: &mut Reader<'a>, troops: &Party<'a>) -> Option<Party<'a>> {
    reader.eat(Sense::Link(Link::Comma));
    reader.eat_any(&[Sense::Army, Sense::All]);
    let left_out = exception(reader).filter(|_| troops.is_several() && reader.ends_phrase())?;
    let mut rest = troops.clone();
    rest.leave_out(&left_out);
    Some(rest)
}
