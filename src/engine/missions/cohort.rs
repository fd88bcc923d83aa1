//! The units that are at the same mission of the same order, and so act together.

use std::collections::BTreeMap;

use super::survey::{AT_POST, Survey, WHOLE_TURN};
use crate::engine::battle::Battle;
use crate::engine::unit::Unit;
use crate::geometry::{Grid, INCH, Length};
use crate::id::CommanderId;
use crate::orders::{Body, Mission, Step};
use crate::view::TerrainQueries;

/// Some units, and the mission that each of them is at or comes to next.
pub struct Cohort<'a> {
    pub mission: &'a Mission,
    /// They all stand. A unit that was ordered alone is a cohort by itself.
    pub members: Vec<usize>,
}

/// The mission that the unit is at, or comes to after some plain steps.
pub fn next_mission(unit: &Unit) -> Option<&Mission> {
    match unit
        .command
        .steps_in_force()
        .iter()
        .find(|step| !step.is_plain())?
    {
        Step::Mission(mission) => Some(mission),
        _ => None,
    }
}

/// The plain steps that come before the unit's next mission or wait.
pub fn steps_before_mission(unit: &Unit) -> &[Step] {
    let steps = unit.command.steps_in_force();
    &steps[..steps.iter().take_while(|step| step.is_plain()).count()]
}

/// The steps that follow the unit's next mission.
pub fn steps_after_mission(unit: &Unit) -> &[Step] {
    let first = steps_before_mission(unit).len() + 1;
    unit.command
        .steps_in_force()
        .get(first..)
        .unwrap_or_default()
}

/// The changes of formation or posture that the unit makes once it is at its mission's post.
pub fn drill_at_post(unit: &Unit) -> &[Step] {
    let later = steps_after_mission(unit);
    let is_kept_up = |step: &&Step| matches!(step, Step::Form(_) | Step::Deploy | Step::LieDown);
    &later[..later.iter().take_while(is_kept_up).count()]
}

/// What tells the body that a unit was ordered in from every other.
pub fn body_of(unit: &Unit) -> Option<(CommanderId, &Body)> {
    let (order, _) = unit.command.in_force();
    Some((unit.piece.spec.commander, order.body.as_ref()?))
}

/// The units of each body that are still in the battle.
pub fn bodies(battle: &Battle) -> BTreeMap<(CommanderId, &Body), Vec<usize>> {
    let mut bodies: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (number, unit) in battle.units.iter().enumerate() {
        if let Some(body) = body_of(unit)
            && !unit.piece.status.is_gone()
        {
            bodies.entry(body).or_default().push(number);
        }
    }
    bodies
}

pub fn cohorts(battle: &Battle) -> Vec<Cohort<'_>> {
    let mut cohorts: Vec<Cohort> = Vec::new();
    let mut positions_by_body: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (number, unit) in battle.units.iter().enumerate() {
        let Some(mission) = next_mission(unit).filter(|_| unit.stands()) else {
            continue;
        };
        if let Some(body) = body_of(unit) {
            let positions = positions_by_body.entry(body).or_default();
            if let Some(&position) = positions
                .iter()
                .find(|&&position| cohorts[position].mission.task == mission.task)
            {
                cohorts[position].members.push(number);
                continue;
            }
            positions.push(cohorts.len());
        }
        cohorts.push(Cohort {
            mission,
            members: vec![number],
        });
    }
    cohorts
}

impl Cohort<'_> {
    /// How far each member may go this turn, for all to reach their posts together. One that is
    /// left out may go as far as it can.
    pub fn allowances(&self, survey: &Survey) -> Vec<(usize, Length)> {
        let marchers: Vec<Marcher> = self
            .members
            .iter()
            .filter_map(|&member| Marcher::of(survey, member))
            .collect();
        let longest_time = marchers
            .iter()
            .map(|marcher| marcher.time)
            .max()
            .unwrap_or(0);
        let slowest = marchers
            .iter()
            .map(|marcher| marcher.stride)
            .min()
            .unwrap_or(0);
        if marchers.len() < 2 || longest_time <= WHOLE_TURN {
            return Vec::new();
        }
        // Those who are first through a defile must get clear of it, and not wait there.
        let least = if marchers.iter().any(|marcher| marcher.is_obstructed) {
            slowest
        } else {
            slowest / 2
        };
        let mut allowances = Vec::new();
        for marcher in marchers {
            let mut most = (marcher.distance * WHOLE_TURN / longest_time).max(least);
            if survey.grid.is_board() {
                most = (most + Grid::CELL - 1) / Grid::CELL * Grid::CELL;
            }
            let would_stop_just_short = marcher.distance - most <= AT_POST;
            if most + INCH / 4 < marcher.stride && !would_stop_just_short {
                allowances.push((marcher.number, most));
            }
        }
        allowances
    }
}

/// A unit that has some way to go to its post, as it stood when the turn began.
struct Marcher {
    number: usize,
    distance: Length,
    stride: Length,
    time: i64,
    is_obstructed: bool,
}

impl Marcher {
    fn of(survey: &Survey, number: usize) -> Option<Self> {
        let unit = &survey.battle.units[number];
        let (_, progress) = unit.command.in_force();
        let post = progress.post?;
        let distance = survey.distance(unit.now.start.at, post.at);
        if distance == 0 || unit.is_pinned() {
            return None;
        }
        let pace = next_mission(unit)?.pace;
        let has_waypoints = steps_before_mission(unit).iter().any(Step::is_move);
        Some(Self {
            number,
            distance,
            stride: survey.stride(number, pace),
            time: survey.time_to_go(number, distance, pace),
            is_obstructed: has_waypoints
                || progress.resume.is_some()
                || unit.last.held_up_by.is_some()
                || !survey.terrain.can_reach(&unit.piece, post.at),
        })
    }
}
