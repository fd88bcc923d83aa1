//! How a competent commander sizes up an enemy. Missions and the deputy both go by this.

use super::estimates::{Capabilities, CombatEstimates, Stance, TerrainQueries};
use crate::geometry::{Block, Grid, Length, Point};
use crate::model::{Aspect, Piece};
use crate::scenario::Kind;

const CERTAINTY: i64 = 100;
/// No help improves odds as bad as these.
const HOPELESS_ODDS: i64 = 10;
/// Friends who have not charged are counted on only at these odds or better.
const ODDS_WORTH_JOINING: i64 = 45;
/// What is added to the odds when a friend is charging or fighting the same foe.
const HELP_GIVEN: i64 = 20;
/// What is added when a friend is only placed to.
const HELP_AT_HAND: i64 = 10;
/// A unit that can wheel this many degrees charges in any direction.
const FREE_WHEEL: i64 = 180;
/// Horse that must wheel too far can only trot up, which divides their reach by this.
const TROT_DIVISOR: Length = 3;

/// The help that a charge can count on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Help {
    None,
    /// A friend is charging or fighting it already.
    Engaged,
}

/// The rules' estimates and the ground, as one side knows them.
#[derive(Clone, Copy)]
pub struct Judgement<'a> {
    pub estimates: &'a dyn CombatEstimates,
    pub terrain: &'a dyn TerrainQueries,
}

impl Judgement<'_> {
    /// How a unit stands to be shot at or charged from that point.
    pub fn stance(self, piece: &Piece, from: Point) -> Stance {
        Stance {
            formation: piece.formation,
            prone: piece.prone,
            is_covered: self.terrain.is_covered(piece.pose.at, from),
        }
    }

    /// What a turn's fire at that range would do to a unit as it stands.
    pub fn harm(self, firer: &Piece, target: &Piece, range: Length) -> i64 {
        self.estimates
            .harm(firer, target, range, self.stance(target, firer.pose.at))
    }

    /// The chance in a hundred that a charge wins. `is_friend_at_hand` says whether another unit is
    /// placed to charge the same enemy.
    pub fn charge_odds(
        self,
        attacker: &Piece,
        defender: &Piece,
        help: Help,
        is_friend_at_hand: impl FnOnce() -> bool,
    ) -> i64 {
        // One who is being fought already has no front to spare.
        let worst_aspect = if help == Help::Engaged {
            Aspect::Flank
        } else {
            Aspect::Front
        };
        let aspect = self.terrain.aspect(attacker, defender).max(worst_aspect);
        let stance = self.stance(defender, attacker.pose.at);
        let odds = self
            .estimates
            .charge_chance(attacker, defender, aspect, stance);
        let bonus = match help {
            Help::Engaged if odds > HOPELESS_ODDS => HELP_GIVEN,
            Help::None if odds >= ODDS_WORTH_JOINING && is_friend_at_hand() => HELP_AT_HAND,
            _ => 0,
        };
        (odds + bonus).min(CERTAINTY)
    }

    /// Whether the ground lets a charge get to an enemy who stands on `block`.
    pub fn is_charge_open(self, grid: &Grid, attacker: &Piece, block: &Block) -> bool {
        let just_inside_enemy = block.nearest(attacker.pose.at).midway(block.pose.at);
        self.terrain
            .can_reach(attacker, grid.snap(just_inside_enemy))
    }
}

/// How far off an enemy on `block` may be for a charge to reach it this turn. `None` if the unit
/// never charges.
pub fn charge_reach(
    attacker: &Piece,
    capabilities: &Capabilities,
    block: &Block,
) -> Option<Length> {
    let reach = capabilities.charge?;
    let wheel = capabilities.wheel;
    if wheel < FREE_WHEEL && block.nearest_in_arc(attacker.pose, wheel).is_none() {
        return Some(reach / TROT_DIVISOR);
    }
    Some(reach)
}

/// R14: only cavalry can do anything to men who are running away.
pub fn can_catch(charger: Kind, enemy: &Piece) -> bool {
    enemy.stands() || enemy.is_unmanned() || (charger == Kind::Cavalry && enemy.is_in_panic())
}
