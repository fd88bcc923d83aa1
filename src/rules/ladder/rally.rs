//! Rallying (L7).

use super::actions::{Climb, RESTING};
use super::climb::beside;
use super::modifiers::RallyFacts;
use super::{Ladders, modifiers};
use crate::engine::battle::Battle;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::board;
use crate::geometry::{Grid, Length};
use crate::model::{Action, Event};

impl Ladders {
    pub(super) fn rallying(&self, battle: &Battle, index: &SpatialIndex, number: usize) -> Option<Action> {
        let (unit, house) =
            (Some(&battle.units[number]).filter(|unit| unit.now.has_marker(RESTING) && unit.stands())?, &self.house);
        let nearest = index.nearest_enemy_to(number, &index.blocks[number], |_| true);
        let facts = RallyFacts {
            has_steady_friend: beside(battle, index, number).iter().any(|&friend| battle.units[friend].piece.lost == 0),
            is_covered: board::is_cover(&battle.field, unit.piece.pose.at),
            is_enemy_near: nearest.is_some_and(|(gap, _)| gap <= Length::from(house.rally_enemy_within.0) * Grid::CELL),
        };
        let modifiers = modifiers::for_rallying(house, &unit.piece, &facts);
        Some(Climb::Rallying.attempt(unit.id(), None, &modifiers))
    }

    pub(super) fn rally(&self, play: &mut Play) {
        play.emit(Event::phase("rallying"));
        let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
        let attempts = (0..battle.units.len()).filter_map(|unit| self.rallying(battle, &index, unit)).collect();
        self.climb_all(play, Climb::Rallying, attempts);
    }
}
