//! What one commander knows, as plain data. Everything that faces a player is built from this and nothing else.

mod estimates;
mod forecast;
mod wording;

use std::sync::Arc;

pub use estimates::{Capabilities, CombatEstimates, Speed, Stance, TerrainQueries};
pub use forecast::{FireForecast, Forecast};
pub use wording::{
    DiceRolled, Headline, MapKey, Naming, Odds, PatchStyle, ResultRow, Sentence, Tense, Told, UsualWording, Wording,
    enemy_name, quotient, score_needed,
};

use crate::dice::Digest;
use crate::geometry::{Bounds, Length};
use crate::id::{SideId, UnitId, Word};
use crate::model::{Activity, Aspect, Contact, Event, LastSeen, Outcome, Piece, Score, StandingOrders, TurnTrack};
use crate::orders::{Allegiance, Ammunition, Listed, Roster};
use crate::scenario::{Commander, Field, Settings};

#[derive(Debug, Clone)]
pub struct View {
    pub game: String,
    pub settings: Arc<Settings>,
    pub field: Arc<Field>,
    pub wording: &'static dyn Wording,
    /// What guns can be told to fire, under this rule set or any other.
    pub ammunition: &'static [Ammunition],
    /// Whose view it is. `None` is the umpire's.
    pub seat: Option<Commander>,
    pub track: TurnTrack,
    pub campaign: Option<Standings>,
    /// In the scenario's order.
    pub units: Vec<VisibleUnit>,
    /// Whether fog hides part of the battle.
    pub is_fogged: bool,
    /// The enemy units that have been lost from sight.
    pub traces: Vec<LastSeen>,
    pub contacts: Vec<Contact>,
    /// The side that holds each objective.
    pub holders: Vec<Option<SideId>>,
    pub score: [Score; 2],
    pub outcome: Option<Outcome>,
    /// What was seen of the latest turn.
    pub events: Vec<Event>,
    /// Things the umpire did, which players are told of.
    pub notices: Vec<String>,
    pub call: Option<CallForOrders>,
    /// The rounds of the latest turn, with their secrets.
    pub proofs: Vec<Proof>,
    pub is_seeded: bool,
    pub receipt: Digest,
}

/// A unit as it is known.
#[derive(Debug, Clone)]
pub struct VisibleUnit {
    pub piece: Piece,
    /// Only for units that this seat commands.
    pub command: Option<StandingOrders>,
    /// In the middle of a turn: what it has been seen to do so far.
    pub so_far: Activity,
    /// The same for the turn before that.
    pub last_turn: Activity,
}

/// How a campaign stands.
#[derive(Debug, Clone)]
pub struct Standings {
    pub title: String,
    pub situation: String,
    /// Each battle that is over: its title, who won it, and what it was worth.
    pub fought: Vec<(String, Option<SideId>, u32)>,
    /// The title and worth of the battle that is being fought or comes next. With none, the campaign is over.
    pub current: Option<(String, u32)>,
    /// This side's veterans, with their strength as a percentage.
    pub army: Vec<(String, u32)>,
    /// The percentage of losses that is made good between battles, and after a rout.
    pub recovery: [u32; 2],
}

impl Standings {
    pub fn points(&self, side: SideId) -> u32 {
        self.fought.iter().filter(|(_, winner, _)| *winner == Some(side)).map(|(.., points)| points).sum()
    }

    /// The side that wins if the campaign ends here. `latest` is how its latest battle ended.
    pub fn winner(&self, settings: &Settings, latest: Option<&Outcome>) -> Option<SideId> {
        match latest {
            Some(outcome) if outcome.conceded => outcome.winner,
            _ => self.leader(settings),
        }
    }

    /// The side with more points.
    pub fn leader(&self, settings: &Settings) -> Option<SideId> {
        let [first, second] = settings.sides.each_ref().map(|side| self.points(side.id));
        (first != second).then(|| settings.sides[usize::from(second > first)].id)
    }
}

