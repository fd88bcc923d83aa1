//! Answers questions about the ground, on a battle imagined from one view.

use super::battle::Battle;
use super::layout::Layout;
use super::table::board::{Hop, bars};
use super::table::{Sight, aspect};
use super::{Rules, load, march};
use crate::error::Result;
use crate::geometry::{Length, Obstacles, Point, Segment};
use crate::orders::{Goal, Place};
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
        field.grid.bounds().contains(to)
            && self.rules.going().is_none_or(|going| match field.grid.is_board() {
                true => {
                    let mut cells = field.grid.between(line).map(|[cell, _]| cell).chain([to]);
                    cells.all(|cell| bars(field.lie(cell), piece.kind).is_none()) && !Hop::new(field, line).swims()
                }
                false => going.ground(field, piece.kind, line.from).barring(line).is_none(),
            })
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
