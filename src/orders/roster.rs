//! The units and places that one commander can name in orders, and guesses at what a misspelt
//! name was meant to be.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::english::directory::{Directory, Name};
use super::groups::{GroupIndex, KnownGroup};
use super::names::NameIndex;
use super::offers::Offers;
use super::syntax::{Group, Orders, Place, Step};
use crate::error::likeliest;
use crate::geometry::{Facing, Pose};
use crate::id::UnitId;
use crate::scenario::{Field, Kind};
use crate::text::lexer;

/// Something that a rule set's guns can be told to fire: the ways to write it, and its name.
pub type Ammunition = (&'static str, &'static str);

/// What a unit is to the commander who is writing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allegiance {
    Mine,
    /// On the same side, under another commander.
    Allied,
    Enemy,
}

/// A unit in a roster.
#[derive(Debug, Clone)]
pub struct RosterUnit {
    pub id: UnitId,
    pub name: String,
    /// What stands for it on the map of a plain-text report.
    pub letter: char,
    pub kind: Kind,
    pub standing: Allegiance,
    pub in_play: bool,
    pub is_on_table: bool,
    pub is_prone: bool,
    /// Where it stands, or is to come on.
    pub pose: Pose,
    /// For one of the writer's own: what is left of the orders that it has, if it has any.
    pub orders: Option<Box<Orders>>,
}

impl RosterUnit {
    pub(super) fn is_mine(&self) -> bool {
        self.standing == Allegiance::Mine
    }

    pub(super) fn is_enemy(&self) -> bool {
        self.standing == Allegiance::Enemy
    }

    /// Whether the writer can give it orders.
    pub(super) fn takes_orders(&self) -> bool {
        self.is_mine() && self.in_play
    }

    /// Whether the orders that it has would take it anywhere.
    pub(super) fn has_somewhere_to_go(&self) -> bool {
        let orders = self.orders.as_ref();
        orders.is_some_and(|orders| orders.plain.steps.iter().any(Step::is_move))
    }

    /// Whether it has been taken out of an order to a body.
    pub(super) fn has_left_body(&self) -> bool {
        self.orders
            .as_ref()
            .is_some_and(|orders| orders.left.is_some())
    }

    /// `None` stands for any kind.
    pub(super) fn is_of_kind(&self, kind: Option<Kind>) -> bool {
        kind.is_none_or(|kind| self.kind == kind)
    }
}

/// A terrain feature or an objective that has a name.
#[derive(Clone)]
pub(super) struct NamedPlace {
    pub name: String,
    pub place: Place,
}

/// How the battle stands for the commander who is writing.
#[derive(Clone)]
pub struct Circumstances {
    /// The turn that the orders are for.
    pub turn: u32,
    pub is_deploying: bool,
    /// The way that the writer's side advances.
    pub forward: Facing,
    pub groups: Vec<KnownGroup>,
    /// What the writer has been offered in this round.
    pub offers: Offers,
}

/// The words of every name, for reading free English.
#[derive(Clone)]
pub(super) struct Directories {
    /// The units, and then the groups that are known.
    pub troops: Directory,
    /// Numbered as `Roster::places` is.
    pub places: Directory,
}

/// Everything that one commander can name.
#[derive(Clone)]
pub struct Roster {
    pub(super) units: Vec<RosterUnit>,
    /// Numbered as `units` is.
    pub(super) unit_names: NameIndex,
    pub(super) places: Vec<NamedPlace>,
    /// Numbered as `places` is.
    pub(super) place_names: NameIndex,
    pub(super) field: Arc<Field>,
    pub(super) turn: u32,
    pub(super) is_deploying: bool,
    pub(super) forward: Facing,
    pub(super) groups: GroupIndex,
    pub offers: Offers,
    /// It is worked out when a line of free English first needs it.
    pub(super) directory: OnceLock<Directories>,
    /// The position of each unit in `units`.
    positions: HashMap<UnitId, usize>,
    /// What the enemy is called: the side's id and name.
    pub(super) enemy_words: Vec<String>,
    pub(super) ammunition: &'static [Ammunition],
}

impl Roster {
    /// `enemy` is the id and the name of the other side.
    pub fn new(
        units: Vec<RosterUnit>,
        field: Arc<Field>,
        enemy: [&str; 2],
        ammunition: &'static [Ammunition],
        circumstances: Circumstances,
    ) -> Self {
        let mut unit_names = NameIndex::default();
        for unit in &units {
            unit_names.add_with_id(&unit.name, unit.id);
        }
        let places = named_places(&field);
        let mut place_names = NameIndex::default();
        for place in &places {
            place_names.add(&place.name);
        }
        Self {
            turn: circumstances.turn,
            is_deploying: circumstances.is_deploying,
            forward: circumstances.forward,
            groups: GroupIndex::new(circumstances.groups),
            offers: circumstances.offers,
            directory: OnceLock::new(),
            positions: units.iter().map(|unit| unit.id).zip(0..).collect(),
            units,
            unit_names,
            places,
            place_names,
            field,
            enemy_words: enemy.map(lexer::spelling).into(),
            ammunition,
        }
    }

