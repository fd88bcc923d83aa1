//! Movement: each unit plans its move alone, and then all the plans are played out together.

mod clash;
mod contact;
mod detour;
mod goal;
mod hop;
mod jam;
mod plan;
mod queue;
mod room;
mod route;
mod timetable;
mod travel;

pub use contact::{note_contacts, square_up};
pub use goal::locate;
pub use room::nearest_spot;

use std::collections::BTreeSet;

use super::battle::{Battle, Unit};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::{Footing, Going, aspect};
use crate::geometry::{Bounds, Facing, Length, Point, Pose};
use crate::id::{RuleNumber, SideId};
use crate::model::{Contact, Destination, Event, Hindrance, Piece};
use crate::orders::{Direction, Extent, Goal, Move, Pace, Step};
use crate::scenario::{Field, Formation};
use plan::{Brief, Planner, Scene};
use timetable::{End, MovePlan};

/// A whole move, in units of time that every pace in the rules divides.
const MOVE: i64 = 48_000;
/// Units that touch can come to overlap by this much when one shrinks and its corners round the other way.
const GRAZE: Length = 2;

/// How a unit moves at one pace.
#[derive(Debug, Clone, Copy)]
pub struct Gait {
    pub pace: Option<Pace>,
    pub allowance: Length,
    /// The most that it may turn from the way it faced at the start of the move.
    pub arc: i64,
    pub rule: RuleNumber,
}

/// A rule set's part in movement.
pub trait MovementRules {
    /// The gait for a move that is asked for at one pace, and goes `turn` degrees off the unit's first facing.
    fn gait(&self, unit: &Unit, formation: Formation, asked: Option<Pace>, turn: i64) -> Gait;

    /// The pace of a charge that cannot reach.
    fn best_pace(&self, piece: &Piece, formation: Formation) -> Option<Pace>;

    /// The formation that the unit must be in to move at that pace.
    fn formation_for(&self, unit: &Unit, formation: Formation, pace: Option<Pace>) -> Formation;

    /// A formation that the unit must take up and keep this turn, whatever its orders.
    fn forced_formation(&self, _unit: &Unit) -> Option<Formation> {
        None
    }

    /// The formation in which the unit is one base wide, if it has one.
    fn column(&self, _piece: &Piece) -> Option<Formation> {
        None
    }

    fn costs(&self, piece: &Piece) -> Costs;

    /// `None` where terrain has no effect.
    fn going(&self) -> Option<&Going>;

