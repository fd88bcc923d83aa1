//! What the rules make of a view: ranges, threats, and how near each army is to breaking.

use crate::geometry::Length;
use crate::id::{UnitId, Word};
use crate::model::Aspect;
use crate::scenario::PerSide;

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
    pub strains: PerSide<Option<ArmyLosses>>,
    /// What the enemy could do to this seat next, the worst first.
    pub threats: Vec<Threat>,
}

#[derive(Debug, Clone, Default)]
pub struct UnitAdvice {
    /// The nearest enemy, how far it is, and the range band that this is for the unit's own weapon.
    pub nearest: Option<(UnitId, Length, Option<Word>)>,
    pub moves_second: bool,
    /// Whether an order can do anything for it in this round.
    pub takes_orders: bool,
}

/// R19: how near an army is to breaking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArmyLosses {
    pub lost: u32,
    pub all: u32,
    /// The losses at which it breaks.
    pub limit: u32,
    /// That limit as a share of the whole.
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

/// Something that an enemy unit could do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threat {
    /// It could charge the unit.
    Charge {
        enemy: UnitId,
        unit: UnitId,
        aspect: Aspect,
    },
    /// It is within a move of an objective that this side holds.
    Objective { enemy: UnitId, objective: usize },
    /// It has the unit in its nearest band, which is called `band`.
    Fire {
        enemy: UnitId,
        unit: UnitId,
        band: Word,
    },
}
