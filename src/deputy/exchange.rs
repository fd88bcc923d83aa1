//! What a unit would deal and take by spending a turn in some place. Places are compared by this.

use arrayvec::ArrayVec;

use super::odds::{EVEN_ODDS, charge_odds};
use super::situation::{Foe, Situation, stride};
use crate::geometry::{INCH, Length, Point};
use crate::model::Aspect;
use crate::scenario::Kind;
use crate::view::{Capabilities, Stance};

/// A unit considers only this many of the nearest enemies.
const MAX_NEARBY_FOES: usize = 6;
/// An enemy's attention is shared with at most this many other friends.
const MAX_SHARERS: usize = 3;
/// How many degrees beyond its arc of fire an enemy is still as good as facing a place.
const ARC_MARGIN: i64 = 15;

/// Horse value a charge that will be on offer next turn by how far its odds are above these.
const TEMPTING_ODDS: i64 = 60;
/// What each percentage point above those odds is worth.
const WORTH_PER_POINT_AGAINST_GUNS: i64 = 9;
const WORTH_PER_POINT_AGAINST_TROOPS: i64 = 5;
/// What each point above even costs, when it is an enemy who could charge.
const COST_PER_POINT_IF_FACED: i64 = 6;
const COST_PER_POINT_IF_NOT_FACED: i64 = 3;

// Percentages that adjust the worth of a shot.
const GUNS_BONUS: i64 = 40;
const BONUS_PER_OTHER_FIRER: i64 = 12;
/// For a target that has lost everyone, and in proportion for one that has lost fewer.
const FULL_LOSSES_BONUS: i64 = 50;
const UNSEEN_PENALTY: i64 = 50;
const MAX_OTHER_FIRERS: i64 = 3;

/// The worth of a turn in some place.
#[derive(Clone, Copy, Default)]
pub struct Exchange {
    /// The best that the unit could do to any one foe.
    pub dealt: i64,
    /// What all the foes together may be expected to do to it.
    pub taken: i64,
    /// The foe to fire at.
    pub target: Option<usize>,
}

/// An enemy that matters to one unit.
pub struct NearbyFoe {
    pub foe: usize,
    /// The squares of its distances from where the nearest other friends will be, least first.
    other_friends: ArrayVec<Length, MAX_SHARERS>,
}

impl NearbyFoe {
    fn new(situation: &Situation, friend: usize, foe: usize) -> Self {
        let foe_at = situation.foes[foe].at();
        let mut other_friends = ArrayVec::new();
        for other in situation.other_troops(friend) {
            let distance_squared = other.destination.distance_squared(foe_at);
            if !other_friends.is_full() {
                other_friends.push(distance_squared);
            } else if let Some(farthest) = other_friends.last_mut() {
                *farthest = distance_squared.min(*farthest);
            }
            other_friends.sort_unstable();
        }
        Self { foe, other_friends }
    }

    /// How many other friends will be about as near to it as a unit at that squared distance:
    /// no more than half as much again, in squares.
    fn friends_as_near_as(&self, distance_squared: Length) -> i64 {
        let others = self.other_friends.iter();
        others
            .filter(|&&other| other / 3 <= distance_squared / 2)
            .count() as i64
    }
}

/// The enemies that matter to a friend, the nearest first.
pub fn nearby_foes(situation: &Situation, friend: usize) -> Vec<NearbyFoe> {
    let at = situation.friends[friend].at();
    let mut foes: Vec<usize> = (0..situation.foes.len()).collect();
    foes.sort_by_cached_key(|&foe| situation.foes[foe].at().distance_squared(at));
    foes.into_iter()
        .take(MAX_NEARBY_FOES)
        .map(|foe| NearbyFoe::new(situation, friend, foe))
        .collect()
}

/// What a turn at `at` would give and cost. `stance` need say nothing of cover.
pub fn estimate(
    situation: &Situation,
    friend: usize,
    nearby_foes: &[NearbyFoe],
    at: Point,
    stance: Stance,
) -> Exchange {
    let mut exchange = Exchange::default();
    for nearby in nearby_foes {
        let duel = Duel {
            situation,
            friend,
            at,
            foe: nearby.foe,
            enemy: &situation.foes[nearby.foe],
            range: situation.range(at, nearby.foe),
        };
        // For horse, a charge that will be on offer next turn is as good as a shot.
        if let Some(worth) = duel.charge_on_offer() {
            exchange.dealt = exchange.dealt.max(worth);
        }

        let is_in_range = duel.can_either_fire();
        let may_be_charged = duel.is_within_enemy_charge();
        if !is_in_range && !may_be_charged {
            continue;
        }
        let is_covered = situation.terrain.is_covered(at, duel.enemy.at());
        let stance = Stance {
            is_covered,
            ..stance
        };
        let mut taken = 0;
        if is_in_range && situation.terrain.can_see(at, duel.enemy.at()) {
            if let Some(worth) = duel.fire_dealt()
                && worth > exchange.dealt
            {
                exchange.dealt = worth;
                exchange.target = Some(nearby.foe);
            }
            taken = duel.fire_taken(stance);
        }
        if may_be_charged && situation.terrain.can_reach(duel.enemy.piece, at) {
            taken = taken.max(duel.charge_taken(stance));
        }
        // It shares an enemy's attention with every friend who is about as near.
        let sharers = nearby.friends_as_near_as(at.distance_squared(duel.enemy.at()));
        exchange.taken += taken / (1 + sharers);
    }
    exchange
}

