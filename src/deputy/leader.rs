//! What a leader does: go to the troops that most need steadying, and have no other leader.

use super::decision::{Decision, Motive, PlannedAction};
use super::situation::Friend;
use super::unit_context::{UnitContext, upright};

// The need for a leader is weighed against distances, so these are on the scale of a `Length`.
const NEED_IN_MELEE: i64 = 1200;
const NEED_PER_LOSS: i64 = 150;
/// The distance to the nearest enemy is divided by this, and taken from the need.
const SAFETY_DIVISOR: i64 = 2;
/// What the leader cannot ride this turn is multiplied by this, and taken from the need.
const OUT_OF_REACH_PENALTY: i64 = 2;

pub fn decide(leader: &UnitContext) -> Decision {
    let neediest = leader
        .situation
        .friends
        .iter()
        .enumerate()
        .filter(|(_, troops)| troops.is_foot_or_horse())
        .max_by_key(|(_, troops)| (!has_another_leader(leader, troops), need(leader, troops)));
    let stay = Decision {
        action: PlannedAction::Stand,
        to: leader.at(),
        stance: upright(leader.piece.formation),
        target: None,
        danger: None,
        motive: Motive::Morale,
    };
    match neediest {
        Some((friend, troops)) => Decision {
            action: PlannedAction::Join(friend),
            to: troops.destination,
            ..stay
        },
        None => stay,
    }
}

fn has_another_leader(leader: &UnitContext, troops: &Friend) -> bool {
    let mut others = leader.situation.other_friends(leader.friend);
    others.any(|other| other.is_leader() && other.destination == troops.destination)
}

fn need(leader: &UnitContext, troops: &Friend) -> i64 {
    let mut need = NEED_PER_LOSS * i64::from(troops.piece.lost);
    if troops.is_pinned {
        need += NEED_IN_MELEE;
    }
    let foes = leader.situation.foes.iter();
    if let Some(nearest) = foes.map(|foe| foe.at().distance(troops.destination)).min() {
        need -= nearest / SAFETY_DIVISOR;
    }
    let out_of_reach = (troops.destination.distance(leader.at()) - leader.brisk_stride()).max(0);
    need - OUT_OF_REACH_PENALTY * out_of_reach
}
