//! Answers the questions that missions and the deputy ask about the ground.

use super::battle::Battle;
use super::contract::Rules;
use super::movement;
use super::spatial_index::SpatialIndex;
use super::terrain::{Sight, aspect, is_way_open};
use crate::geometry::{INCH, Length, Path, Point, Segment};
use crate::model::{Aspect, Piece};
use crate::orders::{Destination, Goal, Place};
use crate::scenario::Terrain;
use crate::view::{CombatEstimates, TerrainQueries, View};

/// A unit this near to a river is on its bridge or ford.
const RIVER_MARGIN: Length = INCH / 2;

/// The ground of one battle. Nothing that it says depends on troops who are out of sight.
pub struct KnownTerrain<'a> {
    pub rules: &'a dyn Rules,
    pub sight: Sight<'a>,
}

/// Lends `work` the rules' estimates and the ground, with nothing in them that `view` lacks.
pub fn with_estimates_and_terrain<T>(
    rules: &dyn Rules,
    view: &View,
    work: impl FnOnce(&dyn CombatEstimates, &dyn TerrainQueries) -> T,
) -> T {
    let battle = Battle::imagined(view);
    let index = SpatialIndex::of(&battle);
    let sight = rules.sight(&battle, &index);
    work(rules, &KnownTerrain { rules, sight })
}

impl TerrainQueries for KnownTerrain<'_> {
    fn can_see(&self, from: Point, to: Point) -> bool {
        self.sight
            .is_terrain_clear(Segment::new(from, to), [from, to])
    }

    fn is_covered(&self, at: Point, from: Point) -> bool {
        let field = &self.sight.battle.field;
        self.rules
            .going()
            .is_some_and(|going| going.is_covered(field, at, from))
    }

    fn can_reach(&self, piece: &Piece, to: Point) -> bool {
        let field = &self.sight.battle.field;
        let line = Segment::new(piece.pose.at, to);
        field.grid.bounds().contains(to)
            && is_way_open(field, self.rules.going(), piece.kind(), line)
    }

    fn is_at_bridge(&self, piece: &Piece, ahead: Point) -> bool {
        let field = &self.sight.battle.field;
        if field.grid.is_board() || self.rules.column(piece).is_none() {
            return false;
        }
        let way_ahead = Segment::new(piece.pose.at, ahead);
        let surroundings = piece.block().grown(RIVER_MARGIN);
        let is_ahead = |river: &Path| !river.crossings(way_ahead).is_empty();
        let is_underfoot = |river: &Path| river.legs().any(|leg| surroundings.is_cut_by(leg));
        let mut rivers = field.lines(|kind| kind == Terrain::River);
        rivers.any(|(_, river)| is_ahead(river) || is_underfoot(river))
    }

    fn way(&self, piece: &Piece, to: Point) -> Vec<Point> {
        let Sight { battle, index, .. } = self.sight;
        let Some(unit) = battle.find(piece.id()) else {
            return Vec::new();
        };
        movement::way(battle, index, self.rules, unit, to).unwrap_or_default()
    }

    fn post_in(&self, piece: &Piece, feature: usize) -> Option<Destination> {
        let Sight { battle, index, .. } = self.sight;
        let unit = battle.find(piece.id())?;
        let goal = Goal::Occupy(Place::Feature(feature));
        movement::aim(battle, index, self.rules, unit, &goal)
    }

    fn aspect(&self, attacker: &Piece, defender: &Piece) -> Aspect {
        let grid = &self.sight.battle.field.grid;
        aspect(grid, attacker, attacker.pose, &defender.block())
    }

    fn holding_reach(&self) -> Length {
        self.rules.victory().hold_within.0
    }
}
