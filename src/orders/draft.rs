//! Changes one unit's orders in text that is still being written, as a tap on the map does.
//!
//! However the text came to be there, the unit's plain clauses are gathered onto one line. Every
//! other unit's orders keep their meaning, and a line that does not concern the unit is left as it
//! was typed.

use super::grammar::line::ParsedLine;
use super::grammar::sentence::ParsedSentence;
use super::grammar::subject::Subject;
use super::joining::join_lines;
use super::phrase::{Phrase, Topic, order_line};
use super::rewriting::tidied_for;
use super::roster::Roster;
use super::sweeps::{EarlierSteps, Sweeps};
use crate::id::UnitId;

/// Some text, with one unit's orders taken out of it.
pub struct Draft<'a> {
    roster: &'a Roster,
    unit: UnitId,
    other_lines: Vec<String>,
    /// Where among the other lines the unit's own go, if it had any.
    own_position: Option<usize>,
    plain: Vec<Phrase>,
    /// Its `if` orders, a line each.
    counters: Vec<String>,
    /// Whether some line takes the unit out of `everyone else`.
    is_spoken_for: bool,
    sweeps: Sweeps,
}

impl<'a> Draft<'a> {
    pub fn new(text: &str, unit: UnitId, roster: &'a Roster) -> Self {
        let text = tidied_for(unit, text, roster);
        let typed: Vec<&str> = text.trim_end().lines().collect();
        let orders = join_lines(typed.iter().copied().enumerate(), roster);
        let parsed: Vec<ParsedLine> = orders
            .iter()
            .map(|order| ParsedLine::parse(&order.text, roster))
            .collect();
        let is_spoken_for = parsed
            .iter()
            .flat_map(ParsedLine::spoken_for)
            .any(|spoken_for| spoken_for == unit);
        let mut draft = Self {
            roster,
            unit,
            other_lines: Vec::new(),
            own_position: None,
            plain: Vec::new(),
            counters: Vec::new(),
            is_spoken_for,
            sweeps: Sweeps::default(),
        };
        let mut next_line = 0;
        for (order, parsed) in orders.into_iter().zip(parsed) {
            if !draft.is_concerned_in(&parsed) {
                continue;
            }
            for number in order.line_numbers() {
                draft.keep_lines(&typed[next_line..number]);
                next_line = number + 1;
            }
            // A title such as "Cavalry:" must not be left over nothing, or over some other line.
            draft.other_lines.pop_if(|line| roster.is_heading(line));
            match parsed.sentences {
                Ok(sentences) => {
                    for sentence in &sentences {
                        draft.split_sentence(sentence, &order.text);
                    }
                }
                // The heading that it was under may be gone, and the joined text includes it.
                Err(_) => draft.other_lines.push(order.text),
            }
        }
        draft.keep_lines(&typed[next_line..]);
        draft
    }

    fn keep_lines(&mut self, lines: &[&str]) {
        self.other_lines
            .extend(lines.iter().map(|line| line.to_string()));
    }

    fn is_concerned_in(&self, line: &ParsedLine) -> bool {
        match &line.sentences {
            Ok(sentences) => sentences
                .iter()
                .any(|sentence| self.could_be_in(&sentence.subject)),
            Err(_) => line.named.contains(&self.unit),
        }
    }

    /// Whether the subject takes the unit in, or would if no other line spoke for it.
    fn could_be_in(&self, subject: &Subject) -> bool {
        let is_of_kind = |kind| {
            self.roster
                .units
                .iter()
                .any(|unit| unit.id == self.unit && unit.kind == kind)
        };
        let is_in_rest = subject
            .rest
            .is_some_and(|rest| rest.kind.is_none_or(is_of_kind));
        (subject.lists(self.unit) || is_in_rest) && !subject.except.contains(&self.unit)
    }

    /// Separates what a sentence of `line` says to the unit from what it says to others.
    fn split_sentence(&mut self, sentence: &ParsedSentence, line: &str) {
        let phrases = Phrase::all_in(sentence, line);
        let addressed_to = |subject: &str| match &sentence.when {
            Some(when) => {
                let condition = &line[when.span.clone()];
                order_line(&format!("{subject} if {condition}"), &phrases)
            }
            None => order_line(subject, &phrases),
        };
        let typed_subject = &line[sentence.subject_span.clone()];
        if !self.could_be_in(&sentence.subject) {
            self.other_lines.push(addressed_to(typed_subject));
            return;
        }
        if let Some(others) = self.subject_without_unit(&sentence.subject, typed_subject) {
            self.other_lines.push(addressed_to(&others));
        }
        if self.is_spoken_for && !sentence.subject.lists(self.unit) {
            return;
        }

        self.own_position.get_or_insert(self.other_lines.len());
        if self.sweeps.record(self.unit, sentence) == EarlierSteps::Cancelled {
            self.plain.retain(|earlier| earlier.topic == Topic::Fire);
        }
        if sentence.when.is_some() {
            self.counters.push(addressed_to(self.unit.as_str()));
        } else {
            for phrase in phrases {
                self.add_plain(phrase);
            }
        }
    }

