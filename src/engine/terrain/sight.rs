//! Lines of sight (R7).

use std::cell::Cell;

use crate::engine::battle::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Block, Length, Outline, Point, Segment};
use crate::scenario::Terrain;

/// A line may clip a hill or a village by this much through rounding alone.
const GRAZE: Length = 2;

pub struct Sight<'a> {
    pub battle: &'a Battle,
    pub index: &'a SpatialIndex,
    /// How much wood can be seen through, and how far into a village; `None` where terrain hides nothing.
    depths: Option<(Length, Length)>,
    /// Whoever blocked the last line is the likeliest to block the next.
    last_blocker: Cell<Option<usize>>,
}

impl<'a> Sight<'a> {
    pub fn new(battle: &'a Battle, index: &'a SpatialIndex, depths: Option<(Length, Length)>) -> Self {
        Self { battle, index, depths, last_blocker: Cell::new(None) }
    }

    /// Whether nothing stands between the ends of `line`, which belong to the units `ends`.
    pub fn is_clear(&self, line: Segment, ends: [usize; 2]) -> bool {
        let is_high = ends.iter().any(|&unit| self.is_on_hill(self.battle.units[unit].piece.pose.at));
        if self.battle.field.grid.is_board() {
            return self.is_board_clear(line, |at, is_hill| (is_hill || !is_high) && self.index.occupant(at).is_some());
        }
        let blocks = |&unit: &usize| {
            !ends.contains(&unit)
                && self.hides(unit, line)
                && (!is_high || self.is_on_hill(self.battle.units[unit].piece.pose.at))
        };
        if self.last_blocker.get().filter(blocks).is_some() {
            return false;
        }
        self.last_blocker.set(self.index.near(line.bounds()).find(blocks).or(self.last_blocker.get()));
        self.last_blocker.get().filter(blocks).is_none()
            && self.is_ground_clear(line, ends.map(|unit| self.battle.units[unit].piece.pose.at))
    }

    /// Troops, woods, villages and hills in a cell between block the line. Along an edge, both cells must.
    fn is_board_clear(&self, line: Segment, has_troops: impl Fn(Point, bool) -> bool) -> bool {
        let field = &self.battle.field;
        let is_own_hill = |at: Point| {
            field
                .areas(|kind| kind == Terrain::Hill)
                .any(|(_, hill)| hill.contains(at) && (hill.contains(line.from) || hill.contains(line.to)))
        };

        let blocks = |&at: &Point| {
            let is_hill = field.in_cell(at, |kind| kind == Terrain::Hill).is_some();
            (is_hill && !is_own_hill(at)) || field.in_cell(at, Terrain::is_close).is_some() || has_troops(at, is_hill)
        };
        !field.grid.between(line).any(|cells| cells.iter().all(blocks))
    }

    /// Whether the ground alone leaves `line` clear, on a table or a board.
    pub fn is_terrain_clear(&self, line: Segment, stances: [Point; 2]) -> bool {
        if self.battle.field.grid.is_board() {
            self.is_board_clear(line, |_, _| false)
        } else {
            self.is_ground_clear(line, stances)
        }
    }

    /// Whether the unit's bases lie across `line`. The gaps in open order can be seen through.
    pub fn hides(&self, unit: usize, line: Segment) -> bool {
        let piece = &self.battle.units[unit];
        self.index.blocks[unit].is_cut_by(line)
            && piece.stands()
            && (!piece.piece.formation.is_open()
                || piece.piece.fronts().any(|front| {
                    Block::new(front, piece.piece.spec.base.width, piece.piece.spec.base.depth).is_cut_by(line)
                }))
    }

    /// Whether no terrain hides one end of `line` from the other. `stances` are where the two parties stand.
    pub fn is_ground_clear(&self, line: Segment, stances: [Point; 2]) -> bool {
        let Some((wood, lining)) = self.depths else { return true };
        let field = &self.battle.field;
        let length_in = |area: &Outline| area.stretches(line).into_iter().map(Segment::length).sum::<Length>();
        let ends_in =
            |area: &Outline| [line.from, line.to].into_iter().filter(|&end| area.contains(end)).count() as Length;
        let is_stood_on = |hill: &Outline| ends_in(hill) > 0 || stances.iter().any(|&stance| hill.contains(stance));
        field.areas(|kind| kind == Terrain::Wood).map(|(_, area)| length_in(area)).sum::<Length>() <= wood
            && field
                .areas(|kind| kind == Terrain::Village)
                .all(|(_, area)| length_in(area) <= GRAZE.max(ends_in(area) * lining))
            && field.areas(|kind| kind == Terrain::Hill).all(|(_, hill)| length_in(hill) <= GRAZE || is_stood_on(hill))
    }

    fn is_on_hill(&self, point: Point) -> bool {
        self.depths.is_some()
            && self.battle.field.areas(|kind| kind == Terrain::Hill).any(|(_, hill)| hill.contains(point))
    }
}
