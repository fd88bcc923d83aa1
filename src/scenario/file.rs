//! A scenario file as written, with the place of each value. `docs/scenarios.md` describes it.
//!
//! serde quotes the names of these structs in its errors, so users see them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use toml::Spanned;

use super::formation::Formation;
use super::settings::CounterMoves;
use super::side::Edge;
use super::terrain::Terrain;
use super::troops::Kind;
use crate::geometry::{Cell, GridKind, Inches, Point};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub title: Spanned<String>,
    pub situation: Option<Spanned<String>>,
    pub rules: Option<Spanned<String>>,
    pub turns: Spanned<u32>,
    #[serde(default)]
    pub fog: bool,
    pub sight: Option<Spanned<Inches>>,
    pub cover_sight: Option<Spanned<Inches>>,
    pub courier: Option<Spanned<Inches>>,
    #[serde(default)]
    pub counter_moves: CounterMoves,
    pub table: TableSection,
    #[serde(default)]
    pub house: BTreeMap<Spanned<String>, serde_json::Value>,
    #[serde(default)]
    pub side: Vec<Spanned<SideSection>>,
    #[serde(default)]
    pub commander: Vec<Spanned<CommanderSection>>,
    #[serde(default)]
    pub terrain: Vec<Spanned<TerrainSection>>,
    #[serde(default)]
    pub objective: Vec<Spanned<ObjectiveSection>>,
    #[serde(default)]
    pub unit: Vec<Spanned<UnitSection>>,
    #[serde(default)]
    pub group: Vec<Spanned<GroupSection>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [table] section")]
pub struct TableSection {
    pub grid: Option<Spanned<GridKind>>,
    pub width: Spanned<Inches>,
    pub depth: Spanned<Inches>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[side]] section")]
pub struct SideSection {
    pub id: Spanned<String>,
    pub name: Option<Spanned<String>>,
    pub edge: Spanned<Edge>,
    pub zone: Option<Zone>,
    pub briefing: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[commander]] section")]
pub struct CommanderSection {
    pub id: Spanned<String>,
    pub side: Spanned<String>,
    pub name: Option<Spanned<String>>,
    pub briefing: Option<Spanned<String>>,
    #[serde(default)]
    pub units: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[terrain]] section")]
pub struct TerrainSection {
    pub kind: Spanned<Terrain>,
    pub name: Option<Spanned<String>>,
    pub outline: Option<Spanned<Vec<Spanned<Spot>>>>,
    pub cells: Option<Spanned<Vec<Spanned<Spot>>>>,
    pub path: Option<Spanned<Vec<Spanned<Spot>>>>,
    pub at: Option<Spanned<Spot>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[objective]] section")]
pub struct ObjectiveSection {
    pub name: Spanned<String>,
    pub at: Spanned<Spot>,
    pub points: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(expecting = "a [[unit]] section")]
pub struct UnitSection {
    pub id: Spanned<String>,
    pub side: Spanned<String>,
    pub commander: Option<Spanned<String>>,
    pub name: Option<Spanned<String>>,
    pub kind: Spanned<Kind>,
    pub weapon: Option<Spanned<String>>,
    /// The rule sets' own keys. `build/parse.rs` fills this in.
    #[serde(skip)]
    pub traits: Vec<WrittenTrait>,
    pub grade: Option<Spanned<u8>>,
    pub arrives: Option<Spanned<u32>>,
    pub bases: Option<Spanned<u32>>,
    pub figures: Option<Spanned<u32>>,
    pub at: Spanned<Spot>,
    pub facing: Option<Spanned<i64>>,
    pub formation: Option<Spanned<Formation>>,
    pub prone: Option<Spanned<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[group]] section")]
pub struct GroupSection {
    pub id: Spanned<String>,
    pub name: Option<Spanned<String>>,
    /// The ids of units, or of other groups.
    pub units: Spanned<Vec<Spanned<String>>>,
}

/// Two opposite corners.
pub type Zone = Spanned<[Spanned<Spot>; 2]>;

/// A place: `[x, y]` in inches, or a cell such as `"D4"`.
#[derive(Clone, Copy)]
pub enum Spot {
    Point(Point),
    Cell(Cell),
}

impl<'de> Deserialize<'de> for Spot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SpotVisitor)
    }
}

struct SpotVisitor;

impl<'de> Visitor<'de> for SpotVisitor {
    type Value = Spot;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a place, such as [24, 18] or \"D4\"")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Spot, E> {
        match Cell::parse(name) {
            Some(cell) => Ok(Spot::Cell(cell)),
            None => Err(E::invalid_value(de::Unexpected::Str(name), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, sequence: A) -> Result<Spot, A::Error> {
        let numbers = Vec::<Inches>::deserialize(de::value::SeqAccessDeserializer::new(sequence))?;
        let [Inches(x), Inches(y)] = numbers[..] else {
            return Err(de::Error::invalid_length(numbers.len(), &self));
        };
        Ok(Spot::Point(Point::new(x, y)))
    }
}

/// A line such as `veteran = true`.
pub struct WrittenTrait {
    pub name: String,
    pub is_set: Spanned<bool>,
}
