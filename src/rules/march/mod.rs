//! Movement: each unit plans its move alone, and then all the plans are played out together.

mod clash;
mod goal;
mod hop;
mod plan;
mod room;
mod timetable;
mod travel;

pub use goal::locate;
pub use room::nearest_spot;

use super::battle::{Battle, Play, Unit};
use super::layout::Layout;
use super::table::{Going, aspect};
use crate::geometry::{Facing, Length, Point, Pose};
use crate::id::Id;
use crate::orders::{Direction, Goal, Pace, Step};
use crate::scenario::{Formation, Kind};
use crate::view::{Aspect, Contact, Event, Hindrance, Piece, Spot};
use plan::{Brief, Planner, Scene};
use timetable::Plan;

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
    pub rule: Id,
}

/// A rule set's part in movement.
pub trait Drill {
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

    fn costs(&self, piece: &Piece) -> Costs;

    /// `None` where terrain has no effect.
    fn going(&self) -> Option<&Going>;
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
pub fn advance(play: &mut Play, drill: &dyn Drill, movers: &[usize]) {
    let mut layout = Layout::of(&play.battle);
    let mut briefs = Vec::new();
    let mut is_moving = vec![false; layout.blocks.len()];
    for &number in movers {
        let unit = &play.battle.units[number];
        let steps = unit.command.steps();
        if !unit.is_pinned() {
            is_moving[number] = steps.iter().any(|step| matches!(step, Step::Go(_) | Step::Charge(_)));
            briefs.push(Brief::new(number));
        } else if !steps.is_empty() {
            play.emit(Event::Hindered { unit: unit.id, by: Hindrance::Pinned });
        }
    }
    let jammed = play_out(play, drill, &mut layout, briefs, &is_moving, true);
    // Friends who blocked each other from the outset now go one at a time, each round all the rest, so no jam lasts.
    is_moving.fill(false);
    for brief in jammed {
        if !play.battle.units[brief.unit].is_pinned() {
            play_out(play, drill, &mut layout, vec![brief], &is_moving, false);
        }
    }
}

/// Lends `work` a planner for one unit, as if nobody else were moving.
fn planning<T>(
    battle: &Battle,
    layout: &Layout,
    drill: &dyn Drill,
    unit: usize,
    work: impl FnOnce(&mut Planner) -> T,
) -> T {
    let scene = Scene { battle, layout, drill, is_moving: &vec![false; battle.units.len()] };
    work(&mut Planner::new(&scene, Brief::new(unit), 0))
}

/// Where an order would send a unit that has not begun it.
pub fn aim(battle: &Battle, layout: &Layout, drill: &dyn Drill, unit: usize, goal: &Goal) -> Option<Spot> {
    planning(battle, layout, drill, unit, |planner| {
        planner.now.progress.aim = None;
        planner.aim(goal)
    })
}

/// Which way an order would have it face, if it stood at `pose`.
pub fn bearing(
    battle: &Battle,
    layout: &Layout,
    drill: &dyn Drill,
    unit: usize,
    pose: Pose,
    direction: &Direction,
) -> Option<Facing> {
    planning(battle, layout, drill, unit, |planner| {
        planner.now.block = planner.now.block.placed(pose);
        planner.bearing(direction)
    })
}

/// The turning points, or the cells, by which a unit would go as near to `to` as it can.
pub fn way(battle: &Battle, layout: &Layout, drill: &dyn Drill, unit: usize, to: Point) -> Option<Vec<Point>> {
    planning(battle, layout, drill, unit, |planner| match planner.ground() {
        _ if battle.field.grid.is_board() => planner.way_to(battle.field.grid.snap(to), false),
        Some(ground) => ground.route(planner.pose().at, ground.nearest_open(to).0),
        None => Some(vec![to]),
    })
}

/// Plans and makes the moves. If `may_retry`, returns a fresh brief for each unit that a friend stopped early on.
fn play_out(
    play: &mut Play,
    drill: &dyn Drill,
    layout: &mut Layout,
    briefs: Vec<Brief>,
    is_moving: &[bool],
    may_retry: bool,
) -> Vec<Brief> {
    let battle = &play.battle;
    let scene = Scene { battle, layout, drill, is_moving };
    let mut plans: Vec<Plan> = briefs.into_iter().filter_map(|brief| scene.plan(brief)).collect();
    let (ends, meetings) = loop {
        let (ends, meetings) = clash::run(battle, layout, &plans);
        // R4: only a charge that ends in contact is made at the charge.
        let mut is_settled = true;
        for (plan, end) in plans.iter_mut().zip(&ends) {
            if plan.brief.may_charge && plan.falls_short(end, &scene) {
                is_settled = false;
                *plan = scene.draw_up(Brief { may_charge: false, ..plan.brief });
            }
        }
        if is_settled {
            break (ends, meetings);
        }
    };
    let (mut events, mut jammed) = (Vec::new(), Vec::new());
    for (plan, end) in plans.iter().zip(&ends) {
        let is_jammed = may_retry && end.blocker.is_some() && !end.in_contact && end.time < plan.brief.time + MOVE / 4;
        events.extend(plan.events(end, &scene));
        if is_jammed {
            jammed.push(plan.brief_after(end));
        } else if let Some(friend) = end.blocker.filter(|_| !end.in_contact) {
            let by = Hindrance::Friend(battle.units[friend].id);
            events.push(Event::Hindered { unit: battle.units[plan.brief.unit].id, by });
        }
    }
    play.emit_all(events);
    for plan in &plans {
        layout.refresh(&play.battle, plan.brief.unit);
    }
    for meeting in meetings {
        let (attacker, defender) = (&play.battle.units[meeting.attacker], &play.battle.units[meeting.defender]);
        let grid = &play.battle.field.grid;
        play.emit(Event::Contact(Contact {
            attacker: attacker.id,
            defender: defender.id,
            turn: play.battle.turn_in_hand(),
            is_charge: meeting.is_charge,
            aspect: aspect(
                grid,
                attacker,
                if grid.is_board() { attacker.pose } else { attacker.now.start },
                &layout.blocks[meeting.defender],
            ),
        }));
    }
    jammed
}

/// Enemies who are set down within reach of each other are in contact, if either passes `is_fresh`.
pub fn note_contacts(play: &mut Play, is_fresh: impl Fn(Id) -> bool) {
    let (layout, turn) = (Layout::of(&play.battle), play.battle.turn_in_hand());
    for unit in play.battle.those(|unit| unit.stands() && unit.kind != Kind::Leader) {
        for enemy in layout.enemies_touching(&play.battle, unit, &layout.blocks[unit]) {
            let (attacker, defender) = (play.battle.units[unit].id, play.battle.units[enemy].id);
            let contact = Contact { attacker, defender, turn, is_charge: false, aspect: Aspect::Front };
            play.emit_all((is_fresh(attacker) || is_fresh(defender)).then_some(Event::Contact(contact)));
        }
    }
}
