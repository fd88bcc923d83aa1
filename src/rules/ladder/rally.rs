//! Rallying (L7).

use super::Ladders;
use super::climb::{attempt, beside, when};
use crate::engine::battle::{Battle, Play};
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::board;
use crate::geometry::{Grid, Length};
use crate::model::{Attempt, Deed, Event, Factor, Phase};

impl Ladders {
    pub(super) fn rallying(&self, battle: &Battle, index: &SpatialIndex, number: usize) -> Option<Attempt> {
        let (unit, house) =
            (Some(&battle.units[number]).filter(|unit| unit.now.is_resting && unit.stands())?, &self.house);
        let nearest = index.nearest_enemy_to(number, &index.blocks[number], |_| true);
        let factors = [
            when(
                beside(battle, index, number).iter().any(|&friend| battle.units[friend].piece.lost == 0),
                Factor::SteadyFriend,
                house.rally_friend,
                1,
            ),
            when(board::is_cover(&battle.field, unit.piece.pose.at), Factor::Cover, house.rally_cover, 1),
            when(unit.piece.lost == 2, Factor::Disruption, house.rally_shaken, -1),
            when(
                nearest.is_some_and(|(gap, _)| gap <= Length::from(house.rally_enemy_within.0) * Grid::CELL),
                Factor::EnemyNear,
                house.rally_enemy,
                -1,
            ),
        ];
        Some(attempt(battle, number, None, Deed::Rallying, &factors))
    }

    pub(super) fn rally(&self, play: &mut Play) {
        play.emit(Event::Phase(Phase::Rallying));
        let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
        let attempts = (0..battle.units.len()).filter_map(|unit| self.rallying(battle, &index, unit)).collect();
        self.climb_all(play, attempts);
    }
}
