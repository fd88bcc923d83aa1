//! Finding room to stand, to turn and to change formation.

use super::plan::{Finished, Planner, Scene};
use super::{GRAZE, MOVE};
use crate::geometry::{Block, Bounds, Facing, INCH, Length, Obstacles, Point, Pose, Segment};
use crate::model::{Hindrance, Piece};
use crate::scenario::{Cover, Formation, Kind};

/// The farthest that a unit shifts its ground to find room.
const LONGEST_SHIFT: Length = 10 * INCH;
/// How well inside its cover a unit that turns there keeps the middle of each base.
const MARGIN: Length = 3 * INCH / 10;

/// The first point that passes `test`, trying `centre` and then ever wider rings round it, each from `first`.
pub fn nearest_spot(centre: Point, first: Facing, reach: Length, mut test: impl FnMut(Point) -> bool) -> Option<Point> {
    let ring =
        |radius: Length| [0, 45, -45, 90, -90, 135, -135, 180].map(|turn| centre + first.turned(turn).step(radius));
    let rings = (1..=reach * 2 / INCH).flat_map(|halves| ring(halves * INCH / 2));
    [centre].into_iter().chain(rings).find(|&point| test(point))
}

impl<'a> Planner<'a> {
    /// The friends in `bounds` who will stay there. Nobody is in a leader's way.
    pub fn still_friends(&self, bounds: Bounds) -> impl Iterator<Item = (usize, Block)> + use<'a> {
        let Scene { battle, index, is_moving, .. } = self.scene;
        let me = self.plan.brief.unit;
        let friends = if self.unit.kind() == Kind::Leader { Vec::new() } else { index.friends_near(me, bounds) };
        friends.into_iter().filter(|&n| battle.units[n].stands() && !is_moving[n]).map(move |n| {
            let block = index.blocks[n];
            (n, if block.overlaps(&index.blocks[me]) { block.grown(-GRAZE) } else { block })
        })
    }

    /// A friend who will be standing on that ground.
    pub fn occupant(&self, block: &Block) -> Option<usize> {
        self.still_friends(block.bounds).find(|(_, friend)| block.overlaps(friend)).map(|(n, _)| n)
    }

    /// Whether the unit could stand so, leaving enemies aside.
    pub fn is_free(&self, block: &Block) -> bool {
        self.footing.bears(block) && self.occupant(block).is_none()
    }

    fn has_room(&self, block: &Block) -> bool {
        let Scene { battle, index, .. } = self.scene;
        let mut enemies = index.enemies_near(self.plan.brief.unit, block.bounds).into_iter();
        self.is_free(block) && !enemies.any(|n| battle.units[n].stands() && block.overlaps(&index.blocks[n]))
    }

    /// Turns on the spot, unless that would take it into a river, off the table or into anyone, even a friend who is
    /// about to move off.
    pub fn turn_if_room(&mut self, facing: Facing) {
        if facing == self.pose().facing || !self.may_turn_to(facing) {
            return;
        }
        let turned = self.now.block.placed(Pose { facing, ..self.pose() });
        if self.is_clear_now(&turned) {
            self.now.block = turned;
            self.mark();
        }
    }

    /// Whether the unit could stand so without waiting for anyone to move off.
    pub fn is_clear_now(&self, block: &Block) -> bool {
        let Scene { battle, index, .. } = self.scene;
        let me = self.plan.brief.unit;
        let is_in_the_way = |n: usize| {
            let is_passable = index.are_friends(me, n) && self.unit.kind() == Kind::Leader;
            n != me && !is_passable && battle.units[n].stands() && block.overlaps(&index.blocks[n])
        };
        self.footing.bears(block) && !index.near(block.bounds).any(is_in_the_way)
    }

    /// Turns where it stands, shifting its ground if it needs room or would otherwise leave its cover.
    pub fn turn_to(&mut self, facing: Facing) -> Finished {
        if facing == self.pose().facing {
            return true;
        }
        let turned = self.now.block.placed(Pose { facing, ..self.pose() });
        match self.place_in_cover(&turned) {
            Some(at) => {
                self.note(Hindrance::KeepingCover);
                self.change_at(at, turned, self.now.formation, 0)
            }
            None => self.change_to(turned, self.now.formation, 0),
        }
    }

    /// R18: the nearest place where it could stand `turned` and keep its cover, or else most of it.
    /// `None` if it does no better than by staying where it is.
    fn place_in_cover(&self, turned: &Block) -> Option<Point> {
        let (field, from) = (&self.scene.battle.field, self.pose());
        let lining = self.scene.drill.going().filter(|_| !field.grid.is_board() && self.can_edge())?.lining_within.0;
        let sheltered = |block: &Block| {
            let cover = Cover::at(field, lining, block).for_troops(self.unit.kind(), false);
            if cover.is_none() {
                return 0;
            }
            let forward = Pose { at: block.pose.at + from.facing.step(MARGIN), ..block.pose };
            let piece = Piece { pose: forward, formation: self.now.formation, ..self.unit.piece.clone() };
            piece.manned_bases().filter(|base| cover.shelter_toward(base, from.facing).is_some()).count()
        };
        let wanted = sheltered(&self.now.block);
        let mut best = (if wanted == 0 { 0 } else { sheltered(turned) }, None);
        if best.0 >= wanted {
            return None;
        }
        nearest_spot(from.at, from.facing.reversed(), turned.width.max(turned.depth) / 2 + INCH, |at| {
            let count = sheltered(&turned.moved_to(at)).min(wanted);
            if count > best.0 && self.can_shift(turned, at) {
                best = (count, Some(at));
            }
            best.0 == wanted
        });
        best.1
    }

    /// Guns in action cannot.
    pub fn can_edge(&self) -> bool {
        self.scene.drill.formation_for(self.unit, self.now.formation, None) == self.now.formation
    }

    /// Whether the unit could get to `at` directly, and there take up the shape of `block`.
    pub fn can_shift(&self, block: &Block, at: Point) -> bool {
        let way = Segment::new(self.pose().at, at);
        let is_way_open = || {
            self.footing.is_on_table(&self.now.block.moved_to(at))
                && self.obstacle_ahead(at).is_none()
                && self.ground().is_none_or(|ground| ground.barring(way).is_none())
        };
        self.has_room(&block.moved_to(at)) && (at == way.from || is_way_open())
    }

    /// Takes up a new shape, first edging to the nearest place with room for it.
    pub fn change_to(&mut self, block: Block, formation: Formation, cost: i64) -> Finished {
        let from = self.pose();
        let reach = if self.scene.battle.field.grid.is_board() {
            0
        } else if self.can_edge() {
            LONGEST_SHIFT
        } else {
            block.depth
        };
        let Some(at) = nearest_spot(from.at, from.facing.reversed(), reach, |at| self.can_shift(&block, at)) else {
            self.note(Hindrance::NoRoom);
            return true;
        };
        if at != from.at {
            self.note(Hindrance::MakingRoom);
        }
        self.change_at(at, block, formation, cost)
    }

    fn change_at(&mut self, at: Point, block: Block, formation: Formation, cost: i64) -> Finished {
        // Guns in action are run up by hand, as part of the change. Others must march there.
        if at != self.pose().at && self.can_edge() {
            // A march that ends in this change ends there now, or the next move would take the unit back again.
            if let Some(aim) = self.now.progress.aim.as_mut().filter(|aim| aim.at == self.now.block.pose.at) {
                aim.at = at;
            }
            if self.now.time >= MOVE || !self.rise(None) || !self.walk(at, None) {
                return false;
            }
        }
        if !self.may_turn_to(block.pose.facing) {
            return false;
        }
        if !self.spend(cost) {
            self.note(Hindrance::NoTime);
            return false;
        }
        self.mark();
        (self.now.block, self.now.formation) = (block.moved_to(at), formation);
        self.mark();
        true
    }
}
