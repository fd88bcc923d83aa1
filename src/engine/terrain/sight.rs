//! Lines of sight, and the troops and terrain that block them (R7, and R20 on a board).

use std::cell::Cell;

use crate::engine::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Block, Length, Outline, Point, Segment};
use crate::scenario::Terrain;

/// A line may clip a hill or a village by this much through rounding alone.
const GRAZE: Length = 2;

/// How far troops can see into terrain.
#[derive(Clone, Copy)]
pub struct SightDepths {
    /// How much wood can be seen through.
    pub wood: Length,
    /// How far into a village, or out of one.
    pub village: Length,
}

/// Which troops block a line of sight.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockingTroops {
    Nobody,
    /// To or from a hill, troops below do not.
    OnHills,
    All,
}

pub struct Sight<'a> {
    pub battle: &'a Battle,
    pub index: &'a SpatialIndex,
    /// `None` where terrain hides nothing.
    depths: Option<SightDepths>,
    /// Whoever blocked the last line is the likeliest to block the next.
    last_blocker: Cell<Option<usize>>,
}

impl<'a> Sight<'a> {
    /// `depths` are how much wood can be seen through, and how far into a village. With `None`,
    /// terrain hides nothing.
    pub fn new(battle: &'a Battle, index: &'a SpatialIndex, depths: Option<SightDepths>) -> Self {
        Self {
            battle,
            index,
            depths,
            last_blocker: Cell::new(None),
        }
    }

    /// Whether nothing stands between the ends of `line`, which belong to the units `ends`.
    pub fn is_clear(&self, line: Segment, ends: [usize; 2]) -> bool {
        let stances = ends.map(|unit| self.position_of(unit));
        let troops = if stances.iter().any(|&stance| self.is_on_hill(stance)) {
            BlockingTroops::OnHills
        } else {
            BlockingTroops::All
        };
        if self.battle.field.grid.is_board() {
            self.is_clear_on_board(line, troops)
        } else {
            !self.is_blocked_by_troops(line, ends, troops) && self.is_ground_clear(line, stances)
        }
    }

    /// Whether the terrain alone leaves `line` clear, on a table or a board.
    pub fn is_terrain_clear(&self, line: Segment, stances: [Point; 2]) -> bool {
        if self.battle.field.grid.is_board() {
            self.is_clear_on_board(line, BlockingTroops::Nobody)
        } else {
            self.is_ground_clear(line, stances)
        }
    }

    /// Whether the unit's bases lie across `line`. The gaps in open order can be seen through.
    pub fn hides(&self, unit: usize, line: Segment) -> bool {
        if !self.index.blocks[unit].is_cut_by(line) || !self.battle.units[unit].stands() {
            return false;
        }
        let piece = &self.battle.units[unit].piece;
        if !piece.formation.is_open() {
            return true;
        }
        let base = &piece.spec.base;
        piece
            .fronts()
            .any(|front| Block::new(front, base.width, base.depth).is_cut_by(line))
    }

    /// Whether no terrain on a measured table hides one end of `line` from the other. `stances`
    /// are where the two parties stand.
    pub fn is_ground_clear(&self, line: Segment, stances: [Point; 2]) -> bool {
        let Some(depths) = self.depths else {
            return true;
        };
        let through_woods: Length = self
            .areas(Terrain::Wood)
            .map(|wood| length_inside(wood, line))
            .sum();
        through_woods <= depths.wood
            && !self
                .areas(Terrain::Village)
                .any(|village| village_hides(village, line, depths))
            && !self
                .areas(Terrain::Hill)
                .any(|hill| hill_hides(hill, line, stances))
    }

    /// On a measured table: whether a unit other than `ends` lies across `line`.
    fn is_blocked_by_troops(
        &self,
        line: Segment,
        ends: [usize; 2],
        troops: BlockingTroops,
    ) -> bool {
        let blocks = |unit: usize| {
            !ends.contains(&unit)
                && self.hides(unit, line)
                && (troops == BlockingTroops::All || self.is_on_hill(self.position_of(unit)))
        };
        if self.last_blocker.get().is_some_and(blocks) {
            return true;
        }
        let blocker = self.index.near(line.bounds()).find(|&unit| blocks(unit));
        if blocker.is_some() {
            self.last_blocker.set(blocker);
        }
        blocker.is_some()
    }

    /// Where the line runs along the edge between two cells, both must block it.
    fn is_clear_on_board(&self, line: Segment, troops: BlockingTroops) -> bool {
        let mut steps = self.battle.field.grid.between(line);
        !steps.any(|cells| {
            cells
                .iter()
                .all(|&cell| self.cell_blocks(cell, line, troops))
        })
    }

    /// Troops, woods, villages and hills block, but not a hill that either end of `line` is on.
    fn cell_blocks(&self, cell: Point, line: Segment, troops: BlockingTroops) -> bool {
        let field = &self.battle.field;
        let is_hill = field.in_cell(cell, |kind| kind == Terrain::Hill).is_some();
        let is_own_hill = |hill: &Outline| hill.contains(cell) && ends_inside(hill, line) > 0;
        if is_hill && !self.areas(Terrain::Hill).any(is_own_hill) {
            return true;
        }
        if field.in_cell(cell, Terrain::is_close).is_some() {
            return true;
        }
        let would_troops_block = match troops {
            BlockingTroops::Nobody => false,
            BlockingTroops::OnHills => is_hill,
            BlockingTroops::All => true,
        };
        would_troops_block && self.index.occupant(cell).is_some()
    }

    fn is_on_hill(&self, point: Point) -> bool {
        self.depths.is_some() && self.areas(Terrain::Hill).any(|hill| hill.contains(point))
    }

    fn areas(&self, terrain: Terrain) -> impl Iterator<Item = &Outline> {
        self.battle
            .field
            .areas(move |kind| kind == terrain)
            .map(|(_, area)| area)
    }

    fn position_of(&self, unit: usize) -> Point {
        self.battle.units[unit].piece.pose.at
    }
}

/// Only those who line a village's edge can see out of it, or be seen.
fn village_hides(village: &Outline, line: Segment, depths: SightDepths) -> bool {
    length_inside(village, line) > GRAZE.max(ends_inside(village, line) * depths.village)
}

/// A hill hides nothing from those who are on it.
fn hill_hides(hill: &Outline, line: Segment, stances: [Point; 2]) -> bool {
    length_inside(hill, line) > GRAZE
        && ends_inside(hill, line) == 0
        && !stances.iter().any(|&stance| hill.contains(stance))
}

fn length_inside(area: &Outline, line: Segment) -> Length {
    area.stretches(line).into_iter().map(Segment::length).sum()
}

fn ends_inside(area: &Outline, line: Segment) -> i64 {
    let ends = [line.from, line.to];
    ends.into_iter().filter(|&end| area.contains(end)).count() as i64
}
