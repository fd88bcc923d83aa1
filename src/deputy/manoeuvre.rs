//! What foot or horse do when they do not charge: stand, rally, or move to the best of a few
//! places.

use super::decision::{BestDecision, Decision, INERTIA, Motive, PlannedAction};
use super::exchange::Exchange;
use super::formation;
use super::situation::stride;
use super::unit_context::{UnitContext, upright};
use crate::geometry::{INCH, Length, Point};
use crate::scenario::{Formation, Kind};
use crate::view::{Speed, Stance};

/// What each friend at hand is worth, up to `MAX_SUPPORTERS` of them.
const SUPPORTER_WORTH: i64 = 8;
const MAX_SUPPORTERS: i64 = 2;
/// What cover is worth, besides the harm that it saves this turn.
const COVER_WORTH: i64 = 16;
const RALLY_WORTH: i64 = 200;
const RALLY_WORTH_PER_LOSS: i64 = 40;

/// A unit that has less than this percentage of its figures left is nearly spent.
const SPENT_PERCENTAGE: u64 = 40;
/// A unit that is nearly spent, or cannot shoot back, counts what it takes this many times over.
const TIMID_CAUTION: i64 = 2;
/// A unit loses some fire by moving, but will have it all next turn. These percentages count.
const DEALT_IF_FIRING_ON_THE_MOVE: i64 = 75;
const DEALT_IF_NOT_FIRING: i64 = 50;
/// Each further turn on the way costs what a turn here would, divided by this.
const ON_THE_WAY_DIVISOR: i64 = 3;
/// Straying from its assignment costs this many times what marching toward it gains.
const STRAYING_PENALTY: i64 = 2;
/// A move is said to be for its assignment if it gains more than the pull divided by this.
const NOTABLE_PROGRESS_DIVISOR: i64 = 4;

/// On a measured table a move stops this much short, to leave time to face about at its end.
const TURNING_ALLOWANCE: Length = INCH / 5;
// Distances, in turns of marching.
/// A foe nearer than this makes a unit look at places off its route.
const THREAT_TURNS: i64 = 5;
/// How far a unit that cannot shoot back will run.
const REFUGE_TURNS: i64 = 2;
/// How far off some cover may begin, and how far off the place to stand in it may be.
const COVER_EDGE_TURNS: i64 = 2;
const COVER_POST_TURNS: i64 = 3;

/// Of options that are worth the same, the one that is tried first wins.
pub fn decide(unit: &UnitContext) -> Decision {
    let mut search = MoveSearch::from_standing(unit, formation::choose(unit));
    let fastest = fastest_speed(unit, search.formation);
    let steady = unit.capabilities.steady.filter(|&steady| steady != fastest);
    let speeds = || steady.into_iter().chain([fastest]);

    for speed in speeds() {
        search.try_move(speed, unit.along_route(move_length(unit, speed)));
    }
    if search.is_threatened() || search.is_route_blocked() {
        let speeds_tried = if unit.situation.grid.is_board() { 2 } else { 1 };
        for speed in speeds().take(speeds_tried) {
            for to in unit.places_around(move_length(unit, speed)) {
                search.try_move(speed, to);
            }
        }
    }
    for to in places_in_cover(unit) {
        search.try_move(fastest, to);
    }
    if !can_shoot(unit) && search.here.taken > 0 {
        for to in unit.places_around(REFUGE_TURNS * stride(fastest)) {
            search.try_move(fastest, to);
        }
    }
    search.best.decision
}

/// Compares moves with staying where the unit is, and keeps the best.
struct MoveSearch<'a> {
    unit: &'a UnitContext<'a>,
    formation: Formation,
    /// How many times over the unit counts what it takes.
    caution: i64,
    /// A turn where it is, lying down if that is better.
    here: Exchange,
    /// What it would take where it is, on its feet.
    taken_upright: i64,
    best: BestDecision,
}

impl<'a> MoveSearch<'a> {
    /// Starts with the best that the unit can do without moving.
    fn from_standing(unit: &'a UnitContext<'a>, formation: Formation) -> Self {
        let at = unit.at();
        let mut stance = upright(formation);
        let mut here = unit.exchange(at, stance);
        let taken_upright = here.taken;
        if unit.capabilities.can_lie_down {
            let prone = Stance {
                prone: true,
                ..stance
            };
            let lying = unit.exchange(at, prone);
            if lying.taken < taken_upright || (unit.piece.prone && lying.taken == taken_upright) {
                stance = prone;
                here = lying;
            }
        }

        let caution = caution(unit);
        let cost = caution * here.taken;
        let motive = if here.dealt > 0 {
            Motive::Fire
        } else {
            unit.assignment_motive()
        };
        let support = support_worth(unit, at, formation).unwrap_or(0);
        let mut best = BestDecision {
            worth: here.dealt - cost + support + INERTIA,
            decision: unit.decision(PlannedAction::Stand, at, stance, here.target, motive),
        };
        if unit.capabilities.can_rally && unit.piece.lost > 0 {
            let worth = RALLY_WORTH + RALLY_WORTH_PER_LOSS * i64::from(unit.piece.lost) - cost;
            if worth > best.worth {
                let decision = unit.decision(
                    PlannedAction::Rally,
                    at,
                    stance,
                    here.target,
                    Motive::Morale,
                );
                best = BestDecision { worth, decision };
            }
        }
        Self {
            unit,
            formation,
            caution,
            here,
            taken_upright,
            best,
        }
    }

