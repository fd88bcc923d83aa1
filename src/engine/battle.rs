//! The whole position of a battle, with nothing hidden, and the questions that can be asked of it.
//!
//! A unit's *number* is its position in `Battle::units`. The engine refers to units by number, and
//! events refer to them by id.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::unit::Unit;
use crate::error::{Error, Result, choose_from};
use crate::id::{CommanderId, SideId, UnitId};
use crate::model::{
    Activity, Contact, Outcome, Piece, Score, StandingOrders, TurnStatus, TurnTrack,
};
use crate::orders::Group;
use crate::scenario::{Field, PerSide, Scenario, Seniority, Settings, UnitSpec};
use crate::text::lexer::spelling;
use crate::view::{View, VisibleUnit};

#[derive(Debug, Clone, PartialEq)]
pub struct Battle {
    pub settings: Arc<Settings>,
    pub field: Arc<Field>,
    /// In order of seniority (R2), so that whatever goes by a unit's number is fair.
    pub units: Vec<Unit>,
    /// Each unit's id and number, in order of id.
    numbers_by_id: Arc<Vec<(UnitId, usize)>>,
    pub track: TurnTrack,
    pub contacts: Vec<Contact>,
    /// Who holds each objective.
    pub holders: Vec<Option<SideId>>,
    pub score: PerSide<Score>,
    pub outcome: Option<Outcome>,
    /// Whether sightings are kept. An imagined battle has only what is in sight, so it keeps none.
    pub has_fog: bool,
    /// F5: for each side, who it believes holds each objective.
    pub beliefs: PerSide<Vec<Option<SideId>>>,
    /// The units that the umpire added, in that order.
    pub added: Vec<UnitId>,
    /// The groups that each commander has made, which nobody else knows of.
    pub groups: BTreeMap<CommanderId, Vec<Group>>,
}

impl Battle {
    pub fn new(scenario: &Scenario) -> Self {
        let has_fog = scenario.settings.fog;
        let new_unit = |spec: &Arc<UnitSpec>| {
            let piece = Piece::new(spec.clone());
            let mut unit = Unit::new(piece, StandingOrders::default(), Activity::default());
            unit.is_seen = !has_fog;
            unit
        };
        let units = scenario.units.iter().map(new_unit).collect();
        let mut battle = Self::with_units(scenario.settings.clone(), scenario.field.clone(), units);
        battle.has_fog = has_fog;
        battle
    }

    /// The battle as one commander would set it out from their report. Units whose orders they lack
    /// stand still.
    pub fn imagined(view: &View) -> Self {
        let imagine = |visible: VisibleUnit| {
            let command = visible.command.unwrap_or_default();
            let mut unit = Unit::new(visible.piece, command, visible.so_far);
            unit.last = visible.last_turn;
            unit
        };
        let units = view.units.iter().cloned().map(imagine).collect();
        let mut battle = Self::with_units(view.settings.clone(), view.field.clone(), units);
        battle.track = view.track;
        battle.holders.clone_from(&view.holders);
        for contact in &view.contacts {
            battle.add_contact(contact);
        }
        battle
    }

    fn with_units(settings: Arc<Settings>, field: Arc<Field>, units: Vec<Unit>) -> Self {
        let holders = vec![None; field.objectives.len()];
        let beliefs = [holders.clone(), holders.clone()];
        let has_zones = settings.sides.iter().any(|side| side.zone.is_some());
        let status = if has_zones {
            TurnStatus::Deploying
        } else {
            TurnStatus::BetweenTurns
        };
        let mut battle = Self {
            settings,
            field,
            units,
            numbers_by_id: Arc::default(),
            track: TurnTrack { turn: 0, status },
            contacts: Vec::new(),
            holders,
            score: PerSide::default(),
            outcome: None,
            has_fog: false,
            beliefs,
            added: Vec::new(),
            groups: BTreeMap::new(),
        };
        battle.number_units();
        battle
    }

    /// Puts the units in order, once any have been added.
    pub(super) fn number_units(&mut self) {
        self.units.sort_by_cached_key(|unit| {
            let seniority = self.settings.seniority(&self.field.grid, &unit.piece.spec);
            (seniority, unit.id())
        });
        let mut numbers: Vec<(UnitId, usize)> = self.units.iter().map(Unit::id).zip(0..).collect();
        numbers.sort_unstable();
        self.numbers_by_id = Arc::new(numbers);
    }

    /// Pins two enemies to each other. `None` if either does not exist.
    pub(super) fn add_contact(&mut self, contact: &Contact) -> Option<()> {
        let attacker = self.unit_mut(contact.attacker)?;
        attacker.is_seen = true;
        attacker.opponents.insert(contact.defender);
        let defender = self.unit_mut(contact.defender)?;
        defender.is_seen = true;
        defender.opponents.insert(contact.attacker);
        self.contacts.push(*contact);
        Some(())
    }

