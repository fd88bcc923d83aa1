//! Paces and formations (R1, R4, R6, R12, R17). The engine moves the units, and asks here how far
//! each may go.

use super::actions::checked;
use super::house::Rifle;
use crate::engine::Unit;
use crate::engine::movement::{Costs, Gait, MovementRules};
use crate::engine::terrain::Going;
use crate::geometry::{Grid, INCH, Length};
use crate::model::Piece;
use crate::orders::Pace;
use crate::scenario::{Formation, Kind};

/// A row of the rulebook's tables of moves.
#[derive(Clone, Copy)]
pub struct MoveRate {
    pace: Pace,
    pub inches: Length,
    /// In degrees.
    sharpest_turn: i64,
}

impl MoveRate {
    const fn new(pace: Pace, inches: Length, sharpest_turn: i64) -> Self {
        Self {
            pace,
            inches,
            sharpest_turn,
        }
    }

    fn gait(self, rule: &'static str) -> Gait {
        Gait {
            pace: Some(self.pace),
            allowance: self.inches * INCH,
            arc: self.sharpest_turn,
            rule: rule.into(),
        }
    }
}

/// The sharpest turn of troops who turn freely.
pub const ANY_TURN: i64 = 180;

// R4
pub const MARCH: MoveRate = MoveRate::new(Pace::March, 3, ANY_TURN);
pub const QUICK_MARCH: MoveRate = MoveRate::new(Pace::QuickMarch, 4, ANY_TURN);
pub const COLUMN_MARCH: MoveRate = MoveRate::new(Pace::ColumnMarch, 5, ANY_TURN);
const INFANTRY_CHARGE: MoveRate = MoveRate::new(Pace::Charge, 6, ANY_TURN);
const ROAD_BONUS: Length = INCH;

// R6
const WALK: MoveRate = MoveRate::new(Pace::Walk, 4, ANY_TURN);
pub const TROT: MoveRate = MoveRate::new(Pace::Trot, 8, 60);
const GALLOP: MoveRate = MoveRate::new(Pace::Gallop, 12, 30);
const CAVALRY_CHARGE: MoveRate = MoveRate::new(Pace::Charge, 16, 30);

/// How far troops go in a turn when they charge or flee.
pub fn top_speed(rules: &Rifle, kind: Kind) -> Length {
    let rate = if kind == Kind::Cavalry {
        CAVALRY_CHARGE
    } else {
        INFANTRY_CHARGE
    };
    ground_covered(rules, rate.inches)
}

/// How far rallied men go in a turn to catch up with their unit.
pub fn hurrying_speed(rules: &Rifle, kind: Kind) -> Length {
    let rate = if kind == Kind::Cavalry {
        TROT
    } else {
        QUICK_MARCH
    };
    ground_covered(rules, rate.inches)
}

/// R20: the ground that a move of so many inches covers, which on a board is whole cells.
pub fn ground_covered(rules: &Rifle, inches: Length) -> Length {
    if !rules.grid.is_board() {
        return inches * INCH;
    }
    let cells = inches * INCH / rules.house.move_per_cell.0;
    cells.max(1) * Grid::CELL
}

fn infantry_rate(unit: &Unit, formation: Formation, asked: Option<Pace>) -> MoveRate {
    // R12
    if checked(unit).is_some() {
        return MARCH;
    }
    match asked {
        Some(Pace::Charge) => INFANTRY_CHARGE,
        Some(Pace::ColumnMarch) if formation == Formation::Column => COLUMN_MARCH,
        Some(Pace::ColumnMarch | Pace::QuickMarch) => QUICK_MARCH,
        _ => MARCH,
    }
}

/// The fastest rate, up to the one asked for, that can make a turn of so many degrees.
fn cavalry_rate(asked: Option<Pace>, turn: i64) -> MoveRate {
    let fastest_first: &[MoveRate] = match asked {
        Some(Pace::Charge) => &[CAVALRY_CHARGE, GALLOP, TROT],
        Some(Pace::Gallop) => &[GALLOP, TROT],
        Some(Pace::Trot) => &[TROT],
        _ => &[],
    };
    let rate = fastest_first.iter().find(|rate| turn <= rate.sharpest_turn);
    rate.copied().unwrap_or(WALK)
}

impl MovementRules for Rifle {
    fn gait(&self, unit: &Unit, formation: Formation, asked: Option<Pace>, turn: i64) -> Gait {
        match unit.kind() {
            Kind::Infantry => infantry_rate(unit, formation, asked).gait("R4"),
            Kind::Cavalry => cavalry_rate(asked, turn).gait("R6"),
            Kind::Artillery | Kind::Leader => Gait {
                pace: None,
                allowance: self.house.limbered_move.0,
                arc: ANY_TURN,
                rule: "R17".into(),
            },
        }
    }

    fn best_pace(&self, piece: &Piece, formation: Formation) -> Option<Pace> {
        Some(match (piece.kind(), formation) {
            (Kind::Cavalry, _) => Pace::Gallop,
            (_, Formation::Column) => Pace::ColumnMarch,
            _ => Pace::QuickMarch,
        })
    }

    fn formation_for(&self, unit: &Unit, formation: Formation, pace: Option<Pace>) -> Formation {
        match unit.kind() {
            Kind::Artillery => Formation::Limbered,
            Kind::Infantry if pace == Some(Pace::ColumnMarch) && checked(unit).is_none() => {
                Formation::Column
            }
            _ => formation,
        }
    }

    // R12: a unit that has been checked must deploy.
    fn forced_formation(&self, unit: &Unit) -> Option<Formation> {
        checked(unit)?;
        match unit.piece.formation {
            Formation::Skirmish => Some(Formation::Skirmish),
            _ => Some(Formation::Line),
        }
    }

    fn column(&self, piece: &Piece) -> Option<Formation> {
        match piece.kind() {
            Kind::Artillery => Some(Formation::Limbered),
            _ => Some(Formation::Column),
        }
    }

    fn costs(&self, piece: &Piece) -> Costs {
        let usual = Costs {
            formation_change_percent: self.house.formation_change_percent.0,
            rising: self.house.rising_cost.0,
            road_needs_column: true,
            cell: self.house.move_per_cell.0,
            ..Costs::default()
        };
        match piece.kind() {
            Kind::Infantry => Costs {
                road_bonus: ROAD_BONUS,
                ..usual
            },
            Kind::Cavalry | Kind::Leader => usual,
            // R17: limbering or unlimbering takes the whole turn.
            Kind::Artillery => Costs {
                formation_change_percent: 100,
                free_pivot: self.house.gun_pivot.0.into(),
                ..usual
            },
        }
    }

    fn going(&self) -> Option<&Going> {
        Some(&self.going)
    }
}
