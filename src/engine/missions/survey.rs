//! The battle at the moment when missions are judged, and questions about it that hold for any unit.

use crate::engine::battle::Battle;
use crate::engine::condition::ConditionEvaluator;
use crate::engine::contract::{Half, Rules};
use crate::engine::movement::locate;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain_queries::KnownTerrain;
use crate::geometry::{Block, Bounds, Facing, Grid, INCH, Length, Point, Pose};
use crate::model::Piece;
use crate::orders::{Pace, Place, Target};
use crate::scenario::{Kind, Shape};
use crate::view::Judgement;

/// Times are in hundredths of a turn.
pub const WHOLE_TURN: i64 = 100;
/// A unit is at its post if it is this near to it.
pub const AT_POST: Length = INCH;

pub struct Survey<'a> {
    pub battle: &'a Battle,
    pub index: &'a SpatialIndex,
    pub rules: &'a dyn Rules,
    pub grid: &'a Grid,
    pub terrain: KnownTerrain<'a>,
    half: Half,
}

impl<'a> Survey<'a> {
    pub fn new(
        battle: &'a Battle,
        index: &'a SpatialIndex,
        rules: &'a dyn Rules,
        half: Half,
    ) -> Self {
        let sight = rules.sight(battle, index);
        Self {
            battle,
            index,
            rules,
            grid: &battle.field.grid,
            terrain: KnownTerrain { rules, sight },
            half,
        }
    }

    pub fn judgement(&self) -> Judgement<'_> {
        Judgement {
            estimates: self.rules,
            terrain: &self.terrain,
        }
    }

    pub fn evaluator(&self, unit: usize) -> ConditionEvaluator<'a> {
        ConditionEvaluator {
            battle: self.battle,
            index: self.index,
            rules: self.rules,
            unit,
            half: self.half,
        }
    }

    pub fn piece(&self, unit: usize) -> &'a Piece {
        &self.battle.units[unit].piece
    }

    /// The post that the unit's mission has given it.
    pub fn post_of(&self, unit: usize) -> Option<Pose> {
        let (_, progress) = self.battle.units[unit].command.in_force();
        progress.post
    }

    pub fn block(&self, unit: usize) -> &'a Block {
        &self.index.blocks[unit]
    }

    /// The way that the unit's side advances.
    pub fn forward(&self, unit: usize) -> Facing {
        self.battle
            .settings
            .side(self.piece(unit).side())
            .edge
            .forward()
    }

    /// In a straight line, or on a board in whole cells.
    pub fn distance(&self, from: Point, to: Point) -> Length {
        if self.grid.is_board() {
            self.grid.steps(from, to) * Grid::CELL
        } else {
            from.distance(to)
        }
    }

    /// The open ground that the unit covers in a turn at that pace.
    pub fn stride(&self, number: usize, pace: Option<Pace>) -> Length {
        let unit = &self.battle.units[number];
        let formation = self.rules.formation_for(unit, unit.piece.formation, pace);
        let allowance = self.rules.gait(unit, formation, pace, 0).allowance;
        if !self.grid.is_board() {
            return allowance.max(1);
        }
        (allowance / self.rules.costs(&unit.piece).cell.max(1)).max(1) * Grid::CELL
    }

    /// In hundredths of a turn: how long the unit takes to go so far, with any time to get ready.
    pub fn time_to_go(&self, number: usize, distance: Length, pace: Option<Pace>) -> i64 {
        let unit = &self.battle.units[number];
        let mut time = distance * WHOLE_TURN / self.stride(number, pace);
        if self.rules.formation_for(unit, unit.piece.formation, pace) != unit.piece.formation {
            time += i64::from(self.rules.costs(&unit.piece).formation_change_percent);
        }
        time
    }

    /// Whether both units take their orders from one commander, who so knows what each will do.
    pub fn share_commander(&self, one: usize, other: usize) -> bool {
        self.piece(one).spec.commander == self.piece(other).spec.commander
    }

    /// The nearest enemy in sight that stands, and the gap to it.
    pub fn nearest_enemy(&self, unit: usize) -> Option<(Length, usize)> {
        let stands = |enemy: usize| self.piece(enemy).stands();
        self.index.nearest_enemy_to(unit, self.block(unit), stands)
    }

    /// The enemies in sight that stand at a place or within `reach` of it, in order of seniority.
    pub fn enemies_at(&self, unit: usize, place: &Place, reach: Length) -> Vec<usize> {
        if let Place::Troops(Target::Enemy(_)) = place {
            return Vec::from_iter(self.index.troops_at(self.battle, unit, place));
        }
        if place.is_troops() {
            let named = place.units().iter().filter_map(|&id| self.battle.find(id));
            let is_target = |&enemy: &usize| {
                self.index.knows(unit, enemy)
                    && self.piece(enemy).stands()
                    && self.piece(enemy).kind() != Kind::Leader
            };
            return named.filter(is_target).collect();
        }
        let Some(area) = self.area_of(unit, place) else {
            return Vec::new();
        };
        let evaluator = self.evaluator(unit);
        let mut enemies = self
            .index
            .known_enemies_near(unit, area.grown(reach + Grid::CELL));
        enemies.retain(|&enemy| {
            self.piece(enemy).stands() && evaluator.is_at(self.block(enemy), place, Some(reach))
        });
        enemies
    }

    /// Where the objective is, if the place is open ground, such as a hill, that has one on it.
    pub fn objective_on_open(&self, place: &Place) -> Option<Point> {
        let Place::Feature(number) = place else {
            return None;
        };
        let field = &self.battle.field;
        let feature = field
            .terrain
            .get(*number)
            .filter(|feature| !feature.kind.is_close())?;
        let Shape::Outline(_) = feature.shape else {
            return None;
        };
        field
            .objectives
            .iter()
            .map(|objective| objective.at)
            .find(|&at| feature.nearest(at) == at)
    }

    fn area_of(&self, unit: usize, place: &Place) -> Option<Bounds> {
        match place {
            Place::Feature(number) => Some(self.battle.field.terrain.get(*number)?.shape.bounds()),
            _ => Some(Bounds::around([self.locate(unit, place)?])),
        }
    }

    /// The point that a place names, seen from where the unit stands.
    pub fn locate(&self, unit: usize, place: &Place) -> Option<Point> {
        locate(
            self.battle,
            self.index,
            unit,
            self.piece(unit).pose.at,
            place,
        )
    }
}

/// Whether two points are as good as the same place.
pub fn is_near(grid: &Grid, at: Point, post: Point) -> bool {
    if grid.is_board() {
        grid.steps(at, post) == 0
    } else {
        at.distance(post) <= AT_POST
    }
}