    pub(super) fn directory(&self) -> &Directories {
        self.directory.get_or_init(|| {
            let units = self
                .units
                .iter()
                .map(|unit| Name::new(&unit.name, unit.id.as_str()));
            let groups = self.groups.known().iter().map(|group| {
                Name::new(&group.name, group.id.as_ref().map_or("", |id| id.as_str()))
            });
            let places = self.places.iter().map(|place| Name::new(&place.name, ""));
            Directories {
                troops: Directory::new(units.chain(groups).collect()),
                places: Directory::new(places.collect()),
            }
        })
    }

    pub(super) fn unit(&self, id: UnitId) -> Option<&RosterUnit> {
        self.positions
            .get(&id)
            .map(|&position| &self.units[position])
    }

    /// The group of that number, with those of its units that are still in play.
    pub(super) fn group(&self, number: usize) -> Group {
        let troops = || {
            self.commanded()
                .map(|unit| (unit.id, unit.kind, unit.pose.at))
        };
        let mut group = self.groups.get(number, troops, self.forward);
        group
            .units
            .retain(|&id| self.unit(id).is_some_and(|unit| unit.in_play));
        group
    }

    /// The writer's own units that are still in play.
    pub(super) fn commanded(&self) -> impl Iterator<Item = &RosterUnit> {
        self.units.iter().filter(|unit| unit.takes_orders())
    }

    /// The id of the allowed unit that `word` was most likely meant to name.
    pub(super) fn suggest_unit(
        &self,
        word: &str,
        is_allowed: impl Fn(&RosterUnit) -> bool,
    ) -> Option<&str> {
        nearest_suggestion(word, &self.unit_suggestions(is_allowed))
    }

    /// The id of the unit, or the name of the place, that `word` was most likely meant to name.
    pub(super) fn suggest_unit_or_place(&self, word: &str) -> Option<&str> {
        let mut suggestions = self.unit_suggestions(|_| true);
        for place in &self.places {
            suggestions.extend(suggestions_from(&place.name, &place.name));
        }
        nearest_suggestion(word, &suggestions)
    }

    fn unit_suggestions(&self, is_allowed: impl Fn(&RosterUnit) -> bool) -> Vec<Suggestion<'_>> {
        let mut suggestions = Vec::new();
        for unit in &self.units {
            if unit.in_play && is_allowed(unit) {
                let id = unit.id.as_str();
                suggestions.extend(suggestions_from(id, id));
                suggestions.extend(suggestions_from(&unit.name, id));
            }
        }
        for group in self.groups.known() {
            let is_allowed = |&id: &UnitId| {
                self.unit(id)
                    .is_some_and(|unit| unit.in_play && is_allowed(unit))
            };
            if group.units.iter().any(is_allowed) {
                suggestions.extend(suggestions_from(group.handle(), group.handle()));
            }
        }
        suggestions
    }
}

/// The named features, and then the objectives whose names are not already taken.
fn named_places(field: &Field) -> Vec<NamedPlace> {
    let mut places = Vec::new();
    let mut spellings = Vec::new();
    for (number, feature) in field.terrain.iter().enumerate() {
        if let Some(name) = &feature.name {
            spellings.push(lexer::spelling(name));
            places.push(NamedPlace {
                name: name.clone(),
                place: Place::Feature(number),
            });
        }
    }
    for (number, objective) in field.objectives.iter().enumerate() {
        let spelling = lexer::spelling(&objective.name);
        if !spellings.contains(&spelling) {
            spellings.push(spelling);
            places.push(NamedPlace {
                name: objective.name.clone(),
                place: Place::Objective(number),
            });
        }
    }
    places
}

/// What to suggest to a writer who has typed something like `resembles`.
struct Suggestion<'a> {
    resembles: &'a str,
    meant: &'a str,
}

/// A suggestion for each of the longer words of `name`, and one for the whole of it.
fn suggestions_from<'a>(name: &'a str, meant: &'a str) -> impl Iterator<Item = Suggestion<'a>> {
    name.split([' ', ',', '-'])
        .chain([name])
        .filter(move |part| *part == meant || part.len() > 3)
        .map(move |resembles| Suggestion { resembles, meant })
}

fn nearest_suggestion<'a>(word: &str, suggestions: &[Suggestion<'a>]) -> Option<&'a str> {
    let nearest = likeliest(
        word,
        suggestions.iter().map(|suggestion| suggestion.resembles),
    )?;
    let suggestion = suggestions
        .iter()
        .find(|suggestion| suggestion.resembles == nearest)?;
    Some(suggestion.meant)
}
