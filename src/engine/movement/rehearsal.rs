//! Plans a set of moves and finds what would come of them, without making them.

use super::context::MoveContext;
use super::plan::{MoveEnd, MovePlan, MoveRequest};
use super::playout::{Playout, play_out};
use super::steps::{has_something_to_do, plan_move};
use crate::id::SideId;

pub struct Rehearsal {
    /// One for each unit that has something to do.
    pub plans: Vec<MovePlan>,
    pub playout: Playout,
}

impl Rehearsal {
    /// Each plan, with how far its unit got.
    pub fn moves(&self) -> impl Iterator<Item = (&MovePlan, &MoveEnd)> {
        self.plans.iter().zip(&self.playout.ends)
    }
}

/// R4: only a charge that ends in contact is made at the charge. So any that falls short is
/// planned again at a lesser pace, until every charge that is left makes contact.
pub fn rehearse(
    context: MoveContext,
    requests: &[MoveRequest],
    toss_winner: Option<SideId>,
) -> Rehearsal {
    let mut plans: Vec<MovePlan> = requests
        .iter()
        .filter(|request| has_something_to_do(context, request.unit))
        .map(|&request| plan_move(context, request))
        .collect();
    loop {
        let playout = play_out(context, &plans, toss_winner);
        let mut is_settled = true;
        for (plan, end) in plans.iter_mut().zip(&playout.ends) {
            if plan.request.may_charge && is_failed_charge(context, plan, end) {
                *plan = plan_move(
                    context,
                    MoveRequest {
                        may_charge: false,
                        ..plan.request
                    },
                );
                is_settled = false;
            }
        }
        if is_settled {
            return Rehearsal { plans, playout };
        }
    }
}

/// Whether it set off at the charge, and neither met an enemy nor caught one that cannot fight.
fn is_failed_charge(context: MoveContext, plan: &MovePlan, end: &MoveEnd) -> bool {
    if !end.frame.is_at_the_charge() || end.in_contact {
        return false;
    }
    let MoveContext { battle, index, .. } = context;
    let is_caught = |enemy: usize| {
        !battle.units[enemy].stands() && index.touch(&end.frame.block, &index.blocks[enemy])
    };
    let mut targets = plan.frames.iter().filter_map(|frame| frame.charge_target);
    !targets.any(is_caught)
}
