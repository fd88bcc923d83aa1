//! A side's move, and the rates of movement (P5, P9). The engine moves the units, and asks here how
//! far each may go.

use super::house::{House, Pike};
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::fog;
use crate::engine::movement::{self, Costs, Gait, MovementRules};
use crate::engine::terrain::Going;
use crate::geometry::Length;
use crate::id::SideId;
use crate::model::Piece;
use crate::orders::Pace;
use crate::scenario::{Formation, Kind};

/// In degrees: every unit turns freely.
pub const ANY_TURN: i64 = 180;

pub fn resolve(rules: &Pike, play: &mut Play, side: SideId) {
    let movers = play
        .battle
        .numbers_where(|unit| unit.side() == side && unit.stands());
    let is_leader = |&number: &usize| play.battle.units[number].kind() == Kind::Leader;
    let (leaders, troops): (Vec<usize>, Vec<usize>) = movers.into_iter().partition(is_leader);
    let first_event = play.events.len();
    movement::advance(play, rules, &troops);
    movement::square_up(play, rules, first_event);
    // Leaders go last, so that one who follows a unit ends the move beside it.
    movement::advance(play, rules, &leaders);
    fog::look(play);
}

pub fn full_move(house: &House, kind: Kind) -> Length {
    match kind {
        Kind::Infantry => house.foot_move.0,
        Kind::Cavalry | Kind::Leader => house.horse_move.0,
        Kind::Artillery => house.gun_move.0,
    }
}

impl MovementRules for Pike {
    fn gait(&self, unit: &Unit, _formation: Formation, asked: Option<Pace>, _turn: i64) -> Gait {
        let rule = if unit.kind() == Kind::Artillery {
            "P5"
        } else {
            "P9"
        };
        Gait {
            pace: asked.filter(|&pace| pace == Pace::Charge),
            allowance: full_move(&self.house, unit.kind()),
            arc: ANY_TURN,
            rule: rule.into(),
        }
    }

    fn best_pace(&self, _piece: &Piece, _formation: Formation) -> Option<Pace> {
        None
    }

    fn formation_for(&self, _unit: &Unit, formation: Formation, _pace: Option<Pace>) -> Formation {
        formation
    }

    fn costs(&self, _piece: &Piece) -> Costs {
        Costs {
            free_pivot: ANY_TURN,
            ..Costs::default()
        }
    }

    fn going(&self) -> Option<&Going> {
        if self.house.terrain {
            Some(&self.going)
        } else {
            None
        }
    }
}
