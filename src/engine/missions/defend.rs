//! One turn of the missions that send a unit to a post and keep it there.

use super::attack::defenders_of;
use super::cohort::{next_mission, steps_after_mission};
use super::colonel::{Colonel, Decision, is_bound_for_post};
use super::crossings::waiting_place;
use super::engage::engage;
use crate::geometry::{Facing, Grid, INCH, Length, Pose};
use crate::id::UnitId;
use crate::model::Reason;
use crate::orders::{BodyShape, March, Mission, Place, Step, Task};
use crate::scenario::{Formation, Kind};
use crate::view::TerrainQueries;

/// A defender may shift this far from its post to turn in cover, and still be at it.
const LEEWAY: Length = 4 * INCH;

pub fn march(colonel: &Colonel, mission: &Mission, march: &March) -> Decision {
    let Some(post) = colonel.progress.post else {
        return Decision::stand(Reason::TroopsGone);
    };
    let mut decision = if has_taken_post(colonel, post) {
        Decision::stand(Reason::InPlace)
    } else {
        colonel.march_to(post)
    };
    if let Some(Step::Go(order)) = decision.steps.first_mut() {
        order.by_road = march.order.by_road;
        order.keeps_facing = march.order.keeps_facing;
    }
    let goes_on = steps_after_mission(colonel.unit)
        .first()
        .is_some_and(|step| step.is_move() || matches!(step, Step::Form(_)));
    if colonel.unit.kind() == Kind::Artillery
        && !goes_on
        && is_bound_for_post(decision.reason)
        && mission.arrangement.shape != Some(BodyShape::Column)
    {
        decision.steps.push(Step::Deploy);
    }
    decision
}

/// It dresses exactly on its post, or it would crowd its neighbour. Guns do not limber up for that.
fn has_taken_post(colonel: &Colonel, post: Pose) -> bool {
    let is_in_action = colonel.unit.piece.formation == Formation::Unlimbered;
    (colonel.pose() == post || (is_in_action && colonel.is_at(post)))
        && colonel.progress.resume.is_none()
        && waiting_place(colonel.survey, colonel.number, post).is_none()
}

pub fn defend(colonel: &Colonel, place: &Place) -> Decision {
    let survey = colonel.survey;
    let Some(post) = colonel.progress.post else {
        return Decision::stand(Reason::TroopsGone);
    };
    let leeway = if colonel.progress.is_there && !survey.grid.is_board() {
        LEEWAY
    } else {
        0
    };
    let is_at_post = colonel.is_at(post) || survey.distance(colonel.pose().at, post.at) <= leeway;
    // One that is at its post leaves it only for an enemy who is in the place itself.
    let intruders = if is_at_post {
        survey.enemies_at(colonel.number, place, 0)
    } else {
        defenders_of(colonel, place)
    };
    if let Some(enemy) = colonel.nearest_of(intruders)
        && is_to_retake(colonel, enemy, post)
    {
        return engage(colonel, enemy, Some(post));
    }
    if is_at_post {
        return stand_guard(colonel, post.facing);
    }
    let mut decision = colonel.march_to(post);
    if colonel.is_undeployed() || colonel.unit.kind() == Kind::Artillery {
        decision.steps.push(Step::Deploy);
    }
    decision
}

/// Whether an enemy at the place is this unit's business: it is as near to the post as the unit is,
/// or a move from there.
fn is_to_retake(colonel: &Colonel, enemy: usize, post: Pose) -> bool {
    let survey = colonel.survey;
    let enemy_gap = survey.grid.gap_to(survey.block(enemy), post.at);
    let reach = colonel.capabilities.charge.unwrap_or(0);
    enemy_gap <= reach.max(survey.terrain.holding_reach())
}

/// Stands where it is, and meets the enemy who matters most. With none, it faces `front`.
pub fn stand_guard(colonel: &Colonel, front: Facing) -> Decision {
    match enemy_to_meet(colonel) {
        Some(enemy) => colonel.confront(enemy, Reason::Facing(colonel.id_of(enemy))),
        None => Decision::new(
            colonel.ready_toward(colonel.pose().at + front.step(Grid::CELL)),
            Reason::InPlace,
        ),
    }
}

/// One who could charge it comes first. Otherwise it keeps its front while it has a target there.
fn enemy_to_meet(colonel: &Colonel) -> Option<usize> {
    let survey = colonel.survey;
    let nearest = colonel.nearest_enemy()?;
    let charge = survey.rules.capabilities(survey.piece(nearest)).charge;
    if charge.is_some_and(|reach| colonel.gap(nearest) <= reach) {
        return Some(nearest);
    }
    let is_in_front = |enemy: usize| colonel.is_facing(survey.block(enemy).centre());
    if !is_in_front(nearest) && colonel.is_in_range(nearest) {
        let stands_in_front = |enemy: usize| survey.piece(enemy).stands() && is_in_front(enemy);
        if let Some((_, enemy)) =
            survey
                .index
                .nearest_enemy_to(colonel.number, colonel.block(), stands_in_front)
            && colonel.harm_to(enemy) > 0
        {
            return Some(enemy);
        }
    }
    (colonel.harm_to(nearest) > 0).then_some(nearest)
}

pub fn take_cover(colonel: &Colonel) -> Decision {
    match colonel.progress.post {
        Some(post) if colonel.is_at(post) => Decision::stand(Reason::InPlace),
        Some(post) => Decision::new(
            vec![colonel.go_to(post, colonel.brisk_pace())],
            Reason::Marching,
        ),
        None if colonel.capabilities.can_lie_down => {
            Decision::new(vec![Step::LieDown], Reason::NoCover)
        }
        None => Decision::stand(Reason::NoCover),
    }
}

/// Stays in the line until its relief is at hand, and then retires through it.
pub fn hand_over(colonel: &Colonel, relief: UnitId) -> Decision {
    let survey = colonel.survey;
    let (Some(post), Some(number)) = (colonel.progress.post, survey.battle.find(relief)) else {
        return Decision::stand(Reason::TroopsGone);
    };
    let is_coming = next_mission(&survey.battle.units[number])
        .is_some_and(|mission| matches!(mission.task, Task::Relieve(_)));
    if !is_coming || colonel.gap(number) > survey.grid.length_or_one_cell(LEEWAY) {
        return Decision {
            reason: Reason::WaitingFor(relief),
            ..stand_guard(colonel, colonel.pose().facing)
        };
    }
    Decision::new(vec![colonel.go_to(post, colonel.pace)], Reason::Marching)
}
