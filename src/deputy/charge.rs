//! Whether foot or horse should charge, and whom. A unit that finds no good charge manoeuvres.

use super::decision::{Decision, Motive, PlannedAction};
use super::odds::{EVEN_ODDS, charge_odds};
use super::unit_context::UnitContext;
use crate::geometry::{INCH, Length};
use crate::view::{Stance, can_catch, charge_reach};

/// The least odds at which a unit charges.
const GOOD_ODDS: i64 = 62;
/// The same, when the foe must be cleared from an objective and time is short.
const DESPERATE_ODDS: i64 = 45;
/// What such a charge is worth, besides its odds.
const DESPERATE_BONUS: i64 = 200;
/// What each chance in a hundred above even is worth.
const WORTH_PER_CHANCE: i64 = 10;
/// Among good charges the nearer are better: each such length of range takes one from the worth.
const RANGE_PER_WORTH: Length = 20;
/// No more than this many friends charge one foe.
const MAX_CHARGERS: i64 = 2;

/// An assignment with more pull than this is short of time.
const DESPERATE_PULL: i64 = 300;
/// A foe is at an objective within this many times the distance at which troops hold it.
const AT_OBJECTIVE_WITHIN: i64 = 2;
/// A unit that has reached an assignment with more pull than this is at a post, and keeps to it.
const POST_PULL: i64 = 100;
/// It charges no foe that is further from the post than this many times its leash.
const POST_LEASHES: i64 = 3;

struct GoodCharge {
    foe: usize,
    odds: i64,
    worth: i64,
}

pub fn best_charge(unit: &UnitContext) -> Option<Decision> {
    let best = unit
        .nearby_foes
        .iter()
        .filter(|nearby| is_possible(unit, nearby.foe))
        .filter_map(|nearby| reconcile_with_earlier(unit, nearby.foe))
        .max_by_key(|charge| (charge.worth, charge.foe))?;
    let foe_at = unit.situation.foes[best.foe].at();
    Some(Decision {
        action: PlannedAction::Charge,
        to: foe_at.toward(unit.at(), unit.situation.grid.length_or_one_cell(INCH)),
        stance: present_stance(unit),
        target: Some(best.foe),
        danger: Some(best.foe),
        motive: Motive::Odds(best.odds),
    })
}

fn present_stance(unit: &UnitContext) -> Stance {
    Stance {
        formation: unit.piece.formation,
        prone: unit.piece.prone,
        is_covered: false,
    }
}

fn is_possible(unit: &UnitContext, foe: usize) -> bool {
    let situation = unit.situation;
    let enemy = &situation.foes[foe];
    let reach = charge_reach(unit.piece, unit.capabilities, &enemy.block);
    enemy.is_seen
        && can_catch(unit.piece.kind(), enemy.piece)
        && reach.is_some_and(|reach| situation.range(unit.at(), foe) <= reach)
        && enemy.chargers < MAX_CHARGERS
        && situation
            .judgement()
            .is_charge_open(&situation.grid, unit.piece, &enemy.block)
}

/// `None` if the charge is not worth making.
fn reconcile_with_earlier(unit: &UnitContext, foe: usize) -> Option<GoodCharge> {
    let situation = unit.situation;
    let assignment = unit.assignment;
    let foe_from_assignment = situation.foes[foe].at().distance(assignment.at);

    let is_at_post = !unit.is_marching() && assignment.pull > POST_PULL;
    if is_at_post && foe_from_assignment > POST_LEASHES * assignment.leash {
        return None;
    }
    let is_desperate = assignment.pull > DESPERATE_PULL
        && foe_from_assignment <= AT_OBJECTIVE_WITHIN * situation.terrain.holding_reach();
    let least_odds = if is_desperate {
        DESPERATE_ODDS
    } else {
        GOOD_ODDS
    };
    let odds = charge_odds(situation, unit.friend, foe);
    if odds < least_odds {
        return None;
    }

    let mut gain = (odds - EVEN_ODDS) * WORTH_PER_CHANCE;
    if is_desperate {
        gain += DESPERATE_BONUS;
    } else {
        // Troops who are winning a firefight stay in it.
        let firefight = unit.exchange(unit.at(), present_stance(unit));
        gain -= firefight.dealt - firefight.taken;
    }
    if gain <= 0 {
        return None;
    }
    let worth = gain - situation.range(unit.at(), foe) / RANGE_PER_WORTH;
    Some(GoodCharge { foe, odds, worth })
}