    /// A later fire order overrules an earlier, and one line cannot both hold and move.
    fn add_plain(&mut self, phrase: Phrase) {
        match phrase.topic {
            Topic::Move => {
                let has_move = self
                    .plain
                    .iter()
                    .any(|earlier| earlier.topic == Topic::Move);
                if phrase.is_hold && has_move {
                    return;
                }
                self.plain.retain(|earlier| !earlier.is_hold);
            }
            Topic::Fire => self.plain.retain(|earlier| earlier.topic != Topic::Fire),
            Topic::Formation | Topic::Facing | Topic::Posture | Topic::Limit => {}
        }
        self.plain.push(phrase);
    }

    /// How to write the subject without the unit, if that leaves anyone.
    fn subject_without_unit(&self, subject: &Subject, typed: &str) -> Option<String> {
        let others: Vec<&str> = subject
            .listed()
            .filter(|unit| **unit != self.unit && !subject.except.contains(unit))
            .map(UnitId::as_str)
            .collect();
        if others.is_empty() && subject.rest.is_none() {
            None
        } else if subject.swept.is_empty() && subject.rest.is_none() {
            Some(others.join(", "))
        } else if subject.except.is_empty() {
            Some(format!("{typed} except {}", self.unit))
        } else {
            Some(format!("{typed} and {}", self.unit))
        }
    }

    /// Whether the text gives the unit any order.
    pub fn has_orders(&self) -> bool {
        self.own_position.is_some()
    }

    /// Whether it has this very clause.
    pub fn has(&self, clause: &str) -> bool {
        self.plain.iter().any(|phrase| phrase.text == clause)
    }

    /// Whether it has a clause that starts with these words.
    pub fn has_start(&self, words: &str) -> bool {
        self.plain
            .iter()
            .any(|phrase| phrase.text.starts_with(words))
    }

    /// Keeps only the unit's own lines, less the steps that it has done.
    pub fn left_after(mut self, steps_done: usize) -> Self {
        let mut to_drop = steps_done;
        for phrase in &mut self.plain {
            let dropped = phrase.steps.min(to_drop);
            phrase.steps -= dropped;
            to_drop -= dropped;
        }
        self.plain.retain(|phrase| {
            phrase.steps > 0 || matches!(phrase.topic, Topic::Fire | Topic::Limit)
        });
        self.other_lines.clear();
        self.own_position = None;
        self
    }

    /// The text as it stands.
    pub fn whole(&self) -> String {
        self.text_with(&self.plain, &self.counters)
    }

    /// The text with other words for the first clause that has steps. `words` is told how many.
    pub fn with_first_as(&self, words: impl FnOnce(usize) -> String) -> String {
        let mut plain = self.plain.clone();
        if let Some(first) = plain.iter_mut().find(|phrase| phrase.steps > 0) {
            first.text = words(first.steps);
        }
        self.text_with(&plain, &self.counters)
    }

    /// The text with this clause in the place of the unit's others on the same topic.
    pub fn with(&self, clause: &str) -> String {
        let line = format!("{}: {clause}", self.unit);
        let sentences = ParsedLine::parse(&line, self.roster)
            .sentences
            .unwrap_or_default();
        let mut plain = self.plain.clone();
        for sentence in &sentences {
            for phrase in Phrase::all_in(sentence, &line) {
                replace_same_topic(&mut plain, phrase);
            }
        }
        self.text_with(&plain, &self.counters)
    }

    /// The text without that clause.
    pub fn without(&self, clause: &str) -> String {
        let plain: Vec<Phrase> = self
            .plain
            .iter()
            .filter(|phrase| phrase.text != clause)
            .cloned()
            .collect();
        self.text_with(&plain, &self.counters)
    }

    /// The text with no orders for the unit.
    pub fn cleared(&self) -> String {
        self.text_with(&[], &[])
    }

    /// The text with only `hold` for the unit, which also ends any orders that were stored for it.
    pub fn halted(&self) -> String {
        self.text_with(&[Phrase::hold()], &[])
    }

    /// The other lines, with these orders for the unit among them.
    fn text_with(&self, plain: &[Phrase], counters: &[String]) -> String {
        let position = self.own_position.unwrap_or(self.other_lines.len());
        let (before, after) = self.other_lines.split_at(position);
        let plain_line = if plain.is_empty() {
            None
        } else {
            Some(order_line(self.unit.as_str(), plain))
        };
        let mut text = String::new();
        for line in before
            .iter()
            .chain(&plain_line)
            .chain(counters)
            .chain(after)
        {
            text.push_str(line);
            text.push('\n');
        }
        text
    }
}

fn replace_same_topic(phrases: &mut Vec<Phrase>, new: Phrase) {
    let old_position = phrases.iter().position(|old| old.topic == new.topic);
    phrases.retain(|old| old.topic != new.topic);
    let position = if new.comes_first {
        0
    } else {
        old_position.unwrap_or(phrases.len())
    };
    phrases.insert(position, new);
}
