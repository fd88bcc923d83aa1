//! Changes one unit's orders in text that is still being written, as a tap on the map does.
//!
//! However the text came to be there, the unit's plain clauses are gathered onto one line. Every other unit's orders
//! keep their meaning, and a line that does not concern the unit is left as it was typed.

use super::clause::Clause;
use super::cursor::Cursor;
use super::joining::joined;
use super::names::Roster;
use super::sentence::Sentence;
use super::sheet::tokens;
use super::subject::Subject;
use super::syntax::Step;
use crate::id::UnitId;
use crate::scenario::Formation;

/// What a clause is about. A new clause takes the place of those on the same topic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Move,
    Formation,
    Facing,
    Posture,
    Fire,
}

impl Topic {
    fn of(clause: &Clause) -> Self {
        match clause {
            Clause::Hold | Clause::Step(Step::Go(_) | Step::Charge(_) | Step::Rally) => Self::Move,
            Clause::Step(Step::Form(_) | Step::Deploy) => Self::Formation,
            Clause::Step(Step::Face(_) | Step::Turn(_)) => Self::Facing,
            Clause::Step(Step::LieDown | Step::Rise) => Self::Posture,
            Clause::Fire(_) => Self::Fire,
        }
    }
}

/// One clause as it was typed.
#[derive(Clone)]
struct Phrase {
    text: String,
    topic: Topic,
    is_hold: bool,
    /// Whether, when it is tapped, it is meant for now and not for the end of a march.
    comes_first: bool,
    /// How many of the unit's steps it stands for.
    steps: usize,
}

fn phrases(sentence: &Sentence, line: &str) -> Vec<Phrase> {
    // "march in column to D4" is two clauses, and chiefly a move.
    let together = sentence.clauses.chunk_by(|(_, one), (_, other)| one == other);
    let phrase = |clauses: &[(Clause, std::ops::Range<usize>)]| Phrase {
        text: line[clauses[0].1.clone()].to_owned(),
        topic: clauses.iter().map(|(clause, _)| Topic::of(clause)).min().unwrap_or(Topic::Move),
        is_hold: clauses[0].0 == Clause::Hold,
        comes_first: match clauses {
            [(Clause::Step(Step::Form(formation)), _)] => *formation != Formation::Unlimbered,
            [(Clause::Step(Step::Rise), _)] => true,
            _ => false,
        },
        steps: clauses.iter().filter(|(clause, _)| matches!(clause, Clause::Step(_))).count(),
    };
    together.map(phrase).collect()
}

fn order_line(subject: &str, phrases: &[Phrase]) -> String {
    format!("{subject}: {}", phrases.iter().map(|phrase| phrase.text.as_str()).collect::<Vec<_>>().join("; "))
}

/// The sentences of a line, if it can be read, and the units that it names either way.
fn read(line: &str, roster: &Roster) -> (Option<Vec<Sentence>>, Vec<UnitId>) {
    let mut named = Vec::new();
    let sentences = tokens(line).and_then(|tokens| {
        let mut cursor = Cursor { line, tokens: &tokens, at: 0, roster };
        cursor.skip_bullet();
        cursor.sentences(&mut named)
    });
    (sentences.ok(), named)
}

/// Some text, with one unit's orders taken out of it.
pub struct Draft<'a> {
    roster: &'a Roster,
    unit: UnitId,
    /// The other lines.
    lines: Vec<String>,
    /// Where among them the unit's own go.
    place: Option<usize>,
    plain: Vec<Phrase>,
    /// Its `if` orders, a line each.
    counters: Vec<String>,
    /// Whether any line names the unit or sweeps it in, which takes it out of `everyone else`.
    is_spoken_for: bool,
    /// Whether its latest plain order came from a line for `all`.
    is_swept: bool,
}

