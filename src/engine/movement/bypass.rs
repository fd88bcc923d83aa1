//! Decides how a unit gets past a friend, a wood or a river bank that blocks its route (R3, R18).
//! Nothing here moves it: `travel` does that.

use super::clearance::{
    Obstacle, first_in_way, is_free, is_free_at, is_in_close_ground, obstacle_ahead,
};
use super::crossing::{crossing_astride, crossing_on};
use super::detour::find_detour;
use super::manoeuvre::available_column;
use super::measures::LONGEST_SIDESTEP;
use super::planner::Planner;
use super::spots::nearest_spot;
use crate::geometry::{Block, Facing, INCH, Length, Point, Pose, Segment};
use crate::model::Hindrance;
use crate::orders::{Extent, Goal, Move};
use crate::scenario::Terrain;

/// How much farther a unit will march to get round its friends.
const LONGEST_DETOUR: Length = 36 * INCH;
/// The same, if it is to keep to the road.
const LONGEST_OFF_ROAD: Length = 12 * INCH;
/// How many times as far it will march, if it is only to go some way in one direction.
const LONGEST_ADVANCE_FACTOR: Length = 3;

/// What a unit does about a blocked route. `stop` is the nearest to its goal that it could stand.
pub enum Bypass {
    /// It comes up to the gap and forms column.
    FormColumn,
    /// It turns square to the river, and then has room to edge along the bank.
    TurnSquare(Facing),
    /// It goes round, to `stop` or to a bend of its route.
    Detour {
        way: Vec<Point>,
        stop: Point,
        hindrance: Option<Hindrance>,
    },
    /// With no way round, it heads straight for `stop`, until a friend holds it up.
    PressOnTo { stop: Point },
    /// With no way round, it goes along the first leg of its route as far as it can.
    PressOnAlongRoute,
}

/// `route` is blocked on its first leg, or at `goal`, which is where it ends.
pub fn choose_bypass(planner: &Planner, route: &[Point], goal: Point, order: &Move) -> Bypass {
    let blocked = BlockedRoute {
        planner,
        route,
        goal,
        order,
        obstacle: obstacle_ahead(planner, route[0]),
        crossing: crossing_on(planner, route),
    };
    blocked.choose_bypass()
}

struct BlockedRoute<'a> {
    planner: &'a Planner<'a>,
    route: &'a [Point],
    goal: Point,
    order: &'a Move,
    /// What is in the way on the first leg.
    obstacle: Option<Obstacle>,
    /// The first ford or bridge on the route.
    crossing: Option<Pose>,
}

