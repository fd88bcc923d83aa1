//! Answers questions about the ground, on a battle imagined from one view.

use super::battle::Battle;
use super::layout::Layout;
use super::table::{Sight, aspect, is_way_open};
use super::{Rules, load, march};
use crate::error::Result;
use crate::geometry::{INCH, Length, Path, Point, Segment};
use crate::orders::{Goal, Place};
use crate::scenario::Terrain;
use crate::view::{Aspect, Piece, Spot, Survey, Tactics, View};

struct Surveyor<'a> {
    rules: &'a dyn Rules,
    sight: Sight<'a>,
}

/// Lends `work` the rules' sums and the ground, with nothing in them that `view` lacks.
pub fn consult<T>(view: &View, work: impl FnOnce(&dyn Tactics, &dyn Survey) -> T) -> Result<T> {
    let (rules, battle) = (load(&view.terms, &view.field)?, Battle::imagined(view));
    let layout = Layout::of(&battle);
    Ok(work(&*rules, &Surveyor { rules: &*rules, sight: rules.sight(&battle, &layout) }))
}

impl Survey for Surveyor<'_> {
    fn can_see(&self, from: Point, to: Point) -> bool {
        self.sight.is_terrain_clear(Segment::new(from, to), [from, to])
    }

    fn is_covered(&self, at: Point, from: Point) -> bool {
        self.rules.going().is_some_and(|going| going.is_covered(&self.sight.battle.field, at, from))
    }

    fn can_reach(&self, piece: &Piece, to: Point) -> bool {
        let (field, line) = (&self.sight.battle.field, Segment::new(piece.pose.at, to));
        field.grid.bounds().contains(to) && is_way_open(field, self.rules.going(), piece.kind, line)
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
        let Sight { battle, layout, .. } = self.sight;
        battle.find(piece.id).and_then(|unit| march::way(battle, layout, self.rules, unit, to)).unwrap_or_default()
    }

    fn post_in(&self, piece: &Piece, feature: usize) -> Option<Spot> {
        let Sight { battle, layout, .. } = self.sight;
        march::aim(battle, layout, self.rules, battle.find(piece.id)?, &Goal::Occupy(Place::Feature(feature)))
    }

    fn aspect(&self, attacker: &Piece, defender: &Piece) -> Aspect {
        aspect(&self.sight.battle.field.grid, attacker, attacker.pose, &defender.block())
    }

    fn holding_reach(&self) -> Length {
        self.rules.victory().hold_within.0
    }
}