    /// In an imagined battle, where no dice are rolled: makes a unit's `if under fire` true.
    pub fn foresee_fire_on(&mut self, target: UnitId) {
        if let Some(unit) = self.unit_mut(target) {
            unit.now.fired_on = true;
        }
    }

    /// Who holds an objective, as far as `side` knows.
    pub fn holder_known_to(&self, side: SideId, objective: usize) -> Option<SideId> {
        let holders = if self.has_fog {
            &self.beliefs[self.settings.index_of(side)]
        } else {
            &self.holders
        };
        *holders.get(objective)?
    }

    /// Gives a commander a group, in place of any of the same name. One with no units is disbanded.
    pub fn name_group(&mut self, commander: CommanderId, group: &Group) {
        let groups = self.groups.entry(commander).or_default();
        groups.retain(|other| !group.is_called(&other.name));
        if !group.units.is_empty() {
            groups.push(group.clone());
        }
    }

    /// The number of the unit with this id.
    pub fn find(&self, id: UnitId) -> Option<usize> {
        let position = self
            .numbers_by_id
            .binary_search_by(|(other, _)| other.cmp(&id))
            .ok()?;
        let (_, number) = self.numbers_by_id[position];
        Some(number)
    }

    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.find(id).map(|number| &self.units[number])
    }

    pub(super) fn unit_mut(&mut self, id: UnitId) -> Option<&mut Unit> {
        self.find(id).map(|number| &mut self.units[number])
    }

    /// The unit whose id or whole name a user gave.
    pub fn named(&self, name: &str) -> Result<&Unit> {
        let wanted = spelling(name);
        let has_id = |unit: &&Unit| spelling(unit.piece.spec.id.as_str()) == wanted;
        let has_name = |unit: &&Unit| spelling(&unit.piece.spec.name) == wanted;
        if let Some(unit) = self.units.iter().find(has_id) {
            return Ok(unit);
        }
        if let Some(unit) = self.units.iter().find(has_name) {
            return Ok(unit);
        }
        let ids = self.units.iter().map(|unit| unit.piece.spec.id.as_str());
        Err(Error::new(
            format!("there is no unit called \"{name}\""),
            choose_from(name, ids),
        ))
    }

    /// The numbers of the units that pass `test`.
    pub fn numbers_where(&self, test: impl Fn(&Unit) -> bool) -> Vec<usize> {
        (0..self.units.len())
            .filter(|&number| test(&self.units[number]))
            .collect()
    }

    pub fn seniority(&self, number: usize) -> Seniority {
        self.settings
            .seniority(&self.field.grid, &self.units[number].piece.spec)
    }

    /// The enemies that a unit is in contact with, in the order in which it met them.
    pub fn opponents_of(&self, unit: &Unit) -> Vec<usize> {
        if !unit.is_pinned() {
            return Vec::new();
        }
        let mut numbers = Vec::new();
        for contact in &self.contacts {
            if let Some(opponent) = contact.opponent_of(unit.id())
                && let Some(number) = self.find(opponent)
                && !numbers.contains(&number)
            {
                numbers.push(number);
            }
        }
        numbers
    }

    /// A side with no zone has no part in the deployment.
    fn has_part_in_round(&self, side: SideId) -> bool {
        !self.track.is_deploying() || self.settings.side(side).zone.is_some()
    }

    /// Whether that unit could be ordered now.
    pub fn takes_orders(&self, unit: &Unit) -> bool {
        if !self.has_part_in_round(unit.side()) {
            return false;
        }
        if self.track.is_midway() {
            unit.can_counter_move()
        } else {
            !unit.piece.status.is_gone()
        }
    }

    /// The commanders who are asked for orders: those with a unit that takes them. Under fog all
    /// are asked, since leaving one out would tell the enemy something.
    pub fn owing(&self) -> Vec<CommanderId> {
        let mut commanders = BTreeSet::new();
        for unit in &self.units {
            if self.takes_orders(unit) || (self.has_fog && self.has_part_in_round(unit.side())) {
                commanders.insert(unit.piece.spec.commander);
            }
        }
        commanders.into_iter().collect()
    }

    /// Under fog, the units that their enemy sees.
    pub fn in_sight(&self) -> BTreeSet<UnitId> {
        if !self.has_fog {
            return BTreeSet::new();
        }
        self.units
            .iter()
            .filter(|unit| unit.is_seen)
            .map(Unit::id)
            .collect()
    }
}
