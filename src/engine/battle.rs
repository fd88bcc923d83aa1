//! The whole truth about a battle.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::{Error, Result, choose_from};
use crate::id::{CommanderId, SideId, UnitId};
use crate::model::{Activity, Contact, Event, LastSeen, Outcome, Piece, Score, StandingOrders, TurnStatus, TurnTrack};
use crate::scenario::{Field, Kind, Scenario, Seniority, Settings};
use crate::text::lexer::spelling;
use crate::view::View;

#[derive(Debug, Clone, PartialEq)]
pub struct Battle {
    pub settings: Arc<Settings>,
    pub field: Arc<Field>,
    /// In order of seniority (R2), so that whatever goes by a unit's number is fair.
    pub units: Vec<Unit>,
    /// Each unit's id and number, in order of id.
    index: Arc<Vec<(UnitId, usize)>>,
    pub track: TurnTrack,
    pub contacts: Vec<Contact>,
    pub holders: Vec<Option<SideId>>,
    pub score: [Score; 2],
    pub outcome: Option<Outcome>,
    /// Whether sightings are being kept. An imagined battle has only what is in sight, so it keeps none.
    pub has_fog: bool,
    /// F5: for each side, who it believes holds each objective.
    pub beliefs: [Vec<Option<SideId>>; 2],
    /// The units that the umpire added, in that order.
    pub added: Vec<UnitId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unit {
    pub piece: Piece,
    pub command: StandingOrders,
    /// This turn, or between turns the one just ended.
    pub now: Activity,
    pub last: Activity,
    /// Whether, this turn, it reached the place it was sent to or beat the enemy it charged.
    pub carried: bool,
    /// Whether it has been hit since it last tested its morale.
    pub has_untested_losses: bool,
    /// The enemies that it is in contact with.
    pub opponents: BTreeSet<UnitId>,
    /// F1: whether the enemy sees it.
    pub is_seen: bool,
    pub trace: Option<LastSeen>,
}

impl Unit {
    pub(super) fn new(piece: Piece, command: StandingOrders, now: Activity) -> Self {
        Self {
            piece,
            command,
            now,
            last: Activity::default(),
            carried: false,
            has_untested_losses: false,
            opponents: BTreeSet::new(),
            is_seen: true,
            trace: None,
        }
    }

    pub fn id(&self) -> UnitId {
        self.piece.id()
    }

    pub fn side(&self) -> SideId {
        self.piece.side()
    }

    pub fn kind(&self) -> Kind {
        self.piece.kind()
    }

    /// On the table with men in its ranks.
    pub fn stands(&self) -> bool {
        self.piece.stands()
    }

    /// The event that finishes the step in hand.
    pub fn step_done(&self) -> Event {
        Event::Progressed { unit: self.id(), progress: self.command.acting().1.next() }
    }

    /// R3
    pub fn is_pinned(&self) -> bool {
        !self.opponents.is_empty()
    }

    /// R3: whether it may be re-ordered between the halves of a turn.
    pub fn can_counter_move(&self) -> bool {
        self.now.moves_second && self.stands() && !self.is_pinned()
    }
}

impl Battle {
    pub fn new(scenario: &Scenario) -> Self {
        let pieces = scenario.units.iter().cloned().map(Piece::new);
        let units = pieces.map(|piece| Unit::new(piece, StandingOrders::default(), Activity::default()));
        let units = units.map(|unit| Unit { is_seen: !scenario.settings.fog, ..unit });
        Self {
            has_fog: scenario.settings.fog,
            ..Self::set_out(scenario.settings.clone(), scenario.field.clone(), units.collect())
        }
    }

    fn set_out(settings: Arc<Settings>, field: Arc<Field>, units: Vec<Unit>) -> Self {
        let (holders, score) = (vec![None; field.objectives.len()], Default::default());
        let beliefs = [holders.clone(), holders.clone()];
        let has_zones = settings.sides.iter().any(|side| side.zone.is_some());
        let status = if has_zones { TurnStatus::Deploying } else { TurnStatus::BetweenTurns };
        let mut battle = Self {
            settings,
            field,
            units,
            index: Arc::default(),
            track: TurnTrack { turn: 0, status },
            contacts: Vec::new(),
            holders,
            score,
            outcome: None,
            has_fog: false,
            beliefs,
            added: Vec::new(),
        };
        battle.number_units();
        battle
    }

