//! Puts the clauses of one order into the tidy words of the order language: a sentence for what each
//! body of troops is to do, and one more for each "if".

use std::ops::Range;

use super::addressing::{give_subjects, spread_late_conditions};
use super::choosing::action_of;
use super::clause::{Clause, Time};
use super::conditions::Condition;
use super::deed::{Deed, Effect, add_deed, words_of};
use super::denials::{turn_into_start, until_allowed};
use super::frame::Frame;
use super::helping::swap;
use super::reader::{Party, Reader};
use super::sense::{Action, Link, Sense};
use super::signs::Sign;
use super::verbs::deeds;
use crate::error::Mistake;
use crate::orders::grammar::instruction::Spanned;
use crate::text::count;

/// One sentence of the order language, as it is being put together.
struct Sentence<'a> {
    troops: Party<'a>,
    /// The condition of an `if` order.
    condition: Option<String>,
    deeds: Vec<Deed>,
    /// What the troops are to do all this unless.
    unless: Option<String>,
}

impl Sentence<'_> {
    fn words(&self) -> String {
        let mut words = self.troops.words.clone();
        if let Some(condition) = &self.condition {
            words += &format!(" if {condition}");
        }
        words += &format!(": {}", words_of(&self.deeds));
        if let Some(unless) = &self.unless {
            words += &format!(" unless {unless}");
        }
        words
    }
}

/// `subject` is who is ordered until a clause names someone.
pub fn tidy<'a>(
    reader: &mut Reader<'a>,
    mut clauses: Vec<Clause<'a>>,
    subject: Option<Party<'a>>,
) -> Option<String> {
    if !give_subjects(reader, &mut clauses, subject) {
        return None;
    }
    spread_late_conditions(reader, &mut clauses);
    let mut tidier = Tidier {
        reader,
        sentences: Vec::new(),
        governing: None,
        last_action: None,
    };
    for (position, clause) in clauses.iter().enumerate() {
        tidier.add(clause.clone(), &clauses[position + 1..]);
    }
    tidier
        .sentences
        .retain(|sentence| !sentence.deeds.is_empty());
    // "Move up so that they are next to Meldrum."
    let mut deeds = tidier.sentences.iter().flat_map(|sentence| &sentence.deeds);
    if deeds.any(|deed| deed.is_vague)
        && let Some(reason) = tidier.reader.reasons_with_names.pop()
    {
        let cause = format!(
            "\"{:.60}\" may be a part of the order, or only a reason",
            tidier.reader.typed(&reason)
        );
        tidier
            .reader
            .doubt(reason, cause, "Say where they are to go, or at whom.");
    }
    let words: Vec<String> = tidier.sentences.iter().map(Sentence::words).collect();
    (!words.is_empty()).then(|| words.join(". "))
}

/// The times of one clause, in tidy words.
#[derive(Default)]
struct Timing {
    condition: Option<String>,
    unless: Option<String>,
    start: Option<String>,
    end: Option<String>,
    /// Whether it waits for the clause before it to be done.
    follows: bool,
}

