//! Cuts a plan short where it would break a limit of the unit's order, or go farther than its
//! mission means it to. Every plan passes through here, so no order or mission can break a limit.

use super::context::MoveContext;
use super::measures::HORIZON;
use super::plan::{Keyframe, MovePlan};
use super::rules::MovementRules;
use crate::engine::battle::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Block, Grid, INCH, Length, Segment};
use crate::model::Hindrance;
use crate::orders::{Limit, Step, Target};
use crate::scenario::{Field, Shape};

/// A plan is tried against its limits at points this far apart.
const SAMPLE_GAP: Length = INCH / 8;
/// How far round a unit to look for enemies whose weapons might reach it.
const LONGEST_RANGE: Length = 120 * INCH;

/// An enemy to stay clear of.
#[derive(Clone, Copy)]
pub struct Danger {
    pub enemy: usize,
    /// The least gap that is safe.
    pub gap: Length,
}

/// The enemies in sight that a limit keeps a unit from.
pub fn dangers_of(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    unit: usize,
    limit: &Limit,
) -> Vec<Danger> {
    let (target, search) = match *limit {
        Limit::KeepAway(gap, target) => (target, gap + 2 * HORIZON),
        Limit::OutOfRange(kind) => (Target::Enemy(kind), LONGEST_RANGE),
        _ => return Vec::new(),
    };
    let mut dangers = Vec::new();
    for enemy in index.known_enemies_near(unit, index.blocks[unit].bounds.grown(search)) {
        let piece = &battle.units[enemy].piece;
        let is_meant = match target {
            Target::Unit(id) => piece.id() == id,
            Target::Enemy(kind) => kind.is_none_or(|kind| piece.kind() == kind),
        };
        if !is_meant || !piece.stands() {
            continue;
        }
        let gap = match *limit {
            Limit::KeepAway(gap, _) => Some(gap),
            _ => rules
                .capabilities(piece)
                .longest_range()
                .map(|range| range + 1),
        };
        dangers.extend(gap.map(|gap| Danger { enemy, gap }));
    }
    dangers
}

pub fn within_limits(context: MoveContext, mut plan: MovePlan) -> MovePlan {
    let command = &context.battle.units[plan.unit()].command;
    if let Some((choice, _)) = &command.today
        && let Some(most) = choice.most
        && plan.request.makes_way_for.is_none()
    {
        keep_pace(context, &mut plan, most);
    }
    for limit in command.limits() {
        if limit.is_of_ground() || limit.is_of_distance() {
            keep_limit(context, &mut plan, limit);
        }
    }
    plan
}

fn keep_pace(context: MoveContext, plan: &mut MovePlan, most: Length) {
    let unit = &context.battle.units[plan.unit()];
    let most = if context.battle.field.grid.is_board() {
        most / Grid::CELL * context.rules.costs(&unit.piece).cell
    } else {
        most
    };
    let left = (most - unit.now.distance).max(0);
    if plan.last().distance > left {
        cut_before(plan, |_, next| next.distance > left);
    }
}

fn keep_limit(context: MoveContext, plan: &mut MovePlan, limit: &Limit) {
    let MoveContext {
        battle,
        index,
        rules,
        ..
    } = context;
    let grid = &battle.field.grid;
    let dangers = dangers_of(battle, index, rules, plan.unit(), limit);
    let start = plan.start().block;
    // One that is too near already may do anything but go nearer.
    let is_nearer = |block: &Block, danger: &Danger| {
        let enemy = &index.blocks[danger.enemy];
        let gap = grid.gap(block, enemy);
        gap < danger.gap && gap < grid.gap(&start, enemy)
    };
    // One that turns about to get away swings its rear toward the enemy for a moment.
    let end = plan.last().block;
    let is_getting_away = |block: &Block, danger: &Danger| {
        let enemy = &index.blocks[danger.enemy];
        !is_nearer(&end, danger)
            && grid.gap_to(enemy, block.pose.at) >= grid.gap_to(enemy, start.pose.at)
    };
    let is_too_near = |block: &Block, danger: &Danger| {
        is_nearer(block, danger) && !is_getting_away(block, danger)
    };
    let was_cut = cut_before(plan, |now, next| {
        breaks_ground_limit(&battle.field, limit, &now.block, &next.block)
            || dangers
                .iter()
                .any(|danger| is_too_near(&next.block, danger))
    });
    if !was_cut {
        return;
    }
    let (Limit::NoCrossing(feature) | Limit::StayIn(feature)) = *limit else {
        plan.hindrances
            .push((plan.last().time, Hindrance::DistanceLimit));
        return;
    };
    plan.hindrances
        .push((plan.last().time, Hindrance::GroundLimit(feature)));
    // The ground will not change, so the unit is as near to its goal as it will ever get.
    let (order, _) = battle.units[plan.unit()].command.acting();
    let mut last = *plan.last();
    if let Some(Step::Go(go)) = order.steps.get(last.progress.done)
        && go.goal.followed().is_none()
    {
        last.progress = last.progress.next();
        plan.frames.push(last);
    }
}

/// Whether going straight from one place to another breaks the limit.
pub fn breaks_ground_limit(field: &Field, limit: &Limit, from: &Block, to: &Block) -> bool {
    let (Limit::NoCrossing(number) | Limit::StayIn(number)) = *limit else {
        return false;
    };
    match field.terrain.get(number).map(|feature| &feature.shape) {
        Some(Shape::Outline(area)) => area.contains(from.pose.at) && !area.contains(to.pose.at),
        Some(Shape::Path(line)) => {
            let is_astride = |block: &Block| {
                !field.grid.is_board() && line.legs().any(|leg| block.is_cut_by(leg))
            };
            let step = Segment::new(from.pose.at, to.pose.at);
            (step.from != step.to && !line.crossings(step).is_empty())
                || (is_astride(to) && !is_astride(from))
        }
        Some(Shape::At(_)) | None => false,
    }
}

/// Ends the plan just before its first step that `is_forbidden`. Returns whether there was one.
fn cut_before(plan: &mut MovePlan, is_forbidden: impl Fn(&Keyframe, &Keyframe) -> bool) -> bool {
    let mut allowed = *plan.start();
    for number in 1..plan.frames.len() {
        for next in frames_up_to(plan, number) {
            if is_forbidden(&allowed, &next) {
                plan.frames.truncate(number);
                plan.frames.push(allowed);
                plan.hindrances.retain(|&(time, _)| time <= allowed.time);
                return true;
            }
            allowed = next;
        }
    }
    false
}

/// The unit at each point on its way to the keyframe of that number, and then that keyframe.
fn frames_up_to(plan: &MovePlan, number: usize) -> Vec<Keyframe> {
    let from = &plan.frames[number - 1];
    let to = plan.frames[number];
    let mut frames = Vec::new();
    if to.time > from.time {
        let samples = from.position().distance(to.position()) / SAMPLE_GAP;
        for sample in 1..samples {
            frames.push(plan.at(from.time + (to.time - from.time) * sample / samples));
        }
    }
    frames.push(to);
    frames
}
