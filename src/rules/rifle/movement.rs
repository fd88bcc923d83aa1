//! Paces and formations (R1, R4, R6, R12, R17).

use super::Rifle;
use super::actions::checked;
use crate::engine::battle::Unit;
use crate::engine::movement::{Costs, Gait, MovementRules};
use crate::engine::refusals;
use crate::engine::terrain::Going;
use crate::geometry::{Grid, INCH, Length};
use crate::model::Piece;
use crate::orders::{Move, Order, Pace, Refusal, Step};
use crate::scenario::{Formation, Kind};

/// R4: pace and inches.
const ON_FOOT: [(Pace, Length); 4] =
    [(Pace::March, 3), (Pace::QuickMarch, 4), (Pace::ColumnMarch, 5), (Pace::Charge, 6)];
/// R6: pace, inches and the sharpest turn.
const MOUNTED: [(Pace, Length, i64); 4] =
    [(Pace::Walk, 4, 180), (Pace::Trot, 8, 60), (Pace::Gallop, 12, 30), (Pace::Charge, 16, 30)];
/// The paces that an order may name. "Walk" and "march" each serve for the other.
const ORDERED_ON_FOOT: [Pace; 5] = [Pace::March, Pace::Walk, Pace::QuickMarch, Pace::ColumnMarch, Pace::Charge];
const ORDERED_MOUNTED: [Pace; 5] = [Pace::Walk, Pace::March, Pace::Trot, Pace::Gallop, Pace::Charge];
const ROAD_BONUS: Length = INCH;

impl Rifle {
    /// How far the unit goes in a turn when it charges or flees.
    pub(super) fn top_speed(&self, kind: Kind) -> Length {
        self.ground_for(if kind == Kind::Cavalry { MOUNTED[3].1 } else { ON_FOOT[3].1 })
    }

    /// How far rallied men go in a turn to catch up with their unit.
    pub(super) fn hurrying_speed(&self, kind: Kind) -> Length {
        self.ground_for(if kind == Kind::Cavalry { MOUNTED[1].1 } else { ON_FOOT[1].1 })
    }

    /// R20: the ground that a move of so many inches covers.
    pub(super) fn ground_for(&self, inches: Length) -> Length {
        if self.grid.is_board() {
            (inches * INCH / self.house.move_per_cell.0).max(1) * Grid::CELL
        } else {
            inches * INCH
        }
    }
}

impl MovementRules for Rifle {
    fn gait(&self, unit: &Unit, formation: Formation, asked: Option<Pace>, turn: i64) -> Gait {
        match unit.kind() {
            Kind::Infantry => {
                let asked = match asked {
                    _ if checked(unit).is_some() => Pace::March,
                    Some(Pace::ColumnMarch) if formation != Formation::Column => Pace::QuickMarch,
                    asked => asked.unwrap_or(Pace::March),
                };
                let (pace, inches) = ON_FOOT.into_iter().find(|(pace, _)| *pace == asked).unwrap_or(ON_FOOT[0]);
                Gait { pace: Some(pace), allowance: inches * INCH, arc: 180, rule: "R4".into() }
            }
            Kind::Cavalry => {
                let fastest = MOUNTED.iter().position(|(pace, ..)| Some(*pace) == asked).unwrap_or(0);
                let (pace, inches, arc) =
                    *MOUNTED[..=fastest].iter().rfind(|(.., arc)| turn <= *arc).unwrap_or(&MOUNTED[0]);
                Gait { pace: Some(pace), allowance: inches * INCH, arc, rule: "R6".into() }
            }
            Kind::Artillery | Kind::Leader => {
                Gait { pace: None, allowance: self.house.limbered_move.0, arc: 180, rule: "R17".into() }
            }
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
            Kind::Infantry if pace == Some(Pace::ColumnMarch) && checked(unit).is_none() => Formation::Column,
            _ => formation,
        }
    }

    // R12
    fn forced_formation(&self, unit: &Unit) -> Option<Formation> {
        checked(unit)
            .map(|_| if unit.piece.formation == Formation::Skirmish { Formation::Skirmish } else { Formation::Line })
    }

    fn column(&self, piece: &Piece) -> Option<Formation> {
        Some(if piece.kind() == Kind::Artillery { Formation::Limbered } else { Formation::Column })
    }

    fn costs(&self, piece: &Piece) -> Costs {
        let on_foot = Costs {
            formation_change_percent: self.house.formation_change_percent.0,
            rising: self.house.rising_cost.0,
            road_needs_column: true,
            cell: self.house.move_per_cell.0,
            ..Costs::default()
        };
        match piece.kind() {
            Kind::Infantry => Costs { road_bonus: ROAD_BONUS, ..on_foot },
            Kind::Cavalry | Kind::Leader => on_foot,
            Kind::Artillery => {
                Costs { formation_change_percent: 100, free_pivot: self.house.gun_pivot.0.into(), ..on_foot }
            }
        }
    }

    fn going(&self) -> Option<&Going> {
        Some(&self.going)
    }
}

/// Refuses what this kind of unit can never do.
pub fn check(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    refusals::unless_armed(piece, order)?;
    order.steps.iter().try_for_each(|step| match (piece.kind(), step) {
        (Kind::Infantry, Step::Go(Move { pace: Some(pace), .. })) if !ORDERED_ON_FOOT.contains(pace) => {
            Err(refusals::cannot(piece, pace.name(), "Write march, quick march or column march."))
        }
        (Kind::Cavalry, Step::Go(Move { pace: Some(pace), .. })) if !ORDERED_MOUNTED.contains(pace) => {
            Err(refusals::cannot(piece, pace.name(), "Write walk, trot or gallop."))
        }
        (_, Step::Rally) => Err(refusals::foreign(
            "rally",
            "rifle",
            "Stragglers rally by themselves once they are safe. Write \"hold\" to wait for them.",
        )),
        _ => refusals::by_kind(piece, step),
    })
}
