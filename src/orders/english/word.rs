//! One word of free English, with all that it could mean. Which meaning is meant is left to those
//! who read the sentence.

use std::ops::Range;

use super::mention::Mention;
use super::place_names::PlaceMention;
use super::sense::{Action, Link, Measure, Opener, Preposition, Sense, Way};
use crate::orders::syntax::Place;
use crate::scenario::{Formation, Kind};

#[derive(Debug, Clone, Default)]
pub struct Word {
    /// The bytes of the line that it was read from.
    pub span: Range<usize>,
    /// In lower case, with any slip mended.
    pub text: String,
    pub senses: Vec<Sense>,
    pub troops: Option<Mention>,
    pub place: Option<PlaceMention>,
    /// In hundredths.
    pub number: Option<i64>,
    /// "Fourth" is 4.
    pub ordinal: Option<i64>,
    /// The name of what guns can be told to fire.
    pub load: Option<&'static str>,
    /// Whether it was typed with "'s" after it.
    pub is_possessive: bool,
    /// Whether it is a question mark.
    pub asks: bool,
}

impl Word {
    pub fn is(&self, sense: Sense) -> bool {
        self.senses.contains(&sense)
    }

    pub fn is_any(&self, senses: &[Sense]) -> bool {
        senses.iter().any(|sense| self.is(*sense))
    }

    /// What `pick` makes of the first sense that it makes anything of.
    pub fn find<T>(&self, pick: impl Fn(Sense) -> Option<T>) -> Option<T> {
        self.senses.iter().copied().find_map(pick)
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.senses.iter().filter_map(|sense| match sense {
            Sense::Verb(action) => Some(*action),
            _ => None,
        })
    }

    pub fn is_verb(&self) -> bool {
        self.actions().next().is_some()
    }

    pub fn does(&self, action: Action) -> bool {
        self.is(Sense::Verb(action))
    }

    /// Whether it is a verb, and no place or troops.
    pub fn is_sure_verb(&self) -> bool {
        self.is_verb() && !self.is_thing()
    }

    /// Whether it is a verb that can only be in the past, unlike "proceed".
    pub fn is_past(&self) -> bool {
        let mut senses = self
            .senses
            .iter()
            .skip_while(|sense| !matches!(sense, Sense::Verb(_)));
        let mut with_first_verb = senses
            .by_ref()
            .skip(1)
            .take_while(|sense| !matches!(sense, Sense::Verb(_)));
        with_first_verb.any(|sense| *sense == Sense::Past)
    }

    pub fn is_of(&self) -> bool {
        self.preposition() == Some(Preposition::Of)
    }

    pub fn is_cell(&self) -> bool {
        let place = self.place.as_ref();
        place.is_some_and(|place| matches!(place.candidates[..], [Place::Cell(_)]))
    }

    pub fn formation(&self) -> Option<Formation> {
        self.find(|sense| match sense {
            Sense::Formation(formation) => Some(formation),
            _ => None,
        })
    }

    pub fn kind(&self) -> Option<Kind> {
        self.find(|sense| match sense {
            Sense::Kind(kind) => Some(kind),
            _ => None,
        })
    }

    pub fn way(&self) -> Option<Way> {
        self.find(|sense| match sense {
            Sense::Way(way) => Some(way),
            _ => None,
        })
    }

    pub fn preposition(&self) -> Option<Preposition> {
        self.find(|sense| match sense {
            Sense::Preposition(preposition) => Some(preposition),
            _ => None,
        })
    }

    pub fn link(&self) -> Option<Link> {
        self.find(|sense| match sense {
            Sense::Link(link) => Some(link),
            _ => None,
        })
    }

    pub fn opener(&self) -> Option<Opener> {
        self.find(|sense| match sense {
            Sense::Opener(opener) => Some(opener),
            _ => None,
        })
    }

    pub fn measure(&self) -> Option<Measure> {
        self.find(|sense| match sense {
            Sense::Measure(measure) => Some(measure),
            _ => None,
        })
    }

    /// In degrees, clockwise from north.
    pub fn compass(&self) -> Option<i64> {
        self.find(|sense| match sense {
            Sense::Compass(degrees) => Some(degrees),
            _ => None,
        })
    }

    pub fn is_thing(&self) -> bool {
        self.troops.is_some() || self.place.is_some()
    }

    pub fn is_unknown(&self) -> bool {
        self.senses.is_empty()
            && !self.is_thing()
            && self.number.is_none()
            && self.ordinal.is_none()
            && self.load.is_none()
    }

    pub fn ends_sentence(&self) -> bool {
        self.is(Sense::Link(Link::Stop))
    }
}
