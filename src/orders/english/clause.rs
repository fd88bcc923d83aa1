//! One clause of free English, with its parts gathered but not yet fitted to its verb.

use std::ops::Range;

use super::amounts::Amount;
use super::conditions::Condition;
use super::mention::Scope;
use super::reader::{Party, Spot, Thing};
use super::relative::Relative;
use super::sense::{Action, Link, Preposition, Sense};
use crate::orders::grammar::instruction::Spanned;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// With no preposition, it is the object of the verb.
    Thing(Option<Preposition>, Thing),
    Relative(Relative),
    Amount(Amount),
    /// In tidy words: what follows "face".
    Facing(String),
    /// In tidy words: "from the east".
    Approach(String),
    /// In tidy words: "vanguard on the right".
    Post(String),
    /// "On the left", which says where something is and not which way to go.
    OnOneSide,
    /// What guns are to fire.
    Load(&'static str),
    /// One word or phrase, such as a pace or a formation.
    Word(Sense),
}

#[derive(Debug, Clone)]
pub enum Time<'a> {
    If(Condition<'a>),
    Unless(Condition<'a>),
    When(Condition<'a>),
    Until(Condition<'a>),
    Before(Condition<'a>),
    /// So many turns, in tidy words.
    For(String),
    After(String),
}

#[derive(Debug, Clone)]
pub struct Clause<'a> {
    /// What stands between it and the clause before.
    pub link: Link,
    /// The bytes of all its words.
    pub span: Range<usize>,
    /// Whether it starts a sentence.
    pub is_first: bool,
    /// Present if it names the troops who are ordered.
    pub subject: Option<Party<'a>>,
    /// What its verb can mean, likeliest first.
    pub actions: Vec<Action>,
    pub verb_span: Range<usize>,
    /// Whether its verb ends in -ing, and so may go on beside the clause before.
    pub is_ongoing: bool,
    pub is_denied: bool,
    /// Whether its verb is what is to stop: "call off the attack".
    pub is_called_off: bool,
    /// Whether it has "I" or "we" as the one who acts.
    pub is_personal: bool,
    /// Whether it has "they" or "it" for the troops who are ordered.
    pub has_pronoun: bool,
    /// Who it is for, once that has been settled from the clauses round it.
    pub troops: Option<Party<'a>>,
    /// What had been named before its verb, with the latest last.
    pub things_before: Vec<Thing>,
    /// The friends who are meant if it names none, as in "the 108th in support".
    pub friends_before: Option<Party<'a>>,
    pub parts: Vec<Spanned<Part>>,
    pub times: Vec<Spanned<Time<'a>>>,
    /// How many of its times stand before its verb.
    pub leading_times: usize,
}

impl Time<'_> {
    /// Whether it says when something is to stop, and so belongs to what went before.
    pub fn is_end(&self) -> bool {
        matches!(
            self,
            Self::Until(_) | Self::For(_) | Self::Unless(_) | Self::Before(_)
        )
    }
}

impl<'a> Clause<'a> {
    pub fn after(link: Link) -> Self {
        Self {
            link,
            span: 0..0,
            is_first: false,
            subject: None,
            actions: Vec::new(),
            verb_span: 0..0,
            is_ongoing: false,
            is_denied: false,
            is_called_off: false,
            is_personal: false,
            has_pronoun: false,
            troops: None,
            things_before: Vec::new(),
            friends_before: None,
            parts: Vec::new(),
            times: Vec::new(),
            leading_times: 0,
        }
    }

    pub fn action(&self) -> Option<Action> {
        self.actions.first().copied()
    }

    /// Whether its verb can mean that.
    pub fn does(&self, action: Action) -> bool {
        self.actions.contains(&action)
    }

    pub fn extend_over(&mut self, span: Range<usize>) {
        let start = if self.span.is_empty() {
            span.start
        } else {
            self.span.start
        };
        self.span = start..span.end;
    }

    /// The writer's own troops that its condition is about.
    pub fn watched_troops(&self) -> Option<Party<'a>> {
        self.times.iter().find_map(|time| match &time.value {
            Time::If(condition) | Time::When(condition) => condition.own_troops.clone(),
            _ => None,
        })
    }

    /// Whether it has a thing after one of these. `None` is for the object of the verb.
    pub fn has_preposition(&self, prepositions: &[Option<Preposition>]) -> bool {
        self.has(|part| matches!(part, Part::Thing(preposition, _) if prepositions.contains(preposition)))
    }

    /// Whether it has a place that passes the test, after one of these prepositions.
    pub fn has_place(
        &self,
        prepositions: &[Option<Preposition>],
        test: impl Fn(&Spot) -> bool,
    ) -> bool {
        self.has(|part| match part {
            Part::Thing(preposition, Thing::Place(spot)) => {
                prepositions.contains(preposition) && test(spot)
            }
            _ => false,
        })
    }

    /// Whether it has a place by some troops, such as "behind the guns", that passes the test.
    pub fn has_place_by_troops(&self, test: impl Fn(&Relative) -> bool) -> bool {
        self.has(|part| match part {
            Part::Relative(relative) => relative.is_of_troops && test(relative),
            _ => false,
        })
    }

    pub fn has_ground(&self) -> bool {
        self.has(|part| matches!(part, Part::Thing(_, Thing::Place(_)) | Part::Relative(_)))
    }

    pub fn has_facing(&self) -> bool {
        self.has(|part| matches!(part, Part::Facing(_)))
    }

    /// Whether it speaks of troops that it does not name: "the first battalion", "any horse".
    pub fn has_vague_troops(&self) -> bool {
        self.has(|part| match part {
            Part::Thing(_, Thing::Troops(troops)) => {
                troops.scope == Scope::Any
                    || (troops.kind.is_some() && troops.candidates.is_empty())
            }
            _ => false,
        })
    }

    /// Whether it tells anyone anything yet.
    pub fn has_content(&self) -> bool {
        !self.actions.is_empty() || !self.parts.is_empty()
    }

    pub fn has(&self, test: impl Fn(&Part) -> bool) -> bool {
        self.parts.iter().any(|part| test(&part.value))
    }

    pub fn has_word(&self, sense: Sense) -> bool {
        self.has(|part| *part == Part::Word(sense))
    }

    /// Whether it names a place or troops.
    pub fn has_thing(&self) -> bool {
        self.has(|part| matches!(part, Part::Thing(..) | Part::Relative(_)))
    }

    /// Takes out the first part that `pick` makes something of.
    pub fn take<T>(&mut self, pick: impl Fn(&Part) -> Option<T>) -> Option<Spanned<T>> {
        for (position, part) in self.parts.iter().enumerate() {
            if let Some(value) = pick(&part.value) {
                let span = self.parts.remove(position).span;
                return Some(Spanned { value, span });
            }
        }
        None
    }

    /// Takes out every part that is this word, and says whether there was any.
    pub fn take_word(&mut self, sense: Sense) -> bool {
        let had_word = self.has_word(sense);
        self.parts.retain(|part| part.value != Part::Word(sense));
        had_word
    }

    /// Takes out the first word that `pick` makes something of.
    pub fn take_sense<T>(&mut self, pick: impl Fn(Sense) -> Option<T>) -> Option<Spanned<T>> {
        self.take(|part| match part {
            Part::Word(sense) => pick(*sense),
            _ => None,
        })
    }
}