struct Tidier<'r, 'a> {
    reader: &'r mut Reader<'a>,
    sentences: Vec<Sentence<'a>>,
    /// An "if" that has been read, and governs the clauses after it.
    governing: Option<String>,
    /// The verb of the latest clause, and who it was for.
    last_action: Option<(Party<'a>, Action)>,
}

impl<'a> Tidier<'_, 'a> {
    fn add(&mut self, mut clause: Clause<'a>, later: &[Clause<'a>]) {
        let Some(troops) = clause.troops.clone() else {
            return;
        };
        self.reader.context.subject = Some(troops.clone());
        self.follow_link(&clause, &troops);
        let sequel = later
            .iter()
            .find(|other| other.troops.as_ref() == Some(&troops));
        limit_to_this_turn(&mut clause, sequel);
        if clause.is_denied && !clause.does(Action::Fire) && sequel.is_some_and(may_be_denied_too) {
            let remedy = "Give each part a sentence of its own.";
            self.reader.doubt(
                clause.span.clone(),
                "it is not clear how much this denies",
                remedy,
            );
        }
        let has_own_if = clause
            .times
            .iter()
            .any(|time| matches!(time.value, Time::If(_)));
        let earlier = if has_own_if {
            Vec::new()
        } else {
            self.deeds_for(&troops, self.governing.as_ref()).to_vec()
        };
        let mut frame = Frame {
            reader: self.reader,
            has_sequel: sequel.is_some(),
            has_sequel_facing: sequel
                .is_some_and(|next| next.does(Action::Face) && next.link <= Link::Comma),
            clause,
            troops: troops.clone(),
            earlier: &earlier,
        };
        let last_action = self.last_action.take().filter(|(last, _)| *last == troops);
        let action = action_of(&mut frame, last_action.map(|(_, action)| action));
        self.last_action = Some((troops.clone(), action));

        if action == Action::Swap
            && let Some(moves) = swap(&mut frame)
        {
            for (unit, deed) in moves {
                self.sentence_for(&unit, None).deeds.push(deed);
            }
            return;
        }
        let mut otherwise = None;
        if frame.clause.is_denied && turn_into_start(&mut frame) {
            frame.clause.is_denied = false;
            otherwise = until_allowed(&frame, action);
        }
        // "Fire only if ..." forbids it otherwise.
        let says_only = frame.clause.times.iter().any(|time| {
            frame
                .reader
                .typed(&time.span)
                .to_lowercase()
                .starts_with("only if")
        });
        if says_only && action == Action::Fire && !frame.clause.is_denied {
            otherwise = until_allowed(&frame, action);
        }
        let deeds = deeds(&mut frame, action);
        let clause = frame.clause;
        if let Some(deed) = otherwise {
            self.sentence_for(&troops, None).deeds.push(deed);
        }
        let timing = self.timing(&clause, &troops);
        self.place(deeds, timing, &clause, &troops);
    }

    fn deeds_for(&self, troops: &Party, condition: Option<&String>) -> &[Deed] {
        let mut sentences = self.sentences.iter();
        let own = sentences.find(|sentence| {
            sentence.troops == *troops && sentence.condition.as_ref() == condition
        });
        own.map_or(&[], |sentence| &sentence.deeds)
    }

    fn sentence_for(&mut self, troops: &Party<'a>, condition: Option<String>) -> &mut Sentence<'a> {
        let is_same = |sentence: &Sentence| {
            sentence.troops == *troops
                && sentence.condition == condition
                && sentence.unless.is_none()
        };
        if let Some(position) = self.sentences.iter().position(is_same) {
            return &mut self.sentences[position];
        }
        self.sentences.push_mut(Sentence {
            troops: troops.clone(),
            condition,
            deeds: Vec::new(),
            unless: None,
        })
    }

    /// Ends an "if", or starts the other half of an "unless".
    fn follow_link(&mut self, clause: &Clause, troops: &Party) {
        let is_other_half = matches!(clause.link, Link::Otherwise | Link::InThatCase);
        if is_other_half
            && let Some(unless) = self
                .sentences
                .last_mut()
                .and_then(|last| last.unless.take())
        {
            self.governing = Some(unless);
            return;
        }
        let is_after_unless = self
            .sentences
            .last()
            .is_some_and(|last| last.unless.is_some() && last.troops == *troops);
        if is_after_unless && clause.link == Link::Then {
            let cause = "it is not clear whether this is what to do in that case";
            let mistake = Mistake::new(
                clause.span.clone(),
                cause,
                "Write \"in which case\", or give it a line of its own.",
            );
            if self.reader.choose_from(mistake, vec![true, false]) {
                self.governing = self
                    .sentences
                    .last_mut()
                    .and_then(|last| last.unless.take());
            }
        }
        if is_other_half
            && self
                .sentences
                .iter()
                .all(|sentence| sentence.condition.is_none())
        {
            self.reader.doubt(
                clause.span.clone(),
                "this has no \"if\" before it",
                "Say on what condition.",
            );
        }
        let is_after_if = self
            .sentences
            .last()
            .is_some_and(|last| last.condition.is_some() && last.troops == *troops);
        if is_after_if && clause.link == Link::But && !clause.is_denied && clause.times.is_empty() {
            let remedy = "Write \"otherwise\", or give it a line of its own.";
            self.reader.doubt(
                clause.span.clone(),
                "it is not clear when this is to be done",
                remedy,
            );
        }
        match clause.link {
            Link::InThatCase => {
                self.governing = self
                    .sentences
                    .last()
                    .and_then(|last| last.condition.clone())
            }
            Link::Then => {}
            Link::But if clause.is_denied && !clause.is_first => {}
            Link::Otherwise | Link::Semicolon | Link::But => self.governing = None,
            _ if clause.is_first => self.governing = None,
            _ => {}
        }
        self.check_start_is_clear(clause, troops);
    }

    /// Other troops who are named after "then", or after a time, may or may not be meant to wait.
    fn check_start_is_clear(&mut self, clause: &Clause, troops: &Party) {
        let Some(last) = self.sentences.last().filter(|last| last.troops != *troops) else {
            return;
        };
        let is_timed = last.deeds.first().is_some_and(|deed| deed.start.is_some());
        let may_wait = clause.link == Link::Then
            || (is_timed && clause.link <= Link::Comma && !clause.is_first);
        if may_wait && clause.leading_times == 0 && self.governing.is_none() {
            let remedy = "Say what it waits for, as in: reserve: advance 3 when vanguard arrives.";
            self.reader.doubt(
                clause.span.clone(),
                "it is not clear when this unit is to start",
                remedy,
            );
        }
    }

    fn timing(&mut self, clause: &Clause<'a>, troops: &Party<'a>) -> Timing {
        let mut timing = Timing {
            condition: self
                .governing
                .clone()
                .filter(|_| clause.leading_times == 0 || clause.link == Link::InThatCase),
            follows: matches!(clause.link, Link::Then | Link::Arrival),
            ..Timing::default()
        };
        for (position, Spanned { value, span }) in clause.times.iter().enumerate() {
            let replaced = match value {
                Time::If(test) => {
                    let words = self.words_of(test, troops, span);
                    timing.condition = Some(match timing.condition {
                        Some(earlier) => format!("{earlier} and {words}"),
                        None => words,
                    });
                    self.governing = timing
                        .condition
                        .clone()
                        .filter(|_| position < clause.leading_times);
                    None
                }
                Time::When(test) if self.is_on_arrival(test, troops) => {
                    timing.follows = true;
                    None
                }
                Time::When(Condition {
                    turn: Some(turn), ..
                }) => timing.start.replace(format!("on turn {turn}")),
                Time::When(test) => timing
                    .start
                    .replace(format!("when {},", self.words_of(test, troops, span))),
                Time::After(turns) => timing
                    .start
                    .replace(format!("after {}", count(turns, "turn"))),
                Time::Until(test) => timing
                    .end
                    .replace(format!("until {}", self.words_of(test, troops, span))),
                Time::For(turns) => timing.end.replace(format!("for {}", count(turns, "turn"))),
                Time::Unless(test) => timing.unless.replace(self.words_of(test, troops, span)),
                Time::Before(_) => {
                    let cause =
                        "a unit cannot be told to do something before something else happens";
                    self.reader.doubt(
                        span.clone(),
                        cause,
                        "Write \"until\", or give the steps in order.",
                    );
                    None
                }
            };
            if replaced.is_some() {
                self.reader.doubt(
                    span.clone(),
                    "this has two such times",
                    "Keep one, or join them with \"and\".",
                );
            }
        }
        timing.condition = timing.condition.or(self.governing.clone());
        timing
    }

    /// Puts a clause's deeds in their sentence.
    fn place(
        &mut self,
        mut deeds: Vec<Deed>,
        timing: Timing,
        clause: &Clause<'a>,
        troops: &Party<'a>,
    ) {
        let Some(first) = deeds.first_mut() else {
            let has_time = timing.start.is_some()
                || timing.end.is_some()
                || timing.unless.is_some()
                || !clause.has_content();
            if let Some(time) = clause.times.first().filter(|_| has_time) {
                self.reader.give_up(
                    time.span.clone(),
                    "this does not say what is to be done then",
                    "Add an order.",
                );
            }
            return;
        };
        first.start = timing.start;
        first.follows = timing.follows;
        if timing.end.is_some() {
            let lasting = deeds
                .iter()
                .rposition(|deed| !matches!(deed.effect, Effect::Drill | Effect::Limit));
            let lasting = lasting.unwrap_or(deeds.len() - 1);
            deeds[lasting].end = timing.end;
        }
        let mut run =
            std::mem::take(&mut self.sentence_for(troops, timing.condition.clone()).deeds);
        let is_on_the_march = troops
            .units
            .iter()
            .all(|unit| unit.is_on_table && unit.has_somewhere_to_go());
        if clause.link == Link::Arrival && run.is_empty() && is_on_the_march {
            run.push(Deed::new(Effect::CarryOn, "carry on"));
        }
        for deed in deeds {
            add_deed(self.reader, &mut run, deed, &clause.span);
        }
        let sentence = self.sentence_for(troops, timing.condition);
        sentence.deeds = run;
        sentence.unless = timing.unless;
    }

    /// "Under fire" can be judged only of the troops who are ordered.
    fn words_of(&mut self, test: &Condition, troops: &Party, span: &Range<usize>) -> String {
        if test.is_of_ordered
            && test
                .own_troops
                .as_ref()
                .is_some_and(|watched| watched != troops)
        {
            let cause = "a unit knows only whether it is itself charged, flanked or under fire";
            self.reader.doubt(
                span.clone(),
                cause,
                "Write, say: if enemy within 12 of the other unit.",
            );
        }
        test.words.clone()
    }

    /// "Move to the wall, and when you reach it, fire" only puts one step after another.
    fn is_on_arrival(&self, test: &Condition, troops: &Party) -> bool {
        if test.own_troops.as_ref() != Some(troops) {
            return false;
        }
        let last_move = self
            .deeds_for(troops, None)
            .iter()
            .rfind(|deed| deed.is_move());
        match (&test.own_progress, last_move) {
            (Some(Sign::Arrival(None)), None) => troops.units.iter().all(|unit| !unit.is_on_table),
            (Some(Sign::Arrival(None)), Some(_)) => true,
            (Some(Sign::Arrival(Some(place))), Some(last)) => {
                last.to.as_ref().is_some_and(|to| to.words == place.words)
            }
            (Some(Sign::Crossing(_)), Some(last)) => last.words.starts_with("cross"),
            _ => false,
        }
    }
}

/// In "do not go back and guard the village", neither is to be done.
fn may_be_denied_too(next: &Clause) -> bool {
    let stands_still = [
        Action::Hold,
        Action::Stay,
        Action::Wait,
        Action::HoldFire,
        Action::Fire,
    ]
    .iter()
    .any(|action| next.does(*action));
    matches!(next.link, Link::None | Link::And) && !next.is_denied && !stands_still
}

/// In "hold this turn, then advance", the hold lasts for one turn.
fn limit_to_this_turn(clause: &mut Clause, sequel: Option<&Clause>) {
    let is_later = |next: &Clause| {
        next.link == Link::Then
            || next
                .times
                .iter()
                .any(|time| matches!(time.value, Time::When(_)))
    };
    let lasts = [
        Action::Hold,
        Action::Stay,
        Action::Wait,
        Action::Fire,
        Action::HoldFire,
    ]
    .iter()
    .any(|action| clause.does(*action));
    if lasts
        && clause.times.is_empty()
        && sequel.is_some_and(is_later)
        && clause.take_word(Sense::ThisTurn)
    {
        clause.times.push(Spanned {
            value: Time::For("1".to_owned()),
            span: clause.span.clone(),
        });
    }
}