    fn is_threatened(&self) -> bool {
        let unit = self.unit;
        if self.here.taken > 0 || self.here.dealt > 0 {
            return true;
        }
        unit.nearby_foes.first().is_some_and(|nearest| {
            unit.situation.range(unit.at(), nearest.foe) < THREAT_TURNS * unit.brisk_stride()
        })
    }

    fn is_route_blocked(&self) -> bool {
        let unit = self.unit;
        let next = unit.along_route(move_length(unit, unit.capabilities.brisk));
        support_worth(unit, next, self.formation).is_none()
    }

    /// Keeps this move if it is better than the best so far.
    fn try_move(&mut self, speed: Speed, to: Point) {
        let unit = self.unit;
        if to == unit.at() {
            return;
        }
        let Some(support) = support_worth(unit, to, self.formation) else {
            return;
        };
        if unit
            .situation
            .foes
            .iter()
            .any(|foe| foe.piece.stands() && foe.at() == to)
        {
            return;
        }

        let stance = upright(self.formation);
        let there = unit.exchange(to, stance);
        let further_turns = further_turns(unit, speed, to);
        let fires = Some(speed) == unit.capabilities.steady && further_turns == 0;
        let percentage = if fires {
            DEALT_IF_FIRING_ON_THE_MOVE
        } else {
            DEALT_IF_NOT_FIRING
        };
        let progress = progress_worth(unit, to);
        let gains = there.dealt * percentage / 100 + support + cover_gained(unit, to) + progress;
        let cost_per_turn = INERTIA + self.caution * self.taken_upright / ON_THE_WAY_DIVISOR;
        let costs = self.caution * there.taken + further_turns * cost_per_turn;
        let worth = gains - costs;
        if worth <= self.best.worth {
            return;
        }

        let motive = if progress > unit.assignment.pull / NOTABLE_PROGRESS_DIVISOR {
            unit.assignment_motive()
        } else if there.dealt > self.here.dealt {
            Motive::Fire
        } else {
            Motive::Shelter
        };
        let target = if fires { there.target } else { None };
        let decision = unit.decision(PlannedAction::Move(speed), to, stance, target, motive);
        self.best = BestDecision { worth, decision };
    }
}

fn can_shoot(unit: &UnitContext) -> bool {
    !unit.capabilities.bands.is_empty()
}

fn caution(unit: &UnitContext) -> i64 {
    let survivors = u64::from(unit.piece.survivors());
    let is_spent = survivors * 100 < u64::from(unit.piece.spec.figures) * SPENT_PERCENTAGE;
    if is_spent || !can_shoot(unit) {
        TIMID_CAUTION
    } else {
        1
    }
}

fn fastest_speed(unit: &UnitContext, formation: Formation) -> Speed {
    if formation == Formation::Column
        && let Some(speed) = unit.capabilities.in_column
    {
        return speed;
    }
    unit.capabilities.brisk
}

fn move_length(unit: &UnitContext, speed: Speed) -> Length {
    if unit.situation.grid.is_board() {
        stride(speed)
    } else {
        stride(speed) - TURNING_ALLOWANCE
    }
}

/// How many turns after this one it takes to get there. Within an inch counts as there.
fn further_turns(unit: &UnitContext, speed: Speed, to: Point) -> i64 {
    let distance = unit.at().distance(to) - INCH;
    (distance / stride(speed).max(1)).max(0)
}

/// What the friends around a place are worth. `None` if they leave the unit no room there.
fn support_worth(unit: &UnitContext, at: Point, formation: Formation) -> Option<i64> {
    let supporters = unit.situation.supporters(unit.friend, at)?;
    if at != unit.at() && !unit.has_room(at, formation) {
        return None;
    }
    Some(SUPPORTER_WORTH * supporters.min(MAX_SUPPORTERS))
}

/// Only infantry gains by entering cover, but any unit loses by leaving it.
fn cover_gained(unit: &UnitContext, to: Point) -> i64 {
    let mut gained = 0;
    if unit.piece.kind() == Kind::Infantry && unit.is_covered(to) {
        gained += COVER_WORTH;
    }
    if unit.is_covered(unit.at()) {
        gained -= COVER_WORTH;
    }
    gained
}

/// What being at `to` does for the unit's assignment.
fn progress_worth(unit: &UnitContext, to: Point) -> i64 {
    let assignment = unit.assignment;
    let stride = unit.brisk_stride().max(1);
    let gained = if unit.is_marching() {
        let waypoint = unit.along_route(2 * stride);
        unit.at().distance(waypoint) - to.distance(waypoint)
    } else {
        let allowed = assignment.leash.max(unit.at().distance(assignment.at));
        let strayed = (to.distance(assignment.at) - allowed).max(0);
        -STRAYING_PENALTY * strayed
    };
    assignment.pull * gained.min(stride) / stride
}

/// Where infantry could stand in the woods, villages and walls nearby.
fn places_in_cover(unit: &UnitContext) -> Vec<Point> {
    let situation = unit.situation;
    let from = unit.at();
    if unit.piece.kind() != Kind::Infantry || (unit.is_covered(from) && unit.is_marching()) {
        return Vec::new();
    }
    let stride = unit.brisk_stride();
    let mut places = Vec::new();
    for (number, feature) in situation.view.field.terrain.iter().enumerate() {
        let gives_cover = feature.kind.is_close() || feature.kind.is_barrier();
        if gives_cover
            && feature.nearest(from).distance(from) <= COVER_EDGE_TURNS * stride
            && let Some(post) = situation.terrain.post_in(unit.piece, number)
            && (INCH..=COVER_POST_TURNS * stride).contains(&post.at.distance(from))
            && unit.can_reach(post.at)
        {
            places.push(post.at);
        }
    }
    places.sort_by_key(|&place| situation.station(place));
    places
}