    /// Where the unit's bases may stand, within `near`.
    fn footing(&self, field: &Field, piece: &Piece, near: Bounds) -> Footing {
        let narrowest = piece.block_as(piece.pose, self.column(piece).unwrap_or(piece.formation)).width;
        Footing::new(field, piece.kind(), near, self.going().map(|_| narrowest))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Costs {
    pub formation_change_percent: u32,
    pub rising: Length,
    pub road_bonus: Length,
    pub road_needs_column: bool,
    /// On a board, how much of an allowance a cell takes.
    pub cell: Length,
    /// How far it may turn on the spot without having moved.
    pub free_pivot: i64,
}

/// Moves `movers`, all at once.
pub fn advance(play: &mut Play, drill: &dyn MovementRules, movers: &[usize]) {
    let mut index = SpatialIndex::of(&play.battle);
    let (first_event, blocks_before) = (play.events.len(), index.blocks.clone());
    let mut briefs = Vec::new();
    let mut is_moving = vec![false; index.blocks.len()];
    for &number in movers {
        let unit = &play.battle.units[number];
        if !unit.is_pinned() {
            // On a table, one that could not stir last turn is likelier to be in the way than not.
            let is_waiting = unit.last.held_up_by.is_some() && !unit.last.stirred && !play.battle.field.grid.is_board();
            is_moving[number] = unit.command.has_move_to_make() && !is_waiting;
            briefs.push(Brief::new(number));
        } else if !unit.command.steps().is_empty() {
            play.emit(Event::Hindered { unit: unit.id(), by: Hindrance::Pinned });
        }
    }
    let jammed = play_out(play, drill, &mut index, &briefs, &is_moving);
    // Friends who blocked each other now go one at a time, each round all the rest, so no jam lasts.
    is_moving.fill(false);
    let seniors: Vec<_> = jammed.into_iter().map(|brief| (play.battle.seniority(brief.unit), brief)).collect();
    for equals in seniors.chunk_by(|one, other| one.0 == other.0) {
        let briefs = equals.iter().map(|(_, brief)| *brief);
        let free: Vec<Brief> = briefs.filter(|brief| !play.battle.units[brief.unit].is_pinned()).collect();
        play_out(play, drill, &mut index, &free, &is_moving);
    }
    if !play.battle.field.grid.is_board() {
        let held_up = play.events[first_event..].iter().filter_map(|event| match event {
            Event::Hindered { unit, by: Hindrance::Friend(_) } => play.battle.find(*unit),
            _ => None,
        });
        let stuck = held_up.filter(|&unit| index.blocks[unit] == blocks_before[unit]).collect();
        break_rings(play, drill, &mut index, stuck);
    }
}

/// Where some of the `stuck` are each waiting for the other, has the most junior that can stand aside.
fn break_rings(play: &mut Play, drill: &dyn MovementRules, index: &mut SpatialIndex, mut stuck: BTreeSet<usize>) {
    let is_moving = vec![false; index.blocks.len()];
    for unit in stuck.clone().into_iter().rev() {
        let scene = Scene { battle: &play.battle, index, drill, is_moving: &is_moving };
        let Some(friend) = scene.waiting_on(unit).filter(|_| stuck.contains(&unit)) else { continue };
        let (before, second_try) = (index.blocks[unit], Brief { is_second_try: true, ..Brief::new(unit) });
        play_out(play, drill, index, &[Brief { makes_way_for: Some(friend), ..second_try }], &is_moving);
        if index.blocks[unit] != before {
            stuck.remove(&unit);
            if stuck.remove(&friend) {
                play_out(play, drill, index, &[Brief { unit: friend, ..second_try }], &is_moving);
            }
        }
    }
}

/// Lends `work` a planner for one unit, as if nobody else were moving.
fn planning<T>(
    battle: &Battle,
    index: &SpatialIndex,
    drill: &dyn MovementRules,
    unit: usize,
    work: impl FnOnce(&mut Planner) -> T,
) -> T {
    let scene = Scene { battle, index, drill, is_moving: &vec![false; battle.units.len()] };
    work(&mut Planner::new(&scene, Brief::new(unit), 0))
}

/// Where an order would send a unit that has not begun it.
pub fn aim(
    battle: &Battle,
    index: &SpatialIndex,
    drill: &dyn MovementRules,
    unit: usize,
    goal: &Goal,
) -> Option<Destination> {
    planning(battle, index, drill, unit, |planner| {
        planner.now.progress.aim = None;
        planner.aim(goal)
    })
}

/// Which way an order would have it face, if it stood at `pose`.
pub fn bearing(
    battle: &Battle,
    index: &SpatialIndex,
    drill: &dyn MovementRules,
    unit: usize,
    pose: Pose,
    direction: &Direction,
) -> Option<Facing> {
    planning(battle, index, drill, unit, |planner| {
        planner.now.block = planner.now.block.placed(pose);
        planner.bearing(direction)
    })
}

/// The turning points, or the cells, by which a unit would go as near to `to` as it can.
pub fn way(
    battle: &Battle,
    index: &SpatialIndex,
    drill: &dyn MovementRules,
    unit: usize,
    to: Point,
) -> Option<Vec<Point>> {
    planning(battle, index, drill, unit, |planner| match planner.ground() {
        _ if battle.field.grid.is_board() => planner.way_to(battle.field.grid.snap(to), false),
        Some(ground) => ground.route(planner.pose().at, ground.nearest_open(to).0),
        None => Some(vec![to]),
    })
}

/// Plans the moves and plays them out, until every charge that is left makes contact.
fn rehearse(scene: &Scene, briefs: &[Brief], toss: Option<SideId>) -> (Vec<MovePlan>, clash::Outcome) {
    let mut plans: Vec<MovePlan> = briefs.iter().filter_map(|&brief| scene.plan(brief)).collect();
    loop {
        let outcome = clash::run(scene.battle, scene.index, &plans, toss);
        // R4: only a charge that ends in contact is made at the charge.
        let mut is_settled = true;
        for (plan, end) in plans.iter_mut().zip(&outcome.ends) {
            if plan.brief.may_charge && plan.falls_short(end, scene) {
                is_settled = false;
                *plan = scene.draw_up(Brief { may_charge: false, ..plan.brief });
            }
        }
        if is_settled {
            return (plans, outcome);
        }
    }
}

/// The terms of a second try, for a unit that friends kept from its move.
fn second_try(plan: &MovePlan, end: &End, is_board: bool) -> Option<Brief> {
    if plan.brief.is_second_try || end.in_contact {
        return None;
    }
    if is_board {
        // It has paid nothing toward a cell that it did not get.
        let was_delayed = end.blocker.is_some() || end.time < plan.last_time();
        return was_delayed.then(|| plan.brief_after(end, end.stage.time));
    }
    end.blocker?;
    // Nor has it paid for a change of formation that it had no room to make.
    let start = &plan.stages[0];
    if (end.stage.block, end.stage.prone) == (start.block, start.prone) {
        return Some(plan.brief_after(end, plan.brief.time));
    }
    (end.time < plan.brief.time + MOVE / 4).then(|| plan.brief_after(end, end.time))
}

/// Makes the moves, and returns the briefs of those who get a second try.
fn play_out(
    play: &mut Play,
    drill: &dyn MovementRules,
    index: &mut SpatialIndex,
    briefs: &[Brief],
    is_moving: &[bool],
) -> Vec<Brief> {
    let battle = &play.battle;
    let scene = Scene { battle, index, drill, is_moving };
    let (plans, outcome) = rehearse(&scene, briefs, play.toss);
    if outcome.needs_toss {
        play.win_toss();
        return play_out(play, drill, index, briefs, is_moving);
    }
    let (mut events, mut jammed) = (Vec::new(), Vec::new());
    for (plan, end) in plans.iter().zip(&outcome.ends) {
        let unit = battle.units[plan.brief.unit].id();
        events.extend(plan.events(end, &scene));
        if let Some(brief) = second_try(plan, end, battle.field.grid.is_board()) {
            jammed.push(brief);
        } else if end.in_contact {
            let has_attacked = outcome.meetings.iter().any(|meeting| meeting.attacker == plan.brief.unit);
            if !has_attacked && end.time < plan.last_time() {
                events.push(Event::Hindered { unit, by: Hindrance::Pinned });
            }
        } else if let Some(friend) = end.blocker {
            events.push(Event::Hindered { unit, by: Hindrance::Friend(battle.units[friend].id()) });
            // An order for one move is spent, however little came of it.
            let (order, progress) = (battle.units[plan.brief.unit].command.acting().0, end.stage.progress);
            if let Some(Step::Go(Move { goal: Goal::By(_, Extent::OneMove), .. })) = order.steps.get(progress.done) {
                events.push(Event::Progressed { unit, progress: progress.next() });
            }
        }
    }
    play.emit_all(events);
    for plan in &plans {
        index.refresh(&play.battle, plan.brief.unit);
    }
    for meeting in outcome.meetings {
        let (attacker, defender) = (&play.battle.units[meeting.attacker], &play.battle.units[meeting.defender]);
        let grid = &play.battle.field.grid;
        let from = if grid.is_board() { attacker.piece.pose } else { attacker.now.start };
        play.emit(Event::Contact(Contact {
            attacker: attacker.id(),
            defender: defender.id(),
            turn: play.battle.track.turn_in_hand(),
            is_charge: meeting.is_charge,
            aspect: aspect(grid, &attacker.piece, from, &index.blocks[meeting.defender]),
        }));
    }
    jammed
}
