//! What a player who knows the rules could work out from their own report. The engine
//! answers these questions, and deputies ask them.

use crate::geometry::{Length, Point};
use crate::id::Word;
use crate::model::{Aspect, Piece};
use crate::orders::Destination;
use crate::scenario::Formation;

/// A way of moving: the verb that orders it, and the open ground that it covers in a turn.
pub type Speed = (&'static str, Length);

/// What a unit can do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Capabilities {
    /// Its fastest way of moving that lets it fire in the same turn.
    pub steady: Option<Speed>,
    pub brisk: Speed,
    /// How it goes in column, where that is faster still.
    pub in_column: Option<Speed>,
    /// The verbs for any other paces that it can be ordered to go at.
    pub other_paces: &'static [&'static str],
    /// How far off an enemy may be for a charge to reach it.
    pub charge: Option<Length>,
    /// How many degrees it may turn in a charge.
    pub wheel: i64,
    /// How many degrees to each side it can fire. `None` is all round.
    pub arc: Option<i64>,
    /// From the nearest outward.
    pub bands: Vec<(Word, Length)>,
    pub can_skirmish: bool,
    pub can_lie_down: bool,
    pub can_rally: bool,
    /// Whether it would fire through friends at a target that its order names.
    pub risks_friends: bool,
}

impl Capabilities {
    /// Where its nearest band ends. `None` if it does not fire.
    pub fn close_range(&self) -> Option<Length> {
        self.bands.first().map(|&(_, reach)| reach)
    }

    /// Where its middle band ends, or the nearer of two.
    pub fn medium_range(&self) -> Option<Length> {
        let middle = self.bands.len().checked_sub(1)? / 2;
        Some(self.bands[middle].1)
    }

    pub fn longest_range(&self) -> Option<Length> {
        self.bands.last().map(|&(_, reach)| reach)
    }

    /// How far off it is a real danger: by a charge, or by fire at medium range.
    pub fn reach(&self) -> Length {
        self.charge.max(self.medium_range()).unwrap_or(0)
    }
}

/// How a unit stands to be shot at or charged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stance {
    pub formation: Formation,
    pub prone: bool,
    pub is_covered: bool,
}

/// A rule set's rough estimates of what fire and charges will do.
pub trait CombatEstimates {
    fn capabilities(&self, piece: &Piece) -> Capabilities;
    /// What a turn's fire from a halt may be expected to do, in thousandths of an ordinary unit.
    fn harm(&self, firer: &Piece, target: &Piece, range: Length, stance: Stance) -> i64;
    /// The chance in a hundred that a charge wins.
    fn charge_chance(
        &self,
        attacker: &Piece,
        defender: &Piece,
        aspect: Aspect,
        stance: Stance,
    ) -> i64;
}

/// The ground, as the rules see it.
pub trait TerrainQueries {
    fn can_see(&self, from: Point, to: Point) -> bool;
    fn is_covered(&self, at: Point, from: Point) -> bool;
    /// Whether nothing bars the unit's way straight to there.
    fn can_reach(&self, piece: &Piece, to: Point) -> bool;
    /// Whether the unit is over a river, or would cross one on its way to there, and so must be in
    /// column.
    fn is_at_bridge(&self, piece: &Piece, ahead: Point) -> bool;
    /// The turning points of its way to there.
    fn way(&self, piece: &Piece, to: Point) -> Vec<Point>;
    /// Where it would stand if told to occupy the terrain of that number.
    fn post_in(&self, piece: &Piece, feature: usize) -> Option<Destination>;
    fn aspect(&self, attacker: &Piece, defender: &Piece) -> Aspect;
    /// How near troops must be to hold an objective.
    fn holding_reach(&self) -> Length;
}
