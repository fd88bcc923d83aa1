//! Finding room: to turn, to change formation, and to get past friends.

use super::plan::{Finished, Planner, Scene};
use super::{GRAZE, MOVE};
use crate::geometry::{Block, Bounds, Facing, INCH, Length, Obstacles, Point, Pose, Segment, find_way};
use crate::rules::table::Ground;
use crate::scenario::Formation;
use crate::view::Hindrance;

/// How far off a friend must be for a unit to take no notice of it yet.
const HORIZON: Length = 18 * INCH;
/// The space that a unit leaves when it goes round a friend.
const ELBOW_ROOM: Length = INCH / 5;

/// The first point that passes `test`, trying `centre` and then ever wider rings round it, each from `first`.
pub fn nearest_spot(centre: Point, first: Facing, reach: Length, mut test: impl FnMut(Point) -> bool) -> Option<Point> {
    let ring =
        |radius: Length| [0, 45, -45, 90, -90, 135, -135, 180].map(|turn| centre + first.turned(turn).step(radius));
    let rings = (1..=reach * 2 / INCH).flat_map(|halves| ring(halves * INCH / 2));
    [centre].into_iter().chain(rings).find(|&point| test(point))
}

impl<'a> Planner<'a> {
    /// The friends in `bounds` who will stay there, and that a unit in this formation cannot pass through.
    fn still_friends(&self, formation: Formation, bounds: Bounds) -> impl Iterator<Item = (usize, Block)> + use<'a> {
        let Scene { battle, layout, is_moving, .. } = self.scene;
        let me = self.plan.brief.unit;
        let friends = if formation.is_open() && !battle.field.grid.is_board() {
            Vec::new()
        } else {
            layout.friends_near(me, bounds)
        };
        friends.into_iter().filter(|&n| battle.units[n].stands() && !is_moving[n]).filter_map(move |n| {
            match (layout.blocks[n].overlaps(&layout.blocks[me]), battle.units[n].formation.is_open()) {
                (true, true) => None,
                (true, false) => Some((n, layout.blocks[n].grown(-GRAZE))),
                (false, _) => Some((n, layout.blocks[n])),
            }
        })
    }

    /// A friend who will be standing on that ground.
    pub fn occupant(&self, block: &Block, formation: Formation) -> Option<usize> {
        self.still_friends(formation, block.bounds).find(|(_, friend)| block.overlaps(friend)).map(|(n, _)| n)
    }

    fn has_room(&self, block: &Block, formation: Formation) -> bool {
        let Scene { battle, layout, .. } = self.scene;
        let mut enemies = layout.enemies_near(self.plan.brief.unit, block.bounds).into_iter();
        self.occupant(block, formation).is_none()
            && !enemies.any(|n| battle.units[n].stands() && block.overlaps(&layout.blocks[n]))
    }

    /// Turns on the spot, unless that would take it into anyone, even a friend who is about to move off.
    pub fn turn_if_room(&mut self, facing: Facing) {
        let Scene { battle, layout, .. } = self.scene;
        let (me, turned) = (self.plan.brief.unit, self.now.block.placed(Pose { facing, ..self.pose() }));
        let is_in_the_way = |n: usize| {
            let is_passable = layout.are_friends(me, n) && self.now.formation.is_open();
            n != me && !is_passable && battle.units[n].stands() && turned.overlaps(&layout.blocks[n])
        };
        if facing != self.pose().facing && self.may_turn_to(facing) && !layout.near(turned.bounds).any(is_in_the_way) {
            self.now.block = turned;
            self.mark();
        }
    }

    /// Takes up a new shape, first edging to the nearest place with room for it.
    pub fn change_to(&mut self, block: Block, formation: Formation, cost: i64) -> Finished {
        let from = self.pose();
        let (ground, table) = (self.ground(), self.scene.battle.field.grid.bounds());
        let has_room = |at: Point| {
            self.has_room(&block.moved_to(at), formation)
                && (at == from.at
                    || (table.contains(at)
                        && self.friend_ahead(at).is_none()
                        && ground.as_ref().is_none_or(|ground| ground.barring(Segment::new(from.at, at)).is_none())))
        };
        // Guns in action cannot edge anywhere.
        let can_move = self.scene.drill.formation_for(self.unit, self.now.formation, None) == self.now.formation;
        let Some(at) = nearest_spot(from.at, from.facing.reversed(), if can_move { 10 * INCH } else { 0 }, has_room)
        else {
            self.note(Hindrance::NoRoom);
            return true;
        };
        if at != from.at {
            self.note(Hindrance::MakingRoom);
        }
        let is_there = at == from.at || (self.now.time < MOVE && self.rise(None) && self.walk(at, None));
        if !is_there || !self.may_turn_to(block.pose.facing) || !self.spend(cost) {
            return false;
        }
        (self.now.block, self.now.formation) = (block.moved_to(at), formation);
        self.mark();
        true
    }

    /// The nearest friend that the unit would run into on sliding straight to `to`.
    pub fn friend_ahead(&self, to: Point) -> Option<usize> {
        let (block, from) = (&self.now.block, self.pose().at);
        let near = from.toward(to, HORIZON);
        let friends = self.still_friends(self.now.formation, block.bounds.joined(block.moved_to(near).bounds));
        friends
            .filter(|(_, friend)| block.runs_into(near - from, friend))
            .min_by_key(|(_, friend)| friend.nearest(from).distance(from))
            .map(|(n, _)| n)
    }

    /// A way to `to` round friends and terrain, keeping the present facing, that is no longer than `most`.
    pub fn detour(&self, to: Point, most: Length, ground: Option<&Ground>) -> Option<Vec<Point>> {
        let friends = self.still_friends(self.now.formation, self.now.block.bounds.grown(2 * HORIZON));
        let friends = friends.map(|(_, friend)| friend).collect();
        let crowd = Crowd { block: self.now.block, friends, ground, table: self.scene.battle.field.grid.bounds() };
        find_way(self.pose().at, to, &crowd, most, 300)
    }
}

/// Friends, numbered from 0, and after them the terrain.
struct Crowd<'a> {
    block: Block,
    friends: Vec<Block>,
    ground: Option<&'a Ground<'a>>,
    table: Bounds,
}

impl Obstacles for Crowd<'_> {
    fn barring(&self, line: Segment) -> Option<usize> {
        let block = self.block.moved_to(line.from);
        let friend = self.friends.iter().position(|friend| block.runs_into(line.way(), friend));
        friend.or_else(|| Some(self.friends.len() + self.ground?.barring(line)?))
    }

    fn ways_past(&self, obstacle: usize) -> Vec<Point> {
        let mut points = match (self.friends.get(obstacle), self.ground) {
            (Some(friend), _) => self.block.places_around(friend, ELBOW_ROOM),
            (None, ground) => ground.map(|ground| ground.ways_past(obstacle - self.friends.len())).unwrap_or_default(),
        };
        points.retain(|&point| self.table.contains(point));
        points
    }
}