impl BlockedRoute<'_> {
    fn choose_bypass(&self) -> Bypass {
        // A single move forward is over before a column would be of any use.
        let is_single_move = matches!(self.order.goal, Goal::By(_, Extent::OneMove));
        let may_form_column = !is_single_move && available_column(self.planner).is_some();
        if may_form_column && (self.is_at_bridge() || self.is_at_road_into_close_ground()) {
            return Bypass::FormColumn;
        }
        let stop = self.nearest_stop();
        if let Some(way) = self.way_round(stop) {
            let hindrance = self.hindrance_of(&way);
            return Bypass::Detour {
                way,
                stop,
                hindrance,
            };
        }
        if may_form_column && (self.would_pass_in_column(stop) || self.is_kept_from_post()) {
            return Bypass::FormColumn;
        }
        if let Some(facing) = self.square_to_river() {
            return Bypass::TurnSquare(facing);
        }
        if self.route.len() == 1 && !self.is_at_bridge() {
            Bypass::PressOnTo { stop }
        } else {
            Bypass::PressOnAlongRoute
        }
    }

    /// Whether the ground keeps it from a post, which it must reach in whatever formation.
    fn is_kept_from_post(&self) -> bool {
        matches!(self.order.goal, Goal::Post(_))
            && matches!(self.obstacle, Some(Obstacle::Ground(_)))
    }

    fn is_at_river(&self) -> bool {
        self.obstacle == Some(Obstacle::Ground(Terrain::River))
    }

    fn is_at_bridge(&self) -> bool {
        self.is_at_river() && self.crossing.is_some()
    }

    /// Cavalry that are sent into a wood or village, or through one by road, have only the road.
    fn is_at_road_into_close_ground(&self) -> bool {
        let Some(Obstacle::Ground(terrain)) = self.obstacle else {
            return false;
        };
        terrain.is_close()
            && (is_in_close_ground(self.planner, self.goal)
                || (self.order.by_road && self.enters_close_ground()))
    }

    fn enters_close_ground(&self) -> bool {
        let field = self.planner.field();
        Segment::legs(self.planner.position(), self.route).any(|leg| {
            let mut areas = field.areas(Terrain::is_close);
            areas.any(|(_, area)| !area.stretches(leg).is_empty())
        })
    }

    /// The point of the last leg that is nearest to the goal, and where the unit could stand.
    fn nearest_stop(&self) -> Point {
        let here = self.planner.position();
        let last_bend = match self.route {
            [.., bend, _] => *bend,
            _ => here,
        };
        let mut points = Segment::new(self.goal, last_bend).samples(INCH / 4);
        let on_leg = points
            .find(|&point| is_free_at(self.planner, point))
            .unwrap_or(here);
        self.place_to_turn_in(on_leg).unwrap_or(on_leg)
    }

    /// For a post that has room for the unit only once it has turned: somewhere to turn that is
    /// nearer to it than `on_leg`.
    fn place_to_turn_in(&self, on_leg: Point) -> Option<Point> {
        let Goal::Post(post) = self.order.goal else {
            return None;
        };
        let planner = self.planner;
        if on_leg == self.goal || !is_free(planner, &planner.now.block.placed(post)) {
            return None;
        }
        let reach = on_leg.distance(self.goal).min(LONGEST_SIDESTEP) - INCH;
        nearest_spot(self.goal, post.facing, reach, |at| is_free_at(planner, at))
    }

    /// A unit on a road or at a bridge would rather get back to its route than cut to the end.
    fn way_round(&self, stop: Point) -> Option<Vec<Point>> {
        if self.order.by_road || self.is_at_bridge() {
            self.detour_to_bend().or_else(|| self.detour_to_end(stop))
        } else if self.route.len() > 1 && stop == self.planner.position() {
            // It has no room on the last leg as it faces now, but it will turn at the bend.
            self.detour_to_bend()
        } else if self.crossing.is_some() {
            self.detour_to_end(stop).or_else(|| self.detour_to_bend())
        } else {
            self.detour_to_end(stop)
        }
    }

    fn detour_to_end(&self, stop: Point) -> Option<Vec<Point>> {
        // How it will stand at the end of a way over a river cannot be told from this bank.
        if self.crossing.is_some() && stop != self.goal {
            return None;
        }
        let longest = self.longest_instead_of(self.route);
        find_detour(self.planner, self.planner.now.block, stop, longest)
    }

    /// A way that gets back to the route at the first bend where the unit could stand.
    fn detour_to_bend(&self) -> Option<Vec<Point>> {
        let (_, bends) = self.route.split_last()?;
        let bend = bends
            .iter()
            .position(|&bend| is_free_at(self.planner, bend))?;
        let longest = self.longest_instead_of(&bends[..=bend]);
        find_detour(self.planner, self.planner.now.block, bends[bend], longest)
    }

    /// The longest way that is worth taking in place of the one through `points`.
    fn longest_instead_of(&self, points: &[Point]) -> Length {
        let legs = Segment::legs(self.planner.position(), points);
        let direct: Length = legs.map(Segment::length).sum();
        let extra = if self.order.by_road {
            LONGEST_OFF_ROAD
        } else {
            LONGEST_DETOUR
        };
        // A short advance is not worth a long way round: the unit closes up behind its friend.
        match self.order.goal {
            Goal::By(_, Extent::OneMove) => 0,
            Goal::By(..) => LONGEST_ADVANCE_FACTOR * direct,
            _ => direct + extra,
        }
    }

    /// What the read-back says of a detour round a friend.
    fn hindrance_of(&self, way: &[Point]) -> Option<Hindrance> {
        let Some(Obstacle::Friend(friend)) = self.obstacle else {
            return None;
        };
        if way.len() <= 1 {
            return None;
        }
        let friend = self.planner.id_of(friend);
        if let Some(nearest) = self.crossing
            && let Some(taken) = crossing_on(self.planner, way)
            && taken.at != nearest.at
        {
            return Some(Hindrance::Diverted(friend));
        }
        Some(Hindrance::Round(friend))
    }

    /// Whether there is a gap that would take one base. A plain advance looks for one only
    /// straight ahead.
    fn would_pass_in_column(&self, stop: Point) -> bool {
        let planner = self.planner;
        if stop == planner.position() {
            return self.route.len() > 1 && self.enters_close_ground();
        }
        let base = &planner.unit.piece.spec.base;
        let head = Block::new(planner.pose(), base.width, base.depth);
        if matches!(self.order.goal, Goal::By(..)) {
            obstacle_ahead(planner, stop).is_some()
                && first_in_way(planner, &head, self.route[0]).is_none()
        } else {
            find_detour(planner, head, stop, self.longest_instead_of(self.route)).is_some()
        }
    }

    /// The facing straight over the river, for a unit that has met it askew and is free to turn.
    fn square_to_river(&self) -> Option<Facing> {
        if !self.is_at_river() || self.order.keeps_facing {
            return None;
        }
        let crossing = self.crossing.or_else(|| crossing_astride(self.planner))?;
        if crossing.facing == self.planner.facing() {
            None
        } else {
            Some(crossing.facing)
        }
    }
}
