//! The groups that a commander can name: the scenario's, those that they have made, and the parts
//! of the army as it stands, such as the left wing.

use super::names::{Exactness, NameIndex, NameMatch};
use super::syntax::Group;
use crate::geometry::{Facing, INCH, Length, Point, Pose};
use crate::id::{UnitId, Word};
use crate::scenario::Kind;
use crate::text::lexer::Token;

/// A unit is in the first line unless a friend this near to either side is so much farther forward.
const LINE_BREADTH: Length = 14 * INCH;
const LINE_DEPTH: Length = 13 * INCH / 4;

/// A group of the scenario's or the commander's, with those of its units that the commander knows of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownGroup {
    /// Only the scenario's groups have one.
    pub id: Option<Word>,
    pub name: String,
    pub units: Vec<UnitId>,
}

impl KnownGroup {
    /// The shortest way to name it in an order.
    pub fn handle(&self) -> &str {
        self.id.as_ref().map_or(&self.name, Word::as_str)
    }
}

#[derive(Clone, Copy)]
enum PartOfArmy {
    /// A third of its front, counting from 0 on the left.
    Third(Length),
    FirstLine,
    SecondLine,
}

const PARTS: [(&str, PartOfArmy); 7] = [
    ("left wing", PartOfArmy::Third(0)),
    ("centre", PartOfArmy::Third(1)),
    ("center", PartOfArmy::Third(1)),
    ("right wing", PartOfArmy::Third(2)),
    ("first line", PartOfArmy::FirstLine),
    ("front line", PartOfArmy::FirstLine),
    ("second line", PartOfArmy::SecondLine),
];

/// Groups are numbered from 0: first those that are known, and then the parts of the army.
#[derive(Clone)]
pub struct GroupIndex {
    known: Vec<KnownGroup>,
    names: NameIndex,
}

impl GroupIndex {
    pub fn new(known: Vec<KnownGroup>) -> Self {
        let mut names = NameIndex::default();
        for group in &known {
            match group.id {
                Some(id) => names.add_with_id(&group.name, id.into()),
                None => names.add(&group.name),
            }
        }
        for (name, _) in PARTS {
            names.add(name);
        }
        Self { known, names }
    }

    pub fn known(&self) -> &[KnownGroup] {
        &self.known
    }

    /// The groups that best fit the start of `tokens`. A part of the army must be named in full, and
    /// gives way to any group of the same name.
    pub fn find(&self, tokens: &[Token]) -> Option<NameMatch<usize>> {
        let is_known = |number: usize| number < self.known.len();
        let known = self.names.find(tokens, is_known);
        let part = self
            .names
            .find(tokens, |number| !is_known(number))
            .filter(|part| part.fit.exactness == Exactness::Whole);
        match (known, part) {
            (Some(known), Some(part)) if part.fit > known.fit => Some(part),
            (known, part) => known.or(part),
        }
    }

    /// `army` lists the commander's units, each with its kind and place.
    pub fn get<Army: Iterator<Item = (UnitId, Kind, Point)>>(
        &self,
        number: usize,
        army: impl FnOnce() -> Army,
        forward: Facing,
    ) -> Group {
        if let Some(group) = self.known.get(number) {
            return Group {
                name: group.name.clone(),
                units: group.units.clone(),
            };
        }
        let (name, part) = PARTS[number - self.known.len()];
        let frame = Pose {
            at: Point::new(0, 0),
            facing: forward,
        };
        let stations: Vec<Station> = army()
            .map(|(unit, kind, at)| {
                let (right, ahead) = frame.relative(at);
                Station {
                    unit,
                    kind,
                    right,
                    ahead,
                }
            })
            .collect();
        Group {
            name: format!("the {name}"),
            units: units_in(part, &stations),
        }
    }
}

/// Where a unit stands in its army.
struct Station {
    unit: UnitId,
    kind: Kind,
    right: Length,
    ahead: Length,
}

fn units_in(part: PartOfArmy, army: &[Station]) -> Vec<UnitId> {
    let rights = army.iter().map(|station| station.right);
    let left_end = rights.clone().min().unwrap_or(0);
    let frontage = rights.max().unwrap_or(0) - left_end;
    let is_line_troops = |station: &Station| matches!(station.kind, Kind::Infantry | Kind::Cavalry);
    let is_behind_another = |station: &Station| {
        army.iter().any(|other| {
            is_line_troops(other)
                && (other.right - station.right).abs() <= LINE_BREADTH
                && other.ahead - station.ahead >= LINE_DEPTH
        })
    };
    let is_in_part = |station: &&Station| match part {
        PartOfArmy::Third(third) if frontage == 0 => third == 1,
        PartOfArmy::Third(third) => (3 * (station.right - left_end) / frontage).min(2) == third,
        PartOfArmy::FirstLine => is_line_troops(station) && !is_behind_another(station),
        PartOfArmy::SecondLine => is_line_troops(station) && is_behind_another(station),
    };
    army.iter()
        .filter(is_in_part)
        .map(|station| station.unit)
        .collect()
}