/// The open call for orders.
#[derive(Debug, Clone)]
pub struct CallForOrders {
    pub round: u32,
    pub commitment: Digest,
    /// In this seat's own time zone.
    pub deadline: Option<String>,
    pub is_by_mail: bool,
    /// Whether this seat has anything to order.
    pub is_owed: bool,
    /// Whether the umpire is playing it again with the orders that it had.
    pub is_locked: bool,
    /// When the countdown ends, in seconds since 1970.
    pub ends: Option<i64>,
    /// The name of each commander who is asked for orders, and whether they are in.
    pub roll: Vec<(String, bool)>,
    /// Whether this seat is in, and what it has said of the turn.
    pub is_in: bool,
    pub signal: Option<crate::orders::Signal>,
    /// Whether the umpire has taken this seat's `ready` back.
    pub was_ready: bool,
}

#[derive(Debug, Clone)]
pub struct Proof {
    pub round: u32,
    pub commitment: Digest,
    pub secret: Option<Digest>,
}

/// What the rules make of a view, for its report.
#[derive(Debug, Clone, Default)]
pub struct Advice {
    /// One for each of the view's units.
    pub units: Vec<UnitAdvice>,
    /// The rules on one page: a heading and a paragraph each.
    pub guide: Vec<(&'static str, String)>,
    /// Orders that would be accepted in this position.
    pub examples: Vec<String>,
    /// For each side. Under fog, a screen that both sides see has neither.
    pub strains: [Option<ArmyLosses>; 2],
    /// What the enemy could do to this seat next, the worst first.
    pub threats: Vec<Threat>,
}

/// R19: how near an army is to breaking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArmyLosses {
    pub lost: u32,
    pub all: u32,
    /// The losses at which it breaks, and their share of the whole.
    pub limit: u32,
    pub percent: u32,
    /// What is counted.
    pub noun: &'static str,
    /// If not, the numbers are only of the units that have been seen.
    pub is_known: bool,
}

impl ArmyLosses {
    pub fn is_broken(self) -> bool {
        self.lost >= self.limit
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threat {
    Charge {
        enemy: UnitId,
        unit: UnitId,
        aspect: Aspect,
    },
    /// It is within a move of an objective that this side holds.
    Objective {
        enemy: UnitId,
        objective: usize,
    },
    /// It has the unit in its nearest band, which is called `band`.
    Fire {
        enemy: UnitId,
        unit: UnitId,
        band: Word,
    },
}

#[derive(Debug, Clone, Default)]
pub struct UnitAdvice {
    /// The nearest enemy, how far it is, and the range band that this is for the unit's own weapon.
    pub nearest: Option<(UnitId, Length, Option<Word>)>,
    pub moves_second: bool,
    /// Whether an order can do anything for it in this round.
    pub takes_orders: bool,
}

impl View {
    pub fn side(&self) -> Option<SideId> {
        self.seat.as_ref().map(|seat| seat.side)
    }

    /// The reader's zone, while troops are being set out.
    pub fn zone_to_deploy_in(&self) -> Option<Bounds> {
        self.side().and_then(|side| self.settings.side(side).zone).filter(|_| self.track.is_deploying())
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.units.iter().map(|known| &known.piece)
    }

    pub fn allegiance_of(&self, piece: &Piece) -> Allegiance {
        match &self.seat {
            Some(seat) if seat.id == piece.spec.commander => Allegiance::Mine,
            Some(seat) if seat.side == piece.side() => Allegiance::Allied,
            _ => Allegiance::Enemy,
        }
    }

    /// Everything that this seat's orders can name.
    pub fn roster(&self) -> Roster {
        let listed = |piece: &Piece| Listed {
            id: piece.id(),
            name: piece.spec.name.clone(),
            kind: piece.kind(),
            standing: self.allegiance_of(piece),
            in_play: !piece.status.is_gone(),
        };
        let enemy = match self.side() {
            Some(side) => self.settings.enemy_of(side),
            None => &self.settings.sides[0],
        };
        Roster::new(
            self.pieces().map(listed).collect(),
            self.field.clone(),
            [enemy.id.as_str(), &enemy.name],
            self.ammunition,
        )
    }
}
