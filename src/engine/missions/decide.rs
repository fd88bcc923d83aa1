//! Hands one unit's mission to the file that knows it, and makes the result into a `Choice`.

use super::claims::Claims;
use super::cohort::{drill_at_post, next_mission, steps_before_mission};
use super::colonel::{Colonel, Decision, is_bound_for_post};
use super::conform::Conformer;
use super::guide::guide_of;
use super::{attack, bombard, defend, withdraw};
use crate::engine::unit::Unit;
use crate::model::{Choice, Reason};
use crate::orders::{Fire, Mission, Order, Step, Task};

/// The mission that the unit is to work at this turn. A march takes in any plain steps that come
/// before it, and other missions any drill.
pub fn mission_in_hand(unit: &Unit) -> Option<&Mission> {
    let mission = next_mission(unit)?;
    let is_march = matches!(mission.task, Task::March(_));
    let is_taken_in = |step: &Step| step.is_drill() || (is_march && matches!(step, Step::Go(_)));
    steps_before_mission(unit)
        .iter()
        .all(is_taken_in)
        .then_some(mission)
}

/// `None` if the unit has only to follow its plain steps.
pub fn decide(colonel: &Colonel, claims: &mut Claims) -> Option<Choice> {
    if let Some(decision) = withdraw::keep_limits(colonel) {
        return Some(choice(colonel, &[], decision));
    }
    let mission = mission_in_hand(colonel.unit)?;
    let mut decision = carry_out(colonel, mission, claims);
    if mission.task.is_endless() && is_bound_for_post(decision.reason) {
        decision
            .steps
            .extend_from_slice(drill_at_post(colonel.unit));
    }
    Some(choice(
        colonel,
        steps_before_mission(colonel.unit),
        decision,
    ))
}

fn carry_out(colonel: &Colonel, mission: &Mission, claims: &mut Claims) -> Decision {
    let conformer = guide_of(colonel, &mission.task).map(|friend| Conformer::new(colonel, friend));
    match (&mission.task, conformer) {
        (Task::March(march), _) => defend::march(colonel, mission, march),
        (Task::Attack(attack), _) if colonel.progress.is_there && !attack.target.is_troops() => {
            defend::defend(colonel, &attack.target)
        }
        (Task::Attack(attack), _) => attack::attack(colonel, attack),
        (Task::Defend(place), _) => defend::defend(colonel, place),
        (Task::Bombard(place), _) => bombard::bombard(colonel, place),
        (Task::Fire(fire), _) => bombard::stand_and_fire(colonel, *fire),
        (Task::Scout(place), _) => withdraw::scout(colonel, place),
        (Task::TakeCover, _) => defend::take_cover(colonel),
        (Task::FallBack(kind), _) => withdraw::fall_back(colonel, *kind),
        (Task::HandOver(relief), _) => defend::hand_over(colonel, *relief),
        (Task::Pursue(target), _) => attack::pursue(colonel, *target),
        (Task::Support(_), Some(conformer)) => conformer.support(claims),
        (Task::FormOn(_, hand), Some(conformer)) => conformer.form_on(*hand, claims),
        (Task::Screen(_), Some(conformer)) => conformer.screen(claims),
        (Task::CoverFlank(hand), Some(conformer)) => conformer.cover_flank(*hand, claims),
        (Task::Relieve(_), Some(conformer)) => conformer.relieve(claims),
        (Task::Ride, Some(conformer)) => conformer.ride(),
        // The place of a friend who has broken still needs filling.
        (Task::Relieve(_), None) if let Some(post) = colonel.progress.post => {
            colonel.march_to(post)
        }
        (
            Task::Support(_)
            | Task::FormOn(..)
            | Task::Screen(_)
            | Task::CoverFlank(_)
            | Task::Relieve(_)
            | Task::Ride,
            None,
        ) => Decision::stand(Reason::TroopsGone),
    }
}

fn choice(colonel: &Colonel, own_steps: &[Step], decision: Decision) -> Choice {
    let mut steps = own_steps.to_vec();
    steps.extend(decision.steps);
    Choice {
        order: Order::of(steps, fire(colonel, decision.fire)),
        own_steps: own_steps.len(),
        most: decision.most,
        reason: decision.reason,
    }
}

/// The commander's word on fire outweighs the mission's, unless the mission is to fire.
fn fire(colonel: &Colonel, chosen: Option<Fire>) -> Option<Fire> {
    let ordered = colonel.unit.command.ordered_fire();
    let is_fire_mission =
        mission_in_hand(colonel.unit).is_some_and(|mission| mission.task.is_fire());
    match (ordered, chosen) {
        (Some(Fire::With(ammunition, None)), Some(Fire::At(target))) => {
            Some(Fire::With(ammunition, Some(target)))
        }
        (_, Some(_)) if is_fire_mission => chosen,
        (None | Some(Fire::AtWill), Some(_)) => chosen,
        _ => ordered,
    }
}
