//! Moves (P5, P9).

use super::Pike;
use crate::engine::battle::Unit;
use crate::engine::movement::{Costs, Gait, MovementRules};
use crate::engine::refusals::{self, cannot, foreign};
use crate::engine::terrain::Going;
use crate::model::Piece;
use crate::orders::{Fire, Move, Order, Pace, Refusal, Step};
use crate::scenario::{Formation, Kind};

/// The paces that an order may name. They are all one speed.
const PACES: [Pace; 3] = [Pace::March, Pace::Walk, Pace::Charge];

impl MovementRules for Pike {
    fn gait(&self, unit: &Unit, _: Formation, asked: Option<Pace>, _: i64) -> Gait {
        let (allowance, rule) = match unit.kind() {
            Kind::Infantry => (self.house.foot_move, "P9"),
            Kind::Cavalry | Kind::Leader => (self.house.horse_move, "P9"),
            Kind::Artillery => (self.house.gun_move, "P5"),
        };
        Gait { pace: asked.filter(|&pace| pace == Pace::Charge), allowance: allowance.0, arc: 180, rule: rule.into() }
    }

    fn best_pace(&self, _: &Piece, _: Formation) -> Option<Pace> {
        None
    }

    fn formation_for(&self, _: &Unit, formation: Formation, _: Option<Pace>) -> Formation {
        formation
    }

    fn costs(&self, _: &Piece) -> Costs {
        Costs { free_pivot: 180, ..Costs::default() }
    }

    fn going(&self) -> Option<&Going> {
        self.house.terrain.then_some(&self.going)
    }
}

pub fn check(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    match (piece.kind(), order.fire) {
        (Kind::Leader, Some(Fire::AtWill | Fire::At(_))) => {
            return Err(cannot(piece, "fire", "A leader steadies the troops near him: write \"follow\" and a unit."));
        }
        (Kind::Infantry | Kind::Cavalry | Kind::Leader, Some(Fire::With(shot, _))) => {
            return Err(cannot(piece, &format!("fire {}", shot), "Only guns can."));
        }
        _ => {}
    }
    order.steps.iter().try_for_each(|step| match step {
        Step::Go(Move { pace: Some(pace), .. }) if !PACES.contains(pace) => {
            Err(foreign(pace.name(), "pike", "Write \"move\": each kind of unit has one speed."))
        }
        Step::Form(Formation::Limbered) => {
            Err(foreign("limber", "pike", "Just move the gun: it is dragged a little way instead of firing."))
        }
        Step::LieDown | Step::Rise => Err(foreign("lie down", "pike", "Troops fight standing.")),
        Step::Rally => {
            Err(foreign("rally", "pike", "A unit that breaks is gone for good. Keep a leader near it instead."))
        }
        Step::Charge(_) if piece.kind() == Kind::Leader => {
            Err(cannot(piece, "charge", "Write \"follow\" and the unit that he is to lead."))
        }
        _ => refusals::by_kind(piece, step),
    })
}
