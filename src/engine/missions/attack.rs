//! One turn of an attack or a pursuit: which way the unit goes, and which enemy it takes on.

use super::cohort::body_of;
use super::colonel::{Colonel, Decision};
use super::engage::{
    IN_THE_WAY, close_with, deployed_in_time, engage, is_target_for_guns, may_charge,
};
use super::survey::{Survey, WHOLE_TURN};
use crate::engine::unit::Unit;
use crate::geometry::{Grid, INCH, Length, Pose};
use crate::model::Reason;
use crate::orders::{Attack, Place, Step, Target};
use crate::scenario::Kind;
use crate::view::{TerrainQueries, can_catch};

/// How wide a berth an attack gives its objective as it works round, and how far round it goes at a
/// time, in degrees.
const BERTH: Length = 14 * INCH;
const STEP_ROUND: i64 = 40;
/// It has come round far enough when it is within this many degrees of the side that it was given.
const NEAR_ENOUGH_ROUND: i64 = 25;

/// The enemies who must be cleared from a place before it is taken.
pub fn defenders_of(colonel: &Colonel, place: &Place) -> Vec<usize> {
    let survey = colonel.survey;
    survey.enemies_at(colonel.number, place, survey.terrain.holding_reach())
}

pub fn attack(colonel: &Colonel, attack: &Attack) -> Decision {
    let Some(post) = colonel.progress.post else {
        return Decision::stand(Reason::TroopsGone);
    };
    if let Some(decision) = support_with_guns(colonel, attack, post) {
        return decision;
    }
    let in_the_way = enemy_in_the_way(colonel, post);
    let defender = colonel.nearest_of(defenders_of(colonel, &attack.target));
    if in_the_way.is_none() {
        if attack.approach.is_some()
            && let Some(decision) = work_round(colonel, &attack.target, post)
        {
            return decision;
        }
        if let Some(partner) = partner_to_wait_for(colonel, attack, post) {
            let reason = Reason::WaitingFor(colonel.id_of(partner));
            return match defender {
                Some(enemy) if colonel.is_in_range(enemy) => colonel.confront(enemy, reason),
                _ => Decision::stand(reason),
            };
        }
    }
    match colonel.nearest_of(in_the_way.into_iter().chain(defender)) {
        Some(enemy) => engage(colonel, enemy, Some(post)),
        None if attack.target.is_troops() => Decision {
            reason: Reason::Searching,
            ..colonel.march_to(post)
        },
        None if colonel.is_at(post) => Decision::stand(Reason::InPlace),
        None => deployed_in_time(colonel, colonel.nearest_enemy(), colonel.march_to(post)),
    }
}

/// Guns that attack with foot stand and fire when they have a good target, and never lead. `None`
/// if the unit is to go on as any other would.
fn support_with_guns(colonel: &Colonel, attack: &Attack, post: Pose) -> Option<Decision> {
    let survey = colonel.survey;
    if colonel.unit.kind() != Kind::Artillery {
        return None;
    }
    let body = body_of(colonel.unit)?;
    let medium_range = colonel.capabilities.medium_range().unwrap_or(0);

    let defender = colonel.nearest_of(defenders_of(colonel, &attack.target));
    let nearest = colonel.nearest_enemy();
    let mut candidates = defender.into_iter().chain(nearest);
    if let Some(enemy) = candidates.find(|&enemy| is_target_for_guns(colonel, enemy)) {
        return Some(colonel.confront(enemy, Reason::Bombarding(colonel.id_of(enemy))));
    }
    let enemy = nearest.filter(|&enemy| colonel.gap(enemy) <= medium_range)?;
    let is_its_foot = |&friend: &usize| {
        let unit = &survey.battle.units[friend];
        unit.kind() == Kind::Infantry && unit.stands() && body_of(unit) == Some(body)
    };
    let gap_of = |unit: usize| survey.grid.gap(survey.block(unit), survey.block(enemy));
    let friends = survey
        .index
        .friends_near(colonel.number, colonel.block().bounds.grown(medium_range));
    let foremost = friends
        .into_iter()
        .filter(is_its_foot)
        .min_by_key(|&friend| gap_of(friend))?;
    let is_leading = colonel.gap(enemy) < gap_of(foremost) + survey.stride(colonel.number, None);
    (is_leading && !colonel.is_at(post))
        .then(|| Decision::stand(Reason::WaitingFor(colonel.id_of(foremost))))
}

