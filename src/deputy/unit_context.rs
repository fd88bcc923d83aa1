//! All that one unit goes by as it decides, and the questions that every kind of unit asks of it.

use super::assignment::Assignment;
use super::decision::{Decision, Motive, PlannedAction};
use super::exchange::{self, Exchange, NearbyFoe};
use super::situation::{Situation, stride};
use crate::geometry::{Grid, Length, Point, Segment};
use crate::model::Piece;
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, Stance};

/// The directions that a unit tries, in degrees from that of the enemy. The earlier win ties.
const ANGLES_ON_BOARD: &[i64] = &[0, 45, -45, 90, -90, 135, -135, 180];
const ANGLES_ON_TABLE: &[i64] = &[0, 50, -50, 100, -100, 180];

pub struct UnitContext<'a> {
    pub situation: &'a Situation<'a>,
    pub friend: usize,
    pub piece: &'a Piece,
    pub capabilities: &'a Capabilities,
    pub assignment: &'a Assignment,
    /// The nearest first.
    pub nearby_foes: Vec<NearbyFoe>,
    /// The turning points of its way to its assignment. There are none once it is there.
    route: Vec<Point>,
}

/// On its feet. Whether it is in cover is worked out for each foe.
pub fn upright(formation: Formation) -> Stance {
    Stance {
        formation,
        prone: false,
        is_covered: false,
    }
}

impl<'a> UnitContext<'a> {
    pub fn new(situation: &'a Situation<'a>, friend: usize, assignment: &'a Assignment) -> Self {
        let piece = situation.friends[friend].piece;
        let is_there = situation.grid.gap_to(&piece.block(), assignment.at) <= assignment.leash;
        let route = if is_there || piece.kind() == Kind::Leader {
            Vec::new()
        } else {
            situation.terrain.way(piece, assignment.at)
        };
        Self {
            situation,
            friend,
            piece,
            capabilities: &situation.friends[friend].capabilities,
            assignment,
            nearby_foes: exchange::nearby_foes(situation, friend),
            route,
        }
    }

    pub fn at(&self) -> Point {
        self.piece.pose.at
    }

    /// Whether it has some way to go to its assignment.
    pub fn is_marching(&self) -> bool {
        !self.route.is_empty()
    }

    /// How far it goes in a turn, at a brisk pace.
    pub fn brisk_stride(&self) -> Length {
        stride(self.capabilities.brisk)
    }

    pub fn exchange(&self, at: Point, stance: Stance) -> Exchange {
        exchange::estimate(self.situation, self.friend, &self.nearby_foes, at, stance)
    }

    /// A decision to face `target`, or else the nearest foe that stands.
    pub fn decision(
        &self,
        action: PlannedAction,
        to: Point,
        stance: Stance,
        target: Option<usize>,
        motive: Motive,
    ) -> Decision {
        let nearest = self
            .nearby_foes
            .iter()
            .map(|nearby| nearby.foe)
            .find(|&foe| self.situation.foes[foe].piece.stands());
        Decision {
            action,
            to,
            stance,
            target,
            danger: target.or(nearest),
            motive,
        }
    }

    pub fn assignment_motive(&self) -> Motive {
        Motive::Assignment(self.assignment.objective)
    }

    pub fn nearest_foe_at(&self) -> Option<Point> {
        let nearest = self.nearby_foes.first()?;
        Some(self.situation.foes[nearest.foe].at())
    }

    /// Where the nearest foe is or, with none, where the unit is going.
    pub fn front(&self) -> Point {
        self.nearest_foe_at().unwrap_or(self.assignment.at)
    }

    /// The point that lies so far along its route, or the route's end.
    pub fn along_route(&self, distance: Length) -> Point {
        let is_board = self.situation.grid.is_board();
        let mut at = self.at();
        let mut remaining = distance;
        for leg in Segment::legs(at, &self.route) {
            let leg_length = if is_board { Grid::CELL } else { leg.length() };
            if remaining < leg_length {
                return if is_board {
                    at
                } else {
                    at.toward(leg.to, remaining)
                };
            }
            at = leg.to;
            remaining -= leg_length;
        }
        at
    }

    /// Where two turns' brisk march would take it.
    pub fn two_turns_on(&self) -> Point {
        self.along_route(2 * self.brisk_stride())
    }

    /// Places all round it that it could go straight to, about `radius` away.
    pub fn places_around(&self, radius: Length) -> impl Iterator<Item = Point> {
        let grid = self.situation.grid;
        let from = self.at();
        let forward = self.piece.pose.facing.or_along(self.front() - from);
        let angles = if grid.is_board() {
            ANGLES_ON_BOARD
        } else {
            ANGLES_ON_TABLE
        };
        angles
            .iter()
            .map(move |&angle| grid.snap(from + forward.turned(angle).step(radius)))
            .filter(move |&to| to != from && self.can_reach(to))
    }

    /// Whether nothing bars its way straight to there.
    pub fn can_reach(&self, to: Point) -> bool {
        self.situation.terrain.can_reach(self.piece, to)
    }

    /// Whether it would be clear of its friends there, facing the nearest foe.
    pub fn has_room(&self, at: Point, formation: Formation) -> bool {
        let block = self
            .situation
            .block_at(self.friend, at, formation, self.nearest_foe_at());
        self.situation.has_room(self.friend, &block)
    }

    /// Whether it would have cover there from the nearest foe.
    pub fn is_covered(&self, at: Point) -> bool {
        let enemy = self
            .nearest_foe_at()
            .unwrap_or_else(|| self.situation.supposed_enemy(at));
        self.situation.terrain.is_covered(at, enemy)
    }
}