impl<'a> Draft<'a> {
    pub fn new(text: &str, unit: UnitId, roster: &'a Roster) -> Self {
        let typed: Vec<&str> = text.trim_end().lines().collect();
        let orders = joined(typed.iter().copied().enumerate(), roster);
        let readings: Vec<_> = orders.iter().map(|order| read(&order.text, roster)).collect();
        let is_spoken_for = readings.iter().any(|(sentences, named)| {
            named.contains(&unit) || sentences.iter().flatten().any(|sentence| sentence.subject.swept.contains(&unit))
        });
        let mut draft = Self {
            roster,
            unit,
            lines: Vec::new(),
            place: None,
            plain: Vec::new(),
            counters: Vec::new(),
            is_spoken_for,
            is_swept: false,
        };
        let mut done = 0;
        for (order, (sentences, named)) in orders.into_iter().zip(readings) {
            let is_concerned = match &sentences {
                Some(sentences) => sentences.iter().any(|sentence| draft.could_be_in(&sentence.subject)),
                None => named.contains(&unit),
            };
            if !is_concerned {
                continue;
            }
            for number in order.line_numbers() {
                draft.lines.extend(typed[done..number].iter().map(|line| line.to_string()));
                done = number + 1;
            }
            // A title such as "Cavalry:" must not be left over nothing, or over some other line.
            draft.lines.pop_if(|line| roster.is_heading(line));
            match sentences {
                Some(sentences) => sentences.iter().for_each(|sentence| draft.take(sentence, &order.text)),
                // The heading that it was under may be gone, and this has it.
                None => draft.lines.push(order.text),
            }
        }
        draft.lines.extend(typed[done..].iter().map(|line| line.to_string()));
        draft
    }

    fn is_listed_in(&self, subject: &Subject) -> bool {
        subject.named.contains(&self.unit) || subject.swept.contains(&self.unit)
    }

    /// Whether the subject takes the unit in, or would if no other line spoke for it.
    fn could_be_in(&self, subject: &Subject) -> bool {
        let is_of = |kind| self.roster.units.iter().any(|listed| listed.id == self.unit && listed.kind == kind);
        let is_in_rest = subject.rest.is_some_and(|kind| kind.is_none_or(is_of));
        (self.is_listed_in(subject) || is_in_rest) && !subject.except.contains(&self.unit)
    }

    /// Parts what a sentence says to the unit from what it says to others.
    fn take(&mut self, sentence: &Sentence, line: &str) {
        let phrases = phrases(sentence, line);
        let written =
            |subject: &str| order_line(format!("{subject} {}", &line[sentence.when_span.clone()]).trim_end(), &phrases);
        let subject = &line[sentence.subject_span.clone()];
        if !self.could_be_in(&sentence.subject) {
            self.lines.push(written(subject));
            return;
        }
        self.lines.extend(self.others_in(sentence, subject).map(|others| written(&others)));
        if self.is_spoken_for && !self.is_listed_in(&sentence.subject) {
            return;
        }
        self.place.get_or_insert(self.lines.len());
        // As in `Sheet::read`, a `hold` of its own undoes what `all` were told to do.
        if !sentence.subject.named.contains(&self.unit) {
            self.is_swept = true;
        } else if sentence.when.is_none()
            && std::mem::take(&mut self.is_swept)
            && phrases.first().is_some_and(|first| first.is_hold)
        {
            self.plain.retain(|earlier| earlier.topic == Topic::Fire);
        }
        if sentence.when.is_some() {
            self.counters.push(written(self.unit.as_str()));
        } else {
            phrases.into_iter().for_each(|phrase| self.add(phrase));
        }
    }

    /// A later fire order overrules an earlier, and one line cannot both hold and move.
    fn add(&mut self, phrase: Phrase) {
        match phrase.topic {
            Topic::Move if phrase.is_hold && self.plain.iter().any(|earlier| earlier.topic == Topic::Move) => return,
            Topic::Move => self.plain.retain(|earlier| !earlier.is_hold),
            Topic::Fire => self.plain.retain(|earlier| earlier.topic != Topic::Fire),
            _ => {}
        }
        self.plain.push(phrase);
    }