/// The nearest enemy, if the unit could not go on to its post without fighting it.
fn enemy_in_the_way(colonel: &Colonel, post: Pose) -> Option<usize> {
    let enemy = colonel.nearest_enemy()?;
    let at = colonel.pose().at;
    let way = Pose {
        at,
        facing: colonel.pose().facing.or_along(post.at - at),
    };
    let (_, stride) = colonel.capabilities.brisk;
    let near = colonel
        .capabilities
        .charge
        .unwrap_or(2 * stride)
        .min(at.distance(post.at));
    let is_ahead = colonel
        .survey
        .block(enemy)
        .nearest_in_arc(way, IN_THE_WAY)
        .is_some();
    (is_ahead && colonel.gap(enemy) <= near).then_some(enemy)
}

/// `None` once the unit is on the side from which it is to attack, or can get no farther round.
fn work_round(colonel: &Colonel, target: &Place, post: Pose) -> Option<Decision> {
    let survey = colonel.survey;
    let at = colonel.pose().at;
    let side = post.facing.reversed();
    let present_side = side.or_along(at - post.at);
    let turn = present_side.turn_to(side);
    // One that has fought its way in does not go out to come in again.
    let is_upon_place = 3 * survey.distance(at, post.at) <= 2 * BERTH
        || (!target.is_troops()
            && survey
                .evaluator(colonel.number)
                .is_at(colonel.block(), target, Some(0)));
    if turn.abs() <= NEAR_ENOUGH_ROUND || is_upon_place {
        return None;
    }
    // From far off, it makes straight for the edge of its berth.
    let step = if at.distance(post.at) > 2 * BERTH {
        2 * STEP_ROUND
    } else {
        STEP_ROUND
    };
    let next_side = present_side.turned(turn.clamp(-step, step));
    let room = survey
        .grid
        .bounds()
        .grown(-colonel.block().width.min(Grid::CELL) / 2);
    let waypoint = room.clamp(post.at + next_side.step(BERTH));
    let gain = present_side.angle_to(side) - side.or_along(waypoint - post.at).angle_to(side);
    if gain < NEAR_ENOUGH_ROUND / 2
        || !survey
            .terrain
            .can_reach(&colonel.unit.piece, survey.grid.snap(waypoint))
    {
        return None;
    }
    let waypoint = Pose {
        at: waypoint,
        facing: colonel.pose().facing.or_along(waypoint - at),
    };
    Some(Decision::new(
        vec![colonel.go_to(waypoint, colonel.brisk_pace())],
        Reason::WorkingRound,
    ))
}

/// The friend that it is to attack with, if that is more than a move behind it.
fn partner_to_wait_for(colonel: &Colonel, attack: &Attack, post: Pose) -> Option<usize> {
    let survey = colonel.survey;
    let partner = survey
        .index
        .troops_at(survey.battle, colonel.number, attack.with.as_ref()?)?;
    let target = survey
        .locate(colonel.number, &attack.target)
        .unwrap_or(post.at);
    let time_to_target = |unit: usize| {
        let distance = survey.grid.gap_to(survey.block(unit), target);
        let capabilities = survey.rules.capabilities(survey.piece(unit));
        let to_go = (distance
            - capabilities
                .charge
                .or(capabilities.medium_range())
                .unwrap_or(0))
        .max(0);
        to_go * WHOLE_TURN / survey.stride(unit, None)
    };
    let is_behind = time_to_target(partner) > time_to_target(colonel.number) + WHOLE_TURN;
    (is_behind && !survey.battle.units[partner].is_pinned()).then_some(partner)
}

/// The enemy to pursue: the one that was named, or else the nearest that is running, or the nearest
/// of all. Only those within two charges count.
pub fn quarry(colonel: &Colonel, target: Target) -> Option<usize> {
    let Survey { battle, index, .. } = *colonel.survey;
    let is_near =
        |enemy: &usize| colonel.gap(*enemy) <= 2 * colonel.capabilities.charge.unwrap_or(0);
    if let Target::Unit(_) = target {
        return index.target(battle, colonel.number, target, |_| true);
    }
    let running = index.target(battle, colonel.number, target, |enemy| {
        enemy.piece.is_in_panic()
    });
    running.filter(is_near).or_else(|| {
        index
            .target(battle, colonel.number, target, Unit::stands)
            .filter(is_near)
    })
}

pub fn pursue(colonel: &Colonel, target: Target) -> Decision {
    let Some(enemy) = quarry(colonel, target) else {
        return Decision::stand(Reason::TroopsGone);
    };
    let piece = colonel.survey.piece(enemy);
    if piece.stands() {
        return engage(colonel, enemy, None);
    }
    if can_catch(colonel.unit.kind(), piece) && may_charge(colonel, enemy) {
        let reason = Reason::Charging {
            enemy: piece.id(),
            odds: 100,
        };
        return Decision::new(vec![Step::Charge(Target::Unit(piece.id()))], reason);
    }
    close_with(colonel, enemy, None, colonel.gap(enemy))
}
