//! Changes to orders that a unit already has: a new pace, formation, arrangement or limit.

use super::grammar::instruction::Haste;
use super::refusal::Refusal;
use super::syntax::{Arrangement, Extent, Limit, Move, Order, Orders, Pace, Step, Task, Until};
use crate::id::UnitId;
use crate::scenario::Kind;

/// Whether the rules allow a unit an order.
pub type Check<'a> = &'a dyn Fn(&Order) -> Result<(), Refusal>;

fn pace_of(step: &mut Step) -> Option<&mut Option<Pace>> {
    match step {
        Step::Go(order) => Some(&mut order.pace),
        Step::Mission(mission) if !mission.task.is_fire() && mission.task != Task::Ride => {
            Some(&mut mission.pace)
        }
        _ => None,
    }
}

/// Fails if the rules do not allow the unit that pace.
pub fn check_pace(pace: Pace, check: Check) -> Result<(), Refusal> {
    let advance = Step::Go(Move::forward(Extent::OneMove, Some(pace)));
    check(&Order::of(vec![advance], None))
}

/// Gives every move among `steps` its new pace.
pub fn set_pace(steps: &mut [Step], haste: Haste, kind: Kind, check: Check) {
    for pace in steps.iter_mut().filter_map(pace_of) {
        let wanted = match (haste, kind, *pace) {
            (Haste::At(wanted), ..) => wanted,
            (Haste::Faster, Kind::Infantry, None | Some(Pace::March | Pace::Walk)) => {
                Pace::QuickMarch
            }
            (Haste::Faster, Kind::Cavalry, None | Some(Pace::March | Pace::Walk)) => Pace::Trot,
            (Haste::Faster, Kind::Cavalry, Some(Pace::Trot)) => Pace::Gallop,
            (Haste::Faster | Haste::AsBefore, ..) => continue,
        };
        if check_pace(wanted, check).is_ok() {
            *pace = Some(wanted);
        }
    }
}

/// Takes out of `steps` whatever would undo a formation that is ordered now. One that is to be taken
/// up at the end of a move stays.
pub fn make_way_for_formation(steps: &mut Vec<Step>) {
    let drill = steps.iter().take_while(|step| step.is_drill()).count();
    steps
        .extract_if(..drill, |step| matches!(step, Step::Form(_) | Step::Deploy))
        .for_each(drop);
    for pace in steps.iter_mut().filter_map(pace_of) {
        if *pace == Some(Pace::ColumnMarch) {
            *pace = Some(Pace::QuickMarch);
        }
    }
}

/// Gives an arrangement to the last mission among `steps` that has a use for one. Returns false if
/// none has.
pub fn arrange(steps: &mut [Step], arrangement: &Arrangement) -> bool {
    for step in steps.iter_mut().rev() {
        if let Step::Mission(mission) = step
            && matches!(
                mission.task,
                Task::March(_) | Task::Attack(_) | Task::Defend(_)
            )
        {
            mission.arrangement.amend(arrangement);
            return true;
        }
    }
    false
}

pub fn add_limit(limits: &mut Vec<Limit>, limit: Limit) {
    limits.retain(|earlier| !earlier.is_like(&limit));
    limits.push(limit);
}

/// How many of the last of `steps` a new ending would cut short: all since the last ending, but for
/// any drill that they start with.
pub fn open_stage(steps: &[Step]) -> usize {
    let stage = steps
        .rsplit(|step| matches!(step, Step::Until(_)))
        .next()
        .unwrap_or_default();
    stage.iter().skip_while(|step| step.is_drill()).count()
}

/// The orders of a unit that is to be relieved. If its relief has something to wait for among
/// `steps_before`, it goes on with its own order until then.
pub fn with_handover(mut orders: Orders, relief: UnitId, steps_before: &[Step]) -> Orders {
    let handover = Step::from(Task::HandOver(relief));
    let steps = &mut orders.plain.steps;
    if let Some(earlier) = steps.iter().position(|step| *step == handover) {
        steps.truncate(earlier);
        steps.pop_if(|step| matches!(step, Step::Until(_)));
    }
    if let Some(Step::Until(until)) = steps_before.last() {
        let covers = open_stage(steps);
        steps.extend([
            Step::Until(Until {
                covers,
                ..until.clone()
            }),
            handover,
        ]);
        return orders;
    }
    Orders {
        plain: Order::of(vec![handover], orders.plain.fire),
        counters: orders.counters,
        left: orders.plain.body.or(orders.left),
        ..Orders::default()
    }
}
