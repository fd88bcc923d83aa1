//! Rates of movement (L4, L8). The engine moves the units, and asks here how far each may go.

use super::house::{House, Ladders};
use crate::engine::Unit;
use crate::engine::movement::{Costs, Gait, MovementRules};
use crate::engine::terrain::Going;
use crate::geometry::Length;
use crate::model::Piece;
use crate::orders::{Fire, Pace};
use crate::scenario::{Formation, Kind};

/// How much of a unit's allowance one hex takes.
const COST_OF_HEX: Length = 300;

/// In degrees: every unit turns freely.
pub const ANY_TURN: i64 = 180;

pub fn cost_of(hexes: u32) -> Length {
    Length::from(hexes) * COST_OF_HEX
}

/// L8: in hexes.
pub fn full_move(house: &House, kind: Kind) -> u32 {
    match kind {
        Kind::Infantry => house.infantry_move.0,
        Kind::Artillery => house.limbered_move.0,
        Kind::Cavalry | Kind::Leader => house.cavalry_move.0,
    }
}

impl MovementRules for Ladders {
    fn gait(&self, unit: &Unit, _formation: Formation, asked: Option<Pace>, _turn: i64) -> Gait {
        let is_told_to_fire = unit.command.fire().is_some_and(|fire| fire != Fire::Hold);
        let is_hurrying = matches!(asked, Some(Pace::QuickMarch | Pace::Charge));
        let hexes = if unit.kind() == Kind::Infantry && is_told_to_fire && !is_hurrying {
            self.house.shooting_move.0
        } else {
            full_move(&self.house, unit.kind())
        };
        Gait {
            pace: asked.filter(|&pace| pace == Pace::Charge),
            allowance: cost_of(hexes),
            arc: ANY_TURN,
            rule: "L8".into(),
        }
    }

    fn best_pace(&self, _piece: &Piece, _formation: Formation) -> Option<Pace> {
        Some(Pace::QuickMarch)
    }

    fn formation_for(&self, unit: &Unit, formation: Formation, _pace: Option<Pace>) -> Formation {
        if unit.kind() == Kind::Artillery {
            Formation::Limbered
        } else {
            formation
        }
    }

    fn costs(&self, piece: &Piece) -> Costs {
        let formation_change_percent = match piece.kind() {
            // Limbering or unlimbering takes the whole turn.
            Kind::Artillery => 100,
            _ => self.house.formation_change_percent.0,
        };
        Costs {
            formation_change_percent,
            rising: cost_of(self.house.rising_cost.0),
            road_bonus: cost_of(self.house.road_bonus.0),
            road_needs_column: false,
            free_pivot: ANY_TURN,
            cell: COST_OF_HEX,
        }
    }

    fn going(&self) -> Option<&Going> {
        Some(&self.going)
    }
}
