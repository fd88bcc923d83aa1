//! What movement needs to know from a rule set.

use crate::engine::Unit;
use crate::engine::terrain::{Footing, Going};
use crate::geometry::{Bounds, Length};
use crate::id::RuleNumber;
use crate::model::Piece;
use crate::orders::Pace;
use crate::scenario::{Field, Formation};
use crate::view::CombatEstimates;

/// A rule set's part in movement.
pub trait MovementRules: CombatEstimates {
    /// The gait for a move that is asked for at one pace, and goes `degrees_off` degrees off the way that
    /// the unit faced at the start.
    fn gait(
        &self,
        unit: &Unit,
        formation: Formation,
        asked: Option<Pace>,
        degrees_off: i64,
    ) -> Gait;

    /// The pace of a charge that cannot reach.
    fn best_pace(&self, piece: &Piece, formation: Formation) -> Option<Pace>;

    /// The formation that the unit must be in to move at that pace.
    fn formation_for(&self, unit: &Unit, formation: Formation, pace: Option<Pace>) -> Formation;

    /// A formation that the unit must take up and keep this turn, whatever its orders.
    fn forced_formation(&self, _unit: &Unit) -> Option<Formation> {
        None
    }

    /// The formation in which the unit is one base wide, if it has one.
    fn column(&self, _piece: &Piece) -> Option<Formation> {
        None
    }

    fn costs(&self, piece: &Piece) -> Costs;

    /// `None` where terrain has no effect.
    fn going(&self) -> Option<&Going>;

    /// Where the unit's bases may stand, within `near`.
    fn footing(&self, field: &Field, piece: &Piece, near: Bounds) -> Footing {
        if self.going().is_none() {
            return Footing::new(field, piece.kind(), near, None);
        }
        let narrowest = self.column(piece).unwrap_or(piece.formation);
        let width = piece.block_as(piece.pose, narrowest).width;
        Footing::new(field, piece.kind(), near, Some(width))
    }
}

/// How a unit moves at one pace.
#[derive(Debug, Clone, Copy)]
pub struct Gait {
    pub pace: Option<Pace>,
    /// How far it goes in a whole move.
    pub allowance: Length,
    /// The most that it may turn from the way it faced at the start of the move.
    pub arc: i64,
    pub rule: RuleNumber,
}

/// What a unit pays and gains as it moves, at any pace.
#[derive(Debug, Clone, Copy, Default)]
pub struct Costs {
    /// How much of a move a change of formation takes.
    pub formation_change_percent: u32,
    /// How much of an allowance it takes to stand up.
    pub rising: Length,
    /// What is added to the allowance of a whole move on a road.
    pub road_bonus: Length,
    pub road_needs_column: bool,
    /// On a board, how much of an allowance a cell takes.
    pub cell: Length,
    /// How far it may turn on the spot without having moved.
    pub free_pivot: i64,
}
