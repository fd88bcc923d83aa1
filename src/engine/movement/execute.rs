//! Makes a set of moves at once: rehearses them, emits the events, and says who may try again.

use super::context::MoveContext;
use super::events::push_move_events;
use super::measures::{ABOUT_TURN, WHOLE_MOVE};
use super::plan::{MoveEnd, MovePlan, MoveRequest};
use super::playout::Meeting;
use super::rehearsal::rehearse;
use super::rules::MovementRules;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::aspect;
use crate::model::{Contact, Event, Hindrance};
use crate::orders::{Extent, Goal, Move, Step};

/// On a measured table, a unit that is held up sooner than this gets a second try.
const EARLY_IN_MOVE: i64 = WHOLE_MOVE / 4;

/// Makes the moves, and returns the second tries of those whom friends held up.
pub fn execute(
    play: &mut Play,
    rules: &dyn MovementRules,
    index: &mut SpatialIndex,
    requests: &[MoveRequest],
    is_moving: &[bool],
) -> Vec<MoveRequest> {
    let battle = &play.battle;
    let context = MoveContext {
        battle,
        index,
        rules,
        is_moving,
    };
    let rehearsal = rehearse(context, requests, play.toss);
    if rehearsal.playout.needs_toss {
        play.win_toss();
        return execute(play, rules, index, requests, is_moving);
    }

    let meetings = &rehearsal.playout.meetings;
    let mut events = Vec::new();
    let mut second_tries = Vec::new();
    for (plan, end) in rehearsal.moves() {
        push_move_events(context, plan, end, &mut events);
        if let Some(request) = second_try(battle, plan, end) {
            second_tries.push(request);
        } else if end.in_contact {
            let has_attacked = meetings
                .iter()
                .any(|meeting| meeting.attacker == plan.unit());
            if !has_attacked && end.is_short_of_plan(plan) {
                let unit = battle.units[plan.unit()].id();
                events.push(Event::Hindered {
                    unit,
                    by: Hindrance::Pinned,
                });
            }
        } else if let Some(friend) = end.blocker {
            push_held_up(battle, plan, end, friend, &mut events);
        }
    }
    play.emit_all(events);
    for plan in &rehearsal.plans {
        index.refresh(&play.battle, plan.unit());
    }
    for meeting in meetings {
        let contact = contact_of(&play.battle, index, meeting);
        play.emit(Event::Contact(contact));
    }
    second_tries
}

/// Tells of a unit whose move ends in waiting for `friend`.
fn push_held_up(
    battle: &Battle,
    plan: &MovePlan,
    end: &MoveEnd,
    friend: usize,
    events: &mut Vec<Event>,
) {
    let unit = &battle.units[plan.unit()];
    let by = Hindrance::Friend(battle.units[friend].id());
    events.push(Event::Hindered {
        unit: unit.id(),
        by,
    });
    // An order for one move is spent, however little came of it.
    let (order, _) = unit.command.acting();
    let progress = end.frame.progress;
    if let Some(Step::Go(Move {
        goal: Goal::By(_, Extent::OneMove),
        ..
    })) = order.steps.get(progress.done)
    {
        events.push(Event::Progressed {
            unit: unit.id(),
            progress: progress.next(),
        });
    }
}

/// The second try of a unit that friends kept from its move, if it gets one.
fn second_try(battle: &Battle, plan: &MovePlan, end: &MoveEnd) -> Option<MoveRequest> {
    if plan.request.is_second_try || end.in_contact {
        return None;
    }
    let time = if battle.field.grid.is_board() {
        restart_time_on_board(plan, end)?
    } else {
        restart_time_on_table(plan, end)?
    };
    Some(MoveRequest {
        time: time.max(plan.request.time),
        arc: end.frame.gait_used().map_or(ABOUT_TURN, |gait| gait.arc),
        ..MoveRequest::second_try(plan.unit())
    })
}

/// R20: any unit that was delayed goes on. It has paid nothing toward a cell that it did not get.
fn restart_time_on_board(plan: &MovePlan, end: &MoveEnd) -> Option<i64> {
    let was_delayed = end.blocker.is_some() || end.is_short_of_plan(plan);
    if was_delayed {
        Some(end.frame.time)
    } else {
        None
    }
}

/// R3: only a unit that was blocked from the start, or nearly, goes on.
fn restart_time_on_table(plan: &MovePlan, end: &MoveEnd) -> Option<i64> {
    let is_blocked = end.blocker.is_some();
    if is_blocked && end.frame.is_placed_as(plan.start()) {
        // It has paid nothing toward a change of formation that it had no room to make.
        Some(plan.request.time)
    } else if is_blocked && end.time < plan.request.time + EARLY_IN_MOVE {
        Some(end.time)
    } else {
        None
    }
}

/// R16: the side that is attacked is judged from where the attacker started, or on a board from
/// the cell that it attacks from.
fn contact_of(battle: &Battle, index: &SpatialIndex, meeting: &Meeting) -> Contact {
    let attacker = &battle.units[meeting.attacker];
    let grid = &battle.field.grid;
    let from = if grid.is_board() {
        attacker.piece.pose
    } else {
        attacker.now.start
    };
    Contact {
        attacker: attacker.id(),
        defender: battle.units[meeting.defender].id(),
        turn: battle.track.turn_in_hand(),
        is_charge: meeting.is_charge,
        aspect: aspect(grid, &attacker.piece, from, &index.blocks[meeting.defender]),
    }
}
