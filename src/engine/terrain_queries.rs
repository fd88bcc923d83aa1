//! Answers questions about the ground, on a battle imagined from one view.

use super::battle::Battle;
use super::spatial_index::SpatialIndex;
use super::terrain::{Sight, aspect, is_way_open};
use super::{Rules, movement};
use crate::geometry::{INCH, Length, Path, Point, Segment};
use crate::model::{Aspect, Destination, Piece};
use crate::orders::{Goal, Place};
use crate::scenario::Terrain;
use crate::view::{CombatEstimates, TerrainQueries, View};

struct Surveyor<'a> {
    rules: &'a dyn Rules,
    sight: Sight<'a>,
}

/// Lends `work` the rules' sums and the ground, with nothing in them that `view` lacks.
pub fn consult<T>(
    rules: &dyn Rules,
    view: &View,
    work: impl FnOnce(&dyn CombatEstimates, &dyn TerrainQueries) -> T,
) -> T {
    let battle = Battle::imagined(view);
    let index = SpatialIndex::of(&battle);
    work(rules, &Surveyor { rules, sight: rules.sight(&battle, &index) })
}

impl TerrainQueries for Surveyor<'_> {
    fn can_see(&self, from: Point, to: Point) -> bool {
        self.sight.is_terrain_clear(Segment::new(from, to), [from, to])
    }

    fn is_covered(&self, at: Point, from: Point) -> bool {
        self.rules.going().is_some_and(|going| going.is_covered(&self.sight.battle.field, at, from))
    }

    fn can_reach(&self, piece: &Piece, to: Point) -> bool {
        let (field, line) = (&self.sight.battle.field, Segment::new(piece.pose.at, to));
        field.grid.bounds().contains(to) && is_way_open(field, self.rules.going(), piece.kind(), line)
    }

    fn is_at_bridge(&self, piece: &Piece, ahead: Point) -> bool {
        let (field, block) = (&self.sight.battle.field, piece.block());
        let mut rivers = field.lines(|kind| kind == Terrain::River).map(|(_, river)| river);
        let crosses = |river: &Path| {
            !river.crossings(Segment::new(piece.pose.at, ahead)).is_empty()
                || river.legs().any(|leg| block.grown(INCH / 2).is_cut_by(leg))
        };
        !field.grid.is_board() && self.rules.column(piece).is_some() && rivers.any(crosses)
    }

    fn way(&self, piece: &Piece, to: Point) -> Vec<Point> {
        let Sight { battle, index, .. } = self.sight;
        battle.find(piece.id()).and_then(|unit| movement::way(battle, index, self.rules, unit, to)).unwrap_or_default()
    }

    fn post_in(&self, piece: &Piece, feature: usize) -> Option<Destination> {
        let Sight { battle, index, .. } = self.sight;
        movement::aim(battle, index, self.rules, battle.find(piece.id())?, &Goal::Occupy(Place::Feature(feature)))
    }

    fn aspect(&self, attacker: &Piece, defender: &Piece) -> Aspect {
        aspect(&self.sight.battle.field.grid, attacker, attacker.pose, &defender.block())
    }

    fn holding_reach(&self) -> Length {
        self.rules.victory().hold_within.0
    }
}