    /// The subject without the unit, if that leaves anyone.
    fn others_in(&self, sentence: &Sentence, written: &str) -> Option<String> {
        let subject = &sentence.subject;
        let is_other = |unit: &&UnitId| **unit != self.unit && !subject.except.contains(unit);
        let others: Vec<&str> =
            subject.named.iter().chain(&subject.swept).filter(is_other).map(UnitId::as_str).collect();
        if others.is_empty() && subject.rest.is_none() {
            None
        } else if subject.swept.is_empty() && subject.rest.is_none() {
            Some(others.join(", "))
        } else if subject.except.is_empty() {
            Some(format!("{written} except {}", self.unit))
        } else {
            Some(format!("{written} and {}", self.unit))
        }
    }

    /// Whether the text gives the unit any order.
    pub fn has_orders(&self) -> bool {
        self.place.is_some()
    }

    /// Whether it has this very clause.
    pub fn has(&self, clause: &str) -> bool {
        self.plain.iter().any(|phrase| phrase.text == clause)
    }

    /// Whether it has a clause that starts with these words.
    pub fn has_start(&self, words: &str) -> bool {
        self.plain.iter().any(|phrase| phrase.text.starts_with(words))
    }

    /// Keeps the unit's own lines alone, without the first so many steps.
    pub fn left_after(mut self, mut done: usize) -> Self {
        self.plain.retain_mut(|phrase| {
            let finished = phrase.steps.min(done);
            done -= finished;
            phrase.steps -= finished;
            phrase.steps > 0 || phrase.topic == Topic::Fire
        });
        self.lines.clear();
        self.place = None;
        self
    }

    /// The text as it stands.
    pub fn whole(&self) -> String {
        self.text(&self.plain, &self.counters)
    }

    /// The text with other words for the first clause that has steps. `words` is told how many.
    pub fn with_first_as(&self, words: impl FnOnce(usize) -> String) -> String {
        let mut plain = self.plain.clone();
        if let Some(first) = plain.iter_mut().find(|phrase| phrase.steps > 0) {
            first.text = words(first.steps);
        }
        self.text(&plain, &self.counters)
    }

    /// The text with this clause in the place of the unit's others on the same topic.
    pub fn with(&self, clause: &str) -> String {
        let line = format!("{}: {clause}", self.unit);
        let sentences = read(&line, self.roster).0.unwrap_or_default();
        let mut plain = self.plain.clone();
        for new in sentences.iter().flat_map(|sentence| phrases(sentence, &line)) {
            let place = plain.iter().position(|old| old.topic == new.topic);
            plain.retain(|old| old.topic != new.topic);
            plain.insert(if new.comes_first { 0 } else { place.unwrap_or(plain.len()) }, new);
        }
        self.text(&plain, &self.counters)
    }

    /// The text without that clause.
    pub fn without(&self, clause: &str) -> String {
        let plain: Vec<Phrase> = self.plain.iter().filter(|phrase| phrase.text != clause).cloned().collect();
        self.text(&plain, &self.counters)
    }

    /// The text with no orders for the unit.
    pub fn cleared(&self) -> String {
        self.text(&[], &[])
    }

    /// The text with only `hold` for the unit, which also ends any orders that were stored for it.
    pub fn halted(&self) -> String {
        self.text(
            &[Phrase { text: "hold".to_owned(), topic: Topic::Move, is_hold: true, comes_first: false, steps: 0 }],
            &[],
        )
    }

    fn text(&self, plain: &[Phrase], counters: &[String]) -> String {
        let (before, after) = self.lines.split_at(self.place.unwrap_or(self.lines.len()));
        let own = (!plain.is_empty()).then(|| order_line(self.unit.as_str(), plain));
        let lines = before.iter().chain(&own).chain(counters).chain(after);
        lines.map(|line| format!("{line}\n")).collect()
    }
}