    /// Puts the units in order, once any have been added.
    pub(super) fn number_units(&mut self) {
        self.units.sort_by_cached_key(|unit| (self.settings.seniority(&self.field.grid, &unit.piece.spec), unit.id()));
        let mut index: Vec<(UnitId, usize)> = self.units.iter().map(|unit| unit.id()).zip(0..).collect();
        index.sort_unstable();
        self.index = Arc::new(index);
    }

    pub fn seniority(&self, number: usize) -> Seniority {
        self.settings.seniority(&self.field.grid, &self.units[number].piece.spec)
    }

    /// The enemies that a unit is in contact with, in the order in which it met them.
    pub fn opponents_of(&self, unit: &Unit) -> Vec<usize> {
        if !unit.is_pinned() {
            return Vec::new();
        }
        let mut numbers = Vec::new();
        for opponent in self.contacts.iter().filter_map(|contact| contact.opponent_of(unit.id())) {
            numbers.extend(self.find(opponent).filter(|number| !numbers.contains(number)));
        }
        numbers
    }

    /// The battle as one commander would set it out from their report. Units whose orders they lack stand still.
    pub fn imagined(view: &View) -> Self {
        let known = view.units.iter().cloned();
        let units = known.map(|known| Unit {
            last: known.last_turn,
            ..Unit::new(known.piece, known.command.unwrap_or_default(), known.so_far)
        });
        let mut battle = Self::set_out(view.settings.clone(), view.field.clone(), units.collect());
        battle.track = view.track;
        for contact in &view.contacts {
            battle.join(contact);
        }
        battle
    }

    /// In an imagined battle, where no dice are rolled: lets a unit's `if under fire` know that it would be.
    pub fn foresee_fire_on(&mut self, target: UnitId) {
        if let Some(number) = self.find(target) {
            self.units[number].now.fired_on = true;
        }
    }

    pub fn find(&self, id: UnitId) -> Option<usize> {
        let place = self.index.binary_search_by(|(known, _)| known.cmp(&id)).ok()?;
        Some(self.index[place].1)
    }

    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.find(id).map(|number| &self.units[number])
    }

    /// The unit whose id or whole name a user gave.
    pub fn named(&self, name: &str) -> Result<&Unit> {
        let wanted = spelling(name);
        let found = |text: fn(&Unit) -> &str| self.units.iter().find(|unit| spelling(text(unit)) == wanted);
        found(|unit| unit.piece.spec.id.as_str()).or_else(|| found(|unit| &unit.piece.spec.name)).ok_or_else(|| {
            let ids = self.units.iter().map(|unit| unit.piece.spec.id.as_str());
            Error::new(format!("there is no unit called \"{name}\""), choose_from(name, ids))
        })
    }

    /// The numbers of the units that pass `test`.
    pub fn those(&self, test: impl Fn(&Unit) -> bool) -> Vec<usize> {
        (0..self.units.len()).filter(|&number| test(&self.units[number])).collect()
    }

    /// Whether that unit's side has a part in this round.
    fn is_called(&self, unit: &Unit) -> bool {
        !self.track.is_deploying() || self.settings.side(unit.side()).zone.is_some()
    }

    /// Whether that unit could be ordered now.
    pub fn takes_orders(&self, unit: &Unit) -> bool {
        self.is_called(unit)
            && if self.track.is_midway() { unit.can_counter_move() } else { !unit.piece.status.is_gone() }
    }

    /// The commanders who have such a unit. Under fog it is all, since who is asked would tell.
    pub fn owing(&self) -> Vec<CommanderId> {
        let units = self.units.iter().filter(|unit| self.takes_orders(unit) || (self.has_fog && self.is_called(unit)));
        units.map(|unit| unit.piece.spec.commander).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Under fog, the units that their enemy sees.
    pub fn in_sight(&self) -> BTreeSet<UnitId> {
        self.units.iter().filter(|unit| self.has_fog && unit.is_seen).map(|unit| unit.id()).collect()
    }
}