/// One friend, as if it stood at `at`, against one foe.
struct Duel<'a> {
    situation: &'a Situation<'a>,
    friend: usize,
    at: Point,
    foe: usize,
    enemy: &'a Foe<'a>,
    range: Length,
}

impl Duel<'_> {
    /// The worth of a charge that the friend could make from here, if it is cavalry.
    fn charge_on_offer(&self) -> Option<i64> {
        let friend = &self.situation.friends[self.friend];
        let is_on_offer = friend.piece.kind() == Kind::Cavalry
            && self.enemy.piece.stands()
            && can_charge(&friend.capabilities, self.range)
            && self
                .situation
                .terrain
                .can_reach(friend.piece, self.enemy.at());
        if !is_on_offer {
            return None;
        }
        let per_chance = if self.enemy.piece.kind() == Kind::Artillery {
            WORTH_PER_POINT_AGAINST_GUNS
        } else {
            WORTH_PER_POINT_AGAINST_TROOPS
        };
        let odds = charge_odds(self.situation, self.friend, self.foe);
        Some((odds - TEMPTING_ODDS) * per_chance)
    }

    /// The enemy will not stand still either, so its fire is reckoned from half a move nearer.
    fn enemy_firing_range(&self) -> Length {
        let advance = self
            .enemy
            .capabilities
            .steady
            .map_or(0, |speed| stride(speed) / 2);
        (self.range - advance).max(INCH)
    }

    fn can_either_fire(&self) -> bool {
        let own = &self.situation.friends[self.friend].capabilities;
        (!self.enemy.is_pinned && can_fire(own, self.range))
            || (self.enemy.is_free()
                && can_fire(&self.enemy.capabilities, self.enemy_firing_range()))
    }

    fn is_within_enemy_charge(&self) -> bool {
        self.enemy.is_free() && can_charge(&self.enemy.capabilities, self.range)
    }

    fn is_faced_by_enemy(&self) -> bool {
        let pose = self.enemy.piece.pose;
        self.enemy
            .capabilities
            .arc
            .is_none_or(|arc| pose.covers(arc + ARC_MARGIN, self.at))
    }

    /// `None` if the foe is not one to fire at.
    fn fire_dealt(&self) -> Option<i64> {
        if self.enemy.is_pinned || self.enemy.piece.is_abandoned() {
            return None;
        }
        let firer = self.situation.friends[self.friend].piece;
        let stance = self.situation.judgement().stance(self.enemy.piece, self.at);
        let harm = self
            .situation
            .estimates
            .harm(firer, self.enemy.piece, self.range, stance);
        Some(harm * target_percentage(self.enemy) / 100)
    }

    fn fire_taken(&self, stance: Stance) -> i64 {
        if !self.enemy.is_free() {
            return 0;
        }
        let target = self.situation.friends[self.friend].piece;
        let range = self.enemy_firing_range();
        let harm = self
            .situation
            .estimates
            .harm(self.enemy.piece, target, range, stance);
        if self.is_faced_by_enemy() {
            harm
        } else {
            harm / 2
        }
    }

    fn charge_taken(&self, stance: Stance) -> i64 {
        let defender = self.situation.friends[self.friend].piece;
        let odds = self.situation.estimates.charge_chance(
            self.enemy.piece,
            defender,
            Aspect::Front,
            stance,
        );
        let per_chance = if self.is_faced_by_enemy() {
            COST_PER_POINT_IF_FACED
        } else {
            COST_PER_POINT_IF_NOT_FACED
        };
        (odds - EVEN_ODDS) * per_chance
    }
}

fn can_fire(capabilities: &Capabilities, range: Length) -> bool {
    capabilities
        .longest_range()
        .is_some_and(|longest| range <= longest)
}

fn can_charge(capabilities: &Capabilities, range: Length) -> bool {
    capabilities.charge.is_some_and(|reach| range <= reach)
}

/// How much harm to this foe counts for. Fire tells most on guns, on the shaken, and where others
/// are firing too.
fn target_percentage(foe: &Foe) -> i64 {
    let mut percentage = 100;
    if foe.piece.kind() == Kind::Artillery {
        percentage += GUNS_BONUS;
    }
    percentage += BONUS_PER_OTHER_FIRER * foe.firers.min(MAX_OTHER_FIRERS);
    let full_strength = i64::from(foe.piece.spec.figures.max(1));
    percentage += FULL_LOSSES_BONUS * i64::from(foe.piece.lost) / full_strength;
    if !foe.is_seen {
        percentage -= UNSEEN_PENALTY;
    }
    percentage
}
