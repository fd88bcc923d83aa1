//! Moves (L4, L8).

use super::actions::RESTING;
use super::{HEX, Ladders};
use crate::engine::battle::Unit;
use crate::engine::movement::{self, Costs, Gait, MovementRules};
use crate::engine::play::Play;
use crate::engine::refusals;
use crate::engine::terrain::Going;
use crate::geometry::Length;
use crate::model::{Event, Marker, Piece};
use crate::orders::{Fire, Move, Order, Pace, Refusal, Step};
use crate::scenario::{Formation, Kind};

/// The paces that an order may name. A quick march gives up shooting to go farther.
const PACES: [Pace; 4] = [Pace::March, Pace::Walk, Pace::QuickMarch, Pace::Charge];

impl Ladders {
    /// L7: rallying replaces moving.
    pub(super) fn advance(&self, play: &mut Play, movers: &[usize]) {
        let is_rallying = |unit: &usize| play.battle.units[*unit].command.steps().first() == Some(&Step::Rally);
        let (rallying, moving): (Vec<usize>, Vec<usize>) = movers.iter().partition(|unit| is_rallying(unit));
        for unit in rallying {
            let unit = &play.battle.units[unit];
            play.emit_all([Event::Marked { unit: unit.id(), marker: Marker::new(RESTING) }, unit.step_done()]);
        }
        movement::advance(play, self, &moving);
    }
}

impl MovementRules for Ladders {
    fn gait(&self, unit: &Unit, _: Formation, asked: Option<Pace>, _: i64) -> Gait {
        let is_to_shoot = unit.command.fire().is_some_and(|fire| fire != Fire::Hold)
            && !matches!(asked, Some(Pace::QuickMarch | Pace::Charge));
        let hexes = match unit.kind() {
            Kind::Infantry if is_to_shoot => self.house.shooting_move,
            Kind::Infantry => self.house.infantry_move,
            Kind::Artillery => self.house.limbered_move,
            _ => self.house.cavalry_move,
        };
        Gait {
            pace: asked.filter(|&pace| pace == Pace::Charge),
            allowance: Length::from(hexes.0) * HEX,
            arc: 180,
            rule: "L8".into(),
        }
    }

    fn best_pace(&self, _: &Piece, _: Formation) -> Option<Pace> {
        Some(Pace::QuickMarch)
    }

    fn formation_for(&self, unit: &Unit, formation: Formation, _: Option<Pace>) -> Formation {
        if unit.kind() == Kind::Artillery { Formation::Limbered } else { formation }
    }

    fn costs(&self, piece: &Piece) -> Costs {
        Costs {
            formation_change_percent: if piece.kind() == Kind::Artillery {
                100
            } else {
                self.house.formation_change_percent.0
            },
            rising: Length::from(self.house.rising_cost.0) * HEX,
            road_bonus: Length::from(self.house.road_bonus.0) * HEX,
            road_needs_column: false,
            free_pivot: 180,
            cell: HEX,
        }
    }

    fn going(&self) -> Option<&Going> {
        Some(&self.going)
    }
}

pub fn check(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    refusals::unless_armed(piece, order)?;
    order.steps.iter().try_for_each(|step| match step {
        Step::Go(Move { pace: Some(pace), .. }) if !PACES.contains(pace) => {
            Err(refusals::foreign(pace.name(), "ladder", "Write \"move\": each kind of unit has one speed."))
        }
        _ => refusals::by_kind(piece, step),
    })
}
