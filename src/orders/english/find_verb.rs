//! Finds the verb of each clause, with any "not", and tells a purpose from a further order.

use super::asides::purpose;
use super::clause::Part;
use super::gatherer::Gatherer;
use super::party::{Role, party};
use super::reader::Thing;
use super::sense::{Action, Link, Preposition, Sense};
use super::subject::everyone;
use super::word::Word;
use crate::orders::grammar::instruction::Spanned;

impl<'a> Gatherer<'_, 'a> {
    pub fn read_denial(&mut self) -> bool {
        let start = self.reader.at;
        if !self.reader.eat(Sense::Not) {
            return false;
        }
        // It may follow its verb: "the reserve moves not", "yield not one yard".
        let mut phrase = self
            .reader
            .remaining()
            .iter()
            .take_while(|word| word.link().is_none());
        let is_after_bare_verb = !self.has_link() && self.open.parts.is_empty();
        let has_own_verb = phrase.any(Word::is_sure_verb);
        // "Hold not fire" has a verb on each side.
        let is_between_verbs = is_after_bare_verb && has_own_verb && self.open.does(Action::Hold);
        let is_of_a_verb = self
            .reader
            .remaining()
            .iter()
            .find(|word| !leads_to_verb(word))
            .is_some_and(Word::is_verb)
            || (is_after_bare_verb && !has_own_verb && self.open.has_content());
        if !is_after_bare_verb || (has_own_verb && !self.open.does(Action::Begin)) {
            self.close();
        }
        let span = self.reader.span_from(start);
        if self.open.is_denied {
            self.reader.give_up(
                span,
                "this has two words of denial",
                "Say it with one \"not\", or none.",
            );
        } else if self.reader.ends_phrase() && !self.open.has_content() {
            self.reader.give_up(
                span,
                "this does not say what is not to be done",
                "Add a verb.",
            );
        } else if !is_of_a_verb || is_between_verbs {
            self.reader.doubt(
                span,
                "it is not clear what this denies",
                "Put a verb after it, as in: do not cross the stream.",
            );
        }
        self.open.is_denied = true;
        true
    }

    /// Reads a verb where a clause needs one, perhaps after "to".
    pub fn read_verb(&mut self) -> bool {
        let start = self.reader.at;
        let is_infinitive = self.reader.sees_preposition(Preposition::To)
            || self.reader.sees_preposition(Preposition::For);
        if (is_infinitive && self.read_purpose()) || self.read_late_pace() {
            return true;
        }
        self.reader.at += usize::from(is_infinitive);
        if !self.sees_verb() {
            self.reader.at = start;
            return false;
        }
        self.asks |= is_infinitive;
        self.take_verb();
        true
    }

    /// Reads a word that can only be a verb, as the start of a clause with no link before it.
    pub fn read_run_on_verb(&mut self) -> bool {
        let start = self.reader.at;
        let makes_noun = |word: &Word| {
            word.is_possessive || word.is_any(&[Sense::Article, Sense::Any]) || word.is_of()
        };
        if self.reader.previous().is_some_and(makes_noun) || self.sees_named_flank() {
            return false;
        }
        self.reader
            .eat_any(&[Preposition::To, Preposition::For].map(Sense::Preposition));
        let is_verb = |word: &Word| {
            word.is_verb()
                && !word.is_any(&[Sense::Filler, Sense::Modal, Sense::Wish, Sense::Manner])
        };
        if !self.reader.peek(0).is_some_and(is_verb) {
            self.reader.at = start;
            return false;
        }
        // "Fire at the infantry now passing the stream."
        let has_other_troops = self
            .open
            .has(|part| matches!(part, Part::Thing(_, Thing::Troops(_))));
        if has_other_troops && self.reader.sees(Sense::Ongoing) {
            let span = self.reader.span_from(start);
            self.reader.doubt(
                span,
                "it is not clear who is doing this",
                "Leave it out, or put \"and\" before it.",
            );
        }
        self.take_verb();
        true
    }

    /// "To the ford, double time."
    fn read_late_pace(&mut self) -> bool {
        let start = self.reader.at;
        let has_goal = self.link == Link::Comma && self.open.has_thing();
        let pace = self.reader.attempt(|reader| {
            let pace = reader.take(|word| {
                word.find(|sense| matches!(sense, Sense::Pace(_) | Sense::Haste).then_some(sense))
            })?;
            (has_goal && reader.ends_phrase()).then_some(pace)
        });
        pace.map(|pace| self.add_part(Part::Word(pace), start))
            .is_some()
    }

    fn take_verb(&mut self) {
        let word = &self.reader.words[self.reader.at];
        self.check_tense(word);
        self.note_wish(word);
        let is_light = self.is_verb_light();
        self.reader.at += 1;
        if is_light {
            self.stay_in_clause();
            self.open.is_called_off |= self.open.does(Action::Cancel);
            // "Keep moving" keeps the destination.
            let keeps_on = self.open.does(Action::CarryOn) || self.open.does(Action::Keep);
            if keeps_on && word.does(Action::Move) {
                self.open.actions = vec![Action::KeepGoing];
                return;
            }
        } else if self.has_link()
            || !self.open.actions.is_empty()
            || self.is_after_verbless_move(word)
        {
            self.close();
        }
        self.open.actions = word.actions().collect();
        self.open.verb_span = word.span.clone();
        self.open.is_ongoing = word.is(Sense::Ongoing);
        self.open
            .things_before
            .clone_from(&self.reader.context.things);
        self.add_senses_of_verb(word);
    }

    /// "Digby to D5 help Wilmot" has two clauses, but "the Jäger shall into the wood go" has one.
    fn is_after_verbless_move(&self, verb: &Word) -> bool {
        let takes_other_parts = verb
            .actions()
            .all(|action| action.is_friendly() || action.is_hostile());
        takes_other_parts
            && self.open.has_preposition(&[Some(Preposition::To)])
            && !self.reader.ends_phrase()
    }

    /// Takes note of "please", "will", "I'd like" and the like.
    pub fn note_wish(&mut self, word: &Word) {
        // "The guns have fired" is no wish.
        let is_perfect = word.text.starts_with("ha")
            && self.reader.peek(1).is_some_and(|next| next.is(Sense::Past));
        let is_wish = word.is(Sense::Wish) && !is_perfect;
        self.asks |= is_wish || word.is_any(&[Sense::Modal, Sense::Please]);
        self.allows_past |= (is_wish && self.open.subject.is_none()) || word.text == "having";
        self.open.is_personal |=
            is_wish && word.text.starts_with(['i', 'w']) && !self.has_subject_in_sentence();
    }

    /// "Trot" is a pace as well as a verb, and "general advance" says who.
    fn add_senses_of_verb(&mut self, word: &Word) {
        for &sense in &word.senses {
            let is_part = match sense {
                Sense::Pace(_) | Sense::Haste | Sense::InFlank | Sense::ByRoad => true,
                Sense::Formation(_) => word.does(Action::Form),
                _ => false,
            };
            if is_part && !self.open.has_word(sense) {
                self.open.parts.push(Spanned {
                    value: Part::Word(sense),
                    span: word.span.clone(),
                });
            }
        }
        if word.is(Sense::All) && self.open.subject.is_none() {
            self.open.subject = party(self.reader, &everyone(), Role::Own, &word.span);
            self.reader.context.subject.clone_from(&self.open.subject);
        }
    }

    /// A verb in the past is a remark, unless it is wished for, or says how troops are to be: "stay limbered".
    fn check_tense(&mut self, word: &Word) {
        let is_state = [
            Action::Form,
            Action::Limber,
            Action::Unlimber,
            Action::Deploy,
            Action::TakeCover,
            Action::Head,
        ]
        .iter()
        .any(|action| word.does(*action));
        // "The boss lurking" tells nobody anything.
        let is_bare_participle = word.is(Sense::Ongoing)
            && !self.asks
            && self.done.iter().all(|clause| clause.subject.is_none())
            && self.reader.peek(1).is_none_or(|next| next.link().is_some())
            && self.reader.previous().is_some_and(Word::is_thing);
        if is_bare_participle {
            self.reader.doubt(
                word.span.clone(),
                "this may be a remark",
                "If it is an order, leave out the -ing.",
            );
        }
        if word.is_past() && !self.allows_past && !(is_state && self.has_order()) {
            let remedy = "If it is an order, write it in the present.";
            self.reader
                .doubt(word.span.clone(), "this is in the past", remedy);
        }
    }

    /// After a move to somewhere, "to" and a verb give the reason for it, unless that is the next thing to do.
    fn read_purpose(&mut self) -> bool {
        let Some(next) = self.reader.peek(1) else {
            return false;
        };
        let after = self.reader.peek(2);
        let is_noun = next.is_thing()
            || next.formation().is_some()
            || after.is_some_and(|word| word.is_of() || word.is_cell());
        let is_unknown_verb = next.is_unknown() && after.is_some_and(|word| word.link().is_none());
        let is_verb = (next.is_verb() && !is_noun)
            || is_unknown_verb
            || next.is_any(&[Sense::Wish, Sense::Not, Sense::Copula]);

        let action = self.open.action();
        let stays = matches!(
            action,
            Some(
                Action::Hold
                    | Action::Stay
                    | Action::Wait
                    | Action::Retire
                    | Action::Turn
                    | Action::Face
            )
        );
        let has_distance = self.open.has(|part| matches!(part, Part::Amount(_)));
        let is_complete = !self.is_verb_light()
            && (self.open.has_thing()
                || has_distance
                || (stays && !next.actions().any(Action::is_friendly)));
        // "For defend it".
        let is_of_same_place =
            after.is_some_and(|word| word.is(Sense::It)) && next.does(Action::Defend);
        if is_of_same_place {
            return false;
        }
        // "I'd like the front brigades to walk forward."
        if next.does(Action::Move) || next.does(Action::Retire) {
            // "Form column to march faster."
            if self
                .open
                .has(|part| matches!(part, Part::Word(Sense::Formation(_))))
            {
                let span = self.reader.span_from(self.reader.at);
                self.reader.doubt(
                    span,
                    "this may be a part of the order, or only a reason",
                    "If it is a part, write \"then\".",
                );
            }
            return false;
        }
        let is_fighting = action.is_some_and(Action::is_hostile);
        if !is_verb
            || !is_complete
            || self.link >= Link::Then
            || (next.actions().any(is_next_step) && !is_fighting)
        {
            return false;
        }
        let start = self.reader.at;
        purpose(self.reader);
        if is_fighting && self.open.has_vague_troops() {
            // "The first battalion to show a flank" says which.
            let span = self.reader.span_from(start);
            self.reader.doubt(
                span,
                "a unit cannot choose its enemy in that way",
                "Name the enemy, or give a distance.",
            );
        }
        true
    }
}

/// What may stand between "not" and its verb: "on no account are they to cross".
fn leads_to_verb(word: &Word) -> bool {
    let small = [
        Sense::Filler,
        Sense::Modal,
        Sense::Copula,
        Sense::Article,
        Sense::It,
        Sense::They,
        Sense::Preposition(Preposition::To),
    ];
    (word.is_any(&small) || word.troops.is_some()) && !word.is_sure_verb()
}

/// Whether troops who go somewhere "to" do this are meant to do it there.
fn is_next_step(action: Action) -> bool {
    use Action::{
        Attack, Charge, Cross, Deploy, Face, Fire, Form, Join, LieDown, Occupy, Rally, Relieve,
        Take, Turn, Unlimber,
    };
    matches!(
        action,
        Attack
            | Charge
            | Fire
            | Face
            | Turn
            | LieDown
            | Form
            | Deploy
            | Unlimber
            | Rally
            | Occupy
            | Take
            | Cross
            | Join
            | Relieve
    )
}
